/* A YAML case, followed by its mesh. */

#include "harness.h"
#include "use_case.h"

#include "base/memory.h"
#include "io/yaml/yaml_case.h"

#include <stdlib.h>

const int fuzz_mutation_count = 1000;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_empty_folder();
    fuzz_unpack("case.yaml", data, size);
    char *path = text_format("%s/case.yaml", fuzz_folder());
    Case flow_case;
    Error error = {0};
    if (fuzz_accepted(yaml_read_case(path, &flow_case, &error), &error)) fuzz_use_case(&flow_case);
    free(path);
    return 0;
}
