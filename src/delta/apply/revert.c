#include "delta/apply/revert.h"

#include "delta/area.h"
#include "world/baseline/recording.h"
#include "world/baseline/version_hashes.h"

static bool has_own_edits(const chunk_record *record)
{
    return record->confirmed && !record->is_predicted;
}

bool lm_revert_chunks(delta_load *work, terrain *land, bool own_edits_too, loam_error *error)
{
    const chunk_record *record = NULL;
    FOR_EACH_IN_MAP (record, land->baseline.chunks) {
        if ((own_edits_too || !has_own_edits(record)) && lm_chunk_in_area(land, record->key, work->area) &&
            !lm_draft_put(&work->edit, land, record->key, record->base, error)) {
            return false;
        }
    }
    return true;
}

typedef struct revert_context {
    delta_load *work;
    loam_error *error;
} revert_context;

static bool revert_terrain(void *context, terrain *land)
{
    delta_load *work = ((const revert_context *)context)->work;
    loam_error *error = ((const revert_context *)context)->error;
    const terrain_baseline *baseline = &land->baseline;
    return lm_is_own_terrain(land) ||
           (lm_revert_chunks(work, land, work->drops_own_edits, error) &&
            (land->parent_id || !baseline->received.properties ||
             lm_load_whole_description(work, land, lm_base_properties(land), baseline->biomes, error)) &&
            (!baseline->is_received || lm_draft_set_presence(&work->edit, land, false, error)));
}

// Terrains of the base that deltas have removed are restored first, so that the visit reverts them too.
bool lm_revert_deltas(delta_load *work, loam_error *error)
{
    loam_world *world = work->edit.world;
    bool done = true;
    for (size_t i = 0; done && i < world->baseline.roster.count; i++) {
        terrain *land = world->baseline.roster.items[i].set_aside;
        const roster_entry *parent = land && land->parent_id ? lm_roster_find(world, land->parent_id) : NULL;
        const bool has_place = !parent || parent->set_aside || lm_terrain_list_find(world->terrains, parent->id);
        done = !land || !has_place || lm_draft_set_presence(&work->edit, land, true, error);
    }
    return done && lm_visit_terrains(world, &work->edit, revert_terrain, &(revert_context){work, error});
}

typedef bool own_edit_visitor(delta_load *work, terrain *land, const chunk_record *record, loam_error *error);

static bool visit_own_edits(delta_load *work, own_edit_visitor *visit, loam_error *error)
{
    const terrain_list *list = work->edit.world->terrains;
    for (int32_t i = 0; i < list->count; i++) {
        terrain *land = list->items[i];
        const key_list *keys = &land->baseline.unconfirmed;
        for (size_t k = 0; k < keys->count && !lm_is_own_terrain(land) && lm_draft_has(&work->edit, land); k++) {
            const chunk_record *record = key_map_find(land->baseline.chunks, keys->keys[k]);
            if (!record->is_predicted && !visit(work, land, record, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool stop_at_own_edit(delta_load *work, terrain *land, const chunk_record *record, loam_error *error)
{
    (void)work;
    (void)land;
    (void)record;
    (void)error;
    return false;
}

bool lm_has_own_edits(delta_load *work)
{
    return !visit_own_edits(work, stop_at_own_edit, NULL);
}

static bool revert_own_edit(delta_load *work, terrain *land, const chunk_record *record, loam_error *error)
{
    return lm_draft_put(&work->edit, land, record->key, record->confirmed, error);
}

bool lm_revert_own_edits(delta_load *work, loam_error *error)
{
    return visit_own_edits(work, revert_own_edit, error);
}

// An edit that has been undone since is no obstacle, and its chunk goes back to the base.
static bool refuse_own_edit(delta_load *work, terrain *land, const chunk_record *record, loam_error *error)
{
    const terrain_change *drafted = lm_draft_find(&work->edit, land);
    if (drafted && key_map_find(drafted->chunks, record->key)) {
        return true;
    }
    return ready_page(land, record->key)->hash == record->confirmed->hash
               ? lm_draft_put(&work->edit, land, record->key, record->base, error)
               : FAIL(error, LOAM_ERROR_ARGUMENT,
                      "terrain %u has edits of its own, which the delta would not replace; open the world again, or "
                      "make them part of its base with loam_delta_set_base, or make them with "
                      "loam_delta_set_predicting on",
                      land->id);
}

bool lm_refuse_own_edits(delta_load *work, loam_error *error)
{
    return visit_own_edits(work, refuse_own_edit, error);
}

bool lm_remove_own_caves(delta_load *work, loam_error *error)
{
    const terrain_list *list = work->edit.world->terrains;
    bool done = true;
    for (int32_t i = 0; done && i < list->count; i++) {
        terrain *land = list->items[i];
        done = !land->parent_id || land->baseline.base_id || land->baseline.is_received || lm_is_own_terrain(land) ||
               lm_draft_version(&work->edit, land) != 0 || lm_draft_set_presence(&work->edit, land, false, error);
    }
    return done;
}
