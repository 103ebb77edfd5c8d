// Version 1 of the generator. A window of samples is made tile by tile: landform.h gives the bedrock,
// erosion/drainage.h carves it, and tile.h adds fine detail, level ground and water.
//
// Saved games stand on this version, so no change in this folder may alter a bit of its output.
#include "generate/generator.h"

#include "base/maths/maths.h"
#include "base/memory.h"
#include "generate/v1/arenas.h"
#include "generate/v1/climate.h"
#include "generate/v1/tile.h"
#include "generate/v1/user_functions.h"
#include "generate/v1/voxel_shapes.h"
#include "generate/v1/water.h"

#include <loam/heightfield.h>

#include <assert.h>

typedef struct v1_generator {
    generator common;
    landform form;
    drainage land;
    float step; ///< Heights are multiples of this, which lets them pack as small integers.
} v1_generator;

static bool v1_grid(const loam_generate_desc *desc, const loam_log *log, generator_grid *grid, loam_error *error)
{
    loam_generate_desc resolved;
    return lm_settings_resolve(desc, log, &resolved, grid, error);
}

// The step that heights are rounded to: the greatest power of two that is too fine to show.
static double step_for(const landform *form)
{
    const loam_generate_desc *desc = &form->desc;
    if (desc->shape == LOAM_SHAPE_FLAT && !desc->island && !form->has_user_shape && !desc->after.after) {
        return 0x1p-30; // Level ground packs to nothing anyway, so it keeps its exact base.
    }
    // Eroded land is rough enough to hide a coarser step, which saves a bit a sample.
    const double steps_a_cell = desc->erosion >= 0.3 ? 64 : 128;
    int exponent;
    frexp(fmin(form->grid.cell / steps_a_cell, desc->height / 4096), &exponent);
    return ldexp(0.5, exponent);
}

static void set_limits(v1_generator *maker)
{
    const loam_generate_desc *desc = &maker->form.desc;
    const double step = step_for(&maker->form);
    double low = desc->island ? fmin(desc->base, 0) - 0.2 * desc->height : desc->base;
    double high = desc->island ? fmax(desc->base + desc->height, 0) : desc->base + desc->height;
    if (desc->after.after || (maker->form.has_user_shape && desc->function_in_metres)) {
        low = desc->endless ? desc->limits[0] : -LOAM_MAX_HEIGHT;
        high = desc->endless ? desc->limits[1] : LOAM_MAX_HEIGHT;
    }
    if (desc->level_radius > 0 && !isnan(desc->level_height)) {
        low = fmin(low, desc->level_height - step);
        high = fmax(high, desc->level_height + step);
    }
    maker->step = (float)step;
    maker->common.low = (float)(ceil(low / step) * step);
    maker->common.high = (float)(floor(high / step) * step);
}

static generator *v1_create(const loam_generate_desc *desc, const loam_world_desc *host, loam_error *error)
{
    v1_generator *maker = lm_allocate(&host->allocator, 1, sizeof *maker, error);
    if (!maker || !lm_landform_prepare(desc, &maker->form, error)) {
        lm_release(&host->allocator, maker);
        return NULL;
    }
    lm_drainage_init(&maker->land, &maker->form, &host->allocator);
    set_limits(maker);
    return &maker->common;
}

static void v1_destroy(generator *common)
{
    v1_generator *maker = (v1_generator *)common;
    lm_drainage_free(&maker->land);
    lm_release(maker->land.allocator, maker);
}

static bool v1_plan_waters(generator *common, loam_rect area, water_plan *plan, loam_error *error)
{
    return lm_list_waters(&((v1_generator *)common)->land, area, plan, error);
}

// The level of the drainage whose surface suits the samples of a terrain's level. 0 means that the landform is sampled
// directly, either because there is no erosion or because the samples are too far apart to show it.
static int32_t surface_level(const v1_generator *maker, int32_t level)
{
    const drainage *land = &maker->land;
    if (maker->form.desc.erosion == 0) {
        return 0;
    }
    const double spacing = ldexp(maker->form.grid.cell, level);
    int32_t chosen = land->finest;
    while (level > 0 && chosen > 1 && land->levels[chosen].x.spacing < spacing) {
        chosen--;
    }
    return level > 0 && spacing > 3 * land->levels[chosen].x.spacing ? 0 : chosen;
}

