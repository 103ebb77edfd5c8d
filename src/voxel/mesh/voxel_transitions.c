// Transition cells, which close the cracks between voxel chunks of different LOD. They do the job of Transvoxel's, by
// another method.
//
// A cell that touches a finer neighbour takes in the finer samples on the faces and edges that it shares. With one
// finer face it is a polyhedron of four fine quads, one coarse quad and four pentagons; with several it just has other
// faces. There are too many cases for a table, so the loops in which the surface cuts those faces are traced during
// meshing. No vertex is moved, and no cell is shrunk to make room.
#include "base/memory.h"
#include "mesh/cell_loops.h"
#include "voxel/mesh/voxel_mesher.h"

#include <assert.h>

/// A long loop is filled by a fan round a hub vertex. The hub is pulled this share of the way to the middle of its
/// cell, which keeps it off the faces.
#define HUB_PULL (1.0f / 64)

// A cell has 3 x 3 x 3 points, and a chunk's neighbours are numbered the same way. This gives a coordinate from 0 to 2.
static int32_t point_coordinate(int32_t point, int32_t axis)
{
    return (axis == 0 ? point : axis == 1 ? point / 3 : point / 9) % 3;
}

static sample_box fine_box(const voxel_block *block)
{
    sample_box box = chunk_box(&block->land->grid.lattice, block->key, 0);
    box.level--;
    for (int32_t axis = 0; axis < 3; axis++) {
        box.first[axis] = 2 * box.first[axis] - 1;
        box.count[axis] = 2 * box.count[axis] + 1;
    }
    return box;
}

// Whether a finer chunk has the face or edge of this one that lies towards a neighbour.
static bool is_shared_with_finer(uint32_t finer, int32_t x, int32_t y, int32_t z)
{
    return finer & (neighbour_bit(x, y, z) | neighbour_bit(x, 0, 0) | neighbour_bit(0, y, 0) | neighbour_bit(0, 0, z));
}

// The mask of the points at which a cell has samples. It depends only on which sides of the chunk the cell touches: -1,
// 0 or 1 along each axis.
static uint32_t points_of_cell(uint32_t finer, const int32_t sides[3])
{
    uint32_t points = CORNER_POINTS;
    for (int32_t point = 0; point < CELL_POINTS; point++) {
        int32_t towards[3];
        for (int32_t axis = 0; axis < 3; axis++) {
            towards[axis] = point_coordinate(point, axis) - 1 == sides[axis] ? sides[axis] : 0;
        }
        points |= (uint32_t)is_shared_with_finer(finer, towards[0], towards[1], towards[2]) << point;
    }
    return points;
}

/// The cells that touch the same sides of a chunk.
typedef struct cell_group {
    int32_t first[3], end[3];
    uint32_t points;
} cell_group;

static cell_group group_of(uint32_t finer, int32_t cells, int32_t number)
{
    cell_group group;
    int32_t sides[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        sides[axis] = point_coordinate(number, axis) - 1;
        group.first[axis] = sides[axis] < 0 ? 0 : sides[axis] == 0 ? 1 : cells - 1;
        group.end[axis] = sides[axis] < 0 ? 1 : sides[axis] == 0 ? cells - 1 : cells;
    }
    group.points = points_of_cell(finer, sides);
    return group;
}

// Reads the fine samples towards one neighbour, three deep so that they have gradients.
static bool read_side(voxel_mesher *mesher, int32_t neighbour, loam_error *error)
{
    const sample_box all = fine_box(&mesher->block);
    sample_box box = all;
    int32_t offset[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        const int32_t side = point_coordinate(neighbour, axis) - 1;
        offset[axis] = side > 0 ? all.count[axis] - 3 : 0;
        box.first[axis] += offset[axis];
        box.count[axis] = side ? 3 : all.count[axis];
    }
    density_buffer to = dense_buffer(mesher->fine, &all);
    to.first += voxel_index(all.count[0], offset[0], offset[1], offset[2]);
    return lm_voxels_read(mesher->block.land, NULL, &box, to, NULL, error) >= 0;
}

