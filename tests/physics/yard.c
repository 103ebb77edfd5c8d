#include "physics/yard.h"

#include "base/maths/maths.h"

#include <stdio.h>

yard yard_on(loam_world *world, loam_terrain land)
{
    loam_error error;
    loam_bullet_desc desc = loam_bullet_defaults();
    desc.far_rays = false;
    set_by_key(world, land, "physics.enabled", "true");
    const yard made = {.world = world, .land = land, .physics = loam_bullet_create(world, &desc, &error)};
    assert_done(made.physics, &error);
    return made;
}

yard yard_on_field(plain_field field)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain land = plain_add(world, &field);
    plain_free(&field);
    return yard_on(world, land);
}

yard yard_on_hills(double size)
{
    loam_error error;
    loam_world *world = world_with_budget(0);
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){size, size};
    desc.cell = 1;
    desc.height = size / 8;
    const loam_terrain land = loam_generate(world, &desc, &error);
    assert_done(land.id, &error);
    set_by_key(world, land, "physics.scatter", "false");
    return yard_on(world, land);
}

void yard_close(yard *at)
{
    loam_bullet_destroy(at->physics);
    loam_world_destroy(at->world);
}

void yard_watch(yard *at, loam_vec3 position, double radius)
{
    loam_error error;
    at->viewer = (loam_interest){position, radius};
    at->viewer_count = 1;
    assert_done(loam_bullet_update(at->physics, &at->viewer, 1, &error), &error);
}

void yard_run(yard *at, int steps)
{
    loam_error error;
    for (int i = 0; i < steps; i++) {
        assert_done(loam_bullet_step(at->physics, &at->viewer, at->viewer_count, 1.0 / 60, &error), &error);
    }
}

loam_body yard_drop(yard *at, loam_body_shape shape, loam_vec3 position, loam_vec3 velocity)
{
    loam_error error;
    loam_body_desc desc = loam_body_defaults();
    desc.shape = shape;
    desc.size.y = shape == LOAM_BODY_CAPSULE ? 1.8 : 1;
    desc.position = position;
    desc.velocity = velocity;
    const loam_body body = loam_bullet_add_body(at->physics, &desc, &error);
    assert_done(body.id, &error);
    return body;
}

loam_vec3 yard_position(const yard *at, loam_body body)
{
    return loam_bullet_get_body(at->physics, body).transform.position;
}

loam_body_status yard_status(const yard *at, loam_body body)
{
    return loam_bullet_get_body(at->physics, body).status;
}

void yard_edit(yard *at, const char *format, ...)
{
    char script[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(script, sizeof script, format, arguments);
    va_end(arguments);
    for (char *quote = script; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    loam_error error;
    loam_batch *batch = loam_batch_create(at->world, &error);
    assert_done(loam_batch_add_json(batch, at->land, true, script, &error) && loam_batch_apply(batch, &error), &error);
    loam_batch_destroy(batch);
}

bool assert_same_hit(const yard *at, loam_ray ray)
{
    const loam_hit ours = loam_cast_ray(at->world, LOAM_WHOLE_WORLD, ray);
    const loam_hit bullets = loam_bullet_cast_ray(at->physics, ray, NULL);
    assert_int_equal(bullets.status, ours.status);
    assert_int_equal(bullets.terrain.id, ours.terrain.id);
    if (ours.status == LOAM_EXACT) {
        assert_near(vec3_length(vec3_subtract(bullets.point, ours.point)), 0, 0.001);
    }
    return ours.status == LOAM_EXACT;
}
