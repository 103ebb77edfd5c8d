#include "model/physics/bodies.h"

#ifdef EDITOR_HAS_BULLET

#include "model/common/array.h"
#include "model/common/vectors.h"

#include <assert.h>
#include <string.h>

/// Bullet's floats are too coarse beyond this many metres from the origin, so a drop there starts a new simulation.
#define FARTHEST_DROP 4000.0

/// A body that has fallen this many metres below the lowest ground is removed.
#define KILL_DEPTH 200.0

bool bodies_are_available(void)
{
    return true;
}

void bodies_clear(body_list *bodies)
{
    loam_bullet_destroy(bodies->physics);
    bodies->physics = NULL;
    bodies->count = 0;
    bodies->version++;
}

static void remove_body(body_list *bodies, int32_t index)
{
    assert(index >= 0 && index < bodies->count);
    loam_bullet_remove_body(bodies->physics, bodies->items[index].handle, NULL);
    memmove(bodies->items + index, bodies->items + index + 1,
            (size_t)(--bodies->count - index) * sizeof *bodies->items);
    bodies->version++;
}

static bool turn_physics_on(body_list *bodies, loam_terrain ground, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_terrain_get_info(bodies->document->world, ground, &info, NULL);
    const loam_terrain terrain = info.parent.id ? info.parent : ground;
    loam_properties properties = loam_properties_defaults();
    if (!loam_terrain_get_properties(bodies->document->world, terrain, &properties, error)) {
        return false;
    }
    if (properties.physics.enabled) {
        return true;
    }
    properties.physics.enabled = true;
    if (!tasks_claim_world(bodies->tasks) ||
        !loam_terrain_set_properties(bodies->document->world, terrain, &properties, error)) {
        return false;
    }
    messages_post(bodies->messages, LOAM_LOG_NOTE, "Turned physics on for %s.",
                  document_terrain_label(bodies->document, terrain).text);
    return true;
}

static bool start_physics_near(body_list *bodies, loam_vec3 point, loam_error *error)
{
    if (!bodies->physics || distance_between(bodies->origin, point) > FARTHEST_DROP) {
        bodies_clear(bodies);
        loam_bullet_desc desc = loam_bullet_defaults();
        desc.origin = bodies->origin = point;
        desc.far_rays = false;
        bodies->physics = loam_bullet_create(bodies->document->world, &desc, error);
    }
    return bodies->physics != NULL;
}

// A body that is large enough to be seen from the camera, and that starts below the roof of a cave. Each one drifts in
// another direction, so that repeated drops do not stack.
static loam_body_desc body_over(const body_list *bodies, loam_body_shape shape, loam_hit ground)
{
    const double size = clamp(ground.distance / 30, 0.8, 20);
    const double turn = 2.4 * (double)bodies->drops;
    const loam_vec3 up = {0, 1, 0}, start = add_scaled(ground.point, ground.normal, 0.9 * size);
    const loam_hit roof = loam_cast_ray(bodies->document->world, LOAM_WHOLE_WORLD, (loam_ray){start, up, 5 * size});
    loam_body_desc desc = loam_body_defaults();
    desc.shape = shape;
    desc.size = (loam_vec3){size, size, size};
    desc.mass = 50 * size * size * size;
    desc.position = add_scaled(start, up, loam_has_ground(roof.status) ? fmax(roof.distance - size, 0) : 3 * size);
    desc.velocity = (loam_vec3){0.3 * cos(turn), 0, 0.3 * sin(turn)};
    desc.spin = (loam_vec3){40 * sin(turn), 30, 40 * cos(turn)};
    desc.restitution = shape == LOAM_BODY_BALL ? 1 : 0.3;
    return desc;
}

void bodies_drop(body_list *bodies, loam_body_shape shape)
{
    const viewport_point place = bodies->pointer->is_in_viewport ? bodies->pointer->place : (viewport_point){0.5, 0.5};
    const loam_hit ground = loam_cast_ray(bodies->document->world, LOAM_WHOLE_WORLD, viewer_ray(bodies->viewer, place));
    if (tasks_are_busy(bodies->tasks)) {
        return;
    }
    if (!loam_has_ground(ground.status)) {
        messages_post(bodies->messages, LOAM_LOG_WARNING, "Point at the ground to drop something on it.");
        return;
    }
    loam_error error;
    const loam_body_desc desc = body_over(bodies, shape, ground);
    const bool is_ready =
        turn_physics_on(bodies, ground.terrain, &error) && start_physics_near(bodies, ground.point, &error);
    const loam_body made = is_ready ? loam_bullet_add_body(bodies->physics, &desc, &error) : (loam_body){0};
    if (!made.id) {
        messages_post_error(bodies->messages, &error);
        return;
    }
    if (bodies->count == MOST_BODIES) {
        remove_body(bodies, 0);
    }
    bodies->items[bodies->count++] =
        (dropped_body){made, shape, desc.size.x, loam_bullet_get_body(bodies->physics, made).transform};
    bodies->drops++;
    bodies->version++;
}

static double lowest_ground(const body_list *bodies)
{
    loam_terrain terrains[256];
    const int32_t count = loam_terrain_list(bodies->document->world, terrains, COUNT_OF(terrains));
    double lowest = bodies->origin.y;
    for (int32_t i = 0; i < count && i < COUNT_OF(terrains); i++) {
        loam_terrain_info info = loam_terrain_info_defaults();
        loam_terrain_get_info(bodies->document->world, terrains[i], &info, NULL);
        lowest = fmin(lowest, info.bounds.min.y);
    }
    return fmax(lowest, bodies->origin.y - FARTHEST_DROP);
}

bool bodies_update(body_list *bodies, double seconds)
{
    if (bodies->count == 0) {
        return false;
    }
    loam_error error;
    if (!loam_bullet_step(bodies->physics, NULL, 0, seconds, &error)) {
        messages_post_error(bodies->messages, &error);
    }
    const double bottom = lowest_ground(bodies) - KILL_DEPTH;
    bool is_moving = false;
    for (int32_t i = bodies->count - 1; i >= 0; i--) {
        const loam_body_state state = loam_bullet_get_body(bodies->physics, bodies->items[i].handle);
        is_moving = is_moving || state.status != LOAM_BODY_ASLEEP;
        bodies->items[i].transform = state.transform;
        if (state.transform.position.y < bottom) {
            remove_body(bodies, i);
        }
    }
    bodies->version += is_moving;
    return is_moving;
}

#else

bool bodies_are_available(void)
{
    return false;
}

void bodies_clear(body_list *bodies)
{
    (void)bodies;
}

void bodies_drop(body_list *bodies, loam_body_shape shape)
{
    (void)shape;
    messages_post(bodies->messages, LOAM_LOG_NOTE,
                  "Balls and crates need Bullet, which this editor was built without.");
}

bool bodies_update(body_list *bodies, double seconds)
{
    (void)bodies;
    (void)seconds;
    return false;
}

#endif
