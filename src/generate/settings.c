// The generator's settings, and the grid that they ask for.
#include "generate/generator.h"

#include "base/error.h"
#include "base/fields.h"
#include "base/maths.h"
#include "base/text.h"

#include <loam/heightfield.h>

#define DESC loam_generate_desc

static const loam_field fields[] = {
    {SEED_FIELD(DESC, seed), .initial = {1}, .help = "Picks one of the worlds that the other settings describe"},
    {INT_FIELD(DESC, version, 1, 1), .initial = {1}, .help = "Of the generator; a version never changes its output"},
    {NUMBER_FIELD(DESC, size, 0.01, 1e8), .initial = {2048, 2048}, .unit = "m",
     .help = "From the first sample to the last"},
    {NUMBER_FIELD(DESC, cell, 0.01, 1e4), .initial = {NAN}, .optional = true, .unit = "m",
     .help = "Between samples; by default 1, or 2 above 8 km"},
    {NUMBER_FIELD(DESC, corner, -1e10, 1e10), .initial = {NAN, NAN}, .optional = true, .unit = "m",
     .help = "Where the first sample lies; by default the terrain is centred"},
    {BOOL_FIELD(DESC, wrap), .help = "Make a torus, which repeats for ever"},
    {BOOL_FIELD(DESC, endless), .help = "Make land without end, on demand"},
    {NUMBER_FIELD(DESC, height, 0, 1e5), .initial = {220}, .unit = "m", .help = "What peaks approach and never pass"},
};
static const loam_fields table = FIELD_TABLE(DESC, fields);

void loam_generate_desc_init(loam_generate_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

const loam_fields *loam_generate_fields(void)
{
    return &table;
}

// A size that misses a whole number of cells by a rounding error alone gets no extra cell.
static double cells_across(double size, double cell)
{
    return fmax(1, ceil(size / cell * (1 - 1e-12)));
}

static double given_or(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

bool lm_generator_grid(const loam_generate_desc *desc, const loam_log *log, generator_grid *grid, loam_error *error)
{
    if (desc->wrap && desc->endless) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "wrap and endless cannot both be set");
    }
    if (desc->endless) {
        *grid = (generator_grid){.domain = LOAM_DOMAIN_ENDLESS,
                                 .cell = given_or(desc->cell, 1),
                                 .corner = {given_or(desc->corner.x, 0), given_or(desc->corner.z, 0)}};
        return true;
    }
    const double cell = given_or(desc->cell, fmax(desc->size.x, desc->size.z) > 8192 ? 2 : 1);
    const double least = desc->wrap ? 2 : 1;
    const loam_vec2 cells = {fmax(least, cells_across(desc->size.x, cell)),
                             fmax(least, cells_across(desc->size.z, cell))};
    if (fmax(cells.x, cells.z) >= LOAM_MAX_SAMPLES || (cells.x + 1) * (cells.z + 1) > (double)LOAM_MAX_AREA) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "size and cell ask for %.0f x %.0f samples, and the most is %d a side and %lld in all; "
                    "use a larger cell, or endless land",
                    cells.x + 1, cells.z + 1, LOAM_MAX_SAMPLES, (long long)LOAM_MAX_AREA);
    }
    const loam_vec2 size = {cells.x * cell, cells.z * cell};
    if (size.x > desc->size.x * (1 + 1e-9) || size.z > desc->size.z * (1 + 1e-9)) {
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
