#include "world/baseline/version_json.h"

#include "base/error.h"
#include "base/text/json.h"
#include "store/manifest.h"

enum {
    MOST_ANCESTORS = 1024,
    /// A server may have given its clients revisions and terrain ids after its last save. To avoid repeating them, a
    /// restarted server's revisions begin at the next multiple of 2^RESTART_SHIFT, and its ids skip RESTART_ID_GAP.
    RESTART_SHIFT = 32,
    RESTART_ID_GAP = 1000
};

bool lm_identity_save(const terrain *land, cJSON *entry)
{
    const terrain_baseline *baseline = &land->baseline;
    return (baseline->identity.first_id == land->id ||
            lm_json_add(entry, "first_id", lm_json_number(baseline->identity.first_id))) &&
           (land->parent_id || lm_json_add(entry, "lineage", lm_hash_to_json(baseline->identity.lineage))) &&
           lm_json_add(entry, "version", lm_hash_to_json(baseline->version));
}

void lm_identity_restore(terrain *land, const cJSON *entry)
{
    terrain_baseline *baseline = &land->baseline;
    const uint32_t first_id = json_id(json_member(entry, "first_id"), LAST_TERRAIN_ID);
    lm_baseline_start(land);
    baseline->identity.first_id = first_id ? first_id : land->id;
    lm_hash_from_json(json_member(entry, "lineage"), &baseline->identity.lineage);
    lm_hash_from_json(json_member(entry, "version"), &baseline->version);
    baseline->first_version = baseline->version;
}

bool lm_story_save(change_story story, cJSON *object)
{
    return lm_json_add(object, "story", lm_hash_to_json(story.first_change)) &&
           (!story.first_save || lm_json_add(object, "first_save", lm_hash_to_json(story.first_save)));
}

bool lm_story_restore(const cJSON *object, change_story *story)
{
    *story = (change_story){0};
    lm_hash_from_json(json_member(object, "first_save"), &story->first_save);
    return lm_hash_from_json(json_member(object, "story"), &story->first_change);
}

static bool add_ancestor(cJSON *list, ancestor earlier)
{
    cJSON *entry = cJSON_CreateObject();
    return lm_json_add(list, NULL, entry) && lm_json_add(entry, "version", lm_hash_to_json(earlier.version)) &&
           lm_story_save(earlier.story, entry);
}

bool lm_ancestors_save(loam_world *world, bool has_changed, cJSON *manifest)
{
    const world_baseline *baseline = &world->baseline;
    const size_t count = baseline->ancestors.count, total = count + has_changed;
    cJSON *list = total > 0 ? cJSON_CreateArray() : NULL;
    bool done = total == 0 || lm_json_add(manifest, "ancestors", list);
    for (size_t i = total - MIN(total, MOST_ANCESTORS); done && i < total; i++) {
        done = add_ancestor(list, i < count ? baseline->ancestors.items[i] : lm_base_as_ancestor(world));
    }
    return done;
}

bool lm_segments_save(const uint64_t *names, size_t count, uint64_t revision, cJSON *manifest)
{
    cJSON *list = cJSON_CreateArray();
    bool done =
        lm_json_add(manifest, "segments", list) && lm_json_add(manifest, "revision", lm_json_number((double)revision));
    for (size_t i = 0; done && i < count; i++) {
        done = lm_json_add(list, NULL, lm_hash_to_json(names[i]));
    }
    return done;
}

static bool read_lists(loam_world *world, const cJSON *manifest, loam_error *error)
{
    world_baseline *baseline = &world->baseline;
    const cJSON *item = NULL;
    bool is_sound = true;
    cJSON_ArrayForEach (item, json_member(manifest, "ancestors")) {
        ancestor earlier = {0};
        is_sound = is_sound && lm_hash_from_json(json_member(item, "version"), &earlier.version) &&
                   lm_story_restore(item, &earlier.story);
        if (!ARRAY_ADD(&world->desc.allocator, &baseline->ancestors, earlier, error)) {
            return false;
        }
    }
    cJSON_ArrayForEach (item, json_member(manifest, "segments")) {
        uint64_t name = 0;
        is_sound = is_sound && lm_hash_from_json(item, &name);
        if (!ARRAY_ADD(&world->desc.allocator, &baseline->segments, name, error)) {
            return false;
        }
    }
    return is_sound || FAIL(error, LOAM_ERROR_ARGUMENT, "ancestors and segments must be lists of hashes");
}

bool lm_versions_restore(loam_world *world, const cJSON *manifest, loam_error *error)
{
    world_baseline *baseline = &world->baseline;
    const terrain_list *list = world->terrains;
    if (!read_lists(world, manifest, error) || !lm_world_prepare_base(world, (size_t)list->count, error)) {
        return false;
    }
    const double revision = cJSON_GetNumberValue(json_member(manifest, "revision"));
    baseline->has_clients = json_member(manifest, "segments") != NULL;
    if (baseline->has_clients) {
        if (!(revision >= 0 && revision < 0x1p53)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "segments need a revision");
        }
        baseline->saved_revision = (uint64_t)revision;
        world->revision = ((baseline->saved_revision >> RESTART_SHIFT) + 1) << RESTART_SHIFT;
    }
    lm_world_set_base(world);
    if (baseline->has_clients && world->next_id < LAST_TERRAIN_ID / 2) {
        world->next_id += RESTART_ID_GAP;
    }
    return true;
}
