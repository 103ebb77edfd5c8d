// The smooth tool, which blurs the heights. Its form for voxel terrain is in smooth_voxels.c.
#include "tools/voxel_rows.h"

#include <assert.h>

enum {
    LONGEST_REACH = 8,
    WIDEST = CHUNK_SIDE + 2 * LONGEST_REACH
};

static const loam_field fields[] = {
    {NUMBER_FIELD(loam_smooth_tool, strength, 0, 1), .initial = {0.5}, .help = "How far to move towards the average"},
    {INT_FIELD(loam_smooth_tool, reach, 1, LONGEST_REACH), .initial = {1},
     .help = "How many samples each way are averaged"},
};

static const loam_fields table = OPTIONS_TABLE(loam_smooth_tool, fields);

/// A tile's heights from before the edit, with `rim` more samples each way. Holes, and samples off the terrain, are
/// NaN.
typedef struct padded_tile {
    int32_t rim, pitch;
    float heights[WIDEST * WIDEST];
} padded_tile;

// A tent filter. Neighbours count in opposite pairs, and only where both exist, so that level ground or a ramp stays as
// it is at an edge or beside a hole.
static void smooth_row(const tool_row *row, const padded_tile *near, const float *middle, float strength)
{
    const int32_t reach = near->rim;
    float pull[CHUNK_SIDE] = {0};
    for (int32_t down = 0; down <= reach; down++) {
        for (int32_t across = down ? -reach : 1; across <= reach; across++) {
            const float share = (float)((reach + 1 - down) * (reach + 1 - MAX(across, -across)));
            const int32_t offset = down * near->pitch + across;
            for (int32_t i = 0; i < row->count; i++) {
                const float bend = (middle[i + offset] - middle[i]) + (middle[i - offset] - middle[i]);
                pull[i] += share * (isnan(bend) ? 0 : bend);
            }
        }
    }
    const int32_t side = (reach + 1) * (reach + 1);
    const float scale = strength / (float)(side * side);
    for (int32_t i = 0; i < row->count; i++) {
        const float weight = row->weights[i] > LEAST_WEIGHT ? row->weights[i] : 0;
        row->heights[i] += pull[i] * scale * weight;
    }
}

static bool smooth_tile(const void *context, const edit_tile *tile, loam_error *error)
{
    const tool_call *call = context;
    const loam_smooth_tool *desc = call->desc;
    const loam_window window = window_widened(tile->window, desc->reach);
    padded_tile near;
    near.rim = desc->reach;
    near.pitch = window.width;
    uint8_t holes[WIDEST * WIDEST];
    assert(window.width <= WIDEST && window.depth <= WIDEST);
    if (!lm_read_ground(call, window, near.heights, holes, error)) {
        return false;
    }
    for (int32_t z = 0; z < tile->window.depth; z++) {
        float weights[CHUNK_SIDE];
        const tool_row row = lm_tile_row(call, tile, z, weights);
        smooth_row(&row, &near, near.heights + (z + near.rim) * near.pitch + near.rim, (float)desc->strength);
    }
    return true;
}

static bool run(const tool_call *call, loam_error *error)
{
    const edit_recipe recipe = {.kernel = smooth_tile, .context = call};
    return lm_samples_edit(call->edit, call->land, call->window, &recipe, error);
}

const tool lm_smooth_tool = {
    {"smooth", "Even out bumps and steps", HEIGHTFIELDS | VOXELS, ANY_TARGET, .fields = &table},
    .run = {[LOAM_KIND_HEIGHTFIELD] = run, [LOAM_KIND_VOXEL] = lm_smooth_voxels}};
