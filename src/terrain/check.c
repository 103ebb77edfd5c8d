// Verifying a world folder. Opening it has verified world.json and the index, which leaves the regions.
#include "base/error.h"
#include "terrain/terrain.h"

static bool check_region(const terrain *land, const region_record *record, loam_error *error)
{
    const folder *place = terrain_folder(land);
    region_header header;
    bool sound =
        lm_region_read_header(place, record, &header, error) && lm_region_check_size(place, record, &header, error);
    if (!sound) {
        lm_region_blame(record->key, error);
    }
    reader scope = reader_begin(land->world);
    for (int32_t slot = 0; sound && slot < REGION_CHUNKS; slot++) {
        sound =
            !has_slot(record->present, slot) || terrain_chunk(&scope, land, key_in_region(record->key, slot), error);
    }
    reader_end(&scope);
    return sound;
}

typedef struct tally {
    size_t total, checked, damaged;
    loam_error first;
} tally;

static bool check_terrain(const terrain *land, tally *count, loam_error *error)
{
    const loam_world_desc *host = &land->world->desc;
    const key_map *map = land->regions;
    const region *area = NULL;
    FOR_EACH_IN_MAP (area, map) {
        loam_error caught;
        if (!check_region(land, &area->record, &caught)) {
            if (caught.code == LOAM_ERROR_MEMORY) {
                return pass_error(error, &caught);
            }
            lm_log(&host->log, LOAM_LOG_ERROR, "%s", caught.message);
            if (count->damaged++ == 0) {
                count->first = caught;
            }
        }
        if (!lm_progress(&host->progress, "checking", (double)++count->checked / (double)count->total, error)) {
            return false;
        }
    }
    return true;
}

bool loam_world_check(const char *path, const loam_world_desc *desc, loam_error *error)
{
    loam_world *world = loam_world_open(path, desc, error);
    // Being the writer keeps the regions from being trimmed while they are walked.
    if (!world || !lm_world_begin_writing(world, error)) {
        return false;
    }
    world->desc.memory_budget = 0;
    const terrain_list *list = world->terrains;
    tally count = {0};
    for (int32_t i = 0; i < list->count; i++) {
        const key_map *map = list->items[i]->regions;
        count.total += map ? map->count : 0;
    }
    bool done = true;
    for (int32_t i = 0; done && i < list->count; i++) {
        done = check_terrain(list->items[i], &count, error);
    }
    lm_world_end_writing(world);
    loam_world_destroy(world);
    if (done && count.damaged > 0) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "%zu of %zu regions %s damaged or missing; the first is %s",
                    count.damaged, count.total, count.damaged == 1 ? "is" : "are", count.first.message);
    }
    return done;
}
