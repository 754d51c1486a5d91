#include "study/sweep/lock.h"

#include "base/clock.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Byte 0 stands for the folder, with a lock that a forked child does not inherit. The next bytes stand for
 * the points, with locks that it does: so the guard of a run holds them for as long as the run lives. */
enum { FIRST_POINT_BYTE = 1, SECONDS_TO_WAIT = 20, HOLDER_SIZE = HOST_NAME_MAX + 32 };

static int lock_open(const char *folder, int flags) {
    char *path = text_format("%s/" SWEEP_LOCK, folder);
    const int file = open(path, flags | O_CLOEXEC, 0666);
    free(path);
    return file;
}

static bool bytes_lock(SweepLock *lock, const char *folder, int command, int first, int count) {
    if (!lock->open) lock->file = lock_open(folder, O_RDWR | O_CREAT);
    lock->open = lock->file >= 0;
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = count};
    return lock->open && fcntl(lock->file, command, &range) == 0;
}

static bool is_taken(const SweepLock *lock) {
    return lock->open && (errno == EAGAIN || errno == EACCES);
}

static bool refuse_for_errno(const char *folder, Error *error) {
    return error_set(error, ERROR_INPUT, "cannot lock %s/" SWEEP_LOCK ": %s", folder, strerror(errno));
}

bool sweep_lock_folder(SweepLock *lock, const char *folder, Error *error) {
    char holder[HOLDER_SIZE] = "";
    if (!bytes_lock(lock, folder, F_SETLK, 0, 1)) {
        if (!is_taken(lock)) return refuse_for_errno(folder, error);
        const bool named = pread(lock->file, holder, sizeof holder - 1, 0) > 0;
        return error_set(error, ERROR_INPUT, "another sweep is at work in %s (%s)", folder,
                         named ? holder : "just started");
    }
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    const int length = snprintf(holder, sizeof holder, "process %ld on %s", (long)getpid(), host);
    return (pwrite(lock->file, holder, (size_t)length, 0) == length && ftruncate(lock->file, length) == 0) ||
           refuse_for_errno(folder, error);
}

bool sweep_lock_points(SweepLock *lock, const char *folder, int first, int count, Error *error) {
    const double deadline = clock_now() + SECONDS_TO_WAIT;
    const struct timespec pause = {.tv_nsec = 20000000};
    while (!bytes_lock(lock, folder, F_OFD_SETLK, FIRST_POINT_BYTE + first, count)) {
        if (!is_taken(lock)) return refuse_for_errno(folder, error);
        if (clock_now() > deadline)
            return error_set(error, ERROR_INPUT, "a run of another sweep or job is still at work in %s",
                             folder);
        nanosleep(&pause, NULL);
    }
    return true;
}

void sweep_lock_release_points(const SweepLock *lock) {
    struct flock range = {.l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = FIRST_POINT_BYTE};
    if (lock->open) fcntl(lock->file, F_OFD_SETLK, &range);
}

void sweep_lock_release(SweepLock *lock) {
    if (lock->open) close(lock->file);
    *lock = (SweepLock){0};
}

bool sweep_lock_held(const char *folder) {
    const int file = lock_open(folder, O_RDONLY);
    if (file < 0) return false;
    struct flock whole = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    const bool held = fcntl(file, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(file);
    return held;
}
