// A generated terrain in a world of its own, with its heights at hand.
#pragma once

#include "support/plain.h"

typedef struct made_land {
    loam_world *world;
    loam_terrain terrain;
    loam_terrain_info info;
    loam_window window; ///< All of land that has an end; on endless land, 257 samples a side about the origin.
    float *heights;
} made_land;

/// Settings for a square of land whose height is in the usual proportion to its side.
loam_generate_desc land_of(loam_shape shape, double side);

made_land make_land(const loam_generate_desc *desc);
void free_land(made_land *land);

/// A channel of floats over a window, to be freed.
float *read_floats(const loam_world *world, loam_terrain terrain, loam_channel channel, loam_window window);

static inline float height_of(const made_land *land, int32_t x, int32_t z)
{
    return land->heights[z * land->window.width + x];
}

/// How far a sample stands from the middle of its neighbours along x and along z.
static inline double bend_at(const made_land *land, int32_t x, int32_t z)
{
    const double twice = 2.0 * height_of(land, x, z);
    return fabs(height_of(land, x - 1, z) + height_of(land, x + 1, z) - twice) +
           fabs(height_of(land, x, z - 1) + height_of(land, x, z + 1) - twice);
}
