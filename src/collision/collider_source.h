// What a terrain's colliders are made from besides its samples: its placement, physics settings, scatter rules and
// biome regions. Hashes of these show when a collider must be rebuilt.
#pragma once

#include <loam/biomes.h>
#include <loam/hooks.h>

#include "collision/nearby_chunks.h"

typedef struct collider_source {
    const loam_world *world;
    loam_terrain terrain;
    loam_terrain_info info;
    const struct kind_colliders *kind;
    loam_physics physics;
    bool has_layers;
    bool has_capsules;
    double capsules[LOAM_MAX_SCATTER_RULES][2]; ///< The radius and height for each scatter rule, or zeros.
    /// A hash of the properties that colliders depend on. 0 until they have been read.
    uint64_t settings;
    loam_biome_region *biomes; ///< Read only where there are capsules.
    int32_t biome_count;
    uint64_t settings_and_biomes; ///< A hash of those properties and of all the biome regions.
} collider_source;

/// Reads the terrain's settings again if it has changed. Before the first call, set `world`, `terrain` and
/// `has_layers`, and zero the rest.
bool lm_collider_source_refresh(collider_source *source, loam_error *error);
void lm_collider_source_free(collider_source *source);

/// Whether a chunk's colliders also depend on the samples just outside it, as layers and scatter do.
static inline bool source_needs_rim(const collider_source *source)
{
    return source->has_layers || source->has_capsules;
}

/// Whether a chunk's colliders can be made now. That is false only in a world that never waits, where the missing
/// ground is then requested.
bool lm_collider_source_is_ready(const collider_source *source, const chunk_footprint *footprint);

/// A hash of everything that a chunk's colliders depend on, except the chunk's own samples.
bool lm_collider_hash_surroundings(const collider_source *source, const chunk_footprint *footprint, uint64_t *hash,
                                   loam_error *error);
