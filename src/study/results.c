#include "study/results.h"

#include "base/memory.h"
#include "run/format.h"
#include "run/json_values.h"
#include "study/sweep_record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef bool RecordCheck(json_t *record, Error *error);

static bool damaged(const char *cause, Error *error) {
    return error_set(error, ERROR_INPUT, "the record is damaged: %s", cause);
}

static bool has_format(const json_t *record, Error *error) {
    return json_integer_value(json_object_get(record, "format")) >= 1 ||
           error_set(error, ERROR_INPUT, "it has no format number, so it is not haloflow's");
}

static bool run_check(json_t *record, Error *error) {
    Measurement measured;
    json_error_t problem;
    double seconds;
    if (!measurement_take(record, MEASUREMENT_OWN_WINDOW, &measured, &problem) ||
        json_unpack_ex(record, &problem, 0, "{s:{s:F}}", "summary", "seconds_per_iteration", &seconds) != 0)
        return damaged(problem.text, error);
    if (measured.ranks < 1 || measured.threads < 1 || measured.nodes < 1 || measured.cells < 1)
        return damaged("its ranks, threads, nodes and cells must be at least 1", error);
    if (json_array_size(json_object_get(record, "ranks")) != (size_t)measured.ranks)
        return damaged("ranks[] does not have an entry for each rank", error);
    return (measured.timed_iterations > 0 && measured.seconds > 0 && seconds > 0) ||
           damaged("it has no timed iteration", error);
}

static bool layout_check(json_t *point, Error *error) {
    json_error_t problem;
    int ranks, threads, nodes;
    json_t *seconds;
    if (json_unpack_ex(point, &problem, 0, "{s:i, s:i, s:i, s:o}", "ranks", &ranks, "threads", &threads,
                       "nodes", &nodes, "seconds_per_iteration", &seconds) != 0)
        return damaged(problem.text, error);
    if (ranks < 1 || threads < 1 || nodes < 1)
        return damaged("a point's ranks, threads and nodes must be at least 1", error);
    if (!json_is_null(seconds) && json_number_value(seconds) <= 0)
        return damaged("a point's seconds_per_iteration is not a time", error);
    return true;
}

static bool point_check(json_t *point, Error *error) {
    if (!layout_check(point, error)) return false;
    const json_t *runs = json_object_get(point, "runs");
    if (json_array_size(runs) == 0) return damaged("a point has no runs", error);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const char *name = json_string_value(json_array_get(runs, i));
        if (!name || !*name || *name == '.' || strchr(name, '/'))
            return damaged("a point's runs must be folders beside it", error);
    }
    return true;
}

static bool probe_check(json_t *record, Error *error) {
    json_error_t problem;
    int ranks, node_count;
    json_t *nodes;
    if (json_unpack_ex(record, &problem, 0, "{s:{s:i, s:i}, s:o}", "layout", "ranks", &ranks, "nodes",
                       &node_count, "nodes", &nodes) != 0)
        return damaged(problem.text, error);
    return (node_count > 0 && json_array_size(nodes) == (size_t)node_count) ||
           damaged("the probe's nodes[] does not have an entry for each node", error);
}

static bool sweep_check(json_t *record, Error *error) {
    const json_t *points = json_object_get(record, "points");
    if (json_array_size(points) == 0) return damaged("it has no points", error);
    for (size_t i = 0; i < json_array_size(points); i++)
        if (!point_check(json_array_get(points, i), error)) return false;
    json_t *probe = json_object_get(record, "probe");
    return !probe || json_is_null(probe) ||
           (format_check_record("its probe", probe, error) && has_format(probe, error) &&
            probe_check(probe, error));
}

static bool prediction_check(json_t *record, Error *error) {
    const json_t *points = json_object_get(record, "points");
    if (json_array_size(points) == 0) return damaged("it has no points", error);
    for (size_t i = 0; i < json_array_size(points); i++)
        if (!layout_check(json_array_get(points, i), error)) return false;
    return true;
}

