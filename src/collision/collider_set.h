// A set of colliders follows each terrain, and keeps a site for every chunk that an interest is near.
#pragma once

#include "base/maths/rect_tree.h"
#include "collision/collider_pool.h"
#include "collision/kind_colliders.h"
#include "world/chunk/key_map.h"

typedef struct site {
    loam_chunk_key place;
    int32_t ground, scatter; ///< Ids.
    uint64_t last_wanted;    ///< The number of an update.
    bool is_current;
    bool is_blank; ///< Above level 0 a site has no colliders, and only says whether those beneath it may.
    // What it was last compared with: the terrain's revision and settings, and its chunk and surroundings.
    uint64_t revision, settings, stamp;
} site;

typedef struct follower {
    collider_source source;
    key_map *sites;
} follower;

struct loam_colliders {
    const loam_world *world;
    const loam_allocator *allocator;
    loam_colliders_desc desc;
    collider_ledger ledger;
    follower *followers;
    size_t follower_count, follower_capacity;
    rect_tree solid; ///< The extents of the followers that have physics.
    size_t solid_capacity;
    bool is_following; ///< They are those of `world_revision`.
    uint64_t world_revision;
    uint64_t updates;
    int32_t wanted_count; ///< In this update.
};

static inline bool is_ball(loam_interest ball)
{
    return vec3_is_finite(ball.position) && ball.radius >= 0;
}

/// A rect_test for a loam_interest.
static inline bool meets_ball(const void *context, const loam_rect *bounds)
{
    const loam_interest *ball = context;
    const loam_vec2 place = {ball->position.x, ball->position.z};
    const loam_rect area = rect_widened((loam_rect){place, place}, ball->radius);
    return rect_meets(&area, bounds);
}

// A walk's box has up to twice the places of its ball, and this allows for its slack too.
static inline bool is_too_wide(const loam_colliders *set, const place_walk *walk)
{
    return walk->most > 4.0 * set->desc.max_chunks + 64;
}

static inline bool site_is_current(const follower *land, const site *found)
{
    return found && found->is_current && found->revision == land->source.info.revision;
}
