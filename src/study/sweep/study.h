#pragma once

/* study.json: what a folder's runs have in common, so that no others are mixed with them. */

#include "study/sweep/sweep.h"

/* A new object. `case_checksum` is that of the case's PreparedLabel. */
json_t *sweep_study_create(const Sweep *sweep, const char *case_checksum);

/* Continues the folder's study if it is sweep->study, and otherwise refuses with what differs. An owner
 * starts anew if --overwrite is given, or if there is nothing to lose. */
bool sweep_study_enter(Sweep *sweep, SweepRole role, Error *error);
