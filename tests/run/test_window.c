#include "run/record/window.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* One letter an iteration: `pattern` has 'i' for idle, and `timed` has 'T' for timed. */
static Window check_window(const char *pattern, int warmup_count, const char *timed) {
    IterationReport reports[16] = {0};
    const int count = (int)strlen(pattern);
    for (int i = 0; i < count; i++) reports[i].idle = pattern[i] == 'i';
    const Window window = window_choose(reports, count, warmup_count);
    for (int i = 0; i < count; i++) assert_int_equal(window_includes(&window, reports, i), timed[i] == 'T');
    return window;
}

static void warmup_and_idle_iterations_are_left_out(void **state) {
    (void)state;
    const Window window = check_window("i...i.i", 2, "..TT.T.");
    assert_int_equal(window.warmup_count, 2);
    assert_int_equal(window.idle_count, 2);
    assert_int_equal(window.timed_count, 3);
    assert_null(window.note);
}

static void a_run_within_its_warmup_is_timed_and_says_so(void **state) {
    (void)state;
    assert_non_null(strstr(check_window("...", 5, "TTT").note, "ended within"));
}

static void the_warmup_is_timed_if_all_after_it_idles(void **state) {
    (void)state;
    assert_non_null(strstr(check_window("..ii", 2, "TT..").note, "idled after"));
}

static void a_run_that_only_idles_is_timed_and_says_so(void **state) {
    (void)state;
    assert_non_null(strstr(check_window("iii", 1, "TTT").note, "every iteration"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warmup_and_idle_iterations_are_left_out),
        cmocka_unit_test(a_run_within_its_warmup_is_timed_and_says_so),
        cmocka_unit_test(the_warmup_is_timed_if_all_after_it_idles),
        cmocka_unit_test(a_run_that_only_idles_is_timed_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
