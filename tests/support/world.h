#pragma once

/* cmocka's set-up and tear-down for a group whose state is the World. They are here in full so that the
 * support library needs no MPI. */

#include "base/memory.h"
#include "comm/world.h"

#include <stdlib.h>

static inline int start_world(void **state) {
    *state = ALLOCATE(World, 1);
    world_start(*state);
    return 0;
}

static inline int finish_world(void **state) {
    world_finish(*state);
    free(*state);
    return 0;
}
