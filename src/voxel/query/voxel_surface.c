#include "voxel/query/voxel_surface.h"

#include "base/error.h"
#include "heightfield/query/surface.h"
#include "heightfield/samples.h"

#include <assert.h>

/// The share of a triangle by which rounding may put a ray outside it.
#define EDGE_TOLERANCE 1e-9

void lm_triangulate_cell(cell_triangles *cell)
{
    uint32_t rock_corners = 0;
    for (int32_t i = 0; i < 8; i++) {
        rock_corners |= (uint32_t)(cell->densities[i] < 0) << i;
    }
    uint64_t entry = lm_cube_cases[rock_corners];
    cell->count = (int32_t)(entry & 15);
    assert(cell->count <= COUNT_OF(cell->corners));
    for (int32_t i = 0; i < 3 * cell->count; i++) {
        static const int32_t corner_steps[3] = {1, 4, 2};
        entry >>= 4;
        const int32_t axis = (int32_t)(entry & 15) / 4;
        int32_t start[3];
        edge_start((int32_t)(entry & 15), start);
        const float *from = cell->densities + start[0] + 4 * start[1] + 2 * start[2];
        double place[3] = {start[0], start[1], start[2]};
        place[axis] = crossing_share(*from, from[corner_steps[axis]]);
        cell->corners[i / 3][i % 3] = (loam_vec3){place[0], place[1], place[2]};
    }
}

void lm_cell_triangles(const voxel_lattice *lattice, loam_chunk_key key, const voxel_chunk *rock, const int32_t cell[3],
                       cell_triangles *found)
{
    for (int32_t i = 0; i < 8; i++) {
        const int32_t x = cell[0] + (i & 1), y = cell[1] + (i >> 2), z = cell[2] + (i >> 1 & 1);
        const float kept = rock->densities[voxel_index(rock->side, x, y, z)];
        found->densities[i] =
            rock->roof ? under_roof(lattice, rock->roof, x, z, layer_height(lattice, key, y), kept) : kept;
    }
    lm_triangulate_cell(found);
    if (found->count > 0 && lm_cell_is_hidden(rock, cell[0], cell[1], cell[2])) {
        found->count = 0;
    }
}

// The Moeller-Trumbore intersection test.
double lm_ray_to_triangle(loam_vec3 origin, loam_vec3 direction, const loam_vec3 corners[3])
{
    const loam_vec3 first = vec3_subtract(corners[1], corners[0]), second = vec3_subtract(corners[2], corners[0]);
    const loam_vec3 from = vec3_subtract(origin, corners[0]);
    const loam_vec3 p = vec3_cross(direction, second), q = vec3_cross(from, first);
    const double scale = 1 / vec3_dot(first, p);
    const double u = vec3_dot(from, p) * scale, v = vec3_dot(direction, q) * scale;
    return u >= -EDGE_TOLERANCE && v >= -EDGE_TOLERANCE && u + v <= 1 + EDGE_TOLERANCE ? vec3_dot(second, q) * scale
                                                                                       : NAN;
}

bool lm_probe_chunk(reader *scope, const terrain *land, loam_chunk_key key, height_range within, probed_chunk *found,
                    loam_error *error)
{
    region_slots *slots = open_slots_of(land, key);
    if (!slots && scope->never_waits && key_map_find(land->regions, region_key_of(key))) {
        lm_stream_request(land->world, land->id, key);
        return fail_pending(error);
    }
    if (!slots && !lm_slots_find(scope, land, key, &slots, error)) {
        return false;
    }
    *found = (probed_chunk){.range = lm_slot_range(land, slots, key)};
    found->range = found->range.low <= within.high && found->range.high >= within.low ? found->range : NO_RANGE;
    if (key.level > 0 || found->range.low > found->range.high) {
        return true;
    }
    const bool is_written = slots && has_slot(slots->written, slot_of(key));
    const chunk *held = is_written ? query_chunk(scope, land, key, error) : terrain_chunk(scope, land, key, error);
    found->range = held ? held->range : NO_RANGE;
    found->rock = found->range.low <= found->range.high ? as_voxels(held) : NULL;
    return held != NULL;
}

voxel_source lm_voxel_source(const terrain *land, loam_chunk_key key)
{
    const region_slots *slots = open_slots_of(land, key);
    const bool may_be_written =
        slots ? has_slot(slots->written, slot_of(key)) : key_map_find(land->regions, region_key_of(key)) != NULL;
    if (may_be_written) {
        return lm_resident_chunk(land, key, NULL) ? VOXELS_RESIDENT : VOXELS_PENDING;
    }
    const page *held = ready_page(land, key);
    return held && held->chunk ? VOXELS_RESIDENT : VOXELS_FILL;
}

