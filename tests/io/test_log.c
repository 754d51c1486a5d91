#include "scratch.h"

#include "io/foam/log.h"

#include <stdio.h>

/* A run whose set-up takes 7 s, and whose 20th iteration also writes for 9 s. */
typedef struct {
    const char *program, *banner, *line_end;
    int ranks, iterations;
    double cpu, wall;
} Run;

static void run_append(Run run) {
    FILE *file = fopen("log", "a");
    const char *end = run.line_end ? run.line_end : "\n";
    fprintf(file, "Exec   : %s%snProcs : %d%s%s%s", run.program, end, run.ranks, end,
            run.banner ? run.banner : "", end);
    for (int i = 1; i <= run.iterations; i++) {
        static const char *const solves[] = {"smoothSolver:  Solving for Ux", "smoothSolver:  Solving for Uy",
                                             "GAMG:  Solving for p", "GAMG:  Solving for p"};
        fprintf(file, "Time = %d%s", i, end);
        for (int solve = 0; solve < 4; solve++)
            fprintf(file, "%s, Initial residual = 1, Final residual = 0.1, No Iterations %d%s", solves[solve],
                    solve + 1, end);
        const double other = i < 20 ? 7 : 16;
        fprintf(file, "ExecutionTime = %.2f s  ClockTime = %.0f s%s", other + i * run.cpu,
                other + i * (run.wall > 0 ? run.wall : run.cpu), end);
    }
    fclose(file);
}

static FoamLog log_read(void) {
    FoamLog log;
    Error error = {0};
    if (!foam_log_read("log", &log, &error)) fail_msg("%s", error.message);
    return log;
}

static void check_refused(const char *reason) {
    FoamLog log;
    Error error = {0};
    assert_false(foam_log_read("log", &log, &error));
    assert_contains(error.message, reason);
}

static void set_up_and_writes_are_left_out(void **state) {
    (void)state;
    run_append((Run){"/opt/bin/simpleFoam -parallel", .ranks = 6, .iterations = 40, .cpu = 0.25});
    const FoamLog log = log_read();
    assert_float_equal(log.seconds, 0.25, 1e-6);
    assert_int_equal(log.ranks, 6);
    assert_int_equal(log.timed, 34);
    assert_int_equal(log.components, 2);
    assert_exactly(log.pressure_iterations, 7);
    assert_exactly(log.transport_iterations, 3);
    assert_true(log.pressure_multigrid && !log.turbulent && !log.wall_clock);
}

static void crlf_and_a_cut_off_end_change_nothing(void **state) {
    (void)state;
    scratch_write("log", "\xEF\xBB\xBF");
    run_append((Run){"simpleFoam", .line_end = "\r\n", .ranks = 1, .iterations = 12, .cpu = 0.25});
    scratch_append("log", "Time = 13\r\nExecutionTime = 1");
    assert_float_equal(log_read().seconds, 0.25, 1e-6);
    assert_int_equal(log_read().last, 12);
}

static void a_carriage_return_alone_ends_a_line(void **state) {
    (void)state;
    run_append((Run){"simpleFoam", .line_end = "\r", .ranks = 2, .iterations = 12, .cpu = 0.25});
    const FoamLog log = log_read();
    assert_float_equal(log.seconds, 0.25, 1e-6);
    assert_int_equal(log.ranks, 2);
    assert_exactly(log.pressure_iterations, 7);
}

static void the_longest_start_counts(void **state) {
    (void)state;
    run_append((Run){"simpleFoam", .ranks = 1, .iterations = 12, .cpu = 1});
    run_append((Run){"simpleFoam -parallel", .ranks = 2, .iterations = 30, .cpu = 0.5});
    run_append((Run){"pimpleFoam", .ranks = 4, .iterations = 50, .cpu = 2});
    assert_float_equal(log_read().seconds, 0.5, 1e-6);
    assert_int_equal(log_read().ranks, 2);
}

static void wall_time_counts_where_the_process_waited(void **state) {
    (void)state;
    run_append((Run){"simpleFoam", .ranks = 1, .iterations = 40, .cpu = 0.5, .wall = 2});
    assert_float_equal(log_read().seconds, 2, 1e-6);
}

static void foam_run_must_be_steady_and_incompressible(void **state) {
    (void)state;
    run_append(
        (Run){"foamRun", "Selecting solver incompressibleFluid", .ranks = 1, .iterations = 9, .cpu = 1});
    check_refused("not of steady");
    run_append((Run){"foamRun", "Selecting solver incompressibleFluid\nSIMPLE: Convergence criteria found",
                     .ranks = 1, .iterations = 9, .cpu = 2});
    assert_float_equal(log_read().seconds, 2, 1e-6);
}

static void what_cannot_be_timed_is_refused(void **state) {
    (void)state;
    check_refused("log: No such file");
    scratch_write("log", "");
    check_refused("lacks the lines");
    run_append((Run){"rhoSimpleFoam", .ranks = 1, .iterations = 9, .cpu = 1});
    check_refused("a log of rhoSimpleFoam");
    run_append((Run){"simpleFoam", .ranks = 1, .iterations = 2, .cpu = 1});
    check_refused("too short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(set_up_and_writes_are_left_out),
        SCRATCH_TEST(crlf_and_a_cut_off_end_change_nothing),
        SCRATCH_TEST(a_carriage_return_alone_ends_a_line),
        SCRATCH_TEST(the_longest_start_counts),
        SCRATCH_TEST(wall_time_counts_where_the_process_waited),
        SCRATCH_TEST(foam_run_must_be_steady_and_incompressible),
        SCRATCH_TEST(what_cannot_be_timed_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
