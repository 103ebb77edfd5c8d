// Where a terrain's samples lie, and how they fall into chunks and levels.
#pragma once

#include <loam/terrain.h>

#include "base/maths/maths.h"
#include "generate/density/voxel_lattice.h"

enum {
    CHUNK_SHIFT = 6,
    CHUNK_CELLS = LOAM_CHUNK_CELLS,
    CHUNK_SIDE = CHUNK_CELLS + 1,
    CHUNK_SAMPLES = CHUNK_SIDE * CHUNK_SIDE,
    ENDLESS_LEVELS = 12
};

/// Endless land reaches this many samples each way, which keeps chunk coordinates within 32 bits.
#define ENDLESS_REACH ((int64_t)1 << 36)

/// The farthest from the origin, in metres, that a position or a corner may lie.
#define FARTHEST_PLACE 1e12

/// The layout of a terrain's samples. A torus is stored as bounded land whose last row and column repeat its first.
typedef struct grid {
    loam_domain domain;
    loam_extent cells; ///< Zero on endless land.
    loam_vec2 cell;    ///< The size of a cell, in metres.
    loam_vec2 corner;  ///< The local position of sample (0, 0).
    /// The 3D grid of voxel terrain, whose x and z the members above repeat. Zero for a heightfield.
    voxel_lattice lattice;
} grid;

static inline int32_t chunk_cells_of(const grid *shape)
{
    return shape->lattice.chunk_cells ? shape->lattice.chunk_cells : CHUNK_CELLS;
}

/// The local x and z that a level 0 chunk covers.
static inline loam_rect chunk_rect(const grid *shape, loam_chunk_key key)
{
    const loam_vec2 side = {chunk_cells_of(shape) * shape->cell.x, chunk_cells_of(shape) * shape->cell.z};
    return (loam_rect){{shape->corner.x + key.x * side.x, shape->corner.z + key.z * side.z},
                       {shape->corner.x + (key.x + 1.0) * side.x, shape->corner.z + (key.z + 1.0) * side.z}};
}

// From here to same_key, the functions apply to heightfields only.

extern const loam_fields lm_grid_fields;

/// The heightfield's terrain_kind.accept_grid.
int32_t lm_grid_accept(grid *shape, loam_error *error);

/// The index of a level's last sample, along an axis of `cells` cells.
static inline int64_t last_sample(int32_t cells, int32_t level)
{
    return (((int64_t)cells - 1) >> level) + 1;
}

/// The number of chunks of a level along x and z. Not for endless land.
static inline loam_extent grid_chunks(const grid *shape, int32_t level)
{
    return (loam_extent){(int32_t)last_sample(shape->cells.x, level + CHUNK_SHIFT),
                         (int32_t)last_sample(shape->cells.z, level + CHUNK_SHIFT)};
}

static inline loam_extent grid_samples(const grid *shape)
{
    const int32_t closing = shape->domain == LOAM_DOMAIN_BOUNDED;
    return (loam_extent){shape->cells.x + closing, shape->cells.z + closing};
}

bool lm_grid_has_chunk(const grid *shape, loam_chunk_key key);

/// The last column and row of a chunk that lie on the terrain. Samples beyond are copies of them.
loam_extent lm_grid_chunk_end(const grid *shape, loam_chunk_key key);

/// How many columns and rows of a chunk count as its own: all but the edge that it shares with the next chunk.
loam_extent lm_grid_own_samples(const grid *shape, loam_chunk_key key);

static inline bool same_key(loam_chunk_key a, loam_chunk_key b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.level == b.level;
}

static inline loam_chunk_key parent_key(loam_chunk_key key)
{
    return (loam_chunk_key){key.x >> 1, key.y >> 1, key.z >> 1, key.level + 1};
}

/// The key of a chunk's child in the quadtree or octree. Children are numbered x + 2 z + 4 y.
static inline loam_chunk_key child_key(loam_chunk_key key, int32_t child)
{
    return (loam_chunk_key){key.x * 2 + (child & 1), key.y * 2 + (child >> 2), key.z * 2 + (child >> 1 & 1),
                            key.level - 1};
}

static inline int32_t child_number(loam_chunk_key key)
{
    return (key.x & 1) + 2 * (key.z & 1) + 4 * (key.y & 1);
}
