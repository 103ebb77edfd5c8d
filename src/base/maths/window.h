// Windows: integer rectangles of samples or texels. A window with a width of 0 is empty.
#pragma once

#include <loam/terrain.h>

#include "base/maths/maths.h"

static inline loam_window window_between(int64_t first_x, int64_t first_z, int64_t end_x, int64_t end_z)
{
    return end_x > first_x && end_z > first_z
               ? (loam_window){first_x, first_z, (int32_t)(end_x - first_x), (int32_t)(end_z - first_z)}
               : (loam_window){0};
}

static inline loam_window window_overlap(loam_window a, loam_window b)
{
    return window_between(MAX(a.x, b.x), MAX(a.z, b.z), MIN(a.x + a.width, b.x + b.width),
                          MIN(a.z + a.depth, b.z + b.depth));
}

static inline loam_window window_joined(loam_window a, loam_window b)
{
    if (a.width == 0 || b.width == 0) {
        return a.width == 0 ? b : a;
    }
    return window_between(MIN(a.x, b.x), MIN(a.z, b.z), MAX(a.x + a.width, b.x + b.width),
                          MAX(a.z + a.depth, b.z + b.depth));
}

static inline loam_window window_widened(loam_window window, int32_t margin)
{
    return window.width == 0 ? window
                             : (loam_window){window.x - margin, window.z - margin, window.width + 2 * margin,
                                             window.depth + 2 * margin};
}

/// The cells of a heightfield that a local rectangle touches.
static inline loam_window cells_under(const loam_terrain_info *info, loam_rect area)
{
    const loam_vec2 corner = info->corner, cell = info->cell;
    return window_between(
        floor_to_int((area.min.x - corner.x) / cell.x), floor_to_int((area.min.z - corner.z) / cell.z),
        floor_to_int((area.max.x - corner.x) / cell.x) + 1, floor_to_int((area.max.z - corner.z) / cell.z) + 1);
}
