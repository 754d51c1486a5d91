#include "random_mesh.h"

#include "base/memory.h"
#include "mesh/checksum.h"
#include "mesh/cyclic.h"
#include "mesh/octree.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CORNERS = 8, MOST_SIDES = 24, INTERNAL = -1 };

typedef struct {
    GlobalIndex cell[2]; /* the owner, and the neighbour or -1 */
    int patch, size;
    GlobalIndex points[MOST_CORNERS];
} Face;

/* A mesh whose faces are in a list that is easy to change. */
typedef struct {
    Mesh *mesh;
    int count;
    Face *faces;
} Draft;

static void draft_add(Draft *draft, Face face) {
    if (draft->count % 1024 == 0) draft->faces = RESIZE(Face, draft->faces, draft->count + 1024);
    draft->faces[draft->count++] = face;
}

static Draft draft_open(Mesh *mesh) {
    Draft draft = {.mesh = mesh};
    int patch = INTERNAL;
    for (GlobalIndex index = 0; index < mesh->face_count; index++) {
        while (patch + 1 < mesh->patch_count && index >= mesh->patches[patch + 1].start) patch++;
        Face face = {.cell = {mesh->owner[index], patch == INTERNAL ? mesh->neighbour[index] : -1},
                     .patch = patch,
                     .size = (int)(mesh->face_start[index + 1] - mesh->face_start[index])};
        memcpy(face.points, mesh->face_points + mesh->face_start[index], face.size * sizeof(GlobalIndex));
        draft_add(&draft, face);
    }
    return draft;
}

static void append_face(Mesh *mesh, const Face *face) {
    const GlobalIndex index = mesh->face_count++;
    memcpy(mesh->face_points + mesh->face_start[index], face->points, face->size * sizeof(GlobalIndex));
    mesh->face_start[index + 1] = mesh->face_start[index] + face->size;
    mesh->owner[index] = face->cell[0];
    if (face->patch == INTERNAL) mesh->neighbour[mesh->internal_face_count++] = face->cell[1];
}

static void draft_close(Draft *draft) {
    Mesh *mesh = draft->mesh;
    mesh->face_start = RESIZE(GlobalIndex, mesh->face_start, draft->count + 1);
    mesh->face_points = RESIZE(GlobalIndex, mesh->face_points, MOST_CORNERS * draft->count);
    mesh->owner = RESIZE(GlobalIndex, mesh->owner, draft->count);
    mesh->neighbour = RESIZE(GlobalIndex, mesh->neighbour, draft->count);
    mesh->face_count = mesh->internal_face_count = 0;
    for (int patch = INTERNAL; patch < mesh->patch_count; patch++) {
        const GlobalIndex start = mesh->face_count;
        for (int i = 0; i < draft->count; i++)
            if (draft->faces[i].patch == patch) append_face(mesh, &draft->faces[i]);
        if (patch == INTERNAL) continue;
        mesh->patches[patch].start = start;
        mesh->patches[patch].size = mesh->face_count - start;
    }
    free(draft->faces);
}

static Face face_turned(Face face) {
    Face turned = face;
    turned.cell[0] = face.cell[1];
    turned.cell[1] = face.cell[0];
    for (int i = 0; i < face.size; i++) turned.points[i] = face.points[face.size - 1 - i];
    return turned;
}

static bool has_edge(const Face *face, GlobalIndex from, GlobalIndex to) {
    for (int i = 0; i < face->size; i++)
        if (face->points[i] == from && face->points[(i + 1) % face->size] == to) return true;
    return false;
}

/* Gives each of the cell's faces a new cell, and returns copies that turn outward from it. */
static int detach_sides(Draft *draft, GlobalIndex cell, Face sides[MOST_SIDES]) {
    int count = 0;
    for (Face *face = draft->faces; face < draft->faces + draft->count; face++) {
        if (face->cell[0] != cell && face->cell[1] != cell) continue;
        const bool owned = face->cell[0] == cell;
        if (count > 0) face->cell[!owned] = draft->mesh->cell_count++;
        sides[count++] = owned ? *face : face_turned(*face);
    }
    return count;
}

/* A pyramid on each face, and so a tetrahedron on a triangle. */
static void split_cell(Draft *draft, GlobalIndex cell) {
    Mesh *mesh = draft->mesh;
    Face sides[MOST_SIDES];
    const int count = detach_sides(draft, cell, sides);
    const GlobalIndex apex = mesh->point_count++;
    Vec3 middle = {0};
    for (const Face *side = sides; side < sides + count; side++) {
        for (int i = 0; i < side->size; i++) {
            const GlobalIndex from = side->points[i], to = side->points[(i + 1) % side->size];
            middle = vec3_add(middle, vec3_scale(mesh->points[from], 1.0 / count / side->size));
            for (const Face *other = side + 1; other < sides + count; other++)
                if (has_edge(other, to, from))
                    draft_add(draft, (Face){{side->cell[0], other->cell[0]}, INTERNAL, 3, {to, from, apex}});
        }
    }
    mesh->points = RESIZE(Vec3, mesh->points, mesh->point_count);
    mesh->points[apex] = middle;
}

static void split_some_cells(Draft *draft, Dice *dice) {
    for (int left = 1 + dice_below(dice, 6); left > 0; left--) {
        split_cell(draft, dice_below(dice, (int)draft->mesh->cell_count));
        if (dice_chance(dice, 0.5)) split_cell(draft, draft->mesh->cell_count - 1);
    }
}

