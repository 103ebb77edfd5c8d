// Prepares a landform from the settings, and samples it at points.
#include "generate/v1/landform.h"

#include "base/hash.h"
#include "base/maths/maths.h"
#include "generate/v1/user_functions.h"

#include <assert.h>

typedef struct field_recipe {
    double wavelength; ///< In features.
    int32_t octaves;
    double gain;
    bool ridged;
} field_recipe;

// `draw` counts the random numbers drawn so far, so the order of the calls is part of the land.
static uint64_t next_bits(const landform *form, uint64_t *draw)
{
    return hash_mix(hash_mix(form->desc.seed, 0x10a3), ++*draw);
}

static double next_share(const landform *form, uint64_t *draw)
{
    return (double)(next_bits(form, draw) >> 11) * 0x1p-53;
}

static void prepare_field(const landform *form, uint64_t *draw, field_recipe recipe, noise_field *field)
{
    const bool wraps = form->grid.domain == LOAM_DOMAIN_TORUS;
    // The wavelength is capped on a torus, where noise with one lattice point in a period would give straight bands.
    const double longest = wraps ? sqrt(form->size.x * form->size.z) / 2 : INFINITY;
    const loam_noise_desc desc = {
        .seed = (uint32_t)next_bits(form, draw),
        .style = recipe.ridged ? LOAM_NOISE_RIDGED : LOAM_NOISE_FBM,
        .octaves = recipe.octaves,
        .wavelength = fmin(recipe.wavelength * form->desc.feature_size, longest),
        .lacunarity = 2.03,
        .gain = recipe.gain,
        .period = wraps ? form->size : (loam_vec2){0, 0},
    };
    lm_noise_prepare(&desc, field);
    field->is_rotated = !wraps;
}

static void prepare_noise(landform *form, uint64_t *draw)
{
    const double gain = 0.3 + 0.3 * form->desc.roughness;
    const double side = fmin(form->size.x, form->size.z) / form->desc.feature_size;
    prepare_field(form, draw, (field_recipe){0.9, 3, 0.4, false}, &form->warp_x);
    prepare_field(form, draw, (field_recipe){0.9, 3, 0.4, false}, &form->warp_z);
    prepare_field(form, draw, (field_recipe){2, 2, 0.5, false}, &form->ranges);
    prepare_field(form, draw, (field_recipe){1.4, 10, gain, true}, &form->crests);
    prepare_field(form, draw, (field_recipe){1, 10, gain, false}, &form->swells);
    prepare_field(form, draw, (field_recipe){3, 3, 0.3, false}, &form->routes);
    prepare_field(form, draw, (field_recipe){form->desc.endless ? 5 : side * 0.4, 5, 0.5, false}, &form->coast);
    prepare_field(form, draw, (field_recipe){0.2, 4, 0.5, false}, &form->shores);
    const field_recipe dunes = {1.15, 4, 0.5, false}, gullies = {0.02, 6, 0.5, false};
    prepare_field(form, draw, form->has_sand ? dunes : gullies, &form->stripes);
    prepare_field(form, draw, (field_recipe){0.03, 10, 0.5, false}, &form->rubble);
}

static void prepare_strata(landform *form, uint64_t *draw)
{
    double rises[STRATA], total = 0;
    for (int i = 0; i < STRATA; i++) {
        const double chance = next_share(form, draw);
        rises[i] = i == STRATA - 1 ? 1.3 : 0.15 + chance * chance;
        total += rises[i];
    }
    for (int i = 0; i < STRATA; i++) {
        const double relief = 0.17 + 0.085 * (i + 0.7 * next_share(form, draw));
        form->strata[i] = (stratum){(float)relief, (float)(rises[i] / total)};
    }
}

// Inverts the profile by bisection, which works because the profile only rises.
static float relief_at(const landform *form, double metres)
{
    float low = -2e7f, high = 2e7f;
    for (int step = 0; step < 48; step++) {
        const float middle = (low + high) / 2;
        *(BEST_KERNEL(lm_landform_metres)(form, middle) < metres ? &low : &high) = middle;
    }
    return high;
}

