// The public queries for the depth of water: rivers, lakes and the sea.
#include <loam/waters.h>

#include "query/ground.h"
#include "world/properties/sea.h"

static double depth_of_rivers(const found_ground *found)
{
    return queries_of(found->land)->water_depth ? queries_of(found->land)->water_depth(found) : 0;
}

static double depth_of_sea(const found_ground *found)
{
    return is_flooded_by_sea(found->land, found->placed) ? found->placed->properties.look.sea_level - found->height : 0;
}

loam_water_sample loam_water_sample_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    query_context query;
    if (!query_begin(&query, world, handle)) {
        return (loam_water_sample){.status = LOAM_FAILED, .depth = NAN};
    }
    found_ground found;
    const loam_status status = lm_find_ground(&query, (loam_vec2){x, z}, false, &found);
    const double depth = loam_has_ground(status) ? fmax(depth_of_rivers(&found), depth_of_sea(&found)) : NAN;
    query_end(&query);
    return (loam_water_sample){.status = status, .depth = depth};
}

double loam_water_depth_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return loam_water_sample_at(world, handle, x, z).depth;
}
