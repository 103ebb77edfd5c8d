// The interface between generic code and a kind of terrain, such as heightfields or voxels.
//
// A kind defines its own chunk struct, which starts with `chunk`, and fills in one terrain_kind. The pager, saving,
// undo and deltas handle chunks only through that table. src/kinds/kinds.c lists the kinds, and the steps to add one.
#pragma once

#include "base/epoch.h"
#include "store/codec/codec.h"
#include "store/region_file.h"
#include "world/chunk/grid.h"

#include <cJSON.h>
#include <loam/world.h>

typedef struct terrain terrain;

/// The first member of every kind's chunk struct. A chunk is one allocation. Its maker fills in the samples and then
/// seals it, which sets the hash and the other summaries here. A sealed chunk never changes.
typedef struct chunk {
    retiree retiree;
    size_t size;   ///< Of the whole allocation, in bytes.
    uint64_t hash; ///< Of the content. Chunks with equal hashes are treated as equal.
    height_range range;
    uint32_t holes; ///< The number of hole samples.
    bool has_gaps;  ///< Some cell has no ground, even if a neighbouring chunk counts the hole sample.
} chunk;

/// Where a chunk lies on its terrain, and the allocator that it comes from.
typedef struct chunk_site {
    const loam_allocator *allocator;
    const grid *grid;
    loam_chunk_key key;
} chunk_site;

enum {
    MOST_CHILDREN = 8,
    MOST_PLANES = 7,
    /// In a bit mask of planes, this bit stands for the chunk's marks (see chunk_planes).
    MARKS_BIT = 1 << MOST_PLANES
};

/// How a three-way merge resolves a sample that both sides have changed.
typedef enum merge_rule {
    MERGE_VALUES,    ///< One side wins, as the merge_policy says.
    MERGE_HEIGHTS,   ///< The two sides' height changes are added.
    MERGE_DENSITIES, ///< Digging never adds rock, and building never takes any away.
    MERGE_BITS       ///< Each bit is merged as a separate value.
} merge_rule;

/// Describes a plane: an array that holds one channel, such as height or paint, for all samples of a chunk.
typedef struct plane_info {
    const char *name;
    size_t item_size;
    int32_t shift; ///< The plane keeps every 2^shift-th sample along x and z.
    /// The plane is compressed by prediction. It then holds floats or, if it has a shift, bytes.
    bool is_smooth;
    const void *blank; ///< The value of every item where a chunk does not store this plane.
    merge_rule rule;
    /// The bits of a one-byte item that each commit computes from other data. Merges and deltas ignore them.
    uint8_t derived_bits;
} plane_info;

/// A view of a chunk of any kind as planes. In a plane, x varies fastest, then z, then y.
typedef struct chunk_planes {
    int32_t side, layers;      ///< Samples along x and z, and along y.
    loam_extent end;           ///< The last column and row that lie on the terrain. Samples beyond are copies of them.
    void *planes[MOST_PLANES]; ///< NULL where a plane is blank throughout.
    /// A sorted set of points between samples. Heightfields mark their felled instances, such as trees.
    const uint32_t *marks;
    int32_t mark_count;
    /// The chunk may hold data that a commit computed, such as a cave's mouth or roof.
    bool has_derived_data;
} chunk_planes;

/// Whether a recorded change is applied as it was made, or in reverse.
typedef enum replay_direction {
    FORWARDS,
    BACKWARDS
} replay_direction;

/// The index, in its chunk's planes, of the sample that is nearest to a mark.
static inline int32_t sample_near_mark(uint32_t mark)
{
    const int32_t shift = 16 - CHUNK_SHIFT, half = 1 << (shift - 1);
    return (((int32_t)(mark >> 16) + half) >> shift) * CHUNK_SIDE + (((int32_t)(mark & 0xffff) + half) >> shift);
}

typedef struct draft draft;
typedef struct key_map key_map;
typedef struct terrain_change terrain_change;

