// loam_import_heights: replaces the heights of an existing terrain from a heightmap, and keeps everything else.
#include "formats/import/heightmap.h"
#include "formats/import/import.h"

#include <loam/heightfield.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

typedef struct replacement {
    const loam_world *world;
    loam_terrain terrain;
    heightmap *map;
    double lift; ///< From the terrain's own heights to those of the file.
    int32_t next_row;
    float *row, *band;
} replacement;

static bool merge_band(void *context, loam_window *window, const void **samples, loam_error *error)
{
    replacement *work = context;
    const loam_extent size = work->map->grid.header.samples;
    if (work->next_row == size.z) {
        return true;
    }
    *window = (loam_window){0, work->next_row, size.x, MIN(band_rows(size.x), size.z - work->next_row)};
    *samples = work->band;
    if (!lm_progress(&work->map->host->progress, "reading", (double)work->next_row / size.z, error) ||
        !loam_read_heights(work->world, work->terrain, *window, work->band, error)) {
        return false;
    }
    for (float *heights = work->band; work->next_row < window->z + window->depth; heights += size.x) {
        if (!lm_heightmap_row(work->map, work->next_row++, work->row, error)) {
            return false;
        }
        for (int32_t x = 0; x < size.x; x++) {
            // A sample that differs only by an export's rounding was not retouched, so it keeps its exact height.
            const bool unchanged =
                isnan(work->row[x]) || lm_heightmap_round_trips(work->map, work->row[x], heights[x] + work->lift);
            heights[x] = unchanged ? heights[x] : (float)(work->row[x] - work->lift);
        }
    }
    return true;
}

static bool replace_heights(loam_world *world, loam_terrain terrain, heightmap *map, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    if (!loam_terrain_get_info(world, terrain, &info, error)) {
        return false;
    }
    const loam_extent samples = map->grid.header.samples;
    if (samples.x != info.samples.x || samples.z != info.samples.z) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s has %d x %d samples, but the terrain has %d x %d", map->name,
                    samples.x, samples.z, info.samples.x, info.samples.z);
    }
    if (map->is_range_guessed) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "%s holds fractions, and does not say of what; give --range MIN,MAX, the metres of 0 and of full "
                    "scale, as its export printed them",
                    map->name);
    }
    const bool local = map->grid.request.desc.local;
    if (!local && info.transform.y_axis.y != 1) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the terrain is tilted, so give its heights with --local");
    }
    replacement work = {world, terrain, map, .lift = local ? 0 : info.transform.position.y};
    work.row =
        lm_allocate(&map->host->allocator, (size_t)band_rows(samples.x) + 1, (size_t)samples.x * sizeof(float), error);
    work.band = work.row ? work.row + samples.x : NULL;
    const bool done = work.row && loam_write_windows(world, terrain, LOAM_CHANNEL_HEIGHT, merge_band, &work, error);
    lm_release(&map->host->allocator, work.row);
    return done;
}

bool loam_import_heights(loam_world *world, loam_terrain terrain, const char *path, const loam_import_desc *given,
                         loam_error *error)
{
    const file_input input = {.name = path};
    loam_import_desc desc;
    loam_terrain_info info = loam_terrain_info_defaults();
    if (!lm_import_accept(world, input, given, &desc, error) || !loam_terrain_get_info(world, terrain, &info, error)) {
        return false;
    }
    if (info.domain == LOAM_DOMAIN_ENDLESS) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "endless land has no whole to replace; the stamp tool lays heights on it");
    }
    desc.size = info.size; // Its proportions give the size of a raw file.
    heightmap map;
    const bool done = lm_heightmap_open(&map, loam_world_get_desc(world), &desc, input, error) &&
                      replace_heights(world, terrain, &map, error);
    if (done) {
        lm_heightmap_report(&map, "kept their old heights");
    }
    lm_heightmap_close(&map);
    return done;
}
