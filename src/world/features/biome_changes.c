#include "world/features/biome_changes.h"

#include "base/error.h"
#include "world/edit/draft.h"

void lm_biome_changes_free(const loam_allocator *allocator, biome_changes *changes)
{
    lm_release(allocator, changes->removed.items);
    lm_release(allocator, changes->added.items);
    *changes = (biome_changes){0};
}

bool lm_biomes_hold(const biome_list *list, const loam_biome_region *disc)
{
    const loam_biome_region *found = lm_biome_find(list, disc->id);
    return found && lm_biome_hash(found) == lm_biome_hash(disc);
}

// The newest list that both are built on, or NULL.
static const biome_list *shared_list(const biome_list *one, const biome_list *other)
{
    while (one && other && one != other) {
        if (one->total >= other->total) {
            one = one->older;
        } else {
            other = other->older;
        }
    }
    return one == other ? one : NULL;
}

static bool list_missing(const loam_allocator *allocator, const biome_list *list, const biome_list *other,
                         biome_array *missing, loam_error *error)
{
    const biome_list *shared = shared_list(list, other);
    const size_t count = (size_t)(biome_count(list) - biome_count(shared));
    if (count == 0 || !ARRAY_RESERVE(allocator, missing, count, error)) {
        return count == 0;
    }
    loam_biome_region *own = missing->items + missing->count;
    lm_biomes_copy(list, shared, own);
    for (size_t i = 0; i < count; i++) {
        if (!lm_biomes_hold(other, &own[i])) {
            missing->items[missing->count++] = own[i];
        }
    }
    return true;
}

bool lm_biomes_compare(const loam_allocator *allocator, const biome_list *from, const biome_list *to,
                       biome_changes *changes, loam_error *error)
{
    return list_missing(allocator, from, to, &changes->removed, error) &&
           list_missing(allocator, to, from, &changes->added, error);
}

/// A list while it is being changed. The first `old_count` regions are the old ones, sorted by id, and added ones
/// follow.
typedef struct workspace {
    loam_biome_region *regions;
    bool *is_removed;
    size_t old_count, count;
    uint32_t last_id;
} workspace;

static size_t place_of_id(const workspace *work, uint32_t id)
{
    size_t first = 0;
    for (size_t end = work->old_count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (work->regions[middle].id < id) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first < work->old_count && work->regions[first].id == id && !work->is_removed[first] ? first : SIZE_MAX;
}

// The index of a region, or SIZE_MAX. The region may have been given a higher id when it arrived, so if its own id does
// not match, it is looked for by content.
static size_t place_of_region(const workspace *work, const loam_biome_region *disc)
{
    const uint64_t hash = lm_biome_hash(disc);
    const size_t own = place_of_id(work, disc->id);
    if (own != SIZE_MAX && lm_biome_hash(&work->regions[own]) == hash) {
        return own;
    }
    for (size_t i = work->old_count; i-- > 0 && work->regions[i].id > disc->id;) {
        if (!work->is_removed[i] && work->regions[i].radius == disc->radius &&
            lm_biome_hash(&work->regions[i]) == hash) {
            return i;
        }
    }
    return SIZE_MAX;
}

static bool add_region(workspace *work, const loam_biome_region *disc, uint32_t *id, loam_error *error)
{
    const bool is_taken = place_of_id(work, disc->id) != SIZE_MAX;
    const size_t same = is_taken ? place_of_region(work, disc) : SIZE_MAX;
    if (same != SIZE_MAX) {
        *id = work->regions[same].id;
        return true;
    }
    if (is_taken && work->last_id >= LAST_BIOME_ID) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "this terrain has used up its ids for biome regions");
    }
    work->regions[work->count] = *disc;
    *id = work->regions[work->count++].id = is_taken ? ++work->last_id : disc->id;
    return true;
}

static biome_list *changed_list(loam_world *world, const biome_list *old, const biome_changes *changes,
                                uint32_t last_id, uint32_t *ids, loam_error *error)
{
    const loam_allocator *allocator = &world->desc.allocator;
    const size_t old_count = (size_t)biome_count(old), room = old_count + changes->added.count;
    workspace work = {lm_allocate(allocator, room, sizeof(loam_biome_region), error), NULL, old_count, old_count,
                      MAX(last_id, newest_biome_id(old))};
    work.is_removed = work.regions ? lm_allocate_zeroed(allocator, room, sizeof(bool), error) : NULL;
    bool done = work.is_removed != NULL;
    if (done) {
        lm_biomes_copy(old, NULL, work.regions);
    }
    for (size_t i = 0; done && i < changes->removed.count; i++) {
        const size_t place = place_of_region(&work, &changes->removed.items[i]);
        if (place != SIZE_MAX) {
            work.is_removed[place] = true;
        }
    }
    for (size_t i = 0; i < changes->added.count; i++) {
        work.last_id = MAX(work.last_id, changes->added.items[i].id);
    }
    for (size_t i = 0; done && i < changes->added.count; i++) {
        uint32_t id = 0;
        done = add_region(&work, &changes->added.items[i], ids ? &ids[i] : &id, error);
    }
    int32_t kept = 0;
    for (size_t i = 0; done && i < work.count; i++) {
        work.regions[kept] = work.regions[i];
        kept += !work.is_removed[i];
    }
    biome_list *list = done ? lm_biomes_create(world, work.regions, kept, error) : NULL;
    lm_release(allocator, work.regions);
    lm_release(allocator, work.is_removed);
    return list;
}

bool lm_biomes_change(draft *edit, terrain *land, const biome_changes *changes, uint32_t *ids, loam_error *error)
{
    if (changes->removed.count + changes->added.count == 0) {
        return true;
    }
    biome_list *list = changed_list(edit->world, lm_draft_biomes(edit, land), changes, land->last_biome_id, ids, error);
    return list && lm_draft_set_biomes(edit, land, list, error);
}

bool lm_biomes_merge(draft *edit, terrain *land, const biome_list *from, biome_list *to, loam_error *error)
{
    const loam_allocator *allocator = &edit->world->desc.allocator;
    if (from != to && lm_draft_biomes(edit, land) == from && to) {
        return lm_draft_set_biomes(edit, land, to, error);
    }
    biome_changes changes = {0};
    const bool done =
        lm_biomes_compare(allocator, from, to, &changes, error) && lm_biomes_change(edit, land, &changes, NULL, error);
    lm_biome_changes_free(allocator, &changes);
    return done;
}

bool lm_biomes_follow(loam_world *world, biome_list **holder, const biome_list *from, biome_list *to, loam_error *error)
{
    if (from == to || *holder == from) {
        lm_biomes_assign(world, holder, from == to ? *holder : to);
        return true;
    }
    biome_changes changes = {0};
    biome_list *list = lm_biomes_compare(&world->desc.allocator, from, to, &changes, error)
                           ? changed_list(world, *holder, &changes, 0, NULL, error)
                           : NULL;
    lm_biome_changes_free(&world->desc.allocator, &changes);
    if (list) {
        lm_biomes_assign(world, holder, list);
    }
    return list != NULL;
}
