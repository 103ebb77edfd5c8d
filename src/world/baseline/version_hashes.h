// Hashing a world's content, to tell which version of the world it is. Deltas compare these hashes.
#pragma once

#include "world/edit/draft.h"

typedef struct world_hashes {
    uint64_t ground;      ///< Covers which terrains there are, and their ground.
    uint64_t description; ///< Covers their properties and biome regions.
} world_hashes;

/// The hashes of a world as a draft would leave it. `edit` may be NULL. Terrain ids are not hashed, since a receiver
/// may have had to change them. Unless `with_own` is set, terrains for which lm_is_own_terrain holds are left out.
world_hashes lm_world_hashes(const loam_world *world, const draft *edit, bool with_own);

static inline uint64_t version_of(world_hashes hashes)
{
    return hash_mix(hashes.ground, hashes.description);
}

/// Whether this world added the terrain itself, so that it comes neither from the base nor from a delta. For caves, the
/// answer is that of their heightfield.
bool lm_is_own_terrain(const terrain *land);

/// Calls `visit` for each terrain that the world would have after a draft, which may be NULL, until it returns false.
typedef bool terrain_visitor(void *context, terrain *land);
bool lm_visit_terrains(const loam_world *world, const draft *edit, terrain_visitor *visit, void *context);

/// The present base as an entry for the list of ancestors, for a world that is about to be saved or to get a new base.
/// The first such call after a change sets the story's `first_save`.
ancestor lm_base_as_ancestor(loam_world *world);
