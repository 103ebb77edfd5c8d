#include "world/edit/reapply.h"

bool lm_reapply_chunks(draft *edit, const terrain_change *change, replay_direction way, merge_policy policy,
                       loam_error *error)
{
    const chunk_change *made = NULL;
    FOR_EACH_IN_MAP (made, change->chunks) {
        chunk_change *drafted = lm_draft_chunk(edit, change->land, made->key, error);
        const page_merge merge = {.current = drafted ? drafted->after : NULL,
                                  .from = way == FORWARDS ? made->before : made->after,
                                  .to = way == FORWARDS ? made->after : made->before,
                                  .policy = policy};
        page *merged = drafted ? lm_page_merge(change->land, made->key, merge, error) : NULL;
        if (!merged) {
            return false;
        }
        lm_page_release(edit->world, drafted->after);
        drafted->after = merged;
    }
    return true;
}

typedef struct property_merge {
    loam_properties *values;
    const loam_properties *from, *to;
} property_merge;

static bool apply_if_uncontested(void *context, const loam_field *field, const char *key, size_t offset)
{
    (void)key;
    const property_merge *work = context;
    if (lm_field_equal(field, offset, work->values, work->from)) {
        lm_field_copy(field, offset, work->values, work->to);
    }
    return true;
}

void lm_properties_apply_uncontested(loam_properties *values, const loam_properties *from, const loam_properties *to)
{
    lm_fields_visit_changes(loam_properties_fields(), from, to, apply_if_uncontested,
                            &(property_merge){values, from, to});
}

bool lm_reapply_description(draft *edit, const terrain_change *change, replay_direction way, loam_error *error)
{
    terrain *land = change->land;
    if (change->after) {
        loam_properties properties = *lm_draft_properties(edit, land);
        if (way == FORWARDS) {
            lm_fields_merge(loam_properties_fields(), &properties, &change->before->properties,
                            &change->after->properties);
        } else {
            lm_properties_apply_uncontested(&properties, &change->after->properties, &change->before->properties);
        }
        if (!lm_draft_set_properties(edit, land, &properties, error)) {
            return false;
        }
    }
    return !change->biomes_after ||
           (way == FORWARDS ? lm_biomes_merge(edit, land, change->biomes_before, change->biomes_after, error)
                            : lm_biomes_merge(edit, land, change->biomes_after, change->biomes_before, error));
}

bool lm_reapply_presence(draft *edit, const terrain_change *change, replay_direction way, loam_error *error)
{
    const bool is_present = (change->presence == PRESENCE_ADDED) == (way == FORWARDS);
    const terrain *holder = lm_terrain_list_find(edit->world->terrains, change->land->id);
    return change->presence == PRESENCE_KEPT || (holder && holder != change->land) ||
           lm_draft_set_presence(edit, change->land, is_present, error);
}
