#pragma once

/* The case file of a Gmsh mesh, which docs/cases.md describes. */

#include "cases/case.h"

#include <stdio.h>

/* By its extension. */
bool yaml_is_case(const char *path);

/* On failure nothing is left to destroy. */
bool yaml_read_case(const char *path, Case *flow_case, Error *error);
/* The scaled mesh alone, whatever the rest of the file says. */
bool yaml_read_mesh(const char *path, Mesh *mesh, Error *error);

/* A case file to edit, with a guess for each boundary. `mesh_path` is as the file will give it, in UTF-8. */
void yaml_write_template(const Mesh *mesh, const char *mesh_path, FILE *stream);
