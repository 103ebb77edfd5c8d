// Gathers what the layer rules need, for windows of samples and for single points.
#include <loam/noise.h>

#include "runtime/ground.h"
#include "runtime/layer_rules.h"
#include "terrain/samples.h"

enum {
    /// Windows are worked through in blocks that fit on the stack, each read with a rim of one sample.
    BLOCK = 24,
    RIMMED = BLOCK + 2
};

/// Metres across the patches.
#define BROAD_PATCH 140.0
#define FINE_PATCH 23.0

typedef struct layer_source {
    const terrain *land;
    int32_t level;
    loam_look look;
    float elevation; ///< Of the terrain's local zero.
} layer_source;

typedef struct block {
    loam_window window;
    float heights[RIMMED * RIMMED], water[RIMMED * RIMMED];
    uint8_t holes[RIMMED * RIMMED];
    uint8_t flow[BLOCK * BLOCK], sediment[BLOCK * BLOCK];
    loam_layer_mix paint[BLOCK * BLOCK];
    float broad[BLOCK * BLOCK], fine[BLOCK * BLOCK];
} block;

// The noise runs over sample indices, which are exact, so a sample gets the same value in every window.
static bool read_noise(const layer_source *source, loam_window window, double metres, float *values, loam_error *error)
{
    const grid *shape = &source->land->grid;
    const double stride = (double)((int64_t)1 << source->level);
    loam_noise_desc noise = loam_noise_defaults();
    noise.seed = (uint32_t)metres;
    noise.octaves = 3;
    noise.gain = 0.6;
    noise.lacunarity = 2.3;
    // On a survey with large cells the patches grow too, or they would be speckle.
    noise.wavelength = metres / MIN(sqrt(shape->cell.x * shape->cell.z), 4.0);
    if (shape->domain == LOAM_DOMAIN_TORUS) {
        noise.period = (loam_vec2){shape->cells.x, shape->cells.z};
    }
    const loam_noise_grid points = {.origin = {(double)window.x * stride, 0, (double)window.z * stride},
                                    .step = {stride, 0, stride},
                                    .width = window.width,
                                    .depth = window.depth};
    return loam_noise_grid_2d(&noise, points, values, error);
}

static bool read_block(const layer_source *source, block *part, loam_error *error)
{
    const terrain *land = source->land;
    const int32_t level = source->level;
    const loam_window inner = part->window;
    const loam_window outer = {inner.x - 1, inner.z - 1, inner.width + 2, inner.depth + 2};
    if (!lm_samples_read(land, NULL, LOAM_CHANNEL_HEIGHT, level, outer, part->heights, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_WATER, level, outer, part->water, error) ||
        !lm_samples_missing(land, NULL, level, outer, part->holes, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_FLOW, level, inner, part->flow, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_SEDIMENT, level, inner, part->sediment, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_PAINT, level, inner, part->paint, error)) {
        return false;
    }
    return read_noise(source, inner, BROAD_PATCH, part->broad, error) &&
           read_noise(source, inner, FINE_PATCH, part->fine, error);
}

typedef struct bend {
    float slope, hollow;
} bend;

static inline bend bend_along(const block *part, int32_t index, int32_t stride, float per_cell)
{
    const bool has_before = !part->holes[index - stride];
    const bool has_after = !part->holes[index + stride];
    const float before = has_before ? (part->heights[index - stride] - part->heights[index]) * per_cell : 0;
    const float after = has_after ? (part->heights[index + stride] - part->heights[index]) * per_cell : 0;
    return has_before && has_after ? (bend){(after - before) / 2, (after + before) / 4} : (bend){after - before, 0};
}

static void apply_rules(const layer_source *source, const block *part, loam_layer_mix *mixes, size_t pitch)
{
    const double stride = (double)((int64_t)1 << source->level);
    const float per_cell_x = (float)(1 / (source->land->grid.cell.x * stride));
    const float per_cell_z = (float)(1 / (source->land->grid.cell.z * stride));
    const int32_t across = part->window.width + 2;
    for (int32_t z = 0, i = 0; z < part->window.depth; z++) {
        for (int32_t x = 0; x < part->window.width; x++, i++) {
            const int32_t middle = (z + 1) * across + x + 1;
            const bend along_x = bend_along(part, middle, 1, per_cell_x);
            const bend along_z = bend_along(part, middle, across, per_cell_z);
            const float *water = part->water + middle;
            const float near_water = MAX(MAX(water[-1], water[1]), MAX(water[-across], water[across]));
            const ground_facts facts = {
                .height = part->heights[middle] + source->elevation,
                .slope = 1 - 1 / sqrtf(1 + along_x.slope * along_x.slope + along_z.slope * along_z.slope),
                .hollow = CLAMP(along_x.hollow + along_z.hollow, -0.15f, 0.15f),
                .fresh_water = MAX(water[0], near_water) + source->elevation,
                .flow = (float)part->flow[i] / 255,
                .sediment = (float)part->sediment[i] / 255,
                .broad = part->broad[i],
                .fine = part->fine[i]};
            mixes[(size_t)z * pitch + (size_t)x] = lm_layers_of(&source->look, &facts, part->paint[i]);
        }
    }
}

static bool read_layers(const terrain *land, int32_t level, loam_window window, loam_layer_mix *mixes,
                        loam_error *error)
{
    const reader scope = reader_begin(land->world);
    const placement *placed = land->placement;
    const layer_source source = {land, level, placed->properties.look, (float)placed->transform.position.y};
    reader_end(&scope);
    for (int32_t z = 0; z < window.depth; z += BLOCK) {
        for (int32_t x = 0; x < window.width; x += BLOCK) {
            block part;
            part.window =
                (loam_window){window.x + x, window.z + z, MIN(BLOCK, window.width - x), MIN(BLOCK, window.depth - z)};
            if (!read_block(&source, &part, error)) {
                return false;
            }
            apply_rules(&source, &part, mixes + (size_t)z * (size_t)window.width + x, (size_t)window.width);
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
                      read_layers(land, level, window, mixes, error);
    lm_terrain_release(land);
    return done;
}

static void blend_corners(const loam_layer_mix *corners, const cell_place *place, loam_layers *layers)
{
    for (int32_t corner = 0; corner < 4; corner++) {
        const double share = (corner & 1 ? place->u : 1 - place->u) * (corner & 2 ? place->v : 1 - place->v);
        for (int32_t i = 0; i < 4; i++) {
            layers->weights[corners[corner].ids[i]] += (float)(share * corners[corner].weights[i] / 255);
        }
    }
    layers->dominant = LOAM_LAYER_GRASS;
    for (int32_t layer = 1; layer < LOAM_MAX_LAYERS; layer++) {
        layers->dominant = layers->weights[layer] > layers->weights[layers->dominant] ? layer : layers->dominant;
    }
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
    if (has_ground(layers.status)) {
        // The rules need the samples around the cell too.
        cell_place place = found.place;
        while (ask.scope.never_waits && place.level + 1 < found.land->levels &&
               !lm_samples_are_ready(found.land, place.level, (loam_window){place.x - 1, place.z - 1, 4, 4})) {
            place = lm_place_above(found.land, place);
            layers.status = LOAM_COARSE;
        }
        loam_layer_mix corners[4] = {0};
        if (read_layers(found.land, place.level, (loam_window){place.x, place.z, 2, 2}, corners, &ask.error)) {
            blend_corners(corners, &place, &layers);
        } else {
            layers.status = asking_failed(&ask);
        }
    }
    asking_end(&ask);
    return layers;
}

loam_layer loam_layer_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return loam_layers_at(world, handle, x, z).dominant;
}
