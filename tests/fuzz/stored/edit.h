#pragma once

/* Changed bytes would seldom get past a JSON or HDF5 library, or a checksum. So the targets for stored files
 * make edits to sound ones: one for each of the input's first lines, picked by the line's checksum. With
 * FUZZ_VERBOSE set they print each edit. */

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Borrows the input. */
typedef struct {
    const uint8_t *data;
    size_t size;
    int lines_taken;
    uint64_t state;
} Choices;

/* Moves to the next line, if there is one. */
bool choices_next_edit(Choices *choices);
size_t choose_below(Choices *choices, size_t limit);
/* One at the edge of some type or range, or near `old`. It may be infinite or NaN. */
double choose_number(Choices *choices, double old);
void edit_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Drops, replaces or repeats one value somewhere within a list or object. */
void json_edit(json_t *container, Choices *choices);
void json_file_edit(const char *path, Choices *choices);

/* Changes the numbers, shape, type, storage or attribute of one dataset whose name starts with `prefix`.
 * JSON in a dataset gets a json_edit. A crc32 attribute is mostly made right again. */
void hdf5_file_edit(const char *path, const char *prefix, Choices *choices);

/* Copies a file or folder to that name in the scratch folder. The caller frees the path. */
char *sample_copy(const char *source, const char *name);
