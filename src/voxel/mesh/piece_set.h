// Sets of voxel meshes that fit together without cracks. A stream shows one set while it builds the next.
#pragma once

#include "voxel/mesh/lod_octree.h"

/// One chunk's mesh, for one arrangement of finer neighbours. Sets share pieces by reference count. A piece never
/// changes once it is built; an edit makes it stale, and it is then replaced.
typedef struct piece {
    loam_chunk_key key;
    uint32_t finer;
    int32_t references;
    bool is_built, is_stale;
    uint64_t id; ///< 0 until it is first shown.
    meshed_chunk meshed;
} piece;

/// A zeroed struct is the empty set.
typedef struct piece_set {
    key_map *pieces;
    size_t next;     ///< All pieces before this place in the map are built.
    loam_vec3 *eyes; ///< The viewers that it was planned for.
    size_t eye_count;
    int32_t finest;
    bool is_patch; ///< It holds only replacements for some pieces of another set, and no eyes.
} piece_set;

void lm_set_free(const loam_allocator *allocator, piece_set *set);

/// Plans a set with a piece for each leaf of the octree, reusing those of `shown` that are still valid. Beyond the load
/// radius it has only the chunks that `shown` has.
bool lm_set_plan(const loam_allocator *allocator, const lod_octree *octree, const piece_set *shown, piece_set *set,
                 loam_error *error);

/// Adds to `patch` an unbuilt piece for each stale piece of `shown` that it does not yet replace.
bool lm_set_plan_patch(const loam_allocator *allocator, const piece_set *shown, piece_set *patch, loam_error *error);

/// Moves a patch's pieces into `shown`, in place of those with the same keys, and frees the patch.
void lm_set_apply_patch(const loam_allocator *allocator, piece_set *patch, piece_set *shown);

/// Replaces each stale piece of `set`: by that of `shown` if it is valid, and otherwise by an unbuilt one.
bool lm_set_refresh(const loam_allocator *allocator, const piece_set *shown, piece_set *set, loam_error *error);

/// Marks as stale the pieces, at every level, whose meshes depend on some changed level 0 chunks. Returns whether there
/// were any. It overwrites the list.
bool lm_sets_note_changes(const terrain *land, piece_set *sets, int32_t count, key_list *changed);
