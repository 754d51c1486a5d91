/* From sample kernel files to rates. Each test runs in an empty folder, which stands for the root. */

#include "../support/fake_root.h"
#include "cluster.h"

#include "machine/sampler.h"

#include <math.h>

#define NET "sys/class/net/"
#define PORT "sys/class/infiniband/mlx5_0/ports/1/"

/* Over two seconds in which one file changed. */
static double rate(Metric metric, const char *path, const char *before, const char *after) {
    put(path, before);
    Sampler sampler = sampler_create(".");
    sampler_start(&sampler, 100);
    put(path, after);
    sampler_finish(&sampler, 102, 1);
    assert_int_equal(sampler.count, 2);
    const double value = sample_rate(&sampler.samples[0], &sampler.samples[1], metric);
    sampler_destroy(&sampler);
    return value;
}

static void what_cannot_be_read_is_unknown(void **state) {
    (void)state;
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        assert_true(isnan(rate(metric, "proc/stat", "", "cpu x")));
}

static void cpu_time_splits_into_busy_and_stolen(void **state) {
    (void)state;
    const char *before = "cpu  10 0 10 10 0 0 0 10 5 0\n", *after = "cpu  100 0 20 40 20 0 0 60 50 0\n";
    assert_true(rate(METRIC_CPU, "proc/stat", before, after) == 0.5);
    assert_true(rate(METRIC_STOLEN, "proc/stat", before, after) == 0.25);
}

static void throttling_and_memory_are_read(void **state) {
    (void)state;
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/cpu.max", "50000 100000\n");
    const double throttled =
        rate(METRIC_THROTTLED, "sys/fs/cgroup/cpu.stat", "throttled_usec 0\n", "throttled_usec 1000000\n");
    assert_true(fabs(throttled - 0.5) < 1e-12);
    assert_true(rate(METRIC_MEMORY, "proc/meminfo", "",
                     "MemTotal:  9 kB\nMemFree: 1 kB\nMemAvailable: 5 kB\n") == 4096);
}

static void bytes_count_once_however_devices_are_stacked(void **state) {
    (void)state;
    put(NET "lo/type", "772");
    put(NET "eth0/statistics/rx_bytes", "0");
    assert_true(rate(METRIC_NETWORK_IN, NET "lo/statistics/rx_bytes", "0", "800") == 0);
    assert_true(rate(METRIC_NETWORK_IN, NET "eth0/statistics/rx_bytes", "0", "800") == 400);
    put(NET "eth0/device", "");
    assert_true(rate(METRIC_NETWORK_IN, NET "bond0/statistics/rx_bytes", "0", "800") == 0);
    assert_true(rate(METRIC_NETWORK_OUT, NET "eth0/statistics/tx_bytes", "0", "600") == 300);
    put("sys/block/sda/device", "");
    assert_true(rate(METRIC_DISK_READ, "sys/block/sda/stat", "0 0 0 0 0 0 0", "1 1 4 1 1 1 8") == 1024);
    assert_true(rate(METRIC_DISK_WRITE, "sys/block/sda/stat", "0 0 0 0 0 0 0", "1 1 4 1 1 1 8") == 2048);
    assert_true(rate(METRIC_DISK_WRITE, "sys/block/dm-0/stat", "0 0 0 0 0 0 0", "1 1 4 1 1 1 8") == 0);
}

static void infiniband_counts_words_and_may_stick_or_be_reset(void **state) {
    (void)state;
    put(PORT "link_layer", "InfiniBand\n");
    assert_true(rate(METRIC_INFINIBAND_IN, PORT "counters/port_rcv_data", "100", "600") == 1000);
    assert_true(isnan(rate(METRIC_INFINIBAND_OUT, PORT "counters/port_xmit_data", "100", "4294967295")));
    assert_true(isnan(rate(METRIC_INFINIBAND_OUT, PORT "counters/port_xmit_data", "100", "7")));
}

static void a_long_run_keeps_its_ends_and_evenly_fewer_samples(void **state) {
    (void)state;
    enum { ITERATIONS = 40000 }; /* of a quarter of a second */
    Sampler sampler = sampler_create(".");
    sampler_start(&sampler, 0);
    for (int done = 1; done <= ITERATIONS; done++) {
        if (sampler_is_due(&sampler, done / 4.0)) sampler_take(&sampler, done / 4.0, done);
        if (done == 41) assert_int_equal(sampler.count, 11);
    }
    sampler_finish(&sampler, ITERATIONS / 4.0, ITERATIONS);
    assert_in_range(sampler.count, SAMPLES_MAX / 2, SAMPLES_MAX);
    assert_int_equal(sampler.samples[0].iterations, 0);
    assert_int_equal(sampler.samples[sampler.count - 1].iterations, ITERATIONS);
    for (int i = 1; i < sampler.count; i++)
        assert_in_range(sampler.samples[i].iterations - sampler.samples[i - 1].iterations, 16, 48);
    sampler_destroy(&sampler);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, fake_root_enter, fake_root_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(what_cannot_be_read_is_unknown),
        TEST(cpu_time_splits_into_busy_and_stolen),
        TEST(throttling_and_memory_are_read),
        TEST(bytes_count_once_however_devices_are_stacked),
        TEST(infiniband_counts_words_and_may_stick_or_be_reset),
        TEST(a_long_run_keeps_its_ends_and_evenly_fewer_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
