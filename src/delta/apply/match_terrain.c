#include "delta/apply/match_terrain.h"

#include "base/text/json.h"
#include "world/baseline/recording.h"
#include "world/baseline/version_hashes.h"

static bool has_identity(const terrain *land, terrain_identity identity)
{
    return !land->parent_id && same_identity(land->baseline.identity, identity);
}

typedef struct terrain_search {
    const delta_load *work;
    const sent_terrain *wanted;
    terrain *best;
    int32_t best_score;
} terrain_search;

// In a level that a program has built afresh, ids follow the order of building, so a matching name or position counts
// for more than the id. A score of 0 means no match.
static int32_t score_likeness(const terrain *land, const sent_terrain *sent)
{
    const uint32_t both = json_id(json_member(sent->entry, "likeness"), UINT32_MAX);
    const terrain_likeness theirs = {(uint16_t)(both >> 16), (uint16_t)both},
                           ours = lm_likeness_of(lm_base_properties(land));
    const bool has_name = ours.name && ours.name == theirs.name, has_place = ours.place == theirs.place;
    const bool is_another = ours.name && theirs.name && !has_name && !has_place;
    return is_another ? 0 : 1 + 4 * has_name + 2 * has_place + has_identity(land, sent->identity);
}

// A patch and a player may each have added the same terrain. The delta then means the player's, which it brought
// itself.
static bool score_candidate(void *context, terrain *land)
{
    terrain_search *found = context;
    const sent_terrain *sent = found->wanted;
    int32_t score = 0;
    if (has_identity(land, sent->identity) && land->baseline.is_received && land->baseline.base_id != land->id) {
        score = INT32_MAX;
    } else if (!land->parent_id && land->baseline.identity.lineage == sent->identity.lineage) {
        score = found->work->is_rebuilt ? score_likeness(land, sent) : has_identity(land, sent->identity);
    }
    if (score > found->best_score || score == INT32_MAX) {
        found->best = land;
        found->best_score = score;
    }
    return true;
}

terrain *lm_find_sent_terrain(const delta_load *work, const sent_terrain *sent)
{
    const loam_world *world = work->edit.world;
    terrain *holder = lm_terrain_list_find(world->terrains, sent->id);
    const bool may_be_reused_id = holder && work->is_other_version && holder->baseline.base_id;
    if (holder && has_identity(holder, sent->identity) && lm_draft_has(&work->edit, holder) && !may_be_reused_id) {
        return holder;
    }
    terrain_search found = {work, .wanted = sent};
    lm_visit_terrains(world, &work->edit, score_candidate, &found);
    return found.best;
}

static bool is_not_id(void *context, terrain *land)
{
    return land->id != *(const uint32_t *)context;
}

uint32_t lm_choose_local_id(delta_load *work, uint32_t id, terrain_identity identity, uint32_t parent_id)
{
    const loam_world *world = work->edit.world;
    const roster_entry *former = lm_roster_find(world, id);
    const bool is_unused =
        former ? !former->is_base && former->parent_id == parent_id && former->identity.lineage == identity.lineage
               : id >= world->baseline.next_id;
    if (!is_unused || id <= parent_id || lm_terrain_list_find(world->terrains, id) ||
        !lm_visit_terrains(world, &work->edit, is_not_id, &id)) {
        return lm_draft_new_id(&work->edit);
    }
    work->edit.next_id = MAX(work->edit.next_id, id + 1);
    return id;
}

// A resize keeps a terrain's identity and may even give the same ground again, so the sender's id is compared too.
static bool was_sent_as(const terrain *land, const sent_terrain *sent)
{
    return has_identity(land, sent->identity) && (!land->baseline.sent_id || land->baseline.sent_id == sent->id);
}

terrain *lm_find_sent_addition(const delta_load *work, const sent_terrain *sent, uint64_t first_version)
{
    const terrain_list *list = work->edit.world->terrains;
    for (int32_t i = list->count; i-- > 0;) {
        terrain *land = list->items[i];
        const bool is_prediction = !land->baseline.is_received && !lm_draft_has(&work->edit, land);
        if (was_sent_as(land, sent) && !is_prediction &&
            (land->baseline.base_id ? work->policy == MERGE_OVERWRITE
                                    : land->baseline.first_version == first_version)) {
            return land;
        }
    }
    return NULL;
}

terrain *lm_find_sent_successor(const delta_load *work, const sent_terrain *sent, const grid *shape)
{
    const terrain_list *list = work->edit.world->terrains;
    for (int32_t i = list->count; i-- > 0;) {
        terrain *land = list->items[i];
        if (was_sent_as(land, sent) && land->baseline.is_received && !lm_draft_has(&work->edit, land) &&
            lm_fields_equal(land->kind->grid_fields, &land->grid, shape)) {
            return land;
        }
    }
    return NULL;
}
