// Dropping the changes of a draft that would leave things as they are.
#include "base/fields/fields.h"
#include "world/edit/draft.h"
#include "world/features/biome_changes.h"

#include <assert.h>
#include <string.h>

static bool prune_chunks(terrain_change *changes, loam_error *error)
{
    loam_world *world = changes->land->world;
    key_map *kept = lm_key_map_create(&world->desc.allocator, changes->chunks->count, error);
    chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, kept ? changes->chunks : NULL) {
        if (pages_match(change->before, change->after)) {
            lm_page_release(world, change->before);
            lm_page_release(world, change->after);
            lm_release(&world->desc.allocator, change);
        } else {
            lm_key_map_add(kept, change);
        }
    }
    if (kept) {
        lm_release(&world->desc.allocator, changes->chunks);
        changes->chunks = kept;
    }
    return kept != NULL;
}

static bool changes_nothing(const terrain_change *change, bool *is_idle, loam_error *error)
{
    biome_changes regions = {0};
    const loam_allocator *allocator = &change->land->world->desc.allocator;
    const bool done = !change->biomes_after ||
                      lm_biomes_compare(allocator, change->biomes_before, change->biomes_after, &regions, error);
    *is_idle = change->presence == PRESENCE_KEPT && (!change->chunks || change->chunks->count == 0) &&
               regions.added.count + regions.removed.count == 0 &&
               (!change->after ||
                lm_fields_equal(loam_properties_fields(), &change->before->properties, &change->after->properties));
    lm_biome_changes_free(allocator, &regions);
    return done;
}

bool lm_draft_prune(draft *edit, loam_error *error)
{
    assert(edit->has_run_hooks);
    bool done = true;
    for (terrain_change **link = &edit->changes; done && *link;) {
        terrain_change *change = *link;
        bool is_idle = false;
        done = (!change->chunks || prune_chunks(change, error)) && changes_nothing(change, &is_idle, error);
        if (done && is_idle) {
            *link = change->next;
            change->next = NULL;
            lm_changes_release(edit->world, change);
        } else {
            link = &change->next;
        }
    }
    // A key_map cannot remove items, so the index is filled afresh.
    if (edit->by_terrain) {
        memset((void *)edit->by_terrain->places, 0, (edit->by_terrain->mask + 1) * sizeof edit->by_terrain->places[0]);
        edit->by_terrain->count = 0;
        for (terrain_change *change = edit->changes ? edit->changes->next : NULL; change; change = change->next) {
            lm_key_map_add(edit->by_terrain, change);
        }
    }
    return done;
}
