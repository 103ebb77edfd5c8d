// The table through which a set of colliders reaches each kind of terrain.
#pragma once

#include "collision/owned_collider.h"

typedef struct kind_colliders {
    /// Makes the collider of a chunk's ground. Where there is nothing to collide with, it succeeds and sets `*made` to
    /// NULL.
    bool (*make)(const collider_source *source, const chunk_footprint *footprint, owned_collider **made,
                 loam_error *error);
    /// Whether `make` would find its ground in memory. Any that is missing is requested.
    bool (*is_ready)(const collider_source *source, const chunk_footprint *footprint);
    /// Mixes into `hash` everything that a chunk's collider takes from the neighbouring chunks.
    bool (*hash_neighbours)(const collider_source *source, const chunk_footprint *footprint, uint64_t *hash,
                            loam_error *error);
    /// For a kind whose chunks are stacked: whether a chunk above level 0 is sure to have no surface. It may fail with
    /// LOAM_ERROR_PENDING.
    bool (*is_blank)(const collider_source *source, loam_chunk_key key, bool *is_blank, loam_error *error);
} kind_colliders;
