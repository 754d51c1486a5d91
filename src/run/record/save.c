#include "run/record/save.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool save_print_json(FILE *stream, const json_t *record) {
    return json_dumpf(record, stream, JSON_INDENT(1)) == 0 && fputc('\n', stream) != EOF;
}

bool save_draft(const OutFolder *folder, const char *name, RecordPrinter *print, const json_t *record,
                Error *error) {
    char *draft = out_folder_draft(folder, name);
    FILE *stream = fopen(draft, "we");
    bool written = stream && print(stream, record);
    if (stream && fclose(stream) != 0) written = false;
    if (!written) {
        error_set(error, ERROR_FAILED, "cannot write %s: %s", draft, strerror(errno));
        unlink(draft);
    }
    free(draft);
    return written;
}

bool save_file(const OutFolder *folder, const char *name, RecordPrinter *print, const json_t *record,
               Error *error) {
    return save_draft(folder, name, print, record, error) && out_folder_publish(folder, name, error);
}
