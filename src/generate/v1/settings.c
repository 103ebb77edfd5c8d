// The generator's settings: their table, the checks between them, and the defaults that depend on one another.
#include "generate/v1/landform.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"
#include "base/text/text.h"

#include <loam/heightfield.h>

#define DESC loam_generate_desc
#define AUTOMATIC .initial = {NAN, NAN}, .optional = true

const char *const lm_shape_names[] = {"island", "hills", "mountains", "dunes", "plateau", "flat", NULL};

static const loam_field fields[] = {
    {SEED_FIELD(DESC, seed), .initial = {1}, .help = "Picks one of the worlds that the other settings describe"},
    {INT_FIELD(DESC, version, 1, LOAM_GENERATOR_VERSION), .initial = {LOAM_GENERATOR_VERSION},
     .help = "Of the generator; a version never changes its output"},
    {CHOICE_FIELD(DESC, shape, lm_shape_names), .help = "The kind of land"},
    {BOOL_FIELD(DESC, island), .help = "Sink the edges of any shape under the sea"},
    {BOOL_FIELD(DESC, wrap), .help = "Make a torus, which repeats for ever"},
    {BOOL_FIELD(DESC, endless), .help = "Make land without end, on demand"},
    {NUMBER_FIELD(DESC, size, 0.01, 1e8), .initial = {2048, 2048}, .unit = "m",
     .help = "From the first sample to the last"},
    {NUMBER_FIELD(DESC, cell, 0.01, 1e4), AUTOMATIC, .unit = "m",
     .help = "Between samples; by default 1, or 2 above 8 km"},
    {INT_FIELD(DESC, samples, 0, LOAM_MAX_SAMPLES), .help = "Along each side, in place of cell or size; 0 for neither"},
    {NUMBER_FIELD(DESC, corner, -1e10, 1e10), AUTOMATIC, .unit = "m",
     .help = "Where the first sample lies; by default the terrain is centred"},
    {NUMBER_FIELD(DESC, height, 0.01, 1e5), .initial = {220}, .unit = "m",
     .help = "Above the base; peaks approach it and never pass it"},
    {NUMBER_FIELD(DESC, base, -1e5, 1e5), .unit = "m", .help = "The elevation of the lowest plains"},
    {NUMBER_FIELD(DESC, feature_size, 1, 1e6), AUTOMATIC, .unit = "m",
     .help = "Across one mountain; by default a third of the side, up to a cap"},
    {NUMBER_FIELD(DESC, roughness, 0, 1), AUTOMATIC, .help = "Small detail beside large"},
    {NUMBER_FIELD(DESC, ridges, 0, 1), AUTOMATIC, .help = "From rounded tops to sharp crests"},
    {NUMBER_FIELD(DESC, warp, 0, 1), AUTOMATIC, .help = "How far features are bent"},
    {NUMBER_FIELD(DESC, erosion, 0, 1), AUTOMATIC, .help = "How deep water has cut; rivers and lakes need 0.1"},
    {NUMBER_FIELD(DESC, valleys, 0, 1), AUTOMATIC, .help = "The width of winding valleys with flat beds"},
    {BOOL_FIELD(DESC, rivers), .initial = {1}, .help = "Carve rivers and fill them"},
    {BOOL_FIELD(DESC, lakes), .initial = {1}, .help = "Hollow out lakes and fill them"},
    {NUMBER_FIELD(DESC, level_centre, -1e10, 1e10), .unit = "m", .help = "Of one disc of level ground"},
    {NUMBER_FIELD(DESC, level_radius, 0, 1e6), .unit = "m", .help = "Of that disc; 0 for none"},
    {NUMBER_FIELD(DESC, level_height, -1e5, 1e5), AUTOMATIC, .unit = "m",
     .help = "Of that disc; by default it follows the land"},
    {NUMBER_FIELD(DESC, arenas, 0, 1), .help = "The chance of a level arena in each large cell; 0 for none"},
    {NUMBER_FIELD(DESC, arena_spacing, 8, 1e6), .initial = {512}, .unit = "m", .help = "The side of those cells"},
    {NUMBER_FIELD(DESC, arena_radius, 1, 1e5), .initial = {40}, .unit = "m",
     .help = "Of an arena's level ground; at most a sixth of the spacing"},
    {NUMBER_FIELD(DESC, spawn, -1e10, 1e10), .unit = "m", .help = "Where there is always an arena, if there are any"},
    {BOOL_FIELD(DESC, function_in_metres), .for_programs = true,
     .help = "A program's own shape gives metres, not 0 to 1"},
    {NUMBER_FIELD(DESC, limits, -LOAM_MAX_HEIGHT, LOAM_MAX_HEIGHT), AUTOMATIC, .for_programs = true, .unit = "m",
     .help = "The least and greatest heights that a program's own functions may give on endless land"},
};
static const loam_fields table = OPTIONS_TABLE(DESC, fields);

