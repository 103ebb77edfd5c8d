// Sets of voxel meshes that close together. A stream shows one, and builds the next out of sight.
#pragma once

#include "voxel/mesh/lod_octree.h"

/// One chunk's mesh, for one arrangement of its neighbours. Sets share it. Once built it never changes, but goes stale.
typedef struct piece {
    loam_chunk_key key;
    uint32_t finer;
    int32_t references;
    bool is_built, is_stale;
    uint64_t id;
    meshed_chunk meshed;
} piece;

/// Zero is the empty set.
typedef struct piece_set {
    key_map *pieces;
    size_t next;     ///< All pieces before this place in the map are built.
    loam_vec3 *eyes; ///< What it was planned for.
    size_t eye_count;
    int32_t finest;
    bool is_patch; ///< It has only what replaces some pieces of another, and no eyes.
} piece_set;

void lm_set_free(const loam_allocator *allocator, piece_set *set);

/// The leaves for `detail`, with the pieces of `shown` that still serve. Beyond the load radius it has only those.
bool lm_set_plan(const loam_allocator *allocator, const voxel_detail *detail, const piece_set *shown, piece_set *set,
                 loam_error *error);

/// Gives `patch` a piece that is yet to be built for each stale one of `shown` that it lacks.
bool lm_set_plan_patch(const loam_allocator *allocator, const piece_set *shown, piece_set *patch, loam_error *error);

/// Puts the pieces of a patch in the places of those with their keys, and frees it.
void lm_set_apply_patch(const loam_allocator *allocator, piece_set *patch, piece_set *shown);

/// Replaces each stale piece, by that of `shown` if it serves, and otherwise by one that is yet to be built.
bool lm_set_refresh(const loam_allocator *allocator, const piece_set *shown, piece_set *set, loam_error *error);

/// Marks as stale the pieces whose meshes the change of some level 0 chunks alters, and says whether there were any.
/// It uses the list up.
bool lm_sets_note_changes(const terrain *land, piece_set *sets, int32_t count, key_list *changed);
