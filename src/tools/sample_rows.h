// Running a heightfield tool over its samples, a row at a time.
#pragma once

#include "base/maths/window.h"
#include "tools/target.h"
#include "tools/tool.h"

#include <assert.h>

/// Up to CHUNK_SIDE samples along x, with the target's weight at each.
typedef struct tool_row {
    const tool_call *call;
    int64_t x, z;
    int32_t count;
    float *weights; ///< The kernel may change these.
    float *heights;
    height_chunk *ground;
    int32_t first;         ///< The index of the row's first sample in each of the chunk's full-resolution planes.
    loam_extent chunk_end; ///< The chunk's last column and row that lie on the terrain.
} tool_row;

/// Edits one row. It may run on any thread. Neighbouring chunks each hold their shared samples, so a sample's result
/// must not depend on the row that it comes in.
typedef bool row_kernel(const void *context, const tool_row *row, loam_error *error);

/// Runs a kernel on each row of the call's window. `channels` is a mask of those that it writes besides the heights.
bool lm_edit_rows(const tool_call *call, uint32_t channels, row_kernel *kernel, const void *context, loam_error *error);

/// For a tool with its own edit_kernel: row `z` of a tile. `weights` has room for CHUNK_SIDE.
tool_row lm_tile_row(const tool_call *call, const edit_tile *tile, int32_t z, float *weights);

/// The row's values in a full-resolution channel, which must be among those that the edit writes.
static inline void *row_items(const tool_row *row, loam_channel channel)
{
    assert(row->ground->planes[channel] && lm_channels[channel].shift == 0);
    return (char *)row->ground->planes[channel] + (size_t)row->first * lm_channels[channel].item_size;
}

/// A sample whose weight is above 0 but at most this counts as inside the target, and is not moved.
#define LEAST_WEIGHT 1e-20f

/// Linear interpolation that gives exactly `from` at a weight of 0, and exactly `to` at 1.
static inline float move_towards(float from, float to, float weight)
{
    return weight >= 1 ? to : weight > LEAST_WEIGHT ? from + (to - from) * weight : from;
}

/// Writes the local position of each of a row's samples.
void lm_row_places(const tool_row *row, loam_vec2 *places);

/// Reads the heights from before this edit, with NaN in holes and off the terrain. `holes` is scratch space of one byte
/// a sample.
bool lm_read_ground(const tool_call *call, loam_window window, float *heights, uint8_t *holes, loam_error *error);

/// Blends new heights into a row, by the row's weights.
void lm_row_blend(const tool_row *row, const float *heights, loam_blend mode);

/// The height at a local place, on the ground's triangles as the draft would leave them. `edit` may be NULL. It clamps
/// to the terrain's edges, and ignores holes.
bool lm_draft_height(const draft *edit, const terrain *land, loam_vec2 place, double *height, loam_error *error);
