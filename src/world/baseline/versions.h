// Hashes that say which version of a world this is, and the members of world.json that carry them from save to save.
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

/// What a terrain's entry says of its identity and version. An entry of format 1 has neither, and gets them here.
bool lm_identity_save(const terrain *land, cJSON *entry);
void lm_identity_restore(terrain *land, const cJSON *entry);

/// The versions that the world was saved from, with its base as the last if it has changed since.
bool lm_ancestors_save(loam_world *world, bool has_changed, cJSON *manifest);

/// Adds the files of the segments that lead to this save, and the revision that it has.
bool lm_segments_save(const uint64_t *names, size_t count, uint64_t revision, cJSON *manifest);

/// Reads both, and takes the world, whose terrains have been read, for the base.
bool lm_versions_restore(loam_world *world, const cJSON *manifest, loam_error *error);

/// The base as an ancestor of the world as it is now, which is about to be saved or to become the base.
ancestor lm_base_as_ancestor(loam_world *world);

/// A story as members of an ancestor or a segment.
bool lm_story_save(change_story story, cJSON *object);
bool lm_story_restore(const cJSON *object, change_story *story);
