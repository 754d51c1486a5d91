#include "edit.h"

#include "../harness.h"

#include "base/memory.h"
#include "io/whole_file.h"

#include <dirent.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MOST_EDITS = 3 };

bool choices_next_edit(Choices *choices) {
    if (choices->size == 0 || choices->lines_taken++ == MOST_EDITS) return false;
    const uint8_t *end = memchr(choices->data, '\n', choices->size);
    const size_t length = end ? (size_t)(end - choices->data) + 1 : choices->size;
    choices->state = crc32_z(0, choices->data, length);
    choices->data += length;
    choices->size -= length;
    return true;
}

/* Knuth's MMIX generator, of which the high bits are good. */
size_t choose_below(Choices *choices, size_t limit) {
    choices->state = choices->state * 6364136223846793005U + 1442695040888963407U;
    return limit ? (size_t)(choices->state >> 33) % limit : 0;
}

double choose_number(Choices *choices, double old) {
    const double numbers[] = {0,       0,          1,       2,       3,        -1,       0.5,    255,
                              65535,   2147483647, 0x1p31,  -0x1p31, 0x1p32,   1e11,     0x1p62, 1e30,
                              1e308,   -1e308,     1e-11,   1e-320,  INFINITY, NAN,      -old,   old + 1,
                              old - 1, old + 1,    old - 1, 2 * old, old / 2,  1e3 * old};
    return numbers[choose_below(choices, COUNT_OF(numbers))];
}

void edit_note(const char *format, ...) {
    if (!getenv("FUZZ_VERBOSE")) return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

char *sample_copy(const char *source, const char *name) {
    DIR *listing = opendir(source);
    if (!listing) {
        Error error = {0};
        size_t size = 0;
        char *bytes = whole_file_read(source, SIZE_MAX, &size, &error);
        if (!bytes) fuzz_fail("%s", error.message);
        char *path = fuzz_write(name, bytes, size);
        free(bytes);
        return path;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] == '.') continue;
        char *from = text_format("%s/%s", source, entry->d_name),
             *to = text_format("%s/%s", name, entry->d_name);
        free(sample_copy(from, to));
        free(from);
        free(to);
    }
    closedir(listing);
    return text_format("%s/%s", fuzz_folder(), name);
}
