#include "study/records/file.h"

#include "base/memory.h"
#include "run/format.h"
#include "run/json_values.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The bytes that the control character at the start of UTF-8 text takes, or 0. */
static int control_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0) return 2;
    return (bytes[0] < ' ' && bytes[0] != '\t' && bytes[0] != '\n') || bytes[0] == 0x7F;
}

static bool has_control(const char *text) {
    while (*text && !control_length(text)) text++;
    return *text != '\0';
}

static void text_disarm(char *text) {
    for (; *text; text++) memset(text, '?', (size_t)control_length(text));
}

void record_texts_disarm(json_t *value) {
    if (json_is_string(value) && has_control(json_string_value(value))) {
        char *text = text_format("%s", json_string_value(value));
        text_disarm(text);
        json_string_set(value, text);
        free(text);
    }
    for (size_t i = 0; i < json_array_size(value); i++) record_texts_disarm(json_array_get(value, i));
    for (void *at = json_object_iter(value), *next; at; at = next) {
        next = json_object_iter_next(value, at);
        if (has_control(json_object_iter_key(at)))
            json_object_del(value, json_object_iter_key(at));
        else
            record_texts_disarm(json_object_iter_value(at));
    }
}

static json_t *file_parse(const char *path, Error *error) {
    struct stat status;
    json_error_t problem;
    json_t *record = NULL;
    if (stat(path, &status) != 0) {
        error_set(error, ERROR_INPUT, "%s", strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        error_set(error, ERROR_INPUT, "it is not a file");
    } else if (!(record = json_read_file(path, &problem)) && problem.line < 0) {
        error_set(error, ERROR_INPUT, "%s", problem.text);
    } else if (!record) {
        text_disarm(problem.text);
        error_set(error, ERROR_INPUT, "the record is damaged: line %d: %s", problem.line, problem.text);
    }
    return record;
}

static bool has_format(const json_t *record, Error *error) {
    return json_integer_value(json_object_get(record, "format")) >= 1 ||
           error_set(error, ERROR_INPUT, "it has no format number, so it is not haloflow's");
}

static bool content_check(const json_t *record, RecordCheck *check, Error *error) {
    const json_t *probe = json_object_get(record, "probe");
    return has_format(record, error) && format_check_record("its probe", probe, error) &&
           (check(record, error) || error_prefix(error, "the record is damaged"));
}

json_t *record_file_read(const char *folder, const char *name, RecordCheck *check, Error *error) {
    char *path = text_format("%s/%s", folder, name);
    json_t *record = file_parse(path, error);
    const bool sound = format_check_record(path, record, error) &&
                       ((record && content_check(record, check, error)) || error_prefix(error, "%s", path));
    free(path);
    if (!sound) {
        json_decref(record);
        return NULL;
    }
    /* A study's settings must compare equal to the command's, and are printed only as JSON. */
    json_t *settings =
        check == record_check_study ? json_deep_copy(json_object_get(record, "settings")) : NULL;
    record_texts_disarm(record);
    if (settings) json_object_set_new(record, "settings", settings);
    return record;
}
