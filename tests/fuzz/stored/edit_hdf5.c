#include "edit.h"

#include "../harness.h"

#include "base/memory.h"

#include <hdf5.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* A dataset, taken out of its file. Owns its type and numbers. */
typedef struct {
    hid_t type;
    int dimension_count;
    hsize_t shape[2];
    char *numbers; /* NULL for one that is declared and never written */
    bool has_checksum;
} Dataset;

static size_t count_of(const Dataset *dataset) {
    return dataset->shape[0] * dataset->shape[1];
}

typedef struct {
    const char *prefix;
    Choices *choices;
    size_t total;
    char *name;
} Draw;

/* Text holds many values, so it is drawn more often. */
static herr_t name_draw(hid_t file, const char *name, const H5L_info_t *link, void *context) {
    (void)link;
    Draw *draw = context;
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    if (dataset < 0) return 0;
    H5Dclose(dataset);
    const size_t weight = strncmp(name, draw->prefix, strlen(draw->prefix)) != 0  ? 0
                          : strcmp(name, "header") == 0                           ? 60
                          : strstr(name, "outline") || strcmp(name, "parts") == 0 ? 4
                                                                                  : 1;
    draw->total += weight;
    if (choose_below(draw->choices, draw->total) >= weight) return 0;
    free(draw->name);
    draw->name = text_format("%s", name);
    return 0;
}

static Dataset dataset_take(hid_t file, const char *name) {
    const hid_t id = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(id), type = H5Dget_type(id);
    Dataset dataset = {.type = H5Tcopy(type), .shape = {1, 1}, .has_checksum = H5Aexists(id, "crc32") > 0};
    dataset.dimension_count = H5Sget_simple_extent_dims(space, dataset.shape, NULL);
    if (H5Dget_storage_size(id) == 0) dataset.shape[0] = 0;
    dataset.numbers = memory_allocate(count_of(&dataset), H5Tget_size(type));
    if (count_of(&dataset) > 0) H5Dread(id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, dataset.numbers);
    H5Tclose(type);
    H5Sclose(space);
    H5Dclose(id);
    FUZZ_REQUIRE(H5Ldelete(file, name, H5P_DEFAULT) >= 0);
    return dataset;
}

