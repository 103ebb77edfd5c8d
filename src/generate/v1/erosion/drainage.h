// Hydraulic erosion: the drainage network that says where water runs, and how deep it has cut.
//
// The land is a network of nodes, one at a random place in each cell of a lattice. Each node drains to a neighbour, its
// receiver, and stands above it by what the stream-power law allows for its catchment area (Braun and Willett, 2013;
// solved level by level as in Tzathas et al., 2024). So every node has a way downhill, and no node stands above the
// bedrock except in a hollow that has silted up.
//
// Here level 0 is the coarsest. It is solved in basins, which share no water, and its streams are kept as curves called
// reaches. Each finer level has cells half as wide, and is solved in blocks. Nodes that lie on the reaches of coarser
// levels are pinned to them. The other nodes drain to those pins, and so form the level's own reaches. A block is
// solved with a halo of extra cells, and keeps its middle as a surface that cross-fades with its neighbours' surfaces.
// A block depends only on its own place and on the coarser levels, so any part of the land can be made alone.
#pragma once

#include "generate/v1/landform.h"

#include "base/system.h"

enum {
    MOST_LEVELS = 16,
    LONGEST_SPINE = 4,  ///< Points along a lake.
    SURFACE_APRON = 4,  ///< Texels by which a block's surface reaches into its neighbours'.
    LATTICE_MARGIN = 10 ///< Cells of each level beyond the edges of bounded land.
};

/// How one level's cells are cut into blocks along an axis. Blocks are numbered on past a torus's seam.
typedef struct lattice_axis {
    double origin, spacing; ///< Cell i starts at origin + i * spacing, in land metres.
    int64_t first;          ///< The cell at which block 0 starts.
    int64_t cells;          ///< Each run of this many cells is cut into `blocks` blocks.
    int32_t blocks;         ///< Bounded land and a torus have a single run.
} lattice_axis;

typedef struct erosion_lattice {
    lattice_axis x, z;
} erosion_lattice;

/// A rectangle of cells, or of texels. A texel is half a cell wide, so it is a cell of the next level.
typedef struct cell_rect {
    int64_t x, z;
    int32_t width, depth;
} cell_rect;

typedef struct block_key {
    int64_t x, z;
    int32_t level;
} block_key;

typedef struct vec2f {
    float x, z;
} vec2f;

typedef struct reach_end {
    vec2f tangent;
    float relief;
    float area;  ///< The catchment area, in square features.
    float floor; ///< Features from the stream to the foot of the valley's side.
} reach_end;

/// A stream from one node to the next, as a cubic curve, in cells of level 0.
typedef struct reach {
    loam_vec2 start;
    vec2f chord;
    reach_end from, to;
    float flat;     ///< The share of it that crosses the floor of a larger valley, and so hardly falls.
    float bend;     ///< Random, from -1 to 1: the side and size of a river's meander.
    bool main_stem; ///< No larger stream arrives where it ends.
} reach;

/// A hollow under a level stretch of river, in cells of level 0. Its water lies within LAKE_RADIUS of the spine.
typedef struct lake {
    loam_vec2 spine[LONGEST_SPINE];
    int32_t count;
    float level; ///< The water level, as relief.
} lake;

#define LAKE_RADIUS 1.6

/// The eroded ground on a regular grid of texels. Texel i is sampled at i + 0.5.
typedef struct surface {
    cell_rect texels;
    float *relief;
    float *bedrock; ///< Only where the landform's own detail is kept; otherwise NULL.
    uint8_t *flow, *sediment;
} surface;

/// A surface that is blended from several blocks into the caller's buffers. Buffers that are NULL are left out.
typedef struct surface_patch {
    cell_rect texels;
    float *relief, *bedrock, *flow, *sediment;
} surface_patch;

typedef struct block {
    block_key key;
    cell_rect cells;
    reach *reaches;      ///< The reaches that start in those cells, row by row.
    int32_t *row_starts; ///< The index in `reaches` of each row, and of the end.
    lake *lakes;         ///< Level 0 only.
    int32_t lake_count;
    surface ground; ///< Above level 0 only.
    size_t bytes;

    // These belong to the cache.
    struct block *next;
    uint64_t last_use;
    int32_t users;
    bool ready;
} block;

/// The constants of the stream-power law. Lengths are in features and heights in relief.
typedef struct erosion_law {
    float length;      ///< The distance over which a hillside closes most of its gap to the bedrock.
    float hillside;    ///< Catchments below this many square features all have about the same slope.
    float age;         ///< From 0 to 1: how much more the larger streams have cut than the small.
    float uplift;      ///< What the bedrock is multiplied by, to leave peaks at their height.
    float creep;       ///< Bumps narrower than this are smoothed away.
    float talus;       ///< The steepest slope that can stand: the angle of repose.
    float floor_width; ///< The width of the floor of a valley that drains one square feature.
    float outlet;      ///< Ground below this is the bed of the sea, and takes any water.
    float silting;     ///< How far a river may climb out of a hollow in one cell, where it is too weak to cut a gorge.
} erosion_law;

