// Raw files, which hold samples and no header: .r8, .r16 or .raw, .r32, and SRTM's .hgt. Their size has to be worked
// out from their length.
#include "formats/export/export_image.h"
#include "formats/format.h"
#include "formats/raster/geokeys.h"
#include "formats/raster/samples.h"

#include <loam/heightfield.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>
#include <stdio.h>

enum {
    PROBES = 64, ///< Places in the file at which the byte order is checked.
    PROBE_SAMPLES = 256,
    MOST_LIKELY_SIZES = 4
};

typedef struct raw_reader {
    sample_type type;
    uint8_t row[];
} raw_reader;

static bool read_row(raster *grid, int32_t row, double *values, loam_error *error)
{
    raw_reader *reader = grid->reader;
    const size_t count = (size_t)grid->header.samples.x;
    const size_t size = count * (size_t)reader->type.size;
    if (!lm_source_read(&grid->source, (uint64_t)row * size, reader->row, size, error)) {
        return false;
    }
    lm_decode_samples(reader->type, reader->row, count, values);
    return true;
}

static bool start_reader(raster *grid, sample_type type, loam_error *error)
{
    const size_t row_size = (size_t)grid->header.samples.x * (size_t)type.size;
    raw_reader *reader = grid->reader = lm_allocate(grid->request.allocator, 1, sizeof *reader + row_size, error);
    if (reader) {
        reader->type = type;
        grid->read_row = read_row;
    }
    return reader != NULL;
}

// The side of a square of `count` samples, or 0.
static uint64_t square_side(uint64_t count)
{
    const uint64_t side = (uint64_t)llround(sqrt((double)count));
    return side * side == count ? side : 0;
}

// The width at which the samples, or the cells between them, are in the proportions of `size`; or 0.
static uint64_t width_for_aspect(uint64_t count, loam_vec2 size)
{
    const double aspect = size.x / size.z;
    uint64_t best = 0;
    double least_miss = 0.002;
    for (uint64_t width = 2; width <= MIN(count / 2, LOAM_MAX_SAMPLES); width++) {
        if (count % width == 0) {
            const uint64_t depth = count / width;
            const double miss = fmin(fabs((double)(width - 1) / (double)(depth - 1) / aspect - 1),
                                     fabs((double)width / (double)depth / aspect - 1));
            if (miss < least_miss) {
                least_miss = miss;
                best = width;
            }
        }
    }
    return best;
}

static bool refuse_unknown_size(uint64_t size, int32_t sample_size, loam_error *error)
{
    const uint64_t count = size / (uint64_t)sample_size;
    char likely[256] = "";
    int32_t found = 0;
    for (uint64_t depth = (uint64_t)sqrt((double)count); depth >= 2 && found < MOST_LIKELY_SIZES; depth--) {
        const unsigned long long width = count / depth;
        if (count % depth == 0 && width <= 64 * depth) {
            const size_t length = strlen(likely);
            snprintf(likely + length, sizeof likely - length, "%s%llux%llu, %llux%llu", found++ ? ", " : "", width,
                     (unsigned long long)depth, (unsigned long long)depth, width);
        }
    }
    const bool square_of_floats = sample_size != 4 && size % 4 == 0 && square_side(size / 4);
    return FAIL(error, LOAM_ERROR_ARGUMENT, "its %llu samples of %d bits make no square; give --samples WxD (%s%s)%s",
                (unsigned long long)count, 8 * sample_size,
                found ? "likely sizes are " : "no usual size fits, so the file may be cut short", likely,
                square_of_floats ? ", or --bits 32 for a square of floats" : "");
}

