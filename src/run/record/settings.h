#pragma once

#include "cases/settings.h"

#include <jansson.h>

/* run.json's `settings`: what the case asks of each iteration, in OpenFOAM's words. The caller owns it. */
json_t *record_settings(const Settings *settings);