bool lm_transitions_begin(voxel_mesher *mesher, uint32_t finer, loam_error *error)
{
    assert(finer != 0 && mesher->block.key.level > 0);
    const int32_t cells = mesher->block.land->grid.lattice.chunk_cells;
    if (!mesher->fine) {
        const sample_box all = fine_box(&mesher->block);
        const size_t samples = (size_t)box_samples(&all);
        mesher->fine = lm_allocate_zeroed(mesher->allocator, samples, sizeof(float) + sizeof(uint32_t[3]), error);
        if (!mesher->fine) {
            return false;
        }
        mesher->fine_numbers = (uint32_t *)(mesher->fine + samples);
    }
    for (int32_t i = 0; i < CELL_POINTS; i++) {
        const uint32_t bit = 1u << i;
        const bool is_read_with_a_face = is_shared_with_finer(finer & ~bit, point_coordinate(i, 0) - 1,
                                                              point_coordinate(i, 1) - 1, point_coordinate(i, 2) - 1);
        if (finer & bit && !is_read_with_a_face && !read_side(mesher, i, error)) {
            return false;
        }
        const cell_group group = group_of(finer, cells, i);
        const uint64_t row = ((uint64_t)1 << group.end[0]) - ((uint64_t)1 << group.first[0]);
        for (int32_t y = group.first[1]; group.points != CORNER_POINTS && y < group.end[1]; y++) {
            for (int32_t z = group.first[2]; z < group.end[2]; z++) {
                mesher->skipped[(size_t)(y * (cells + 1) + z) * march_words(cells + 1)] |= row;
            }
        }
    }
    return true;
}

typedef struct transition_job {
    voxel_mesher *mesher;
    march_grid coarse, fine;
    size_t first_fine; ///< The first vertex that marching cubes did not make.
    int32_t cell[3];
} transition_job;

static uint32_t rock_in_cell(const transition_job *work, uint32_t points)
{
    uint32_t rock = 0;
    for (; points; points &= points - 1) {
        const int32_t point = __builtin_ctz(points);
        const int32_t is_corner = (int32_t)(CORNER_POINTS >> point & 1);
        const march_grid *field = is_corner ? &work->coarse : &work->fine;
        ptrdiff_t index = 0;
        for (int32_t axis = 0; axis < 3; axis++) {
            index += ((2 * work->cell[axis] + point_coordinate(point, axis)) >> is_corner) * field->stride[axis];
        }
        rock |= (uint32_t)(field->densities[index] < 0) << point;
    }
    return rock;
}

static bool is_same_place(const float *a, const float *b)
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

// The vertex on an edge. A whole edge has one from marching cubes, and half an edge gets one here, shared among its
// cells.
static uint32_t vertex_on(const transition_job *work, cell_edge edge)
{
    voxel_mesher *mesher = work->mesher;
    const int32_t length = edge.high - edge.low;
    const int32_t axis = length >= 9 ? 2 : length >= 3;
    const int32_t is_whole = length % 2 == 0;
    int32_t at[3];
    for (int32_t i = 0; i < 3; i++) {
        at[i] = (2 * work->cell[i] + point_coordinate(edge.low, i)) >> is_whole;
    }
    if (is_whole) {
        return mesher->scratch.numbers[voxel_index(work->coarse.count[0], at[0], at[1], at[2]) * 3 + axis];
    }
    voxel_vertex *fresh = &mesher->vertices[mesher->vertex_count];
    edge_vertex(&work->fine, at, axis, fresh->position, fresh->normal);
    uint32_t *known = &mesher->fine_numbers[voxel_index(work->fine.count[0], at[0], at[1], at[2]) * 3 + axis];
    if (*known < work->first_fine || *known >= mesher->vertex_count ||
        !is_same_place(mesher->vertices[*known].position, fresh->position)) {
        *known = (uint32_t)mesher->vertex_count++;
    }
    return *known;
}

