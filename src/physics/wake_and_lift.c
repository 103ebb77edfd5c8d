// Waking the bodies on ground that has changed, and lifting out those that the change has buried.
#include "base/maths/box.h"
#include "physics/attachment.h"

#include <assert.h>

/// Metres from a collider within which a body may be resting on it.
#define RESTING 0.1

/// Metres within which a floor or a roof is looked for.
#define DEEPEST 10000.0

static bool is_at(const loam_collider *collider, const mover *body)
{
    return boxes_touch(box_around(loam_to_local(&collider->transform, body->centre), body->radius + RESTING),
                       collider->box);
}

void lm_wake_movers(loam_bullet *physics, const loam_collider *collider)
{
    for (mover *body = physics->movers; body < physics->movers + physics->mover_count; body++) {
        if (body->is_dynamic && is_at(collider, body)) {
            lm_engine_wake(physics->engine, body->object);
        }
    }
}

static loam_vec3 centre_now(const mover *body)
{
    return vec3_add(body->centre, body->lifted);
}

// The height of a world point over a grid collider.
static double clearance_over(const loam_collider *collider, loam_vec3 point, bool *is_over_hole)
{
    assert(collider->shape == LOAM_COLLIDER_GRID);
    return lm_grid_clearance(&collider->grid, loam_to_local(&collider->transform, point), is_over_hole);
}

static void lift(loam_bullet *physics, mover *body, loam_vec3 offset)
{
    assert(body->is_dynamic);
    body->lifted = vec3_add(body->lifted, offset);
    lm_engine_shift(physics->engine, body->object, offset);
}

// Lifts a body over a terrain's new grid. It gets back all the clearance that it had over the old grid, so that a pile
// of bodies is lifted as a pile.
static void lift_over_grid(loam_bullet *physics, loam_terrain terrain, mover *body, double clearance)
{
    int32_t ids[MOST_NEAR];
    const int32_t count =
        loam_colliders_list_near(physics->colliders, (loam_interest){body->centre, RESTING}, ids, MOST_NEAR);
    for (int32_t i = 0; i < MIN(count, MOST_NEAR); i++) {
        const loam_collider *ground = loam_colliders_get(physics->colliders, ids[i]);
        const bool is_its_grid = ground->terrain.id == terrain.id && ground->shape == LOAM_COLLIDER_GRID;
        bool is_over_hole = false;
        const double left = is_its_grid ? clearance_over(ground, centre_now(body), &is_over_hole) : NAN;
        if (left < MIN(clearance, body->radius) && !is_over_hole && can_collide(body, &ground->physics)) {
            lift(physics, body, vec3_scale(ground->transform.y_axis, clearance - left));
            return;
        }
    }
}

// A point is in rock where the first surface over it faces upwards.
static void lift_out_of_rock(loam_bullet *physics, loam_terrain terrain, mover *body)
{
    const loam_hit roof = loam_cast_ray(physics->world, terrain, (loam_ray){centre_now(body), {0, 1, 0}, DEEPEST});
    if (roof.status == LOAM_EXACT && roof.normal.y > 0) {
        lift(physics, body, (loam_vec3){0, roof.distance + body->radius, 0});
    }
}

void lm_lift_from_volumes(loam_bullet *physics, mover *body, uint64_t since)
{
    for (const terrain_proxy *each = physics->proxies; each < physics->proxies + physics->proxy_count; each++) {
        if (each->is_volume && (since == 0 || each->revision > since) && body->is_dynamic &&
            can_collide(body, &each->physics)) {
            lift_out_of_rock(physics, each->terrain, body);
        }
    }
}

// Under a heightfield, only the old collider tells a body that has been buried from one that has gone through a hole.
void lm_lift_movers(loam_bullet *physics, const loam_collider *old)
{
    for (mover *body = physics->movers; body < physics->movers + physics->mover_count; body++) {
        bool is_over_hole;
        const bool can_lift = body->is_dynamic && old->shape == LOAM_COLLIDER_GRID;
        const double clearance = can_lift ? clearance_over(old, body->centre, &is_over_hole) : NAN;
        if (clearance > 0) {
            lift_over_grid(physics, old->terrain, body, clearance);
        } else if (old->parent.id && loam_terrain_exists(physics->world, old->parent) && body->is_dynamic &&
                   is_at(old, body) && can_collide(body, &old->physics)) {
            lift_out_of_rock(physics, old->parent, body);
        }
    }
}

// The body may have been placed by a coarse height query, or buried while it had no grid under it.
void lm_lift_released_mover(loam_bullet *physics, mover *body)
{
    const chunk_body *chunks[MOST_NEAR];
    const int32_t count = lm_chunk_bodies_near(physics, (loam_interest){body->centre, 0}, chunks);
    for (int32_t i = 0; i < count; i++) {
        const loam_collider *ground = chunks[i]->collider;
        const loam_vec3 up = ground->transform.y_axis;
        const loam_segment fall = {centre_now(body), vec3_add(centre_now(body), vec3_scale(up, -DEEPEST))};
        bool is_over_hole = false;
        loam_hit floor;
        const double clearance =
            ground->shape == LOAM_COLLIDER_GRID ? clearance_over(ground, centre_now(body), &is_over_hole) : NAN;
        if (clearance <= 0 && !is_over_hole && can_collide(body, &ground->physics) &&
            !lm_engine_cast(physics->engine, fall, true, &floor)) {
            lift(physics, body, vec3_scale(up, body->radius - clearance));
        }
    }
    lm_lift_from_volumes(physics, body, 0);
}
