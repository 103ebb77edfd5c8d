// Verifying a world folder: loam_world_check. Opening the world verifies world.json and the index, which leaves the
// segments, regions and assets to be read here.
#include "base/error.h"
#include "delta/segments.h"
#include "world/properties/assets.h"
#include "world/terrain.h"
#include "world/writer.h"

static bool check_region(const terrain *land, const region_record *record, loam_error *error)
{
    const folder *place = terrain_folder(land);
    region_header header;
    bool sound =
        lm_region_read_header(place, record, &header, error) && lm_region_check_size(place, record, &header, error);
    if (!sound) {
        lm_error_name_region(record->key, error);
    }
    reader scope = reader_begin(land->world);
    for (int32_t slot = 0; sound && slot < REGION_CHUNKS; slot++) {
        sound =
            !has_slot(record->present, slot) || terrain_chunk(&scope, land, key_in_region(record->key, slot), error);
    }
    reader_end(&scope);
    return sound;
}

typedef struct check_totals {
    size_t total, checked, damaged;
    loam_error first;
} check_totals;

// `failure` is NULL for a file that is sound.
static bool count_file(const loam_world_desc *host, check_totals *count, const loam_error *failure, loam_error *error)
{
    if (failure && failure->code == LOAM_ERROR_MEMORY) {
        return pass_error(error, failure);
    }
    if (failure) {
        lm_log(&host->log, LOAM_LOG_ERROR, "%s", failure->message);
        count->first = count->damaged++ == 0 ? *failure : count->first;
    }
    return lm_progress(&host->progress, "checking", (double)++count->checked / (double)count->total, error);
}

static int32_t assets_of(const terrain *land, const char *names[MOST_TERRAIN_ASSETS])
{
    const placement *placed = land->placement;
    return lm_assets_used(&placed->properties, names);
}

static bool check_terrain(const terrain *land, check_totals *count, loam_error *error)
{
    const loam_world_desc *host = &land->world->desc;
    const key_map *map = land->regions;
    const region *area = NULL;
    loam_error caught;
    FOR_EACH_IN_MAP (area, map) {
        if (!count_file(host, count, check_region(land, &area->record, &caught) ? NULL : &caught, error)) {
            return false;
        }
    }
    const char *names[MOST_TERRAIN_ASSETS];
    for (int32_t left = assets_of(land, names); left > 0; left--) {
        if (!count_file(host, count, lm_asset_check(land->world, names[left - 1], &caught) ? NULL : &caught, error)) {
            return false;
        }
    }
    return true;
}

static bool check_segments(loam_world *world, check_totals *count, loam_error *error)
{
    byte_buffer file = {0};
    bool done = true;
    for (size_t i = 0; done && i < world->baseline.segments.count; i++) {
        loam_error caught;
        file.size = 0;
        done = count_file(&world->desc, count,
                          lm_segment_read(world, world->baseline.segments.items[i], &file, &caught) ? NULL : &caught,
                          error);
    }
    lm_release(&world->desc.allocator, file.bytes);
    return done;
}

bool loam_world_check(const char *path, const loam_world_desc *desc, loam_error *error)
{
    loam_world *world = loam_world_open(path, desc, error);
    // Being the writer keeps the regions from being trimmed while they are walked.
    if (!world || !lm_world_begin_writing(world, error)) {
        return false;
    }
    // Each chunk is needed only once, so none is kept.
    world->desc.memory_budget = 0;
    const terrain_list *list = world->terrains;
    check_totals count = {0};
    for (int32_t i = 0; i < list->count; i++) {
        const key_map *map = list->items[i]->regions;
        const char *names[MOST_TERRAIN_ASSETS];
        count.total += (map ? map->count : 0) + (size_t)assets_of(list->items[i], names);
    }
    count.total += world->baseline.segments.count;
    bool done = check_segments(world, &count, error);
    for (int32_t i = 0; done && i < list->count; i++) {
        done = check_terrain(list->items[i], &count, error);
    }
    lm_world_end_writing(world);
    loam_world_destroy(world);
    if (done && count.damaged > 0) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "%zu of %zu files %s damaged or missing; the first is %s", count.damaged,
                    count.total, count.damaged == 1 ? "is" : "are", count.first.message);
    }
    return done;
}
