// The table through which a set of colliders reaches each kind of terrain, and what those kinds are given to work with.
#pragma once

#include "collision/collider_source.h"
#include <loam/layers.h>

typedef struct kind_colliders {
    /// Makes the collider of a chunk's ground. It gives NULL, with success, where there is nothing to collide with.
    bool (*make)(const collider_source *source, const chunk_footprint *place, owned_collider **made, loam_error *error);
    /// Whether `make` would not wait. If it would, the ground is asked for.
    bool (*is_ready)(const collider_source *source, const chunk_footprint *place);
    /// Mixes into `hash` all that a chunk's collider takes from the chunks next to it.
    bool (*hash_neighbours)(const collider_source *source, const chunk_footprint *place, uint64_t *hash,
                            loam_error *error);
    /// For a kind whose chunks are stacked: whether a chunk above level 0 is sure to have no surface. It may fail with
    /// LOAM_ERROR_PENDING.
    bool (*is_blank)(const collider_source *source, loam_chunk_key key, bool *is_blank, loam_error *error);
} kind_colliders;

/// A collider at a chunk's place, followed by `array_size` bytes for its arrays.
owned_collider *lm_collider_create(const collider_source *source, const chunk_footprint *place,
                                   loam_collider_shape shape, size_t array_size, loam_error *error);

/// The heaviest layer over the corners of a cell or a triangle. The lowest id wins a tie, as in loam_layer_at.
uint8_t lm_dominant_layer(const loam_layer_mix corners[4]);
