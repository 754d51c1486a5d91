#include "random_parts.h"

#include "base/memory.h"

#include <stdlib.h>

int *random_parts(const Mesh *mesh, const Layout *layout, PartsKind kind, Dice *dice) {
    int *part_of_cell = NULL;
    if (kind == PARTS_METIS) {
        partition_mesh(mesh, layout, &part_of_cell, &(Error){0});
        return part_of_cell;
    }
    const int cells = (int)mesh->cell_count, parts = layout->ranks * layout->threads;
    const double change = kind == PARTS_SCATTERED ? 1 : kind == PARTS_RUNS ? 0.1 : 0;
    part_of_cell = ALLOCATE(int, cells);
    for (int cell = 0, part = dice_below(dice, parts); cell < cells; cell++) {
        if (dice_chance(dice, change)) part = dice_below(dice, parts);
        part_of_cell[cell] = part;
    }
    int *chosen = dice_permutation(dice, cells);
    for (int part = 0; part < parts; part++) part_of_cell[chosen[part]] = part;
    free(chosen);
    return part_of_cell;
}
