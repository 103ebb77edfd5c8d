#include "runtime/asking.h"

/// A question seen from above.
typedef struct course {
    loam_vec2 start, pace; ///< The pace is the reciprocal of the direction.
    double length, radius;
} course;

static bool clip(double start, double pace, double low, double high, double range[2])
{
    if (isinf(pace)) {
        return start >= low && start <= high;
    }
    const double a = (low - start) * pace, b = (high - start) * pace;
    range[0] = MAX(MIN(a, b), range[0]);
    range[1] = MIN(MAX(a, b), range[1]);
    return range[0] <= range[1];
}

static bool crosses(const void *context, const loam_rect *bounds)
{
    const course *line = context;
    const loam_rect wider = rect_widened(*bounds, line->radius);
    double range[2] = {0, line->length};
    return clip(line->start.x, line->pace.x, wider.min.x, wider.max.x, range) &&
           clip(line->start.z, line->pace.z, wider.min.z, wider.max.z, range);
}

void lm_ask_along(asking *ask, loam_vec3 start, loam_vec3 direction, double length, double radius)
{
    const loam_vec2 pace = {direction.x == 0 ? INFINITY : 1 / direction.x,
                            direction.z == 0 ? INFINITY : 1 / direction.z};
    const course line = {{start.x, start.z}, pace, length, radius + 1e-14 * (fabs(start.x) + fabs(start.z))};
    const int32_t count = lm_terrain_list_near(ask->crowd, crosses, &line, ask->family, MOST_NEAR_TERRAINS);
    ask->terrains = count < 0 ? ask->crowd->items : ask->family;
    ask->count = count < 0 ? ask->crowd->count : count;
}
