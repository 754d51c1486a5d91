#pragma once

#include "run/iterate.h"
#include "run/record/window.h"

#include <jansson.h>

/* Collective over ranks. Adds the audit to rank 0's record, which has its ranks[] and nodes[]. */
void record_audit(json_t *record, const History *history, const Window *window);
