#pragma once

/* A test's set-up and tear-down: it runs in an empty folder, which stands for the root. */
int fake_root_enter(void **state);
int fake_root_leave(void **state);

/* Writes a file there, and the folders above it. */
void put(const char *path, const char *text);
