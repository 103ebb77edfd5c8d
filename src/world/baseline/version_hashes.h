#pragma once

#include "world/edit/draft.h"

typedef struct world_hashes {
    uint64_t ground;      ///< Of which terrains there are, and of their ground.
    uint64_t description; ///< Of their properties and biome regions.
} world_hashes;

/// The hashes of a world as a draft, which may be NULL, would leave it. They leave out ids, which a receiver may have
/// changed. Without `with_own`, they also leave out the terrains that this world itself has added.
world_hashes lm_world_hashes(const loam_world *world, const draft *edit, bool with_own);

static inline uint64_t version_of(world_hashes hashes)
{
    return hash_mix(hashes.ground, hashes.description);
}

/// Whether this world itself has added the terrain, or the heightfield of these caves.
bool lm_is_own_terrain(const terrain *land);

/// Calls `visit` for each terrain that the world would have after a draft, which may be NULL, until it returns false.
typedef bool terrain_visitor(void *context, terrain *land);
bool lm_visit_terrains(const loam_world *world, const draft *edit, terrain_visitor *visit, void *context);

/// The base as an ancestor of the world as it is now, which is about to be saved or to become the base.
ancestor lm_base_as_ancestor(loam_world *world);
