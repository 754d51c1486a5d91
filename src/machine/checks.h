#pragma once

/* The checks are pure functions of the facts. A new one is a function and a row in checks.c. */

#include "machine/facts.h"

#include <jansson.h>

/* {0} is a pass. */
typedef struct {
    char *evidence, *fix;  /* owned */
    const char *unchecked; /* or why it cannot say */
    double slowdown;       /* the factor by which the fault holds the job up, where the check can tell */
} Verdict;

typedef Verdict Check(const Facts *facts, int host);

Check check_shared_core, check_hyperthreads, check_pinning, check_crowded_socket;
Check check_quota, check_stolen_time, check_swapping, check_shared_memory, check_unlike_cpus, check_build;
Check check_slow_rank;
Check check_infiniband_rate, check_infiniband_use;

/* Sets findings[] and unchecked[], with an id at most once in each. */
void checks_run(const Facts *facts, json_t *record);

int facts_ranks_on(const Facts *facts, int host);
/* The CPUs that a rank's threads are bound to, and those that a host's were seen on. */
cpu_set_t facts_rank_cpus(const Facts *facts, int rank);
cpu_set_t facts_used_cpus(const Facts *facts, int host);
/* It has no more cores than threads, or a part of the host to itself. */
bool facts_is_pinned(const Facts *facts, int rank);
/* It was stopped in more than one period in twenty. */
bool facts_is_throttled(const Quota *quota);

/* A new JSON string. Text that is not UTF-8 gets '?' for each byte past ASCII. */
json_t *checks_json_text(const char *text);
