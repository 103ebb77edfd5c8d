#include "voxel/surface/voxel_block.h"

#include <assert.h>

static bool copy_roof(voxel_block *block, loam_error *error)
{
    reader scope = reader_begin(block->land->world);
    const voxel_chunk *rock = as_voxels(terrain_chunk(&scope, block->land, block->key, error));
    block->has_roof = rock && rock->roof;
    if (block->has_roof) {
        block->roof = *rock->roof;
    }
    reader_end(&scope);
    return rock != NULL;
}

static void put_under_roof(voxel_block *block)
{
    const voxel_lattice *lattice = &block->land->grid.lattice;
    const sample_box *box = &block->box;
    const sample_box own = chunk_box(lattice, block->key, 0);
    const int32_t first_x = (int32_t)(box->first[0] - own.first[0]), first_z = (int32_t)(box->first[2] - own.first[2]);
    float *next = block->densities;
    for (int32_t y = 0; y < box->count[1]; y++) {
        const float height = layer_height(lattice, block->key, (int32_t)(box->first[1] - own.first[1]) + y);
        for (int32_t z = 0; z < box->count[2]; z++) {
            for (int32_t x = 0; x < box->count[0]; x++, next++) {
                *next = under_roof(lattice, &block->roof, first_x + x, first_z + z, height, *next);
            }
        }
    }
}

bool lm_block_read(voxel_block *block, loam_error *error)
{
    block->has_roof = false;
    block->flags = lm_voxels_read(block->land, NULL, &block->box, dense_buffer(block->densities, &block->box),
                                  block->paint, error);
    if (block->flags < 0 || (block->land->parent_id && !copy_roof(block, error))) {
        return false;
    }
    if (block->has_roof) {
        put_under_roof(block);
    }
    return true;
}

march_grid lm_march_grid_of(const voxel_lattice *lattice, const sample_box *box, const float *densities)
{
    assert(box->count[0] >= 4 && box->count[1] >= 4 && box->count[2] >= 4);
    march_grid field = {.stride = {1, box->count[0] * box->count[2], box->count[0]}, .has_apron = true};
    field.densities = densities + 1 + field.stride[1] + field.stride[2];
    for (int32_t axis = 0; axis < 3; axis++) {
        field.count[axis] = box->count[axis] - 2;
        field.scale[axis] = 1;
        field.per_step[axis] = (float)(1 / lattice->cell[axis]);
    }
    return field;
}

bool lm_locate_voxel(const voxel_lattice *lattice, loam_vec3 local, loam_chunk_key *key, double place[3])
{
    const double at[3] = {local.x, local.y, local.z};
    int32_t index[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        const double cells = (at[axis] - lattice->corner[axis]) / lattice->cell[axis];
        if (!(fabs(cells) < (double)(VOXEL_REACH - 2 * MOST_CHUNK_CELLS))) {
            return false;
        }
        index[axis] = (int32_t)floor_to_int(cells / lattice->chunk_cells);
        place[axis] = cells - (double)index[axis] * lattice->chunk_cells;
    }
    *key = (loam_chunk_key){index[0], index[1], index[2], 0};
    return true;
}

// The normal is the interpolated gradient of the density.
static void find_normal(const voxel_block *block, voxel_vertex *vertex)
{
    const march_grid field = lm_march_grid_of(&block->land->grid.lattice, &block->box, block->densities);
    const cell_blend blend = blend_at(block, vertex->position);
    double rise[3] = {0};
    for (int32_t i = 0; i < 8 * 3; i++) {
        const int32_t axis = i % 3;
        rise[axis] += (double)blend.shares[i / 3] * field.per_step[axis] *
                      slope_at(&field, block->densities + blend.indices[i / 3], 0, axis);
    }
    const loam_vec3 normal = vec3_normalise((loam_vec3){rise[0], rise[1], rise[2]});
    const bool is_valid = vec3_is_finite(normal);
    vertex->normal[0] = is_valid ? (float)normal.x : 0;
    vertex->normal[1] = is_valid ? (float)normal.y : 1;
    vertex->normal[2] = is_valid ? (float)normal.z : 0;
}

bool lm_shade_point(const terrain *land, loam_vec3 local, bool with_layers, voxel_vertex *vertex, loam_error *error)
{
    enum {
        SIDE = 4
    };
    const voxel_lattice *lattice = &land->grid.lattice;
    float densities[SIDE * SIDE * SIDE], hollowed[SIDE * SIDE * SIDE];
    loam_layer_mix paint[SIDE * SIDE * SIDE];
    voxel_block block = {.land = land, .densities = densities, .hollowed = hollowed, .paint = paint};
    double place[3] = {0};
    lm_locate_voxel(lattice, local, &block.key, place);
    block.box = chunk_box(lattice, block.key, 1);
    *vertex = (voxel_vertex){0};
    for (int32_t axis = 0; axis < 3; axis++) {
        const int32_t cell = MIN((int32_t)place[axis], lattice->chunk_cells - 1);
        block.box.first[axis] += cell;
        block.box.count[axis] = SIDE;
        // Stay short of the cell's end, or the interpolation would move on to the next cell.
        vertex->position[axis] = (float)MIN(place[axis], cell + 0.9999);
    }
    if (!lm_block_read(&block, error)) {
        return false;
    }
    find_normal(&block, vertex);
    return lm_block_shade(&block, &(loam_voxel_mesh_desc){.layers = with_layers}, vertex, 1, error);
}
