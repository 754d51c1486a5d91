/* Counts, times, rates, percentages and prices, alone or in a list. */

#include "harness.h"

#include "base/memory.h"
#include "base/units.h"

#include <math.h>
#include <stdlib.h>

const int fuzz_mutation_count = 3000;

static void parse_every_way(const char *text) {
    Error error = {0};
    int64_t count;
    if (fuzz_accepted(units_parse_count(text, &count, &error), &error))
        FUZZ_REQUIRE(count >= 0 && units_count(count).text[0]);

    bool (*const parsers[])(const char *, double *, Error *) = {units_parse_time, units_parse_rate,
                                                                units_parse_percentage, units_parse_price};
    for (int i = 0; i < COUNT_OF(parsers); i++) {
        double value;
        error.kind = ERROR_NONE;
        if (!fuzz_accepted(parsers[i](text, &value, &error), &error)) continue;
        FUZZ_REQUIRE(isfinite(value) && value >= 0);
        FUZZ_REQUIRE(units_time(value).text[0] && units_money(value).text[0]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = text_format("%.*s", (int)size, size ? (const char *)data : "");
    Error error = {0};
    TextList list;
    if (fuzz_accepted(text_list_split(text, &list, &error), &error)) {
        for (int i = 0; i < list.count; i++) parse_every_way(list.items[i]);
        text_list_destroy(&list);
    }
    free(text);
    return 0;
}
