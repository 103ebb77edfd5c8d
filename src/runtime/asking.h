// What all queries share: a reader, the terrains that a handle stands for, and the logging of failures.
#pragma once

#include <loam/query.h>

#include "base/error.h"
#include "terrain/terrain.h"

enum {
    /// A batch ends its reader after this many questions at most, so that evicted ground can be freed.
    QUESTIONS_PER_READER = 256,
    /// A query lets go of its reader when this much is waiting to be freed.
    RETIRED_BEFORE_RENEWING = 1 << 20,
    /// Of more terrains than this, a question goes only to those that it comes near.
    FEW_TERRAINS = 4,
    MOST_NEAR_TERRAINS = 128
};

typedef struct asking {
    reader scope;
    terrain *const *terrains;
    int32_t count;
    bool is_whole_world;
    bool may_renew;                      ///< The question keeps no chunk or placement across asking_renew.
    terrain **retained;                  ///< NULL, or `terrains` once it holds a reference to each.
    const terrain_list *crowd;           ///< The whole world, where it has more than a few terrains.
    terrain *family[MOST_NEAR_TERRAINS]; ///< One terrain and its caves, or those of the crowd that are near.
    loam_error error;
} asking;

/// Logs the error, and gives the status for it.
static inline loam_status asking_failed(const asking *ask)
{
    lm_world_report(ask->scope.world, &ask->error);
    return LOAM_FAILED;
}

/// Fails for ground that a reader which never waits has asked for. The log is not told of that.
static inline bool still_pending(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_PENDING, "the ground is not in memory yet");
}

/// On failure, which it logs, there is nothing to end.
static inline bool asking_begin(asking *ask, const loam_world *world, loam_terrain handle)
{
    if (!world) {
        return false;
    }
    ask->scope = reader_begin(world);
    ask->scope.never_waits = world->streamer.never_waits;
    ask->crowd = NULL;
    ask->may_renew = false;
    ask->retained = NULL;
    ask->is_whole_world = handle.id == LOAM_WHOLE_WORLD.id;
    if (ask->is_whole_world) {
        const terrain_list *list = world->terrains;
        ask->terrains = list->items;
        ask->count = list->count;
        ask->crowd = list->count > FEW_TERRAINS ? list : NULL;
        return true;
    }
    terrain *land = lm_world_find(world, handle, &ask->error);
    if (!land) {
        asking_failed(ask);
        reader_end(&ask->scope);
        return false;
    }
    const uint32_t caves_id = land->caves_id;
    ask->family[0] = land;
    ask->family[1] = caves_id ? lm_world_find(world, (loam_terrain){caves_id}, NULL) : NULL;
    ask->terrains = ask->family;
    ask->count = ask->family[1] ? 2 : 1;
    return true;
}

/// What asking_along does for a crowd.
void lm_ask_along(asking *ask, loam_vec3 start, loam_vec3 direction, double length, double radius);

/// Leaves, for the next question, the terrains that may lie within `radius` of a line. `length` counts in directions.
static inline void asking_along(asking *ask, loam_vec3 start, loam_vec3 direction, double length, double radius)
{
    if (ask->crowd) {
        lm_ask_along(ask, start, direction, length, radius);
    }
}

static inline void asking_at(asking *ask, loam_vec3 point)
{
    asking_along(ask, point, (loam_vec3){0, 0, 0}, 0, 0);
}

void lm_ask_release(const asking *ask);

static inline void asking_end(const asking *ask)
{
    if (ask->retained) {
        lm_ask_release(ask);
    }
    reader_end(&ask->scope);
}

/// Whether the reader may be what keeps memory from being freed.
static inline bool asking_holds_memory(const asking *ask)
{
    return ask->scope.has_loaded || ask->scope.world->pager.retired_bytes > RETIRED_BEFORE_RENEWING;
}

/// Between two questions of a batch, begins anew if that frees memory. On failure there is nothing to end.
static inline bool asking_refresh(asking *ask, loam_terrain handle)
{
    if (!asking_holds_memory(ask)) {
        return true;
    }
    asking_end(ask);
    return asking_begin(ask, ask->scope.world, handle);
}

void lm_ask_renew(asking *ask);

/// The same within one long question, such as a ray. Where it returns true the question's terrains are still valid,
/// but no chunk, slots or placement is.
static inline bool asking_renew(asking *ask)
{
    const bool is_due = ask->may_renew && asking_holds_memory(ask);
    if (is_due) {
        lm_ask_renew(ask);
    }
    return is_due;
}
