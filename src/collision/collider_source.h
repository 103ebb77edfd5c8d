// Making the colliders of one chunk.
#pragma once

#include <loam/biomes.h>
#include <loam/hooks.h>

#include "collision/nearby_chunks.h"

/// What a terrain's colliders are made from, besides its samples.
typedef struct collider_source {
    const loam_world *world;
    loam_terrain terrain;
    loam_terrain_info info;
    const struct kind_colliders *kind;
    loam_physics physics;
    bool has_layers;
    bool has_capsules;
    double capsules[LOAM_MAX_SCATTER_RULES][2]; ///< By rule: radius and height, or 0.
    uint64_t settings;                          ///< A hash of all properties that play a part.
    loam_biome_region *biomes;                  ///< Read only where there are capsules.
    int32_t biome_count;
    uint64_t settings_and_biomes;
} collider_source;

/// Reads the terrain as it is now. A source starts with its first two members and `has_layers`, and zero in the rest.
bool lm_collider_source_refresh(collider_source *source, loam_error *error);
void lm_collider_source_free(collider_source *source);

/// Layers and scatter depend on the samples next to a chunk too.
static inline bool source_needs_rim(const collider_source *source)
{
    return source->has_layers || source->has_capsules;
}

/// Whether the calls below would not wait. If they would, the ground is asked for.
bool lm_collider_source_is_ready(const collider_source *source, const chunk_footprint *place);

/// A hash of all that a chunk's colliders depend on, but for its own samples.
bool lm_collider_surroundings(const collider_source *source, const chunk_footprint *place, uint64_t *hash,
                              loam_error *error);

/// One allocation, with the arrays at its end.
typedef struct owned_collider {
    loam_collider collider;
    loam_allocator allocator;
    uint64_t hash;               ///< Of the arrays.
    struct owned_collider *next; ///< In a list of those that have been replaced.
} owned_collider;

/// Gives NULL, with success, where there is nothing to collide with.
bool lm_collider_of_scatter(const collider_source *source, const chunk_footprint *place, owned_collider **made,
                            loam_error *error);

/// For two versions of one collider. Either may be NULL.
bool lm_colliders_equal(const owned_collider *first, const owned_collider *second);
