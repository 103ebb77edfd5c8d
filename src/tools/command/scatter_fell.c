// loam_scatter_fell: felling one scatter instance by its id, as an ordinary edit with the fell tool.
#include <loam/scatter.h>
#include <loam/tools.h>

#include "scatter/scatter.h"

#include <inttypes.h>
#include <stdio.h>

bool loam_scatter_fell(loam_world *world, loam_terrain handle, uint64_t id, loam_error *error)
{
    loam_vec2 place;
    stump felled;
    loam_terrain_info info = loam_terrain_info_defaults();
    if (!loam_terrain_get_info(world, handle, &info, error) ||
        !lm_scatter_place(world, handle, id, &place, &felled, error)) {
        return false;
    }
    loam_fell_tool desc = loam_fell_tool_defaults();
    snprintf(desc.id, sizeof desc.id, "%016" PRIx64, id);
    return loam_apply_fell(world, handle, loam_brush(place.x, place.z, MAX(info.cell.x, info.cell.z)), &desc, error);
}
