// Hashes that say which version of a world this is, and the members of world.json that carry them from save to save.
#pragma once

#include "world/baseline/version_hashes.h"

/// What a terrain's entry says of its identity and version. An entry of format 1 has neither, and gets them here.
bool lm_identity_save(const terrain *land, cJSON *entry);
void lm_identity_restore(terrain *land, const cJSON *entry);

/// The versions that the world was saved from, with its base as the last if it has changed since.
bool lm_ancestors_save(loam_world *world, bool has_changed, cJSON *manifest);

/// Adds the files of the segments that lead to this save, and the revision that it has.
bool lm_segments_save(const uint64_t *names, size_t count, uint64_t revision, cJSON *manifest);

/// Reads both, and takes the world, whose terrains have been read, for the base.
bool lm_versions_restore(loam_world *world, const cJSON *manifest, loam_error *error);

/// A story as members of an ancestor or a segment.
bool lm_story_save(change_story story, cJSON *object);
bool lm_story_restore(const cJSON *object, change_story *story);
