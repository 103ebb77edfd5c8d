// A heightfield's kind_colliders: each collider is a grid of heights, with a hole flag and a layer for each cell.
// loam_collider_create_whole makes one such grid for a whole terrain.
#include <loam/collider.h>
#include <loam/heightfield.h>
#include <loam/layers.h>
#include <loam/stream.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/maths/window.h"
#include "heightfield/heightfield_kind.h"

#include <assert.h>

enum {
    BLOCK_SAMPLES = (LOAM_CHUNK_CELLS + 1) * (LOAM_CHUNK_CELLS + 1),
    /// The most samples in a whole terrain's grid, which keeps every index within 32 bits.
    LARGEST_GRID = 16385 * 16385
};

/// The arrays of a grid that have an item for each cell.
typedef struct cell_arrays {
    uint8_t *holes, *layers;
    size_t pitch;
    size_t hole_count;
} cell_arrays;

// Fills in the hole flag and layer of each cell between the samples of `block`, which is no larger than a chunk. The
// block's first cell has the index `first` in the grid.
static bool fill_cells(const collider_source *source, loam_window block, size_t first, cell_arrays *cells,
                       loam_error *error)
{
    assert(block.width <= LOAM_CHUNK_CELLS + 1 && block.depth <= LOAM_CHUNK_CELLS + 1);
    uint8_t holes[BLOCK_SAMPLES];
    loam_layer_mix mixes[BLOCK_SAMPLES];
    if (!loam_read_samples(source->world, source->terrain, LOAM_CHANNEL_HOLE, 0, block, holes, error) ||
        (cells->layers && !loam_read_layers(source->world, source->terrain, 0, block, mixes, error))) {
        return false;
    }
    const int32_t width = block.width;
    uint32_t hole_count = 0;
    for (int32_t z = 0; z < block.depth - 1; z++, first += cells->pitch) {
        const uint8_t *above = holes + z * width, *below = above + width;
        uint8_t *row = cells->holes + first;
        for (int32_t x = 0; x < width - 1; x++) {
            row[x] = (above[x] | above[x + 1] | below[x] | below[x + 1]) != 0;
            hole_count += row[x];
        }
        for (int32_t x = 0; cells->layers && x < width - 1; x++) {
            const loam_layer_mix *mix = mixes + z * width + x;
            cells->layers[first + (size_t)x] =
                lm_dominant_layer((loam_layer_mix[]){mix[0], mix[1], mix[width], mix[width + 1]});
        }
    }
    cells->hole_count += hole_count;
    return true;
}

static loam_box box_of_grid(const loam_collider_grid *shape)
{
    float low = INFINITY, high = -INFINITY;
    for (int32_t i = 0; i < shape->samples.x * shape->samples.z; i++) {
        low = MIN(low, shape->heights[i]);
        high = MAX(high, shape->heights[i]);
    }
    return (loam_box){{0, low, 0},
                      {(shape->samples.x - 1) * shape->cell.x, high, (shape->samples.z - 1) * shape->cell.z}};
}

static bool make_grid(const collider_source *source, const chunk_footprint *footprint, owned_collider **made,
                      loam_error *error)
{
    const loam_window window = footprint->window;
    const size_t sample_count = (size_t)window.width * (size_t)window.depth;
    const size_t cell_count = (size_t)(window.width - 1) * (size_t)(window.depth - 1);
    const size_t size = sample_count * sizeof(float) + cell_count * (1 + (size_t)source->has_layers);
    owned_collider *ground = *made = lm_collider_create(source, footprint, LOAM_COLLIDER_GRID, size, error);
    if (!ground) {
        return false;
    }
    float *heights = (float *)(ground + 1);
    cell_arrays cells = {.holes = (uint8_t *)(heights + sample_count), .pitch = (size_t)window.width - 1};
    cells.layers = source->has_layers ? cells.holes + cell_count : NULL;
    bool done = loam_read_heights(source->world, source->terrain, window, heights, error);
    for (int32_t z = 0; z < window.depth - 1; z += LOAM_CHUNK_CELLS) {
        for (int32_t x = 0; done && x < window.width - 1; x += LOAM_CHUNK_CELLS) {
            const loam_window block = {window.x + x, window.z + z, MIN(window.width - x, LOAM_CHUNK_CELLS + 1),
                                       MIN(window.depth - z, LOAM_CHUNK_CELLS + 1)};
            done = fill_cells(source, block, (size_t)z * cells.pitch + (size_t)x, &cells, error);
        }
    }
    if (!done || cells.hole_count == cell_count) {
        loam_collider_destroy(&ground->collider);
        *made = NULL;
        return done;
    }
    ground->collider.grid = (loam_collider_grid){.samples = {window.width, window.depth},
                                                 .cell = source->info.cell,
                                                 .heights = heights,
                                                 .holes = cells.hole_count ? cells.holes : NULL,
                                                 .layers = cells.layers};
    ground->collider.box = box_of_grid(&ground->collider.grid);
    ground->hash = lm_hash(heights, size, 0);
    return true;
}

