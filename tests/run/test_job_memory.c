#include "../mesh/check.h"

#include "cases/builtin.h"
#include "run/job_memory.h"

enum { MOST_RANKS = 8 };

/* It takes 42.5 GB to solve. */
static const GlobalIndex CELLS = 50000000;

/* Ranks are dealt to the hosts in turn, and each has its own cgroup or shares one. */
static bool admits(int ranks, int hosts, double host_bytes, double group_bytes, bool own_groups,
                   Error *error) {
    RankMemory all[MOST_RANKS];
    for (int rank = 0; rank < ranks; rank++)
        all[rank] = (RankMemory){rank % hosts,
                                 {{LIMIT_HOST, host_bytes, 0, 0},
                                  {LIMIT_CGROUP, group_bytes, 0, own_groups ? rank : 0},
                                  {LIMIT_ADDRESS_SPACE, INFINITY, 0, 0},
                                  {LIMIT_DATA, INFINITY, 0, 0}}};
    const JobMemory job = job_memory_of(all, ranks);
    return job_memory_admit(&job, builtin_case_size("windtunnel", CELLS), error);
}

static void ranks_of_a_host_add_up_and_more_hosts_help(void **state) {
    (void)state;
    Error error = {0};
    assert_false(admits(8, 1, 24e9, INFINITY, false, &error));
    assert_refused(&error, "8 ranks of rank 0's host takes at least 38.25 GB, and the host has 24.00 GB");
    assert_refused(&error, "more nodes");
    assert_true(admits(8, 2, 24e9, INFINITY, false, &error));
}

static void the_fullest_host_decides(void **state) {
    (void)state;
    Error error = {0};
    assert_false(admits(3, 2, 24e9, INFINITY, false, &error));
    assert_refused(&error, "2 ranks of rank 0's host");
}

static void a_cgroup_counts_only_its_own_ranks(void **state) {
    (void)state;
    Error error = {0};
    assert_true(admits(8, 1, 64e9, 6e9, true, &error));
    assert_false(admits(8, 1, 64e9, 6e9, false, &error));
    assert_refused(&error, "--mem");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_of_a_host_add_up_and_more_hosts_help),
        cmocka_unit_test(the_fullest_host_decides),
        cmocka_unit_test(a_cgroup_counts_only_its_own_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
