#include "mutation.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t start, size;
} Span;

/* SplitMix64. */
static size_t random_below(uint64_t *state, size_t limit) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return limit ? (size_t)((bits ^ bits >> 31) % limit) : 0;
}

static void replace(Bytes *bytes, Span span, const void *with, size_t size) {
    const size_t rest = bytes->size - span.start - span.size;
    uint8_t *data = memory_reserve(span.start + size + rest, 1);
    memcpy(data, bytes->data, span.start);
    memcpy(data + span.start, with, size);
    memcpy(data + span.start + size, bytes->data + span.start + span.size, rest);
    free(bytes->data);
    *bytes = (Bytes){data, span.start + size + rest};
}

static Span pick_span(Bytes bytes, size_t longest, uint64_t *state) {
    const size_t start = random_below(state, bytes.size), left = bytes.size - start;
    return (Span){start, random_below(state, (left < longest ? left : longest) + 1)};
}

static bool in_number(uint8_t c) {
    return isdigit(c) || c == '.';
}

static bool in_word(uint8_t c) {
    return isalnum(c) || c == '#' || c == '$' || c == '_';
}

/* The first run of such characters at or after a random place. */
static Span pick_run(Bytes bytes, bool (*belongs)(uint8_t), uint64_t *state) {
    size_t start = random_below(state, bytes.size);
    while (start < bytes.size && !belongs(bytes.data[start])) start++;
    size_t end = start;
    while (end < bytes.size && belongs(bytes.data[end])) end++;
    while (start > 0 && belongs(bytes.data[start - 1])) start--;
    return (Span){start, end - start};
}

static void replace_number(Bytes *bytes, uint64_t *state) {
    static const char *const edges[] = {"0",
                                        "1",
                                        "2",
                                        "3",
                                        "7",
                                        "-1",
                                        "0.5",
                                        "255",
                                        "65536",
                                        "2147483647",
                                        "2147483648",
                                        "-2147483649",
                                        "4294967297",
                                        "1000000000000",
                                        "9223372036854775807",
                                        "-9223372036854775808",
                                        "18446744073709551616",
                                        "1e30",
                                        "1e308",
                                        "1e999",
                                        "1e-320",
                                        "nan",
                                        "inf"};
    const char *edge = edges[random_below(state, COUNT_OF(edges))];
    replace(bytes, pick_run(*bytes, in_number, state), edge, strlen(edge));
}

/* The last two are a double's infinity and a NaN. */
static void overwrite_binary_number(Bytes *bytes, uint64_t *state) {
    static const int64_t edges[] = {0,         1,         -1,        INT32_MAX,     INT32_MIN,
                                    INT64_MAX, INT64_MIN, 1LL << 40, 0x7ffLL << 52, 0xfffLL << 51};
    const size_t width = random_below(state, 2) ? 4 : 8;
    if (bytes->size < width) return;
    const size_t start = random_below(state, bytes->size - width + 1);
    memcpy(bytes->data + start, &edges[random_below(state, COUNT_OF(edges))], width);
}

static void change_once(Bytes *bytes, Bytes donor, uint64_t *state) {
    static const char marks[] = "(){}[];:,\"'$#/*\\&-<> \t\r\n"; /* and its NUL */
    const Span span = pick_span(*bytes, 40, state), point = {span.start, 0};
    Span given;
    switch (random_below(state, 12)) {
    case 0:
        if (bytes->size) bytes->data[span.start] ^= (uint8_t)(1 << random_below(state, 8));
        break;
    case 1:
        bytes->size = span.start;
        break;
    case 2:
        replace(bytes, span, "", 0);
        break;
    case 3:
        replace(bytes, point, &marks[random_below(state, sizeof marks)], 1);
        break;
    case 4:
        given = pick_span(donor, 200, state);
        replace(bytes, point, donor.data + given.start, given.size);
        break;
    case 5:
    case 6:
        given = pick_run(donor, in_word, state);
        replace(bytes, pick_run(*bytes, in_word, state), donor.data + given.start, given.size);
        break;
    case 7:
        overwrite_binary_number(bytes, state);
        break;
    default:
        replace_number(bytes, state);
    }
}

Bytes mutation_apply(Bytes seed, Bytes donor, uint64_t *state) {
    Bytes bytes = {COPY(uint8_t, seed.data, seed.size), seed.size};
    /* Mostly one, so that the input gets past the first checks. */
    const size_t count = random_below(state, 2) ? 1 : 1 + random_below(state, 3);
    for (size_t i = 0; i < count; i++) change_once(&bytes, donor, state);
    return bytes;
}
