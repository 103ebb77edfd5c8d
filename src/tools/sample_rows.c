#include "tools/sample_rows.h"

#include "heightfield/query/surface.h"

#include <assert.h>

const char *const lm_blend_names[] = {"add", "replace", "min", "max", NULL};

typedef struct row_edit {
    const tool_call *call;
    row_kernel *kernel;
    const void *context;
} row_edit;

tool_row lm_tile_row(const tool_call *call, const edit_tile *tile, int32_t z, float *weights)
{
    assert(z >= 0 && z < tile->window.depth && tile->window.width <= CHUNK_SIDE);
    const int32_t first = tile->first + z * CHUNK_SIDE;
    const loam_window window = tile->window;
    lm_target_weights(&call->target, &call->land->grid, window.x, window.z + z, window.width, weights);
    return (tool_row){.call = call,
                      .x = window.x,
                      .z = window.z + z,
                      .count = window.width,
                      .weights = weights,
                      .heights = tile->ground->heights + first,
                      .ground = tile->ground,
                      .first = first,
                      .chunk_end = tile->chunk_end};
}

static bool edit_tile_rows(const void *context, const edit_tile *tile, loam_error *error)
{
    const row_edit *work = context;
    for (int32_t z = 0; z < tile->window.depth; z++) {
        float weights[CHUNK_SIDE];
        const tool_row row = lm_tile_row(work->call, tile, z, weights);
        if (!work->kernel(work->context, &row, error)) {
            return false;
        }
    }
    return true;
}

bool lm_edit_rows(const tool_call *call, uint32_t channels, row_kernel *kernel, const void *context, loam_error *error)
{
    const row_edit work = {call, kernel, context};
    const edit_recipe recipe = {.kernel = edit_tile_rows, .context = &work, .channels = channels};
    return lm_samples_edit(call->edit, call->land, call->window, &recipe, error);
}

void lm_row_places(const tool_row *row, loam_vec2 *places)
{
    for (int32_t i = 0; i < row->count; i++) {
        places[i] = sample_place(&row->call->land->grid, row->x + i, row->z);
    }
}

bool lm_read_ground(const tool_call *call, loam_window window, float *heights, uint8_t *holes, loam_error *error)
{
    if (!lm_samples_read(call->land, call->edit, LOAM_CHANNEL_HEIGHT, 0, window, heights, error) ||
        !lm_samples_missing(call->land, call->edit, 0, window, holes, error)) {
        return false;
    }
    for (int32_t i = 0; i < window.width * window.depth; i++) {
        heights[i] = holes[i] ? NAN : heights[i];
    }
    return true;
}

// Where new ground has a weight of a half or more, the old water level, flow and sediment no longer apply.
static void reset_water_channels(const tool_row *row)
{
    const int32_t span = 1 << COARSE_SHIFT;
    const int32_t z = row->first / CHUNK_SIDE;
    const loam_extent end = row->chunk_end;
    float *water = row->ground->planes[LOAM_CHANNEL_WATER];
    for (int32_t i = 0; i < row->count; i++) {
        const int32_t x = row->first % CHUNK_SIDE + i;
        if (row->weights[i] < 0.5f) {
            continue;
        }
        if (water) {
            water[row->first + i] = LOAM_DRY;
        }
        // A terrain's last coarse sample may lie beyond its edge. It is then reset along with the sample on the edge.
        const bool is_edge_x = x == end.x;
        const bool is_edge_z = z == end.z;
        for (loam_channel channel = LOAM_CHANNEL_FLOW; channel <= LOAM_CHANNEL_SEDIMENT; channel++) {
            uint8_t *coarse = row->ground->planes[channel];
            if (coarse && (x % span == 0 || is_edge_x) && (z % span == 0 || is_edge_z)) {
                coarse[(z + span - 1) / span * channel_side(channel) + (x + span - 1) / span] = 0;
            }
        }
    }
}

void lm_row_blend(const tool_row *row, const float *heights, loam_blend mode)
{
    for (int32_t i = 0; i < row->count; i++) {
        const float old = row->heights[i];
        const float bounded = mode == LOAM_BLEND_MIN ? MIN(old, heights[i]) : MAX(old, heights[i]);
        const float wanted = mode == LOAM_BLEND_ADD       ? old + heights[i]
                             : mode == LOAM_BLEND_REPLACE ? heights[i]
                                                          : bounded;
        row->heights[i] = move_towards(old, wanted, row->weights[i]);
    }
    if (mode == LOAM_BLEND_REPLACE) {
        reset_water_channels(row);
    }
}

bool lm_draft_height(const draft *edit, const terrain *land, loam_vec2 place, double *height, loam_error *error)
{
    cell_place found;
    if (!isfinite(place.x + place.z) || !locate_cell(&land->grid, place.x, place.z, true, &found)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "there is no ground to follow so far away");
    }
    float corners[4];
    if (!lm_samples_read(land, edit, LOAM_CHANNEL_HEIGHT, 0, (loam_window){found.x, found.z, 2, 2}, corners, error)) {
        return false;
    }
    const float cell[CHUNK_SIDE + 2] = {corners[0], corners[1], [CHUNK_SIDE] = corners[2], corners[3]};
    *height = height_in_cell(cell, found.u, found.v);
    return true;
}
