// The rules that say what ground is made of. They run here alone: shaders only blend the result.
#pragma once

#include "generate/noise/noise.h"
#include "world/kind.h"
#include "world/properties/layer_mix.h"

enum {
    /// Windows are worked through in blocks that fit on the stack.
    LAYER_BLOCK = 24,
    LAYER_POINTS = 64,
    BLOCK_ROOM = LAYER_BLOCK * LAYER_BLOCK + MOST_LANES,
    RIMMED_ROOM = (LAYER_BLOCK + 2) * (LAYER_BLOCK + 2) + MOST_LANES
};

/// What the rules need of some samples. In each array but the paint, MOST_LANES zeros follow the last item.
typedef struct layer_block {
    loam_look look;
    float elevation;              ///< Of the terrain's local zero.
    float per_cell_x, per_cell_z; ///< 1 over the spacing of the samples.
    int32_t width, depth;
    float heights[RIMMED_ROOM], water[RIMMED_ROOM]; ///< These and the holes have a rim of one sample.
    uint8_t holes[RIMMED_ROOM];
    uint8_t flow[BLOCK_ROOM], sediment[BLOCK_ROOM];
    loam_layer_mix paint[BLOCK_ROOM];
    float broad[BLOCK_ROOM], fine[BLOCK_ROOM]; ///< Noise from -1 to 1, for patches.
} layer_block;

/// Writes rows that are `pitch` mixes apart.
DECLARE_KERNEL(void, lm_apply_layer_rules, (const layer_block *block, loam_layer_mix *mixes, size_t pitch));

/// What the rules need of points that lie on no grid, on dry ground. Those beyond the count are zero.
typedef struct layer_points {
    int32_t count;
    float heights[LAYER_POINTS]; ///< In the world.
    float slopes[LAYER_POINTS];
    float broad[LAYER_POINTS], fine[LAYER_POINTS];
} layer_points;

DECLARE_KERNEL(void, lm_apply_rules_to_points,
               (const loam_look *look, const layer_points *points, loam_layer_mix *mixes));

/// The noises for patches, over the indices of a terrain's samples.
void lm_patch_noises(const grid *shape, noise_field *broad, noise_field *fine);