// A cubic between the B-spline and Catmull-Rom's (Mitchell and Netravali, 1988), which hides the triangles that the
// surface was drawn from and still keeps its crests sharp. Returns the texel of the first tap.
static int64_t find_taps(const lattice_axis *axis, double position, spline_taps *taps)
{
    const double texel = (position - axis->origin) / axis->spacing * 2 - 0.5;
    const int64_t whole = floor_to_int(texel);
    const float t = (float)(texel - (double)whole), s = 1 - t, per_metre = (float)(2 / axis->spacing);
    const float smooth[4] = {s * s * s / 6, (4 - t * t * (6 - 3 * t)) / 6, (4 - s * s * (6 - 3 * s)) / 6,
                             t * t * t / 6};
    const float sharp[4] = {-t * s * s / 2, 1 - t * t * (5 - 3 * t) / 2, 1 - s * s * (5 - 3 * s) / 2, -s * t * t / 2};
    const float slope[4] = {-s * s / 2, t * (3 * t - 4) / 2, s * (4 - 3 * s) / 2, t * t / 2};
    for (int i = 0; i < 4; i++) {
        taps->value[i] = smooth[i] + (sharp[i] - smooth[i]) * 0.6f;
        taps->slope[i] = slope[i] * per_metre;
    }
    return whole - 1;
}

// Finds the taps of each position, relative to the texel `first`. Returns how many texels they span.
static int32_t find_all_taps(const lattice_axis *axis, const double *positions, int32_t count, spline_taps *taps,
                             int64_t *first)
{
    *first = find_taps(axis, positions[0], taps);
    for (int32_t i = 0; i < count; i++) {
        taps[i].first = (int32_t)(find_taps(axis, positions[i], &taps[i]) - *first);
    }
    return taps[count - 1].first + 4;
}

static bool shape_from_surface(v1_generator *maker, int32_t level, tile *part, loam_error *error)
{
    const erosion_lattice *grid = &maker->land.levels[level];
    cell_rect texels;
    texels.width = find_all_taps(&grid->x, part->x, part->width, part->columns, &texels.x);
    texels.depth = find_all_taps(&grid->z, part->z, part->depth, part->rows, &texels.z);
    assert(texels.width <= PATCH_SIDE && texels.depth <= PATCH_SIDE);
    part->patch = (surface_patch){texels, part->texels[0], maker->land.keeps_bedrock ? part->texels[1] : NULL,
                                  part->texels[2], part->texels[3]};
    if (!lm_read_surface(&maker->land, level, &part->patch, error)) {
        return false;
    }
    BEST_KERNEL(lm_tile_from_patch)(&maker->land, part);
    return true;
}

static bool apply_user_functions(const landform *form, tile *part, loam_error *error)
{
    for (int32_t row = 0; row < part->depth; row++) {
        for (int32_t column = 0; column < part->width; column++) {
            const loam_vec2 place = {part->x[column], part->z[row]};
            float *height = &part->heights[row * TILE_PITCH + column], *water = &part->water[row * TILE_PITCH + column];
            *height = isfinite(*height) ? lm_apply_after(form, *height, place.x, place.z) : *height;
            if (!lm_check_user_height(form, *height, place, error)) {
                return false;
            }
            if (part->has_water && *water != LOAM_DRY) {
                const float level = lm_apply_after(form, *water, place.x, place.z);
                *water = isfinite(level) ? level : LOAM_DRY;
            }
        }
    }
    return true;
}

static bool make_tile(v1_generator *maker, int32_t level, tile *part, loam_error *error)
{
    const landform *form = &maker->form;
    part->has_water = false;
    if (level == 0) {
        // Seen this coarsely, erosion only makes the land lower.
        const float worn = form->has_user_shape ? 1 : 1 - 0.4f * (float)MIN(form->desc.erosion, 0.6);
        BEST_KERNEL(lm_tile_from_landform)(form, worn, part);
    } else if (!shape_from_surface(maker, level, part, error)) {
        return false;
    }
    // Rivers may cut through the slopes round a clearing, but not through its level ground.
    drainage *land = &maker->land;
    if (!lm_tile_level_clearings(land, part, true, error) || (level > 0 && !lm_tile_add_water(land, part, error)) ||
        (part->has_water && !lm_tile_level_clearings(land, part, false, error))) {
        return false;
    }
    if ((form->has_user_shape || form->desc.after.after) && !apply_user_functions(form, part, error)) {
        return false;
    }
    BEST_KERNEL(lm_tile_round)(part, maker->common.low, maker->common.high, maker->step);
    return true;
}

/// One axis of a window.
typedef struct window_axis {
    int64_t first, stride;
    int32_t count, cells;
    double start; ///< Of sample 0, in land metres.
    double texel; ///< Metres across a texel, or infinity where no surface is read.
} window_axis;

