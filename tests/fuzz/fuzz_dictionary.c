/* One OpenFOAM dictionary, and the files that it includes. */

#include "harness.h"

#include "io/foam/parser.h"
#include "io/foam/values.h"

const int fuzz_mutation_count = 1000;

/* Reads each value as a case would, which also words a refusal for most. */
static void visit(Reader *reader, const Dictionary *dictionary, int *left) {
    dictionary_find(dictionary, "inlet");
    for (int i = 0; i < dictionary->count && --*left > 0; i++) {
        const Entry *entry = dictionary->entries[i];
        FUZZ_REQUIRE(dictionary_find(dictionary, entry->key) == entry && entry->position == i);
        FUZZ_REQUIRE(isfinite(entry_number(reader, entry, RANGE_ANY, 0)));
        if (entry->dictionary) visit(reader, entry->dictionary, left);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_empty_folder();
    fuzz_unpack("system/file", data, size);
    Reader reader = {.folder = fuzz_folder()};
    Document document;
    const bool read = document_read(&reader, "system/file", &document);
    Error error = {0};
    FUZZ_REQUIRE(read == fuzz_accepted(reader_finish(&reader, &error), &error));
    if (read) visit(&reader, document.root, &(int){100});
    document_destroy(&document);
    return 0;
}
