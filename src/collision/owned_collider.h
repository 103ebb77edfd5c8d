// The memory of a loam_collider, and what the makers of colliders of every shape share.
#pragma once

#include <loam/layers.h>

#include "collision/collider_source.h"

/// A collider and its arrays, which follow this struct in one allocation.
typedef struct owned_collider {
    loam_collider collider;
    loam_allocator allocator;
    uint64_t hash;               ///< Of the arrays.
    struct owned_collider *next; ///< In the pool's list of colliders that have been replaced.
} owned_collider;

/// A collider that is placed at a chunk's corner, followed by `array_size` bytes that the caller fills.
owned_collider *lm_collider_create(const collider_source *source, const chunk_footprint *footprint,
                                   loam_collider_shape shape, size_t array_size, loam_error *error);

/// Whether two versions of one collider have the same shape, placement and physics. Either may be NULL.
bool lm_colliders_equal(const owned_collider *first, const owned_collider *second);

/// The layer with the most weight over the corners of a cell or a triangle. The lowest id wins a tie, as in
/// loam_layer_at.
uint8_t lm_dominant_layer(const loam_layer_mix corners[4]);
