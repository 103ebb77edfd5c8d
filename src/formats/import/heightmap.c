#include "formats/import/heightmap.h"

#include "formats/import/fill_voids.h"
#include "formats/import/tile_set.h"

#include <loam/heightfield.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/text/text.h"

#define DEFAULT_RANGE_TOP 220.0
#define SRTM_VOID (-32768.0)
/// Programs mark voids with the least or greatest float, rounded in many ways.
#define HUGE_VOID 1e38
/// Fractions may overshoot 0 to 1 a little. Values beyond this are heights.
#define LARGEST_FRACTION 2.0
/// How much the channels of a grey image may differ, as a fraction of full scale.
#define GREY_TOLERANCE (2.01 / 255)

double lm_unit_in_metres(loam_unit unit)
{
    return unit == LOAM_UNIT_FEET ? METRES_PER_FOOT : unit == LOAM_UNIT_US_FEET ? METRES_PER_US_FOOT : 1;
}

static bool is_packed(loam_encoding encoding)
{
    return encoding == LOAM_ENCODING_TERRAIN_RGB || encoding == LOAM_ENCODING_TERRARIUM;
}

static bool is_void(const raster_header *header, double value)
{
    return isnan(value) || value == header->nodata ||
           (header->is_gis_format && (value == SRTM_VOID || (fabs(value) > HUGE_VOID && isfinite(value))));
}

// Reduces each pixel of the current row to one value, in place.
static bool merge_colours(const heightmap *map, int32_t row, loam_error *error)
{
    const raster_header *header = &map->grid.header;
    const loam_encoding encoding = map->grid.request.desc.encoding;
    for (int32_t x = 0; x < header->samples.x; x++) {
        const double *pixel = &map->values[(size_t)x * (size_t)header->channels];
        double value = pixel[0];
        if (encoding == LOAM_ENCODING_TERRAIN_RGB) {
            value = (65536 * pixel[0] + 256 * pixel[1] + pixel[2] - 100000) / 10;
        } else if (encoding == LOAM_ENCODING_TERRARIUM) {
            value = 256 * pixel[0] + pixel[1] + pixel[2] / 256 - 32768;
        } else if (header->channels >= 3) {
            const double spread = MAX(MAX(pixel[0], pixel[1]), pixel[2]) - MIN(MIN(pixel[0], pixel[1]), pixel[2]);
            if (encoding == LOAM_ENCODING_AUTO && spread > GREY_TOLERANCE * header->full_scale) {
                return FAIL(error, LOAM_ERROR_ARGUMENT,
                            "%s is in colour (first at column %d, row %d), so say how it holds heights: --encoding "
                            "terrain-rgb, --encoding terrarium, or --encoding grey for its brightness",
                            map->name, x, row);
            }
            value = (pixel[0] + pixel[1] + pixel[2]) / 3;
        }
        map->values[x] = value;
    }
    return true;
}

static bool decode_row(heightmap *map, int32_t row, float *heights, loam_error *error)
{
    const raster_header *header = &map->grid.header;
    if (!lm_raster_read(&map->grid, row, map->values, error) ||
        (header->channels > 1 && !merge_colours(map, row, error))) {
        return false;
    }
    const bool as_stored = map->divisor == 1 && map->scale == 1 && map->offset == 0;
    for (int32_t x = 0; x < header->samples.x; x++) {
        const double value = map->values[x];
        if (is_void(header, value)) {
            heights[x] = NAN;
            map->voids++;
            continue;
        }
        const double height = as_stored ? value : value / map->divisor * map->scale + map->offset;
        if (!(fabs(height) <= LOAM_MAX_HEIGHT)) {
            return FAIL(error, LOAM_ERROR_DAMAGED,
                        "%s: the height at column %d, row %d is %s m, beyond the limit of %.0f", map->name, x, row,
                        lm_format_number(height).text, LOAM_MAX_HEIGHT);
        }
        heights[x] = (float)height;
        map->least = MIN(map->least, value);
        map->most = MAX(map->most, value);
    }
    return row < header->samples.z - 1 || map->least <= map->most ||
           FAIL(error, LOAM_ERROR_DAMAGED, "%s holds no heights: every sample is nodata", map->name);
}

