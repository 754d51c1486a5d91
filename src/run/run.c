#include "run/run.h"

#include "base/clock.h"
#include "base/memory.h"
#include "machine/pin.h"
#include "run/checkpoint/folder.h"
#include "run/distribute.h"
#include "run/format.h"
#include "run/json_values.h"
#include "run/record/record.h"
#include "run/record/run_files.h"
#include "run/record/save.h"
#include "run/record/tables.h"
#include "run/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Owns all but its options. The folder and the full record are rank 0's. */
typedef struct {
    const RunOptions *options;
    double started;
    World world;
    SolverOptions solver;
    OutFolder folder;
    json_t *record;
    History history;
    Fields fields;
    Checkpoints checkpoints;
    bool finished; /* by an earlier invocation, so that --restart has nothing to do */
} Run;

static bool speaks(const Run *run) {
    return run->world.rank == 0 && !run->options->quiet;
}

/* A checkpoint goes only once its run's record is whole, so a record beside one is unfinished or is one that
 * the run was told to overwrite. run.h5 without run.json is of a run that was killed while it saved. */
static bool open_folder(Run *run, Error *error) {
    const RunOptions *options = run->options;
    if (options->out &&
        !format_check_files(options->out, "run.json checkpoint.h5 checkpoint.previous.h5", error))
        return false;
    const bool resumes = options->restart && checkpoint_folder_holds_one(options->out);
    run->finished = options->restart && !resumes && folder_holds(options->out, "run.json");
    const bool replaces =
        options->overwrite || resumes || (options->restart && folder_holds(options->out, "run.h5"));
    return run->finished ||
           (out_folder_create(options->out, options->case_name, replaces, &run->folder, error) &&
            checkpoints_find(&run->checkpoints, error));
}

/* All that can be refused before the long work. */
static bool prepare(Run *run, Error *error) {
    const RunOptions *options = run->options;
    const WorldOptions wanted = {options->threads, options->ranks_per_node, options->added_latency};
    if (!(options->pin ? pin_and_arrange : world_arrange)(&run->world, &wanted, error)) return false;
    run->solver = (SolverOptions){.kernels = kernels_select(options->kernels, error),
                                  .fixed_work = options->fixed_work};
    const bool ready = run->solver.kernels && method_parse(options->method, &run->solver.method, error) &&
                       (run->world.rank != 0 || open_folder(run, error));
    if (!world_agree(&run->world, ready, error)) return false;
    if (options->restart) world_broadcast(&run->world, &run->finished, sizeof run->finished);
    run->solver.resumes = options->restart && run->checkpoints.source;
    if (options->restart) world_broadcast(&run->world, &run->solver.resumes, sizeof run->solver.resumes);
    if (speaks(run) && options->added_latency > 0 && run->world.node_count == 1)
        fputs("There is one node, so --add-latency has nothing to delay.\n", stderr);
    return true;
}

static bool match_checkpoint(Run *run, CasePart *parts, Error *error) {
    if (checkpoints_match(&run->checkpoints, parts, run->record, error)) return true;
    for (int thread = 0; thread < run->world.threads; thread++) case_part_destroy(&parts[thread]);
    return false;
}

static bool solve(Run *run, Error *error) {
    if (speaks(run)) fprintf(stderr, "Setting up %s\n", run->options->case_name);
    CasePart *parts = ALLOCATE(CasePart, run->world.threads);
    const bool solved =
        distribute_case(&run->world, run->options, parts, &run->fields.drawing, run->record, error) &&
        match_checkpoint(run, parts, error) &&
        iterate_case(&run->world, run->options, &run->solver, parts, &run->checkpoints, &run->fields,
                     &run->history, error);
    free(parts);
    return solved;
}

static bool print_results(const Run *run, Error *error) {
    if (run->options->json)
        save_print_json(stdout, run->record);
    else
        tables_print(stdout, run->record);
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           error_set(error, ERROR_FAILED, "cannot write to standard output: %s", strerror(errno));
}

/* The results are printed even if they could not be saved. */
static bool report(Run *run, Error *error) {
    record_complete(run->record, &run->world, run->options, &run->history, run->started);
    const bool saved = run_files_save(&run->world, &run->folder, run->record, &run->history,
                                      run->options->fields ? &run->fields : NULL, error);
    if (saved && run->world.rank == 0) checkpoint_folder_clear(&run->folder);
    const bool printed = run->world.rank != 0 || print_results(run, error);
    if (saved && speaks(run)) fprintf(stderr, "The record is in %s\n", run->folder.path);
    return world_agree(&run->world, saved && printed, error);
}

static bool show_finished(Run *run, Error *error) {
    char *path = text_format("%s/run.json", run->options->out);
    json_error_t problem;
    json_decref(run->record);
    run->record = json_read_file(path, &problem);
    json_texts_disarm(run->record);
    const char *case_name = json_string_value(json_object_get(run->record, "case"));
    if (!case_name)
        error_set(error, ERROR_INPUT, "cannot read %s: %s", path,
                  run->record ? "it names no case" : problem.text);
    else if (speaks(run))
        fprintf(stderr, "Nothing to do: %s is the record of a finished run of %s\n", path, case_name);
    free(path);
    return case_name && (!run->options->json || print_results(run, error));
}

static bool carry_out(Run *run, Error *error) {
    if (!prepare(run, error)) return false;
    if (run->finished)
        return world_agree(&run->world, run->world.rank != 0 || show_finished(run, error), error);
    if (solve(run, error)) return report(run, error);
    if (error->kind == ERROR_STOPPED && run->world.rank == 0)
        checkpoint_folder_note_stop(&run->folder, run->checkpoints.iterations_saved, error);
    return false;
}

/* Rank 0 prints before MPI_Finalize, since a launcher may end the job when the first rank exits. */
static int finish(World *world, const Error *error) {
    if (error && world->rank == 0) fprintf(stderr, "haloflow: %s\n", error->message);
    const bool lingers = error && error->kind == ERROR_STOPPED && world->rank == 0 && world->rank_count > 1;
    world_finish(world);
    /* Once it has passed a signal on, MPICH's mpiexec heeds only the status of ranks that end before the
     * last. */
    if (lingers) nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    return error ? (int)error->kind : 0;
}

int run_main(const RunOptions *options) {
    Run run = {.options = options, .started = clock_now()};
    signal(SIGPIPE, SIG_IGN); /* a reader that leaves early must not cost the record */
    signal(SIGXFSZ, SIG_IGN); /* a limit on a file's size is then an error like a full disk */
    if (!options->no_checkpoint) signals_catch();
    world_start(&run.world);
    run.checkpoints = (Checkpoints){.world = &run.world, .options = options, .folder = &run.folder};
    run.record = record_create(options);
    Error error = {0};
    const bool succeeded = carry_out(&run, &error);
    checkpoints_destroy(&run.checkpoints);
    fields_destroy(&run.fields);
    history_destroy(&run.history);
    json_decref(run.record);
    out_folder_destroy(&run.folder);
    return finish(&run.world, succeeded ? NULL : &error);
}

int run_refuse(const Error *error) {
    World world;
    world_start(&world);
    return finish(&world, error);
}
