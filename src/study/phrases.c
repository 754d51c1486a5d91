#include "study/phrases.h"

#include "base/memory.h"
#include "run/json_values.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 110 };

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

__attribute__((format(printf, 1, 0))) static json_t *sentence_create(const char *format, va_list arguments) {
    char text[8192];
    vsnprintf(text, sizeof text, format, arguments);
    return json_from_text(text);
}

void sentence_add(json_t *sentences, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(sentences, sentence_create(format, arguments));
    va_end(arguments);
}

void sentence_add_once(json_t *sentences, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *sentence = sentence_create(format, arguments);
    va_end(arguments);
    bool held = false;
    for (size_t i = 0; i < json_array_size(sentences); i++)
        held |= json_equal(json_array_get(sentences, i), sentence);
    if (!held) json_array_append(sentences, sentence);
    json_decref(sentence);
}

char *sentences_join(const json_t *sentences, const char *separator) {
    char *joined = ALLOCATE(char, 1);
    for (size_t i = 0; i < json_array_size(sentences); i++) {
        char *longer = text_format("%s%s%s", joined, i ? separator : "",
                                   json_string_value(json_array_get(sentences, i)));
        free(joined);
        joined = longer;
    }
    return joined;
}

void sentence_print(FILE *stream, const char *text) {
    for (int column = 0; *text; text += strspn(text, " ")) {
        const int length = (int)strcspn(text, " ");
        const bool breaks = column > 0 && column + 1 + length > LINE_WIDTH;
        if (column > 0) fputc(breaks ? '\n' : ' ', stream);
        column = breaks || column == 0 ? length : column + 1 + length;
        fprintf(stream, "%.*s", length, text);
        text += length;
    }
    fputc('\n', stream);
}
