// What the pager, the store and the history know of a chunk, and the table through which they handle each kind.
#pragma once

#include "base/epoch.h"
#include "store/codec.h"
#include "store/region_file.h"
#include "terrain/grid.h"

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
    MOST_CHILDREN = 8
};

/// Functions that return a chunk return it sealed, or NULL.
typedef struct terrain_kind {
    loam_kind id;
    const char *name, *noun; ///< In world.json, and in a sentence.
    int32_t child_count;
    size_t largest_packed;
    const loam_fields *grid_fields; ///< The members of a grid that are saved.
    /// Checks those, and sets the others. Returns the number of levels, or 0.
    int32_t (*accept_grid)(grid *shape, loam_error *error);
    bool (*has_chunk)(const grid *shape, loam_chunk_key key);
    /// Writes at most `largest_packed` bytes.
    bool (*pack)(const loam_allocator *allocator, const chunk *source, byte_writer *writer, loam_error *error);
    chunk *(*unpack)(chunk_site site, byte_reader *reader, loam_error *error);
    /// `base`, which may be NULL, with every second sample of each child that is not NULL.
    chunk *(*coarsen)(chunk_site site, const chunk *base, const chunk *const *children, loam_error *error);
    /// `current`, with the samples of `to` wherever `from` and `to` differ.
    chunk *(*merge)(chunk_site site, const chunk *current, const chunk *from, const chunk *to, loam_error *error);
    /// A terrain's origin is what it was made from, and its fill if it has one. It is saved in members of `entry`.
    bool (*save_origin)(const terrain *land, cJSON *entry);
    bool (*restore_origin)(terrain *land, const cJSON *entry, const loam_world_desc *opening, loam_error *error);
    void (*free_origin)(terrain *land);
} terrain_kind;

extern const terrain_kind lm_heightfield_kind, lm_voxel_kind;
