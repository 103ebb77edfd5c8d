// The insides of a loam_bullet.
#pragma once

#include "physics/engine.h"

enum {
    /// Colliders that are looked at round one point: enough for the corner of eight chunks in each of four terrains.
    MOST_NEAR = 32
};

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
    uint64_t colliders_revision; ///< That the pieces are of.
    uint64_t world_revision;     ///< At the last update.
    bool lacks_pieces;           ///< Memory ran out, so some colliders have none.
    loam_bullet_stats stats;

    piece **pieces; ///< By their colliders' ids.
    size_t piece_count, piece_capacity;
    backdrop *backdrops;
    size_t backdrop_count, backdrop_capacity;
    own_body *bodies; ///< Sorted by id.
    size_t body_count, body_capacity;
    uint32_t last_body;

    // Room for an update's work.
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

bool lm_bullet_given(const loam_bullet *physics, loam_error *error);

/// Writes up to MOST_NEAR pieces of ground, and no capsules, whose chunks a ball touches. Returns how many.
int32_t lm_pieces_near(const loam_bullet *physics, loam_interest ball, const piece *pieces[MOST_NEAR]);

/// Gives each terrain that has physics a backdrop, and takes away the others.
bool lm_backdrops_refresh(loam_bullet *physics, loam_error *error);
void lm_backdrops_clear(loam_bullet *physics);

/// Lifts the movers that were above `old`, which has just been changed or dropped, and that its terrain now buries.
void lm_lift_movers(loam_bullet *physics, const loam_collider *old);

/// Lifts a mover out of the rock of the volumes that have changed after a revision; with 0, of all.
void lm_lift_from_volumes(loam_bullet *physics, mover *body, uint64_t since);

/// Puts a mover that has been held on top of the ground that has now come, if it would otherwise fall for ever.
void lm_unearth_mover(loam_bullet *physics, mover *body);

/// Wakes the movers that touch a collider's box.
void lm_wake_movers(loam_bullet *physics, const loam_collider *collider);
