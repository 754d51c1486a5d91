#include "layouts.h"

typedef struct {
    const World *world;
    PartCheck *check;
    int faults[MOST_THREADS];
} Trial;

static void run_check(Comm *comm, void *context) {
    Trial *trial = context;
    trial->faults[comm_thread(comm)] = trial->check(comm, trial->world);
}

void check_layout(World *world, WorldOptions options, PartCheck *check) {
    Error error = {0};
    assert_true(world_arrange(world, &options, &error));
    Trial trial = {.world = world, .check = check};
    team_run(world, run_check, &trial);
    int faults = 0;
    for (int thread = 0; thread < MOST_THREADS; thread++) faults += trial.faults[thread];
    /* All ranks leave a failed test together, or the next would hang. */
    assert_true(world_agree(world, faults == 0, &error));
}

void check_every_layout(World *world, PartCheck *check) {
    for (int threads = 1; threads <= MOST_THREADS; threads++) {
        check_layout(world, (WorldOptions){.threads = threads}, check);
        check_layout(world, (WorldOptions){.threads = threads, .added_latency = 1e-6}, check);
    }
}
