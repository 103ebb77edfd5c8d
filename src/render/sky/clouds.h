// Clouds are marched through as a volume, into a panorama that the sky and the water then read. It is cut into
// sectors, of which only those in view are made, and then one is made again in each frame as they drift.
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/camera.h"

enum {
    CLOUD_SECTORS = 64
};

typedef struct cloud_sector {
    bool is_made;
    double time, cover;
    loam_vec3 sun;
} cloud_sector;

typedef struct cloudscape {
    texture billows, panorama;
    GLuint framebuffer;
    cloud_sector sectors[CLOUD_SECTORS];
} cloudscape;

/// The frame's uniforms must be in place. It may change the framebuffer and the viewport.
bool lm_clouds_update(loam_renderer *renderer, const pass_view *view, loam_error *error);
void lm_clouds_free(cloudscape *clouds, const gl_api *gl);
