// Making heightfields from the caller's own heights, and reading and writing their samples.
//
// A sample is a grid point, and a cell is the square between four samples. Each cell is two triangles, split from
// sample (x + 1, z) to (x, z + 1). A cell that touches a hole sample has no ground. Heights here are terrain-local
// metres.
#ifndef LOAM_HEIGHTFIELD_H
#define LOAM_HEIGHTFIELD_H

#include "base.h"
#include "biomes.h"
#include "fields.h"
#include "hooks.h"
#include "terrain.h"

/// The most samples along a side of bounded land.
#define LOAM_MAX_SAMPLES 1048577
/// The most samples in all.
#define LOAM_MAX_AREA 17180131329
/// Heights lie within this many metres of zero.
#define LOAM_MAX_HEIGHT 1e7

/// Supplies one row of heights. Rows are asked for once each, from 0 up, on the caller's thread.
typedef bool loam_row_function(void *context, int32_t row, float *heights, loam_error *error);

typedef struct loam_heightfield_desc {
    uint32_t struct_size;
    loam_extent samples; ///< At least 2 each way.
    loam_vec2 cell;      ///< Metres between samples. The default is 1.
    loam_vec2 corner;    ///< Local x and z of sample (0, 0). NaN, the default, centres the terrain.
    bool wrap;           ///< Makes a torus.
    bool nan_is_hole;    ///< A height of NaN makes a hole sample. By default it is an error.
    /// Give at most one of these three. With none the ground is level at 0. They are used during the call only.
    const float *heights;
    loam_height_function *function;
    loam_row_function *rows;
    void *context;                     ///< For `function` or `rows`.
    const loam_properties *properties; ///< NULL for the defaults.
    const loam_biome_region *regions;  ///< The initial biome regions, which get ids from 1 up.
    int32_t region_count;
} loam_heightfield_desc;

LOAM_API void loam_heightfield_desc_init(loam_heightfield_desc *desc, size_t size);
LOAM_API const loam_fields *loam_heightfield_fields(void);

static inline loam_heightfield_desc loam_heightfield_defaults(void)
{
    loam_heightfield_desc desc;
    loam_heightfield_desc_init(&desc, sizeof desc);
    return desc;
}

/// Adds a terrain that keeps every height exactly. Returns a handle with id 0 on failure.
LOAM_API loam_terrain loam_heightfield_create(loam_world *world, const loam_heightfield_desc *desc, loam_error *error);

/// Replaces a terrain by one with another number or spacing of samples, as one undo step. Returns the resulting handle,
/// or id 0 on failure. Nothing is resampled: each sample keeps its index and all its channels, new ground repeats the
/// edge, and a new spacing stretches the land about its local origin. The generator's settings are forgotten. If
/// `properties` is NULL, the terrain keeps its own.
LOAM_API loam_terrain loam_heightfield_resize(loam_world *world, loam_terrain terrain, loam_extent samples,
                                              loam_vec2 cell, const loam_properties *properties, loam_error *error);

/// Copies width x depth heights out. The window may reach past the terrain: bounded land repeats its edge, and a
/// torus wraps. A hole sample keeps a height like any other.
LOAM_API bool loam_read_heights(const loam_world *world, loam_terrain terrain, loam_window window, float *heights,
                                loam_error *error);

/// Replaces width x depth heights, all or none. On bounded land the window must lie inside.
LOAM_API bool loam_write_heights(loam_world *world, loam_terrain terrain, loam_window window, const float *heights,
                                 loam_error *error);

typedef enum loam_channel {
    LOAM_CHANNEL_HEIGHT,   ///< float
    LOAM_CHANNEL_HOLE,     ///< uint8_t: 0, or at a hole sample one or both of LOAM_HOLE_CUT and LOAM_HOLE_MOUTH.
    LOAM_CHANNEL_WATER,    ///< float: the level of a river or lake, or LOAM_DRY. The sea is not in it.
    LOAM_CHANNEL_FLOW,     ///< uint8_t: flow accumulation, as 8 log2(m^2 that drain through). Kept every 4th sample.
    LOAM_CHANNEL_SEDIMENT, ///< uint8_t: how much loose ground has settled here. Kept every 4th sample.
    LOAM_CHANNEL_PAINT,    ///< loam_layer_mix, whose weights add up to at most 255. The layer rules share the rest.
    LOAM_CHANNEL_CLEARED,  ///< uint32_t: bit n is set where scatter rule n is cleared from around this sample.
} loam_channel;

#define LOAM_HOLE_CUT 1   ///< There is nothing there.
#define LOAM_HOLE_MOUTH 2 ///< The terrain's caves have the ground there.

/// The splat weights of one sample: up to four ground layers, heaviest first. Unused slots have id 0 and weight 0.
typedef struct loam_layer_mix {
    uint8_t ids[4];
    uint8_t weights[4];
} loam_layer_mix;

/// Replaces the paint of width x depth samples, as loam_write_heights does their heights.
LOAM_API bool loam_write_paint(loam_world *world, loam_terrain terrain, loam_window window, const loam_layer_mix *paint,
                               loam_error *error);

/// Supplies the next window to write and its samples, which must stay valid until the next call. A width of 0 ends the
/// edit. The function may read the terrain, which is still unchanged, but must not change the world.
typedef bool loam_window_function(void *context, loam_window *window, const void **samples, loam_error *error);

/// Replaces heights or paint a window at a time, for more than fits in memory. It is one edit: all or none.
LOAM_API bool loam_write_windows(loam_world *world, loam_terrain terrain, loam_channel channel,
                                 loam_window_function *next, void *context, loam_error *error);

/// The water level where there is no water.
#define LOAM_DRY (-3.0e38f)

/// As loam_read_heights, for any channel and level of detail. The window is in that level's samples: its sample i is
/// the terrain's sample i * 2^level, clamped to the last sample (on a torus, to the seam). On endless land, the coarse
/// levels of unedited ground leave out detail that is too fine for them.
LOAM_API bool loam_read_samples(const loam_world *world, loam_terrain terrain, loam_channel channel, int32_t level,
                                loam_window window, void *samples, loam_error *error);

/// Returns the dirty rectangle: a part of `window` that holds every sample which has changed, in any channel, after
/// revision `since`. Its width is 0 if none has. It is tight for the last hundred or so brush dabs, and covers whole
/// chunks for older changes. It never waits for ground. With invalid arguments it returns the whole window.
LOAM_API loam_window loam_changed_samples(const loam_world *world, loam_terrain terrain, int32_t level,
                                          loam_window window, uint64_t since);

#endif
