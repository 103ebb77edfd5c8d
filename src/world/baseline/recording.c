#include "world/baseline/recording.h"

#include "world/baseline/version_hashes.h"

#include <assert.h>

chunk_record *lm_chunk_record(terrain *land, loam_chunk_key key, page *base, loam_error *error)
{
    const loam_allocator *allocator = &land->world->desc.allocator;
    chunk_record *record = key_map_find(land->baseline.chunks, key);
    if (record || !lm_key_map_reserve(allocator, &land->baseline.chunks, 1, error)) {
        return record;
    }
    record = lm_allocate(allocator, 1, sizeof *record, error);
    if (record) {
        *record = (chunk_record){.key = key, .base = lm_page_retain(land->world, base)};
        lm_key_map_add(land->baseline.chunks, record);
    }
    return record;
}

static bool prepare_chunks(const terrain_change *changes, loam_error *error)
{
    terrain *land = changes->land;
    key_list *unconfirmed = &land->baseline.unconfirmed;
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes->chunks) {
        if (!lm_chunk_record(land, change->key, change->before, error)) {
            return false;
        }
    }
    return !changes->chunks ||
           lm_array_reserve(unconfirmed->allocator, &unconfirmed->keys, &unconfirmed->capacity,
                            unconfirmed->count + changes->chunks->count, sizeof(loam_chunk_key), error);
}

typedef struct property_update {
    terrain *land;
    uint64_t revision; ///< With 0, the property only gets a record if it has none.
    loam_error *error;
} property_update;

static bool record_property(void *context, const loam_field *field, const char *key, size_t offset)
{
    const property_update *work = context;
    terrain_baseline *baseline = &work->land->baseline;
    for (size_t i = 0; i < baseline->changed_properties.count; i++) {
        property_record *record = &baseline->changed_properties.items[i];
        if (record->offset == offset) {
            record->revision = MAX(record->revision, work->revision);
            return true;
        }
    }
    property_record added = {.field = field, .offset = offset};
    memcpy(added.key, key, strlen(key));
    return ARRAY_ADD(&work->land->world->desc.allocator, &baseline->changed_properties, added, work->error);
}

static bool record_properties(const terrain_change *change, uint64_t revision, loam_error *error)
{
    return lm_fields_visit_changes(loam_properties_fields(), &change->before->properties, &change->after->properties,
                                   record_property, &(property_update){change->land, revision, error});
}

static bool prepare_properties(const terrain_change *change, loam_error *error)
{
    terrain_baseline *baseline = &change->land->baseline;
    if (!baseline->properties) {
        baseline->properties =
            lm_placement_create(&change->land->world->desc.allocator, &change->before->properties, error);
    }
    return baseline->properties && record_properties(change, 0, error);
}

// Writes the changed regions past the end of `changed_biomes`, removed ones first. record_biomes then counts them in.
static bool prepare_biomes(const terrain_change *change, loam_error *error)
{
    const loam_allocator *allocator = &change->land->world->desc.allocator;
    terrain_baseline *baseline = &change->land->baseline;
    biome_changes found = {0};
    const bool done =
        lm_biomes_compare(allocator, change->biomes_before, change->biomes_after, &found, error) &&
        ARRAY_RESERVE(allocator, &baseline->changed_biomes, found.removed.count + found.added.count, error);
    baseline->staged_biomes = done ? found.removed.count + found.added.count : 0;
    for (size_t i = 0; i < baseline->staged_biomes; i++) {
        baseline->changed_biomes.items[baseline->changed_biomes.count + i].region =
            i < found.removed.count ? found.removed.items[i] : found.added.items[i - found.removed.count];
    }
    lm_biome_changes_free(allocator, &found);
    return done;
}

bool lm_baseline_prepare(const draft *edit, loam_error *error)
{
    size_t arrivals = 0;
    for (const terrain_change *change = edit->changes; change; change = change->next) {
        // Caves take their properties from their heightfield, so deltas need not know of them.
        const bool has_properties = change->after && !change->land->parent_id;
        if (!prepare_chunks(change, error) || (has_properties && !prepare_properties(change, error)) ||
            (change->biomes_after && !prepare_biomes(change, error))) {
            return false;
        }
        arrivals += change->presence == PRESENCE_ADDED;
    }
    return lm_world_prepare_base(edit->world, arrivals, error);
}

static bool parts_touch(chunk_part a, chunk_part b)
{
    bool touch = true;
    for (int32_t axis = 0; axis < 3; axis++) {
        touch = touch && a.first[axis] <= b.last[axis] + 1 && b.first[axis] <= a.last[axis] + 1;
    }
    return touch;
}

// A change is merged with the previous one if they touch and no delta was made in between, as with the dabs of a brush
// stroke. Otherwise it gets its own entry, and if the list is full the two oldest entries are merged.
static void add_recent_change(chunk_record *record, chunk_part part, uint64_t revision, uint64_t last_sent)
{
    const int32_t newest = record->count - 1;
    if (newest >= 0 && record->changes[newest].revision > last_sent &&
        parts_touch(record->changes[newest].part, part)) {
        part = lm_parts_joined(part, record->changes[--record->count].part);
    } else if (record->count == RECENT_CHANGES) {
        record->changes[1].part = lm_parts_joined(record->changes[0].part, record->changes[1].part);
        memmove(&record->changes[0], &record->changes[1], (size_t)--record->count * sizeof record->changes[0]);
    }
    assert(record->count < RECENT_CHANGES);
    record->changes[record->count].revision = revision;
    record->changes[record->count++].part = part;
}

