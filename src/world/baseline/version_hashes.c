#include "world/baseline/version_hashes.h"

#include "base/fields/fields.h"

bool lm_visit_terrains(const loam_world *world, const draft *edit, terrain_visitor *visit, void *context)
{
    const terrain_list *list = world->terrains;
    for (int32_t i = 0; i < list->count; i++) {
        const terrain_change *change = lm_draft_find(edit, list->items[i]);
        if (!(change && change->presence == PRESENCE_REMOVED) && !visit(context, list->items[i])) {
            return false;
        }
    }
    for (const terrain_change *change = edit ? edit->changes : NULL; change; change = change->next) {
        if (change->presence == PRESENCE_ADDED && !visit(context, change->land)) {
            return false;
        }
    }
    return true;
}

bool lm_is_own_terrain(const terrain *land)
{
    const terrain *owner = land->parent_id ? lm_terrain_list_find(land->world->terrains, land->parent_id) : land;
    return owner && !owner->baseline.base_id && !owner->baseline.is_received;
}

static uint64_t description_hash(const draft *edit, terrain *land)
{
    const terrain_change *change = lm_draft_find(edit, land);
    const bool is_drafted = change && (change->after || change->biomes_after);
    if (!is_drafted && land->baseline.description_hash) {
        return land->baseline.description_hash;
    }
    const biome_list *biomes = lm_draft_biomes(edit, land);
    const uint64_t hash =
        hash_mix(lm_fields_hash(loam_properties_fields(), lm_draft_properties(edit, land)), biomes ? biomes->hash : 0);
    land->baseline.description_hash = is_drafted ? land->baseline.description_hash : hash;
    return hash;
}

typedef struct hash_sums {
    const draft *edit;
    bool with_own;
    world_hashes sums;
} hash_sums;

// The terrains' hashes are summed, so their order does not matter. Caves with nothing dug add 0, the same as no caves.
static bool add_hashes(void *context, terrain *land)
{
    hash_sums *work = context;
    const terrain_baseline *baseline = &land->baseline;
    const uint64_t lineage = baseline->identity.lineage;
    if (!work->with_own && lm_is_own_terrain(land)) {
        return true;
    }
    if (land->parent_id) {
        work->sums.ground += lm_draft_version(work->edit, land);
    } else {
        work->sums.ground += hash_mix(lineage, lm_draft_version(work->edit, land));
        work->sums.description += hash_mix(lineage, description_hash(work->edit, land));
    }
    return true;
}

world_hashes lm_world_hashes(const loam_world *world, const draft *edit, bool with_own)
{
    hash_sums work = {.edit = edit, .with_own = with_own};
    lm_visit_terrains(world, edit, add_hashes, &work);
    return work.sums;
}

ancestor lm_base_as_ancestor(loam_world *world)
{
    world_baseline *baseline = &world->baseline;
    if (baseline->story.first_change && !baseline->story.first_save && !baseline->is_story_received) {
        baseline->story.first_save = version_of(lm_world_hashes(world, NULL, true));
    }
    return (ancestor){baseline->version, baseline->story};
}
