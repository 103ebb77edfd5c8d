#include "world/undo/reverse.h"

#include "base/error.h"
#include "world/baseline/version_hashes.h"
#include "world/edit/commit.h"
#include "world/edit/reapply.h"

// Whether a later step, outside this step's stroke, has changed the terrain's properties or biome regions.
static bool is_described_later(const undo_step *step, const terrain *land)
{
    for (const undo_step *later = step->newer; later && !land->parent_id; later = later->newer) {
        const terrain_change *change = lm_changes_find(later->changes, land);
        if (change && (change->after || change->biomes_after) && !(step->stroke && later->stroke == step->stroke)) {
            return true;
        }
    }
    return false;
}

// A terrain that the step added is not removed if others have changed it since.
static bool remove_additions(draft *edit, const undo_step *step, loam_error *error)
{
    for (const terrain_change *change = step->changes; change; change = change->next) {
        terrain *land = change->land;
        if (change->presence != PRESENCE_ADDED || !lm_draft_has(edit, land)) {
            continue;
        }
        const terrain *caves = land->parent_id ? NULL : lm_child_of(edit, land);
        const bool has_others_caves =
            caves && !lm_changes_find(step->changes, caves) && lm_draft_version(edit, caves) != 0;
        if (lm_draft_version(edit, land) != change->version || has_others_caves || is_described_later(step, land)) {
            if (!land->parent_id) {
                lm_log(&edit->world->desc.log, LOAM_LOG_NOTE, "undo leaves terrain %u, which has been edited since",
                       land->id);
            }
        } else if (!lm_draft_set_presence(edit, land, false, error)) {
            return false;
        }
    }
    return true;
}

typedef struct successor_search {
    const terrain *removed;
    terrain *successor;
} successor_search;

static bool is_no_successor(void *context, terrain *land)
{
    successor_search *found = context;
    if (land != found->removed && !land->parent_id &&
        same_identity(land->baseline.identity, found->removed->baseline.identity)) {
        found->successor = land;
    }
    return !found->successor;
}

// The terrain that a resize has put in this one's place, or NULL.
static terrain *successor_of(const draft *edit, const terrain *removed)
{
    successor_search found = {.removed = removed};
    if (!removed->parent_id && !lm_draft_has(edit, removed)) {
        lm_visit_terrains(edit->world, edit, is_no_successor, &found);
    }
    return found.successor;
}

// The terrain's successor, if the list `all` has no changes to it, which means that the resize came later. Usually
// NULL.
static terrain *successor_lacking_changes(const draft *edit, terrain_change *all, const terrain *land)
{
    terrain *successor = successor_of(edit, land);
    return successor && !lm_changes_find(all, successor) ? successor : NULL;
}

bool lm_reapply_all_chunks(draft *edit, terrain_change *all, replay_direction way, loam_error *error)
{
    bool done = true;
    for (const terrain_change *changes = all; done && changes; changes = changes->next) {
        terrain *successor = successor_lacking_changes(edit, all, changes->land);
        done = lm_reapply_chunks(edit, changes, way, MERGE_YIELD, error) &&
               (!successor || successor->kind->reapply_to_successor(edit, successor, changes, way, error));
    }
    return done;
}

bool lm_reverse_presence(draft *edit, const undo_step *step, loam_error *error)
{
    bool done = lm_draft_run_hooks(edit, error) && remove_additions(edit, step, error);
    // If a resize's new terrain has to stay, the terrain that it replaced must not come back.
    for (const terrain_change *change = step->changes; done && change; change = change->next) {
        done = change->presence != PRESENCE_REMOVED || successor_of(edit, change->land) ||
               lm_reapply_presence(edit, change, BACKWARDS, error);
    }
    return done;
}

typedef struct kept_properties {
    loam_properties *result;
    const loam_properties *current;
} kept_properties;

static bool keep_field(void *context, const loam_field *field, const char *key, size_t offset)
{
    (void)key;
    const kept_properties *work = context;
    lm_field_copy(field, offset, work->result, work->current);
    return true;
}

// A property that a later step has set is kept, even if its value is again the one that this step gave it.
static bool reverse_description(draft *edit, const terrain_change *change, const undo_step *later, loam_error *error)
{
    const loam_properties current = *lm_draft_properties(edit, change->land);
    if (!lm_reapply_description(edit, change, BACKWARDS, error)) {
        return false;
    }
    loam_properties result = *lm_draft_properties(edit, change->land);
    for (; later && change->after; later = later->newer) {
        const terrain_change *since = lm_changes_find(later->changes, change->land);
        if (since && since->after) {
            lm_fields_visit_changes(loam_properties_fields(), &since->before->properties, &since->after->properties,
                                    keep_field, &(kept_properties){&result, &current});
        }
    }
    return !change->after || lm_draft_set_properties(edit, change->land, &result, error);
}

bool lm_reverse_descriptions(draft *edit, const undo_step *step, const undo_step *later, loam_error *error)
{
    bool done = true;
    for (const terrain_change *change = step->changes; done && change; change = change->next) {
        terrain_change inherited = *change;
        inherited.land = successor_lacking_changes(edit, step->changes, change->land);
        done = reverse_description(edit, change, later, error) &&
               (!inherited.land || reverse_description(edit, &inherited, later, error));
    }
    return done;
}
