// For work that knows a terrain only by its public facts.
#pragma once

#include <loam/terrain.h>

#include "base/error.h"

static inline bool info_is_heightfield(const loam_terrain_info *info, loam_error *error)
{
    return info->kind == LOAM_KIND_HEIGHTFIELD ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "this needs a heightfield, and not a voxel terrain");
}
