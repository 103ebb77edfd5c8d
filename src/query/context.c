#include "query/context.h"

#include "base/memory.h"

#include <assert.h>

/// The path of a query seen from above: a segment, widened by a radius.
typedef struct query_path {
    loam_vec2 start, inverse_direction;
    double length, radius;
} query_path;

// The slab test along one axis: narrows `range` to where the line is between `low` and `high`.
static bool clip_to_slab(double start, double inverse, double low, double high, double range[2])
{
    if (isinf(inverse)) {
        return start >= low && start <= high;
    }
    const double a = (low - start) * inverse, b = (high - start) * inverse;
    range[0] = MAX(MIN(a, b), range[0]);
    range[1] = MIN(MAX(a, b), range[1]);
    return range[0] <= range[1];
}

static bool path_crosses_rect(const void *context, const loam_rect *bounds)
{
    const query_path *line = context;
    const loam_rect wider = rect_widened(*bounds, line->radius);
    double range[2] = {0, line->length};
    return clip_to_slab(line->start.x, line->inverse_direction.x, wider.min.x, wider.max.x, range) &&
           clip_to_slab(line->start.z, line->inverse_direction.z, wider.min.z, wider.max.z, range);
}

void lm_query_select_along(query_context *query, loam_vec3 start, loam_vec3 direction, double length, double radius)
{
    assert(query->searched_list && !query->retained);
    const loam_vec2 inverse = {direction.x == 0 ? INFINITY : 1 / direction.x,
                               direction.z == 0 ? INFINITY : 1 / direction.z};
    const query_path line = {{start.x, start.z}, inverse, length, radius + 1e-14 * (fabs(start.x) + fabs(start.z))};
    const int32_t count =
        lm_terrain_list_near(query->searched_list, path_crosses_rect, &line, query->candidates, MOST_NEAR_TERRAINS);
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
    assert(query->retained == query->terrains);
    release_terrains(query, query->retained, query->count);
}

// The world's list of terrains may be freed when the reader ends, so the query copies its candidates and takes a
// reference to each. Returns false where memory runs out or a terrain has just been freed.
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
    assert(query->may_renew);
    query->may_renew = query->retained || retain_terrains(query);
    if (query->may_renew) {
        const reader former = query->scope;
        reader_end(&former);
        query->scope = reader_begin(former.world);
        query->scope.never_waits = former.never_waits;
    }
}
