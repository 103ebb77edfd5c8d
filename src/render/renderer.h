// The whole renderer. Only the files in this folder see it: each subfolder's code gets its own state and the
// render_context. renderer.c has the public calls, passes.c the order of a frame, and uniforms.c the uniform blocks.
#pragma once

#include "render/materials/materials.h"
#include "render/shadows/canopy.h"
#include "render/shadows/cascades.h"
#include "render/shadows/occlusion_maps.h"
#include "render/sky/atmosphere.h"
#include "render/sky/clouds.h"
#include "render/terrain/patch_draw.h"
#include "render/terrain/roof_map.h"
#include "render/vegetation/grass.h"
#include "render/vegetation/scatter.h"

struct loam_renderer {
    loam_renderer_desc desc;
    render_context context; ///< Points at the next five members.
    gl_api gl;
    program_set programs;
    scene scene;
    loam_renderer_stats stats;
    texture noise;

    GLuint frame_block, terrain_block;
    bool has_light; ///< Whether a frame has written the frame block, so that the host can use it.

    // materials/
    material_set materials;
    colormap *colormaps;
    // terrain/
    patch_state patches;
    voxel_state voxels;
    roof_map roofs;
    // vegetation/
    grass_state grass;
    scatter_state scatter;
    // shadows/
    cascade_set cascades;
    occlusion_maps occlusion;
    canopy canopy;
    // sky/
    atmosphere air;
    cloud_state clouds;
    // water/
    planar_reflection reflection;
};
