/* The five files of a polyMesh folder. */

#include "harness.h"
#include "use_case.h"

#include "io/foam/foam.h"

const int fuzz_mutation_count = 1000;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_empty_folder();
    fuzz_unpack("boundary", data, size);
    Mesh mesh;
    Error error = {0};
    if (fuzz_accepted(foam_read_mesh(fuzz_folder(), &mesh, &error), &error)) fuzz_use_mesh(&mesh);
    return 0;
}
