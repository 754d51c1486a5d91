#pragma once

/* The words that go before a program to start it on a point's ranks. */

#include "study/launch/command.h"
#include "study/sweep/plan.h"

/* Borrows everything. */
typedef struct {
    const char *family;  /* "MPICH", "Intel MPI" or "Open MPI" */
    const char *mpiexec; /* its path */
    const char *launch;  /* the user's own command, which replaces both of those, or NULL */
    TextList hosts;
    bool stand_in_nodes;
    bool in_slurm; /* `hosts` are nodes of the Slurm allocation around this process */
} Launcher;

/* That of the MPI which this program was built with, unless the options name another. */
Launcher launcher_choose(const SweepOptions *options, const Plan *plan);

/* The program that starts the ranks, unless `launch` does: srun or mpiexec. */
const char *launcher_program(const Launcher *launcher);

/* Appends to `command`. Refuses a --launch that cannot be read or cannot place this point. */
bool launcher_command(const Launcher *launcher, const PlanPoint *point, Command *command, Error *error);

/* Whether the job is to be given --pin. A launcher's own binding fills one socket before the next, which
 * would leave a part-filled node with part of its memory bandwidth. */
static inline bool launcher_job_pins_itself(const PlanPoint *point) {
    return point->binding == BINDING_SELF || (point->binding == BINDING_LAUNCHER && !point->oversubscribed);
}
