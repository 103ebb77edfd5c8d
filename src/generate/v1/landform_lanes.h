// The steps of a landform at one point a lane, for kernels. landform_kernel.c holds the larger ones.
#pragma once

#include "generate/noise/noise_lanes.h"
#include "generate/v1/landform.h"

/// The bedrock. Only with `fine` does it have all its octaves.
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

/// Stripes that cross `wave`, given in turns a lattice cell, as the cosine (x) and sine (z) of their phase. Each
/// lattice point starts its own, so they fork and fade where those disagree (Tricard et al., "Procedural Phasor
/// Noise", 2019). The lattice may be read at turned places; `wave` must then be turned too.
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

VECTOR_FUNCTION planar turn_planar(planar v)
{
    return (planar){v.x * 0.8f + v.z * 0.6f, v.z * 0.8f - v.x * 0.6f};
}

/// The angle of a vector, from -0.5 to 0.5 turns.
VECTOR_FUNCTION floats turns_of(planar v)
{
    const floats x = floats_abs(v.x), z = floats_abs(v.z);
    const floats t = (z - x) / (x + z + 1e-20f), square = t * t;
    const floats quarter = 0.125f + t * (0.15842f + square * (-0.04595f + square * 0.01253f));
    const floats half = floats_select(v.x < 0, 0.5f - quarter, quarter);
    return floats_select(v.z < 0, -half, half);
}
