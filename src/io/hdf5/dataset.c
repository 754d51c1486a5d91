#include "io/hdf5/dataset.h"

#include <stdbool.h>

/* The most that deflate can compress by. */
enum { DEFLATE_RATIO = 1032 };

static bool has_type(hid_t dataset, hid_t type) {
    const hid_t stored = H5Dget_type(dataset);
    const bool same = H5Tequal(stored, type) > 0;
    H5Tclose(stored);
    return same;
}

static bool has_all_chunks(hid_t dataset, hid_t space, hid_t storage, const hsize_t shape[2]) {
    hsize_t chunk[2] = {1, 1}, count = 0;
    return H5Pget_chunk(storage, 2, chunk) > 0 && chunk[0] > 0 && chunk[1] > 0 &&
           H5Dget_num_chunks(dataset, space, &count) >= 0 &&
           count == ((shape[0] - 1) / chunk[0] + 1) * ((shape[1] - 1) / chunk[1] + 1);
}

static bool is_stored(hid_t file, hid_t dataset, hid_t space, const hsize_t shape[2], size_t number_size) {
    if (shape[0] == 0) return true;
    const hid_t storage = H5Dget_create_plist(dataset);
    const hsize_t bytes = H5Dget_storage_size(dataset);
    const hsize_t ratio = H5Pget_nfilters(storage) > 0 ? DEFLATE_RATIO : 1;
    hsize_t file_bytes = 0;
    const bool stored =
        H5Fget_filesize(file, &file_bytes) >= 0 && bytes <= file_bytes &&
        shape[0] <= ratio * bytes / (shape[1] * number_size) &&
        (H5Pget_layout(storage) != H5D_CHUNKED || has_all_chunks(dataset, space, storage, shape));
    H5Pclose(storage);
    return stored;
}

hssize_t dataset_count_rows(hid_t file, const char *name, hid_t type, int width) {
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
    hsize_t shape[2] = {0, 1};
    const bool fits = H5Sget_simple_extent_ndims(space) == (width > 1 ? 2 : 1) &&
                      H5Sget_simple_extent_dims(space, shape, NULL) > 0 && shape[1] == (hsize_t)width &&
                      has_type(dataset, type) && is_stored(file, dataset, space, shape, H5Tget_size(type));
    H5Sclose(space);
    H5Dclose(dataset);
    return fits ? (hssize_t)shape[0] : -1;
}
