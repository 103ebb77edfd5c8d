// loam_import_paint: paints a terrain from a splat map, in which each channel is the weight of one layer.
#include "formats/import/import.h"
#include "formats/import/tile_set.h"
#include "formats/layer_list.h"

#include <loam/world.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

typedef struct splat {
    raster grid;
    layer_list named;
    double *rows[2]; ///< The last two rows that were read. Row n is at index n % 2.
    int32_t rows_read;
    const loam_world *world;
    loam_terrain terrain;
    loam_terrain_info info;
    loam_layer_mix *band;
    int32_t rows_painted;
} splat;

// Where a sample lies among the pixels. A map of the terrain's own size has a pixel on each sample; any other is
// stretched from edge to edge.
static double pixel_of(const splat *map, int32_t sample, int32_t samples, int32_t pixels)
{
    const int32_t cells = samples - (map->info.domain == LOAM_DOMAIN_BOUNDED);
    return pixels == samples ? sample : CLAMP((double)sample / cells * pixels - 0.5, 0, pixels - 1);
}

// A channel's weight, from 0 to 255, interpolated bilinearly at a position in pixels.
static double weight_at(const splat *map, double x, double z, int32_t channel)
{
    const raster_header *header = &map->grid.header;
    assert(ceil(z) < map->rows_read && (int32_t)z >= map->rows_read - 2);
    double sum = 0;
    for (int32_t i = 0; i < 4; i++) {
        const int32_t column = (int32_t)x + i % 2;
        const int32_t row = (int32_t)z + i / 2;
        const double share = (1 - fabs(x - column)) * (1 - fabs(z - row));
        const double value = share > 0 ? map->rows[row % 2][column * header->channels + channel] : 0;
        sum += value > 0 ? share * MIN(value / header->full_scale, 1) : 0;
    }
    return 255 * sum;
}

// The named layers take their new weights, and the other paint keeps as much of its own as there is room for.
static loam_layer_mix repaint(loam_layer_mix old, const layer_list *named, const double *wanted)
{
    double weights[LOAM_MAX_LAYERS] = {0};
    uint32_t present = 0;
    for (int32_t i = 0; i < COUNT_OF(old.ids); i++) {
        present |= 1u << old.ids[i];
        weights[old.ids[i]] += old.weights[i];
    }
    double kept = old.weights[0] + old.weights[1] + old.weights[2] + old.weights[3];
    double added = 0;
    for (int32_t i = 0; i < named->count; i++) {
        if (named->layers[i] != LOAM_LAYER_NONE) {
            kept -= weights[named->layers[i]];
            added += wanted[i];
            present |= 1u << named->layers[i];
        }
    }
    for (int32_t i = 0; kept > 0 && kept + added > 255 && i < LOAM_MAX_LAYERS; i++) {
        weights[i] *= MAX(255 - added, 0) / kept;
    }
    for (int32_t i = 0; i < named->count; i++) {
        if (named->layers[i] != LOAM_LAYER_NONE) {
            weights[named->layers[i]] = wanted[i] * 255 / MAX(added, 255);
        }
    }
    // Keep the heaviest layers. Rounding the running sum, and not each weight, preserves their total.
    loam_layer_mix mix = {{0}, {0}};
    double sum = 0;
    for (int32_t place = 0; place < COUNT_OF(mix.ids); place++) {
        uint8_t heaviest = 0;
        for (uint32_t left = present; left; left &= left - 1) {
            const uint8_t id = (uint8_t)__builtin_ctz(left);
            heaviest = weights[id] > weights[heaviest] ? id : heaviest;
        }
        mix.ids[place] = heaviest;
        mix.weights[place] = (uint8_t)((int32_t)(sum + weights[heaviest] + 0.5) - (int32_t)(sum + 0.5));
        sum += weights[heaviest];
        weights[heaviest] = 0;
    }
    return mix;
}