void loam_generate_desc_init(loam_generate_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

const loam_fields *loam_generate_fields(void)
{
    return &table;
}

static double given_or(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

// A size that misses a whole number of cells by a rounding error alone gets no extra cell.
static double cells_across(const loam_generate_desc *desc, double size, int32_t samples, double cell)
{
    if (samples > 0) {
        return desc->wrap ? samples : samples - 1;
    }
    return fmax(desc->wrap ? 2 : 1, ceil(size / cell * (1 - 1e-12)));
}

static double default_cell(const loam_generate_desc *desc)
{
    if (desc->samples.x > 0) {
        return desc->size.x / cells_across(desc, 0, desc->samples.x, 1);
    }
    if (desc->samples.z > 0) {
        return desc->size.z / cells_across(desc, 0, desc->samples.z, 1);
    }
    return fmax(desc->size.x, desc->size.z) > 8192 ? 2 : 1;
}

static bool resolve_grid(const loam_generate_desc *desc, const loam_log *log, generator_grid *grid, loam_error *error)
{
    if (desc->endless) {
        *grid = (generator_grid){.domain = LOAM_DOMAIN_ENDLESS,
                                 .cell = given_or(desc->cell, 1),
                                 .corner = {given_or(desc->corner.x, 0), given_or(desc->corner.z, 0)}};
        return true;
    }
    const double cell = given_or(desc->cell, default_cell(desc));
    if (cell < 0.01 || cell > 1e4) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "size and samples give a cell of %s m; it must be from 0.01 to 10000 m",
                    lm_format_rounded(cell).text);
    }
    const loam_vec2 cells = {cells_across(desc, desc->size.x, desc->samples.x, cell),
                             cells_across(desc, desc->size.z, desc->samples.z, cell)};
    if (fmax(cells.x, cells.z) >= LOAM_MAX_SAMPLES || (cells.x + 1) * (cells.z + 1) > (double)LOAM_MAX_AREA) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "size and cell ask for %.0f x %.0f samples, and the most is %d a side and %lld in all; "
                    "use a larger cell, or endless land",
                    cells.x + 1, cells.z + 1, LOAM_MAX_SAMPLES, (long long)LOAM_MAX_AREA);
    }
    const loam_vec2 size = {cells.x * cell, cells.z * cell};
    if ((!desc->samples.x && size.x > desc->size.x * (1 + 1e-9)) ||
        (!desc->samples.z && size.z > desc->size.z * (1 + 1e-9))) {
        lm_log(log, LOAM_LOG_NOTE, "size is rounded up to whole cells: %s x %s m", lm_format_number(size.x).text,
               lm_format_number(size.z).text);
    }
    *grid = (generator_grid){
        .domain = desc->wrap ? LOAM_DOMAIN_TORUS : LOAM_DOMAIN_BOUNDED,
        .cells = {(int32_t)cells.x, (int32_t)cells.z},
        .cell = cell,
        .corner = {given_or(desc->corner.x, -size.x / 2), given_or(desc->corner.z, -size.z / 2)},
    };
    return true;
}

typedef struct shape_controls {
    double roughness, ridges, warp, erosion, valleys;
} shape_controls;

