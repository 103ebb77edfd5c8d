// Telling a file's form, and the checks that all readers share.
#include "formats/raster.h"

#include <loam/heightfield.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

typedef bool raster_opener(raster *grid, loam_error *error);

static const struct {
    const char *extension;
    raster_opener *open;
} headerless_forms[] = {
    {".raw", lm_raw_open}, {".r8", lm_raw_open},  {".r16", lm_raw_open},
    {".r32", lm_raw_open}, {".hgt", lm_hgt_open}, {".asc", lm_asc_open},
};

static const struct {
    const char *start;
    raster_opener *open;
    const char *other; ///< What it is, where Loam does not read it.
} signed_forms[] = {
    {"\x89PNG", lm_png_open, NULL},
    {"II*", lm_tiff_open, NULL},
    {"II+", lm_tiff_open, NULL},
    {"MM", lm_tiff_open, NULL},
    {"v/1\x01", lm_exr_open, NULL},
    {"ncols", lm_asc_open, NULL},
    {"NCOLS", lm_asc_open, NULL},
    {"\xff\xd8\xff", NULL, "a JPEG, whose blocks would show in the ground; save it as a 16-bit PNG"},
    {"PK\x03\x04", NULL, "a zip archive; unpack it first"},
    {"\x1f\x8b", NULL, "packed with gzip; unpack it first"},
    {"version https", NULL, "a Git LFS pointer; fetch the real file with 'git lfs pull'"},
};

static bool open_by_form(raster *grid, loam_error *error)
{
    const char *extension = lm_extension(grid->source.name);
    for (int32_t i = 0; i < COUNT_OF(headerless_forms); i++) {
        if (lm_is_word(extension, headerless_forms[i].extension)) {
            return headerless_forms[i].open(grid, error);
        }
    }
    char start[16] = "";
    if (!lm_source_read(&grid->source, 0, start, (size_t)MIN(sizeof start, grid->source.size), error)) {
        return false;
    }
    for (int32_t i = 0; i < COUNT_OF(signed_forms); i++) {
        if (memcmp(start, signed_forms[i].start, strlen(signed_forms[i].start)) == 0) {
            return signed_forms[i].open ? signed_forms[i].open(grid, error)
                                        : FAIL(error, LOAM_ERROR_UNSUPPORTED, "it is %s", signed_forms[i].other);
        }
    }
    if (lm_is_word(extension, ".png") || lm_is_word(extension, ".exr") || lm_starts_with(extension, ".tif")) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "it does not start as a %s file does, so is damaged or of another form",
                    extension);
    }
    if (grid->request.desc.bits != 0 || grid->request.desc.samples.x != 0) {
        return lm_raw_open(grid, error);
    }
    return FAIL(
        error, LOAM_ERROR_UNSUPPORTED,
        "it is of no form that Loam reads: PNG, TIFF, EXR, .raw, .r16, .r32, .hgt, .asc or .json; for bare samples "
        "under another name, give --bits");
}

static bool name_the_file(const raster *grid, loam_error *error)
{
    if (grid->source.name) {
        lm_error_prefix(error, "%s", grid->source.name);
    }
    return false;
}

bool lm_raster_open(raster *grid, const raster_request *request, file_input input, loam_error *error)
{
    *grid = (raster){.request = *request, .facts = {.channels = 1, .scale = 1, .nodata = NAN, .map_unit = 1}};
    if (!lm_source_open(&grid->source, request->allocator, input, error)) {
        return false;
    }
    return open_by_form(grid, error) || name_the_file(grid, error);
}

bool lm_raster_read(raster *grid, int32_t row, double *values, loam_error *error)
{
    return grid->read_row(grid, row, values, error) || name_the_file(grid, error);
}

void lm_raster_close(raster *grid)
{
    if (grid->reader) {
        if (grid->close) {
            grid->close(grid);
        }
        lm_release(grid->request.allocator, grid->reader);
    }
    lm_source_close(&grid->source);
    *grid = (raster){0};
}

double *lm_raster_allocate_row(const raster *grid, loam_error *error)
{
    const size_t count = (size_t)grid->facts.samples.x * (size_t)grid->facts.channels;
    return lm_allocate(grid->request.allocator, count, sizeof(double), error);
}

bool lm_raster_set_size(raster *grid, double width, double depth, loam_error *error)
{
    if (!(width >= 1 && depth >= 1)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "it claims %.0f x %.0f samples, which is none", width, depth);
    }
    if (width > LOAM_MAX_SAMPLES || depth > LOAM_MAX_SAMPLES || width * depth > (double)LOAM_MAX_AREA) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED,
                    "it claims %.0f x %.0f samples, and the limit is %d a side and %.0f in all", width, depth,
                    LOAM_MAX_SAMPLES, (double)LOAM_MAX_AREA);
    }
    grid->facts.samples = (loam_extent){(int32_t)width, (int32_t)depth};
    return true;
}

bool lm_raster_check_room(const raster *grid, double least_size, loam_error *error)
{
    return least_size <= (double)grid->source.size ||
           FAIL(error, LOAM_ERROR_DAMAGED,
                "it claims %d x %d samples, more than its %llu bytes can hold, so is cut short or damaged",
                grid->facts.samples.x, grid->facts.samples.z, (unsigned long long)grid->source.size);
}
