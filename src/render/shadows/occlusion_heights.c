#include "render/shadows/occlusion_heights.h"

#include "base/jobs.h"
#include "base/maths/rect.h"
#include "base/maths/window.h"
#include "base/memory.h"

enum {
    BAND_ROWS = 32
};

// A terrain whose up axis has a smaller y than this is tilted too far to be a heightfield from above, and is left out.
#define LEAST_UPRIGHTNESS 0.7

typedef struct band_job {
    const scene *shown;
    occlusion_grid grid;
    loam_window part;
    float *heights;
} band_job;

/// Some samples of one level of a terrain.
typedef struct sampled_area {
    const loam_terrain_info *info;
    level_axis across, down;
    loam_window window;
    float *samples;
} sampled_area;

static bool casts_far_shadows(const scene_terrain *land)
{
    return land->has_heights && land->info.transform.y_axis.y >= LEAST_UPRIGHTNESS;
}

// The inverse of axis_position, except within the last cell, which may be short.
static double axis_index(level_axis axis, double cells)
{
    const double step = (double)((int64_t)1 << axis.level);
    if (axis.domain != LOAM_DOMAIN_TORUS) {
        return cells / step;
    }
    const double copy = (double)floor_to_int(cells / (double)axis.cells);
    return copy * (double)axis_last(axis) + (cells - copy * (double)axis.cells) / step;
}

static loam_vec2 cells_of(const loam_terrain_info *info, loam_vec3 point)
{
    const loam_vec3 local = loam_to_local(&info->transform, point);
    return (loam_vec2){(local.x - info->corner.x) / info->cell.x, (local.z - info->corner.z) / info->cell.z};
}

static loam_vec3 texel_point(occlusion_grid grid, int64_t x, int64_t z, double y)
{
    return (loam_vec3){grid.corner.x + (double)x * grid.spacing, y, grid.corner.z + (double)z * grid.spacing};
}

static void cover_axis(level_axis axis, double least, double most, int64_t *first, int32_t *count)
{
    if (axis.domain == LOAM_DOMAIN_BOUNDED) {
        least = CLAMP(least, 0, (double)axis.cells);
        most = CLAMP(most, 0, (double)axis.cells);
    }
    *first = floor_to_int(axis_index(axis, least));
    *count = (int32_t)(floor_to_int(axis_index(axis, most)) - *first + 2);
}

static sampled_area area_under(const loam_terrain_info *info, occlusion_grid grid, loam_window part)
{
    const double cells_apart = grid.spacing / MAX(info->cell.x, info->cell.z);
    const int32_t level = (int32_t)CLAMP(floor(log2(cells_apart) + 0.01), 0, info->levels - 1);
    sampled_area area = {info, axis_of(info, info->samples.x, level), axis_of(info, info->samples.z, level), {0}, NULL};
    loam_rect cells = EMPTY_RECT;
    for (int i = 0; i < 4; i++) {
        const loam_vec2 corner =
            cells_of(info, texel_point(grid, part.x + (i & 1 ? part.width - 1 : 0),
                                       part.z + (i & 2 ? part.depth - 1 : 0), info->transform.position.y));
        cells = rect_joined(cells, corner);
    }
    if (info->transform.y_axis.y < 1) {
        // On leaning ground, what lies under a texel depends on its height.
        const double slack = 2 * MAX(fabs(info->low), fabs(info->high)) + grid.side * grid.spacing;
        cells = (loam_rect){{cells.min.x - slack / info->cell.x, cells.min.z - slack / info->cell.z},
                            {cells.max.x + slack / info->cell.x, cells.max.z + slack / info->cell.z}};
    }
    cover_axis(area.across, cells.min.x, cells.max.x, &area.window.x, &area.window.width);
    cover_axis(area.down, cells.min.z, cells.max.z, &area.window.z, &area.window.depth);
    return area;
}

static bool is_outside(const sampled_area *area, loam_vec2 cells)
{
    return area->info->domain == LOAM_DOMAIN_BOUNDED &&
           (cells.x < 0 || cells.z < 0 || cells.x > (double)area->across.cells || cells.z > (double)area->down.cells);
}

static double local_height(const sampled_area *area, loam_vec2 cells)
{
    const loam_window window = area->window;
    const double x = CLAMP(axis_index(area->across, cells.x) - (double)window.x, 0, window.width - 1.000001);
    const double z = CLAMP(axis_index(area->down, cells.z) - (double)window.z, 0, window.depth - 1.000001);
    const float *north = area->samples + (int64_t)z * window.width + (int64_t)x, *south = north + window.width;
    const double east = x - (double)(int64_t)x, down = z - (double)(int64_t)z;
    return (north[0] + (north[1] - north[0]) * east) * (1 - down) + (south[0] + (south[1] - south[0]) * east) * down;
}

// The world height of the ground under a texel. On a tilted terrain it is found by iteration, which updates `cells`.
static double world_height(const sampled_area *area, loam_vec3 point, loam_vec2 *cells)
{
    const loam_transform *transform = &area->info->transform;
    if (transform->y_axis.y >= 1) {
        return transform->position.y + local_height(area, *cells);
    }
    for (int round = 0; round < 4; round++) {
        point.y += (local_height(area, *cells) - loam_to_local(transform, point).y) / transform->y_axis.y;
        *cells = cells_of(area->info, point);
    }
    return point.y;
}

