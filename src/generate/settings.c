#include "generate/settings.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/text/text.h"

#include <loam/heightfield.h>
#include <string.h>

#define DESC loam_generate_desc
#define AUTOMATIC .initial = {NAN, NAN}, .optional = true

const char *const lm_shape_names[] = {"island", "hills", "mountains", "dunes", "plateau", "flat", NULL};

static const loam_field fields[] = {
    {SEED_FIELD(DESC, seed), .initial = {1}, .help = "Picks one of the worlds that the other settings describe"},
    {VERSION_FIELD(DESC, LOAM_GENERATOR_VERSION),
     .help = "The version of the generator; a version never changes its output"},
    {CHOICE_FIELD(DESC, shape, lm_shape_names), .help = "The kind of land"},
    {BOOL_FIELD(DESC, island), .help = "Sink the edges of any shape under the sea"},
    {BOOL_FIELD(DESC, wrap), .help = "Make a torus, which repeats for ever"},
    {BOOL_FIELD(DESC, endless), .help = "Make land without end, on demand"},
    {NUMBER_FIELD(DESC, size, 0.01, 1e8), .initial = {2048, 2048}, .unit = "m",
     .help = "The distance from the first sample to the last"},
    {NUMBER_FIELD(DESC, cell, 0.01, 1e4), AUTOMATIC, .unit = "m",
     .help = "The distance between samples; by default 1, or 2 above 8 km"},
    {INT_FIELD(DESC, samples, 0, LOAM_MAX_SAMPLES),
     .help = "How many samples each side has, in place of cell or size; 0 for neither"},
    {NUMBER_FIELD(DESC, corner, -1e10, 1e10), AUTOMATIC, .unit = "m",
     .help = "Where the first sample lies; by default the terrain is centred"},
    {NUMBER_FIELD(DESC, height, 0.01, 1e5), .initial = {220}, .unit = "m",
     .help = "The height above the base; peaks approach it and never pass it"},
    {NUMBER_FIELD(DESC, base, -1e5, 1e5), .unit = "m", .help = "The elevation of the lowest plains"},
    {NUMBER_FIELD(DESC, feature_size, 1, 1e6), AUTOMATIC, .unit = "m",
     .help = "The width of one mountain; by default a third of the side, up to a cap"},
    {NUMBER_FIELD(DESC, roughness, 0, 1), AUTOMATIC, .help = "How strong small detail is, relative to large"},
    {NUMBER_FIELD(DESC, ridges, 0, 1), AUTOMATIC, .help = "From rounded tops to sharp crests"},
    {NUMBER_FIELD(DESC, warp, 0, 1), AUTOMATIC, .help = "How far features are bent"},
    {NUMBER_FIELD(DESC, erosion, 0, 1), AUTOMATIC, .help = "How deep water has cut; rivers and lakes need 0.1"},
    {NUMBER_FIELD(DESC, valleys, 0, 1), AUTOMATIC, .help = "The width of winding valleys with flat beds"},
    {BOOL_FIELD(DESC, rivers), .initial = {1}, .help = "Carve rivers and fill them"},
    {BOOL_FIELD(DESC, lakes), .initial = {1}, .help = "Hollow out lakes and fill them"},
    {NUMBER_FIELD(DESC, level_centre, -1e10, 1e10), .unit = "m", .help = "The centre of one disc of level ground"},
    {NUMBER_FIELD(DESC, level_radius, 0, 1e6), .unit = "m", .help = "The radius of that disc; 0 for none"},
    {NUMBER_FIELD(DESC, level_height, -1e5, 1e5), AUTOMATIC, .unit = "m",
     .help = "The height of that disc; by default it follows the land"},
    {NUMBER_FIELD(DESC, arenas, 0, 1), .help = "The chance of a level arena in each large cell; 0 for none"},
    {NUMBER_FIELD(DESC, arena_spacing, 8, 1e6), .initial = {512}, .unit = "m", .help = "The side of those cells"},
    {NUMBER_FIELD(DESC, arena_radius, 1, 1e5), .initial = {40}, .unit = "m",
     .help = "The radius of an arena's level ground; at most a sixth of the spacing"},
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

bool lm_generator_settings_accept(const loam_generate_desc *given, loam_generate_desc *desc, loam_error *error)
{
    return lm_options_accept(&table, given, desc, "loam_generate_defaults", error) && check_together(desc, error);
}

// A size that misses a whole number of cells by a rounding error alone gets no extra cell.
static double cells_across(const loam_generate_desc *desc, double size, int32_t samples, double cell)
{
    if (samples > 0) {
        return desc->wrap ? samples : samples - 1;
    }
    return fmax(desc->wrap ? 2 : 1, ceil(size / cell * (1 - 1e-12)));
}

static double automatic_cell(const loam_generate_desc *desc, double default_cell)
{
    if (desc->samples.x > 0) {
        return desc->size.x / cells_across(desc, 0, desc->samples.x, 1);
    }
    if (desc->samples.z > 0) {
        return desc->size.z / cells_across(desc, 0, desc->samples.z, 1);
    }
    return default_cell;
}

bool lm_generator_settings_grid(const loam_generate_desc *desc, double default_cell, const loam_log *log,
                                generator_grid *grid, loam_error *error)
{
    if (desc->endless) {
        *grid = (generator_grid){.domain = LOAM_DOMAIN_ENDLESS,
                                 .cell = given_or(desc->cell, default_cell),
                                 .corner = {given_or(desc->corner.x, 0), given_or(desc->corner.z, 0)}};
        return true;
    }
    const double cell = given_or(desc->cell, automatic_cell(desc, default_cell));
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
