/* Whole OpenFOAM cases: settings, properties, and fields with their conditions. */

#include "harness.h"
#include "use_case.h"

const int fuzz_mutation_count = 300;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_foam_case(data, size);
    return 0;
}