// Decodes the whole raster into the spool, which flipping and filling need. `heights` is room for one row.
static bool spool_rows(heightmap *map, float *heights, loam_error *error)
{
    const loam_extent samples = map->grid.header.samples;
    const size_t size = (size_t)samples.x * sizeof(float);
    if (!lm_spool_open(&map->rows, &map->host->allocator, (uint64_t)samples.z * size, error)) {
        return false;
    }
    for (int32_t row = 0; row < samples.z; row++) {
        const int32_t place = map->flip ? samples.z - 1 - row : row;
        if (!decode_row(map, row, heights, error) ||
            !lm_spool_write(&map->rows, (uint64_t)place * size, heights, size, error) ||
            (row % 64 == 0 && !lm_progress(&map->host->progress, "reading", (double)row / samples.z, error))) {
            return false;
        }
    }
    return map->voids == 0 || map->grid.request.desc.nodata != LOAM_NODATA_FILL ||
           lm_fill_voids(&map->rows, samples, error);
}

bool lm_heightmap_row(void *context, int32_t row, float *heights, loam_error *error)
{
    heightmap *map = context;
    if (!map->spooled) {
        return decode_row(map, row, heights, error);
    }
    const size_t size = (size_t)map->grid.header.samples.x * sizeof(float);
    return (row > 0 || spool_rows(map, heights, error)) &&
           lm_spool_read(&map->rows, (uint64_t)row * size, heights, size, error);
}

// Decides whether the values are fractions or heights. It opens the file a second time, and reads up to the first
// value that is too large for a fraction.
static bool find_meaning(heightmap *map, file_input input, loam_error *error)
{
    raster_request request = map->grid.request;
    request.log = (loam_log){0};
    raster grid;
    raster_meaning meaning = HOLDS_FRACTIONS;
    bool done = lm_raster_open_set(&grid, &request, input, error);
    double *values = done ? lm_raster_allocate_row(&grid, error) : NULL;
    done = values != NULL;
    for (int32_t row = 0; done && meaning == HOLDS_FRACTIONS && row < grid.header.samples.z; row++) {
        done = lm_raster_read(&grid, row, values, error);
        for (int32_t i = 0; done && i < grid.header.samples.x * grid.header.channels; i++) {
            if (fabs(values[i]) > LARGEST_FRACTION * grid.header.full_scale && !is_void(&grid.header, values[i])) {
                meaning = HOLDS_HEIGHTS;
            }
        }
    }
    lm_release(request.allocator, values);
    lm_raster_close(&grid);
    map->grid.header.meaning = meaning;
    if (done && meaning == HOLDS_HEIGHTS) {
        lm_log(&map->host->log, LOAM_LOG_NOTE, "the values of %s go well past 1, so they were taken as metres",
               map->name);
    }
    return done;
}

static double choose_height_unit(const heightmap *map)
{
    const raster_header *header = &map->grid.header;
    const loam_unit given = map->grid.request.desc.height_unit;
    if (given != LOAM_UNIT_AUTO) {
        return lm_unit_in_metres(given);
    }
    const bool map_in_feet = !header->map_in_degrees && fabs(header->map_unit - METRES_PER_FOOT) < 1e-5;
    if (header->height_unit == 0 && map_in_feet) {
        lm_log(&map->host->log, LOAM_LOG_WARNING,
               "the cells of %s are in feet, so its heights were taken as feet too; if not, give --height-unit metres",
               map->name);
        return header->map_unit;
    }
    return header->height_unit > 0 ? header->height_unit : 1;
}

static void choose_scale(heightmap *map)
{
    const raster_header *header = &map->grid.header;
    const double *range = map->grid.request.desc.range;
    range = isnan(range[0]) && has_own_range(header) ? header->range : range;
    const bool given = !isnan(range[0]);
    map->ranged = header->meaning == HOLDS_FRACTIONS || (given && header->full_scale > 0);
    map->is_range_guessed = map->ranged && !given;
    if (map->ranged) {
        map->divisor = header->full_scale;
        map->offset = given ? range[0] : 0;
        map->scale = given ? range[1] - range[0] : DEFAULT_RANGE_TOP;
        return;
    }
    const double unit = choose_height_unit(map);
    map->divisor = 1;
    map->scale = header->scale * unit;
    map->offset = header->offset * unit;
}