bool lm_point_is_ready(const terrain *land, loam_vec3 local)
{
    // The samples that are read lie within two cells of the point, and so in the chunks of these eight corners.
    const double *cell = land->grid.lattice.cell;
    const loam_vec3 reach = {2 * cell[0], 2 * cell[1], 2 * cell[2]};
    bool is_ready = true;
    for (int32_t i = 0; i < 8; i++) {
        const loam_vec3 way = {i & 1 ? reach.x : -reach.x, i & 2 ? reach.y : -reach.y, i & 4 ? reach.z : -reach.z};
        loam_chunk_key key;
        double place[3];
        if (lm_locate_voxel(&land->grid.lattice, vec3_add(local, way), &key, place) && terrain_has_chunk(land, key)) {
            is_ready = lm_voxel_source(land, key) != VOXELS_PENDING && is_ready;
        }
    }
    // Caves take normals and layers from their heightfield, whose cells are at least as large as theirs.
    const terrain *parent = land->parent_id ? lm_world_find(land->world, (loam_terrain){land->parent_id}, NULL) : NULL;
    cell_place above;
    if (parent && locate_cell(&parent->grid, local.x, local.z, true, &above)) {
        is_ready = lm_samples_are_ready(parent, 0, (loam_window){above.x - 3, above.z - 3, 8, 8}) && is_ready;
    }
    return is_ready;
}

typedef struct box_visit {
    const voxel_lattice *lattice;
    int64_t first[3], last[3]; ///< The cells that the box touches, both ends included.
    triangle_visitor *visit;
    void *context;
} box_visit;

static void visit_chunk(const box_visit *work, loam_chunk_key key, const voxel_chunk *rock)
{
    const voxel_lattice *lattice = work->lattice;
    const sample_box own = chunk_box(lattice, key, 0);
    int32_t first[3], last[3], cell[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        first[axis] = (int32_t)MAX(work->first[axis] - own.first[axis], 0);
        last[axis] = (int32_t)MIN(work->last[axis] - own.first[axis], lattice->chunk_cells - 1);
    }
    for (cell[1] = first[1]; cell[1] <= last[1]; cell[1]++) {
        for (cell[2] = first[2]; cell[2] <= last[2]; cell[2]++) {
            for (cell[0] = first[0]; cell[0] <= last[0]; cell[0]++) {
                cell_triangles found;
                lm_cell_triangles(lattice, key, rock, cell, &found);
                for (int32_t i = 0; i < found.count; i++) {
                    loam_vec3 *corners = found.corners[i];
                    for (loam_vec3 *at = corners; at < corners + 3; at++) {
                        *at = (loam_vec3){lattice_place(lattice, 0, own.first[0] + cell[0]) + at->x * lattice->cell[0],
                                          lattice_place(lattice, 1, own.first[1] + cell[1]) + at->y * lattice->cell[1],
                                          lattice_place(lattice, 2, own.first[2] + cell[2]) + at->z * lattice->cell[2]};
                    }
                    work->visit(work->context, corners);
                }
            }
        }
    }
}

bool lm_visit_voxel_triangles(query_context *query, const terrain *land, loam_box box, triangle_visitor *visit,
                              void *context)
{
    const voxel_lattice *lattice = &land->grid.lattice;
    const double ends[3][2] = {{box.min.x, box.max.x}, {box.min.y, box.max.y}, {box.min.z, box.max.z}};
    const int32_t shift = __builtin_ctz((uint32_t)lattice->chunk_cells);
    box_visit work = {.lattice = lattice, .visit = visit, .context = context};
    for (int32_t axis = 0; axis < 3; axis++) {
        const double reach = (double)VOXEL_REACH;
        work.first[axis] =
            floor_to_int(CLAMP((ends[axis][0] - lattice->corner[axis]) / lattice->cell[axis], -reach, reach));
        work.last[axis] =
            floor_to_int(CLAMP((ends[axis][1] - lattice->corner[axis]) / lattice->cell[axis], -reach, reach));
    }
    const height_range within = range_holding(box.min.y, box.max.y);
    loam_chunk_key key = {0};
    for (key.y = (int32_t)(work.first[1] >> shift); key.y <= work.last[1] >> shift; key.y++) {
        for (key.z = (int32_t)(work.first[2] >> shift); key.z <= work.last[2] >> shift; key.z++) {
            for (key.x = (int32_t)(work.first[0] >> shift); key.x <= work.last[0] >> shift; key.x++) {
                probed_chunk found;
                if (!lm_probe_chunk(&query->scope, land, key, within, &found, &query->error)) {
                    return false;
                }
                if (found.rock) {
                    visit_chunk(&work, key, found.rock);
                }
                query_renew(query);
            }
        }
    }
    return true;
}