/// All that generic code knows of a kind of terrain. A function that returns a chunk returns NULL on failure, and
/// otherwise a sealed chunk, except for `copy`.
typedef struct terrain_kind {
    loam_kind id;
    const char *name, *noun; ///< The kind's name in world.json, and in error messages.
    bool is_volumetric;      ///< Its chunks are stacked along y too, and its grid has a lattice.
    bool has_scatter;        ///< Vegetation and rocks can stand on it: its chunks record which have been felled.
    /// Chunks under one chunk of the next coarser level: 4 in a quadtree, 8 in an octree.
    int32_t child_count;
    /// In bytes: the smallest chunk in memory, and the largest that `pack` writes.
    size_t least_chunk_size, largest_packed;
    const loam_fields *grid_fields; ///< The members of a grid that are saved.
    /// Checks the grid's saved members and computes the others. Returns the number of levels of detail, or 0 on
    /// failure.
    int32_t (*accept_grid)(grid *shape, loam_error *error);
    bool (*has_chunk)(const grid *shape, loam_chunk_key key); ///< Whether a key lies on the terrain.
    /// Compresses a chunk, for a region file, the scratch file or a delta.
    bool (*pack)(const loam_allocator *allocator, const chunk *source, byte_writer *writer, loam_error *error);
    /// The reverse of `pack`. The bytes may come from a damaged file.
    chunk *(*unpack)(chunk_site site, byte_reader *reader, loam_error *error);
    /// Builds a chunk of a coarse level (LOD): a copy of `base` in which every second sample of each child is written.
    /// `base` and any of the `child_count` children may be NULL.
    chunk *(*coarsen)(chunk_site site, const chunk *base, const chunk *const *children, loam_error *error);
    /// The chunk's planes. Plane 0 holds the heights or densities. Comparing and merging chunks use only the planes and
    /// the three functions below.
    const plane_info *planes;
    int32_t plane_count, most_marks;
    chunk_planes (*planes_of)(chunk_site site, const chunk *source);
    /// Makes an unsealed copy of `source` that also stores the planes in the mask `planes`. It gets `marks` in place of
    /// the source's marks.
    chunk *(*copy)(chunk_site site, const chunk *source, uint32_t planes, const uint32_t *marks, int32_t mark_count,
                   loam_error *error);
    /// Seals a copy once its samples are written. Frees the chunk on failure.
    chunk *(*seal)(chunk_site site, chunk *unsealed, loam_error *error);

    /// A terrain's origin is what it was made from, such as a generator's settings, and its fill if it has one. These
    /// write it to the terrain's `entry` in world.json, read it back, and free it.
    bool (*save_origin)(const terrain *land, cJSON *entry);
    bool (*restore_origin)(terrain *land, const cJSON *entry, loam_error *error);
    void (*free_origin)(terrain *land);
    /// A hash of the settings that generated the terrain's first ground, or 0 if there are none. The function may be
    /// NULL.
    uint64_t (*recipe_of)(const terrain *land);

    // Hooks into editing. Each may be NULL.
    //
    // `before_commit` adds to a draft the changes that follow from those in it, such as the mouths of caves. It is
    // called for every draft, whichever kinds the draft changes.
    bool (*before_commit)(draft *edit, loam_error *error);
    /// Receives a terrain's map of chunk_change just before a commit publishes the chunks.
    void (*log_changes)(terrain *land, const key_map *chunks, uint64_t revision);
    /// Needed by a kind that can be resized. A resize replaces a terrain with a new one, its successor. This applies
    /// changes that were recorded for the old terrain to the successor, so that undo works across the resize.
    bool (*reapply_to_successor)(draft *edit, terrain *successor, const terrain_change *changes, replay_direction way,
                                 loam_error *error);

    const struct kind_streaming *streaming; ///< In world/streaming/stream_plan.h.
    const struct kind_queries *queries;     ///< In query/kind_queries.h.
    const struct kind_colliders *colliders; ///< In collision/kind_colliders.h.
} terrain_kind;

/// All kinds, indexed by loam_kind and ended by NULL. It is defined in kinds/kinds.c. Only loam_world_create reads it;
/// other code uses `world->kinds`.
extern const terrain_kind *const lm_kinds[];
