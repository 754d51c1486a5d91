#pragma once

/* What the fuzz targets share. A target is one file, fuzz_NAME.c, that defines the next two names. */

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
/* How many mutations of the seeds the quick, seeded run tries. */
extern const int fuzz_mutation_count;

/* Aborts, which either driver reports together with the input. */
_Noreturn void fuzz_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define FUZZ_REQUIRE(condition)                                                                              \
    ((condition) ? (void)0 : fuzz_fail("%s:%d: %s", __FILE__, __LINE__, #condition))

/* Returns `succeeded`, after checking that a refusal blames the input and says why. With FUZZ_VERBOSE set in
 * the environment it prints the message. */
bool fuzz_accepted(bool succeeded, const Error *error);

/* The process's scratch folder, in memory where there is such a place. It is removed at exit. */
const char *fuzz_folder(void);
void fuzz_empty_folder(void);
/* Writes a file below the scratch folder, with the folders on the way. The caller frees the path. */
char *fuzz_write(const char *name, const void *bytes, size_t size);
/* Writes several files from one input, in which a line `==> NAME` starts each. What comes before the first
 * such line goes to `first_name`, if there is anything. A name that ends in .gz is compressed. */
void fuzz_unpack(const char *first_name, const void *bytes, size_t size);
