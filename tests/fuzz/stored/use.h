#pragma once

/* What the commands do with stored files, within this process. Each aborts unless it ends in a sound result
 * or a refusal of the input, and returns whether it was a result. */

#include "run/run.h"

/* As report, compare and predict, with `sound` as the other side. No text of theirs may hold a control code,
 * or a figure that is not a number. */
bool use_results(const char *folder, const char *sound);
bool use_status(const char *folder);
/* As trace, with and without --replay. */
bool use_trace(const char *folder, const char *probe);

/* As run on one rank, up to the end of one more iteration. With `restart` it takes the checkpoint in `out`.
 */
bool use_case(const RunOptions *options);
