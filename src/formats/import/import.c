// loam_import: checks the settings, and makes a terrain from a heightmap, with its cell size and georeference.
#include "formats/import/import.h"

#include "formats/format_table.h"
#include "formats/import/heightmap.h"

#include <loam/heightfield.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"
#include "base/text/text.h"

// The WGS 84 ellipsoid.
#define EQUATOR_RADIUS 6378137.0
#define FLATTENING (1 / 298.257223563)

#define UNSET .optional = true, .initial = {NAN, NAN}

const loam_fields *loam_import_fields(void)
{
    static const char *const encodings[] = {"auto", "grey", "terrain-rgb", "terrarium", NULL};
    static const char *const byte_orders[] = {"little", "big", NULL};
    static const char *const nodata[] = {"holes", "fill", NULL};
    static const char *const lengths[] = {"auto", "metres", "feet", "us-feet", NULL};
    static const char *const units[] = {"auto", "metres", "feet", "us-feet", "degrees", NULL};
    static const char *const tiles[] = {"auto", "shared", "separate", "none", NULL};
    static const loam_field fields[] = {
        {NUMBER_FIELD(loam_import_desc, cell, 1e-4, 1e6), UNSET, .unit = "m",
         .help = "Distance between samples; by default the file's own, or 1 m"},
        {NUMBER_FIELD(loam_import_desc, size, 1e-4, 1e9), UNSET, .unit = "m",
         .help = "Distance from the first sample to the last, in place of a cell size"},
        {NUMBER_FIELD(loam_import_desc, range, -LOAM_MAX_HEIGHT, LOAM_MAX_HEIGHT), UNSET, .unit = "m",
         .help = "The metres that 0 and full scale stand for; by default the file's, or 0,220. Files that hold metres "
                 "need none"},
        {NUMBER_FIELD(loam_import_desc, corner, -1e9, 1e9), UNSET, .unit = "m",
         .help = "Where the first sample lies; by default the terrain is centred"},
        {INT_FIELD(loam_import_desc, samples, 0, LOAM_MAX_SAMPLES),
         .help = "Columns and rows of a raw file that is not square"},
        {INT_FIELD(loam_import_desc, bits, 0, 32), .help = "Bits in a raw file's samples: 8, 16, or 32 for floats"},
        {CHOICE_FIELD(loam_import_desc, encoding, encodings), .help = "How a colour image holds heights"},
        {CHOICE_FIELD(loam_import_desc, byte_order, byte_orders), .help = "The byte order of a raw file"},
        {CHOICE_FIELD(loam_import_desc, nodata, nodata), .help = "What becomes of samples with no data"},
        {CHOICE_FIELD(loam_import_desc, height_unit, lengths), .help = "The unit of the file's heights"},
        {CHOICE_FIELD(loam_import_desc, cell_unit, units), .help = "The unit of the file's own cell size"},
        {CHOICE_FIELD(loam_import_desc, tiles, tiles), .help = "How the edges of files named like NAME_x0_y0 meet"},
        {BOOL_FIELD(loam_import_desc, flip), .help = "Reverse the rows"},
        {BOOL_FIELD(loam_import_desc, wrap), .help = "Make a torus, on which the first sample follows the last"},
        {BOOL_FIELD(loam_import_desc, local), .help = "Heights that replace a terrain's are its own, not world y"},
    };
    static const loam_fields table = OPTIONS_TABLE(loam_import_desc, fields);
    return &table;
}

void loam_import_desc_init(loam_import_desc *desc, size_t size)
{
    lm_options_init(loam_import_fields(), desc, size);
}

bool lm_import_accept(const loam_world *world, file_input input, const loam_import_desc *given, loam_import_desc *desc,
                      loam_error *error)
{
    if (!world || !input.name || (input.in_memory && !input.bytes)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "an import needs a world and a file");
    }
    if (!lm_options_accept(loam_import_fields(), given, desc, "loam_import_defaults", error)) {
        return false;
    }
    if (isnan(desc->cell.x) != isnan(desc->cell.z) || isnan(desc->size.x) != isnan(desc->size.z) ||
        isnan(desc->range[0]) != isnan(desc->range[1])) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "cell, size and range each need both their numbers, or neither");
    }
    if (desc->range[0] == desc->range[1]) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "range needs two different heights, as in 0,220");
    }
    return desc->bits == 0 || desc->bits == 8 || desc->bits == 16 || desc->bits == 32 ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "bits must be 8, 16 or 32, not %d", desc->bits);
}

// The metres in a degree of longitude and in one of latitude.
static loam_vec2 degree_size(double latitude)
{
    const double eccentricity_squared = FLATTENING * (2 - FLATTENING);
    const double sine = lm_sin_degrees(latitude);
    const double shortening = 1 - eccentricity_squared * sine * sine;
    const double across = EQUATOR_RADIUS / sqrt(shortening) * PI / 180;
    return (loam_vec2){across * lm_cos_degrees(latitude), across * (1 - eccentricity_squared) / shortening};
}