static uint32_t add_hub(const transition_job *work, const uint32_t *loop, int32_t length)
{
    voxel_vertex *vertices = work->mesher->vertices;
    voxel_vertex *hub = &vertices[work->mesher->vertex_count];
    float square = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        float place = 0;
        hub->normal[axis] = 0;
        for (int32_t i = 0; i < length; i++) {
            place += vertices[loop[i]].position[axis] / (float)length;
            hub->normal[axis] += vertices[loop[i]].normal[axis];
        }
        hub->position[axis] = place + ((float)work->cell[axis] + 0.5f - place) * HUB_PULL;
        square += hub->normal[axis] * hub->normal[axis];
    }
    for (int32_t axis = 0; axis < 3; axis++) {
        hub->normal[axis] = square > 1e-6f ? hub->normal[axis] / sqrtf(square) : vertices[loop[0]].normal[axis];
    }
    return (uint32_t)work->mesher->vertex_count++;
}

// Triangulates a loop. A loop of two has no area, and the cells on either side of it join directly. One of more than
// three is a fan round a hub, since a chord between two of its vertices might lie in a face.
static void fill_loop(const transition_job *work, const cell_edge *crossings, int32_t length)
{
    assert(length >= 2 && length <= MOST_CROSSINGS);
    voxel_mesher *mesher = work->mesher;
    uint32_t loop[MOST_CROSSINGS] = {0};
    for (int32_t i = 0; i < length; i++) {
        loop[i] = vertex_on(work, crossings[i]);
    }
    const uint32_t hub = length > 3 ? add_hub(work, loop, length) : loop[2];
    for (int32_t i = 0; i < (length > 3 ? length : length - 2); i++) {
        memcpy(mesher->indices + mesher->index_count, (const uint32_t[]){loop[i], loop[(i + 1) % length], hub},
               sizeof(uint32_t[3]));
        mesher->index_count += 3;
    }
}

static bool fill_cell(const transition_job *work, uint32_t points, loam_error *error)
{
    const uint32_t rock = rock_in_cell(work, points);
    if (rock == 0 || rock == points) {
        return true;
    }
    if (!lm_mesher_reserve(work->mesher, 2 * MOST_CROSSINGS, MOST_CROSSINGS, error)) {
        return false;
    }
    cell_loops loops;
    lm_trace_loops(points, rock, &loops);
    const cell_edge *crossings = loops.crossings;
    for (int32_t i = 0; i < loops.count; crossings += loops.lengths[i++]) {
        fill_loop(work, crossings, loops.lengths[i]);
    }
    return true;
}

bool lm_transitions_fill(voxel_mesher *mesher, uint32_t finer, loam_error *error)
{
    const voxel_block *block = &mesher->block;
    const voxel_lattice *lattice = &block->land->grid.lattice;
    const sample_box all = fine_box(block);
    transition_job work = {.mesher = mesher,
                           .coarse = lm_march_grid_of(lattice, &block->box, block->densities),
                           .fine = lm_march_grid_of(lattice, &all, mesher->fine),
                           .first_fine = mesher->vertex_count};
    work.fine.scale[0] = work.fine.scale[1] = work.fine.scale[2] = 0.5f;
    int32_t *cell = work.cell;
    bool done = true;
    for (int32_t i = 0; done && i < CELL_POINTS; i++) {
        const cell_group group = group_of(finer, lattice->chunk_cells, i);
        for (cell[1] = group.first[1]; group.points != CORNER_POINTS && cell[1] < group.end[1]; cell[1]++) {
            for (cell[2] = group.first[2]; cell[2] < group.end[2]; cell[2]++) {
                for (cell[0] = group.first[0]; done && cell[0] < group.end[0]; cell[0]++) {
                    done = fill_cell(&work, group.points, error);
                }
            }
        }
    }
    return done;
}
