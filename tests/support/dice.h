#pragma once

/* Random numbers that follow from a seed alone, on any machine. */

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Dice;

/* HALOFLOW_SEED, or 0. Trials count on from it, so that a failed trial's seed repeats it first. */
uint64_t dice_first_seed(void);

/* From 0 to count - 1. */
int dice_below(Dice *dice, int count);
double dice_between(Dice *dice, double least, double most);
bool dice_chance(Dice *dice, double probability);
/* 0 to count - 1 in any order. The caller frees it. */
int *dice_permutation(Dice *dice, int count);
