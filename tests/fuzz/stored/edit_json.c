#include "edit.h"

#include "../harness.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static json_t *number_create(const json_t *old, Choices *choices) {
    const double number = choose_number(choices, json_number_value(old));
    if (!isfinite(number)) return json_sprintf("%F", number); /* not what a bad figure prints as */
    return !json_is_real(old) && fabs(number) < 0x1p63 && number == floor(number)
               ? json_integer((json_int_t)number)
               : json_real(number);
}

/* NULL to drop the value. */
static json_t *replacement_create(const json_t *old, Choices *choices) {
    static const char *const others[] = {"null", "null",   "true", "false", "[]",
                                         "{}",   "[null]", "[[]]", "[{}]",  "7"};
    static const char *const texts[] = {"",
                                        "../up",
                                        "classic",
                                        "tuned",
                                        "simpleFoam",
                                        "user",
                                        "laminar",
                                        "kEpsilon",
                                        "cyclic",
                                        "empty",
                                        "omega_wall",
                                        "nutk_wall",
                                        "total_pressure",
                                        "freestream",
                                        "slip",
                                        "%s%n",
                                        "\x1b[2J\xc2\x9b\r</script>"};
    const size_t way = choose_below(choices, 8);
    if (way == 0) return NULL;
    if (way == 1) return json_loads(others[choose_below(choices, COUNT_OF(others))], JSON_DECODE_ANY, NULL);
    if (json_is_boolean(old)) return json_boolean(!json_is_true(old));
    if (json_is_string(old) && way == 2) return json_sprintf("%9000s", "long");
    if (json_is_string(old) || way == 2) return json_string(texts[choose_below(choices, COUNT_OF(texts))]);
    return number_create(old, choices);
}

static size_t size_of(const json_t *value) {
    return json_array_size(value) + json_object_size(value);
}

/* Larger values are the more likely, but far from in proportion, or iterations[] would get every edit. */
static size_t weight_of(const json_t *value) {
    return size_of(value) == 0 ? 1 : json_is_array(value) ? 12 : 4 + size_of(value) / 2;
}

static const char *key_choose(json_t *object, Choices *choices) {
    const char *key, *chosen = NULL;
    json_t *value;
    size_t total = 0;
    json_object_foreach(object, key, value) {
        total += weight_of(value);
        if (choose_below(choices, total) < weight_of(value)) chosen = key;
    }
    return chosen;
}

void json_edit(json_t *container, Choices *choices) {
    if (size_of(container) == 0) return;
    const char *key = key_choose(container, choices);
    const size_t index = choose_below(choices, json_array_size(container));
    json_t *old = key ? json_object_get(container, key) : json_array_get(container, index);
    if (key) edit_note(".%s", key);
    if (!key) edit_note("[%zu]", index);
    if (size_of(old) > 0 && choose_below(choices, 8) > 0) {
        json_edit(old, choices);
        return;
    }
    if (!key && choose_below(choices, 3) == 0) {
        edit_note(" repeated\n");
        json_array_append_new(container, json_deep_copy(old));
        return;
    }
    json_t *value = replacement_create(old, choices);
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    edit_note(" = %.40s\n", text ? text : "nothing");
    free(text);
    if (key && value) json_object_set_new(container, key, value);
    if (key && !value) json_object_del(container, key);
    if (!key && value) json_array_set_new(container, index, value);
    if (!key && !value) json_array_remove(container, index);
}

void json_file_edit(const char *path, Choices *choices) {
    json_t *document = json_load_file(path, 0, NULL);
    FUZZ_REQUIRE(document);
    edit_note("%s: ", path);
    json_edit(document, choices);
    FUZZ_REQUIRE(json_dump_file(document, path, JSON_COMPACT) == 0);
    json_decref(document);
}
