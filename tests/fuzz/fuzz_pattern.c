/* A regular expression that is a key. The C library must be given only those that it can afford. */

#include "harness.h"

#include "base/memory.h"
#include "io/foam/dictionary.h"

#include <stdlib.h>

const int fuzz_mutation_count = 1000;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = text_format("%.*s", (int)size, size ? (const char *)data : "");
    regex_t pattern;
    if (!pattern_compile(text, &(int64_t){ALLOWANCE_MIB << 20}, &pattern)) {
        pattern_matches(&pattern, "motorBike_front-wheel:001%1");
        pattern_matches(&pattern, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab");
        regfree(&pattern);
    }
    free(text);
    return 0;
}
