#include "delta/apply/starting_point.h"

#include "base/text/json.h"
#include "delta/apply/head.h"
#include "store/manifest.h"
#include "world/baseline/version_json.h"

// The index of a version among the world's ancestors, with its own base last. It is -1 for any other version.
static int64_t generation_of(const world_baseline *baseline, uint64_t version)
{
    int64_t generation = (int64_t)baseline->ancestors.count;
    if (version != baseline->version) {
        do {
            generation--;
        } while (generation >= 0 && baseline->ancestors.items[generation].version != version);
    }
    return generation;
}

shared_history lm_shared_history(const world_baseline *baseline, const starting_point *start)
{
    shared_history closest = SHARED_NONE;
    for (size_t i = (size_t)MAX(start->generation, 0); start->story.first_change && i < baseline->ancestors.count;
         i++) {
        const change_story ours = baseline->ancestors.items[i].story;
        if (ours.first_change == start->story.first_change) {
            const bool is_certain = !ours.first_save || ours.first_save == start->story.first_save;
            closest = MAX(closest, is_certain ? SHARED_CERTAIN : SHARED_POSSIBLE);
        }
    }
    return closest;
}

static bool has_lineage_in(const loam_world *world, const cJSON *lineages)
{
    bool has = cJSON_GetArraySize(lineages) == 0;
    for (size_t i = 0; !has && i < world->baseline.roster.count; i++) {
        const roster_entry *entry = &world->baseline.roster.items[i];
        has = entry->is_base && !entry->parent_id && lm_lists_short_hash(lineages, entry->identity.lineage);
    }
    return has;
}

// Makes this segment the starting point if it is the first, or if it starts from an ancestor that is no older than the
// best so far. `*end` receives the version that it leads to.
static bool consider_segment(const loam_world *world, const cJSON *segment, byte_reader frames, starting_point *start,
                             uint64_t *end, loam_error *error)
{
    const world_baseline *baseline = &world->baseline;
    uint64_t from = 0;
    change_story story;
    if (!lm_hash_from_json(json_member(segment, "from"), &from) ||
        !lm_hash_from_json(json_member(segment, "to"), end) || !lm_story_restore(segment, &story)) {
        return lm_delta_damaged(error, "a segment has no versions");
    }
    const int64_t generation = generation_of(baseline, from);
    if (!start->frames.next || generation >= MAX(start->generation, 0)) {
        *start = (starting_point){frames, from, generation,
                                  .is_earlier = lm_lists_short_hash(json_member(segment, "earlier"), baseline->version),
                                  .is_related = has_lineage_in(world, json_member(segment, "lineages"))};
    }
    start->story = start->story.first_change ? start->story : story;
    return true;
}

bool lm_find_starting_point(const loam_world *world, byte_reader frames, starting_point *start, loam_error *error)
{
    *start = (starting_point){0};
    uint64_t end = 0;
    while (bytes_left(&frames) > 0) {
        const byte_reader here = frames;
        frame next;
        if (!lm_frame_next(&frames, &next, error)) {
            return false;
        }
        cJSON *segment = next.type == FRAME_SEGMENT ? lm_frame_parse(&world->desc.allocator, &next, error) : NULL;
        const bool done =
            next.type != FRAME_SEGMENT || (segment && consider_segment(world, segment, here, start, &end, error));
        cJSON_Delete(segment);
        if (!done) {
            return false;
        }
    }
    if (!start->frames.next) {
        return lm_delta_damaged(error, "it has no segment");
    }
    // If the delta ends at this world's base or at one of its ancestors, there is nothing to load. The exception is a
    // delta whose changes lead back to a version from before its start.
    const int64_t last = generation_of(&world->baseline, end);
    if (last >= MAX(start->generation, 0)) {
        *start = (starting_point){frames, end, .generation = last};
    }
    if (start->generation >= 0) {
        return true;
    }
    if (!start->is_related) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "the delta was made from another world: none of the terrains that it started with is in this one");
    }
    if (start->is_earlier && world->baseline.story.first_change && !world->baseline.received_count) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "the delta starts from a level that was built on this world's base; once this world's level is "
                    "built, call loam_delta_set_base");
    }
    return !start->is_earlier ||
           FAIL(error, LOAM_ERROR_ARGUMENT,
                "the delta was made from a later version of this world; update this one, or if the sender has "
                "restarted from its own save, have it call loam_delta_set_serving before it saves");
}