/* Boundary faces keep their order, which pairs the cyclic ones. */
static void shuffle(Draft *draft, Dice *dice) {
    int *cells = dice_permutation(dice, (int)draft->mesh->cell_count);
    for (int i = 0; i < draft->count; i++) {
        Face face = draft->faces[i];
        for (int side = 0; side < 2; side++)
            if (face.cell[side] >= 0) face.cell[side] = cells[face.cell[side]];
        draft->faces[i] = face.patch == INTERNAL && dice_chance(dice, 0.5) ? face_turned(face) : face;
    }
    for (int i = 0; i < draft->count; i++) {
        Face *first = &draft->faces[i], *second = &draft->faces[dice_below(dice, draft->count)];
        if (first->patch != INTERNAL || second->patch != INTERNAL) continue;
        const Face held = *first;
        *first = *second;
        *second = held;
    }
    free(cells);
}

/* Waves as long as the unit box, so that cyclic sides still match. */
static void distort(Mesh *mesh, bool flat, Dice *dice) {
    const double height = dice_between(dice, 0.005, 0.03), phase = dice_between(dice, 0, 2 * M_PI);
    const double stretch = dice_between(dice, 0.2, 5), depth = flat ? 0 : 1;
    for (Vec3 *point = mesh->points; point < mesh->points + mesh->point_count; point++) {
        const Vec3 angle = vec3_scale(*point, 2 * M_PI);
        const Vec3 wave = {sin(angle.y + depth * angle.z + phase), cos(angle.x + phase),
                           depth * sin(angle.x - angle.y)};
        *point = vec3_add(*point, vec3_scale(wave, height));
        point->x *= stretch;
    }
}

/* The octree may ask twice, so the answer follows from the place. */
static bool chance_at(const void *salt, Vec3 place, double probability) {
    Dice dice = {checksum_add(*(const uint64_t *)salt, &place, sizeof place)};
    return dice_chance(&dice, probability);
}

static bool refine_by_chance(const void *salt, int level, Vec3 lower, Vec3 upper) {
    return chance_at(salt, vec3_add(lower, upper), level == 0 ? 0.2 : 0.05);
}

/* The slab is wider than any cell, and what lies left of it is kept so that something is. */
static bool is_left_out(const void *salt, Vec3 centre) {
    return fabs(centre.x - 0.5) < 0.2 || (centre.x > 0.5 && chance_at(salt, centre, 0.3));
}

static Box random_box(RandomKind kind, bool flat, Dice *dice) {
    const BoxPatch walls = {"walls", PATCH_WALL};
    Box box = {.upper = {1, 1, 1},
               .sides = {{"inlet", PATCH_GENERIC}, {"outlet", PATCH_GENERIC}, walls, walls, walls, walls}};
    const int most = kind == RANDOM_ONE_CELL ? 1 : flat ? 12 : kind >= RANDOM_OCTREE ? 4 : 7;
    for (int axis = 0; axis < 3; axis++) box.cells[axis] = 1 + dice_below(dice, most);
    if (kind == RANDOM_DISCONNECTED) box.cells[0] += 2;
    if (flat) {
        box.cells[2] = 1;
        box.sides[SIDE_Z_MIN] = box.sides[SIDE_Z_MAX] = (BoxPatch){"planes", PATCH_EMPTY};
    }
    static const char *const CYCLIC_NAMES[SIDE_COUNT] = {NULL, NULL, "low", "high", "back", "front"};
    const int last = kind != RANDOM_CYCLIC ? 0 : !flat && dice_chance(dice, 0.5) ? SIDE_Z_MAX : SIDE_Y_MAX;
    for (int side = SIDE_Y_MIN; side <= last; side++)
        box.sides[side] = (BoxPatch){CYCLIC_NAMES[side], PATCH_CYCLIC};
    return box;
}

Mesh random_mesh(RandomKind kind, Dice *dice) {
    const bool flat = dice_chance(dice, 0.3);
    const Box box = random_box(kind, flat, dice);
    const uint64_t salt = dice->state;
    Mesh mesh;
    if (kind < RANDOM_OCTREE)
        box_mesh_create(&box, &mesh);
    else
        octree_mesh_create(&(Octree){.box = box,
                                     .levels = 2,
                                     .refine = refine_by_chance,
                                     .solid = kind == RANDOM_DISCONNECTED ? is_left_out : NULL,
                                     .solid_patch = {"bared", PATCH_WALL},
                                     .context = &salt},
                           &mesh);
    if (dice_chance(dice, 0.7)) distort(&mesh, flat, dice);
    Draft draft = draft_open(&mesh);
    if (!flat && kind != RANDOM_ONE_CELL && dice_chance(dice, 0.5)) split_some_cells(&draft, dice);
    if (dice_chance(dice, 0.5)) shuffle(&draft, dice);
    draft_close(&draft);
    /* A patch's number is its side's, since cyclic sides follow the inlet and the outlet. */
    for (int patch = 0; patch < mesh.patch_count; patch++)
        if (mesh.patches[patch].type == PATCH_CYCLIC) mesh.patches[patch].partner = patch ^ 1;
    free(cyclic_join(&mesh));
    return mesh;
}
