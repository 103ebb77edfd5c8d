#include "tools/voxel_rows.h"

static loam_box shape_box(const loam_target *target)
{
    const loam_vec3 reach = {target->radius, target->radius, target->radius};
    const loam_rect rect = target->rect;
    switch (target->shape) {
    case LOAM_TARGET_BRUSH:
        return (loam_box){vec3_subtract(target->centre, reach), vec3_add(target->centre, reach)};
    case LOAM_TARGET_RECT:
        return (loam_box){{rect.min.x, target->bottom, rect.min.z}, {rect.max.x, target->top, rect.max.z}};
    default:
        return (loam_box){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    }
}

loam_box lm_target_box(const loam_target *target, double margin)
{
    const loam_box box = shape_box(target);
    const double more = margin + (target->shape == LOAM_TARGET_RECT ? target->feather : 0);
    return (loam_box){vec3_subtract(box.min, (loam_vec3){more, more, more}),
                      vec3_add(box.max, (loam_vec3){more, more, more})};
}

static float beyond(double place, double low, double high)
{
    return (float)MAX(MAX(low - place, place - high), -1e15);
}

voxel_row lm_voxel_tile_row(const tool_call *call, bool is_cube, const voxel_tile *tile, int32_t y, int32_t z,
                            float *distances)
{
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
    // A ball is a box of no size, and all within its radius of that.
    const bool is_ball = target->shape == LOAM_TARGET_BRUSH && !is_cube;
    const loam_box box = is_ball ? (loam_box){target->centre, target->centre} : shape_box(target);
    const float radius = is_ball ? (float)target->radius : 0;
    const float up = beyond(lattice_place(lattice, 1, row.y), box.min.y, box.max.y);
    const float down = beyond(lattice_place(lattice, 2, row.z), box.min.z, box.max.z);
    const float square = MAX(up, 0) * MAX(up, 0) + MAX(down, 0) * MAX(down, 0);
    for (int32_t i = 0; i < row.count; i++) {
        const float across = beyond(lattice_place(lattice, 0, row.x + i), box.min.x, box.max.x);
        distances[i] = sqrtf(square + MAX(across, 0) * MAX(across, 0)) + MIN(MAX(MAX(up, down), across), 0) - radius;
    }
    return row;
}

static bool sweep_tile(const void *context, const voxel_tile *tile, loam_error *error)
{
    (void)error;
    const voxel_row_edit *sweep = context;
    for (int32_t y = 0; y < tile->box.count[1]; y++) {
        for (int32_t z = 0; z < tile->box.count[2]; z++) {
            float distances[MOST_CHUNK_SIDE];
            const voxel_row row = lm_voxel_tile_row(sweep->call, sweep->is_cube, tile, y, z, distances);
            sweep->kernel(sweep->context, &row);
        }
    }
    return true;
}

bool lm_edit_voxel_rows(const voxel_row_edit *sweep, loam_error *error)
{
    const tool_call *call = sweep->call;
    const sample_box box = lm_editable_samples(&call->land->grid.lattice, lm_target_box(&call->target, sweep->margin));
    return lm_voxels_edit(call->edit, call->land, &box, sweep->extras, sweep_tile, sweep, error);
}