// Raises each texel to this terrain's ground or sea, where that is higher than those of the terrains before.
static void raise_rows(const band_job *job, const scene_terrain *land, const sampled_area *area, loam_window part)
{
    const occlusion_grid grid = job->grid;
    const double floor_y = land->info.transform.position.y;
    const double sea = land->sea == LOAM_SEA_NONE ? -INFINITY : land->sea_level;
    for (int64_t z = part.z; z < part.z + part.depth; z++) {
        const loam_vec2 start = cells_of(&land->info, texel_point(grid, 0, z, floor_y));
        const loam_vec2 next = cells_of(&land->info, texel_point(grid, 1, z, floor_y));
        float *heights = job->heights + z * grid.side;
        for (int32_t x = (int32_t)part.x; x < part.x + part.width; x++) {
            loam_vec2 cells = {start.x + (next.x - start.x) * x, start.z + (next.z - start.z) * x};
            const double ground = world_height(area, texel_point(grid, x, z, floor_y), &cells);
            const double top = !is_outside(area, cells)        ? MAX(ground, sea)
                               : land->sea == LOAM_SEA_HORIZON ? sea
                                                               : -INFINITY;
            heights[x] = MAX(heights[x], (float)(top - grid.corner.y));
        }
    }
}

static bool read_band(void *context, int32_t band, loam_error *error)
{
    const band_job *job = context;
    const loam_window part =
        window_overlap(job->part, (loam_window){0, job->part.z + band * BAND_ROWS, job->grid.side, BAND_ROWS});
    for (int64_t z = part.z; z < part.z + part.depth; z++) {
        for (int64_t x = part.x; x < part.x + part.width; x++) {
            job->heights[z * job->grid.side + x] = NO_GROUND;
        }
    }
    bool done = true;
    for (int32_t i = 0; done && i < job->shown->count; i++) {
        const scene_terrain *land = &job->shown->terrains[i];
        if (!casts_far_shadows(land)) {
            continue;
        }
        sampled_area area = area_under(&land->info, job->grid, part);
        area.samples = lm_allocate(job->shown->allocator, (size_t)area.window.width * (size_t)area.window.depth,
                                   sizeof *area.samples, error);
        done = area.samples && loam_read_samples(job->shown->world, land->handle, LOAM_CHANNEL_HEIGHT,
                                                 area.across.level, area.window, area.samples, error);
        if (done) {
            raise_rows(job, land, &area, part);
        }
        lm_release(job->shown->allocator, area.samples);
    }
    return done;
}

bool lm_occlusion_read_heights(const scene *shown, occlusion_grid grid, loam_window part, float *heights,
                               loam_error *error)
{
    band_job job = {shown, grid, part, heights};
    return lm_parallel_for(jobs_for(shown, part.width * part.depth), (part.depth + BAND_ROWS - 1) / BAND_ROWS,
                           read_band, &job, error);
}

bool lm_occlusion_heights_are_ready(const scene *shown, occlusion_grid grid, loam_window part)
{
    bool ready = true;
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        if (casts_far_shadows(land)) {
            const sampled_area area = area_under(&land->info, grid, part);
            ready = loam_window_is_ready(shown->world, land->handle, area.across.level, area.window) && ready;
        }
    }
    return ready;
}

// The texels that some samples affect. Interpolation carries a sample's height as far as its neighbours.
static loam_window texels_over(const sampled_area *area, occlusion_grid grid, loam_window samples)
{
    const loam_terrain_info *info = area->info;
    if (info->transform.y_axis.y < 1) {
        return all_texels(grid);
    }
    loam_rect texels = EMPTY_RECT;
    for (int i = 0; i < 4; i++) {
        const int64_t x = axis_position(area->across, samples.x + (i & 1 ? samples.width + 1 : -2));
        const int64_t z = axis_position(area->down, samples.z + (i & 2 ? samples.depth + 1 : -2));
        const loam_vec3 local = {info->corner.x + (double)x * info->cell.x, 0,
                                 info->corner.z + (double)z * info->cell.z};
        const loam_vec3 point = vec3_subtract(loam_to_world(&info->transform, local), grid.corner);
        texels = rect_joined(texels, (loam_vec2){CLAMP(point.x / grid.spacing, -1, grid.side),
                                                 CLAMP(point.z / grid.spacing, -1, grid.side)});
    }
    return window_overlap(all_texels(grid),
                          window_between(floor_to_int(texels.min.x), floor_to_int(texels.min.z),
                                         floor_to_int(texels.max.x) + 1, floor_to_int(texels.max.z) + 1));
}

loam_window lm_occlusion_changed_texels(const scene *shown, occlusion_grid grid, uint64_t since)
{
    loam_window texels = {0};
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        if (casts_far_shadows(land) && land->info.revision > since) {
            const sampled_area area = area_under(&land->info, grid, all_texels(grid));
            const loam_window changed =
                loam_changed_samples(shown->world, land->handle, area.across.level, area.window, since);
            texels = changed.width > 0 ? window_joined(texels, texels_over(&area, grid, changed)) : texels;
        }
    }
    return texels;
}
