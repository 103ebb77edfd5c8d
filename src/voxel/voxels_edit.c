// Editing a box of voxels in a draft, by running a kernel on a copy of each chunk.
#include "base/error.h"
#include "base/memory.h"
#include "voxel/volume.h"
#include "world/edit/chunk_edit.h"

#include <assert.h>

enum {
    /// Smaller edits stay on the calling thread.
    CHUNKS_WORTH_SHARING = 64,
    CHUNKS_PER_REPORT = 2048
};

// The outermost samples of a bounded volume are never edited, so that its surface stays closed.
sample_box lm_editable_samples(const voxel_lattice *lattice, loam_box bounds)
{
    const double ends[3][2] = {
        {bounds.min.x, bounds.max.x}, {bounds.min.y, bounds.max.y}, {bounds.min.z, bounds.max.z}};
    sample_box box = {0};
    for (int32_t axis = 0; axis < 3; axis++) {
        const int32_t cells = lattice->cells[axis];
        const double reach = (double)VOXEL_REACH / 2;
        const double low =
            ceil(MAX((ends[axis][0] - lattice->corner[axis]) / lattice->cell[axis], cells ? 1 : -reach) - 1e-6);
        const double high =
            floor(MIN((ends[axis][1] - lattice->corner[axis]) / lattice->cell[axis], cells ? cells - 1 : reach) + 1e-6);
        if (!(low <= high)) {
            return (sample_box){0};
        }
        box.first[axis] = (int64_t)low;
        box.count[axis] = (int32_t)MIN(high - low + 1, (double)INT32_MAX);
    }
    return box;
}

typedef struct edit_work {
    const draft *edit;
    const terrain *land;
    const sample_box *box;
    uint32_t extras;
    voxel_kernel *kernel;
    const void *context;
    int32_t first_chunk[3], chunk_count[3];
} edit_work;

static loam_chunk_key key_at(const void *context, int64_t index)
{
    const edit_work *work = context;
    const int32_t *first = work->first_chunk, *count = work->chunk_count;
    return (loam_chunk_key){first[0] + (int32_t)(index % count[0]), first[1] + (int32_t)(index / count[0] / count[2]),
                            first[2] + (int32_t)(index / count[0] % count[2]), 0};
}

static voxel_chunk *copy_chunk(const edit_work *work, chunk_site site, uint64_t *hash, loam_error *error)
{
    reader scope = reader_begin(work->land->world);
    const chunk *source = lm_draft_read(&scope, work->edit, work->land, site.key, error);
    *hash = source ? source->hash : 0;
    voxel_chunk *copy = source ? lm_voxel_chunk_create(site, as_voxels(source), work->extras, error) : NULL;
    reader_end(&scope);
    return copy;
}

static voxel_tile tile_of(const edit_work *work, loam_chunk_key key, voxel_chunk *rock)
{
    const sample_box own = chunk_box(&work->land->grid.lattice, key, 0);
    voxel_tile tile = {.rock = rock};
    int32_t offset[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        const int64_t first = MAX(own.first[axis], work->box->first[axis]);
        const int64_t end = MIN(own.first[axis] + own.count[axis], work->box->first[axis] + work->box->count[axis]);
        assert(first < end);
        tile.box.first[axis] = first;
        tile.box.count[axis] = (int32_t)(end - first);
        offset[axis] = (int32_t)(first - own.first[axis]);
    }
    tile.first = voxel_index(rock->side, offset[0], offset[1], offset[2]);
    return tile;
}

// Resets deep rock to UNDUG, so that caves which are filled in again take no space.
static void forget_deep_rock(const voxel_lattice *lattice, voxel_chunk *rock)
{
    const float deepest = deepest_dug(lattice);
    for (int32_t i = 0; i < rock->side * rock->side * rock->side; i++) {
        rock->densities[i] = rock->densities[i] < deepest ? UNDUG : rock->densities[i];
    }
}

static bool remake(const void *context, chunk_site site, remade_chunk *result, loam_error *error)
{
    const edit_work *work = context;
    voxel_chunk *rock = copy_chunk(work, site, &result->former_hash, error);
    if (!rock) {
        return false;
    }
    const voxel_tile tile = tile_of(work, site.key, rock);
    if (!work->kernel(work->context, &tile, error)) {
        lm_release(site.allocator, rock);
        return false;
    }
    if (work->land->parent_id) {
        forget_deep_rock(&site.grid->lattice, rock);
    }
    result->sealed = lm_voxel_chunk_seal(site, rock, error);
    return result->sealed != NULL;
}

bool lm_voxels_edit(draft *edit, terrain *land, const sample_box *box, uint32_t extras, voxel_kernel *kernel,
                    const void *context, loam_error *error)
{
    assert(land->kind->is_volumetric && box->level == 0);
    const int32_t shift = __builtin_ctz((uint32_t)land->grid.lattice.chunk_cells);
    edit_work work = {.edit = edit, .land = land, .box = box, .extras = extras, .kernel = kernel, .context = context};
    int64_t count = box->count[0] > 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        // A chunk's first sample is also the last of the one before it.
        work.first_chunk[axis] = (int32_t)((box->first[axis] - 1) >> shift);
        work.chunk_count[axis] =
            (int32_t)((box->first[axis] + box->count[axis] - 1) >> shift) - work.first_chunk[axis] + 1;
        count *= work.chunk_count[axis];
    }
    const chunk_edit plan = {count, CHUNKS_WORTH_SHARING, CHUNKS_PER_REPORT, key_at, remake, &work};
    return lm_chunks_edit(edit, land, &plan, error);
}