static double step_length(const double *step, loam_vec2 unit)
{
    const double east = step[0] * unit.x;
    const double north = step[1] * unit.z;
    return east == 0 || north == 0 ? fabs(east + north) : sqrt(east * east + north * north);
}

static bool find_own_cell(const heightmap *map, loam_vec2 *cell, loam_error *error)
{
    const raster_header *header = &map->grid.header;
    const loam_georeference *place = &header->georeference;
    if (place->column_step[0] == 0 && place->column_step[1] == 0) {
        *cell = (loam_vec2){1, 1};
        lm_log(&map->host->log, LOAM_LOG_NOTE, "the file gives no cell size, so it is 1 m; --cell or --size sets it");
        return true;
    }
    const loam_unit given = map->grid.request.desc.cell_unit;
    const double scale = given == LOAM_UNIT_AUTO ? header->map_unit : lm_unit_in_metres(given);
    loam_vec2 unit = {1, 1};
    if (given == LOAM_UNIT_AUTO ? header->map_in_degrees : given == LOAM_UNIT_DEGREES) {
        const double across = place->column_step[1] * (header->samples.x - 1);
        const double latitude =
            (place->origin[1] + (across + place->row_step[1] * (header->samples.z - 1)) / 2) * scale;
        if (!(fabs(latitude) < 90)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "%s would lie at latitude %.0f; give --cell-unit metres, or --cell",
                        map->name, latitude);
        }
        unit = degree_size(latitude);
    }
    *cell = (loam_vec2){step_length(place->column_step, unit) * scale, step_length(place->row_step, unit) * scale};
    return true;
}

static bool choose_cell(const heightmap *map, loam_vec2 *cell, loam_error *error)
{
    const loam_import_desc *desc = &map->grid.request.desc;
    const loam_extent samples = map->grid.header.samples;
    if (isnan(desc->size.x)) {
        *cell = desc->cell;
        return !isnan(cell->x) || find_own_cell(map, cell, error);
    }
    // The last sample starts no cell, except on a torus.
    const int32_t last_sample = desc->wrap ? 0 : 1;
    *cell = (loam_vec2){desc->size.x / (samples.x - last_sample), desc->size.z / (samples.z - last_sample)};
    if (fabs(desc->cell.x / cell->x - 1) > 1e-6 || fabs(desc->cell.z / cell->z - 1) > 1e-6) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "--cell and --size disagree for %d x %d samples; give only one of them",
                    samples.x, samples.z);
    }
    if (fabs(cell->x / cell->z - 1) > 0.01 && desc->size.x == desc->size.z) {
        lm_log(&map->host->log, LOAM_LOG_NOTE, "%d x %d samples were stretched over a square; --size WxD avoids that",
               samples.x, samples.z);
    }
    return true;
}

static loam_georeference place_of(const heightmap *map)
{
    loam_georeference place = map->grid.header.georeference;
    for (int axis = 0; map->flip && axis < 2; axis++) {
        place.origin[axis] += place.row_step[axis] * (map->grid.header.samples.z - 1);
        place.row_step[axis] = 0 - place.row_step[axis];
    }
    return place;
}

static loam_terrain create_terrain(loam_world *world, heightmap *map, loam_error *error)
{
    const loam_import_desc *desc = &map->grid.request.desc;
    loam_properties properties;
    loam_heightfield_desc ground = loam_heightfield_defaults();
    if (!lm_options_accept(loam_properties_fields(), desc->properties, &properties, "loam_properties_defaults",
                           error) ||
        !choose_cell(map, &ground.cell, error)) {
        return (loam_terrain){0};
    }
    properties.georeference = place_of(map);
    ground.samples = map->grid.header.samples;
    ground.corner = desc->corner;
    ground.wrap = desc->wrap;
    ground.nan_is_hole = true;
    ground.rows = lm_heightmap_row;
    ground.context = map;
    ground.properties = &properties;
    return loam_heightfield_create(world, &ground, error);
}

static loam_terrain import_input(loam_world *world, file_input input, const loam_import_desc *given, loam_error *error)
{
    loam_terrain terrain = {0};
    loam_import_desc desc;
    if (!lm_import_accept(world, input, given, &desc, error)) {
        return terrain;
    }
    const file_format *format = lm_format_by_extension(input.name);
    if (format && format->import_terrain) {
        return format->import_terrain(world, input, &desc, error);
    }
    heightmap map;
    if (lm_heightmap_open(&map, loam_world_get_desc(world), &desc, input, error)) {
        terrain = create_terrain(world, &map, error);
    }
    if (terrain.id != 0) {
        lm_heightmap_report(&map, "became holes");
    }
    lm_heightmap_close(&map);
    return terrain;
}

loam_terrain loam_import(loam_world *world, const char *path, const loam_import_desc *desc, loam_error *error)
{
    return import_input(world, (file_input){.name = path}, desc, error);
}

loam_terrain loam_import_memory(loam_world *world, const char *name, const void *bytes, size_t size,
                                const loam_import_desc *desc, loam_error *error)
{
    return import_input(world, (file_input){name, true, bytes, size}, desc, error);
}
