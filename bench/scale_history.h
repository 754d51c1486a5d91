#pragma once

/* What the ranks of a made-up run saw. Cells, neighbours and halos are a real partition's; times, residuals
 * and node samples come from formulas, with one slow rank, one slow node and one stalled iteration. */

#include "cases/part.h"
#include "run/iterate.h"

/* Owns its arrays. */
typedef struct {
    LocalIndex cells;
    int neighbour_count;
    TraceLink *links;
    double compute; /* seconds an iteration */
} RankShare;

typedef struct {
    const RunOptions *options;
    Settings settings;
    RankShare *ranks;
    double seconds; /* of an iteration */
} Script;

/* Gives the ranks, which have their cells and links, their times. */
void script_time(Script *script, const World *world);

/* As iterate_case, for world->rank. */
void script_play(const Script *script, const World *world, History *history);
