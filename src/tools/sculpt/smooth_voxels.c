// The smooth tool on voxel terrain: each density near the surface moves towards a weighted mean of the cube round it.
#include "base/memory.h"
#include "tools/voxel_rows.h"

typedef struct blur_buffers {
    sample_box box; ///< The tile's box, with a rim as wide as the filter's reach.
    float *clamped; ///< The densities from before the edit, clamped to the narrow band.
    float *mean, *spare;
} blur_buffers;

// One pass of a separable tent filter, along the axis with this stride. The results in the rim are not valid.
static void blur_along(const blur_buffers *work, const float *from, float *to, int32_t stride, int32_t reach)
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

static void smooth_rows(const tool_call *call, const voxel_tile *tile, const blur_buffers *work)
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
                if (weight > LEAST_WEIGHT && work->mean[first + i] != work->clamped[first + i]) {
                    row.densities[i] = move_towards(work->clamped[first + i], work->mean[first + i], weight);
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
    blur_buffers work = {.box = tile->box};
    for (int32_t axis = 0; axis < 3; axis++) {
        work.box.first[axis] -= reach;
        work.box.count[axis] += 2 * reach;
    }
    const int32_t count = box_samples(&work.box);
    work.clamped = lm_allocate(allocator, 3 * (size_t)count, sizeof(float), error);
    const bool done = work.clamped && lm_voxels_read(call->land, call->edit, &work.box,
                                                     dense_buffer(work.clamped, &work.box), NULL, error) >= 0;
    if (done) {
        // Digging leaves stale densities beyond the narrow band, which would drag the surface unless they were clamped.
        const float band = (float)narrow_band(&call->land->grid.lattice);
        for (int32_t i = 0; i < count; i++) {
            work.clamped[i] = CLAMP(work.clamped[i], -band, band);
        }
        work.mean = work.clamped + count;
        work.spare = work.mean + count;
        blur_along(&work, work.clamped, work.mean, 1, reach);
        blur_along(&work, work.mean, work.spare, work.box.count[0], reach);
        blur_along(&work, work.spare, work.mean, work.box.count[0] * work.box.count[2], reach);
        smooth_rows(call, tile, &work);
    }
    lm_release(allocator, work.clamped);
    return done;
}

bool lm_smooth_voxels(const tool_call *call, loam_error *error)
{
    const sample_box box = lm_editable_samples(&call->land->grid.lattice, lm_target_box(&call->target, 0));
    return lm_voxels_edit(call->edit, call->land, &box, 0, smooth_tile, call, error);
}
