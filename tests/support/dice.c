#include "dice.h"

#include "base/memory.h"

#include <stdlib.h>

uint64_t dice_first_seed(void) {
    const char *given = getenv("HALOFLOW_SEED");
    return given ? strtoull(given, NULL, 10) : 0;
}

/* SplitMix64 (Steele, Lea and Flood, 2014), which makes unrelated streams of adjacent seeds. */
static uint64_t roll(Dice *dice) {
    uint64_t bits = dice->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

int dice_below(Dice *dice, int count) {
    return (int)(roll(dice) % (uint64_t)count);
}

double dice_between(Dice *dice, double least, double most) {
    return least + (most - least) * 0x1p-53 * (double)(roll(dice) >> 11);
}

bool dice_chance(Dice *dice, double probability) {
    return dice_between(dice, 0, 1) < probability;
}

int *dice_permutation(Dice *dice, int count) {
    int *order = ALLOCATE(int, count);
    for (int i = 0; i < count; i++) {
        const int place = dice_below(dice, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    return order;
}