static void prepare_profile(landform *form)
{
    const loam_shape shape = form->has_user_shape ? LOAM_SHAPE_FLAT : form->desc.shape;
    form->lowland = shape == LOAM_SHAPE_ISLAND || shape == LOAM_SHAPE_MOUNTAINS ? 0.3f
                    : shape == LOAM_SHAPE_HILLS                                 ? 0.5f
                                                                                : 1;
    form->sea = form->desc.base == 0 ? 0 : relief_at(form, 0);
    form->sea_depth = form->desc.island
                          ? MIN(form->sea, 0) - relief_at(form, fmin(form->desc.base, 0) - 0.16 * form->desc.height)
                          : 0;
}

bool lm_landform_prepare(const loam_generate_desc *desc, landform *form, loam_error *error)
{
    if (!lm_settings_resolve(desc, &(loam_log){0}, &form->desc, &form->grid, error)) {
        return false;
    }
    const generator_grid *grid = &form->grid;
    form->size = (loam_vec2){grid->cells.x * grid->cell, grid->cells.z * grid->cell};
    form->centre = form->desc.endless
                       ? (loam_vec2){0, 0}
                       : (loam_vec2){grid->corner.x + form->size.x / 2, grid->corner.z + form->size.z / 2};
    form->has_user_shape = form->desc.function.height != NULL;
    form->has_sand = !form->has_user_shape && form->desc.shape == LOAM_SHAPE_DUNES;

    uint64_t draw = 0;
    prepare_noise(form, &draw);
    prepare_strata(form, &draw);
    prepare_profile(form);
    const double room = form->desc.endless ? INFINITY : fmin(form->size.x, form->size.z) / 2;
    const double reach = fmin(room, 2 * form->desc.feature_size), bearing = 360 * next_share(form, &draw);
    form->massif = (loam_vec2){0.25 * reach * lm_cos_degrees(bearing), 0.25 * reach * lm_sin_degrees(bearing)};
    form->massif_radius = (float)(0.7 * reach);
    BEST_KERNEL(lm_noise_points_2d)(&form->routes, &form->massif, 1, &form->massif_side);
    form->massif_side = form->massif_side < 0 ? -1 : 1;
    const double wind = 360 * next_share(form, &draw);
    form->wind_x = (float)lm_cos_degrees(wind);
    form->wind_z = (float)lm_sin_degrees(wind);
    return true;
}

enum {
    SHAPE_BATCH = 64
};

static bool shape_batch(const landform *form, const loam_vec2 *points, int32_t count, float *heights, loam_error *error)
{
    assert(count <= SHAPE_BATCH);
    double x[SHAPE_BATCH] = {0}, z[SHAPE_BATCH] = {0};
    for (int32_t i = 0; i < count; i++) {
        const loam_vec2 place =
            lm_first_period(form, (loam_vec2){points[i].x - form->centre.x, points[i].z - form->centre.z});
        x[i] = place.x;
        z[i] = place.z;
    }
    float found[SHAPE_BATCH];
    BEST_KERNEL(lm_landform_heights)(form, (point_batch){x, z, count}, found);
    for (int32_t i = 0; i < count; i++) {
        heights[i] = lm_apply_after(form, found[i], x[i], z[i]);
        if (!lm_check_user_height(form, heights[i], (loam_vec2){x[i], z[i]}, error)) {
            return false;
        }
    }
    return true;
}

bool lm_shape_heights(const loam_generate_desc *desc, const loam_vec2 *points, size_t count, float *heights,
                      loam_error *error)
{
    landform form;
    bool done = lm_landform_prepare(desc, &form, error);
    for (size_t first = 0; done && first < count; first += SHAPE_BATCH) {
        done = shape_batch(&form, points + first, (int32_t)MIN(count - first, SHAPE_BATCH), heights + first, error);
    }
    return done;
}
