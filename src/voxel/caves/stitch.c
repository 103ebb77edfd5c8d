#include "voxel/caves/stitch.h"

#include <assert.h>

// Whether the draft changes any of the heightfield's chunks that a column's roof is copied from.
static bool lies_under_change(const stitch_job *work, const key_map *changed, loam_chunk_key column)
{
    const int64_t side = work->division * CHUNK_CELLS;
    for (int32_t corner = 0; changed && corner < 4; corner++) {
        const int64_t x = (int64_t)column.x * CAVE_CHUNK_CELLS + (corner & 1 ? CAVE_CHUNK_CELLS + 2 : -2);
        const int64_t z = (int64_t)column.z * CAVE_CHUNK_CELLS + (corner & 2 ? CAVE_CHUNK_CELLS + 2 : -2);
        if (key_map_find(changed,
                         (loam_chunk_key){.x = (int32_t)floor_divide(x, side), .z = (int32_t)floor_divide(z, side)})) {
            return true;
        }
    }
    return false;
}

// The columns of cave chunks that stitching may read. They cover the changed chunks, with a margin for the mouths that
// may open there and for the roofs beside those mouths.
static loam_rect columns_in_reach(const stitch_job *work, const terrain_change *above, const terrain_change *below)
{
    loam_rect reach = EMPTY_RECT;
    const double in_chunk = (double)(work->division * CHUNK_CELLS) / CAVE_CHUNK_CELLS;
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, above ? above->chunks : NULL) {
        const loam_vec2 first = {change->key.x * in_chunk, change->key.z * in_chunk};
        reach = rect_joined(rect_joined(reach, first), (loam_vec2){first.x + in_chunk, first.z + in_chunk});
    }
    FOR_EACH_IN_MAP (change, below ? below->chunks : NULL) {
        reach = rect_joined(reach, (loam_vec2){change->key.x, change->key.z});
    }
    return rect_widened(reach, 4 + (double)((work->tile_side + 2) * work->division) / CAVE_CHUNK_CELLS);
}

// Fills in `written`, `columns` and `tiles`.
static bool list_work(stitch_job *work, loam_error *error)
{
    const terrain_change *above = lm_draft_find(work->edit, work->parent);
    const terrain_change *below = lm_draft_find(work->edit, work->caves);
    const loam_rect reach = columns_in_reach(work, above, below);
    // When undo or a delta brings removed caves back, their heightfield has no mouths left, so all are cut again.
    const bool is_everywhere =
        work->is_gone || (below && below->presence == PRESENCE_ADDED && !(above && above->presence == PRESENCE_ADDED));
    bool done = lm_list_written(work->caves, work->edit, is_everywhere ? NULL : &reach, &work->written, error);
    lm_key_list_sort(&work->written);
    for (size_t i = 0; done && i < work->written.count; i++) {
        const loam_chunk_key key = work->written.keys[i];
        if (is_everywhere || (below && key_map_find(below->chunks, key)) ||
            lies_under_change(work, above ? above->chunks : NULL, key)) {
            done = lm_key_list_add(&work->columns, (loam_chunk_key){.x = key.x, .z = key.z}, error);
        }
    }
    lm_key_list_sort(&work->columns);
    for (size_t i = 0; done && i < work->columns.count; i++) {
        const int64_t first[2] = {(int64_t)work->columns.keys[i].x * CAVE_CHUNK_CELLS,
                                  (int64_t)work->columns.keys[i].z * CAVE_CHUNK_CELLS};
        int64_t ends[2][2];
        for (int32_t end = 0; end < 4; end++) {
            const int64_t sample = nearest_sample(work, first[end / 2] + end % 2 * CAVE_CHUNK_CELLS);
            ends[end / 2][end % 2] = floor_divide(sample, work->tile_side);
        }
        done = add_window(&work->tiles,
                          (loam_window){ends[0][0], ends[1][0], (int32_t)(ends[0][1] - ends[0][0] + 1),
                                        (int32_t)(ends[1][1] - ends[1][0] + 1)},
                          error);
    }
    lm_key_list_sort(&work->tiles);
    return done;
}

bool lm_caves_stitch(draft *edit, terrain *parent, terrain *caves, bool is_gone, loam_error *error)
{
    assert(caves->parent_id == parent->id);
    const key_list none = {.allocator = &edit->world->desc.allocator};
    const int32_t division = cave_division(parent, caves);
    stitch_job work = {edit, parent, caves, is_gone, division, MAX(TILE_VOXELS / division, 1), none, none, none};
    bool done = list_work(&work, error);
    for (size_t i = 0; done && i < work.tiles.count; i++) {
        done = lm_caves_cut_mouths(&work, work.tiles.keys[i], error);
    }
    lm_key_list_sort(&work.columns);
    for (size_t i = 0; done && !is_gone && i < work.columns.count; i++) {
        done = lm_caves_update_roofs(&work, work.columns.keys[i], error);
    }
    lm_key_list_free(&work.written);
    lm_key_list_free(&work.columns);
    lm_key_list_free(&work.tiles);
    return done;
}
