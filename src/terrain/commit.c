// Committing a draft: first all that can fail, then a swap of pointers that cannot.
#include "base/error.h"
#include "base/memory.h"
#include "terrain/caves.h"

/// After a change to more chunks than this, the coarse levels are built at once and on all threads. Left to the first
/// reader, all the chunks would have to be in memory together.
enum {
    LARGE_CHANGE = 512
};

// Whether anything will hold a page once its slot and this draft have let it go.
static bool outlives_commit(const draft *edit, const page *former)
{
    lm_mutex_lock(&edit->world->pager.mutex);
    const bool outlives = !edit->is_blind || (former && former->references > 2);
    lm_mutex_unlock(&edit->world->pager.mutex);
    return outlives;
}

static bool prepare_terrain(const draft *edit, terrain_change *changes, loam_error *error)
{
    terrain *land = changes->land;
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes->chunks) {
        reader scope = reader_begin(land->world);
        const bool ready = lm_slot_prepare(&scope, land, change->key, error) &&
                           (!outlives_commit(edit, change->before) ||
                            lm_page_detach(&scope, land, change->key, change->before, error));
        reader_end(&scope);
        if (!ready) {
            return false;
        }
    }
    if (changes->after) {
        changes->to_publish = lm_placement_create(&land->world->desc.allocator, &changes->after->properties, error);
    }
    return !changes->after || changes->to_publish;
}

static void apply_terrain(terrain_change *changes, uint64_t revision)
{
    terrain *land = changes->land;
    loam_world *world = land->world;
    const chunk_change *change = NULL;
    lm_change_log_add(land, changes->chunks, revision);
    lm_mutex_lock(&world->pager.mutex);
    FOR_EACH_IN_MAP (change, changes->chunks) {
        lm_slot_replace(land, change->key, change->after, revision);
    }
    lm_mutex_unlock(&world->pager.mutex);
    if (changes->to_publish) {
        placement *former = atomic_exchange(&land->placement, changes->to_publish);
        lm_retire_block(world, &former->retiree);
        changes->to_publish = NULL;
    }
    if (changes->biomes_after) {
        biome_list *former = atomic_exchange(&land->biomes, changes->biomes_after);
        lm_biomes_assign(world, &former, changes->biomes_after);
        land->last_biome_id = MAX(land->last_biome_id, changes->last_biome_id);
    }
    land->description_revision = changes->after || changes->biomes_after ? revision : land->description_revision;
    land->revision = revision;
    // The change holds a reference of its own, so neither of these is the first or the last.
    land->references += (changes->presence == PRESENCE_ADDED) - (changes->presence == PRESENCE_REMOVED);
}

// After the world's list has changed.
static void note_arrivals(const draft *edit, uint64_t revision)
{
    for (const terrain_change *change = edit->changes; change; change = change->next) {
        terrain *land = change->land;
        terrain *parent = land->parent_id ? lm_world_find(edit->world, (loam_terrain){land->parent_id}, NULL) : NULL;
        if (change->presence == PRESENCE_ADDED) {
            land->arrival_revision = revision;
        }
        if (parent && change->presence == PRESENCE_ADDED) {
            parent->caves_id = land->id;
        } else if (parent && change->presence == PRESENCE_REMOVED && parent->caves_id == land->id) {
            parent->caves_id = 0;
        }
    }
}

bool lm_draft_commit(draft *edit, loam_error *error)
{
    loam_world *world = edit->world;
    if (edit->next_id > LAST_TERRAIN_ID + 1) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "this world has used up its ids for terrains");
    }
    if (!lm_caves_follow(edit, error)) {
        return false;
    }
    for (terrain_change *change = edit->changes; change; change = change->next) {
        if (!prepare_terrain(edit, change, error)) {
            return false;
        }
    }
    terrain_list *list = NULL;
    if (!lm_terrain_list_after(edit, &list, error)) {
        return false;
    }

    const uint64_t revision = world->revision + 1;
    for (terrain_change *change = edit->changes; change; change = change->next) {
        apply_terrain(change, revision);
    }
    if (list) {
        terrain_list *former = atomic_exchange(&world->terrains, list);
        lm_retire_block(world, &former->retiree);
        note_arrivals(edit, revision);
    }
    world->next_id = MAX(world->next_id, edit->next_id);
    // Last, so that whoever sees this revision also sees all that it stands for.
    world->revision = revision;

    for (const terrain_change *change = edit->changes; change; change = change->next) {
        if (change->chunks && change->chunks->count > LARGE_CHANGE) {
            // What fails here is left stale, and is tried again by whoever reads it.
            lm_terrain_build_levels(change->land, NULL);
        }
    }
    return true;
}
