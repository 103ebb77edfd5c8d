// Flattens the clearings of arenas.h in a tile, and blends them into the land round them.
#include "generate/v1/arenas.h"
#include "generate/v1/tile.h"

#include "base/maths/maths.h"
#include "base/memory.h"

#include <loam/heightfield.h>

typedef struct levelling_job {
    drainage *land;
    tile *part;
    bool with_slopes;
    bool failed;
    loam_error *error;
} levelling_job;

// The mean height of the land round a clearing's centre, so that about as much is cut as is filled.
static bool land_height_at(drainage *land, loam_vec2 place, float *height, loam_error *error)
{
    const landform *form = land->form;
    if (form->desc.erosion < 0.1 || form->has_sand) {
        const double x[MOST_LANES] = {place.x}, z[MOST_LANES] = {place.z};
        float heights[MOST_LANES];
        BEST_KERNEL(lm_landform_heights)(form, (point_batch){x, z, 1}, heights);
        *height = heights[0];
        return true;
    }
    if (form->grid.domain == LOAM_DOMAIN_BOUNDED) {
        place = (loam_vec2){CLAMP(place.x, -form->size.x / 2, form->size.x / 2),
                            CLAMP(place.z, -form->size.z / 2, form->size.z / 2)};
    }
    const int32_t level = MIN(2, land->finest);
    const cell_rect cell = lm_cells_over(land, level, (loam_rect){place, place}, 0);
    float relief[4 * 4], sum = 0;
    if (!lm_read_surface(land, level, &(surface_patch){{2 * cell.x - 1, 2 * cell.z - 1, 4, 4}, .relief = relief},
                         error)) {
        return false;
    }
    for (int i = 0; i < COUNT_OF(relief); i++) {
        sum += relief[i];
    }
    *height = BEST_KERNEL(lm_landform_metres)(form, sum / COUNT_OF(relief));
    return true;
}

// The further the land is from the level, the longer the slope that joins them.
static void level_samples(const levelling_job *job, const clearing *disc, float level, index_range columns,
                          index_range rows)
{
    tile *part = job->part;
    // The level ground reaches past the radius, so that every triangle that touches the disc is level.
    const float radius = (float)disc->radius, flat = MIN(radius + 1.5f * (float)job->land->form->grid.cell, 2 * radius);
    const float longest = CLEARING_REACH * radius - flat;
    for (int32_t row = rows.first; row < rows.end; row++) {
        for (int32_t column = columns.first; column < columns.end; column++) {
            const int32_t sample = row * TILE_PITCH + column;
            const float x = (float)(part->x[column] - disc->centre.x), z = (float)(part->z[row] - disc->centre.z);
            const float gap = part->heights[sample] - level, stretch = gap * gap * 16 / (longest * longest);
            const float t = (sqrtf(x * x + z * z) - flat) * (1 + stretch) / (longest * (0.5f + stretch));
            if (t <= 0) {
                part->heights[sample] = level;
                part->water[sample] = LOAM_DRY;
            } else if (t < 1 && job->with_slopes) {
                part->heights[sample] = level + gap * t * t * (3 - 2 * t);
            }
        }
    }
}

static void level_clearing(void *context, const clearing *disc)
{
    levelling_job *job = context;
    const loam_generate_desc *desc = &job->land->form->desc;
    const tile *part = job->part;
    const double extent = CLEARING_REACH * disc->radius;
    const index_range columns = range_between(part->x, part->width, disc->centre.x - extent, disc->centre.x + extent);
    const index_range rows = range_between(part->z, part->depth, disc->centre.z - extent, disc->centre.z + extent);
    if (job->failed || columns.first == columns.end || rows.first == rows.end) {
        return;
    }
    float level = (float)disc->height;
    if (isnan(level)) {
        job->failed = !land_height_at(job->land, disc->first_centre, &level, job->error);
        level = desc->island ? MAX(level, (float)(0.01 * desc->height)) : level;
    }
    if (!job->failed) {
        level_samples(job, disc, level, columns, rows);
    }
}

bool lm_tile_level_clearings(drainage *land, tile *part, bool with_slopes, loam_error *error)
{
    levelling_job job = {land, part, with_slopes, false, error};
    // On a coarse enough level a tile holds more arenas than samples, and none of them would show.
    if (land->form->desc.arenas == 0 || part->spacing < land->form->desc.arena_spacing / 2) {
        lm_visit_clearings(land->form, part->area, CLEARING_REACH, level_clearing, &job);
    }
    return !job.failed;
}
