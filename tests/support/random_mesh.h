#pragma once

#include "dice.h"
#include "mesh/mesh.h"

typedef enum {
    RANDOM_ONE_CELL,
    RANDOM_BOX,
    RANDOM_CYCLIC,       /* along one axis or two, which may be only one or two cells long */
    RANDOM_OCTREE,       /* polyhedra */
    RANDOM_DISCONNECTED, /* an octree with a slab and other cells left out */
    RANDOM_KIND_COUNT
} RandomKind;

/* Up to a few thousand cells. By chance it is also 2-D, distorted, split into pyramids and tetrahedra, or
 * numbered and turned at random. Patches are "inlet", "outlet" and "walls", and others that are walls, empty
 * or cyclic. The caller owns it. */
Mesh random_mesh(RandomKind kind, Dice *dice);