static void record_chunks(const draft *edit, const terrain_change *changes, uint64_t revision)
{
    terrain_baseline *baseline = &changes->land->baseline;
    baseline->version = lm_draft_version(edit, changes->land);
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes->chunks) {
        chunk_record *record = key_map_find(baseline->chunks, change->key);
        assert(record);
        add_recent_change(record, change->part, revision, edit->world->baseline.last_sent_revision);
        if (edit->cause != CAUSE_DELTA && !record->confirmed) {
            record->confirmed = lm_page_retain(edit->world, change->before);
            assert(baseline->unconfirmed.count < baseline->unconfirmed.capacity);
            baseline->unconfirmed.keys[baseline->unconfirmed.count++] = change->key;
        }
        record->is_predicted = record->is_predicted || edit->is_predicted;
    }
}

static void record_biomes(const draft *edit, const terrain_change *change, uint64_t revision)
{
    terrain *land = change->land;
    for (terrain_baseline *baseline = &land->baseline; baseline->staged_biomes > 0; baseline->staged_biomes--) {
        biome_record *record = &baseline->changed_biomes.items[baseline->changed_biomes.count++];
        record->revision = revision;
        if (edit->cause != CAUSE_UNDO && !lm_biome_find(change->biomes_after, record->region.id)) {
            land->removed_biome_id = MAX(land->removed_biome_id, record->region.id);
        }
    }
}

// The index at which the entry of an id is, or would be inserted.
static size_t roster_place(const world_baseline *baseline, uint32_t id)
{
    size_t first = 0;
    for (size_t end = baseline->roster.count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (baseline->roster.items[middle].id < id) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

roster_entry *lm_roster_find(const loam_world *world, uint32_t id)
{
    const world_baseline *baseline = &world->baseline;
    const size_t place = roster_place(baseline, id);
    return place < baseline->roster.count && baseline->roster.items[place].id == id ? &baseline->roster.items[place]
                                                                                    : NULL;
}

static void record_presence(const draft *edit, const terrain_change *change, uint64_t revision)
{
    world_baseline *baseline = &edit->world->baseline;
    terrain *land = change->land;
    roster_entry *entry = lm_roster_find(edit->world, land->id);
    if (!entry && change->presence == PRESENCE_ADDED && !edit->is_predicted) {
        assert(baseline->roster.count < baseline->roster.capacity);
        const size_t place = roster_place(baseline, land->id);
        entry = &baseline->roster.items[place];
        memmove(entry + 1, entry, (baseline->roster.count++ - place) * sizeof *entry);
        *entry = (roster_entry){land->id, land->parent_id, .identity = land->baseline.identity};
    }
    if (change->presence == PRESENCE_ADDED) {
        land->baseline.arrival_revision = revision;
    } else if (entry) {
        entry->departure_revision = revision;
    }
    // A later delta may have to bring back a terrain of the base that this one removes.
    if (entry && entry->is_base && !entry->set_aside && (edit->cause == CAUSE_DELTA || edit->is_predicted)) {
        entry->set_aside = land;
        land->references++;
    }
}

void lm_baseline_record(const draft *edit, uint64_t revision)
{
    loam_world *world = edit->world;
    bool changes_ground = false;
    for (const terrain_change *change = edit->changes; change; change = change->next) {
        record_chunks(edit, change, revision);
        if (change->after && !change->land->parent_id) {
            record_properties(change, revision, NULL);
        }
        if (change->biomes_after) {
            record_biomes(edit, change, revision);
        }
        if (change->after || change->biomes_after) {
            change->land->baseline.description_hash = 0;
        }
        if (change->presence != PRESENCE_KEPT) {
            record_presence(edit, change, revision);
        }
        changes_ground = changes_ground || change->chunks || change->presence != PRESENCE_KEPT;
    }
    if (!world->baseline.is_set) {
        // The first terrain of a new world becomes its base. The world's own revision has not been raised yet.
        lm_world_set_base(world);
        world->baseline.revision = world->baseline.sent_descriptions.items[0].revision = revision;
    } else if (!world->baseline.story.first_change && changes_ground && !edit->is_predicted) {
        world->baseline.story.first_change = lm_world_hashes(world, NULL, true).ground;
        world->baseline.story_revision = revision;
    }
}

void lm_baseline_confirm(terrain *land, const draft *edit)
{
    key_list *unconfirmed = &land->baseline.unconfirmed;
    const terrain_change *changes = lm_draft_find(edit, land);
    size_t kept = 0;
    for (size_t i = 0; i < unconfirmed->count; i++) {
        chunk_record *record = key_map_find(land->baseline.chunks, unconfirmed->keys[i]);
        if (!edit || record->is_predicted || (changes && key_map_find(changes->chunks, record->key))) {
            lm_page_assign(land->world, &record->confirmed, NULL);
            record->is_predicted = false;
        } else {
            unconfirmed->keys[kept++] = record->key;
        }
    }
    unconfirmed->count = kept;
}
