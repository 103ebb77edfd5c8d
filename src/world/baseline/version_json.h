// The members of world.json that carry the baseline's identities, versions and ancestors from save to save.
#pragma once

#include "world/baseline/version_hashes.h"

/// Write and read a terrain's identity and version in its entry. An entry of format 1 has neither, so they are
/// computed.
bool lm_identity_save(const terrain *land, cJSON *entry);
void lm_identity_restore(terrain *land, const cJSON *entry);

/// Writes the list of ancestors. If the world `has_changed` since its base, the base becomes the last of them.
bool lm_ancestors_save(loam_world *world, bool has_changed, cJSON *manifest);

/// Writes the names of a server's segment files, and the revision of this save.
bool lm_segments_save(const uint64_t *names, size_t count, uint64_t revision, cJSON *manifest);

/// Reads the ancestors and segments of a world whose terrains have been read, and makes that world the base.
bool lm_versions_restore(loam_world *world, const cJSON *manifest, loam_error *error);

/// Write and read a story, as members of the JSON object of an ancestor or a segment.
bool lm_story_save(change_story story, cJSON *object);
bool lm_story_restore(const cJSON *object, change_story *story);
