#pragma once

#include "run/iterate.h"
#include "run/out_folder.h"

#include <jansson.h>

/* Collective over ranks; `folder` and `record` are rank 0's. Writes run.h5 and run.json, each under another
 * name until it is whole. run.json is saved even if run.h5 cannot be. Fails on all ranks alike. */
bool save_run(const World *world, const OutFolder *folder, const json_t *record, const History *history,
              Error *error);

/* One rank writes `record` as the file `name`, whole or not at all. */
bool save_file(const OutFolder *folder, const char *name, bool (*print)(FILE *, const json_t *),
               const json_t *record, Error *error);

/* The text of run.json. */
bool save_print_json(FILE *stream, const json_t *record);
