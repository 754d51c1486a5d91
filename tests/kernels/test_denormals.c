#include "../solver/check.h"
#include "solver/kernels/kernels.h"

#include <float.h>

static void numbers_too_small_for_their_type_become_zero(void **state) {
    (void)state;
    volatile float smallest = FLT_MIN, half = smallest / 2;
    assert_true(half > 0);
    kernels_flush_denormals();
    half = smallest / 2;
    assert_true(half == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_too_small_for_their_type_become_zero)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
