// Carves rivers and lakes into a tile. Their beds and banks are shaped here, so that the water is held in whatever the
// ground was before.
#include "generate/v1/water.h"

#include "generate/v1/tile.h"

#include "base/maths/maths.h"
#include "base/maths/rect.h"

#include <loam/heightfield.h>

// Metres by which water lies under the floor of its valley.
static float freeboard(const drainage *land)
{
    return (float)fmin(0.003 * land->form->desc.height, 1);
}

float lm_water_level(const drainage *land, float relief)
{
    return MAX(BEST_KERNEL(lm_landform_metres)(land->form, relief) - freeboard(land), 0);
}

float lm_lake_radius(const drainage *land)
{
    return (float)(LAKE_RADIUS * fmin(land->levels[0].x.spacing, land->levels[0].z.spacing));
}

bool lm_is_river(const drainage *land, const reach *stream)
{
    return stream->from.area >= land->river_area && lm_water_level(land, stream->from.relief) > 0;
}

// A river widens with its catchment, and is never so narrow that the samples would break it into pools.
static float river_width(const drainage *land, float area)
{
    const landform *form = land->form;
    const double width = 0.006 * form->desc.feature_size * sqrt(sqrt(fmin(area, 60)));
    const double widest = 0.25 * fmin(land->levels[0].x.spacing, land->levels[0].z.spacing);
    return (float)fmax(fmin(width, widest), 2.5 * form->grid.cell);
}

void lm_river_course(const drainage *land, const reach *stream, course_point points[COURSE_POINTS])
{
    const erosion_lattice *grid = &land->levels[0];
    const float chord = sqrtf(stream->chord.x * stream->chord.x + stream->chord.z * stream->chord.z) + 1e-6f;
    const float feature_cells = (float)(land->form->desc.feature_size / grid->x.spacing);
    // The river meanders as far as its valley's floor allows.
    const float swing = CLAMP(0.6f * MIN(stream->from.floor, stream->to.floor) * feature_cells / chord, 0, 0.1f);
    for (int32_t i = 0; i < COURSE_POINTS; i++) {
        const float t = (float)i / (COURSE_POINTS - 1), hump = 4 * t * (1 - t);
        const float side = swing * stream->bend * hump * hump * (1 - 2 * t) * 3.5f;
        const vec2f offset = reach_offset(stream, t);
        const loam_vec2 cell = {stream->start.x + (offset.x - stream->chord.z * side),
                                stream->start.z + (offset.z + stream->chord.x * side)};
        const float area = stream->from.area + (stream->to.area - stream->from.area) * t;
        const float relief = i == 0 ? stream->from.relief : MIN(reach_relief(stream, t), stream->from.relief);
        points[i] = (course_point){basin_to_land(land, cell), lm_water_level(land, relief), river_width(land, area)};
    }
}

typedef struct water_job {
    const drainage *land;
    tile *part;
} water_job;

static void start_water(tile *part)
{
    if (!part->has_water) {
        for (int32_t i = 0; i < part->depth * TILE_PITCH; i++) {
            part->water[i] = LOAM_DRY;
            part->bank[i] = INFINITY;
        }
        part->has_water = true;
    }
}

// How far from the water a river shapes its banks.
static float bank_reach(const drainage *land, float radius)
{
    return 2 * radius + 3 * (float)land->form->grid.cell;
}

// Updates each nearby sample's distance to the nearest river bank with one segment of a course.
static void measure_segment(const water_job *job, course_point from, course_point to)
{
    tile *part = job->part;
    const float widest = MAX(from.width, to.width) / 2, margin = widest + bank_reach(job->land, widest);
    const index_range columns = range_between(part->x, part->width, MIN(from.place.x, to.place.x) - margin,
                                              MAX(from.place.x, to.place.x) + margin);
    const index_range rows = range_between(part->z, part->depth, MIN(from.place.z, to.place.z) - margin,
                                           MAX(from.place.z, to.place.z) + margin);
    if (columns.first == columns.end || rows.first == rows.end) {
        return;
    }
    start_water(part);
    for (int32_t row = rows.first; row < rows.end; row++) {
        for (int32_t column = columns.first; column < columns.end; column++) {
            const nearest_point near = nearest_on_segment(from.place, to.place, part->x[column], part->z[row]);
            const float radius = (from.width + (to.width - from.width) * near.share) / 2;
            const int32_t sample = row * TILE_PITCH + column;
            if (near.distance - radius < part->bank[sample]) {
                part->bank[sample] = near.distance - radius;
                part->river_radius[sample] = radius;
                part->river_level[sample] = from.level + (to.level - from.level) * near.share;
            }
        }
    }
}

static void measure_reach(void *context, const reach *stream)
{
    const water_job *job = context;
    if (!lm_is_river(job->land, stream)) {
        return;
    }
    course_point points[COURSE_POINTS];
    lm_river_course(job->land, stream, points);
    for (int32_t i = 1; i < COURSE_POINTS; i++) {
        measure_segment(job, points[i - 1], points[i]);
    }
}

