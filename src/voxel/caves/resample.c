// Resampling what was dug from one lattice to another. It is needed when a patch and a player have each given the same
// heightfield caves, with voxels of different sizes.
#include "voxel/caves/caves.h"

#include <assert.h>

typedef struct resample_job {
    const voxel_lattice *from, *to;
    loam_chunk_key key;
    const voxel_chunk *source;
} resample_job;

// Trilinear interpolation. UNDUG samples count as deepest_dug, or their huge value would swamp the others.
static float dug_at(const resample_job *work, const double place[3])
{
    const int32_t at[3] = {work->key.x, work->key.y, work->key.z};
    int32_t cell[3];
    double share[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        const double index =
            (place[axis] - work->from->corner[axis]) / work->from->cell[axis] - (double)at[axis] * CAVE_CHUNK_CELLS;
        cell[axis] = (int32_t)CLAMP(floor(index), 0, CAVE_CHUNK_CELLS - 1);
        share[axis] = index - cell[axis];
    }
    double sum = 0;
    bool is_dug = false;
    for (int32_t corner = 0; corner < 8; corner++) {
        const int32_t x = corner & 1, y = corner >> 2, z = corner >> 1 & 1;
        const float density =
            work->source->densities[voxel_index(work->source->side, cell[0] + x, cell[1] + y, cell[2] + z)];
        is_dug = is_dug || density != UNDUG;
        sum += (x ? share[0] : 1 - share[0]) * (y ? share[1] : 1 - share[1]) * (z ? share[2] : 1 - share[2]) *
               MAX(density, deepest_dug(work->from));
    }
    return is_dug ? (float)sum : UNDUG;
}

static bool dig_tile(const void *context, const voxel_tile *tile, loam_error *error)
{
    (void)error;
    const resample_job *work = context;
    const int32_t *count = tile->box.count;
    for (int32_t i = 0; i < count[0] * count[1] * count[2]; i++) {
        const int32_t steps[3] = {i % count[0], i / count[0] / count[2], i / count[0] % count[2]};
        double place[3];
        for (int32_t axis = 0; axis < 3; axis++) {
            place[axis] = lattice_place(work->to, axis, tile->box.first[axis] + steps[axis]);
        }
        float *density =
            &tile->rock->densities[tile->first + voxel_index(tile->rock->side, steps[0], steps[1], steps[2])];
        const float dug = dug_at(work, place);
        *density = MAX(*density, dug);
    }
    return true;
}

bool lm_caves_resample(draft *edit, terrain *caves, const draft *source, const terrain *others, loam_error *error)
{
    const terrain_change *changes = lm_draft_find(source, others);
    assert(changes && caves->parent_id == others->parent_id);
    const chunk_change *change = NULL;
    bool done = true;
    FOR_EACH_IN_MAP (change, changes->chunks) {
        reader scope = reader_begin(edit->world);
        const chunk *rock = done ? page_chunk(&scope, others, change->key, change->after, error) : NULL;
        const resample_job work = {&others->grid.lattice, &caves->grid.lattice, change->key, as_voxels(rock)};
        const sample_box box = lm_editable_samples(work.to, chunk_bounds(work.from, change->key));
        done = rock && lm_voxels_edit(edit, caves, &box, 0, dig_tile, &work, error);
        reader_end(&scope);
    }
    return done;
}
