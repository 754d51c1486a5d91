#include "run/record/run_files.h"

#include "base/memory.h"
#include "run/record/arrays_file.h"
#include "run/record/save.h"

/* In the order in which they are written and named. */
static const char *const LARGE_FILES[] = {"run.h5", FIELDS_FILE};

/* Of the large files, the first `count` have whole drafts. An earlier run's files go only once all that
 * replaces them is on disk. */
static bool publish(const OutFolder *folder, const json_t *record, int count, Error *error) {
    const bool drafted = save_draft(folder, "run.json", save_print_json, record, error);
    for (int i = drafted ? count : 0; i < COUNT_OF(LARGE_FILES); i++)
        out_folder_discard(folder, LARGE_FILES[i]);
    if (!drafted || !out_folder_finish(folder, "run.json", error)) return false;
    for (int i = 0; i < count; i++)
        if (!out_folder_finish(folder, LARGE_FILES[i], error)) return false;

    if (folder->overwrite) {
        out_folder_remove(folder, "run.json");
        for (int i = COUNT_OF(LARGE_FILES) - 1; i >= 0; i--) out_folder_remove(folder, LARGE_FILES[i]);
    }
    for (int i = 0; i < count; i++)
        if (!out_folder_publish(folder, LARGE_FILES[i], error)) return false;
    return out_folder_publish(folder, "run.json", error);
}

bool run_files_save(const World *world, const OutFolder *folder, const json_t *record, const History *history,
                    const Fields *fields, Error *error) {
    const bool has_arrays = arrays_file_write(world, folder, history, error);
    const bool has_fields = has_arrays && fields && fields_write(world, folder, fields, error);
    const bool published = world->rank != 0 || publish(folder, record, has_arrays + has_fields, error);
    return world_agree(world, published && has_arrays && (has_fields || !fields), error);
}
