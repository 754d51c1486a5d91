#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "machine/cpu_model.h"

static void assert_model(hwloc_topology_t topology, const char *expected) {
    char model[MACHINE_TEXT_SIZE];
    cpu_model_read(topology, model);
    assert_string_equal(model, expected);
}

static void an_arm_cpu_is_named_by_its_numbers(void **state) {
    (void)state;
    hwloc_topology_t topology = NULL;
    assert_int_equal(hwloc_topology_init(&topology), 0);
    assert_int_equal(hwloc_topology_set_synthetic(topology, "pack:1 core:2 pu:1"), 0);
    assert_int_equal(hwloc_topology_load(topology), 0);
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    assert_model(topology, "");
    hwloc_obj_add_info(package, "CPUModel", "ARMv8 Processor");
    assert_model(topology, "ARMv8 Processor");
    hwloc_obj_add_info(package, "CPUImplementer", "0x41");
    hwloc_obj_add_info(package, "CPUPart", "0xd40");
    assert_model(topology, "Arm implementer 0x41, part 0xd40");
    hwloc_topology_destroy(topology);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_arm_cpu_is_named_by_its_numbers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
