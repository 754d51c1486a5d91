/* Stands in for libFuzzer, and tries the same inputs on every run.
 *
 *     fuzz_NAME FOLDER...   each seed in the folders, then fuzz_mutation_count mutations of them
 *     fuzz_NAME FILE...     those inputs alone
 *
 * An input that fails is left in fuzz_NAME.failed, in the working directory. */

#include "harness.h"
#include "mutation.h"

#include "base/memory.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>

enum { CPU_SECONDS_AN_INPUT = 10 };

typedef struct {
    int count;
    Bytes *items;
} Seeds;

static void add_file(Seeds *seeds, const char *path) {
    struct stat status;
    FILE *stream = fopen(path, "rb");
    if (!stream || fstat(fileno(stream), &status) != 0) fuzz_fail("%s: %m", path);
    const Bytes seed = {ALLOCATE(uint8_t, status.st_size), (size_t)status.st_size};
    FUZZ_REQUIRE(fread(seed.data, 1, seed.size, stream) == seed.size);
    fclose(stream);
    seeds->items = RESIZE(Bytes, seeds->items, seeds->count + 1);
    seeds->items[seeds->count++] = seed;
}

static bool add_folder(Seeds *seeds, const char *folder) {
    char *pattern = text_format("%s/*", folder);
    glob_t found;
    const bool any = glob(pattern, 0, NULL, &found) == 0;
    for (size_t i = 0; any && i < found.gl_pathc; i++) add_file(seeds, found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
    return any;
}

static void try_input(Bytes input, const char *kept) {
    FILE *stream = fopen(kept, "wb");
    FUZZ_REQUIRE(stream && fwrite(input.data, 1, input.size, stream) == input.size && fclose(stream) == 0);
    /* SIGPROF ends an input that never would. */
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS_AN_INPUT}, NULL);
    LLVMFuzzerTestOneInput(input.data, input.size);
    remove(kept);
}

int main(int count, char **arguments) {
    Seeds seeds = {0};
    int mutations = 0;
    for (int i = 1; i < count; i++) {
        if (add_folder(&seeds, arguments[i]))
            mutations = fuzz_mutation_count;
        else
            add_file(&seeds, arguments[i]);
    }
    if (seeds.count == 0) fuzz_fail("usage: %s FOLDER... | FILE...", arguments[0]);

    char *kept = text_format("%s.failed", program_invocation_short_name);
    for (int i = 0; i < seeds.count; i++) try_input(seeds.items[i], kept);
    uint64_t state = 1;
    for (int i = 0; i < mutations; i++) {
        const Bytes donor = seeds.items[(i + i / seeds.count) % seeds.count];
        const Bytes input = mutation_apply(seeds.items[i % seeds.count], donor, &state);
        try_input(input, kept);
        free(input.data);
    }
    printf("%d seeds and %d mutations passed\n", seeds.count, mutations);
    for (int i = 0; i < seeds.count; i++) free(seeds.items[i].data);
    free(seeds.items);
    free(kept);
    return 0;
}