// Mixes into `hash` the heights, holes and water of the ring of samples just outside a chunk.
static bool hash_rim(const collider_source *source, loam_window inner, uint64_t *hash, loam_error *error)
{
    assert(inner.width <= LOAM_CHUNK_CELLS + 1 && inner.depth <= LOAM_CHUNK_CELLS + 1);
    const loam_window all = window_widened(inner, 1);
    const loam_window strips[] = {{all.x, all.z, all.width, 1},
                                  {all.x, all.z + all.depth - 1, all.width, 1},
                                  {all.x, all.z, 1, all.depth},
                                  {all.x + all.width - 1, all.z, 1, all.depth}};
    const loam_channel channels[] = {LOAM_CHANNEL_HEIGHT, LOAM_CHANNEL_HOLE, LOAM_CHANNEL_WATER};
    for (int32_t i = 0; i < COUNT_OF(strips) * COUNT_OF(channels); i++) {
        float samples[LOAM_CHUNK_CELLS + 3] = {0};
        if (!loam_read_samples(source->world, source->terrain, channels[i / COUNT_OF(strips)], 0,
                               strips[i % COUNT_OF(strips)], samples, error)) {
            return false;
        }
        *hash = lm_hash(samples, sizeof samples, *hash);
    }
    return true;
}

static bool is_ready(const collider_source *source, const chunk_footprint *footprint)
{
    return loam_window_is_ready(source->world, source->terrain, 0,
                                source_needs_rim(source) ? window_widened(footprint->window, 1) : footprint->window);
}

static bool hash_neighbours(const collider_source *source, const chunk_footprint *footprint, uint64_t *hash,
                            loam_error *error)
{
    return !source_needs_rim(source) || hash_rim(source, footprint->window, hash, error);
}

const kind_colliders lm_heightfield_colliders = {
    .make = make_grid, .is_ready = is_ready, .hash_neighbours = hash_neighbours};

loam_collider *loam_collider_create_whole(const loam_world *world, loam_terrain handle, loam_error *error)
{
    collider_source source = {.world = world, .terrain = handle, .has_layers = true};
    const bool is_read = lm_collider_source_refresh(&source, error);
    lm_collider_source_free(&source);
    if (!is_read) {
        return NULL;
    }
    const loam_terrain_info *info = &source.info;
    const int32_t seam = info->domain == LOAM_DOMAIN_TORUS;
    const chunk_footprint footprint = {.window = {0, 0, info->samples.x + seam, info->samples.z + seam},
                                       .box.min = {info->corner.x, 0, info->corner.z}};
    owned_collider *made = NULL;
    if (info->kind != LOAM_KIND_HEIGHTFIELD || info->domain == LOAM_DOMAIN_ENDLESS ||
        (int64_t)footprint.window.width * footprint.window.depth > LARGEST_GRID) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT,
                     "one grid needs a heightfield of at most 16385 x 16385 samples; use loam_colliders_create");
    } else if (make_grid(&source, &footprint, &made, error) && !made) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "the terrain is all holes");
    }
    return made ? &made->collider : NULL;
}
