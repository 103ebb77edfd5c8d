// Reading a box of voxels across chunk borders, from written chunks and from the fill.
#include "base/error.h"
#include "voxel/volume.h"

#include <assert.h>

/// Samples along one axis that come from one chunk.
typedef struct run {
    int32_t chunk, offset, count;
    int32_t done; ///< How many of the box's samples come before it.
} run;

static run next_run(const sample_box *box, int32_t cells, int32_t axis, int32_t done)
{
    const int64_t index = box->first[axis] + done;
    const int32_t offset = (int32_t)(index & (cells - 1));
    return (run){(int32_t)((index - offset) / cells), offset, MIN(box->count[axis] - done, cells + 1 - offset), done};
}

typedef struct box_reader {
    reader scope;
    const terrain *land;
    const draft *edit;
    const sample_box *box;
    density_buffer to;
    loam_layer_mix *paint;
    int32_t flags;
    /// Some chunk is fill that is not in memory, so the whole box is sampled from the fill first.
    bool lacks_fill;
} box_reader;

// Finds the chunk that three runs lie in. Leaves `*rock` NULL for fill that is not in memory.
static bool find_chunk(box_reader *work, const run runs[3], const voxel_chunk **rock, loam_error *error)
{
    const terrain *land = work->land;
    const loam_chunk_key key = {runs[0].chunk, runs[1].chunk, runs[2].chunk, work->box->level};
    const terrain_change *changes = lm_draft_find(work->edit, land);
    region_slots *slots = NULL;
    if (!lm_slots_find(&work->scope, land, key, &slots, error)) {
        return false;
    }
    const bool is_edited =
        (slots && has_slot(slots->written, slot_of(key))) || (changes && key_map_find(changes->chunks, key));
    page *held = is_edited ? lm_draft_page(&work->scope, work->edit, land, key, error) : ready_page(land, key);
    const chunk *found = !held ? NULL : is_edited ? page_chunk(&work->scope, land, key, held, error) : held->chunk;
    *rock = as_voxels(found);
    work->flags |= (is_edited ? READ_EDITS : 0) | (found && (*rock)->paint ? READ_PAINT : 0);
    return found || !is_edited;
}

static void copy_part(const box_reader *work, const run runs[3], const voxel_chunk *rock)
{
    const size_t width = (size_t)runs[0].count;
    loam_layer_mix *paint = work->flags & READ_PAINT ? work->paint : NULL;
    for (int32_t y = 0; y < runs[1].count; y++) {
        for (int32_t z = 0; z < runs[2].count; z++) {
            const size_t to = (size_t)(runs[1].done + y) * work->to.layer_pitch +
                              (size_t)(runs[2].done + z) * work->to.row_pitch + (size_t)runs[0].done;
            const int32_t from =
                rock ? voxel_index(rock->side, runs[0].offset, runs[1].offset + y, runs[2].offset + z) : 0;
            if (rock) {
                memcpy(work->to.first + to, rock->densities + from, width * sizeof(float));
            }
            if (paint && rock && rock->paint) {
                memcpy(paint + to, rock->paint + from, width * sizeof *paint);
            } else if (paint) {
                memset(paint + to, 0, width * sizeof *paint);
            }
        }
    }
}

// Goes through the chunks of the box. The first pass only sets `flags` and `lacks_fill`, and the second also `copies`.
static bool visit_chunks(box_reader *work, bool copies, loam_error *error)
{
    const sample_box *box = work->box;
    const int32_t cells = work->land->grid.lattice.chunk_cells;
    run runs[3];
    for (int32_t y = 0; y < box->count[1]; y += runs[1].count) {
        runs[1] = next_run(box, cells, 1, y);
        for (int32_t z = 0; z < box->count[2]; z += runs[2].count) {
            runs[2] = next_run(box, cells, 2, z);
            for (int32_t x = 0; x < box->count[0]; x += runs[0].count) {
                runs[0] = next_run(box, cells, 0, x);
                const voxel_chunk *rock = NULL;
                if (!find_chunk(work, runs, &rock, error)) {
                    return false;
                }
                // Fill that was in memory a moment ago may have been evicted.
                if (copies && !rock && !work->lacks_fill) {
                    work->lacks_fill = true;
                    lm_volume_sample(work->land, box, work->to);
                    return visit_chunks(work, true, error);
                }
                work->lacks_fill = work->lacks_fill || !rock;
                if (copies) {
                    copy_part(work, runs, rock);
                }
            }
        }
    }
    return true;
}

