// Balls and crates, dropped to try the ground. They are no part of the world, and are neither saved nor undone.
#include "editor.h"

#ifdef EDITOR_HAS_BULLET

#include "vectors.h"

#include <string.h>

/// Metres from the first body beyond which Bullet's floats are too coarse, so a new drop starts afresh.
#define FARTHEST_DROP 4000.0

/// Metres under all ground at which a body is lost.
#define ABYSS 200.0

bool bodies_are_available(void)
{
    return true;
}

void bodies_clear(editor *ed)
{
    loam_bullet_destroy(ed->bodies.physics);
    ed->bodies.physics = NULL;
    ed->bodies.count = 0;
    ed->bodies.version++;
}

static void remove_body(body_list *list, int32_t index)
{
    loam_bullet_remove_body(list->physics, list->items[index].handle, NULL);
    memmove(list->items + index, list->items + index + 1, (size_t)(--list->count - index) * sizeof *list->items);
    list->version++;
}

static bool turn_physics_on(editor *ed, loam_terrain ground, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_terrain_get_info(ed->world, ground, &info, NULL);
    const loam_terrain terrain = info.parent.id ? info.parent : ground;
    loam_properties properties = loam_properties_defaults();
    if (!loam_terrain_get_properties(ed->world, terrain, &properties, error)) {
        return false;
    }
    if (properties.physics.enabled) {
        return true;
    }
    properties.physics.enabled = true;
    if (!editor_take_turn(ed) || !loam_terrain_set_properties(ed->world, terrain, &properties, error)) {
        return false;
    }
    editor_say(ed, LOAM_LOG_NOTE, line_of("Turned physics on for %s.", editor_label(ed, terrain).text).text);
    return true;
}

static bool attach_near(editor *ed, loam_vec3 point, loam_error *error)
{
    body_list *list = &ed->bodies;
    if (!list->physics || distance_between(list->origin, point) > FARTHEST_DROP) {
        bodies_clear(ed);
        loam_bullet_desc desc = loam_bullet_defaults();
        desc.origin = list->origin = point;
        desc.far_rays = false;
        list->physics = loam_bullet_create(ed->world, &desc, error);
    }
    return list->physics != NULL;
}

// It is large enough to be seen from where the user is, and starts clear of a cave's roof and of the bodies before it.
static loam_body_desc body_over(const editor *ed, loam_body_shape shape, loam_hit ground)
{
    const double size = clamp(ground.distance / 30, 0.8, 20);
    const double turn = 2.4 * (double)ed->bodies.drops;
    const loam_vec3 up = {0, 1, 0}, start = moved(ground.point, ground.normal, 0.9 * size);
    const loam_hit roof = loam_cast_ray(ed->world, LOAM_WHOLE_WORLD, (loam_ray){start, up, 5 * size});
    loam_body_desc desc = loam_body_defaults();
    desc.shape = shape;
    desc.size = (loam_vec3){size, size, size};
    desc.mass = 50 * size * size * size;
    desc.position = moved(start, up, loam_has_ground(roof.status) ? fmax(roof.distance - size, 0) : 3 * size);
    desc.velocity = (loam_vec3){0.3 * cos(turn), 0, 0.3 * sin(turn)};
    desc.spin = (loam_vec3){40 * sin(turn), 30, 40 * cos(turn)};
    desc.restitution = shape == LOAM_BODY_BALL ? 1 : 0.3;
    return desc;
}

void bodies_drop(editor *ed, loam_body_shape shape)
{
    body_list *list = &ed->bodies;
    const spot place = ed->bench.is_pointing ? ed->bench.pointer : (spot){0.5, 0.5};
    const loam_hit ground = loam_cast_ray(ed->world, LOAM_WHOLE_WORLD, viewer_ray(&ed->viewer, place));
    if (editor_is_busy(ed)) {
        return;
    }
    if (!loam_has_ground(ground.status)) {
        editor_say(ed, LOAM_LOG_WARNING, "Point at the ground to drop something on it.");
        return;
    }
    loam_error error;
    const loam_body_desc desc = body_over(ed, shape, ground);
    const bool is_ready = turn_physics_on(ed, ground.terrain, &error) && attach_near(ed, ground.point, &error);
    const loam_body made = is_ready ? loam_bullet_add_body(list->physics, &desc, &error) : (loam_body){0};
    if (!made.id) {
        editor_say(ed, LOAM_LOG_ERROR, error.message);
        return;
    }
    if (list->count == MOST_BODIES) {
        remove_body(list, 0);
    }
    list->items[list->count++] =
        (dropped_body){made, shape, desc.size.x, loam_bullet_get_body(list->physics, made).transform};
    list->drops++;
    list->version++;
}

static double lowest_ground(const editor *ed)
{
    loam_terrain terrains[256];
    const int32_t count = loam_terrain_list(ed->world, terrains, COUNT_OF(terrains));
    double lowest = ed->bodies.origin.y;
    for (int32_t i = 0; i < count && i < COUNT_OF(terrains); i++) {
        loam_terrain_info info = loam_terrain_info_defaults();
        loam_terrain_get_info(ed->world, terrains[i], &info, NULL);
        lowest = fmin(lowest, info.bounds.min.y);
    }
    return fmax(lowest, ed->bodies.origin.y - FARTHEST_DROP);
}

bool bodies_update(editor *ed, double seconds)
{
    body_list *list = &ed->bodies;
    if (list->count == 0) {
        return false;
    }
    loam_error error;
    if (!loam_bullet_step(list->physics, NULL, 0, seconds, &error)) {
        editor_say(ed, LOAM_LOG_ERROR, error.message);
    }
    const double bottom = lowest_ground(ed) - ABYSS;
    bool is_moving = false;
    for (int32_t i = list->count - 1; i >= 0; i--) {
        const loam_body_state state = loam_bullet_get_body(list->physics, list->items[i].handle);
        is_moving = is_moving || state.status != LOAM_BODY_ASLEEP;
        list->items[i].transform = state.transform;
        if (state.transform.position.y < bottom) {
            remove_body(list, i);
        }
    }
    list->version += is_moving;
    return is_moving;
}

#else

bool bodies_are_available(void)
{
    return false;
}

void bodies_clear(editor *ed)
{
    (void)ed;
}

void bodies_drop(editor *ed, loam_body_shape shape)
{
    (void)shape;
    editor_say(ed, LOAM_LOG_NOTE, "Balls and crates need Bullet, which this editor was built without.");
}

bool bodies_update(editor *ed, double seconds)
{
    (void)ed;
    (void)seconds;
    return false;
}

#endif
