/* OpenFOAM cases whose mesh, fields or decomposition are in processor folders. */

#include "harness.h"
#include "use_case.h"

const int fuzz_mutation_count = 200;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_foam_case(data, size);
    return 0;
}