int32_t lm_voxels_read(const terrain *land, const draft *edit, const sample_box *box, density_buffer to,
                       loam_layer_mix *paint, loam_error *error)
{
    assert(land->kind->is_volumetric);
    box_reader work = {
        .scope = reader_begin(land->world), .land = land, .edit = edit, .box = box, .to = to, .paint = paint};
    bool done = visit_chunks(&work, false, error);
    if (done && work.lacks_fill) {
        lm_volume_sample(land, box, to);
    }
    if (done && (!work.lacks_fill || work.flags)) {
        done = visit_chunks(&work, true, error);
    }
    reader_end(&work.scope);
    return done ? work.flags : -1;
}

static bool check_block(loam_block block, int32_t level, loam_error *error)
{
    const int64_t first[3] = {block.x, block.y, block.z};
    const int32_t count[3] = {block.width, block.height, block.depth};
    const int64_t reach = VOXEL_REACH >> level;
    for (int32_t axis = 0; axis < 3; axis++) {
        if (count[axis] < 1 || first[axis] < -reach || first[axis] > reach - count[axis]) {
            return FAIL(error, LOAM_ERROR_ARGUMENT,
                        "a block needs at least 1 sample each way, all within 2^32 of the terrain's corner");
        }
    }
    return true;
}

bool loam_read_densities(const loam_world *world, loam_terrain handle, int32_t level, loam_block block,
                         float *densities, loam_error *error)
{
    terrain *land = lm_terrain_acquire(world, handle, error);
    bool done = land && lm_terrain_is(land, LOAM_KIND_VOXEL, error) && lm_terrain_has_level(land, level, error) &&
                check_block(block, level, error) &&
                (densities || FAIL(error, LOAM_ERROR_ARGUMENT, "the buffer is NULL"));
    const sample_box all = {{block.x, block.y, block.z}, {block.width, block.height, block.depth}, level};
    // The block is read in slices, since no chunk can be freed while a reader may still be using it.
    for (int32_t y = 0; done && y < block.height; y += MOST_CHUNK_CELLS) {
        sample_box slice = all;
        slice.first[1] += y;
        slice.count[1] = MIN(MOST_CHUNK_CELLS, block.height - y);
        density_buffer to = dense_buffer(densities, &all);
        to.first += (size_t)y * to.layer_pitch;
        done = lm_voxels_read(land, NULL, &slice, to, NULL, error) >= 0;
        const float surface = solid_of(land) ? (float)solid_of(land)->surface : 0;
        for (size_t i = 0; done && surface != 0 && i < (size_t)slice.count[1] * to.layer_pitch; i++) {
            to.first[i] += surface;
        }
    }
    lm_terrain_release(land);
    return done;
}

bool lm_list_written(const terrain *land, const draft *edit, const loam_rect *columns, key_list *keys,
                     loam_error *error)
{
    bool done = true;
    const region *area = NULL;
    lm_mutex_lock(&land->world->pager.mutex);
    FOR_EACH_IN_MAP (area, land->regions) {
        const region_slots *slots = area->slots;
        const loam_vec2 first = {(double)area->key.x * REGION_SIDE, (double)area->key.z * REGION_SIDE};
        const loam_rect covered = {first, {first.x + REGION_SIDE, first.z + REGION_SIDE}};
        const bool is_wanted = area->key.level == 0 && (!columns || rect_meets(columns, &covered));
        uint64_t written = !is_wanted ? 0 : slots ? slots->written : area->record.present;
        for (; done && written; written &= written - 1) {
            done = lm_key_list_add(keys, key_in_region(area->key, __builtin_ctzll(written)), error);
        }
    }
    lm_mutex_unlock(&land->world->pager.mutex);
    return done && lm_list_drafted(land, edit, keys, error);
}
