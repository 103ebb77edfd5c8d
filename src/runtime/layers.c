// Gathers what the layer rules need, for windows of samples and for single points.
#include "base/window.h"
#include "generate/noise.h"
#include "runtime/ground.h"
#include "runtime/layer_rules.h"
#include "runtime/voxel_surface.h"
#include "terrain/samples.h"

/// Metres across the patches.
#define BROAD_PATCH 140.0
#define FINE_PATCH 23.0

// The noise runs over sample indices, which are exact, so a sample gets the same value in every window.
static void prepare_patches(const grid *shape, double metres, noise_field *field)
{
    // On a survey with large cells the patches grow too, or they would be speckle.
    loam_noise_desc noise = {.seed = (uint32_t)metres,
                             .octaves = 3,
                             .gain = 0.6,
                             .lacunarity = 2.3,
                             .wavelength = metres / MIN(sqrt(shape->cell.x * shape->cell.z), 4.0)};
    if (shape->domain == LOAM_DOMAIN_TORUS) {
        noise.period = (loam_vec2){shape->cells.x, shape->cells.z};
    }
    lm_noise_prepare(&noise, field);
}

void lm_patch_noises(const grid *shape, noise_field *broad, noise_field *fine)
{
    prepare_patches(shape, BROAD_PATCH, broad);
    prepare_patches(shape, FINE_PATCH, fine);
}

typedef struct layer_source {
    const terrain *land;
    int32_t level;
    noise_field broad, fine;
} layer_source;

#define PAD(items, count) memset((items) + (count), 0, MOST_LANES * sizeof *(items))

static bool read_block(const layer_source *source, loam_window inner, layer_block *block, loam_error *error)
{
    const terrain *land = source->land;
    const int32_t level = source->level;
    const loam_window outer = window_widened(inner, 1);
    if (!lm_samples_read(land, NULL, LOAM_CHANNEL_HEIGHT, level, outer, block->heights, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_WATER, level, outer, block->water, error) ||
        !lm_samples_missing(land, NULL, level, outer, block->holes, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_FLOW, level, inner, block->flow, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_SEDIMENT, level, inner, block->sediment, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_PAINT, level, inner, block->paint, error)) {
        return false;
    }
    const double stride = (double)((int64_t)1 << level);
    const loam_noise_grid points = {.origin = {(double)inner.x * stride, 0, (double)inner.z * stride},
                                    .step = {stride, 0, stride},
                                    .width = inner.width,
                                    .height = 1,
                                    .depth = inner.depth};
    BEST_KERNEL(lm_noise_grid_2d)(&source->broad, &points, block->broad);
    BEST_KERNEL(lm_noise_grid_2d)(&source->fine, &points, block->fine);
    block->width = inner.width;
    block->depth = inner.depth;
    PAD(block->heights, outer.width * outer.depth);
    PAD(block->water, outer.width * outer.depth);
    PAD(block->holes, outer.width * outer.depth);
    PAD(block->flow, inner.width * inner.depth);
    PAD(block->sediment, inner.width * inner.depth);
    PAD(block->broad, inner.width * inner.depth);
    PAD(block->fine, inner.width * inner.depth);
    return true;
}

bool lm_layers_read(const terrain *land, int32_t level, loam_window window, loam_layer_mix *mixes, loam_error *error)
{
    layer_source source;
    source.land = land;
    source.level = level;
    lm_patch_noises(&land->grid, &source.broad, &source.fine);
    const double stride = (double)((int64_t)1 << level);
    layer_block block;
    block.per_cell_x = (float)(1 / (land->grid.cell.x * stride));
    block.per_cell_z = (float)(1 / (land->grid.cell.z * stride));
    const reader scope = reader_begin(land->world);
    const placement *placed = land->placement;
    block.look = placed->properties.look;
    block.elevation = (float)placed->transform.position.y;
    reader_end(&scope);
    for (int32_t z = 0; z < window.depth; z += LAYER_BLOCK) {
        for (int32_t x = 0; x < window.width; x += LAYER_BLOCK) {
            const loam_window part = {window.x + x, window.z + z, LAYER_BLOCK, LAYER_BLOCK};
            if (!read_block(&source, window_overlap(part, window), &block, error)) {
                return false;
            }
            BEST_KERNEL(lm_apply_layer_rules)
            (&block, mixes + (size_t)z * (size_t)window.width + x, (size_t)window.width);
        }
    }
    return true;
}

bool loam_read_layers(const loam_world *world, loam_terrain handle, int32_t level, loam_window window,
                      loam_layer_mix *mixes, loam_error *error)
{
    if (!mixes) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the buffer is NULL");
    }
    terrain *land = lm_terrain_acquire(world, handle, error);
    const bool done = land && lm_terrain_has_level(land, level, error) && lm_window_check(window, level, error) &&
                      lm_layers_read(land, level, window, mixes, error);
    lm_terrain_release(land);
    return done;
}

static void add_mix(loam_layer_mix mix, double share, loam_layers *layers)
{
    for (int32_t i = 0; i < 4; i++) {
        layers->weights[mix.ids[i]] += (float)(share * mix.weights[i] / 255);
    }
}

static bool blend_corners(asking *ask, const found_ground *found, loam_layers *layers)
{
    // The rules need the samples around the cell too.
    cell_place place = found->place;
    while (ask->scope.never_waits &&
           !lm_samples_are_ready(found->land, place.level, (loam_window){place.x - 1, place.z - 1, 4, 4})) {
        if (place.level + 1 == found->land->levels) {
            return still_pending(&ask->error);
        }
        place = lm_place_above(found->land, place);
        layers->status = LOAM_COARSE;
    }
    loam_layer_mix corners[4] = {0};
    if (!lm_layers_read(found->land, place.level, (loam_window){place.x, place.z, 2, 2}, corners, &ask->error)) {
        return false;
    }
    for (int32_t i = 0; i < 4; i++) {
        add_mix(corners[i], (i & 1 ? place.u : 1 - place.u) * (i & 2 ? place.v : 1 - place.v), layers);
    }
    return true;
}

static bool dress_voxels(asking *ask, const found_ground *found, loam_layers *layers)
{
    if (ask->scope.never_waits && !lm_point_is_ready(found->land, found->local)) {
        return still_pending(&ask->error);
    }
    voxel_vertex vertex;
    if (!lm_dress_point(found->land, found->local, true, &vertex, &ask->error)) {
        return false;
    }
    add_mix(vertex.layers, 1, layers);
    return true;
}

loam_layers loam_layers_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    loam_layers layers = {.status = LOAM_FAILED, .dominant = LOAM_LAYER_NONE};
    asking ask;
    if (!asking_begin(&ask, world, handle)) {
        return layers;
    }
    found_ground found;
    layers.status = lm_find_ground(&ask, (loam_vec2){x, z}, false, &found);
    if (loam_has_ground(layers.status) && !(found.place.ground ? blend_corners : dress_voxels)(&ask, &found, &layers)) {
        layers.status = asking_failed(&ask);
    }
    for (int32_t layer = 0; loam_has_ground(layers.status) && layer < LOAM_MAX_LAYERS; layer++) {
        layers.dominant =
            layer == 0 || layers.weights[layer] > layers.weights[layers.dominant] ? layer : layers.dominant;
    }
    asking_end(&ask);
    return layers;
}

loam_layer loam_layer_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return loam_layers_at(world, handle, x, z).dominant;
}
