#pragma once

#include "dice.h"
#include "partition/partition.h"

typedef enum {
    PARTS_METIS,
    PARTS_SCATTERED,
    PARTS_RUNS,         /* of cell numbers, each given to any part */
    PARTS_SINGLE_CELLS, /* all but one part */
    PARTS_KIND_COUNT
} PartsKind;

/* Each cell's part, which the caller owns; NULL if METIS fails. No part is empty, so the mesh must have a
 * cell for each. */
int *random_parts(const Mesh *mesh, const Layout *layout, PartsKind kind, Dice *dice);
