#pragma once

/* Private to the readers of HDF5 files. */

#include <hdf5.h>

/* The rows of a dataset that has `width` numbers of just this type in each, or else -1. So it is, too, for
 * one whose numbers are not all in the file: HDF5 would make up the rest, and would convert another type
 * with loss. The result is therefore safe to allocate by. */
hssize_t dataset_count_rows(hid_t file, const char *name, hid_t type, int width);
