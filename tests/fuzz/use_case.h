#pragma once

/* What a reader accepts must be safe to go on with. These do what a run's set-up does, then destroy it. */

#include "cases/case.h"

#include <stddef.h>

void fuzz_use_mesh(Mesh *mesh);
void fuzz_use_case(Case *flow_case);
/* Unpacks an OpenFOAM case and reads it, and once more with substitutions if only those were lacking. */
void fuzz_foam_case(const void *bytes, size_t size);
