// The renderer's parts, and what its passes ask of each other.
#pragma once

#include "base/memory.h"
#include "render/gpu/programs.h"
#include "render/materials/colormaps.h"
#include "render/materials/materials.h"
#include "render/scene/decals.h"
#include "render/shadows/canopy.h"
#include "render/shadows/cascades.h"
#include "render/shadows/occlusion_maps.h"
#include "render/sky/atmosphere.h"
#include "render/sky/clouds.h"
#include "render/terrain/patch_draw.h"
#include "render/terrain/patch_lod.h"
#include "render/terrain/tile_cache.h"
#include "render/terrain/voxel_draw.h"
#include "render/vegetation/grass.h"
#include "render/vegetation/scatter.h"
#include "render/water/planar_reflection.h"

struct loam_renderer {
    loam_renderer_desc desc;
    gl_api gl;
    scene scene;
    double aspect, pixels_per_radian; ///< Of the last picture.
    program_set programs;
    GLuint frame_block, terrain_block, empty_vertex_array;
    texture noise;
    atmosphere air;
    relief relief;
    cascade_set cascades;
    canopy canopy;
    cloudscape clouds;
    mirror mirror;
    tile_cache tiles;
    patch_selection selection;
    ground_state ground;
    voxel_state voxels;
    material_set materials;
    colormap *colormaps;
    grass_state grass;
    scatter_state scatter;
    bool has_drawn_lakes, has_light, is_multisampled, has_alpha;
    loam_renderer_stats stats;
};

static inline bool shows_lakes(const scene *shown, const scene_terrain *land)
{
    return scene_has(shown, LOAM_PASS_WATER) && land->properties.water.inland;
}

/// lm_reserve that keeps the array where it fails.
#define RESERVE(allocator, items, capacity, needed, error)                                                             \
    keep_reserved(&(items), lm_reserve(allocator, items, &(capacity), needed, sizeof *(items), error))

static inline bool keep_reserved(void *items, void *reserved)
{
    if (reserved) {
        memcpy(items, &reserved, sizeof reserved);
    }
    return reserved != NULL;
}

// passes.c

bool lm_draw_frame(loam_renderer *renderer, const gl_state *host, loam_error *error);
bool lm_draw_casters(loam_renderer *renderer, const pass_view *view, loam_error *error);

/// Puts each texture on its unit, and each uniform block on its binding.
void lm_bind_resources(const loam_renderer *renderer);
void lm_bind_light(const loam_renderer *renderer, uint32_t first_unit, uint32_t binding);

// uniforms.c

/// Depth passes read nothing of it, but GL wants it to have its size.
void lm_clear_frame_block(const loam_renderer *renderer);
void lm_write_frame_block(const loam_renderer *renderer, bool for_mirror);

/// Layers and decals are left out unless `is_coloured`.
void lm_write_terrain_block(const loam_renderer *renderer, const scene_terrain *land, bool is_coloured);
