// Colours, random numbers, gradient noise and Voronoi cells for painting textures that tile. Coordinates run from 0 to
// 1, and wrap.
#pragma once

#include <loam/base.h>

typedef struct paint {
    float red, green, blue;
} paint;

static inline paint paint_mix(paint from, paint to, float share)
{
    return (paint){from.red + (to.red - from.red) * share, from.green + (to.green - from.green) * share,
                   from.blue + (to.blue - from.blue) * share};
}

static inline paint paint_scale(paint scaled, float factor)
{
    return (paint){scaled.red * factor, scaled.green * factor, scaled.blue * factor};
}

static inline float smooth_step(float from, float to, float value)
{
    const float share = (value - from) / (to - from), held = share < 0 ? 0 : share > 1 ? 1 : share;
    return held * held * (3 - 2 * held);
}

/// Advances a random generator, and returns a number from `low` up to `high`.
static inline float random_in_range(uint64_t *seed, float low, float high)
{
    *seed = *seed * 0xd1342543de82ef95u + 1;
    return low + (high - low) * (float)(*seed >> 40) * 0x1p-24f;
}

typedef struct octaves {
    int32_t cycles; ///< Of the first octave, across the texture. A power of two.
    int32_t count;
    float gain;
    uint32_t seed;
} octaves;

/// Fills side x side values with gradient noise, of mean 0 and standard deviation 1. `side` is a power of two.
void lm_paint_noise(float *values, int32_t side, octaves sum);

/// Where a place lies in its Voronoi cell, whose site is the nearest point of a jittered lattice.
typedef struct voronoi_cell {
    float x, z;   ///< The offset from the site, in lattice steps.
    float border; ///< How much farther the second nearest site is. 0 on the cell's border.
    uint64_t seed;
} voronoi_cell;

/// A jittered lattice, with a cache of the nine sites round the last query. Set `size` and `seed`, and leave the rest
/// zero.
typedef struct voronoi_lattice {
    loam_extent size;
    uint32_t seed;
    loam_extent cell;
    voronoi_cell around[9];
} voronoi_lattice;

voronoi_cell lm_voronoi_at(voronoi_lattice *lattice, float x, float z);
