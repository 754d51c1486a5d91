/* A prepared folder's case or partition, through an iteration. */

#include "harness.h"
#include "stored/edit.h"
#include "stored/use.h"

#include "base/memory.h"
#include "run/prepared/file.h"
#include "run/prepared/prepared.h"

#include <stdlib.h>
#include <sys/stat.h>

const int fuzz_mutation_count = 60;

/* The parts are threads' so that one process can solve them. Returns the path of the file to edit. */
static char *folder_fill(const OutFolder *folder, bool with_partition) {
    Case flow_case;
    Error error = {0};
    Cutting cutting = cutting_create(1, 2, 0, false);
    const Preparation preparation = {SAMPLES "/duct", 0, &flow_case, &cutting, with_partition, true};
    FUZZ_REQUIRE(mkdir(folder->path, 0700) == 0 &&
                 load_case(preparation.case_name, (LoadOptions){0}, &flow_case, &error) &&
                 prepared_folder_fill(folder, &preparation, &error));
    char *name = prepared_partition_name(&cutting);
    char *path = text_format("%s/%s", folder->path, with_partition ? name : PREPARED_CASE_FILE);
    free(name);
    cutting_destroy(&cutting);
    case_destroy(&flow_case);
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_empty_folder();
    Choices choices = {.data = data, .size = size};
    bool edited = choices_next_edit(&choices);
    const OutFolder folder = {.path = text_format("%s/prepared", fuzz_folder())};
    char *path = folder_fill(&folder, !edited || choose_below(&choices, 2));
    for (; edited; edited = choices_next_edit(&choices)) hdf5_file_edit(path, "", &choices);
    const RunOptions options = {.case_name = folder.path,
                                .out = fuzz_folder(),
                                .threads = 2,
                                .iterations = 1,
                                .fields = true,
                                .quiet = true};
    FUZZ_REQUIRE(use_case(&options) || size > 0);
    free(path);
    free(folder.path);
    return 0;
}
