#include "study/sweep/findings.h"

#include "base/units.h"
#include "run/json_values.h"

/* The entry of `merged` with the id of `entry`, which is copied there if there is none. */
static json_t *entry_merge(json_t *merged, const json_t *entry) {
    for (size_t i = 0; i < json_array_size(merged); i++) {
        json_t *known = json_array_get(merged, i);
        if (json_equal(json_object_get(known, "id"), json_object_get(entry, "id"))) return known;
    }
    json_t *copy = json_deep_copy(entry);
    /* These two are the sweep's to count. */
    json_object_del(copy, "points");
    json_object_del(copy, "runs");
    json_array_append_new(merged, copy);
    return copy;
}

static void point_insert(json_t *points, int point) {
    size_t at = 0;
    while (at < json_array_size(points) && json_integer_value(json_array_get(points, at)) < point) at++;
    if (at == json_array_size(points) || json_integer_value(json_array_get(points, at)) != point)
        json_array_insert_new(points, at, json_integer(point));
}

void sweep_findings_add(Sweep *sweep, int point, const json_t *run) {
    if (!sweep->findings) {
        sweep->findings = json_array();
        sweep->unchecked = json_array();
    }
    const json_t *findings = json_object_get(run, "findings"), *unchecked = json_object_get(run, "unchecked");

    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = entry_merge(sweep->findings, json_array_get(findings, i));
        if (!json_object_get(finding, "points")) json_object_set_new(finding, "points", json_array());
        point_insert(json_object_get(finding, "points"), point);
        json_set_integer(finding, "runs", json_integer_value(json_object_get(finding, "runs")) + 1);
    }
    for (size_t i = 0; i < json_array_size(unchecked); i++)
        entry_merge(sweep->unchecked, json_array_get(unchecked, i));
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void finding_print(FILE *stream, const Sweep *sweep, const json_t *finding) {
    enum { POINTS_NAMED = 4 };
    fprintf(stream, "  %s, in %.0f of %d runs: ", text_at(finding, "id"), json_number_at(finding, "runs"),
            sweep->plan.run_count);
    const json_t *points = json_object_get(finding, "points");
    const size_t count = json_array_size(points);
    for (size_t i = 0; i < count && i < POINTS_NAMED; i++) {
        const PlanPoint *point = &sweep->plan.points[json_integer_value(json_array_get(points, i))];
        fprintf(stream, "%s%d rank%s", i > 0 ? ", " : "", point->ranks, point->ranks == 1 ? "" : "s");
        if (point->threads > 1) fprintf(stream, " x %d threads", point->threads);
        if (point->nodes > 1) fprintf(stream, " on %d nodes", point->nodes);
        if (sweep->options->cells.count > 1) fprintf(stream, " at %s cells", units_count(point->cells).text);
        if (point->latency > 0) fprintf(stream, " with %s added", units_time(point->latency).text);
        if (point->method != METHOD_TUNED) fprintf(stream, " %s", method_name(point->method));
        if (point->each_node && sweep->options->hosts.count > 0)
            fprintf(stream, " on %s", sweep->options->hosts.items[point->first_host]);
        if (point->binding != BINDING_LAUNCHER)
            fputs(point->binding == BINDING_USER ? " your way" : " pinned", stream);
    }
    if (count > POINTS_NAMED) fprintf(stream, " and %zu more points", count - POINTS_NAMED);
    fprintf(stream, "\n    %s\n    Fix: %s\n", text_at(finding, "evidence"), text_at(finding, "fix"));
}

void sweep_findings_print(FILE *stream, const Sweep *sweep) {
    fputs(json_array_size(sweep->findings) > 0 ? "\nFindings\n" : "\nThe audit found nothing wrong.\n",
          stream);
    for (size_t i = 0; i < json_array_size(sweep->findings); i++)
        finding_print(stream, sweep, json_array_get(sweep->findings, i));
    const size_t count = json_array_size(sweep->unchecked);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%s%s", i == 0 ? "Not checked: " : ", ",
                text_at(json_array_get(sweep->unchecked, i), "id"));
    if (count > 0) fputs(". sweep.json says why.\n", stream);
}
