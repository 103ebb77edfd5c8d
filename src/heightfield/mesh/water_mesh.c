// The vertices of a mesh of rivers and lakes. The mesh continues under the shore, so that the depth test against the
// ground draws the exact shoreline.
#include "base/memory.h"
#include "heightfield/mesh/mesh_work.h"
#include "heightfield/mesh/water_surface.h"

#include <assert.h>

/// The samples at the mesh's vertices, and a rim of one more stride all round for the slopes.
typedef struct water_grid {
    int32_t across, along;
    float *levels, *heights; ///< A height is NaN at a hole.
    float *x, *z;            ///< Of each column and row, in metres from the window's first sample.
} water_grid;

// The sample on a column or row of the grid, counted from the window's first. Line 0 and the last line are the rim.
static int64_t line_at(int32_t line, int32_t lines, int32_t samples, int64_t stride)
{
    return line == lines - 1 ? samples - 1 + stride : MIN((line - 1) * stride, samples - 1);
}

static bool read_grid(const mesh_work *work, const water_grid *grid, loam_error *error)
{
    const loam_window window = work->desc.window;
    const int32_t stride = MIN(work->desc.stride, MAX(window.width, window.depth)), width = window.width + 2 * stride;
    float *row = lm_allocate(work->allocator, (size_t)width, 2 * sizeof(float) + 1, error);
    uint8_t *holes = row ? (uint8_t *)(row + 2 * width) : NULL;
    bool done = row != NULL;
    for (int32_t j = 0; done && j < grid->along; j++) {
        const int64_t z = line_at(j, grid->along, window.depth, stride);
        const loam_window line = {window.x - stride, window.z + z, width, 1};
        grid->z[j] = (float)((double)z * work->info.cell.z);
        done = loam_read_samples(work->world, work->terrain, LOAM_CHANNEL_WATER, 0, line, row, error) &&
               loam_read_heights(work->world, work->terrain, line, row + width, error) &&
               loam_read_samples(work->world, work->terrain, LOAM_CHANNEL_HOLE, 0, line, holes, error);
        for (int32_t i = 0; done && i < grid->across; i++) {
            const int64_t x = line_at(i, grid->across, window.width, stride);
            grid->x[i] = (float)((double)x * work->info.cell.x);
            grid->levels[j * grid->across + i] = row[x + stride];
            grid->heights[j * grid->across + i] = holes[x + stride] ? NAN : row[width + x + stride];
        }
    }
    lm_release(work->allocator, row);
    return done;
}

static void fill_vertices(mesh_work *work, const water_grid *grid)
{
    size_t index = 0;
    for (int32_t j = 1; j + 1 < grid->along; j++) {
        for (int32_t i = 1; i + 1 < grid->across; i++, index++) {
            const water_sample at = {&grid->levels[j * grid->across + i], grid->across, &grid->x[i], &grid->z[j]};
            const float ground = grid->heights[j * grid->across + i], depth = water_depth(at, ground);
            const slope rise = water_slope(at), current = water_current(rise);
            const float up = 1 / sqrtf(1 + rise.x * rise.x + rise.z * rise.z);
            work->vertices[index] =
                (mesh_vertex){.height = *at.level == LOAM_DRY || isnan(ground) ? ground + depth : *at.level,
                              .normal = {-rise.x * up, up, -rise.z * up}};
            memcpy(work->waters[index], (float[]){depth, current.x, current.z}, sizeof *work->waters);
        }
    }
}

bool lm_water_vertices(mesh_work *work, loam_extent count, loam_error *error)
{
    assert(work->is_water && work->shape.point_count == (size_t)count.x * (size_t)count.z);
    water_grid grid = {.across = count.x + 2, .along = count.z + 2};
    const size_t samples = (size_t)grid.across * (size_t)grid.along;
    work->vertices = lm_allocate(work->allocator, work->shape.point_count, sizeof *work->vertices, error);
    work->waters = lm_allocate(work->allocator, work->shape.point_count, sizeof *work->waters, error);
    grid.levels = lm_allocate(work->allocator, 2 * samples + (size_t)(grid.across + grid.along), sizeof(float), error);
    bool done = work->vertices && work->waters && grid.levels;
    if (done) {
        grid.heights = grid.levels + samples;
        grid.x = grid.heights + samples;
        grid.z = grid.x + grid.across;
        done = read_grid(work, &grid, error);
    }
    if (done) {
        fill_vertices(work, &grid);
    }
    lm_release(work->allocator, grid.levels);
    return done;
}