static float ease(float share)
{
    return smoothstepf(0, 1, share);
}

static void carve_sample(const drainage *land, tile *part, int32_t sample)
{
    const float beyond = part->bank[sample], radius = part->river_radius[sample], level = part->river_level[sample];
    const float cell = (float)land->form->grid.cell, shore = 1.5f * cell, brim = freeboard(land);
    const float ground = part->heights[sample], across = 1 + beyond / radius;
    const float depth = MIN(brim * 0.6f + 0.15f * radius, 3 * brim);
    const float channel =
        beyond < 0 ? level - depth * (1 - across * across) : level + brim * beyond / (beyond + 0.3f * radius);
    float shaped = channel + (ground - channel) * ease((beyond - shore) / (bank_reach(land, radius) - shore));
    // A river needs no banks where it runs through a lake or into the sea.
    const bool drowned = part->water[sample] > ground || level <= part->water[sample] || level <= 0;
    shaped = drowned ? MIN(shaped, ground) : shaped;
    part->heights[sample] = shaped;
    if (beyond < shore && level > 0 && part->water[sample] <= ground) {
        part->water[sample] = MAX(part->water[sample], level);
        part->sediment[sample] = 255;
    }
}

static void carve_rivers(const drainage *land, tile *part)
{
    for (int32_t row = 0; row < part->depth; row++) {
        for (int32_t sample = row * TILE_PITCH; sample < row * TILE_PITCH + part->width; sample++) {
            if (part->bank[sample] < INFINITY && part->bank[sample] < bank_reach(land, part->river_radius[sample])) {
                carve_sample(land, part, sample);
            }
        }
    }
}

/// A lake in land metres.
typedef struct lake_shape {
    loam_vec2 spine[LONGEST_SPINE];
    int32_t count;
    float radius, level;
    float depth, brim;
} lake_shape;

// Only low ground is hollowed, so the shore follows spurs and side valleys. `wobble` is noise that roughens the shore
// where all the ground is low.
static void shape_lake_sample(const lake_shape *shape, tile *part, int32_t column, int32_t row, float wobble)
{
    const float distance = distance_to_spine(shape->spine, shape->count, (loam_vec2){part->x[column], part->z[row]});
    const int32_t sample = row * TILE_PITCH + column;
    const float out = distance / shape->radius, above = part->heights[sample] - shape->level;
    const float hollow =
        ease(1 - out / (0.66f + 0.9f * CLAMP(wobble, -0.36f, 0.36f))) * ease(1 - above / (2.5f * shape->depth));
    // The land round a lake is built up from its level, so this rim has only the odd dip to close.
    const float rim = ease((1.4f - out) / 0.35f) * MAX(0.3f * shape->brim - above, 0);
    part->heights[sample] += rim - hollow * 1.5f * shape->depth;
    if (out < 1 && part->heights[sample] < shape->level + 2 * (float)part->spacing) {
        start_water(part);
        part->water[sample] = shape->level;
    }
}

static void fill_lake(void *context, const lake *hollow)
{
    const water_job *job = context;
    tile *part = job->part;
    const landform *form = job->land->form;
    lake_shape shape = {.count = hollow->count,
                        .radius = lm_lake_radius(job->land),
                        .level = lm_water_level(job->land, hollow->level),
                        .depth = 4 * freeboard(job->land),
                        .brim = freeboard(job->land)};
    const double rim = 1.4 * shape.radius;
    loam_rect bounds = EMPTY_RECT;
    for (int32_t i = 0; i < hollow->count; i++) {
        shape.spine[i] = basin_to_land(job->land, hollow->spine[i]);
        bounds = rect_joined(bounds, shape.spine[i]);
    }
    bounds = rect_widened(bounds, rim);
    const index_range columns = range_between(part->x, part->width, bounds.min.x, bounds.max.x);
    const index_range rows = range_between(part->z, part->depth, bounds.min.z, bounds.max.z);
    for (int32_t row = rows.first; row < rows.end && columns.first < columns.end; row++) {
        loam_vec2 points[TILE_SIDE];
        float wobble[TILE_SIDE];
        for (int32_t column = 0; column < part->width; column++) {
            points[column] = (loam_vec2){part->x[column], part->z[row]};
        }
        BEST_KERNEL(lm_noise_points_2d)(&form->shores, points, (size_t)part->width, wobble);
        for (int32_t column = columns.first; column < columns.end; column++) {
            shape_lake_sample(&shape, part, column, row, wobble[column]);
        }
    }
}

bool lm_tile_add_water(drainage *land, tile *part, loam_error *error)
{
    water_job job = {land, part};
    const cell_rect cells = lm_cells_over(land, 0, part->area, REACH_STRAY);
    if (land->has_lakes && !lm_visit_lakes(land, cells, fill_lake, &job, error)) {
        return false;
    }
    if (land->has_rivers && !lm_visit_reaches(land, 0, cells, measure_reach, &job, error)) {
        return false;
    }
    if (part->has_water) {
        carve_rivers(land, part);
    }
    return true;
}