static bool choose_size(raster *grid, int32_t sample_size, loam_error *error)
{
    const loam_import_desc *desc = &grid->request.desc;
    const unsigned long long size = grid->source.size;
    const uint64_t count = size / (unsigned)sample_size;
    const uint64_t given_width = (uint64_t)desc->samples.x;
    const uint64_t given_depth = (uint64_t)desc->samples.z;
    if (given_width && given_depth) {
        const unsigned long long needed = given_width * given_depth * (uint64_t)sample_size;
        if (needed != size) {
            return FAIL(error, LOAM_ERROR_DAMAGED,
                        "%d x %d samples of %d bits are %llu bytes, but the file has %llu; it is cut short, or "
                        "--samples or --bits is wrong",
                        desc->samples.x, desc->samples.z, 8 * sample_size, needed, size);
        }
        return lm_raster_set_size(grid, (double)given_width, (double)given_depth, error);
    }
    if (size % (unsigned)sample_size != 0) {
        return FAIL(error, LOAM_ERROR_DAMAGED,
                    "its %llu bytes are no whole number of %d-bit samples; it is cut short%s", size, 8 * sample_size,
                    square_side(size) ? ", or needs --bits 8" : "");
    }
    uint64_t width = given_depth ? count / given_depth : given_width;
    if (!given_width && !given_depth) {
        width = isnan(desc->size.x) ? 0 : width_for_aspect(count, desc->size);
        width = width ? width : square_side(count);
    }
    if (width == 0 || count % width != 0 || (given_depth && count % given_depth != 0)) {
        return refuse_unknown_size(size, sample_size, error);
    }
    return lm_raster_set_size(grid, (double)width, (double)count / (double)width, error);
}

// Measures how much some samples look like noise: the sum of the steps between integers, or the number of floats that
// are too large or too small to be heights.
static double roughness(sample_type type, const uint8_t *bytes, size_t count)
{
    double values[PROBE_SAMPLES];
    assert(count <= PROBE_SAMPLES);
    lm_decode_samples(type, bytes, count, values);
    double sum = 0;
    for (size_t i = 1; i < count; i++) {
        const double magnitude = fabs(values[i]);
        sum += type.kind == SAMPLE_FLOAT ? magnitude > LOAM_MAX_HEIGHT || (magnitude > 0 && magnitude < 1e-20)
                                         : fabs(values[i] - values[i - 1]);
    }
    return sum;
}

static bool warn_of_byte_order(raster *grid, sample_type type, loam_error *error)
{
    sample_type other = type;
    other.big_endian = !type.big_endian;
    const uint64_t total = grid->source.size / (uint64_t)type.size;
    const size_t count = (size_t)MIN(total, PROBE_SAMPLES);
    double as_read = 0;
    double swapped = 0;
    for (uint64_t probe = 0; probe < PROBES; probe++) {
        uint8_t bytes[PROBE_SAMPLES * sizeof(float)];
        const uint64_t first = (total - count) * probe / (PROBES - 1);
        if (!lm_source_read(&grid->source, first * (uint64_t)type.size, bytes, count * (size_t)type.size, error)) {
            return false;
        }
        as_read += roughness(type, bytes, count);
        swapped += roughness(other, bytes, count);
    }
    if (as_read > 3 * swapped) {
        lm_log(&grid->request.log, LOAM_LOG_WARNING,
               "%s looks like noise when read as %s-endian, and like ground the other way; try --byte-order %s",
               grid->source.name, type.big_endian ? "big" : "little", other.big_endian ? "big" : "little");
    }
    return true;
}

static bool open_raw(raster *grid, int32_t default_bits, loam_error *error)
{
    const loam_import_desc *desc = &grid->request.desc;
    const int32_t bits = desc->bits ? desc->bits : default_bits;
    const sample_type type = {bits == 32 ? SAMPLE_FLOAT : SAMPLE_UNSIGNED, bits / 8,
                              desc->byte_order == LOAM_BIG_ENDIAN};
    grid->header.meaning = bits == 32 ? HOLDS_HEIGHTS : HOLDS_FRACTIONS;
    grid->header.full_scale = lm_full_scale(type);
    return choose_size(grid, type.size, error) && warn_of_byte_order(grid, type, error) &&
           start_reader(grid, type, error);
}

