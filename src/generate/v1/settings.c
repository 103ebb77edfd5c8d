// Version 1's defaults for the settings that are "auto", and the limits that it alone has.
#include "generate/v1/landform.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/text/text.h"

typedef struct shape_controls {
    double roughness, ridges, warp, erosion, valleys;
} shape_controls;

static const shape_controls default_controls[] = {
    [LOAM_SHAPE_ISLAND] = {0.45, 0.7, 0.4, 0.5, 0.22},   [LOAM_SHAPE_HILLS] = {0.15, 0.05, 0.4, 0.5, 0.3},
    [LOAM_SHAPE_MOUNTAINS] = {0.5, 0.8, 0.4, 0.6, 0.25}, [LOAM_SHAPE_DUNES] = {0.5, 0.95, 0.4, 0, 0},
    [LOAM_SHAPE_PLATEAU] = {0.4, 0.5, 0.4, 0.6, 0.3},    [LOAM_SHAPE_FLAT] = {0, 0, 0, 0, 0},
};

static void resolve_controls(loam_generate_desc *desc, const generator_grid *grid)
{
    const bool own = desc->function.height != NULL, flat = !own && desc->shape == LOAM_SHAPE_FLAT;
    const shape_controls usual = default_controls[own ? LOAM_SHAPE_FLAT : desc->shape];
    desc->roughness = flat ? 0 : given_or(desc->roughness, usual.roughness);
    desc->ridges = given_or(desc->ridges, usual.ridges);
    desc->warp = given_or(desc->warp, usual.warp);
    desc->erosion = flat ? 0 : given_or(desc->erosion, usual.erosion);
    desc->valleys = flat ? 0 : given_or(desc->valleys, usual.valleys);
    desc->island = desc->island || (!own && desc->shape == LOAM_SHAPE_ISLAND);

    // The cap on the feature size rises with the height and the cell, so that tall mountains are no steeper than low
    // ones, and mountains still show on a coarse grid.
    const double cap = fmax(800, fmax(3.6 * desc->height, 64 * grid->cell));
    const double side = desc->endless ? INFINITY : sqrt((double)grid->cells.x * grid->cells.z) * grid->cell;
    desc->feature_size = given_or(desc->feature_size, CLAMP(side / 3, 1, MIN(cap, 1e6)));
    desc->limits[0] = given_or(desc->limits[0], fmin(desc->base, 0) - desc->height);
    desc->limits[1] = given_or(desc->limits[1], desc->base + 2 * desc->height);
}

// A clearing and its slopes must fit in an arena's cell, and in one period of a torus.
static bool check_clearings(const loam_generate_desc *desc, const generator_grid *grid, loam_error *error)
{
    const double side = desc->wrap ? MIN(grid->cells.x, grid->cells.z) * grid->cell : INFINITY;
    if (desc->level_radius > side / 6) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "level_radius must be from 0 to %s m, a sixth of the torus, not %s",
                    lm_format_rounded(side / 6).text, lm_format_rounded(desc->level_radius).text);
    }
    if (desc->arenas == 0) {
        return true;
    }
    if (desc->arena_spacing < 8 * grid->cell) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "arena_spacing must be from %s m, 8 cells, to 1000000 m, not %s",
                    lm_format_rounded(8 * grid->cell).text, lm_format_rounded(desc->arena_spacing).text);
    }
    const double room = fmin(side, desc->arena_spacing);
    return desc->arena_radius <= room / 6 ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "arena_radius must be from 1 to %s m, a sixth of %s, not %s",
                lm_format_rounded(room / 6).text, room == side ? "the torus" : "arena_spacing",
                lm_format_rounded(desc->arena_radius).text);
}

bool lm_settings_resolve(const loam_generate_desc *given, const loam_log *log, loam_generate_desc *desc,
                         generator_grid *grid, loam_error *error)
{
    *desc = *given;
    const double default_cell = !desc->endless && fmax(desc->size.x, desc->size.z) > 8192 ? 2 : 1;
    if (!lm_generator_settings_grid(desc, default_cell, log, grid, error) || !check_clearings(desc, grid, error)) {
        return false;
    }
    resolve_controls(desc, grid);
    return desc->limits[0] < desc->limits[1] ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "limits must give the least height first, not %s and then %s",
                lm_format_rounded(desc->limits[0]).text, lm_format_rounded(desc->limits[1]).text);
}
