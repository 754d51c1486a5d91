#include "cluster.h"

#include "machine/pace.h"

#include <math.h>
#include <string.h>

static const char NODE[] = "pack:1 core:4 pu:1";

static void a_slow_rank_is_named_unless_its_part_is_small(void **state) {
    (void)state;
    Facts facts = cluster_create(NODE, 2, 4, 1, 1);
    facts.ranks[6].pace.seconds_per_byte *= 2;
    assert_finding(&facts, "slow-rank", "On n1, rank 6 took 2.00 times as long", "--exclude=n1");
    facts.ranks[6].pace.work /= 10;
    assert_findings(&facts, "");
    cluster_destroy(&facts);
}

static void a_slow_node_is_named(void **state) {
    (void)state;
    Facts facts = cluster_create(NODE, 3, 4, 1, 1);
    for (int rank = 4; rank < 8; rank++) facts.ranks[rank].pace.seconds_per_byte *= 1.4;
    assert_finding(&facts, "slow-rank", "n1 took 1.40 times as long", "--exclude=n1");
    cluster_destroy(&facts);
}

static void the_slowest_of_several_hosts_gives_the_evidence(void **state) {
    (void)state;
    Facts facts = cluster_create(NODE, 5, 4, 1, 1);
    for (int rank = 4; rank < 8; rank++) facts.ranks[rank].pace.seconds_per_byte *= 1.4;
    facts.ranks[13].pace.seconds_per_byte *= 2;
    assert_finding(&facts, "slow-rank", "On n3, rank 13 took 2.00 times as long", "--exclude=n3");
    assert_finding(&facts, "slow-rank", "Also on n1.", "");
    cluster_destroy(&facts);
}

static void a_cpu_is_lost_only_by_a_rank_that_wanted_it(void **state) {
    (void)state;
    Facts facts = cluster_create(NODE, 1, 4, 1, 1);
    facts.ranks[2].pace.off_cpu = 5;
    facts.ranks[2].pace.off_cpu_share = 0.5;
    assert_findings(&facts, "");
    facts.ranks[2].counters.queued_seconds = 5;
    assert_finding(&facts, "slow-rank", "rank 2 lost CPU 2 to another process for 50%", "ps -eLo");
    cluster_destroy(&facts);
}

static void one_long_pause_does_not_change_the_pace(void **state) {
    (void)state;
    LedgerEntry entries[30];
    for (int i = 0; i < 30; i++) entries[i] = (LedgerEntry){.seconds = 2e-3, .time = {{2e-3}}, .work = {1e7}};
    entries[7] = (LedgerEntry){.seconds = 1, .off_cpu = 0.9, .time = {{1}}, .work = {1e7}};
    const Pace pace = pace_measure(entries, 30);
    assert_true(pace.off_cpu_share == 0 && pace.off_cpu == 0.9);
    assert_true(fabs(pace.seconds_per_byte - 2e-10) < 1e-20);
}

static void unlike_models_and_small_cores_are_found(void **state) {
    (void)state;
    Facts facts = cluster_create(NODE, 2, 4, 1, 1);
    CPU_SET(3, &facts.hosts[0].topology.efficiency_cpus);
    assert_finding(&facts, "unlike-cpus", "1 of the 4 CPUs used are efficiency cores", "taskset");
    CPU_ZERO(&facts.hosts[0].topology.efficiency_cpus);
    facts.hosts[1].topology.cpu_model[strlen("Model ")] = 'B';
    assert_finding(&facts, "unlike-cpus", "n0 has Model A (4 cores), but n1 has Model B", "--constraint");
    cluster_destroy(&facts);
}

static void docker_s_shared_memory_is_too_small_for_many_ranks(void **state) {
    (void)state;
    Facts facts = cluster_create("pack:1 core:32 pu:1", 1, 32, 1, 1);
    facts.hosts[0].counters.shared_memory = 64 << 20;
    assert_finding(&facts, "small-shared-memory", "67 MB", "--shm-size=2g");
    cluster_destroy(&facts);
}

static void a_debug_build_is_found(void **state) {
    (void)state;
    Facts facts = cluster_create(NODE, 1, 4, 1, 1);
    facts.ranks[3].sanitised = true;
    assert_finding(&facts, "unoptimised-build", "with a sanitizer", "Release");
    facts.ranks[3].optimised = false;
    assert_finding(&facts, "unoptimised-build", "1 of 4 ranks ran a haloflow compiled without", "Release");
    cluster_destroy(&facts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_rank_is_named_unless_its_part_is_small),
        cmocka_unit_test(a_slow_node_is_named),
        cmocka_unit_test(the_slowest_of_several_hosts_gives_the_evidence),
        cmocka_unit_test(a_cpu_is_lost_only_by_a_rank_that_wanted_it),
        cmocka_unit_test(one_long_pause_does_not_change_the_pace),
        cmocka_unit_test(unlike_models_and_small_cores_are_found),
        cmocka_unit_test(docker_s_shared_memory_is_too_small_for_many_ranks),
        cmocka_unit_test(a_debug_build_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