// Sets the positions of the samples from `done` on, as many as one tile can take, and returns their number. A tile also
// ends at a torus's seam.
static int32_t place_samples(const landform *form, const window_axis *axis, int32_t done, double *positions)
{
    int32_t count = 0;
    for (; count < MIN(TILE_SIDE, axis->count - done); count++) {
        int64_t sample = (axis->first + done + count) * axis->stride;
        if (form->grid.domain != LOAM_DOMAIN_ENDLESS) {
            sample = form->desc.wrap ? wrap_index(sample, axis->cells) : CLAMP(sample, 0, axis->cells);
        }
        const double position = axis->start + (double)sample * form->grid.cell;
        if (count > 0 &&
            (position < positions[count - 1] || position - positions[0] > (PATCH_SIDE - 6) * axis->texel)) {
            break;
        }
        positions[count] = position;
    }
    return count;
}

// Quantises flow or sediment. Few distinct values pack better, and these two only steer the layers.
static uint8_t to_byte(float value, int32_t step)
{
    const int32_t steps = (int32_t)(value / (float)step + 0.5f);
    return (uint8_t)(CLAMP(steps, 0, 255 / step) * step);
}

static void copy_out(const v1_generator *maker, const tile *part, loam_window window, int32_t left, int32_t top,
                     generated_ground *ground)
{
    if (part->has_water && !ground->has_water) {
        for (int64_t i = 0; i < (int64_t)window.width * window.depth; i++) {
            ground->water[i] = LOAM_DRY;
        }
        ground->has_water = true;
    }
    for (int32_t row = 0; row < part->depth; row++) {
        const int64_t to = (int64_t)(top + row) * window.width + left;
        memcpy(ground->heights + to, part->heights + row * TILE_PITCH, (size_t)part->width * sizeof(float));
        for (int32_t column = 0; part->has_water && column < part->width; column++) {
            const float level = part->water[row * TILE_PITCH + column];
            ground->water[to + column] = level == LOAM_DRY ? level : floorf(level / maker->step) * maker->step;
        }
        for (int32_t column = -left & 3; ground->has_drainage && (top + row) % 4 == 0 && column < part->width;
             column += 4) {
            const int64_t coarse = (int64_t)((top + row) / 4) * ((window.width + 3) / 4) + (left + column) / 4;
            ground->flow[coarse] = to_byte(part->flow[row * TILE_PITCH + column], 4);
            ground->sediment[coarse] = to_byte(part->sediment[row * TILE_PITCH + column], 15);
        }
    }
}

static bool v1_fill(generator *common, int32_t level, loam_window window, generated_ground *ground, loam_error *error)
{
    v1_generator *maker = (v1_generator *)common;
    const landform *form = &maker->form;
    tile *part = lm_allocate(maker->land.allocator, 1, sizeof *part, error);
    if (!part) {
        return false;
    }
    // Kernels read whole vectors, and so past the last column.
    memset(part->spread, 0, sizeof part->spread);
    const int32_t source = surface_level(maker, level);
    const erosion_lattice *grid = &maker->land.levels[source];
    const int64_t stride = (int64_t)1 << level;
    const loam_vec2 start = form->desc.endless ? form->grid.corner : (loam_vec2){-form->size.x / 2, -form->size.z / 2};
    const loam_vec2 texel =
        source ? (loam_vec2){grid->x.spacing / 2, grid->z.spacing / 2} : (loam_vec2){INFINITY, INFINITY};
    const window_axis across = {window.x, stride, window.width, form->grid.cells.x, start.x, texel.x};
    const window_axis down = {window.z, stride, window.depth, form->grid.cells.z, start.z, texel.z};
    part->spacing = (double)stride * form->grid.cell;
    ground->has_water = false;
    ground->has_drainage = source > 0;
    bool done = true;
    for (int32_t top = 0; done && top < window.depth; top += part->depth) {
        part->depth = place_samples(form, &down, top, part->z);
        for (int32_t left = 0; done && left < window.width; left += part->width) {
            part->width = place_samples(form, &across, left, part->x);
            for (int32_t i = part->width; i < TILE_PITCH; i++) {
                part->x[i] = part->x[i - 1];
            }
            part->area = (loam_rect){{part->x[0], part->z[0]}, {part->x[part->width - 1], part->z[part->depth - 1]}};
            done = make_tile(maker, source, part, error);
            if (done) {
                copy_out(maker, part, window, left, top, ground);
            }
        }
    }
    lm_release(maker->land.allocator, part);
    return done;
}

const generator_version lm_generator_v1 = {
    .grid = v1_grid,
    .create = v1_create,
    .destroy = v1_destroy,
    .fill = v1_fill,
    .plan_waters = v1_plan_waters,
    .visit_arenas = lm_visit_arenas,
    .shape_heights = lm_shape_heights,
    .set_climate = lm_set_climate,
    .voxel_shape = lm_voxel_shape,
};
