// What every query starts with: an epoch reader that keeps chunks from being freed under it, the list of terrains that
// its handle stands for, and a place for its error.
//
// A query calls query_begin, may narrow the list with query_select_along, reads the terrains and calls query_end.
// Evicted chunks cannot be freed while a reader lasts, so batches and long rays restart theirs with query_refresh and
// query_renew.
#pragma once

#include <loam/query.h>

#include "base/error.h"
#include "world/terrain.h"

enum {
    /// A batch ends its reader after at most this many queries, so that evicted chunks can be freed.
    QUERIES_PER_READER = 256,
    /// A query restarts its reader when this many bytes are waiting to be freed.
    RETIRED_BEFORE_RENEWING = 1 << 20,
    /// In a world with more terrains than this, a query first selects the candidates that it comes near.
    FEW_TERRAINS = 4,
    MOST_NEAR_TERRAINS = 128
};

typedef struct query_context {
    reader scope;
    terrain *const *terrains;
    int32_t count;
    bool is_whole_world;
    /// Set by a query that holds no chunk or placement across its calls of query_renew.
    bool may_renew;
    /// Equals `terrains` once the query holds a reference to each of them. NULL until then.
    terrain **retained;
    /// The list to select candidates from: set for the whole world, if that has more than FEW_TERRAINS.
    const terrain_list *searched_list;
    /// Storage for `terrains`: one terrain and its child, or the candidates that were selected.
    terrain *candidates[MOST_NEAR_TERRAINS];
    loam_error error;
} query_context;

/// Logs the query's error, and returns LOAM_FAILED.
static inline loam_status query_failed(const query_context *query)
{
    lm_world_report(query->scope.world, &query->error);
    return LOAM_FAILED;
}

/// Fails with LOAM_ERROR_PENDING, for a query that never waits and needs ground that is not in memory. That error is
/// never logged.
static inline bool fail_pending(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_PENDING, "the ground is not in memory yet");
}

/// Begins a reader and finds the terrains of `handle`. A failure is logged, and query_end must then not be called.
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

/// The slow path of query_select_along, for a world with many terrains.
void lm_query_select_along(query_context *query, loam_vec3 start, loam_vec3 direction, double length, double radius);

/// Broad phase: narrows `terrains` to the candidates that may lie within `radius` of the segment from `start` to `start
/// + length * direction`, seen from above.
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

/// Drops the references that lm_query_renew took. Only query_end calls it.
void lm_query_release(const query_context *query);

static inline void query_end(const query_context *query)
{
    if (query->retained) {
        lm_query_release(query);
    }
    reader_end(&query->scope);
}

/// Whether this query's reader may be keeping evicted chunks from being freed.
static inline bool query_holds_memory(const query_context *query)
{
    return query->scope.has_loaded || query->scope.world->pager.retired_bytes > RETIRED_BEFORE_RENEWING;
}

/// Between two queries of a batch, ends the context and begins it again if that lets memory be freed. On failure
/// query_end must not be called.
static inline bool query_refresh(query_context *query, loam_terrain handle)
{
    if (!query_holds_memory(query)) {
        return true;
    }
    query_end(query);
    return query_begin(query, query->scope.world, handle);
}

/// The slow path of query_renew.
void lm_query_renew(query_context *query);

/// Like query_refresh, but in the middle of one long query such as a ray. After it returns true the query's terrains
/// are still valid, but pointers to chunks, region slots and placements are not.
static inline bool query_renew(query_context *query)
{
    const bool is_due = query->may_renew && query_holds_memory(query);
    if (is_due) {
        lm_query_renew(query);
    }
    return is_due;
}
