// What the pager, the store and the history know of a chunk, and the table through which they handle each kind.
#pragma once

#include "base/epoch.h"
#include "store/codec/codec.h"
#include "store/region_file.h"
#include "world/chunk/grid.h"

#include <cJSON.h>
#include <loam/world.h>

typedef struct terrain terrain;

/// The start of every kind's chunk, which is one allocation. It never changes once it is sealed.
typedef struct chunk {
    retiree retiree;
    size_t size;
    uint64_t hash;
    height_range range;
    uint32_t holes;
    bool has_gaps; ///< Some cell has no ground, though the hole may be counted by a neighbour.
} chunk;

/// A chunk's place on its terrain.
typedef struct chunk_site {
    const loam_allocator *allocator;
    const grid *grid;
    loam_chunk_key key;
} chunk_site;

enum {
    MOST_CHILDREN = 8,
    MOST_PLANES = 7,
    /// In a mask of planes, this bit stands for the marks.
    MARKS_BIT = 1 << MOST_PLANES
};

/// What becomes of a sample that two edits have both changed, when they are merged.
typedef enum merge_rule {
    MERGE_VALUES,    ///< One of them wins.
    MERGE_HEIGHTS,   ///< The differences add up.
    MERGE_DENSITIES, ///< Digging never adds rock, and building never takes any away.
    MERGE_BITS       ///< Each bit is a value of its own.
} merge_rule;

/// One of the values that a chunk keeps for each sample.
typedef struct plane_info {
    const char *name;
    size_t item_size;
    int32_t shift;     ///< The plane keeps every 2^shift-th sample along x and z.
    bool is_smooth;    ///< It packs by prediction. Such a plane holds floats or, if it has a shift, bytes.
    const void *blank; ///< The item that an absent plane reads as.
    merge_rule rule;
    /// The bits of a one-byte item that each commit works out from other data, so that merging leaves them alone.
    uint8_t derived_bits;
} plane_info;

/// A chunk of any kind, seen as arrays of samples in rows along x, then z, then y.
typedef struct chunk_planes {
    int32_t side, layers;
    loam_extent end;           ///< The last column and row that lie on the terrain. Those beyond repeat them.
    void *planes[MOST_PLANES]; ///< NULL where a plane is blank throughout.
    const uint32_t *marks;     ///< A sorted set of places that lie between samples, as in felled_instances.h.
    int32_t mark_count;
    bool has_derived_data; ///< It may hold something that a commit has worked out, such as a cave's mouth or roof.
} chunk_planes;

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

/// All that generic code knows of a kind of terrain. Functions that return a chunk return it sealed, or NULL.
typedef struct terrain_kind {
    loam_kind id;
    const char *name, *noun; ///< In world.json, and in a sentence.
    bool is_volumetric;      ///< Its chunks are stacked along y too, and its grid has a lattice.
    bool has_scatter;        ///< Vegetation and rocks can stand on it: its chunks record which have been felled.
    int32_t child_count;
    size_t least_chunk_size, largest_packed; ///< In bytes.
    const loam_fields *grid_fields;          ///< The members of a grid that are saved.
    /// Checks those, and sets the others. Returns the number of levels, or 0.
    int32_t (*accept_grid)(grid *shape, loam_error *error);
    bool (*has_chunk)(const grid *shape, loam_chunk_key key);
    /// Writes at most `largest_packed` bytes.
    bool (*pack)(const loam_allocator *allocator, const chunk *source, byte_writer *writer, loam_error *error);
    chunk *(*unpack)(chunk_site site, byte_reader *reader, loam_error *error);
    /// `base`, which may be NULL, with every second sample of each child that is not NULL.
    chunk *(*coarsen)(chunk_site site, const chunk *base, const chunk *const *children, loam_error *error);
    /// Comparing, merging and deltas work on chunks of every kind through these.
    const plane_info *planes;
    int32_t plane_count, most_marks;
    chunk_planes (*planes_of)(chunk_site site, const chunk *source);
    /// An unsealed copy that also has the planes in a mask, and the marks given in place of its own.
    chunk *(*copy)(chunk_site site, const chunk *source, uint32_t planes, const uint32_t *marks, int32_t mark_count,
                   loam_error *error);
    /// Frees the chunk on failure.
    chunk *(*seal)(chunk_site site, chunk *unsealed, loam_error *error);

    /// A terrain's origin is what it was made from, and its fill if it has one. It is saved in members of `entry`.
    bool (*save_origin)(const terrain *land, cJSON *entry);
    bool (*restore_origin)(terrain *land, const cJSON *entry, loam_error *error);
    void (*free_origin)(terrain *land);
    /// A hash of the settings that a terrain's first ground follows from, or 0 where there are none. May be NULL.
    uint64_t (*recipe_of)(const terrain *land);

    // Hooks in editing. Each may be NULL.
    /// Adds to any draft what follows from its changes. It is called once, whatever kinds the draft changes.
    bool (*before_commit)(draft *edit, loam_error *error);
    /// Is told of a terrain's chunk_changes just before they are published.
    void (*log_changes)(terrain *land, const key_map *chunks, uint64_t revision);
    /// For a kind that can be resized: makes changes again on the terrain that has taken the place of theirs.
    bool (*reapply_to_successor)(draft *edit, terrain *successor, const terrain_change *changes, replay_direction way,
                                 loam_error *error);

    const struct kind_streaming *streaming; ///< In world/streaming/stream_plan.h.
    const struct kind_queries *queries;     ///< In query/kind_queries.h.
    const struct kind_colliders *colliders; ///< In collision/kind_colliders.h.
} terrain_kind;

/// All kinds by loam_kind, with a NULL at the end. Only creating a world reads this; other code uses `world->kinds`.
extern const terrain_kind *const lm_kinds[];
