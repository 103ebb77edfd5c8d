// The colliders of a set by id, with the revisions at which each was added, changed and dropped. The list of changes
// that a physics engine follows comes from these. Ids are reused, so the pool grows only to the peak number of
// colliders.
#pragma once

#include "collision/owned_collider.h"

enum {
    NO_COLLIDER = -1
};

typedef struct pool_entry {
    owned_collider *held;             ///< NULL while the id is free.
    uint64_t added, changed, dropped; ///< The revision at which each last happened to this id.
    int32_t next_free;
} pool_entry;

typedef struct collider_pool {
    const loam_allocator *allocator;
    pool_entry *entries;
    size_t count, capacity;
    int32_t first_free;
    owned_collider *replaced; ///< The colliders replaced or dropped in this update, which an engine may still be using.
    uint64_t revision;        ///< Of the latest change.
    uint64_t update_revision; ///< The revision that changes in this update are given.
} collider_pool;

/// Starts an update, and frees the colliders that the previous update replaced or dropped.
void lm_collider_pool_begin_update(collider_pool *pool);

/// Makes room for `extra` new ids, so that lm_collider_pool_put cannot fail.
bool lm_collider_pool_reserve(collider_pool *pool, size_t extra, loam_error *error);

/// Takes ownership of `made` and stores it as the collider of `*id`. Where `*id` is NO_COLLIDER it is given a new id,
/// and where `made` is NULL the id is freed and becomes NO_COLLIDER. A collider equal to the stored one changes
/// nothing.
void lm_collider_pool_put(collider_pool *pool, int32_t *id, owned_collider *made);

/// As loam_colliders_list_changes.
int32_t lm_collider_pool_changes(const collider_pool *pool, uint64_t since, loam_collider_change *changes,
                                 int32_t capacity);

/// All the pool's colliders must have been dropped.
void lm_collider_pool_free(collider_pool *pool);
