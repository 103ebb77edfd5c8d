// The depth of rivers, lakes and the sea.
#include <loam/waters.h>

#include "runtime/ground.h"

// Dry corners have no level to lend, so the wet ones share the cell.
static double depth_in_cell(const cell_place *place)
{
    const float *levels = place->ground ? place->ground->planes[LOAM_CHANNEL_WATER] : NULL;
    double sum = 0, total = 0;
    for (int32_t corner = 0; levels && corner < 4; corner++) {
        const float level = levels[index_in_chunk(place->x, place->z) + corner / 2 * CHUNK_SIDE + corner % 2];
        const double weight = (corner & 1 ? place->u : 1 - place->u) * (corner & 2 ? place->v : 1 - place->v);
        if (level != LOAM_DRY) {
            sum += weight * level;
            total += weight;
        }
    }
    return total > 0 ? fmax(0, sum / total - height_in_cell(cell_heights(place), place->u, place->v)) : 0;
}

static double depth_of_sea(const found_ground *found)
{
    const loam_properties *properties = &found->placed->properties;
    const bool has_sea =
        properties->water.sea != LOAM_SEA_NONE && (properties->water.sea != LOAM_SEA_AUTO || !found->placed->is_tilted);
    return has_sea ? properties->look.sea_level - found->height : 0;
}

loam_water_sample loam_water_sample_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    asking ask;
    if (!asking_begin(&ask, world, handle)) {
        return (loam_water_sample){LOAM_FAILED, NAN};
    }
    found_ground found;
    const loam_status status = lm_find_ground(&ask, (loam_vec2){x, z}, false, &found);
    const double depth = loam_has_ground(status) ? fmax(depth_in_cell(&found.place), depth_of_sea(&found)) : NAN;
    asking_end(&ask);
    return (loam_water_sample){status, depth};
}

double loam_water_depth_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return loam_water_sample_at(world, handle, x, z).depth;
}
