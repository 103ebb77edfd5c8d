#include "query/context.h"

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

void lm_query_select_along(query_context *query, loam_vec3 start, loam_vec3 direction, double length, double radius)
{
    const loam_vec2 pace = {direction.x == 0 ? INFINITY : 1 / direction.x,
                            direction.z == 0 ? INFINITY : 1 / direction.z};
    const course line = {{start.x, start.z}, pace, length, radius + 1e-14 * (fabs(start.x) + fabs(start.z))};
    const int32_t count =
        lm_terrain_list_near(query->searched_list, crosses, &line, query->candidates, MOST_NEAR_TERRAINS);
    query->terrains = count < 0 ? query->searched_list->items : query->candidates;
    query->count = count < 0 ? query->searched_list->count : count;
}

static void release_terrains(const query_context *query, terrain **terrains, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        lm_terrain_release(terrains[i]);
    }
    if (terrains != query->candidates) {
        lm_release(&query->scope.world->desc.allocator, (void *)terrains);
    }
}

void lm_query_release(const query_context *query)
{
    release_terrains(query, query->retained, query->count);
}

// The world's list of terrains may go when the reader ends, so the question takes a copy of its part.
static bool retain_terrains(query_context *query)
{
    terrain **copy = query->candidates;
    if (query->count > MOST_NEAR_TERRAINS) {
        copy =
            (terrain **)lm_allocate(&query->scope.world->desc.allocator, (size_t)query->count, sizeof(terrain *), NULL);
    }
    for (int32_t i = 0; copy && i < query->count; i++) {
        copy[i] = query->terrains[i];
        if (!lm_terrain_retain(copy[i])) {
            release_terrains(query, copy, i);
            return false;
        }
    }
    if (copy) {
        query->terrains = query->retained = copy;
        query->searched_list = NULL;
    }
    return copy != NULL;
}

void lm_query_renew(query_context *query)
{
    query->may_renew = query->retained || retain_terrains(query);
    if (query->may_renew) {
        const reader former = query->scope;
        reader_end(&former);
        query->scope = reader_begin(former.world);
        query->scope.never_waits = former.never_waits;
    }
}
