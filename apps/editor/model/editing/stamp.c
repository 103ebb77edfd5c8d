#include "model/editing/stamp.h"

#include <loam/formats.h>

#include <math.h>
#include <stdlib.h>

/// Samples along a side. A larger heightmap is read at a coarser level of detail.
enum {
    LARGEST_STAMP = 513
};

static bool copy_heights(stamp_grid *stamp, const loam_world *world, loam_terrain land, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_terrain_get_info(world, land, &info, NULL);
    loam_window window = {0, 0, info.samples.x, info.samples.z};
    int32_t level = 0;
    for (; window.width > LARGEST_STAMP || window.depth > LARGEST_STAMP; level++) {
        window = (loam_window){0, 0, window.width / 2 + 1, window.depth / 2 + 1};
    }
    const size_t count = (size_t)window.width * (size_t)window.depth;
    float *heights = malloc(count * sizeof *heights);
    *error = (loam_error){LOAM_ERROR_MEMORY, "out of memory"};
    if (!heights || !loam_read_samples(world, land, LOAM_CHANNEL_HEIGHT, level, window, heights, error)) {
        free(heights);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        heights[i] = (float)((heights[i] - info.low) / fmax(info.high - info.low, 1e-9));
    }
    free(stamp->heights);
    stamp->heights = heights;
    stamp->samples = (loam_extent){window.width, window.depth};
    return true;
}

bool stamp_read(stamp_grid *stamp, const loam_world_desc *host, const char *path, loam_error *error)
{
    loam_world_desc silent_host = *host;
    silent_host.log = (loam_log){0};
    loam_world *world = loam_world_create(&silent_host, error);
    const loam_terrain land = world ? loam_import(world, path, NULL, error) : (loam_terrain){0};
    const bool done = land.id != 0 && copy_heights(stamp, world, land, error);
    loam_world_destroy(world);
    return done;
}

void stamp_free(stamp_grid *stamp)
{
    free(stamp->heights);
    *stamp = (stamp_grid){0};
}
