#include "tools/target.h"

#include "base/error.h"
#include "world/terrain.h"

#include <assert.h>

/// A sample that rounding puts outside a target by up to this many cells still counts as on its edge.
#define TARGET_SLACK 1e-6

/// The weight of a covered sample where the falloff has reached zero. It is for tools such as `hole`, which only ask
/// whether a sample is inside.
#define RIM_WEIGHT 1e-30f

loam_target loam_whole(void)
{
    return (loam_target){.shape = LOAM_TARGET_WHOLE, .feather = NAN};
}

loam_target loam_rectangle(double min_x, double min_z, double max_x, double max_z)
{
    return (loam_target){.shape = LOAM_TARGET_RECT,
                         .rect = {{min_x, min_z}, {max_x, max_z}},
                         .bottom = -INFINITY,
                         .top = INFINITY,
                         .feather = NAN};
}

loam_target loam_pad(loam_footprint footprint)
{
    const loam_vec2 centre = footprint.centre, half = {footprint.size.x / 2, footprint.size.z / 2};
    loam_target pad = loam_rectangle(centre.x - half.x, centre.z - half.z, centre.x + half.x, centre.z + half.z);
    pad.rect_turn = fmod(footprint.turn, 360);
    pad.is_pad = true;
    return pad;
}

loam_target loam_cuboid(loam_vec3 min, loam_vec3 max)
{
    loam_target box = loam_rectangle(min.x, min.z, max.x, max.z);
    box.bottom = min.y;
    box.top = max.y;
    return box;
}

loam_target loam_ball(loam_vec3 centre, double radius)
{
    return (loam_target){.shape = LOAM_TARGET_BRUSH, .centre = centre, .radius = radius, .feather = NAN};
}

loam_target loam_brush(double x, double z, double radius)
{
    return loam_ball((loam_vec3){x, NAN, z}, radius);
}

loam_target loam_brush_at(const loam_world *world, loam_terrain handle, loam_vec3 point, double radius)
{
    loam_target brush = loam_brush(NAN, NAN, radius);
    terrain *land = lm_terrain_acquire(world, handle, NULL);
    if (land) {
        const loam_transform transform = lm_terrain_transform(land);
        brush.centre = loam_to_local(&transform, point);
    }
    lm_terrain_release(land);
    return brush;
}

static bool is_place(loam_vec2 point)
{
    return fabs(point.x) <= FARTHEST_PLACE && fabs(point.z) <= FARTHEST_PLACE;
}

bool lm_target_accept(loam_target *target, loam_error *error)
{
    const loam_rect rect = target->rect;
    const double bottom = target->bottom;
    if (target->feather < 0 || target->feather > FARTHEST_PLACE) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the feather must be from 0 to 1e12 m");
    }
    if (target->rect_turn != 0 && !(target->shape == LOAM_TARGET_RECT && fabs(target->rect_turn) <= 360)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "rect_turn must be from -360 to 360 degrees, and goes with a rect");
    }
    if (target->is_pad && target->shape != LOAM_TARGET_RECT) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "pad goes with a rect");
    }
    switch (target->shape) {
    case LOAM_TARGET_WHOLE:
        *target = loam_whole();
        return true;
    case LOAM_TARGET_RECT:
        target->rect = rect_joined(rect_joined(EMPTY_RECT, rect.min), rect.max);
        target->feather = isnan(target->feather) ? 0 : target->feather;
        target->bottom = MIN(bottom, target->top);
        target->top = MAX(bottom, target->top);
        return (is_place(rect.min) && is_place(rect.max) && !isnan(bottom) && !isnan(target->top)) ||
               FAIL(error, LOAM_ERROR_ARGUMENT, "a rect's corners must be within 1e12 m of the origin, and not NaN");
    case LOAM_TARGET_BRUSH:
        target->feather = isnan(target->feather) ? target->radius : MIN(target->feather, target->radius);
        if (!is_place((loam_vec2){target->centre.x, target->centre.z})) {
            return FAIL(error, LOAM_ERROR_ARGUMENT,
                        "a brush's centre must be within 1e12 m of the origin, and not NaN");
        }
        return (target->radius > 0 && target->radius <= FARTHEST_PLACE) ||
               FAIL(error, LOAM_ERROR_ARGUMENT, "a brush's radius must be above 0 and at most 1e12 m, and not NaN");
    default:
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a target must be whole, a rectangle or a brush");
    }
}

