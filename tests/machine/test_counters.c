/* From sample kernel files to findings. Each test runs in an empty folder, which stands for the root. */

#include "../support/fake_root.h"
#include "cluster.h"

#include "base/memory.h"
#include "machine/counters.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CARD "sys/class/infiniband/mlx5_0/"

typedef struct {
    void *root;
    Facts facts; /* two hosts of four ranks */
} Sample;

static int set_up(void **state) {
    Sample *sample = *state = ALLOCATE(Sample, 1);
    *sample = (Sample){NULL, cluster_create("pack:1 core:8 pu:1", 2, 4, 1, 1)};
    return fake_root_enter(&sample->root);
}

static int tear_down(void **state) {
    Sample *sample = *state;
    const int failed = fake_root_leave(&sample->root);
    cluster_destroy(&sample->facts);
    free(sample);
    return failed;
}

/* A run during which one file changed, seen alike by all hosts and ranks. */
static Facts *watch(void **state, const char *path, const char *before, const char *after) {
    Facts *facts = &((Sample *)*state)->facts;
    HostCounters host;
    ProcessCounters process;
    put(path, before);
    counters_read_host(".", &host);
    counters_read_process(".", &process);
    put(path, after);
    for (int i = 0; i < facts->host_count; i++) {
        counters_read_host(".", &facts->hosts[i].counters);
        counters_subtract_host(&facts->hosts[i].counters, &host);
    }
    for (int i = 0; i < facts->rank_count; i++) {
        counters_read_process(".", &facts->ranks[i].counters);
        counters_subtract_process(&facts->ranks[i].counters, &process);
    }
    return facts;
}

static void missing_files_are_unchecked(void **state) {
    const Facts *facts = watch(state, "proc/stat", "", "cpu0 nonsense");
    assert_findings(facts, "");
    assert_unchecked(facts, "cpu-quota stolen-time swapping small-shared-memory ");
}

static void an_ancestor_s_quota_applies(void **state) {
    put("proc/self/cgroup", "0::/pod/job\n");
    put("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
    const Facts *facts =
        watch(state, "sys/fs/cgroup/pod/cpu.stat", "nr_periods 10\nnr_throttled 5\nthrottled_usec 0\n",
              "nr_periods 110\nnr_throttled 95\nthrottled_usec 2500000\n");
    assert_finding(facts, "cpu-quota", "are 4 under a quota of 1.5 CPUs", "--cpus=5");
    assert_finding(facts, "cpu-quota", "90 of 100 periods, for 2.5 s", "CPUQuota=500%");
}

static void an_ample_quota_in_a_version_1_container_counts_once_it_throttles(void **state) {
    const char *path = "sys/fs/cgroup/cpu,cpuacct/cpu.stat";
    const char *start = "nr_periods 0\nnr_throttled 0\nthrottled_time 0\n";
    put("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n0::/\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "400000\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    assert_findings(watch(state, path, start, "nr_periods 50\nnr_throttled 0\nthrottled_time 0\n"), "");
    const char *throttled = "nr_periods 50\nnr_throttled 20\nthrottled_time 300000000\n";
    assert_finding(watch(state, path, start, throttled), "cpu-quota", "20 of 50 periods, for 300 ms",
                   "--cpus=5");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_findings(watch(state, path, start, throttled), "");
}

static void time_stolen_counts_on_the_cpus_used(void **state) {
    const char *start = "cpu  0 0 0 0 0 0 0 9 0 0\ncpu1 0 0 0 0 0 0 0 900 0 0\ncpu7 0 0 0 0 0 0 0 0 0 0\n";
    assert_findings(
        watch(state, "proc/stat", start, "cpu1 990 0 0 0 0 0 0 910 0 0\ncpu7 1 0 0 0 0 0 0 999 0 0\n"), "");
    assert_finding(watch(state, "proc/stat", start, "cpu1 700 0 100 0 0 0 0 1100 500 0\nintr 1\n"),
                   "stolen-time", "20% of CPU 1's time", "dedicated");
}

static void swapping_counts_when_the_ranks_wait_for_it(void **state) {
    Facts *facts = watch(state, "proc/vmstat", "pswpin 7\npswpout 7\n", "pswpin 50007\npswpout 50007\n");
    assert_findings(facts, "");
    facts->ranks[5].counters.major_faults = 4000;
    assert_finding(facts, "swapping", "waited for a page 4000 times", "more nodes");
}

static Facts *watch_port(void **state, const char *rate, const char *words_sent) {
    put(CARD "ports/1/link_layer", "InfiniBand\n");
    put(CARD "ports/1/state", "4: ACTIVE\n");
    put(CARD "ports/1/rate", rate);
    return watch(state, CARD "ports/1/counters/port_xmit_data", "1000\n", words_sent);
}

static void a_link_below_its_peers_or_fallen_back_is_found(void **state) {
    Facts *facts = watch_port(state, "100 Gb/sec (2X HDR)\n", "90000000\n");
    assert_findings(facts, "");
    facts->hosts[0].counters.ports[0].gigabits = 200;
    assert_finding(facts, "infiniband-rate", "On n1, port mlx5_0:1 runs at 100 Gb/s (2X), against 200",
                   "ibstat");
    assert_finding(watch_port(state, "2.5 Gb/sec (1X SDR)\n", "90000000\n"), "infiniband-rate",
                   "2.5 Gb/s (1X, one lane)", "cable");
}

static void a_port_that_carries_nothing_or_only_ip_is_unused(void **state) {
    const char *rate = "200 Gb/sec (4X HDR)\n";
    Facts *facts = watch_port(state, rate, "1500\n");
    assert_finding(facts, "infiniband-unused", "at least 10.0 MB, but their InfiniBand ports sent 0.0 MB",
                   "UCX_TLS");
    facts->host_count = 1;
    assert_findings(facts, "");
    facts->host_count = 2;
    assert_findings(watch_port(state, rate, "4294967295\n"), "");
    put(CARD "device/net/ib0/type", "32\n");
    watch(state, CARD "device/net/ib0/statistics/tx_bytes", "0\n", "95000000\n");
    for (int host = 0; host < 2; host++) facts->hosts[host].counters.ports[0].sent = 1e8;
    assert_finding(facts, "infiniband-unused", "190.0 MB was IP over InfiniBand", "UCX_TLS");
}

static void a_port_that_is_down_is_unused_unless_it_is_ethernet(void **state) {
    put(CARD "ports/1/state", "1: DOWN\n");
    assert_finding(watch(state, CARD "ports/1/link_layer", "InfiniBand\n", "InfiniBand\n"),
                   "infiniband-unused", "0 an active port", "ibstat");
    assert_findings(watch(state, CARD "ports/1/link_layer", "Ethernet\n", "Ethernet\n"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(missing_files_are_unchecked, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_ancestor_s_quota_applies, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_ample_quota_in_a_version_1_container_counts_once_it_throttles,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(time_stolen_counts_on_the_cpus_used, set_up, tear_down),
        cmocka_unit_test_setup_teardown(swapping_counts_when_the_ranks_wait_for_it, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_link_below_its_peers_or_fallen_back_is_found, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_port_that_carries_nothing_or_only_ip_is_unused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_port_that_is_down_is_unused_unless_it_is_ethernet, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