static json_t *record_load(const char *folder, const char *name, RecordCheck *check, Error *error) {
    char *path = text_format("%s/%s", folder, name);
    struct stat status;
    json_error_t problem;
    json_t *record = NULL;
    if (stat(path, &status) != 0)
        error_set(error, ERROR_INPUT, "%s", strerror(errno));
    else if (!S_ISREG(status.st_mode))
        error_set(error, ERROR_INPUT, "it is not a file");
    else if (!(record = json_read_file(path, &problem)) && problem.line < 0)
        error_set(error, ERROR_INPUT, "%s", problem.text);
    else if (!record)
        error_set(error, ERROR_INPUT, "the record is damaged: line %d: %s", problem.line, problem.text);
    const bool sound =
        format_check_record(path, record, error) &&
        ((record && has_format(record, error) && check(record, error)) || error_prefix(error, "%s", path));
    if (!sound) {
        json_decref(record);
        record = NULL;
    }
    free(path);
    return record;
}

static bool sweep_load(Results *results, Error *error) {
    results->sweep = record_load(results->path, "sweep.json", sweep_check, error);
    if (!results->sweep) return false;
    json_t *probe = json_object_get(results->sweep, "probe");
    if (json_is_object(probe)) results->probe = json_incref(probe);
    const json_t *points = json_object_get(results->sweep, "points");
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *names = json_object_get(json_array_get(points, i), "runs");
        json_t *repeats = json_array();
        json_array_append_new(results->runs, repeats);
        for (size_t repeat = 0; repeat < json_array_size(names); repeat++) {
            char *name = text_format("%s/run.json", json_string_value(json_array_get(names, repeat)));
            json_t *run = record_load(results->path, name, run_check, error);
            free(name);
            if (!run) return false;
            json_array_append_new(repeats, run);
        }
    }
    return true;
}

static bool holds(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    struct stat status;
    const bool exists = lstat(path, &status) == 0 || errno != ENOENT;
    free(path);
    return exists;
}

static bool records_load(Results *results, bool or_prediction, Error *error) {
    const char *folder = results->path;
    if (holds(folder, "sweep.json")) return sweep_load(results, error);
    if (holds(folder, "predict.json") && !holds(folder, "run.json")) {
        if (!or_prediction)
            return error_set(error, ERROR_INPUT,
                             "%s holds a prediction; name the folder of a run, sweep or probe", folder);
        results->sweep = record_load(folder, "predict.json", prediction_check, error);
        return results->sweep != NULL;
    }
    if (holds(folder, "probe.json")) {
        results->probe = record_load(folder, "probe.json", probe_check, error);
        if (!results->probe) return false;
    }
    if (!holds(folder, "run.json"))
        return results->probe ||
               error_set(error, ERROR_INPUT, "%s holds no sweep.json, run.json or probe.json", folder);
    json_t *run = record_load(folder, "run.json", run_check, error);
    if (!run) return false;
    results->sweep = sweep_record_of_run(run);
    json_array_append_new(results->runs, json_pack("[o]", run));
    return true;
}

/* A link keeps the name that the user gave it; "." and ".." get the folder's own. */
static char *name_find(const char *folder) {
    char *path = text_format("%s", folder);
    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/';) path[--end] = '\0';
    char *resolved = strspn(basename(path), ".") == strlen(basename(path)) ? realpath(path, NULL) : NULL;
    const char *last = basename(resolved ? resolved : path);
    char *name = text_format("%s", *last ? last : path);
    free(resolved);
    free(path);
    return name;
}

static bool folder_load(const char *folder, bool or_prediction, Results *results, Error *error) {
    *results = (Results){0};
    struct stat status;
    if (stat(folder, &status) != 0) return error_set(error, ERROR_INPUT, "%s: %s", folder, strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return error_set(error, ERROR_INPUT, "%s is a file; name the folder of a run, sweep or probe",
                         folder);
    *results = (Results){.path = text_format("%s", folder), .name = name_find(folder), .runs = json_array()};
    if (records_load(results, or_prediction, error)) return true;
    results_destroy(results);
    return false;
}

bool results_load(const char *folder, Results *results, Error *error) {
    return folder_load(folder, false, results, error);
}

bool results_load_or_prediction(const char *folder, Results *results, Error *error) {
    return folder_load(folder, true, results, error);
}

void results_destroy(Results *results) {
    free(results->path);
    free(results->name);
    json_decref(results->sweep);
    json_decref(results->runs);
    json_decref(results->probe);
    *results = (Results){0};
}