static void dataset_put(hid_t file, const char *name, const Dataset *dataset, uint32_t checksum_error) {
    const hid_t space = H5Screate_simple(dataset->dimension_count, dataset->shape, NULL);
    const hid_t id = H5Dcreate2(file, name, dataset->type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    FUZZ_REQUIRE(id >= 0);
    const size_t bytes = dataset->numbers ? count_of(dataset) * H5Tget_size(dataset->type) : 0;
    if (bytes > 0) H5Dwrite(id, dataset->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, dataset->numbers);
    if (dataset->has_checksum) {
        const uint32_t checksum =
            (uint32_t)crc32_z(0, (const Bytef *)dataset->numbers, bytes) + checksum_error;
        const hid_t scalar = H5Screate(H5S_SCALAR);
        const hid_t attribute = H5Acreate2(id, "crc32", H5T_STD_U32LE, scalar, H5P_DEFAULT, H5P_DEFAULT);
        H5Awrite(attribute, H5T_NATIVE_UINT32, &checksum);
        H5Aclose(attribute);
        H5Sclose(scalar);
    }
    H5Dclose(id);
    H5Sclose(space);
}

static bool text_edit(Dataset *dataset, Choices *choices) {
    json_t *document =
        H5Tget_size(dataset->type) == 1 ? json_loadb(dataset->numbers, count_of(dataset), 0, NULL) : NULL;
    if (!document) return false;
    json_edit(document, choices);
    free(dataset->numbers);
    dataset->numbers = json_dumps(document, JSON_COMPACT);
    dataset->dimension_count = 1;
    dataset->shape[0] = strlen(dataset->numbers);
    dataset->shape[1] = 1;
    json_decref(document);
    return true;
}

static void number_edit(const Dataset *dataset, Choices *choices) {
    const size_t size = H5Tget_size(dataset->type), count = count_of(dataset);
    if (count == 0) return;
    const size_t ends[] = {0, count - 1}, way = choose_below(choices, 8);
    const size_t index = way < COUNT_OF(ends) ? ends[way] : choose_below(choices, count);
    double number = 0;
    memcpy(&number, dataset->numbers + size * (way == 2 ? choose_below(choices, count) : index), size);
    H5Tconvert(dataset->type, H5T_NATIVE_DOUBLE, 1, &number, NULL, H5P_DEFAULT);
    if (way != 2) number = choose_number(choices, number);
    edit_note("[%zu] = %g\n", index, number);
    H5Tconvert(H5T_NATIVE_DOUBLE, dataset->type, 1, &number, NULL, H5P_DEFAULT);
    memcpy(dataset->numbers + size * index, &number, size);
}

static void type_edit(Dataset *dataset, Choices *choices) {
    const hid_t types[] = {H5T_NATIVE_INT8, H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_FLOAT,
                           H5T_NATIVE_DOUBLE};
    const hid_t type = H5Tcopy(types[choose_below(choices, COUNT_OF(types))]);
    dataset->numbers = memory_resize(dataset->numbers, count_of(dataset), sizeof(double));
    H5Tconvert(dataset->type, type, count_of(dataset), dataset->numbers, NULL, H5P_DEFAULT);
    H5Tclose(dataset->type);
    dataset->type = type;
    edit_note(" has another type\n");
}

static void shape_edit(Dataset *dataset, Choices *choices) {
    const size_t size = H5Tget_size(dataset->type), old = count_of(dataset);
    const int axis = choose_below(choices, 4) == 0;
    const hsize_t length = dataset->shape[axis],
                  lengths[] = {0, 1, length / 2, length - (length > 0), length + 1};
    dataset->shape[axis] = lengths[choose_below(choices, COUNT_OF(lengths))];
    if (axis == 1) dataset->dimension_count = 2;
    char *numbers = memory_allocate(count_of(dataset), size);
    memcpy(numbers, dataset->numbers, size * (old < count_of(dataset) ? old : count_of(dataset)));
    free(dataset->numbers);
    dataset->numbers = numbers;
    edit_note(" is %zu x %zu\n", (size_t)dataset->shape[0], (size_t)dataset->shape[1]);
}

static void dataset_edit(hid_t file, const char *name, Choices *choices) {
    enum { DROP, UNWRITTEN, TYPE, SHAPE, SHAPE_TOO, CHECKSUM, WAY_COUNT = 20 };
    Dataset dataset = dataset_take(file, name);
    const size_t way = choose_below(choices, WAY_COUNT);
    if (way == TYPE) type_edit(&dataset, choices);
    if (way == SHAPE || way == SHAPE_TOO) shape_edit(&dataset, choices);
    if (way >= CHECKSUM && !text_edit(&dataset, choices)) number_edit(&dataset, choices);
    if (way == CHECKSUM) dataset.has_checksum &= choose_below(choices, 2) == 0;
    if (way == UNWRITTEN) {
        dataset.shape[0] <<= 12 * choose_below(choices, 3);
        free(dataset.numbers);
        dataset.numbers = NULL;
    }
    if (way <= UNWRITTEN) edit_note(way == DROP ? " is dropped\n" : " is never written\n");
    if (way != DROP) dataset_put(file, name, &dataset, way == CHECKSUM);
    free(dataset.numbers);
    H5Tclose(dataset.type);
}

void hdf5_file_edit(const char *path, const char *prefix, Choices *choices) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    Draw draw = {.prefix = prefix, .choices = choices};
    FUZZ_REQUIRE(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, name_draw, &draw) >= 0 && draw.name);
    edit_note("%s: %s", path, draw.name);
    dataset_edit(file, draw.name, choices);
    free(draw.name);
    FUZZ_REQUIRE(H5Fclose(file) >= 0);
}
