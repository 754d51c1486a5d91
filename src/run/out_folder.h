#pragma once

/* Where a command's results go. One rank uses these. */

#include "base/error.h"

#define FIELDS_FILE "fields.vtkhdf"

/* Owns its strings. Starts as {0}. */
typedef struct {
    char *path;  /* absolute */
    int created; /* how many of the path's last folders were made for this run */
    bool overwrite;
} OutFolder;

/* Makes the folder and checks that it can be written. For a NULL `requested` it makes a fresh one in the
 * current folder, or beside the case if the current folder is within it. Refuses a folder within the case,
 * and unless `overwrite` one that holds a record. */
bool out_folder_create(const char *requested, const char *case_name, bool overwrite, OutFolder *folder,
                       Error *error);
/* Removes the folders that it made if they are still empty. */
void out_folder_destroy(OutFolder *folder);

bool folder_holds(const char *folder, const char *name);
/* `pattern` is as for fnmatch. */
void folder_remove_matching(const char *folder, const char *pattern);
/* What this host has written of the file goes to disk. */
bool file_flush(const char *path, Error *error);

/* The path at which to write the file `name` until it is whole. The caller frees it. */
char *out_folder_draft(const OutFolder *folder, const char *name);
/* Flushes that draft to disk, and checks that it may take its name. */
bool out_folder_finish(const OutFolder *folder, const char *name, Error *error);
/* Does that, and gives it its name. If either fails the draft stays. */
bool out_folder_publish(const OutFolder *folder, const char *name, Error *error);
/* Removes the draft. */
void out_folder_discard(const OutFolder *folder, const char *name);
/* Removes the file itself. */
void out_folder_remove(const OutFolder *folder, const char *name);
