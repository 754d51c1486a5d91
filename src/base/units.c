#include "base/units.h"

#include "base/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A value is multiplied by `times`, then divided by `over`: 60 / 1e6 is the double nearest to 60e-6, and
 * 60 * 1e-6 is not. */
typedef struct {
    const char *name;
    double times, over;
} Unit;

static const Unit count_units[] = {{"", 1, 1}, {"k", 1e3, 1}, {"K", 1e3, 1}, {"M", 1e6, 1}, {"G", 1e9, 1}};
static const Unit time_units[] = {{"ns", 1, 1e9}, {"us", 1, 1e6}, {"\u00b5s", 1, 1e6}, {"\u03bcs", 1, 1e6},
                                  {"ms", 1, 1e3}, {"s", 1, 1},    {"min", 60, 1},      {"h", 3600, 1}};
static const Unit rate_units[] = {{"bit", 1, 8}, {"kbit", 1e3, 8}, {"Mbit", 1e6, 8}, {"Gbit", 1e9, 8},
                                  {"B", 1, 1},   {"kB", 1e3, 1},   {"MB", 1e6, 1},   {"GB", 1e9, 1}};

/* Reads a decimal number and one of `units`, which `ending` may follow. */
static bool quantity_parse(const char *text, const Unit *units, int unit_count, const char *ending,
                           double *value) {
    if (!(isdigit((unsigned char)text[0]) || text[0] == '.') || strpbrk(text, "xX")) return false;
    char *rest;
    const double number = strtod(text, &rest);
    if (rest == text) return false;
    rest += strspn(rest, " ");
    for (int i = 0; i < unit_count; i++) {
        const size_t length = strlen(units[i].name);
        if (strncmp(rest, units[i].name, length) != 0) continue;
        if (rest[length] != '\0' && strcmp(rest + length, ending) != 0) continue;
        *value = number * units[i].times / units[i].over;
        return isfinite(*value);
    }
    return false;
}

bool units_parse_count(const char *text, int64_t *count, Error *error) {
    double value;
    if (!quantity_parse(text, count_units, COUNT_OF(count_units), "", &value) ||
        fabs(value - round(value)) > 1e-15 * value)
        return error_set(error, ERROR_INPUT, "'%s' is not a whole number such as 36, 200k or 1.7M", text);
    if (value > 0x1p53) return error_set(error, ERROR_INPUT, "'%s' is too large", text);
    *count = llround(value);
    return true;
}

bool units_parse_time(const char *text, double *seconds, Error *error) {
    if (strcmp(text, "0") == 0) text = "0s";
    return quantity_parse(text, time_units, COUNT_OF(time_units), "", seconds) ||
           error_set(error, ERROR_INPUT, "'%s' is not a time with a unit (ns, us, ms, s, min or h)", text);
}

bool units_parse_rate(const char *text, double *bytes_per_second, Error *error) {
    return quantity_parse(text, rate_units, COUNT_OF(rate_units), "/s", bytes_per_second) ||
           error_set(error, ERROR_INPUT, "'%s' is not a rate such as 100Gbit or 12.5GB/s", text);
}

bool units_parse_percentage(const char *text, double *fraction, Error *error) {
    char *end;
    *fraction = strtod(text, &end) / 100;
    const size_t digits = strspn(text, "0123456789.");
    return (digits > 0 && end == text + digits && strcmp(end, "%") == 0 && isfinite(*fraction)) ||
           error_set(error, ERROR_INPUT, "'%s' is not a percentage such as 5%%", text);
}

bool units_parse_price(const char *text, double *price, Error *error) {
    return (quantity_parse(text, &(Unit){"", 1, 1}, 1, "", price) && *price >= 1e-6 && *price <= 1e9) ||
           error_set(error, ERROR_INPUT, "'%s' is not a price such as 3.60: above 0, with no currency", text);
}

bool text_list_split(const char *text, TextList *list, Error *error) {
    *list = (TextList){0};
    for (const char *start = text;; start += strcspn(start, ",") + 1) {
        start += strspn(start, " \t");
        const size_t span = strcspn(start, ",");
        size_t length = span;
        while (length > 0 && isspace((unsigned char)start[length - 1])) length--;
        if (length == 0) {
            text_list_destroy(list);
            return error_set(error, ERROR_INPUT, "the list '%s' has an empty item", text);
        }
        list->items = RESIZE(char *, list->items, list->count + 1);
        list->items[list->count++] = text_format("%.*s", (int)length, start);
        if (start[span] == '\0') return true;
    }
}

void text_list_destroy(TextList *list) {
    for (int i = 0; i < list->count; i++) free(list->items[i]);
    free(list->items);
    *list = (TextList){0};
}

Quantity units_time(double seconds) {
    static const struct {
        const char *name;
        double size, below;
    } steps[] = {{"ns", 1e-9, 999.5}, {"us", 1e-6, 999.5}, {"ms", 1e-3, 999.5},
                 {"s", 1, 120},       {"min", 60, 120},    {"h", 3600, INFINITY}};
    if (seconds == 0) return (Quantity){"0"};
    int i = 0;
    while (i + 1 < COUNT_OF(steps) && seconds / steps[i].size >= steps[i].below) i++;
    Quantity quantity;
    snprintf(quantity.text, sizeof quantity.text, "%.3g %s", seconds / steps[i].size, steps[i].name);
    return quantity;
}

Quantity units_money(double amount) {
    const int decimals = amount > 0 && amount < 0.9995 ? 2 - (int)floor(log10(amount * 1.0005)) : 2;
    Quantity quantity;
    snprintf(quantity.text, sizeof quantity.text, "%.*f", decimals, amount);
    return quantity;
}

Quantity units_count(int64_t count) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    Quantity quantity = {{0}};
    char *next = quantity.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && digits[i - 1] != '-' && (length - i) % 3 == 0) *next++ = ',';
        *next++ = digits[i];
    }
    return quantity;
}
