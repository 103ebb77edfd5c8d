// Making deltas.
#include <loam/delta.h>

#include "base/error.h"
#include "base/fields.h"
#include "base/hash.h"
#include "base/json.h"
#include "store/manifest.h"
#include "terrain/caves.h"
#include "terrain/delta_format.h"
#include "terrain/description.h"

static const loam_fields no_fields = {.struct_size = sizeof(loam_delta_desc)};

void loam_delta_desc_init(loam_delta_desc *desc, size_t size)
{
    lm_options_init(&no_fields, desc, size);
}

typedef struct composing {
    loam_world *world;
    loam_delta_desc desc;
    uint8_t *bytes;
    size_t size, capacity;
    key_list changed; ///< Of the terrain in hand.
    uint64_t chunks;
} composing;

static uint8_t *room_for(composing *work, size_t more, loam_error *error)
{
    uint8_t *bytes =
        lm_reserve(&work->world->desc.allocator, work->bytes, &work->capacity, work->size + more, 1, error);
    work->bytes = bytes ? bytes : work->bytes;
    return bytes ? bytes + work->size : NULL;
}

static bool append(composing *work, const void *bytes, size_t size, loam_error *error)
{
    uint8_t *end = room_for(work, size, error);
    if (end) {
        memcpy(end, bytes, size);
        work->size += size;
    }
    return end != NULL;
}

static bool spans_meet(double period, double start, double end, double low, double high)
{
    const double shift = period > 0 && isfinite(low) ? ceil((low - end) / period) * period : 0;
    return end + shift >= low && (start + shift <= high || (period > 0 && !isfinite(low)));
}

// The local rectangle that holds a world area. Of a tilted terrain, all is taken.
static loam_rect local_area(const terrain *land, loam_rect area)
{
    const placement *placed = land->placement;
    const loam_rect everywhere = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    return placed->is_tilted ? everywhere : lm_area_to_local(&placed->transform, area);
}

static bool reaches(const grid *shape, loam_chunk_key key, loam_rect area)
{
    const double wraps = shape->domain == LOAM_DOMAIN_TORUS;
    const loam_vec2 side = {chunk_cells_of(shape) * shape->cell.x, chunk_cells_of(shape) * shape->cell.z};
    const loam_vec2 start = {shape->corner.x + key.x * side.x, shape->corner.z + key.z * side.z};
    return spans_meet(wraps * shape->cells.x * shape->cell.x, start.x, start.x + side.x, area.min.x, area.max.x) &&
           spans_meet(wraps * shape->cells.z * shape->cell.z, start.z, start.z + side.z, area.min.z, area.max.z);
}

// A chunk that is back as the base has it, as after an undo, is left out, unless the receiver may have seen it changed.
static bool has_changed(const region_slots *slots, int32_t slot, uint64_t since)
{
    return since > 0 || written_hash(slots->pages[slot]) != slots->base_hashes[slot];
}

static bool list_chunks(composing *work, const terrain *land, loam_error *error)
{
    const loam_rect area = work->desc.area ? local_area(land, *work->desc.area) : (loam_rect){0};
    // The receiver has none of the caves that have come since.
    const uint64_t since = land->parent_id && land->arrival_revision > work->desc.since ? 0 : work->desc.since;
    key_list *list = &work->changed;
    list->count = 0;
    if (!lm_list_changed(land, since, list, error)) {
        return false;
    }
    const reader scope = reader_begin(work->world);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const loam_chunk_key key = list->keys[kept] = list->keys[i];
        kept += has_changed(open_slots_of(land, key), slot_of(key), since) &&
                (!work->desc.area || reaches(&land->grid, key, area));
    }
    reader_end(&scope);
    list->count = kept;
    lm_key_list_sort(list);
    return true;
}

static bool append_chunk(composing *work, const terrain *land, loam_chunk_key key, loam_error *error)
{
    uint8_t *start = room_for(work, sizeof(delta_chunk) + land->kind->largest_packed, error);
    if (!start) {
        return false;
    }
    byte_writer writer = {start + sizeof(delta_chunk)};
    reader scope = reader_begin(work->world);
    page *held = ready_page(land, key);
    const bool done = !held || held->is_fill || lm_page_pack(&scope, land, key, held, &writer, error);
    const delta_chunk head = {key.x, key.y, key.z, (uint32_t)((size_t)(writer.next - start) - sizeof head),
                              written_hash(held)};
    reader_end(&scope);
    memcpy(start, &head, sizeof head);
    work->size += sizeof head + head.size;
    work->chunks++;
    return done;
}

