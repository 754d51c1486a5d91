#pragma once

/* Repeatable damage to a seed. */

#include <stddef.h>
#include <stdint.h>

/* Owns its data. */
typedef struct {
    uint8_t *data;
    size_t size;
} Bytes;

/* A copy of `seed` with one to three changes, some of which borrow from `donor`. `state` is the random
 * generator's, and may start at any value. */
Bytes mutation_apply(Bytes seed, Bytes donor, uint64_t *state);
