#include "../support/fake_root.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory_limit.h"

#include <math.h>

static MemoryLimit limit_here(MemoryLimitKind kind) {
    MemoryLimit limits[LIMIT_COUNT];
    memory_limits_read(".", limits);
    return limits[kind];
}

static void what_cannot_be_read_is_no_limit(void **state) {
    (void)state;
    assert_true(isinf(limit_here(LIMIT_HOST).bytes) && isinf(limit_here(LIMIT_CGROUP).bytes));
}

static void the_host_has_its_memory_and_swap_however_little_is_free(void **state) {
    (void)state;
    put("proc/meminfo", "MemTotal:  1000 kB\nMemAvailable:  1 kB\nSwapTotal:  500 kB\n");
    assert_int_equal(limit_here(LIMIT_HOST).bytes, 1500 * 1024);
}

static void the_tasks_of_a_job_share_its_limit(void **state) {
    (void)state;
    put("sys/fs/cgroup/job/memory.max", "4000\n");
    put("sys/fs/cgroup/job/task_0/memory.max", "max\n");
    put("sys/fs/cgroup/job/task_1/memory.max", "4000\n");
    put("sys/fs/cgroup/job/task_2/memory.max", "3000\n");
    MemoryLimit tasks[3];
    static const char *const GROUPS[] = {"0::/job/task_0\n", "0::/job/task_1\n", "0::/job/task_2\n"};
    for (int task = 0; task < 3; task++) {
        put("proc/self/cgroup", GROUPS[task]);
        tasks[task] = limit_here(LIMIT_CGROUP);
        assert_int_equal(tasks[task].bytes, task < 2 ? 4000 : 3000);
    }
    assert_true(tasks[0].pool == tasks[1].pool && tasks[1].pool != tasks[2].pool);
}

static void a_container_finds_its_limit_at_the_mount_of_version_1(void **state) {
    (void)state;
    put("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/abc\n0::/\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n");
    assert_int_equal(limit_here(LIMIT_CGROUP).bytes, 4000);
}

static void a_group_counts_the_swap_that_it_may_use(void **state) {
    (void)state;
    put("proc/meminfo", "MemTotal:  1000 kB\nSwapTotal:  1 kB\n");
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/memory.max", "4000\n");
    assert_int_equal(limit_here(LIMIT_CGROUP).bytes, 5024);
    put("sys/fs/cgroup/memory.swap.max", "0\n");
    assert_int_equal(limit_here(LIMIT_CGROUP).bytes, 4000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(what_cannot_be_read_is_no_limit, fake_root_enter, fake_root_leave),
        cmocka_unit_test_setup_teardown(the_host_has_its_memory_and_swap_however_little_is_free,
                                        fake_root_enter, fake_root_leave),
        cmocka_unit_test_setup_teardown(the_tasks_of_a_job_share_its_limit, fake_root_enter, fake_root_leave),
        cmocka_unit_test_setup_teardown(a_container_finds_its_limit_at_the_mount_of_version_1,
                                        fake_root_enter, fake_root_leave),
        cmocka_unit_test_setup_teardown(a_group_counts_the_swap_that_it_may_use, fake_root_enter,
                                        fake_root_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
