// The layer rules: what the ground is made of (the splat weights), given its height, slope, water and paint.
// They run only here, on the CPU. Shaders just blend the result.
//
// Scatter and games depend on the layers, so a released version never changes its output. A terrain's `look.version`
// picks one. To add a version, fill in a layer_rules in a folder of its own, list it in versions.c, and raise
// LOAM_LAYERS_VERSION.
#pragma once

#include "generate/noise/noise.h"
#include "world/kind.h"
#include "world/properties/layer_mix.h"

#include <assert.h>

enum {
    /// Samples along the side of a block. A window is worked through in blocks, which fit on the stack.
    LAYER_BLOCK = 24,
    LAYER_POINTS = 64,
    BLOCK_ROOM = LAYER_BLOCK * LAYER_BLOCK + MOST_LANES,
    RIMMED_ROOM = (LAYER_BLOCK + 2) * (LAYER_BLOCK + 2) + MOST_LANES
};

/// The rules' input for a block of a heightfield's samples. In each array but the paint, MOST_LANES zeros follow the
/// last item, because kernels read whole vectors.
typedef struct layer_block {
    loam_look look;
    float elevation;              ///< The world height of the terrain's local zero.
    float per_cell_x, per_cell_z; ///< 1 over the spacing of the samples.
    int32_t width, depth;
    float heights[RIMMED_ROOM], water[RIMMED_ROOM]; ///< These and the holes have a rim of one sample.
    uint8_t holes[RIMMED_ROOM];
    uint8_t flow[BLOCK_ROOM], sediment[BLOCK_ROOM];
    loam_layer_mix paint[BLOCK_ROOM];
    float broad[BLOCK_ROOM], fine[BLOCK_ROOM]; ///< The two patch noises, from -1 to 1.
} layer_block;

/// The rules' input for points on dry ground that lie on no grid, such as a voxel mesh's vertices. Items beyond the
/// count are zero.
typedef struct layer_points {
    int32_t count;
    float heights[LAYER_POINTS]; ///< In the world.
    float slopes[LAYER_POINTS];  ///< As 1 - normal.y.
    float broad[LAYER_POINTS], fine[LAYER_POINTS];
} layer_points;

/// What shows on a voxel surface that lies under the open ground.
typedef struct dug_layers {
    float share;        ///< How much of the open ground's layers is replaced, from 0 to 1.
    float rock, gravel; ///< Their shares of the replacement. The rest is dirt.
} dug_layers;

/// One version of the rules.
typedef struct layer_rules {
    /// Prepares the noises that break the layers into patches. They are read at the indices of a terrain's samples.
    void (*prepare_noise)(const grid *shape, noise_field *broad, noise_field *fine);
    /// Writes rows that are `pitch` mixes apart.
    void (*apply_to_block)(const layer_block *block, loam_layer_mix *mixes, size_t pitch);
    void (*apply_to_points)(const loam_look *look, const layer_points *points, loam_layer_mix *mixes);
    /// For a point `depth` metres under open ground whose layers are `open`. `fine` is the fine noise there.
    dug_layers (*dig)(loam_layer_mix open, float depth, float normal_y, float fine);
} layer_rules;

/// Version n is at index n - 1.
extern const layer_rules *const lm_layer_rule_versions[];

/// `look` is that of a terrain, and so has been checked.
static inline const layer_rules *layer_rules_of(const loam_look *look)
{
    assert(look->version >= 1 && lm_layer_rule_versions[look->version - 1]);
    return lm_layer_rule_versions[look->version - 1];
}