static bool accept_encoding(heightmap *map, loam_error *error)
{
    raster_header *header = &map->grid.header;
    if (!is_packed(map->grid.request.desc.encoding)) {
        return true;
    }
    if (header->channels < 3 || header->full_scale != 255) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s is no 8-bit RGB image, so that --encoding cannot be meant for it",
                    map->name);
    }
    header->meaning = HOLDS_HEIGHTS;
    header->full_scale = 0;
    header->height_unit = 1;
    header->nodata = SRTM_VOID;
    return true;
}

bool lm_heightmap_open(heightmap *map, const loam_world_desc *host, const loam_import_desc *desc, file_input input,
                       loam_error *error)
{
    *map = (heightmap){.host = host, .name = input.name, .least = INFINITY, .most = -INFINITY};
    const raster_request request = {&host->allocator, host->log, *desc};
    if (!lm_raster_open_set(&map->grid, &request, input, error) || !accept_encoding(map, error)) {
        return false;
    }
    const raster_header *header = &map->grid.header;
    if (header->samples.x < 2 || header->samples.z < 2) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "%s has %d x %d samples, and a terrain needs at least 2 x 2",
                    map->name, header->samples.x, header->samples.z);
    }
    if (header->meaning == HOLDS_EITHER && isnan(desc->range[0]) && !has_own_range(header) &&
        !find_meaning(map, input, error)) {
        return false;
    }
    choose_scale(map);
    // Rows that run from south to north would give the land's mirror image.
    const loam_georeference *place = &header->georeference;
    const bool mirrored = place->column_step[0] * place->row_step[1] > place->column_step[1] * place->row_step[0];
    map->flip = desc->flip != mirrored;
    map->spooled = map->flip || desc->nodata == LOAM_NODATA_FILL;
    map->values = lm_raster_allocate_row(&map->grid, error);
    return map->values != NULL;
}

void lm_heightmap_close(heightmap *map)
{
    lm_release(&map->host->allocator, map->values);
    lm_spool_close(&map->rows);
    lm_raster_close(&map->grid);
}

bool lm_heightmap_round_trips(const heightmap *map, float read, double height)
{
    if (!map->ranged || map->divisor == 1 || !has_own_range(&map->grid.header)) {
        return read == (float)height;
    }
    const double level = floor(CLAMP((height - map->offset) / map->scale, 0.0, 1.0) * map->divisor + 0.5);
    return read == (float)(level / map->divisor * map->scale + map->offset);
}

static void report_scale(const heightmap *map)
{
    const loam_log *log = &map->host->log;
    const raster_header *header = &map->grid.header;
    const bool given = !isnan(map->grid.request.desc.range[0]);
    if (map->is_range_guessed) {
        lm_log(log, LOAM_LOG_NOTE, "0 to full scale was taken as 0,%.0f m; --range MIN,MAX sets it", DEFAULT_RANGE_TOP);
    } else if (given && !map->ranged) {
        lm_log(log, LOAM_LOG_WARNING, "%s holds heights of its own, so --range was not used", map->name);
    } else if (map->ranged && map->most > LARGEST_FRACTION * map->divisor && map->scale != 1) {
        lm_log(log, LOAM_LOG_WARNING, "--range scaled values of up to %.0f, which look like metres already", map->most);
    } else if (!map->ranged && header->full_scale == 1 && header->height_unit == 0 && map->least >= 0 &&
               map->most <= 1 && map->most > 0) {
        lm_log(log, LOAM_LOG_NOTE, "all heights are within 0 to 1 m; if they are fractions, give --range MIN,MAX");
    }
    if (header->full_scale == 255) {
        lm_log(log, LOAM_LOG_NOTE,
               "an 8-bit file has only 256 levels, so slopes will show terracing; use 16 bits, or the smooth tool");
    }
}

void lm_heightmap_report(const heightmap *map, const char *void_outcome)
{
    report_scale(map);
    if (map->voids > 0) {
        const bool filled = map->grid.request.desc.nodata == LOAM_NODATA_FILL;
        lm_log(&map->host->log, LOAM_LOG_NOTE, "%llu nodata samples %s%s", (unsigned long long)map->voids,
               filled ? "were filled" : void_outcome, filled ? "" : "; --nodata fill fills them smoothly");
    }
}
