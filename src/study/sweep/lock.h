#pragma once

/* Who may work in a sweep's folder. These are record locks, which a shared file system enforces between hosts
 * and frees when their holder dies. */

#include "base/error.h"

#define SWEEP_LOCK "sweep.lock"

/* Starts as {0}. */
typedef struct {
    bool open;
    int file;
} SweepLock;

/* For the one sweep that plans and summarises. Refuses at once, naming the holder. */
bool sweep_lock_folder(SweepLock *lock, const char *folder, Error *error);
/* For whoever runs `count` points from `first`, or all of them for a count of 0. It lasts until the runs that
 * the holder started have ended, even if it is killed, so this waits a little before it refuses. */
bool sweep_lock_points(SweepLock *lock, const char *folder, int first, int count, Error *error);
void sweep_lock_release_points(const SweepLock *lock);
void sweep_lock_release(SweepLock *lock);

/* Whether a sweep or one of its jobs is alive. Not for a holder: closing the file would free its lock. */
bool sweep_lock_held(const char *folder);
