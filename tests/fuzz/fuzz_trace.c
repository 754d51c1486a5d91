/* The trace in run.h5, exported, replayed and predicted from. No command reads the file's other arrays. */

#include "harness.h"
#include "stored/edit.h"
#include "stored/use.h"

#include "base/memory.h"
#include "run/record/trace_file.h"

#include <stdlib.h>

const int fuzz_mutation_count = 60;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_empty_folder();
    char *folder = sample_copy(SAMPLES "/run", "run"), *path = text_format("%s/run.h5", folder);
    Choices choices = {.data = data, .size = size};
    while (choices_next_edit(&choices)) hdf5_file_edit(path, "trace/", &choices);
    const bool used = use_trace(folder, SAMPLES "/probe") && use_results(folder, SAMPLES "/run");
    FUZZ_REQUIRE(used || size > 0);
    free(path);
    free(folder);
    return 0;
}
