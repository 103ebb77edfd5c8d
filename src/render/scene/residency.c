#include "render/scene/residency.h"

#include <loam/art.h>
#include <loam/assets.h>

#include "base/maths/maths.h"

enum {
    /// How many cells beyond its range a level's tiles may read: across a patch, the rest of its chunk, and a rim.
    TILE_OVERHANG = 64 + 4,
    /// Further cells that are prefetched, so that a moving viewer finds them in memory.
    LEAD = 64,
    /// The few tiles above this level are read when they are needed: there is nothing coarser to draw meanwhile.
    COARSEST_HELD_BACK = 6,
    // While this level or a coarser one is missing, terrain shadows and scatter are left out.
    FINEST_FOR_FAR_PASSES = 3
};

static bool is_pending(const scene *shown, const char *name)
{
    loam_error error;
    return loam_is_asset_name(name) && loam_asset_read(shown->world, name, NULL, 0, &error) < 0 &&
           error.code == LOAM_ERROR_PENDING;
}

void lm_skip_pending_assets(scene *shown, scene_terrain *land)
{
    loam_material *materials = land->properties.materials;
    int32_t images = 0, models = 0;
    for (int32_t i = 0; i < LOAM_MAX_LAYERS; i++) {
        images += is_pending(shown, materials[i].texture) + is_pending(shown, materials[i].normal_map);
    }
    for (int32_t i = 0; images > 0 && i < LOAM_MAX_LAYERS; i++) {
        materials[i].texture[0] = materials[i].normal_map[0] = '\0';
    }
    for (int32_t i = 0; i < LOAM_MAX_SCATTER_RULES; i++) {
        models += is_pending(shown, loam_scatter_model(&land->properties.scatter, i));
    }
    shown->frame.passes &= models > 0 ? ~(uint32_t)LOAM_PASS_SCATTER : ~0u;
    shown->pending += images + models;
}

// Whether a level is in memory within `radius` cells of the viewer. What is missing is requested. It looks all round
// and not only in view, or turning the camera would coarsen everything.
static bool disc_is_ready(const scene *shown, const scene_terrain *land, int32_t level, double radius)
{
    const loam_terrain_info *info = &land->info;
    const double widest = MAX(info->cell.x, info->cell.z);
    const loam_vec2 reach = {radius * widest / info->cell.x, radius * widest / info->cell.z};
    const double x = ldexp((land->viewer.local.x - info->corner.x) / info->cell.x, -level);
    const double z = ldexp((land->viewer.local.z - info->corner.z) / info->cell.z, -level);
    bool ready = true;
    for (int64_t row = floor_to_int(z - reach.z) & -LOAM_CHUNK_CELLS; (double)row <= z + reach.z;
         row += LOAM_CHUNK_CELLS) {
        const double gap = MAX(fabs((double)row + LOAM_CHUNK_CELLS / 2.0 - z) - LOAM_CHUNK_CELLS / 2.0, 0.0) / reach.z;
        const double half = reach.x * sqrt(MAX(1 - gap * gap, 0.0));
        // One more chunk on every side, for the rims of the outermost tiles.
        const loam_window strip = {floor_to_int(x - half) - LOAM_CHUNK_CELLS, row - 1,
                                   (int32_t)MIN(2 * half, 1e5) + 2 * LOAM_CHUNK_CELLS + 2, LOAM_CHUNK_CELLS + 3};
        ready = loam_window_is_ready(shown->world, land->handle, level, strip) && ready;
    }
    return ready;
}

// A level's tiles serve the patches of the next level, which reach twice as far.
void lm_fit_viewer_to_memory(scene *shown, scene_terrain *land, double range)
{
    const double cell = MAX(land->info.cell.x, land->info.cell.z);
    for (int32_t level = MIN(land->info.levels - 3, COARSEST_HELD_BACK); level >= 0; level--) {
        const double last_use = ldexp(2 * range * cell, level) * 1.001;
        if (land->viewer.clearance >= last_use) {
            return;
        }
        if (!disc_is_ready(shown, land, level, 2 * range + TILE_OVERHANG)) {
            land->viewer.clearance = last_use;
            shown->pending++;
            shown->arrivals++;
            // These passes read much ground of their own, so they wait until most of it is in memory.
            shown->frame.passes &=
                level >= FINEST_FOR_FAR_PASSES ? ~(uint32_t)(LOAM_PASS_RELIEF | LOAM_PASS_SCATTER) : ~0u;
            return;
        }
        disc_is_ready(shown, land, level, 2 * range + TILE_OVERHANG + LEAD);
    }
}