// Reads a hemisphere's letter and `digits` digits, such as "W072".
static bool parse_degrees(const char *text, const char *positive, const char *negative, int digits, double *degrees)
{
    if ((!lm_starts_with(text, positive) && !lm_starts_with(text, negative)) ||
        strspn(text + 1, "0123456789") < (size_t)digits) {
        return false;
    }
    *degrees = 0;
    for (int i = 1; i <= digits; i++) {
        *degrees = *degrees * 10 + (text[i] - '0');
    }
    *degrees *= lm_starts_with(text, negative) ? -1 : 1;
    return true;
}

// An SRTM tile is named for its south-west corner, as in N44W072.hgt.
static bool find_tile_position(const char *name, double *south, double *west)
{
    for (; *name; name++) {
        if (parse_degrees(name, "n", "s", 2, south) && parse_degrees(name + 3, "e", "w", 3, west)) {
            return *south >= -90 && *south < 90 && fabs(*west) <= 180;
        }
    }
    return false;
}

static bool open_hgt(raster *grid, loam_error *error)
{
    const uint64_t side = grid->source.size % 2 == 0 ? square_side(grid->source.size / 2) : 0;
    if (side < 2) {
        return FAIL(error, LOAM_ERROR_DAMAGED,
                    "it has %llu bytes, where an SRTM tile has 2884802 or 25934402; it may be cut short",
                    (unsigned long long)grid->source.size);
    }
    double south = 0;
    double west = 0;
    const double step = 1 / (double)(side - 1);
    loam_georeference *place = &grid->header.georeference;
    if (find_tile_position(lm_file_name(grid->source.name), &south, &west)) {
        *place = (loam_georeference){
            .origin = {west, south + 1}, .column_step = {step, 0}, .row_step = {0, -step}, .keys = KEYS_OF_WGS_84};
        grid->header.map_in_degrees = true;
    } else if (isnan(grid->request.desc.cell.x) && isnan(grid->request.desc.size.x)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "the size of its cells depends on its latitude, which only a name such as N44W072.hgt gives; "
                    "restore that name, or give --cell X,Z");
    }
    grid->header.is_gis_format = true;
    grid->header.height_unit = 1;
    return lm_raster_set_size(grid, (double)side, (double)side, error) &&
           start_reader(grid, (sample_type){SAMPLE_SIGNED, 2, .big_endian = true}, error);
}

static bool open_r8(raster *grid, loam_error *error)
{
    return open_raw(grid, 8, error);
}

static bool open_r16(raster *grid, loam_error *error)
{
    return open_raw(grid, 16, error);
}

static bool open_r32(raster *grid, loam_error *error)
{
    return open_raw(grid, 32, error);
}

static bool write_raw(const image *picture, file_sink *sink, loam_error *error)
{
    for (int32_t row = 0; row < picture->size.z; row++) {
        const uint8_t *bytes = picture->row(picture->context, row, error);
        if (!bytes || !lm_sink_append(sink, bytes, image_row_size(picture), error)) {
            return false;
        }
    }
    return true;
}

static bool export_r16(export_job *job, loam_error *error)
{
    return lm_export_image(job, (image_encoding){write_raw, {SAMPLE_UNSIGNED, 2, false}, .is_headerless = true}, error);
}

static bool export_r32(export_job *job, loam_error *error)
{
    return lm_export_image(job, (image_encoding){write_raw, {SAMPLE_FLOAT, 4, false}, .is_headerless = true}, error);
}

const file_format lm_r8_format = {
    .name = "8-bit raw",
    .extensions = {".r8"},
    .trusts_extension = true,
    .open_raster = open_r8,
};

const file_format lm_r16_format = {
    .name = "16-bit raw",
    .extensions = {".r16", ".raw"},
    .trusts_extension = true,
    .open_raster = open_r16,
    .export_terrain = export_r16,
};

const file_format lm_r32_format = {
    .name = "32-bit raw",
    .extensions = {".r32"},
    .trusts_extension = true,
    .open_raster = open_r32,
    .export_terrain = export_r32,
};

const file_format lm_hgt_format = {
    .name = "SRTM",
    .extensions = {".hgt"},
    .trusts_extension = true,
    .open_raster = open_hgt,
};
