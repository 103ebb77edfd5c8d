#include "runtime/asking.h"

#include "base/memory.h"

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

static void release_terrains(const asking *ask, terrain **terrains, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        lm_terrain_release(terrains[i]);
    }
    if (terrains != ask->family) {
        lm_release(&ask->scope.world->desc.allocator, (void *)terrains);
    }
}

void lm_ask_release(const asking *ask)
{
    release_terrains(ask, ask->retained, ask->count);
}

// The world's list of terrains may go when the reader ends, so the question takes a copy of its part.
static bool retain_terrains(asking *ask)
{
    terrain **copy = ask->family;
    if (ask->count > MOST_NEAR_TERRAINS) {
        copy = (terrain **)lm_allocate(&ask->scope.world->desc.allocator, (size_t)ask->count, sizeof(terrain *), NULL);
    }
    for (int32_t i = 0; copy && i < ask->count; i++) {
        copy[i] = ask->terrains[i];
        if (!lm_terrain_retain(copy[i])) {
            release_terrains(ask, copy, i);
            return false;
        }
    }
    if (copy) {
        ask->terrains = ask->retained = copy;
        ask->crowd = NULL;
    }
    return copy != NULL;
}

void lm_ask_renew(asking *ask)
{
    ask->may_renew = ask->retained || retain_terrains(ask);
    if (ask->may_renew) {
        const reader former = ask->scope;
        reader_end(&former);
        ask->scope = reader_begin(former.world);
        ask->scope.never_waits = former.never_waits;
    }
}
