#pragma once

#include "run/out_folder.h"
#include "study/records/results.h"

/* For a NULL `requested`, the first free one of COMMAND-1, COMMAND-2, ... Stays out of OpenFOAM cases, and
 * unless `overwrite` refuses a folder that holds COMMAND.json or a report. Destroy it whatever the outcome.
 */
bool summary_folder_create(const char *command, const char *requested, bool overwrite, OutFolder *folder,
                           Error *error);

/* Writes compare.json and report.html. `sides` are the base and the other. */
bool compare_save(const json_t *comparison, const Results sides[2], const OutFolder *folder, Error *error);
