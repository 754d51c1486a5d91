#include "io/gmsh/gmsh.h"

#include "cases/footprint.h"
#include "io/gmsh/steps.h"

/* A cell has four faces or more, each shared by two at most. */
static CaseSize least_size(const MshFile *file) {
    return (CaseSize){.faces = 2 * (double)file->elements[3].count};
}

bool gmsh_read_mesh(const char *path, double scale, Mesh *mesh, Error *error) {
    *mesh = (Mesh){0};
    MshFile file = {0};
    const bool read = msh_parse(path, &file, error) && msh_prepare(&file, scale, error) &&
                      footprint_admit(least_size(&file), false, error) && msh_connect(&file, mesh, error) &&
                      mesh_check_topology(mesh, error);
    msh_destroy(&file);
    if (read) return true;
    mesh_destroy(mesh);
    return error_prefix(error, "%s", path);
}