static loam_vec2 half_size(loam_rect rect)
{
    return (loam_vec2){(rect.max.x - rect.min.x) / 2, (rect.max.z - rect.min.z) / 2};
}

// The axis-aligned bounds of a rotated rectangle.
static loam_rect turned_bounds(const loam_target *target)
{
    const double cosine = fabs(lm_cos_degrees(target->rect_turn)), sine = fabs(lm_sin_degrees(target->rect_turn));
    const loam_vec2 middle = rect_centre(target->rect), half = half_size(target->rect);
    const loam_vec2 reach = {half.x * cosine + half.z * sine, half.x * sine + half.z * cosine};
    return (loam_rect){{middle.x - reach.x, middle.z - reach.z}, {middle.x + reach.x, middle.z + reach.z}};
}

// Moves the two ends of an interval outwards to the nearest rows or columns of samples.
static void snap_outwards(double corner, double cell, double *low, double *high)
{
    const double first = corner + floor((*low - corner) / cell + TARGET_SLACK) * cell;
    const double last = corner + ceil((*high - corner) / cell - TARGET_SLACK) * cell;
    *low = MIN(*low, first);
    *high = MAX(*high, last);
}

loam_target lm_target_with_whole_cells(loam_target target, const grid *shape)
{
    if (target.rect_turn == 0 && !target.is_pad) {
        return target;
    }
    loam_rect *rect = &target.rect;
    if (fmod(target.rect_turn, 90) == 0) {
        *rect = target.rect_turn != 0 ? turned_bounds(&target) : *rect;
        target.rect_turn = 0;
        snap_outwards(shape->corner.x, shape->cell.x, &rect->min.x, &rect->max.x);
        snap_outwards(shape->corner.z, shape->cell.z, &rect->min.z, &rect->max.z);
        return target;
    }
    // Each side moves out by the extent of a cell along that side's normal.
    const double cosine = fabs(lm_cos_degrees(target.rect_turn)), sine = fabs(lm_sin_degrees(target.rect_turn));
    const loam_vec2 cell = shape->cell, more = {cell.x * cosine + cell.z * sine, cell.x * sine + cell.z * cosine};
    *rect = (loam_rect){{rect->min.x - more.x, rect->min.z - more.z}, {rect->max.x + more.x, rect->max.z + more.z}};
    return target;
}

loam_rect lm_target_bounds(const loam_target *target, const grid *shape)
{
    if (target->shape == LOAM_TARGET_RECT) {
        return rect_widened(target->rect_turn != 0 ? turned_bounds(target) : target->rect, target->feather);
    }
    if (target->shape == LOAM_TARGET_BRUSH) {
        return rect_widened(rect_joined(EMPTY_RECT, (loam_vec2){target->centre.x, target->centre.z}), target->radius);
    }
    if (shape->domain == LOAM_DOMAIN_ENDLESS) {
        return (loam_rect){EMPTY_RECT.max, EMPTY_RECT.min};
    }
    return (loam_rect){shape->corner, sample_place(shape, shape->cells.x, shape->cells.z)};
}

