// The colours of sun and sky, from light scattered in a model of the Earth's air.
#pragma once

#include "render/gpu/gl.h"

typedef struct atmosphere {
    texture table; ///< Radiance by bearing from the sun and by elevation, as light.glsl reads it.
    double sun_height;
    loam_vec3 sunlight; ///< The radiance of white ground that faces the sun.
    loam_vec3 skylight; ///< The same for white ground that faces up, from the sky alone.
} atmosphere;

/// Does nothing unless the sun has risen or sunk.
void lm_atmosphere_update(atmosphere *air, const gl_api *gl, double sun_height);
