// Running a heightfield tool over its samples, a row at a time.
#pragma once

#include "base/maths/window.h"
#include "tools/target.h"
#include "tools/tool.h"

/// Up to CHUNK_SIDE samples along x, with the target's weight at each.
typedef struct tool_row {
    const tool_call *call;
    int64_t x, z;
    int32_t count;
    float *weights; ///< The row's own copy, which it may change.
    float *heights;
    height_chunk *ground;
    int32_t first; ///< The index of the first sample in each of the chunk's full planes.
    loam_extent chunk_end;
} tool_row;

/// Like an edit_kernel, it may run on any thread, and must treat a sample alike in whatever row it comes.
typedef bool row_kernel(const void *context, const tool_row *row, loam_error *error);

/// `channels` is a mask of those that the kernel writes besides the heights.
bool lm_edit_rows(const tool_call *call, uint32_t channels, row_kernel *kernel, const void *context, loam_error *error);

/// For a tool with its own edit_kernel: row `z` of a tile. `weights` has room for CHUNK_SIDE.
tool_row lm_tile_row(const tool_call *call, const edit_tile *tile, int32_t z, float *weights);

static inline void *row_items(const tool_row *row, loam_channel channel)
{
    return (char *)row->ground->planes[channel] + (size_t)row->first * lm_channels[channel].item_size;
}

/// A weight up to this covers its sample, but moves nothing.
#define LEAST_WEIGHT 1e-20f

/// Exactly `from` at a weight of 0, and exactly `to` at 1.
static inline float move_towards(float from, float to, float weight)
{
    return weight >= 1 ? to : weight > LEAST_WEIGHT ? from + (to - from) * weight : from;
}

/// Where a row's samples lie.
void lm_row_places(const tool_row *row, loam_vec2 *places);

/// Heights from before this edit, with NaN in holes and off the terrain. `holes` is room to work in, a byte a sample.
bool lm_read_ground(const tool_call *call, loam_window window, float *heights, uint8_t *holes, loam_error *error);

/// Brings new heights into a row by its weights.
void lm_row_blend(const tool_row *row, const float *heights, loam_blend mode);

/// The ground's height at a local place as the draft has it, on its triangles. Clamps, and looks through holes.
bool lm_draft_height(const draft *edit, const terrain *land, loam_vec2 place, double *height, loam_error *error);
