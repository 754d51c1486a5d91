#include "machine/checks.h"

#include "base/memory.h"
#include "machine/topology.h"

#include <stdlib.h>

enum { HOSTS_NAMED = 4 };

static const struct {
    const char *id;
    Check *check;
    enum { EACH_HOST, ONCE } scope;
} checks[] = {
    {"shared-core", check_shared_core, EACH_HOST},
    {"hyperthreads", check_hyperthreads, EACH_HOST},
    {"no-pinning", check_pinning, EACH_HOST},
    {"crowded-socket", check_crowded_socket, EACH_HOST},
    {"cpu-quota", check_quota, EACH_HOST},
    {"stolen-time", check_stolen_time, EACH_HOST},
    {"slow-rank", check_slow_rank, EACH_HOST},
    {"unlike-cpus", check_unlike_cpus, EACH_HOST},
    {"infiniband-rate", check_infiniband_rate, EACH_HOST},
    {"infiniband-unused", check_infiniband_use, ONCE},
    {"swapping", check_swapping, EACH_HOST},
    {"small-shared-memory", check_shared_memory, EACH_HOST},
    {"unoptimised-build", check_build, ONCE},
};

json_t *checks_json_text(const char *text) {
    json_t *string = json_string(text);
    if (string) return string;
    char *plain = text_format("%s", text);
    for (char *byte = plain; *byte; byte++)
        if ((unsigned char)*byte > 127) *byte = '?';
    string = json_string(plain);
    free(plain);
    return string;
}

static void append(char **text, char *more) {
    char *longer = text_format("%s%s", *text, more);
    free(*text);
    free(more);
    *text = longer;
}

/* `verdicts` has one for each host. */
static void name_other_hosts(const Facts *facts, Verdict *verdicts, int host_count, int worst) {
    char **evidence = &verdicts[worst].evidence;
    int others = 0;
    for (int host = 0; host < host_count; host++) {
        if (host == worst || !verdicts[host].evidence) continue;
        if (others++ < HOSTS_NAMED)
            append(evidence, text_format("%s %s", others == 1 ? " Also on" : ",", facts->hosts[host].name));
        free(verdicts[host].evidence);
        free(verdicts[host].fix);
    }
    if (others > HOSTS_NAMED) append(evidence, text_format(" and %d more", others - HOSTS_NAMED));
    if (others > 0) append(evidence, text_format("."));
}

/* The host that holds the job up most gives the evidence, or else the first at fault. */
static Verdict check_hosts(const Facts *facts, Check *check, int host_count) {
    Verdict *verdicts = ALLOCATE(Verdict, host_count), result = {0};
    int worst = -1;
    for (int host = 0; host < host_count; host++) {
        verdicts[host] = check(facts, host);
        if (!result.unchecked) result.unchecked = verdicts[host].unchecked;
        if (verdicts[host].evidence && (worst < 0 || verdicts[host].slowdown > verdicts[worst].slowdown))
            worst = host;
    }
    if (worst >= 0) {
        name_other_hosts(facts, verdicts, host_count, worst);
        result = verdicts[worst];
    }
    free(verdicts);
    return result;
}

void checks_run(const Facts *facts, json_t *record) {
    json_t *findings = json_array(), *unchecked = json_array();
    for (int i = 0; i < COUNT_OF(checks); i++) {
        const Verdict verdict =
            check_hosts(facts, checks[i].check, checks[i].scope == ONCE ? 1 : facts->host_count);
        if (verdict.evidence)
            json_array_append_new(findings, json_pack("{ss so so}", "id", checks[i].id, "evidence",
                                                      checks_json_text(verdict.evidence), "fix",
                                                      checks_json_text(verdict.fix)));
        else if (verdict.unchecked)
            json_array_append_new(unchecked,
                                  json_pack("{ss ss}", "id", checks[i].id, "reason", verdict.unchecked));
        free(verdict.evidence);
        free(verdict.fix);
    }
    json_object_set_new(record, "findings", findings);
    json_object_set_new(record, "unchecked", unchecked);
}

int facts_ranks_on(const Facts *facts, int host) {
    int count = 0;
    for (int rank = 0; rank < facts->rank_count; rank++) count += facts->ranks[rank].host == host;
    return count;
}

cpu_set_t facts_rank_cpus(const Facts *facts, int rank) {
    cpu_set_t cpus = {0};
    for (int thread = 0; thread < facts->threads_per_rank; thread++)
        CPU_OR(&cpus, &cpus, &facts->threads[rank * facts->threads_per_rank + thread].bound);
    return cpus;
}

cpu_set_t facts_used_cpus(const Facts *facts, int host) {
    cpu_set_t cpus = {0};
    for (int i = 0; i < facts->rank_count * facts->threads_per_rank; i++)
        if (facts->ranks[i / facts->threads_per_rank].host == host)
            CPU_OR(&cpus, &cpus, &facts->threads[i].ran_on);
    return cpus;
}

bool facts_is_pinned(const Facts *facts, int rank) {
    const int host = facts->ranks[rank].host;
    const Topology *topology = &facts->hosts[host].topology;
    const cpu_set_t cpus = facts_rank_cpus(facts, rank);
    const int cores =
        topology->count[LEVEL_CORE] > 0 ? topology_span(topology, LEVEL_CORE, &cpus) : CPU_COUNT(&cpus);
    if (cores <= facts->threads_per_rank) return true;
    for (int other = 0; other < facts->rank_count; other++) {
        if (other == rank || facts->ranks[other].host != host) continue;
        const cpu_set_t theirs = facts_rank_cpus(facts, other);
        if (cpus_overlap(&cpus, &theirs)) return false;
    }
    return !cpus_within(&topology->allowed, &cpus);
}

bool facts_is_throttled(const Quota *quota) {
    return quota->throttled_periods >= 2 && quota->throttled_periods > 0.05 * quota->periods;
}
