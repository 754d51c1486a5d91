#pragma once

/* Sentences, kept as arrays of JSON strings. */

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* "" where there is no such text. */
const char *json_text_at(const json_t *object, const char *key);

void sentence_add(json_t *sentences, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The same, unless the array already holds it. */
void sentence_add_once(json_t *sentences, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The caller frees it. */
char *sentences_join(const json_t *sentences, const char *separator);
/* Wrapped, with a line end. */
void sentence_print(FILE *stream, const char *text);
