// A chunk of voxel terrain: (n + 1)^3 densities. The surface's density has been subtracted, so rock is negative. Near
// the surface, the densities of simple shapes and of dug ground form a signed distance field (SDF) in metres.
//
// Neighbours each hold their shared face, so a cell never needs two chunks.
//
// A heightfield's caves store only what was dug out of endless rock. Each of their chunks also has a roof, which is a
// copy of the heightfield's ground over it. The surface is the intersection of the two solids, where the greater of
// their densities is 0.
#pragma once

#include <loam/heightfield.h>

#include "world/kind.h"

enum {
    MOST_CHUNK_CELLS = 32,
    MOST_CHUNK_SIDE = MOST_CHUNK_CELLS + 1,
    /// A chunk's samples with their apron, which is one more sample each way for gradients.
    MOST_APRON_SIDE = MOST_CHUNK_SIDE + 2,
    CAVE_CHUNK_CELLS = 16,
    CAVE_APRON_SIDE = CAVE_CHUNK_CELLS + 3
};

/// Endless volumes reach this many samples each way.
#define VOXEL_REACH ((int64_t)1 << 32)

/// The density of caves where nothing was dug.
#define UNDUG (-65536.0f)

/// In caves, rock with a lower density than this counts as never dug. It is the density at 2.5 voxels into the rock.
static inline float deepest_dug(const voxel_lattice *lattice)
{
    return (float)(-2.5 * MAX(lattice->cell[0], lattice->cell[2]));
}

/// What caves show in a column of cells.
typedef enum cave_column {
    COLUMN_COVERED, ///< Only cave walls, since the heightfield shows the ground.
    COLUMN_OPEN,    ///< The ground too: this is a mouth, or the collar of one cell round it.
    COLUMN_OUTSIDE  ///< Nothing, since the column lies off the heightfield.
} cave_column;

/// The heightfield's ground over one chunk of caves.
typedef struct cave_roof {
    /// Local heights, starting at sample (-1, -1). Outside a mouth they are lowered, so that the collar passes under
    /// the heightfield's rim and leaves no crack.
    float heights[CAVE_APRON_SIDE * CAVE_APRON_SIDE];
    uint8_t columns[CAVE_CHUNK_CELLS * CAVE_CHUNK_CELLS]; ///< A cave_column for each.
} cave_roof;

typedef struct voxel_chunk {
    chunk base;
    int32_t side;          ///< Samples along each axis.
    loam_layer_mix *paint; ///< NULL where there is none.
    cave_roof *roof;       ///< Only in the written level 0 chunks of caves.
    float densities[];     ///< Rows along x, then z, then y.
} voxel_chunk;

enum {
    /// The optional parts of a chunk, called its extras.
    WITH_PAINT = 1,
    WITH_ROOF = 2
};

static inline const voxel_chunk *as_voxels(const chunk *base)
{
    return (const voxel_chunk *)base;
}

static inline int32_t voxel_index(int32_t side, int32_t x, int32_t y, int32_t z)
{
    return (y * side + z) * side + x;
}

static inline uint32_t voxel_extras(const voxel_chunk *rock)
{
    return rock ? (rock->paint ? WITH_PAINT : 0u) | (rock->roof ? WITH_ROOF : 0u) : 0;
}

/// A chunk's samples, with `apron` more each way.
static inline sample_box chunk_box(const voxel_lattice *lattice, loam_chunk_key key, int32_t apron)
{
    const int64_t cells = lattice->chunk_cells;
    const int32_t side = lattice->chunk_cells + 1 + 2 * apron;
    return (sample_box){
        {key.x * cells - apron, key.y * cells - apron, key.z * cells - apron}, {side, side, side}, key.level};
}

/// From the first sample of a box to its last, in local metres.
static inline loam_box box_bounds(const voxel_lattice *lattice, const sample_box *box)
{
    double ends[2][3];
    for (int32_t axis = 0; axis < 3; axis++) {
        ends[0][axis] = lattice_place(lattice, axis, box_index(box, axis, 0));
        ends[1][axis] = lattice_place(lattice, axis, box_index(box, axis, box->count[axis] - 1));
    }
    return (loam_box){{ends[0][0], ends[0][1], ends[0][2]}, {ends[1][0], ends[1][1], ends[1][2]}};
}

static inline loam_box chunk_bounds(const voxel_lattice *lattice, loam_chunk_key key)
{
    const sample_box box = chunk_box(lattice, key, 0);
    return box_bounds(lattice, &box);
}

/// The local height of a layer of a level 0 chunk's samples.
static inline float layer_height(const voxel_lattice *lattice, loam_chunk_key key, int32_t y)
{
    return (float)lattice_place(lattice, 1, (int64_t)key.y * lattice->chunk_cells + y);
}

static inline float roof_height(const cave_roof *roof, int32_t x, int32_t z)
{
    return roof->heights[(z + 1) * CAVE_APRON_SIDE + x + 1];
}

/// The density of the visible surface in caves, at a sample whose stored density is `dug` and whose local height is
/// `height`. It is a smooth maximum of the two SDFs, since a sharp rim would be meshed as a row of teeth.
static inline float under_roof(const voxel_lattice *lattice, const cave_roof *roof, int32_t x, int32_t z, float height,
                               float dug)
{
    const float above = height - roof_height(roof, x, z), rounding = 1.5f * (float)lattice->cell[1];
    const float overlap = MAX(rounding - fabsf(dug - above), 0);
    return MAX(dug, above) + overlap * overlap / (4 * rounding);
}

/// Whether a cell of caves is left without triangles, because the heightfield shows that ground or has ended.
bool lm_cell_is_hidden(const voxel_chunk *rock, int32_t x, int32_t y, int32_t z);

/// An unsealed copy of `source`, with its extras and those given. Without a source the densities are not set.
voxel_chunk *lm_voxel_chunk_create(chunk_site site, const voxel_chunk *source, uint32_t extras, loam_error *error);

/// Drops blank paint, and works out the range and the hash. Returns the chunk, or frees it and returns NULL where a
/// number in it is not finite.
chunk *lm_voxel_chunk_seal(chunk_site site, voxel_chunk *rock, loam_error *error);

/// How many samples differ between two versions of a chunk. The three far faces count for the neighbours.
uint64_t lm_voxel_differences(const voxel_chunk *before, const voxel_chunk *after);
