#pragma once

/* A sweep, for people to read. */

#include "study/launch/launcher.h"
#include "study/sweep/sweep.h"

#include <stdio.h>

/* What is about to be used. It needs only the sweep's options and plan. */
void sweep_table_print_plan(FILE *stream, const Sweep *sweep, const Launcher *launcher, int local_cores);
void sweep_table_print(FILE *stream, const Sweep *sweep, const json_t *record);
