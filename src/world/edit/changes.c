#include "world/edit/changes.h"

#include "base/memory.h"

void lm_changes_release(loam_world *world, terrain_change *changes)
{
    const loam_allocator *allocator = &world->desc.allocator;
    while (changes) {
        chunk_change *change = NULL;
        FOR_EACH_IN_MAP (change, changes->chunks) {
            lm_page_release(world, change->before);
            lm_page_release(world, change->after);
            lm_release(allocator, change);
        }
        lm_release(allocator, changes->chunks);
        lm_release(allocator, changes->before);
        lm_release(allocator, changes->after);
        lm_release(allocator, changes->to_publish);
        lm_biomes_assign(world, &changes->biomes_before, NULL);
        lm_biomes_assign(world, &changes->biomes_after, NULL);
        lm_terrain_release(changes->land);
        terrain_change *next = changes->next;
        lm_release(allocator, changes);
        changes = next;
    }
}

terrain_change *lm_changes_find(terrain_change *changes, const terrain *land)
{
    while (changes && changes->land != land) {
        changes = changes->next;
    }
    return changes;
}

static terrain_change *prepend(terrain_change **changes, terrain *land, loam_error *error)
{
    terrain_change *change = lm_allocate(&land->world->desc.allocator, 1, sizeof *change, error);
    if (change) {
        *change = (terrain_change){.land = land, .next = *changes};
        land->references++;
        *changes = change;
    }
    return change;
}

chunk_change *lm_changes_chunk(terrain_change **changes, terrain *land, loam_chunk_key key, page *same,
                               loam_error *error)
{
    loam_world *world = land->world;
    terrain_change *own = lm_changes_find(*changes, land);
    own = own ? own : prepend(changes, land, error);
    chunk_change *change = own ? key_map_find(own->chunks, key) : NULL;
    if (!own || change || !lm_key_map_reserve(&world->desc.allocator, &own->chunks, 1, error)) {
        return change;
    }
    change = lm_allocate(&world->desc.allocator, 1, sizeof *change, error);
    if (change) {
        *change = (chunk_change){key, lm_page_retain(world, same), lm_page_retain(world, same), NO_PART};
        lm_key_map_add(own->chunks, change);
    }
    return change;
}

static bool copy_change(const terrain_change *from, bool with_chunks, terrain_change *to, loam_error *error)
{
    loam_world *world = from->land->world;
    to->presence = from->presence;
    lm_biomes_assign(world, &to->biomes_before, from->biomes_before);
    lm_biomes_assign(world, &to->biomes_after, from->biomes_after);
    if (from->after) {
        to->before = lm_placement_create(&world->desc.allocator, &from->before->properties, error);
        to->after = to->before ? lm_placement_create(&world->desc.allocator, &from->after->properties, error) : NULL;
    }
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, with_chunks ? from->chunks : NULL) {
        chunk_change *copy = lm_changes_chunk(&to, from->land, change->key, change->before, error);
        if (!copy) {
            return false;
        }
        lm_page_assign(world, &copy->after, change->after);
    }
    return !from->after || to->after;
}

bool lm_changes_copy(const terrain_change *changes, bool with_chunks, terrain_change **copy, loam_error *error)
{
    bool done = true;
    for (; done && changes; changes = changes->next) {
        done = prepend(copy, changes->land, error) && copy_change(changes, with_chunks, *copy, error);
    }
    return done;
}
