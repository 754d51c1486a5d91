#pragma once

#include "../support/world.h"
#include "comm/team.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { MOST_THREADS = 3 };

/* Returns how many things were wrong on this thread. */
typedef int PartCheck(Comm *comm, const World *world);

/* Asserts that the check finds nothing wrong on any of this rank's threads. */
void check_layout(World *world, WorldOptions options, PartCheck *check);
/* The same at 1 to MOST_THREADS threads, with and without added latency. */
void check_every_layout(World *world, PartCheck *check);
