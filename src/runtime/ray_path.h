// A ray on its way over a heightfield's grid: what the walk from tile to tile and the search within one share.
#pragma once

#include "base/simd.h"
#include "runtime/ray_walk.h"

enum {
    /// A tile is a node of 16 x 16 chunks, which is as much as floats can search.
    TILE_SHIFT = CHUNK_SHIFT + 4,
    TILE_CELLS = 1 << TILE_SHIFT
};

/// The ray along x or z, measured in cells.
typedef struct ray_axis {
    double origin, step, inverse;
    double standstill;  ///< Infinite where the ray does not move along this axis, else 0.
    int64_t cell;       ///< Somewhere in the current node. Exact where the ray does not move.
    int64_t first, end; ///< The terrain's cells.
    int64_t forward;    ///< 1 or 0.
} ray_axis;

/// Times are metres from where the ray enters the terrain's box.
typedef struct ray_path {
    ray_axis x, z;
    double y, climb, inverse_climb;
    double t, end;
    double known_t, known_clearance; ///< Where the last cell was left, and how far over its ground.
    int32_t level;                   ///< Whose cells these are. Above 0, holes are not seen.
} ray_path;

static inline double time_at(const ray_axis *along, int64_t boundary)
{
    return ((double)boundary - along->origin) * along->inverse;
}

typedef struct ray_walk {
    ray_path path;
    double start;       ///< The ray's distance at time 0.
    double exit;        ///< When it leaves the node that it is in.
    int32_t shift, top; ///< Of the side of that node, and of the largest that it uses. The first is 0 at the end.
    loam_status status;
    local_hit hit; ///< Its distance is a time.
} ray_walk;

typedef struct tree_reader {
    const terrain *land;
    reader *scope; ///< With NULL, a walk that needs a chunk that is not in memory fails, and nothing is asked for.
    bool is_hasty; ///< No region is opened: where ranges are not at hand, that of the whole terrain will do.
    loam_error *error;
} tree_reader;

/// Searches the tile that a walk is in, and sets its status. Where that is LOAM_FAILED, its time is how far it got.
DECLARE_KERNEL(void, lm_search_tile, (const tree_reader *tree, ray_walk *walk));

/// The same for up to MOST_WALKS together.
DECLARE_KERNEL(void, lm_search_tiles, (const tree_reader *tree, ray_walk *const *walks, int32_t count));
