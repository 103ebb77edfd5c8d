// Volumetric clouds. They are ray marched into a panorama, which the sky and the water then read. The panorama is cut
// into sectors: only those in view are drawn, and as the clouds drift one is redrawn in each frame.
#pragma once

#include "render/gpu/render_context.h"

enum {
    CLOUD_SECTORS = 64
};

/// The time, cloud cover and sun that a sector was drawn with.
typedef struct cloud_sector {
    bool is_made;
    double time, cover;
    loam_vec3 sun;
} cloud_sector;

typedef struct cloud_state {
    texture billows; ///< The 3D noise that shapes the clouds.
    texture panorama;
    GLuint framebuffer;
    cloud_sector sectors[CLOUD_SECTORS];
} cloud_state;

/// Redraws the sectors that are due. The frame block must be written first. It may change the framebuffer and the
/// viewport.
bool lm_clouds_update(cloud_state *clouds, const render_context *context, const pass_view *view, loam_error *error);

void lm_clouds_free(cloud_state *clouds, const gl_api *gl);
