// smooth, on voxels: each density near the surface moves towards the mean of a cube round it.
#include "base/memory.h"
#include "tools/voxel_rows.h"

typedef struct smoothing {
    sample_box box; ///< The tile's, with a rim.
    float *held;    ///< The densities before the edit, kept within the band.
    float *mean, *spare;
} smoothing;

// Weights form a tent. The rim's own means are left unset.
static void blur_along(const smoothing *work, const float *from, float *to, int32_t stride, int32_t reach)
{
    const int32_t count = box_samples(&work->box);
    const float scale = 1.0f / (float)((reach + 1) * (reach + 1));
    memcpy(to, from, (size_t)count * sizeof *to);
    for (int32_t step = 1; step <= reach; step++) {
        const float share = (float)(reach + 1 - step) * scale;
        for (int32_t i = reach * stride; i < count - reach * stride; i++) {
            to[i] += share * ((from[i + step * stride] - from[i]) + (from[i - step * stride] - from[i]));
        }
    }
}

static void smooth_rows(const tool_call *call, const voxel_tile *tile, const smoothing *work)
{
    const loam_smooth_tool *desc = call->desc;
    const int32_t *count = work->box.count;
    for (int32_t y = 0; y < tile->box.count[1]; y++) {
        for (int32_t z = 0; z < tile->box.count[2]; z++) {
            float distances[MOST_CHUNK_SIDE];
            const voxel_row row = lm_voxel_tile_row(call, false, tile, y, z, distances);
            const int32_t first = ((y + desc->reach) * count[2] + z + desc->reach) * count[0] + desc->reach;
            for (int32_t i = 0; i < row.count; i++) {
                const float weight = weight_at(&call->target, distances[i]) * (float)desc->strength;
                if (weight > LEAST_WEIGHT && work->mean[first + i] != work->held[first + i]) {
                    row.densities[i] = move_towards(work->held[first + i], work->mean[first + i], weight);
                }
            }
        }
    }
}

static bool smooth_tile(const void *context, const voxel_tile *tile, loam_error *error)
{
    const tool_call *call = context;
    const loam_allocator *allocator = &call->land->world->desc.allocator;
    const int32_t reach = ((const loam_smooth_tool *)call->desc)->reach;
    smoothing work = {.box = tile->box};
    for (int32_t axis = 0; axis < 3; axis++) {
        work.box.first[axis] -= reach;
        work.box.count[axis] += 2 * reach;
    }
    const int32_t count = box_samples(&work.box);
    work.held = lm_allocate(allocator, 3 * (size_t)count, sizeof(float), error);
    const bool done = work.held && lm_voxels_read(call->land, call->edit, &work.box, dense_buffer(work.held, &work.box),
                                                  NULL, error) >= 0;
    if (done) {
        // Digging leaves densities beyond the band as they were, and those would drag the surface.
        const float band = (float)band_of(&call->land->grid.lattice);
        for (int32_t i = 0; i < count; i++) {
            work.held[i] = CLAMP(work.held[i], -band, band);
        }
        work.mean = work.held + count;
        work.spare = work.mean + count;
        blur_along(&work, work.held, work.mean, 1, reach);
        blur_along(&work, work.mean, work.spare, work.box.count[0], reach);
        blur_along(&work, work.spare, work.mean, work.box.count[0] * work.box.count[2], reach);
        smooth_rows(call, tile, &work);
    }
    lm_release(allocator, work.held);
    return done;
}

bool lm_smooth_voxels(const tool_call *call, loam_error *error)
{
    const sample_box box = lm_editable_samples(&call->land->grid.lattice, lm_target_box(&call->target, 0));
    return lm_voxels_edit(call->edit, call->land, &box, 0, smooth_tile, call, error);
}
