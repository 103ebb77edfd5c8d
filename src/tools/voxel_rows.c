#include "tools/voxel_rows.h"

#include "base/maths/box.h"

#include <assert.h>

static loam_box shape_box(const loam_target *target)
{
    const loam_rect rect = target->rect;
    switch (target->shape) {
    case LOAM_TARGET_BRUSH:
        return box_around(target->centre, target->radius);
    case LOAM_TARGET_RECT:
        return (loam_box){{rect.min.x, target->bottom, rect.min.z}, {rect.max.x, target->top, rect.max.z}};
    default:
        return (loam_box){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    }
}

loam_box lm_target_box(const loam_target *target, double margin)
{
    return box_widened(shape_box(target), margin + (target->shape == LOAM_TARGET_RECT ? target->feather : 0));
}

// The signed distance from an interval. The limit keeps it finite for an interval with no ends.
static float distance_outside(double place, double low, double high)
{
    return (float)MAX(MAX(low - place, place - high), -1e15);
}

voxel_row lm_voxel_tile_row(const tool_call *call, bool is_cube, const voxel_tile *tile, int32_t y, int32_t z,
                            float *distances)
{
    assert(tile->box.count[0] <= MOST_CHUNK_SIDE && y < tile->box.count[1] && z < tile->box.count[2]);
    const voxel_lattice *lattice = &call->land->grid.lattice;
    const loam_target *target = &call->target;
    const int32_t first = tile->first + voxel_index(tile->rock->side, 0, y, z);
    const voxel_row row = {lattice,
                           tile->box.first[0],
                           tile->box.first[1] + y,
                           tile->box.first[2] + z,
                           tile->box.count[0],
                           distances,
                           tile->rock->densities + first,
                           tile->rock->paint ? tile->rock->paint + first : NULL};
    // This is the SDF of a rounded box. A ball is a box of no size, rounded by its radius.
    const bool is_ball = target->shape == LOAM_TARGET_BRUSH && !is_cube;
    const loam_box box = is_ball ? (loam_box){target->centre, target->centre} : shape_box(target);
    const float radius = is_ball ? (float)target->radius : 0;
    const float up = distance_outside(lattice_place(lattice, 1, row.y), box.min.y, box.max.y);
    const float down = distance_outside(lattice_place(lattice, 2, row.z), box.min.z, box.max.z);
    const float square = MAX(up, 0) * MAX(up, 0) + MAX(down, 0) * MAX(down, 0);
    for (int32_t i = 0; i < row.count; i++) {
        const float across = distance_outside(lattice_place(lattice, 0, row.x + i), box.min.x, box.max.x);
        distances[i] = sqrtf(square + MAX(across, 0) * MAX(across, 0)) + MIN(MAX(MAX(up, down), across), 0) - radius;
    }
    return row;
}

static bool edit_tile_rows(const void *context, const voxel_tile *tile, loam_error *error)
{
    (void)error;
    const voxel_row_edit *edit = context;
    for (int32_t y = 0; y < tile->box.count[1]; y++) {
        for (int32_t z = 0; z < tile->box.count[2]; z++) {
            float distances[MOST_CHUNK_SIDE];
            const voxel_row row = lm_voxel_tile_row(edit->call, edit->is_cube, tile, y, z, distances);
            edit->kernel(edit->context, &row);
        }
    }
    return true;
}

bool lm_edit_voxel_rows(const voxel_row_edit *edit, loam_error *error)
{
    const tool_call *call = edit->call;
    const sample_box box = lm_editable_samples(&call->land->grid.lattice, lm_target_box(&call->target, edit->margin));
    return lm_voxels_edit(call->edit, call->land, &box, edit->extras, edit_tile_rows, edit, error);
}