static const shape_controls usual_controls[] = {
    [LOAM_SHAPE_ISLAND] = {0.45, 0.7, 0.4, 0.5, 0.22},   [LOAM_SHAPE_HILLS] = {0.15, 0.05, 0.4, 0.5, 0.3},
    [LOAM_SHAPE_MOUNTAINS] = {0.5, 0.8, 0.4, 0.6, 0.25}, [LOAM_SHAPE_DUNES] = {0.5, 0.95, 0.4, 0, 0},
    [LOAM_SHAPE_PLATEAU] = {0.4, 0.5, 0.4, 0.6, 0.3},    [LOAM_SHAPE_FLAT] = {0, 0, 0, 0, 0},
};

static void resolve_controls(loam_generate_desc *desc, const generator_grid *grid)
{
    const bool own = desc->function.height != NULL, flat = !own && desc->shape == LOAM_SHAPE_FLAT;
    const shape_controls usual = usual_controls[own ? LOAM_SHAPE_FLAT : desc->shape];
    desc->roughness = flat ? 0 : given_or(desc->roughness, usual.roughness);
    desc->ridges = given_or(desc->ridges, usual.ridges);
    desc->warp = given_or(desc->warp, usual.warp);
    desc->erosion = flat ? 0 : given_or(desc->erosion, usual.erosion);
    desc->valleys = flat ? 0 : given_or(desc->valleys, usual.valleys);
    desc->island = desc->island || (!own && desc->shape == LOAM_SHAPE_ISLAND);

    // The cap rises with the height and the cell, so that tall mountains are no steeper and coarse ones still show.
    const double cap = fmax(800, fmax(3.6 * desc->height, 64 * grid->cell));
    const double side = desc->endless ? INFINITY : sqrt((double)grid->cells.x * grid->cells.z) * grid->cell;
    desc->feature_size = given_or(desc->feature_size, CLAMP(side / 3, 1, MIN(cap, 1e6)));
    desc->limits[0] = given_or(desc->limits[0], fmin(desc->base, 0) - desc->height);
    desc->limits[1] = given_or(desc->limits[1], desc->base + 2 * desc->height);
}

static bool check_function(const loam_generate_desc *desc, const char *member, const loam_function *function,
                           bool is_after, loam_error *error)
{
    if (is_after ? function->height != NULL : function->after != NULL) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must have its '%s' set, not its '%s'", member,
                    is_after ? "after" : "height", is_after ? "height" : "after");
    }
    const char *name = function->name;
    if (name && (strlen(name) >= LOAM_NAME_SIZE || !lm_is_printable(name))) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the name of %s must be UTF-8 text of at most %d bytes", member,
                    LOAM_NAME_SIZE - 1);
    }
    if (name && !function->height && !function->after) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s has the name '%s', but no function", member, name);
    }
    if (desc->endless && (function->height || function->after) && (!name || !name[0])) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "%s needs a name on endless land, by which to supply it again when the world is opened", member);
    }
    return true;
}

static bool check_together(const loam_generate_desc *desc, loam_error *error)
{
    if (desc->wrap && desc->endless) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "wrap and endless cannot both be set");
    }
    if (desc->samples.x == 1 || desc->samples.z == 1) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "samples must be 0, or from 2 to %d, not 1", LOAM_MAX_SAMPLES);
    }
    return check_function(desc, "function", &desc->function, false, error) &&
           check_function(desc, "after", &desc->after, true, error);
}

// A clearing and its slopes must fit in an arena's cell, and round a torus.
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
    if (!lm_options_accept(&table, given, desc, "loam_generate_defaults", error) || !check_together(desc, error) ||
        !resolve_grid(desc, log, grid, error) || !check_clearings(desc, grid, error)) {
        return false;
    }
    resolve_controls(desc, grid);
    return desc->limits[0] < desc->limits[1] ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "limits must give the least height first, not %s and then %s",
                lm_format_rounded(desc->limits[0]).text, lm_format_rounded(desc->limits[1]).text);
}
