#include "formats/import/open_raster.h"

#include "formats/format_table.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

// Files that people often give in place of a heightmap, and what to tell them.
static const struct {
    const char *signature;
    const char *description;
} usual_mistakes[] = {
    {"\xff\xd8\xff", "a JPEG, whose blocks would show in the ground; save it as a 16-bit PNG"},
    {"PK\x03\x04", "a zip archive; unpack it first"},
    {"\x1f\x8b", "packed with gzip; unpack it first"},
    {"version https", "a Git LFS pointer; fetch the real file with 'git lfs pull'"},
};

static bool recognise_format(raster *grid, loam_error *error)
{
    const file_format *by_extension = lm_format_by_extension(grid->source.name);
    if (by_extension && by_extension->open_raster && by_extension->trusts_extension) {
        grid->format = by_extension;
        return true;
    }
    char start[16] = "";
    if (!lm_source_read(&grid->source, 0, start, (size_t)MIN(sizeof start - 1, grid->source.size), error)) {
        return false;
    }
    grid->format = lm_format_by_signature(start);
    if (grid->format) {
        return true;
    }
    for (int32_t i = 0; i < COUNT_OF(usual_mistakes); i++) {
        if (strncmp(start, usual_mistakes[i].signature, strlen(usual_mistakes[i].signature)) == 0) {
            return FAIL(error, LOAM_ERROR_UNSUPPORTED, "it is %s", usual_mistakes[i].description);
        }
    }
    if (by_extension && by_extension->open_raster) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "it does not start as a %s file does, so is damaged or of another form",
                    lm_extension(grid->source.name));
    }
    // Settings that only raw files take show that this is one.
    if (grid->request.desc.bits != 0 || grid->request.desc.samples.x != 0) {
        grid->format = lm_format_by_extension(".raw");
        return true;
    }
    return FAIL(error, LOAM_ERROR_UNSUPPORTED,
                "it is of no form that Loam reads: %s; for bare samples under another name, give --bits",
                lm_format_extensions(false).text);
}

bool lm_raster_open(raster *grid, const raster_request *request, file_input input, loam_error *error)
{
    *grid = (raster){.request = *request, .header = {.channels = 1, .scale = 1, .nodata = NAN, .map_unit = 1}};
    if (!lm_source_open(&grid->source, request->allocator, input, error)) {
        return false;
    }
    if (!recognise_format(grid, error) || !grid->format->open_raster(grid, error)) {
        lm_error_prefix(error, "%s", grid->source.name);
        return false;
    }
    assert(grid->read_row && grid->header.channels >= 1 && grid->header.channels <= 4);
    return true;
}
