#include "study/records/measurement.h"

#include "base/memory.h"
#include "run/json_values.h"
#include "run/out_folder.h"
#include "study/records/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool ranks_read(const json_t *ranks, Measurement *measurement, json_error_t *problem) {
    const size_t count = json_array_size(ranks);
    for (size_t i = 0; i < count; i++) {
        double ratio;
        if (json_unpack_ex(json_array_get(ranks, i), problem, 0, "{s:F}", "processor_face_ratio", &ratio) !=
            0)
            return false;
        measurement->processor_face_ratio += ratio / (double)count;
        measurement->largest_processor_face_ratio = fmax(measurement->largest_processor_face_ratio, ratio);
    }
    return true;
}

/* A run also calls itself oversubscribed when the cores would go round but the launcher bound its ranks to
 * the same ones. That is a fault which the user wants timed. */
static bool cores_go_round(const json_t *record, int threads) {
    const json_t *ranks = json_object_get(record, "ranks"), *nodes = json_object_get(record, "nodes");
    json_t *threads_by_host = json_object();
    bool enough = true;
    for (size_t i = 0; enough && i < json_array_size(ranks); i++) {
        const json_int_t index = json_integer_value(json_object_get(json_array_get(ranks, i), "node"));
        const json_t *node = json_array_get(nodes, (size_t)index);
        const char *host = json_string_value(json_object_get(node, "host"));
        const double used = host ? json_number_at(threads_by_host, host) + threads : INFINITY;
        enough = used <= json_number_at(node, "cores");
        if (enough) json_set_number(threads_by_host, host, used);
    }
    json_decref(threads_by_host);
    return enough;
}

static int text_order(const void *first, const void *second) {
    return strcmp(*(char *const *)first, *(char *const *)second);
}

/* Sorted, so that neither the order nor the number of the nodes matters. */
static void hardware_read(const json_t *nodes, Measurement *measurement) {
    const size_t count = json_array_size(nodes);
    char **kinds = ALLOCATE(char *, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *node = json_array_get(nodes, i);
        const char *model = json_string_value(json_object_get(node, "cpu_model"));
        const char *kernels = json_string_value(json_object_get(node, "vector_instructions"));
        kinds[i] = text_format("%s, %.0f cores, %s kernels", model && *model ? model : "unknown CPU",
                               json_number_at(node, "cores"), kernels ? kernels : "unknown");
    }
    qsort(kinds, count, sizeof *kinds, text_order);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(kinds[i], kinds[i - 1]) == 0) continue;
        const size_t used = strlen(measurement->hardware);
        snprintf(measurement->hardware + used, sizeof measurement->hardware - used, "%s%s",
                 i > 0 ? " + " : "", kinds[i]);
    }
    for (size_t i = 0; i < count; i++) free(kinds[i]);
    free(kinds);
}

static bool counts_read(json_t *record, Measurement *measurement, json_error_t *problem) {
    json_int_t cells, processor_faces, off_node_faces;
    int oversubscribed;
    json_t *ranks;
    if (json_unpack_ex(record, problem, 0, "{s:{s:I}, s:{s:i, s:i, s:i, s:b}, s:{s:I, s:I, s:F}, s:o}",
                       "mesh", "cells", &cells, "layout", "ranks", &measurement->ranks, "threads",
                       &measurement->threads, "nodes", &measurement->nodes, "oversubscribed", &oversubscribed,
                       "partition", "processor_faces", &processor_faces, "off_node_faces", &off_node_faces,
                       "imbalance", &measurement->imbalance, "ranks", &ranks) != 0)
        return false;
    measurement->cells = cells;
    measurement->processor_faces = processor_faces;
    measurement->off_node_faces = off_node_faces;
    measurement->oversubscribed = oversubscribed && !cores_go_round(record, measurement->threads);
    measurement->shares_cpus = oversubscribed;
    const char *host =
        json_string_value(json_object_get(json_array_get(json_object_get(record, "nodes"), 0), "host"));
    snprintf(measurement->host, sizeof measurement->host, "%s", host ? host : "");
    hardware_read(json_object_get(record, "nodes"), measurement);
    return ranks_read(ranks, measurement, problem);
}

static bool times_read(const json_t *record, int warmup, Measurement *measurement, json_error_t *problem) {
    const json_t *iterations = json_object_get(record, "iterations");
    const bool own_window = warmup == MEASUREMENT_OWN_WINDOW;
    for (size_t i = own_window ? 0 : (size_t)warmup; i < json_array_size(iterations); i++) {
        json_t *iteration = json_array_get(iterations, i);
        if (json_is_true(json_object_get(iteration, "earlier"))) continue;
        double seconds, compute, halo, reduce;
        int idle;
        if (json_unpack_ex(iteration, problem, 0, "{s:F, s:F, s:F, s:F, s:b}", "seconds", &seconds, "compute",
                           &compute, "halo", &halo, "reduce", &reduce, "idle", &idle) != 0)
            return false;
        if (own_window ? !json_is_true(json_object_get(iteration, "timed")) : idle) continue;
        const int count = ++measurement->timed_iterations;
        measurement->seconds += (seconds - measurement->seconds) / count;
        measurement->compute += (compute - measurement->compute) / count;
        measurement->halo += (halo - measurement->halo) / count;
        measurement->reduce += (reduce - measurement->reduce) / count;
        measurement->work += (json_number_at(iteration, "work") - measurement->work) / count;
    }
    return true;
}

static void replay_read(const json_t *efficiency, Measurement *measurement) {
    measurement->ideal_seconds = json_number_or_nan(efficiency, "ideal_seconds");
    measurement->busiest_compute =
        json_number_or_nan(efficiency, "serialisation") * measurement->ideal_seconds;
    measurement->wait_for_rank = json_number_or_nan(efficiency, "wait_for_rank");
    measurement->wait_for_network = json_number_or_nan(efficiency, "wait_for_network");
    measurement->packing = json_number_or_nan(efficiency, "packing");
}

void measurement_derive_efficiencies(Measurement *measurement) {
    measurement->load_balance = measurement->compute / measurement->busiest_compute;
    measurement->serialisation = measurement->busiest_compute / measurement->ideal_seconds;
    measurement->transfer = measurement->ideal_seconds / measurement->seconds;
}

bool measurement_take(json_t *record, int warmup, Measurement *measurement, json_error_t *problem) {
    *measurement = (Measurement){0};
    replay_read(json_object_get(record, "efficiency"), measurement);
    if (!counts_read(record, measurement, problem) || !times_read(record, warmup, measurement, problem))
        return false;
    measurement_derive_efficiencies(measurement);
    return true;
}

json_t *measurement_read(const char *folder, int warmup, Measurement *measurement, Error *error) {
    json_t *record = record_file_read(folder, "run.json", record_check_run, error);
    if (record) measurement_take(record, warmup, measurement, NULL);
    if (!record && !folder_holds(folder, "run.json")) {
        error->kind = ERROR_FAILED;
        error_prefix(error, "the run left no record that this host can read");
    }
    return record;
}