static char *describe(const composing *work, const terrain *land)
{
    const placement *placed = land->placement;
    cJSON *entry = cJSON_CreateObject();
    bool done = lm_json_add(entry, "id", lm_json_number(land->id)) &&
                lm_json_add(entry, "base", lm_hash_to_json(land->base_hash)) &&
                lm_json_add(entry, "chunks", lm_json_number((double)work->changed.count)) &&
                (work->desc.area || lm_json_add(entry, "changes", lm_hash_to_json(land->change_hash)));
    done = done && (!land->caves_id || lm_json_add(entry, "has_caves", cJSON_CreateTrue()));
    if (land->parent_id) {
        done = done && lm_json_add(entry, "grid", lm_fields_to_object(land->kind->grid_fields, &land->grid));
    } else if (done && (work->desc.since == 0 || land->description_revision > work->desc.since)) {
        done = lm_json_add(entry, "properties", lm_properties_to_json(&placed->properties)) &&
               lm_json_add(entry, "biomes", lm_biomes_to_json(land->biomes));
    }
    char *text = done ? cJSON_PrintUnformatted(entry) : NULL;
    cJSON_Delete(entry);
    return text;
}

static bool append_terrain(composing *work, const terrain *land, loam_error *error)
{
    if (!list_chunks(work, land, error)) {
        return false;
    }
    char *text = describe(work, land);
    bool done = text ? append(work, text, strlen(text) + 1, error)
                     : FAIL(error, LOAM_ERROR_MEMORY, "out of memory while describing a terrain");
    cJSON_free(text);
    for (size_t i = 0; done && i < work->changed.count; i++) {
        done = append_chunk(work, land, work->changed.keys[i], error);
    }
    return done;
}

static bool check_area(const loam_rect *area, loam_error *error)
{
    return !area || (area->min.x <= area->max.x && area->min.z <= area->max.z) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "a delta's area must have min <= max, and no NaN");
}

typedef struct owned_delta {
    loam_delta delta;
    loam_allocator allocator;
} owned_delta;

loam_delta *loam_delta_create(loam_world *world, const loam_delta_desc *desc, loam_error *error)
{
    composing work = {.world = world};
    if (!lm_options_accept(&no_fields, desc, &work.desc, "loam_delta_defaults", error) ||
        !check_area(work.desc.area, error) || !lm_world_begin_writing(world, error)) {
        return NULL;
    }
    work.changed.allocator = &world->desc.allocator;
    const terrain_list *list = world->terrains;
    const uint64_t revision = world->revision;
    bool done =
        (work.desc.since <= revision || FAIL(error, LOAM_ERROR_ARGUMENT, "since is later than the world's revision")) &&
        append(&work, DELTA_MARK, DELTA_MARK_SIZE, error);
    for (int32_t i = 0; done && i < list->count; i++) {
        const terrain *land = list->items[i];
        done = land->parent_id || (append_terrain(&work, land, error) &&
                                   (!land->caves_id || append_terrain(&work, lm_caves_of(NULL, land), error)));
    }
    lm_world_end_writing(world);
    const uint64_t checksum = done ? lm_hash(work.bytes, work.size, 0) : 0;
    done = done && append(&work, &checksum, sizeof checksum, error);
    lm_key_list_free(&work.changed);
    owned_delta *owned = done ? lm_allocate(&world->desc.allocator, 1, sizeof *owned, error) : NULL;
    if (!owned) {
        lm_release(&world->desc.allocator, work.bytes);
        return NULL;
    }
    *owned = (owned_delta){{work.bytes, work.size, revision, work.chunks}, world->desc.allocator};
    return &owned->delta;
}

void loam_delta_destroy(loam_delta *delta)
{
    if (delta) {
        const loam_allocator allocator = ((owned_delta *)delta)->allocator;
        lm_release(&allocator, delta->bytes);
        lm_release(&allocator, delta);
    }
}
