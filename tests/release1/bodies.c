// Balls rest on level ground until a crater is dug between them. They wake, and roll in.
#include <loam/bullet.h>
#include <loam/loam.h>

#include <math.h>
#include <stdio.h>

#define BALLS 12

static bool run(loam_bullet *physics, int seconds, loam_error *error)
{
    for (int frame = 0; frame < 60 * seconds; frame++) {
        if (!loam_bullet_step(physics, NULL, 0, 1.0 / 60, error)) {
            return false;
        }
    }
    return true;
}

static bool play(loam_world *world, loam_bullet *physics, loam_error *error)
{
    loam_properties properties = loam_properties_defaults();
    properties.physics.enabled = true;
    loam_heightfield_desc field = loam_heightfield_defaults();
    field.samples = (loam_extent){1025, 1025};
    field.properties = &properties;
    const loam_terrain land = loam_heightfield_create(world, &field, error);

    loam_body balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        loam_body_desc ball = loam_body_defaults();
        ball.position = (loam_vec3){7 * cos(i * 0.52), 3, 7 * sin(i * 0.52)};
        balls[i] = loam_bullet_add_body(physics, &ball, error);
    }
    if (!land.id || !run(physics, 5, error)) {
        return false;
    }
    const loam_bullet_stats stats = loam_bullet_get_stats(physics);
    printf("%d balls sleep on %d of the terrain's 256 chunks.\n", stats.asleep, stats.colliders);

    loam_lower_tool crater = loam_lower_tool_defaults();
    crater.amount = 5;
    if (!loam_apply_lower(world, land, loam_brush(0, 0, 12), &crater, error) || !run(physics, 20, error)) {
        return false;
    }
    int inside = 0;
    for (int i = 0; i < BALLS; i++) {
        const double y = loam_bullet_get_body(physics, balls[i]).transform.position.y;
        inside += y > -5 && y < -3;
    }
    printf("%d of %d balls lie in the crater.\n", inside, BALLS);
    return true;
}

int main(void)
{
    loam_error error;
    loam_world *world = loam_world_create(NULL, &error);
    // A game with its own btDiscreteDynamicsWorld gives that in the desc, and calls loam_bullet_update before its
    // steps.
    loam_bullet *physics = world ? loam_bullet_create(world, NULL, &error) : NULL;
    const bool done = physics && play(world, physics, &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    loam_bullet_destroy(physics);
    loam_world_destroy(world);
    return done ? 0 : 1;
}
