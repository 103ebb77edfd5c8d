// A tile is what the GPU holds of one chunk, at any level: a texel for each sample.
#pragma once

#include "render/scene.h"

enum {
    TILE_SIDE = LOAM_CHUNK_CELLS + 1,
    TILE_TEXELS = TILE_SIDE * TILE_SIDE,
    TILE_LAYERS = 8
};

typedef struct tile_facts {
    bool has_holes, has_water, has_turf;
    uint8_t palette[TILE_LAYERS]; ///< The layer that each of its weights stands for.
} tile_facts;

typedef struct tile_texels {
    float heights[TILE_TEXELS];
    /// Ten bits each of the normal's x and z and of how hollow the ground is; two that cut the cell which starts here.
    uint32_t surface[TILE_TEXELS];
    uint8_t weights[2][TILE_TEXELS][4];
    uint16_t depths[TILE_TEXELS];    ///< Of lakes and rivers, as 16-bit floats. Negative on dry ground.
    int8_t currents[TILE_TEXELS][2]; ///< The way that water runs, along x and z.
} tile_texels;

enum {
    APRON_SIDE = TILE_SIDE + 2,
    APRON_SAMPLES = APRON_SIDE * APRON_SIDE
};

/// A tile in the making, with the samples that it is made from: its own, and one more all round.
typedef struct tile_work {
    tile_texels texels;
    tile_facts facts;
    uint64_t hash;
    float heights[APRON_SAMPLES], levels[APRON_SAMPLES];
    uint8_t holes[APRON_SAMPLES];
    loam_layer_mix mixes[TILE_TEXELS];
    float x[APRON_SIDE], z[APRON_SIDE]; ///< Metres from the tile's corner.
} tile_work;

bool lm_tile_make(const loam_world *world, const scene_terrain *land, loam_chunk_key key, tile_work *work,
                  loam_error *error);