typedef struct drainage {
    const landform *form;
    const loam_allocator *allocator;
    erosion_law law;
    bool keeps_bedrock;
    bool has_rivers, has_lakes;
    float river_area; ///< Square features that must drain through a stream for it to be a river.
    int32_t finest;   ///< The last level.
    erosion_lattice levels[MOST_LEVELS];
    /// Fills in a block that the cache lacks, whose key and cells are set. It reads coarser blocks through the cache.
    bool (*solve)(struct drainage *land, block *part, loam_error *error);

    system_mutex mutex; ///< Guards the cache, which is all the members that follow.
    system_signal built;
    block *blocks;
    size_t bytes, budget;
    uint64_t clock;
    int32_t waiting; ///< Threads that are waiting for a block.
} drainage;

// drainage.c

/// The landform and the allocator must outlive the drainage.
void lm_drainage_init(drainage *land, const landform *form, const loam_allocator *allocator);
void lm_drainage_free(drainage *land);

// lattice.c

/// Sets `levels` and `finest` from the landform.
void lm_lattices_init(drainage *land);

/// The numbers of the blocks that hold some cells of a level.
cell_rect lm_blocks_over(const drainage *land, int32_t level, cell_rect cells);
cell_rect lm_block_cells(const drainage *land, block_key key);

/// On a torus, the copy of a block that lies in the first period.
block_key lm_first_copy(const drainage *land, block_key key);

/// Cells of a level that cover a rectangle of land metres, and `margin` more all round.
cell_rect lm_cells_over(const drainage *land, int32_t level, loam_rect metres, int32_t margin);

// block_cache.c

void lm_block_cache_init(drainage *land);
void lm_block_cache_free(drainage *land);

/// Returns a block, solving it first unless it is cached, or NULL. The block stays in memory until it is released. On a
/// torus it is the copy in the first period. Safe from any thread.
const block *lm_block_acquire(drainage *land, block_key key, loam_error *error);
void lm_block_release(drainage *land, const block *held);

/// Fills a patch from the surfaces of a level.
bool lm_read_surface(drainage *land, int32_t level, const surface_patch *patch, loam_error *error);

typedef void reach_visitor(void *context, const reach *stream);
typedef void lake_visitor(void *context, const lake *hollow);

/// Visit the reaches of a level that start in some of its cells, or the lakes that come near cells of level 0.
bool lm_visit_reaches(drainage *land, int32_t level, cell_rect cells, reach_visitor *visit, void *context,
                      loam_error *error);
bool lm_visit_lakes(drainage *land, cell_rect cells, lake_visitor *visit, void *context, loam_error *error);

// basin.c and refine.c. They fill in a block whose key and cells are set.

bool lm_solve_basin(drainage *land, block *basin, loam_error *error);
bool lm_solve_block(drainage *land, block *part, loam_error *error);

/// Raises the bedrock before it is eroded. Erosion lowers mountains and leaves plains alone, so only what stands above
/// the plains is raised.
static inline float uplifted(float relief, float uplift)
{
    return relief > 0.15f ? 0.15f + (relief - 0.15f) * uplift : relief;
}

/// The offset from the start of a reach to its point at `t`, from 0 to 1: a cubic Hermite curve.
static inline vec2f reach_offset(const reach *stream, float t)
{
    const float leave = t * (1 - t) * (1 - t), arrive = t * t * (t - 1), along = t * t * (3 - 2 * t);
    return (vec2f){stream->chord.x * along + stream->from.tangent.x * leave + stream->to.tangent.x * arrive,
                   stream->chord.z * along + stream->from.tangent.z * leave + stream->to.tangent.z * arrive};
}

static inline float reach_relief(const reach *stream, float t)
{
    const float climb = (1 - t - stream->flat) / (1 - stream->flat);
    return stream->to.relief +
           (stream->from.relief - stream->to.relief) * (0.95f * (climb > 0 ? climb : 0) + 0.05f * (1 - t));
}

/// Cells of its own level that a reach may stray from the one it starts in.
#define REACH_STRAY 4

/// Converts a place from cells of level 0 to land metres.
static inline loam_vec2 basin_to_land(const drainage *land, loam_vec2 cell)
{
    const erosion_lattice *grid = &land->levels[0];
    return (loam_vec2){grid->x.origin + cell.x * grid->x.spacing, grid->z.origin + cell.z * grid->z.spacing};
}
