// The state of a loam_bullet, which attaches a world to Bullet, and the steps of its update.
#pragma once

#include "base/error.h"
#include "physics/engine/engine.h"

enum {
    /// The most colliders that are examined round one point: enough for the corner of eight chunks in each of four
    /// terrains.
    MOST_NEAR = 32
};

/// A body that was added with loam_bullet_add_body.
typedef struct own_body {
    loam_body handle;
    btCollisionObject *object;
} own_body;

struct loam_bullet {
    const loam_world *world;
    const loam_allocator *allocator;
    loam_bullet_desc desc;
    engine *engine;
    loam_colliders *colliders;
    uint64_t colliders_revision; ///< The revision of the colliders that `chunks` matches.
    uint64_t world_revision;     ///< The world's revision at the last update.
    bool lacks_chunks;           ///< Memory ran out, so some colliders have no chunk body.
    loam_bullet_stats stats;

    chunk_body **chunks; ///< Indexed by collider id, with NULL for ids that are not in use.
    size_t chunk_count, chunk_capacity;
    terrain_proxy *proxies;
    size_t proxy_count, proxy_capacity;
    own_body *bodies; ///< Sorted by id.
    size_t body_count, body_capacity;
    uint32_t last_body;

    // Scratch space for an update.
    mover *movers;
    size_t mover_count, mover_capacity;
    loam_interest *interests;
    size_t interest_capacity;
    loam_collider_change *changes;
    size_t change_capacity;
};

static inline bool can_collide(const mover *body, const loam_physics *physics)
{
    return (body->group & physics->collision_mask) && (body->mask & physics->collision_group);
}

static inline bool physics_given(const loam_bullet *physics, loam_error *error)
{
    return physics || FAIL(error, LOAM_ERROR_ARGUMENT, "the loam_bullet is NULL");
}

/// Writes up to MOST_NEAR chunk bodies whose chunks a ball touches, leaving out those of capsules. Returns how many.
int32_t lm_chunk_bodies_near(const loam_bullet *physics, loam_interest ball, const chunk_body *chunks[MOST_NEAR]);

/// Gives each terrain that has physics a proxy, and removes all other proxies.
bool lm_proxies_refresh(loam_bullet *physics, loam_error *error);
void lm_proxies_clear(loam_bullet *physics);

/// Lifts the movers that were above the collider `old`, which has just been changed or dropped, and that its terrain
/// now buries.
void lm_lift_movers(loam_bullet *physics, const loam_collider *old);

/// Lifts a mover out of the rock of each voxel terrain that has changed after revision `since`, or of all for 0.
void lm_lift_from_volumes(loam_bullet *physics, mover *body, uint64_t since);

/// For a mover that was held until its ground had loaded: puts it on top of that ground, if it would otherwise fall for
/// ever.
void lm_lift_released_mover(loam_bullet *physics, mover *body);

/// Wakes the movers that touch a collider's box.
void lm_wake_movers(loam_bullet *physics, const loam_collider *collider);
