#pragma once

/* A made-up cluster in one process, linked in place of comm/world.c and of the system's calls that say where
 * a process runs. Ranks take turns, and rank 0 goes last: what the others send waits for it in a file. That
 * serves for the end of a run, in which they only send. */

#include "comm/world.h"

enum { CLUSTER_RANKS_PER_NODE = 40 };

/* The caller frees node_of_rank. */
World cluster_create(int rank_count);

/* From now on this process is that rank, pinned to a core of its node. */
void cluster_take_turn(World *world, int rank);
