#include "formats/raster/raster.h"

#include <loam/heightfield.h>

#include "base/error.h"
#include "base/memory.h"

#include <assert.h>

bool lm_raster_read(raster *grid, int32_t row, double *values, loam_error *error)
{
    assert(row >= 0 && row < grid->header.samples.z);
    if (grid->read_row(grid, row, values, error)) {
        return true;
    }
    // A set of tiles has no file of its own, and the tile that failed has named itself.
    if (grid->source.name) {
        lm_error_prefix(error, "%s", grid->source.name);
    }
    return false;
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
    const size_t count = (size_t)grid->header.samples.x * (size_t)grid->header.channels;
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
    grid->header.samples = (loam_extent){(int32_t)width, (int32_t)depth};
    return true;
}

bool lm_raster_check_room(const raster *grid, double least_size, loam_error *error)
{
    return least_size <= (double)grid->source.size ||
           FAIL(error, LOAM_ERROR_DAMAGED,
                "it claims %d x %d samples, more than its %llu bytes can hold, so is cut short or damaged",
                grid->header.samples.x, grid->header.samples.z, (unsigned long long)grid->source.size);
}
