// The roof map: a depth map of the ground round the eye, seen from straight above. voxel.vert uses it for ambient
// occlusion in caves, since it tells a point under a roof from one in an open pit.
#pragma once

#include "render/terrain/voxel_meshes.h"

/// Metres along the map's side.
#define ROOF_WIDTH 384.0

typedef struct roof_map {
    texture depths;
    GLuint framebuffer;
    loam_vec3 centre;
    uint64_t hash; ///< Of what it shows, or 0 where it is not in use.
} roof_map;

/// Returns whether the map must be drawn again. If so its framebuffer is bound and cleared, and the caller draws the
/// ground's depth with `view`.
bool lm_roof_map_begin(roof_map *roofs, const voxel_state *voxels, const render_context *context, pass_view *view);

/// For when that drawing has failed.
static inline void roof_map_discard(roof_map *roofs)
{
    roofs->hash = 0;
}

void lm_roof_map_free(roof_map *roofs, const gl_api *gl);
