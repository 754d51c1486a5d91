#include "scale_cluster.h"

#include "base/memory.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The calls that are replaced have no argument that could carry this. */
static struct {
    int rank, spool;
    off_t *next; /* by rank: the first of its bytes that rank 0 has not read */
} cluster;       // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void require(bool succeeded, const char *what) {
    if (succeeded) return;
    perror(what);
    _exit(ERROR_FAILED);
}

World cluster_create(int rank_count) {
    char *path = text_format("%s/haloflow-spool-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    cluster.spool = mkstemp(path);
    require(cluster.spool >= 0 && unlink(path) == 0, path);
    free(path);
    cluster.next = ALLOCATE(off_t, rank_count);
    setenv("HWLOC_SYNTHETIC", "package:2 numa:1(memory=96GB) core:20 pu:1", true);
    World world = {.rank_count = rank_count, .threads = 1, .node_of_rank = ALLOCATE(int, rank_count)};
    for (int rank = 0; rank < rank_count; rank++) world.node_of_rank[rank] = rank / CLUSTER_RANKS_PER_NODE;
    world.node_count = world.node_of_rank[rank_count - 1] + 1;
    return world;
}

void cluster_take_turn(World *world, int rank) {
    world->rank = cluster.rank = rank;
    cluster.next[rank] = lseek(cluster.spool, 0, SEEK_CUR);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
int gethostname(char *name, size_t size) {
    snprintf(name, size, "node%d", cluster.rank / CLUSTER_RANKS_PER_NODE);
    return 0;
}

int sched_getcpu(void) {
    return cluster.rank % CLUSTER_RANKS_PER_NODE;
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *cpus) {
    (void)process;
    CPU_ZERO_S(size, cpus);
    CPU_SET_S(sched_getcpu(), size, cpus);
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void world_send(const World *world, int to, const void *data, size_t bytes) {
    require(world->rank != 0 && to == 0, "only rank 0 can receive");
    require(write(cluster.spool, data, bytes) == (ssize_t)bytes, "the spool");
}

void world_receive(const World *world, int from, void *data, size_t bytes) {
    require(world->rank == 0, "only rank 0 can receive");
    require(pread(cluster.spool, data, bytes, cluster.next[from]) == (ssize_t)bytes, "the spool");
    cluster.next[from] += (off_t)bytes;
}

void world_await(const World *world, int from, void *data, int bytes) {
    world_receive(world, from, data, bytes);
}

void *world_gather(const World *world, const void *items, int count, int item_size) {
    const size_t bytes = (size_t)count * item_size;
    if (world->rank != 0) {
        world_send(world, 0, items, bytes);
        return NULL;
    }
    char *all = RESIZE(char, COPY(char, items, bytes), world->rank_count *bytes);
    for (int rank = 1; rank < world->rank_count; rank++)
        world_receive(world, rank, all + rank * bytes, bytes);
    return all;
}

void world_sum_to_first(const World *world, double *values, size_t count) {
    if (world->rank != 0) {
        world_send(world, 0, values, count * sizeof *values);
        return;
    }
    double *theirs = ALLOCATE(double, count);
    for (int rank = 1; rank < world->rank_count; rank++) {
        world_receive(world, rank, theirs, count * sizeof *theirs);
        for (size_t i = 0; i < count; i++) values[i] += theirs[i];
    }
    free(theirs);
}

/* Only rank 0 learns of another's failure. */
bool world_agree(const World *world, bool succeeded, Error *error) {
    bool *all = world_gather(world, &succeeded, 1, sizeof succeeded);
    for (int rank = 1; all && succeeded && rank < world->rank_count; rank++)
        succeeded = all[rank] || error_set(error, ERROR_FAILED, "rank %d failed", rank);
    free(all);
    return succeeded;
}

/* The others have had their turn. So they never learn the path of run.h5, and rank 0 writes it for all, as it
 * does for nodes that share no folder. */
void world_broadcast(const World *world, void *data, int bytes) {
    (void)world, (void)data, (void)bytes;
}

char *world_library(void) {
    return text_format("none: the cluster and its times are made up");
}
