#pragma once

/* A sweep reads and cuts its case once, into DIR/prepared_by_sweep, for all repeats and methods. */

#include "cases/case.h"
#include "study/launch/launcher.h"
#include "study/sweep/sweep.h"

/* A new string: the checksum of the mesh, fields, settings and substitutions. It belongs among the settings
 * that a second invocation must match. A prepared folder has the checksum of the case that it keeps. */
json_t *sweep_case_checksum(const Case *flow_case);

/* Call with the folder locked, before the first run, and only if a run is missing. Keeps what an earlier
 * invocation prepared from the same case. A layout whose nodes are not known yet is left to its first run. */
bool sweep_prepare(const Sweep *sweep, Error *error);
/* Adds the option by which a run of this point finds the prepared files. CASE stays the user's. */
void sweep_prepare_add_option(const Sweep *sweep, const PlanPoint *point, Command *command);
/* Call when no run is under way or queued any more. It never touches a prepared folder that the user gave. */
void sweep_prepare_remove(const Sweep *sweep);
