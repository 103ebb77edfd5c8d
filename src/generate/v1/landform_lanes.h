// The steps of a landform as SIMD functions, with one point in each lane. landform_kernel.c has the larger ones.
#pragma once

#include "generate/noise/noise_lanes.h"
#include "generate/v1/landform.h"

/// The relief of the bedrock. Without `fine`, the finest octaves are left out.
floats KERNEL(lm_bedrock_lanes)(const landform *form, const places *at, bool fine);

/// The relief of the dunes that lie on the bedrock.
floats KERNEL(lm_sand_lanes)(const landform *form, const places *at);

/// The profile: metres for a relief.
floats KERNEL(lm_metres_lanes)(const landform *form, floats relief);

typedef struct planar {
    floats x, z;
} planar;

VECTOR_FUNCTION floats planar_length(planar v)
{
    return floats_sqrt(v.x * v.x + v.z * v.z);
}

/// Phasor noise (Tricard et al., "Procedural Phasor Noise", 2019): stripes whose wave vector is `wave`, in turns for
/// each lattice cell. Returns the cosine (x) and sine (z) of their phase. Each lattice point starts stripes with a
/// random phase, so they fork and fade where neighbours disagree. If `at` has been rotated, `wave` must be rotated with
/// it.
VECTOR_FUNCTION planar stripes_at(const noise_octave *octave, places at, planar wave)
{
    const lattice_span x = span_along(&octave->x, at.x, X_PRIME), z = span_along(&octave->z, at.z, Z_PRIME);
    const floats phase = x.part * wave.x + z.part * wave.z;
    planar sum = {0};
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        const bool east = corner & 1, south = corner & 2;
        const uints key = (east ? x.second : x.first) ^ ((south ? z.second : z.first) + octave->seed);
        const floats own = phase - wave.x * (float)east - wave.z * (float)south;
        const uints angle = scramble(key) + ((uints)ints_from_floats(own * 0x1p24f) << 8);
        const floats weight = (east ? x.blend : 1.0f - x.blend) * (south ? z.blend : 1.0f - z.blend) * 0x1p-60f;
        sum.x += rough_cosine(angle) * weight;
        sum.z += rough_sine(angle) * weight;
    }
    return sum;
}

/// The same rotation as rotate_places.
VECTOR_FUNCTION planar rotate_planar(planar v)
{
    return (planar){v.x * 0.8f + v.z * 0.6f, v.z * 0.8f - v.x * 0.6f};
}

/// An approximate atan2, from -0.5 to 0.5 turns.
VECTOR_FUNCTION floats turns_of(planar v)
{
    const floats x = floats_abs(v.x), z = floats_abs(v.z);
    const floats t = (z - x) / (x + z + 1e-20f), square = t * t;
    const floats quarter = 0.125f + t * (0.15842f + square * (-0.04595f + square * 0.01253f));
    const floats half = floats_select(v.x < 0, 0.5f - quarter, quarter);
    return floats_select(v.z < 0, -half, half);
}
