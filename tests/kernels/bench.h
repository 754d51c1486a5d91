#pragma once

/* A small polyhedral grid with ghosts, and seeded random data, on which kernels are tried. */

#include "solver/fv/grid.h"
#include "solver/kernels/kernels.h"
#include "solver/linear/workspace.h"

typedef struct {
    const Kernels *kernels;
    Grid grid;
    const Stencil *stencil;
    const Sell *pattern;
    const Vec3 *centre; /* of each of the grid's cells */
    Workspace arrays;
    unsigned short seed[3];
} Bench;

typedef void KernelCheck(Bench *bench);

/* A cmocka test that runs a KernelCheck on the same data with each variant that this CPU can run. */
#define KERNEL_TEST(check)                                                                                   \
    {                                                                                                        \
        .name = #check, .test_func = with_every_variant, .initial_state = &(KernelCheck *) {                 \
            check                                                                                            \
        }                                                                                                    \
    }
void with_every_variant(void **state);

double random_between(Bench *bench, double low, double high);

/* The bench owns these arrays. Each has as many entries as a field, of `width` numbers. */
void *zeros(Bench *bench, int width);
void *random_doubles(Bench *bench, int width, double low, double high);
void *random_floats(Bench *bench, int width, double low, double high);
/* Entries of `count` Vec4, whose fourth lanes are zero. */
void *random_vectors(Bench *bench, int count);
/* One for each face, of about its area in size. */
double *random_fluxes(Bench *bench);
/* Diagonally dominant, with no coupling to padding or boundary faces. */
Matrix random_matrix(Bench *bench);

/* Results beside what a plain loop gives. Starts as {0}. */
typedef struct {
    double worst, magnitude, count;
} Comparison;

void compare(Comparison *comparison, double actual, double expected);
/* Fails if any result is off by more than `tolerance` of the mean magnitude. */
#define assert_agrees(comparison, tolerance)                                                                 \
    assert_at_most((comparison).worst *(comparison).count / (comparison).magnitude, tolerance)
/* For a sum. */
#define assert_close(actual, expected, tolerance) assert_at_most(fabs((actual) / (expected)-1), tolerance)

static const double SINGLE = 1e-5;
static const double DOUBLE = 1e-10;

static inline double interpolated(const FaceShape *shape, double owner, double neighbour) {
    return shape->owner_weight * owner + (1.0 - shape->owner_weight) * neighbour;
}

/* The share of a non-orthogonal correction that a limited scheme keeps (Jasak, 1996). Both are magnitudes. */
static inline double kept_correction(const Stencil *stencil, double correction, double orthogonal) {
    const double most = stencil->correction_ratio * orthogonal;
    return stencil->correction_ratio > 0 && correction > most ? most / correction : 1;
}

/* Sweby's limiter as limitedLinear has it, from the change that the upwind gradient predicts. */
static inline double sweby_share(double predicted, double jump, double coefficient) {
    const double r = 2 * predicted / jump - 1;
    return fmax(fmin(2 * r / coefficient, 1), 0);
}

/* The sum of a row's couplings times x, whose entries are `width` apart. */
double coupled_sum(const Matrix *matrix, const float *x, int width, LocalIndex row);
/* Patankar's relaxation of a diagonal, made dominant first. `extra` is what it has beyond the couplings. */
double relaxed_diagonal(const Matrix *matrix, LocalIndex row, double extra, double relaxation,
                        double *row_sum);
