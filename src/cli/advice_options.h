#pragma once

#include "cli/options.h"
#include "study/advice/advice.h"

/* Rows for a command whose values hold an AdviceOptions at `offset`. */
// clang-format off
#define ADVICE_OPTION_ROWS(offset, price_name, price_help)                                                   \
    {"--price", OPTION_PRICES, (offset) + offsetof(AdviceOptions, prices), price_name, price_help, 0, 0},    \
    {"--run-iterations", OPTION_COUNT, (offset) + offsetof(AdviceOptions, run_iterations), "N",              \
     "iterations of a full run (default: to the case's end time)", 1, 1000000000},                           \
    {"--deadline", OPTION_TIMES, (offset) + offsetof(AdviceOptions, deadline), "TIME",                       \
     "find the cheapest layout that ends a full run within this, such as 2h", 0, 0}
// clang-format on
