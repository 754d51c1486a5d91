#pragma once

/* One HTML file that shows results and opens offline. */

#include "study/records/results.h"

/* Overlays `count` studies. With a `comparison`, which is compare.json's content or NULL, its verdict leads.
 * Replaces `path` whole or not at all. Borrows its arguments. */
bool report_write(const Results *studies, int count, const json_t *comparison, const char *path,
                  Error *error);
