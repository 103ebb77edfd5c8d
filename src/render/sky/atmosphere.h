// The colours of the sun and the sky, computed on the CPU by atmospheric scattering.
#pragma once

#include "render/gpu/gl.h"

typedef struct atmosphere {
    texture table; ///< The sky's radiance by bearing from the sun and by elevation, for loam_sky in light.glsl.
    double sun_height;
    loam_vec3 sunlight; ///< The radiance of white ground that faces the sun.
    loam_vec3 skylight; ///< The same for white ground that faces up, from the sky alone.
} atmosphere;

/// Computes the table and the colours again if the sun's height, in degrees, has changed.
void lm_atmosphere_update(atmosphere *air, const gl_api *gl, double sun_height);
