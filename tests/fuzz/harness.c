#include "harness.h"

#include "base/memory.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

void fuzz_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    abort();
}

bool fuzz_accepted(bool succeeded, const Error *error) {
    if (getenv("FUZZ_VERBOSE")) fprintf(stderr, "%s\n", succeeded ? "accepted" : error->message);
    if (!succeeded && (error->kind != ERROR_INPUT || error->message[0] == '\0'))
        fuzz_fail("refused with status %d and the message '%s'", error->kind, error->message);
    FUZZ_REQUIRE(succeeded || !strpbrk(error->message, "\a\b\r\x1b"));
    return succeeded;
}

static int remove_below(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind;
    return walk->level > 0 ? remove(path) : 0;
}

void fuzz_empty_folder(void) {
    FUZZ_REQUIRE(nftw(fuzz_folder(), remove_below, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

static void remove_folder(void) {
    fuzz_empty_folder();
    rmdir(fuzz_folder());
}

const char *fuzz_folder(void) {
    static char folder[256];
    if (folder[0]) return folder;
    const char *parent = getenv("TMPDIR");
    if (!parent) parent = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : P_tmpdir;
    snprintf(folder, sizeof folder, "%s/haloflow-fuzz-XXXXXX", parent);
    FUZZ_REQUIRE(mkdtemp(folder));
    atexit(remove_folder);
    return folder;
}

/* A mutated name may clash with a folder. The file is then missing, which is an input like any other. */
static char *put(const char *name, const char *mode, const void *bytes, size_t size) {
    char *path = text_format("%s/%s", fuzz_folder(), name);
    for (char *slash = path + strlen(fuzz_folder()); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    gzFile file = gzopen(path, mode);
    if (file) FUZZ_REQUIRE(gzfwrite(bytes, 1, size, file) == size && gzclose(file) == Z_OK);
    return path;
}

char *fuzz_write(const char *name, const void *bytes, size_t size) {
    return put(name, "wT", bytes, size);
}

static void unpack_file(const char *name, const char *bytes, size_t size) {
    if (strstr(name, "..")) return; /* nothing is written outside the scratch folder */
    const char *dot = strrchr(name, '.');
    free(put(name, dot && strcmp(dot, ".gz") == 0 ? "w1" : "wT", bytes, size));
}

void fuzz_unpack(const char *first_name, const void *bytes, size_t size) {
    static const char mark[] = "\n==> ";
    const size_t mark_size = sizeof mark - 1;
    char *text = memory_reserve(size + 1, 1);
    text[0] = '\n';
    if (size) memcpy(text + 1, bytes, size);
    const char *end = text + size + 1;
    const char *next = memmem(text, size + 1, mark, mark_size);
    if (next != text) unpack_file(first_name, text + 1, (size_t)((next ? next : end) - text - 1));
    while (next) {
        const char *start = next + mark_size;
        const char *line_end = memchr(start, '\n', (size_t)(end - start));
        if (!line_end) break;
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)(line_end - start), start);
        next = memmem(line_end, (size_t)(end - line_end), mark, mark_size);
        unpack_file(name, line_end + 1, next == line_end ? 0 : (size_t)((next ? next : end) - line_end - 1));
    }
    free(text);
}
