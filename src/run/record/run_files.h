#pragma once

/* The files of a finished run. */

#include "run/iterate.h"
#include "run/out_folder.h"

#include <jansson.h>

/* Collective over ranks; `folder` and `record` are rank 0's, and `fields` may be NULL. Writes run.h5, the
 * fields and run.json. That one gets its name last, so that a killed run never looks finished, and is saved
 * even if the others cannot be. Fails on all ranks alike. */
bool run_files_save(const World *world, const OutFolder *folder, const json_t *record, const History *history,
                    const Fields *fields, Error *error);
