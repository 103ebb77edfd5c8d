// Refuses any terrain but a heightfield, for code that has only a loam_terrain_info and so cannot use the kind's table.
#pragma once

#include <loam/terrain.h>

#include "base/error.h"

static inline bool info_is_heightfield(const loam_terrain_info *info, loam_error *error)
{
    return info->kind == LOAM_KIND_HEIGHTFIELD ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "this needs a heightfield, and not a voxel terrain");
}
