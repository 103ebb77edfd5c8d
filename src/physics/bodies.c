// Simple rigid bodies and rays, for programs written in C, which cannot call Bullet themselves.
#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"
#include "physics/attachment.h"

#include <stdlib.h>

#define FARTHEST 1e13
#define FASTEST 1e6

static const char *const shapes[] = {"ball", "box", "capsule", NULL};

static const loam_field fields[] = {
    {CHOICE_FIELD(loam_body_desc, shape, shapes), .help = "What it is"},
    {NUMBER_FIELD(loam_body_desc, size, 0.01, 1000), .initial = {1, 1, 1}, .unit = "m", .help = "From side to side"},
    {NUMBER_FIELD(loam_body_desc, position, -FARTHEST, FARTHEST), .unit = "m", .help = "Of its centre"},
    {NUMBER_FIELD(loam_body_desc, velocity, -FASTEST, FASTEST), .unit = "m/s", .help = "At the start"},
    {NUMBER_FIELD(loam_body_desc, spin, -FASTEST, FASTEST), .unit = "degrees/s", .help = "At the start"},
    {NUMBER_FIELD(loam_body_desc, mass, 1e-6, 1e12), .initial = {10}, .unit = "kg", .help = "How heavy it is"},
    {NUMBER_FIELD(loam_body_desc, friction, 0, 10), .initial = {0.8}, .help = "From 0, like ice, to about 1"},
    {NUMBER_FIELD(loam_body_desc, restitution, 0, 1), .initial = {0.5}, .help = "How much it bounces"},
    {NUMBER_FIELD(loam_body_desc, spin_damping, 0, 1), .initial = {0.3}, .help = "Share of its spin lost each second"},
};
static const loam_fields table = OPTIONS_TABLE(loam_body_desc, fields);

void loam_body_desc_init(loam_body_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

loam_body loam_bullet_add_body(loam_bullet *physics, const loam_body_desc *desc, loam_error *error)
{
    loam_body_desc full;
    if (!physics_given(physics, error) || !lm_options_accept(&table, desc, &full, "loam_body_defaults", error)) {
        return (loam_body){0};
    }
    own_body *bodies = lm_reserve(physics->allocator, physics->bodies, &physics->body_capacity, physics->body_count + 1,
                                  sizeof *bodies, error);
    if (!bodies) {
        return (loam_body){0};
    }
    const loam_body handle = {++physics->last_body};
    physics->bodies = bodies;
    bodies[physics->body_count++] = (own_body){handle, lm_engine_add_body(physics->engine, &full, handle)};
    return handle;
}

// Also compares an own_body, whose first member is its handle.
static int compare_handles(const void *first, const void *second)
{
    const uint32_t a = ((const loam_body *)first)->id, b = ((const loam_body *)second)->id;
    return (a > b) - (a < b);
}

static own_body *find(const loam_bullet *physics, loam_body body, loam_error *error)
{
    if (!physics_given(physics, error)) {
        return NULL;
    }
    own_body *found = physics->body_count > 0
                          ? bsearch(&body, physics->bodies, physics->body_count, sizeof *found, compare_handles)
                          : NULL;
    if (!found) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "there is no body %u; it may have been removed", body.id);
    }
    return found;
}

bool loam_bullet_remove_body(loam_bullet *physics, loam_body body, loam_error *error)
{
    own_body *found = find(physics, body, error);
    if (found) {
        lm_engine_remove(physics->engine, found->object);
        memmove(found, found + 1, (size_t)(physics->bodies + --physics->body_count - found) * sizeof *found);
    }
    return found != NULL;
}

bool loam_bullet_place_body(loam_bullet *physics, loam_body body, loam_vec3 position, loam_vec3 velocity,
                            loam_error *error)
{
    loam_body_desc checked = loam_body_defaults();
    checked.position = position;
    checked.velocity = velocity;
    const own_body *found = find(physics, body, error);
    if (!found || !loam_fields_check(&table, &checked, error)) {
        return false;
    }
    lm_engine_place(physics->engine, found->object, position, velocity);
    return true;
}

loam_body_state loam_bullet_get_body(const loam_bullet *physics, loam_body body)
{
    const own_body *found = find(physics, body, NULL);
    return found ? lm_engine_get_state(physics->engine, found->object) : (loam_body_state){.status = LOAM_BODY_GONE};
}

loam_hit loam_bullet_cast_ray(const loam_bullet *physics, loam_ray ray, loam_body *body)
{
    loam_hit hit = {.status = LOAM_FAILED, .distance = NAN, .point = {NAN, NAN, NAN}, .normal = {NAN, NAN, NAN}};
    const loam_vec3 end = vec3_add(ray.origin, vec3_scale(vec3_normalise(ray.direction), ray.max_distance));
    const btCollisionObject *met = NULL;
    if (physics && ray.max_distance > 0 && vec3_length(ray.origin) < FARTHEST && vec3_length(end) < FARTHEST) {
        met = lm_engine_cast(physics->engine, (loam_segment){ray.origin, end}, false, &hit);
        hit.status = met ? LOAM_EXACT : LOAM_NO_GROUND;
        hit.terrain = lm_engine_terrain_of(physics->engine, met);
        hit.distance = vec3_length(vec3_subtract(hit.point, ray.origin));
    }
    if (body) {
        *body = met ? lm_engine_body_of(physics->engine, met) : (loam_body){0};
    }
    return hit;
}
