// New heights for a terrain that keeps all else.
#include "formats/heightmap.h"
#include "formats/import.h"

#include <loam/heightfield.h>

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

static bool merge_rows(heightmap *map, double lift, float *heights, loam_error *error)
{
    const loam_extent samples = map->grid.facts.samples;
    float *row = heights + (size_t)samples.x * (size_t)samples.z;
    for (int32_t z = 0; z < samples.z; z++, heights += samples.x) {
        if (!lm_heightmap_row(map, z, row, error) ||
            (z % LOAM_CHUNK_CELLS == 0 &&
             !lm_progress(&map->host->progress, "reading", (double)z / samples.z, error))) {
            return false;
        }
        for (int32_t x = 0; x < samples.x; x++) {
            // A height that an export would give stands for the one that is there, whatever rounding has done to it.
            const bool unchanged = isnan(row[x]) || row[x] == (float)(heights[x] + lift);
            heights[x] = unchanged ? heights[x] : (float)(row[x] - lift);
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
    const loam_extent samples = map->grid.facts.samples;
    if (samples.x != info.samples.x || samples.z != info.samples.z) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s has %d x %d samples, but the terrain has %d x %d", map->name,
                    samples.x, samples.z, info.samples.x, info.samples.z);
    }
    const bool local = map->grid.request.desc.local;
    if (!local && info.transform.y_axis.y != 1) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the terrain is tilted, so give its heights with --local");
    }
    const loam_window all = {0, 0, samples.x, samples.z};
    float *heights =
        lm_allocate(&map->host->allocator, (size_t)samples.z + 1, (size_t)samples.x * sizeof(float), error);
    const bool done = heights && loam_read_heights(world, terrain, all, heights, error) &&
                      merge_rows(map, local ? 0 : info.transform.position.y, heights, error) &&
                      loam_write_heights(world, terrain, all, heights, error);
    lm_release(&map->host->allocator, heights);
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
