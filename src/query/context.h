// What all queries share: a reader, the terrains that a handle stands for, and the logging of failures.
#pragma once

#include <loam/query.h>

#include "base/error.h"
#include "world/terrain.h"

enum {
    /// A batch ends its reader after this many questions at most, so that evicted ground can be freed.
    QUERIES_PER_READER = 256,
    /// A query lets go of its reader when this much is waiting to be freed.
    RETIRED_BEFORE_RENEWING = 1 << 20,
    /// Of more terrains than this, a question goes only to those that it comes near.
    FEW_TERRAINS = 4,
    MOST_NEAR_TERRAINS = 128
};

typedef struct query_context {
    reader scope;
    terrain *const *terrains;
    int32_t count;
    bool is_whole_world;
    bool may_renew;                          ///< The question keeps no chunk or placement across query_renew.
    terrain **retained;                      ///< NULL, or `terrains` once it holds a reference to each.
    const terrain_list *searched_list;       ///< The whole world, where it has more than a few terrains.
    terrain *candidates[MOST_NEAR_TERRAINS]; ///< One terrain and its caves, or those of the crowd that are near.
    loam_error error;
} query_context;

/// Logs the error, and gives the status for it.
static inline loam_status query_failed(const query_context *query)
{
    lm_world_report(query->scope.world, &query->error);
    return LOAM_FAILED;
}

/// Fails for ground that a reader which never waits has asked for. The log is not told of that.
static inline bool fail_pending(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_PENDING, "the ground is not in memory yet");
}

/// On failure, which it logs, there is nothing to end.
static inline bool query_begin(query_context *query, const loam_world *world, loam_terrain handle)
{
    if (!world) {
        return false;
    }
    query->scope = reader_begin(world);
    query->scope.never_waits = world->streamer.never_waits;
    query->searched_list = NULL;
    query->may_renew = false;
    query->retained = NULL;
    query->is_whole_world = handle.id == LOAM_WHOLE_WORLD.id;
    if (query->is_whole_world) {
        const terrain_list *list = world->terrains;
        query->terrains = list->items;
        query->count = list->count;
        query->searched_list = list->count > FEW_TERRAINS ? list : NULL;
        return true;
    }
    terrain *land = lm_world_find(world, handle, &query->error);
    if (!land) {
        query_failed(query);
        reader_end(&query->scope);
        return false;
    }
    const uint32_t child_id = land->child_id;
    query->candidates[0] = land;
    query->candidates[1] = child_id ? lm_world_find(world, (loam_terrain){child_id}, NULL) : NULL;
    query->terrains = query->candidates;
    query->count = query->candidates[1] ? 2 : 1;
    return true;
}

/// What query_select_along does for a crowd.
void lm_query_select_along(query_context *query, loam_vec3 start, loam_vec3 direction, double length, double radius);

/// Leaves, for the next question, the terrains that may lie within `radius` of a line. `length` counts in directions.
static inline void query_select_along(query_context *query, loam_vec3 start, loam_vec3 direction, double length,
                                      double radius)
{
    if (query->searched_list) {
        lm_query_select_along(query, start, direction, length, radius);
    }
}

static inline void query_select_at(query_context *query, loam_vec3 point)
{
    query_select_along(query, point, (loam_vec3){0, 0, 0}, 0, 0);
}

void lm_query_release(const query_context *query);

static inline void query_end(const query_context *query)
{
    if (query->retained) {
        lm_query_release(query);
    }
    reader_end(&query->scope);
}

/// Whether the reader may be what keeps memory from being freed.
static inline bool query_holds_memory(const query_context *query)
{
    return query->scope.has_loaded || query->scope.world->pager.retired_bytes > RETIRED_BEFORE_RENEWING;
}

/// Between two questions of a batch, begins anew if that frees memory. On failure there is nothing to end.
static inline bool query_refresh(query_context *query, loam_terrain handle)
{
    if (!query_holds_memory(query)) {
        return true;
    }
    query_end(query);
    return query_begin(query, query->scope.world, handle);
}

void lm_query_renew(query_context *query);

/// The same within one long question, such as a ray. Where it returns true the question's terrains are still valid,
/// but no chunk, slots or placement is.
static inline bool query_renew(query_context *query)
{
    const bool is_due = query->may_renew && query_holds_memory(query);
    if (is_due) {
        lm_query_renew(query);
    }
    return is_due;
}