// The samples along one axis between two positions, which are given in cells. Of a torus it takes the middle period.
static void samples_between(const grid *shape, int32_t cells, double low, double high, int64_t *first, int32_t *count)
{
    const bool bounded = shape->domain == LOAM_DOMAIN_BOUNDED;
    const double reach = (double)ENDLESS_REACH / 2;
    low = ceil(MAX(low, bounded ? 0 : -reach) - TARGET_SLACK);
    high = floor(MIN(high, bounded ? cells : reach) + TARGET_SLACK);
    if (shape->domain == LOAM_DOMAIN_TORUS && high - low >= cells) {
        low += floor((high - low + 1 - cells) / 2);
        high = low + cells - 1;
    }
    *first = low <= high ? (int64_t)low : 0;
    *count = low <= high ? (int32_t)MIN(high - low + 1, (double)INT32_MAX) : 0;
}

loam_window lm_window_of(const grid *shape, loam_rect rect)
{
    loam_window window;
    samples_between(shape, shape->cells.x, (rect.min.x - shape->corner.x) / shape->cell.x,
                    (rect.max.x - shape->corner.x) / shape->cell.x, &window.x, &window.width);
    samples_between(shape, shape->cells.z, (rect.min.z - shape->corner.z) / shape->cell.z,
                    (rect.max.z - shape->corner.z) / shape->cell.z, &window.z, &window.depth);
    return window;
}

static void turned_weights(const loam_target *target, const grid *shape, int64_t x, int64_t z, int32_t count,
                           float *weights)
{
    const double cosine = lm_cos_degrees(target->rect_turn), sine = lm_sin_degrees(target->rect_turn);
    const loam_vec2 middle = rect_centre(target->rect), half = half_size(target->rect);
    const double slack = TARGET_SLACK * MIN(shape->cell.x, shape->cell.z);
    for (int32_t i = 0; i < count; i++) {
        const loam_vec2 place = sample_place(shape, x + i, z), way = {place.x - middle.x, place.z - middle.z};
        const double across = MAX(fabs(way.x * cosine - way.z * sine) - half.x, 0.0);
        const double down = MAX(fabs(way.x * sine + way.z * cosine) - half.z, 0.0);
        const double inside = target->feather - sqrt(across * across + down * down);
        const float eased = target->feather > 0 ? ease((float)(inside / target->feather)) : 1;
        weights[i] = inside >= -slack ? MAX(eased, RIM_WEIGHT) : 0;
    }
}

// A brush is treated as a rectangle of no size whose falloff starts `radius - feather` away from it.
void lm_target_weights(const loam_target *target, const grid *shape, int64_t x, int64_t z, int32_t count,
                       float *weights)
{
    assert(target->shape == LOAM_TARGET_WHOLE || target->feather >= 0);
    if (target->rect_turn != 0) {
        turned_weights(target, shape, x, z, count, weights);
        return;
    }
    const bool is_brush = target->shape == LOAM_TARGET_BRUSH;
    if (!is_brush && !(target->feather > 0)) {
        for (int32_t i = 0; i < count; i++) {
            weights[i] = 1;
        }
        return;
    }
    const loam_rect core =
        is_brush ? rect_joined(EMPTY_RECT, (loam_vec2){target->centre.x, target->centre.z}) : target->rect;
    const double row = sample_place(shape, x, z).z;
    const float down = (float)MAX(MAX(core.min.z - row, row - core.max.z), 0.0);
    const float reach = (float)(is_brush ? target->radius : target->feather);
    const float steepness = (float)MIN(1 / target->feather, 1e20);
    const float rim = target->feather > 0 ? RIM_WEIGHT : 1;
    const double first = (double)x;
    for (int32_t i = 0; i < count; i++) {
        const double column = shape->corner.x + (first + i) * shape->cell.x;
        weights[i] = (float)MAX(core.min.x - column, column - core.max.x);
    }
    for (int32_t i = 0; i < count; i++) {
        const float across = MAX(weights[i], 0.0f);
        const float inside = reach - sqrtf(across * across + down * down);
        const float eased = ease(inside * steepness);
        const float least = inside >= 0 ? rim : 0;
        weights[i] = MAX(eased, least);
    }
}
