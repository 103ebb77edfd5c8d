// Ground layers: the surface materials, such as grass or rock, and their splat weights. Rules derive the weights from
// height, slope, water, flow and sediment, and paint overrides the rules. The terrain's `look` property tunes the
// rules.
#ifndef LOAM_LAYERS_H
#define LOAM_LAYERS_H

#include "appearance.h"
#include "base.h"
#include "heightfield.h"
#include "query.h"

typedef enum loam_layer {
    LOAM_LAYER_NONE = -1, ///< There is no ground.
    LOAM_LAYER_GRASS,
    LOAM_LAYER_DIRT,
    LOAM_LAYER_ROCK,
    LOAM_LAYER_SAND,
    LOAM_LAYER_SNOW,
    LOAM_LAYER_DRY_GRASS,
    LOAM_LAYER_GRAVEL,
    LOAM_LAYER_MUD,
    LOAM_LAYER_LAST = LOAM_MAX_LAYERS - 1
} loam_layer;

/// "grass", "dirt", "rock", "sand", "snow", "dry-grass", "gravel", "mud", then "layer8" to "layer31"; else "none".
LOAM_API const char *loam_layer_name(loam_layer layer);

/// As loam_read_samples, for the layers that are drawn. The weights of each mix add up to 255.
LOAM_API bool loam_read_layers(const loam_world *world, loam_terrain terrain, int32_t level, loam_window window,
                               loam_layer_mix *mixes, loam_error *error);

/// Without ground, the dominant layer is LOAM_LAYER_NONE and the weights are 0.
typedef struct loam_layers {
    loam_status status;
    loam_layer dominant;
    float weights[LOAM_MAX_LAYERS]; ///< They add up to 1.
    uint64_t reserved[2];
} loam_layers;

/// The layers at world (x, z), blended bilinearly from the cell's four samples. It is a query like those of query.h,
/// and does not clamp to the terrain's edge.
LOAM_API loam_layers loam_layers_at(const loam_world *world, loam_terrain terrain, double x, double z);

/// The dominant layer alone, for footsteps or the grip of a tyre.
LOAM_API loam_layer loam_layer_at(const loam_world *world, loam_terrain terrain, double x, double z);

#endif
