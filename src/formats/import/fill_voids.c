// Solves Laplace's equation by cascadic multigrid (Bornemann and Deuflhard, 1996): fill a grid of half the size,
// start from that, and relax. Each level is worked a band of rows at a time.
#include "formats/import/fill_voids.h"

#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

/// Successive over-relaxation (SOR): stepping past the mean of the neighbours converges several times sooner.
#define OVER_RELAXATION 1.7f

enum {
    SWEEPS = 24,
    BAND_ROWS = 128,
    MARGIN = 16 ///< Rows beyond a band that are relaxed with it, so that bands meet smoothly.
};

typedef struct level {
    spool *heights;
    loam_extent samples;
} level;

static bool read_rows(const level *grid, int32_t first, int32_t count, float *rows, loam_error *error)
{
    const size_t size = (size_t)grid->samples.x * sizeof(float);
    return lm_spool_read(grid->heights, (uint64_t)first * size, rows, (size_t)count * size, error);
}

static bool write_rows(const level *grid, int32_t first, int32_t count, const float *rows, loam_error *error)
{
    const size_t size = (size_t)grid->samples.x * sizeof(float);
    return lm_spool_write(grid->heights, (uint64_t)first * size, rows, (size_t)count * size, error);
}

static bool open_level(const level *grid, const loam_allocator *allocator, loam_error *error)
{
    const uint64_t count = (uint64_t)grid->samples.x * (uint64_t)grid->samples.z;
    return lm_spool_open(grid->heights, allocator, count * sizeof(float), error);
}

// Each coarse sample is the mean of its four fine samples, leaving out voids. It is a void if all four are.
static bool downsample(const level *fine, const level *coarse, float *rows, bool *has_voids, loam_error *error)
{
    const int32_t width = fine->samples.x;
    float *means = rows + 2 * (size_t)width;
    for (int32_t z = 0; z < coarse->samples.z; z++) {
        const int32_t depth = MIN(2, fine->samples.z - 2 * z);
        if (!read_rows(fine, 2 * z, depth, rows, error)) {
            return false;
        }
        for (int32_t x = 0; x < coarse->samples.x; x++) {
            float sum = 0;
            float count = 0;
            for (int32_t i = 0; i < 2 * depth; i++) {
                const float height = rows[i / 2 * width + MIN(2 * x + i % 2, width - 1)];
                sum += isnan(height) ? 0 : height;
                count += isnan(height) ? 0.0f : 1.0f;
            }
            means[x] = count > 0 ? sum / count : NAN;
            *has_voids |= count == 0;
        }
        if (!write_rows(coarse, z, 1, means, error)) {
            return false;
        }
    }
    return true;
}

typedef struct band {
    int32_t first, depth, width;
    float *heights;
    float *coarse_rows;
    uint32_t *voids; ///< Indices into `heights`, rising.
    size_t void_count;
} band;

// Lists the band's voids, and gives each a first value by bilinear interpolation of the coarse level.
static bool start_voids(band *rows, const level *coarse, loam_error *error)
{
    const int32_t coarse_width = coarse->samples.x;
    rows->void_count = 0;
    for (int32_t z = rows->first; z < rows->first + rows->depth; z++) {
        float *near = rows->coarse_rows;
        float *far = near + coarse_width;
        if (!read_rows(coarse, z / 2, 1, near, error) ||
            !read_rows(coarse, CLAMP(z / 2 + z % 2 * 2 - 1, 0, coarse->samples.z - 1), 1, far, error)) {
            return false;
        }
        for (int32_t x = 0; x < rows->width; x++) {
            const uint32_t index = (uint32_t)((z - rows->first) * rows->width + x);
            if (isnan(rows->heights[index])) {
                const int32_t other = CLAMP(x / 2 + x % 2 * 2 - 1, 0, coarse_width - 1);
                rows->heights[index] = (9 * near[x / 2] + 3 * (near[other] + far[x / 2]) + far[other]) / 16;
                rows->voids[rows->void_count++] = index;
            }
        }
    }
    return true;
}

static void relax(band *rows)
{
    const uint32_t width = (uint32_t)rows->width;
    const uint32_t last_row = width * (uint32_t)(rows->depth - 1);
    float *heights = rows->heights;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t i = 0; i < rows->void_count; i++) {
            const uint32_t at = rows->voids[sweep % 2 ? rows->void_count - 1 - i : i];
            const uint32_t x = at % width;
            const float across = heights[at - (x > 0)] + heights[at + (x + 1 < width)];
            const float along = heights[at >= width ? at - width : at] + heights[at < last_row ? at + width : at];
            heights[at] += OVER_RELAXATION * ((across + along) / 4 - heights[at]);
        }
    }
}

static bool refine(const level *fine, const level *coarse, const level *filled, band *rows, loam_error *error)
{
    for (int32_t z = 0; z < fine->samples.z; z += BAND_ROWS) {
        rows->width = fine->samples.x;
        rows->first = MAX(z - MARGIN, 0);
        rows->depth = MIN(z + BAND_ROWS + MARGIN, fine->samples.z) - rows->first;
        if (!read_rows(fine, rows->first, rows->depth, rows->heights, error) || !start_voids(rows, coarse, error)) {
            return false;
        }
        relax(rows);
        const float *kept = rows->heights + (size_t)(z - rows->first) * (size_t)rows->width;
        if (!write_rows(filled, z, MIN(BAND_ROWS, fine->samples.z - z), kept, error)) {
            return false;
        }
    }
    return true;
}

static bool fill_level(const level *fine, band *rows, loam_error *error)
{
    const loam_allocator *allocator = fine->heights->allocator;
    assert(fine->samples.x > 1 || fine->samples.z > 1);
    spool coarse_heights = {0};
    spool filled_heights = {0};
    const level coarse = {&coarse_heights, {(fine->samples.x + 1) / 2, (fine->samples.z + 1) / 2}};
    const level filled = {&filled_heights, fine->samples};
    bool has_voids = false;
    const bool done = open_level(&coarse, allocator, error) &&
                      downsample(fine, &coarse, rows->heights, &has_voids, error) &&
                      (!has_voids || fill_level(&coarse, rows, error)) && open_level(&filled, allocator, error) &&
                      refine(fine, &coarse, &filled, rows, error);
    lm_spool_close(&coarse_heights);
    lm_spool_close(fine->heights);
    *fine->heights = filled_heights;
    return done;
}

bool lm_fill_voids(spool *heights, loam_extent samples, loam_error *error)
{
    const loam_allocator *allocator = heights->allocator;
    const size_t width = (size_t)samples.x;
    const size_t count = width * (size_t)CLAMP(samples.z, 3, BAND_ROWS + 2 * MARGIN);
    band rows = {
        .heights = lm_allocate(allocator, count, sizeof(float), error),
        .coarse_rows = lm_allocate(allocator, width + 1, sizeof(float), error),
        .voids = lm_allocate(allocator, count, sizeof(uint32_t), error),
    };
    const bool done =
        rows.heights && rows.coarse_rows && rows.voids && fill_level(&(level){heights, samples}, &rows, error);
    lm_release(allocator, rows.heights);
    lm_release(allocator, rows.coarse_rows);
    lm_release(allocator, rows.voids);
    return done;
}