static bool read_up_to(splat *map, int32_t last, loam_error *error)
{
    for (; map->rows_read <= last; map->rows_read++) {
        if (!lm_raster_read(&map->grid, map->rows_read, map->rows[map->rows_read % 2], error)) {
            return false;
        }
    }
    return true;
}

static bool paint_band(void *context, loam_window *window, const void **paint, loam_error *error)
{
    splat *map = context;
    const loam_extent samples = map->info.samples;
    const loam_extent pixels = map->grid.header.samples;
    const int32_t first = map->rows_painted, depth = MIN(band_rows(samples.x), samples.z - first);
    if (depth == 0) {
        return read_up_to(map, pixels.z - 1, error);
    }
    const bool flip = map->grid.request.desc.flip;
    *window = (loam_window){0, flip ? samples.z - first - depth : first, samples.x, depth};
    *paint = map->band;
    map->rows_painted += depth;
    if (!lm_progress(&loam_world_get_desc(map->world)->progress, "reading", (double)first / samples.z, error) ||
        !loam_read_samples(map->world, map->terrain, LOAM_CHANNEL_PAINT, 0, *window, map->band, error)) {
        return false;
    }
    for (int32_t z = 0; z < depth; z++) {
        const double row = pixel_of(map, first + z, samples.z, pixels.z);
        if (!read_up_to(map, (int32_t)ceil(row), error)) {
            return false;
        }
        loam_layer_mix *mixes = map->band + (size_t)(flip ? depth - 1 - z : z) * (size_t)samples.x;
        for (int32_t x = 0; x < samples.x; x++) {
            double wanted[COUNT_OF(map->named.layers)] = {0};
            for (int32_t channel = 0; channel < map->named.count; channel++) {
                wanted[channel] = weight_at(map, pixel_of(map, x, samples.x, pixels.x), row, channel);
            }
            mixes[x] = repaint(mixes[x], &map->named, wanted);
        }
    }
    return true;
}

static bool lay_paint(loam_world *world, loam_terrain terrain, splat *map, const char *path, loam_error *error)
{
    const raster_header *header = &map->grid.header;
    if (map->named.count > header->channels || header->full_scale == 0) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%d layers are named, but %s has weights for %d", map->named.count,
                    path, header->full_scale == 0 ? 0 : header->channels);
    }
    const loam_allocator *allocator = map->grid.request.allocator;
    const int32_t width = map->info.samples.x;
    map->band = lm_allocate(allocator, (size_t)width, (size_t)band_rows(width) * sizeof *map->band, error);
    map->rows[0] = lm_raster_allocate_row(&map->grid, error);
    map->rows[1] = lm_raster_allocate_row(&map->grid, error);
    const bool done = map->band && map->rows[0] && map->rows[1] &&
                      loam_write_windows(world, terrain, LOAM_CHANNEL_PAINT, paint_band, map, error);
    lm_release(allocator, map->rows[0]);
    lm_release(allocator, map->rows[1]);
    lm_release(allocator, map->band);
    return done;
}

bool loam_import_paint(loam_world *world, loam_terrain terrain, const char *path, const char *layers,
                       const loam_import_desc *desc, loam_error *error)
{
    const file_input input = {.name = path};
    raster_request request;
    splat map = {.world = world, .terrain = terrain, .info = loam_terrain_info_defaults()};
    if (!lm_import_accept(world, input, desc, &request.desc, error) ||
        !lm_layer_list_parse(layers ? layers : "", &map.named, error) ||
        !loam_terrain_get_info(world, terrain, &map.info, error)) {
        return false;
    }
    if (map.info.domain == LOAM_DOMAIN_ENDLESS) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "endless land has no edges to stretch a splat map between");
    }
    request.allocator = &loam_world_get_desc(world)->allocator;
    request.log = loam_world_get_desc(world)->log;
    const bool done =
        lm_raster_open_set(&map.grid, &request, input, error) && lay_paint(world, terrain, &map, path, error);
    lm_raster_close(&map.grid);
    return done;
}
