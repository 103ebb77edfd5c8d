// Bodies on a heightfield: resting, rolling, and following changes to the ground.
#include "base/maths/maths.h"
#include "physics/yard.h"

static const loam_vec3 still = {0, 0, 0};

static loam_body settle(yard *at, loam_body_shape shape, double x, double z)
{
    const loam_body body = yard_drop(at, shape, loam_drop(at->world, at->land, x, z, 1), still);
    yard_run(at, 300);
    assert_int_equal(yard_status(at, body), LOAM_BODY_ASLEEP);
    return body;
}

TEST(bodies_come_to_rest_on_the_ground_and_keep_only_the_chunks_under_them)
{
    yard at = yard_on_field(plain_level(513, 513));
    assert_near(yard_position(&at, settle(&at, LOAM_BODY_BALL, 30, 30)).y, 0.5, 0.005);
    assert_near(yard_position(&at, settle(&at, LOAM_BODY_BOX, 128, 128)).y, 0.5, 0.005);
    assert_near(yard_position(&at, settle(&at, LOAM_BODY_CAPSULE, 400, 400)).y, 0.9, 0.005);
    assert_int_equal(loam_bullet_get_stats(at.physics).colliders, 6);
    assert_int_equal(loam_bullet_get_stats(at.physics).asleep, 3);
    yard_close(&at);
}

TEST(an_edit_rebuilds_its_chunk_and_wakes_the_bodies_there_alone)
{
    yard at = yard_on_field(plain_level(257, 65));
    const loam_body near = settle(&at, LOAM_BODY_BOX, 30, 30), far = settle(&at, LOAM_BODY_BOX, 100, 30);
    const uint64_t built = loam_bullet_get_stats(at.physics).built;
    yard_edit(&at, "[{'tool': 'lower', 'rect': [20, 20, 40, 40], 'amount': 3}]");
    yard_run(&at, 1);
    assert_int_equal(loam_bullet_get_stats(at.physics).built, built + 1);
    assert_int_equal(yard_status(&at, near), LOAM_BODY_MOVING);
    assert_int_equal(yard_status(&at, far), LOAM_BODY_ASLEEP);
    yard_run(&at, 200);
    assert_near(yard_position(&at, near).y, -2.5, 0.01);
    yard_close(&at);
}

TEST(raised_ground_lifts_a_pile_and_leaves_what_is_beneath_it_or_well_above)
{
    yard at = yard_on_field(plain_level(129, 129));
    const loam_body bottom = settle(&at, LOAM_BODY_BOX, 64, 64);
    const loam_body top = yard_drop(&at, LOAM_BODY_BOX, (loam_vec3){64, 1.5, 64}, still);
    const loam_body under = yard_drop(&at, LOAM_BODY_BALL, (loam_vec3){70, -5, 70}, still);
    const loam_body high = yard_drop(&at, LOAM_BODY_BALL, (loam_vec3){70, 600, 70}, still);
    yard_run(&at, 1);
    yard_edit(&at, "[{'tool': 'raise', 'rect': [50, 50, 80, 80], 'amount': 500}]");
    yard_run(&at, 60);
    assert_near(yard_position(&at, bottom).y, 500.5, 0.02);
    assert_near(yard_position(&at, top).y, 501.5, 0.04);
    assert_near(yard_position(&at, under).y, -10, 0.5);
    assert_near(yard_position(&at, high).y, 595, 0.5);
    yard_close(&at);
}

TEST(ground_that_rises_a_little_each_frame_carries_a_body_and_does_not_throw_it)
{
    yard at = yard_on_field(plain_level(65, 65));
    const loam_body ball = settle(&at, LOAM_BODY_BALL, 30, 30);
    for (int frame = 1; frame <= 100; frame++) {
        yard_edit(&at, "[{'tool': 'raise', 'amount': 0.03}]");
        yard_run(&at, 1);
        assert_near(yard_position(&at, ball).y, 0.5 + 0.03 * frame, 0.005);
    }
    yard_close(&at);
}

TEST(moving_turning_switching_off_and_freeing_a_terrain_take_its_collision_along)
{
    yard at = yard_on_field(plain_level(200, 200));
    const loam_body crate = settle(&at, LOAM_BODY_BOX, 30, 30);
    set_by_key(at.world, at.land, "position", "-100,20,-100");
    yard_run(&at, 300);
    assert_near(yard_position(&at, crate).y, 20.5, 0.01);
    set_by_key(at.world, at.land, "rotation", "5,0,0");
    yard_run(&at, 400);
    const loam_vec3 rest = yard_position(&at, crate);
    assert_near(rest.y, loam_height_at(at.world, at.land, rest.x, rest.z) + 0.5, 0.02);
    set_by_key(at.world, at.land, "physics.enabled", "false");
    yard_run(&at, 60);
    assert_near(yard_position(&at, crate).y, rest.y - 5, 0.2);
    require(loam_undo(at.world, NULL));
    const loam_body ball = settle(&at, LOAM_BODY_BOX, 0, 0);
    const double height = yard_position(&at, ball).y;
    require(loam_terrain_remove(at.world, at.land, NULL));
    yard_run(&at, 60);
    assert_near(yard_position(&at, ball).y, height - 5, 0.2);
    assert_int_equal(loam_bullet_get_stats(at.physics).colliders, 0);
    yard_close(&at);
}

TEST(a_ball_rolls_into_a_hole_and_falls_through)
{
    yard at = yard_on_field(plain_level(129, 65));
    yard_edit(&at, "[{'tool': 'hole', 'brush': [64, 30, 2]}]");
    const loam_body ball = yard_drop(&at, LOAM_BODY_BALL, (loam_vec3){59, 0.5, 30}, (loam_vec3){6, 0, 0});
    yard_run(&at, 240);
    assert_true(yard_position(&at, ball).y < -20);
    yard_close(&at);
}

// Slides or rolls a body over a plane. Returns its greatest speed off that plane, and gives the distance that it
// travelled.
static double greatest_bump(yard *at, loam_body_shape shape, loam_vec3 velocity, double *travelled)
{
    const loam_vec3 up = loam_normal_at(at->world, at->land, 50, 55);
    loam_body_desc desc = loam_body_defaults();
    desc.shape = shape;
    desc.size.y = shape == LOAM_BODY_CAPSULE ? 1.8 : 1;
    desc.friction = shape == LOAM_BODY_BALL;
    desc.spin_damping = desc.restitution = 0;
    desc.position = vec3_add(loam_drop(at->world, at->land, 50, 55, (desc.size.y - 1) / 2), vec3_scale(up, 0.498));
    desc.velocity = vec3_subtract(velocity, vec3_scale(up, vec3_dot(velocity, up)));
    const loam_body body = loam_bullet_add_body(at->physics, &desc, NULL);
    yard_run(at, 30);
    double greatest = 0;
    for (int step = 0; step < 400; step++) {
        yard_run(at, 1);
        greatest = fmax(greatest, fabs(vec3_dot(loam_bullet_get_body(at->physics, body).velocity, up)));
    }
    *travelled = vec3_length(vec3_subtract(yard_position(at, body), desc.position));
    require(loam_bullet_remove_body(at->physics, body, NULL));
    return greatest;
}

TEST(balls_and_capsules_cross_cells_chunks_and_a_torus_seam_without_a_bump)
{
    const loam_vec3 velocities[] = {{6, 0, 0}, {5, 0, 5}, {7, 0, 2.3}, {-30, 0, -11}};
    for (int ground = 0; ground < 3; ground++) {
        plain_field field = plain_level(ground == 2 ? 70 : 100, 70);
        field.wrap = true;
        field.cell = ground == 2 ? (loam_vec2){0.3, 0.2} : field.cell;
        yard at = yard_on_field(field);
        set_by_key(at.world, at.land, "rotation", ground == 1 ? "4,20,-3" : "0,0,0");
        for (int i = 0; i < 8; i++) {
            double travelled;
            assert_near(greatest_bump(&at, i % 2 ? LOAM_BODY_CAPSULE : LOAM_BODY_BALL, velocities[i / 2], &travelled),
                        0, 0.02);
            assert_true(travelled > 25);
        }
        yard_close(&at);
    }
}

TEST(a_crate_slides_over_cells_and_chunks_without_catching)
{
    yard at = yard_on_field(plain_level(257, 257));
    double travelled;
    assert_near(greatest_bump(&at, LOAM_BODY_BOX, (loam_vec3){8, 0, 6}, &travelled), 0, 0.1);
    assert_near(travelled, 10 * 430 / 60.0, 0.1);
    yard_close(&at);
}

TEST(a_small_fast_body_does_not_pass_through)
{
    yard at = yard_on_hills(200);
    uint64_t seed = 1;
    for (int i = 0; i < 90; i++) {
        loam_body_desc desc = loam_body_defaults();
        const double size = random_between(&seed, 0.1, 0.6);
        desc.shape = (loam_body_shape)(i % 3);
        desc.size = (loam_vec3){size, 2 * size, size};
        desc.position = loam_drop(at.world, at.land, random_between(&seed, -40, 40), random_between(&seed, -40, 40), 9);
        desc.velocity = (loam_vec3){random_between(&seed, -30, 30), -random_between(&seed, 20, 200), 0};
        const loam_body body = loam_bullet_add_body(at.physics, &desc, NULL);
        yard_run(&at, 40);
        const loam_vec3 end = yard_position(&at, body);
        assert_true(end.y > loam_height_at(at.world, at.land, end.x, end.z));
        require(loam_bullet_remove_body(at.physics, body, NULL));
    }
    yard_close(&at);
}

TEST(friction_restitution_and_groups_are_the_terrains)
{
    yard at = yard_on_field(plain_level(129, 129));
    const char *const frictions[] = {"0.25", "0.5"};
    for (int i = 0; i < 2; i++) {
        set_by_key(at.world, at.land, "physics.friction", frictions[i]);
        const loam_body slider =
            yard_drop(&at, LOAM_BODY_CAPSULE, (loam_vec3){9, 0.9, 9 + 9 * i}, (loam_vec3){8, 0, 0});
        yard_run(&at, 300);
        assert_near(yard_position(&at, slider).x - 9, 64 / (2 * 9.81 * 0.8 * 0.25 * (i + 1)), 0.3);
    }
    set_by_key(at.world, at.land, "physics.restitution", "1");
    const loam_body ball = yard_drop(&at, LOAM_BODY_BALL, (loam_vec3){90, 0.55, 90}, (loam_vec3){0, -8, 0});
    yard_run(&at, 4);
    assert_near(loam_bullet_get_body(at.physics, ball).velocity.y, 4, 0.6);
    set_by_key(at.world, at.land, "physics.collision_mask", "4");
    yard_run(&at, 200);
    assert_true(yard_position(&at, ball).y < -20);
    yard_close(&at);
}

TEST(a_trunk_stops_a_ball_until_it_is_felled)
{
    yard at = yard_on_field(plain_level(129, 129));
    const char *const settings[] = {"position",
                                    "0,20,0",
                                    "scatter.mode",
                                    "on",
                                    "scatter.conifers.cover",
                                    "1",
                                    "scatter.conifers.spacing",
                                    "12",
                                    "scatter.broadleaves.density",
                                    "0",
                                    "scatter.rocks.density",
                                    "0"};
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i += 2) {
        set_by_key(at.world, at.land, settings[i], settings[i + 1]);
    }
    loam_instance tree;
    require(loam_scatter_list(at.world, at.land, 0, (loam_rect){{40, 40}, {90, 90}}, &tree, 1, NULL) > 0);
    const loam_vec3 start = {tree.position.x - 3, 20.5, tree.position.z}, push = {7, 0, 0};
    const loam_body ball = yard_drop(&at, LOAM_BODY_BALL, start, push);
    yard_run(&at, 60);
    assert_true(yard_position(&at, ball).x < tree.position.x - 0.5);
    require(loam_scatter_fell(at.world, at.land, tree.id, NULL) &&
            loam_bullet_place_body(at.physics, ball, start, push, NULL));
    yard_run(&at, 60);
    assert_true(yard_position(&at, ball).x > tree.position.x + 1);
    yard_close(&at);
}

TEST(bad_bodies_and_times_are_refused)
{
    yard at = yard_on_field(plain_level(65, 65));
    loam_error error;
    loam_body_desc desc = loam_body_defaults();
    desc.mass = 0;
    assert_int_equal(loam_bullet_add_body(at.physics, &desc, &error).id, 0);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "mass");
    const loam_body ball = yard_drop(&at, LOAM_BODY_BALL, still, still);
    assert_false(loam_bullet_place_body(at.physics, ball, (loam_vec3){NAN, 0, 0}, still, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "position");
    assert_false(loam_bullet_step(at.physics, NULL, 0, NAN, &error));
    assert_false(loam_bullet_update(at.physics, NULL, 1, &error));
    require(loam_bullet_remove_body(at.physics, ball, NULL));
    assert_false(loam_bullet_remove_body(at.physics, ball, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "no body 1");
    assert_int_equal(yard_status(&at, ball), LOAM_BODY_GONE);
    assert_null(loam_bullet_create(NULL, NULL, &error));
    yard_close(&at);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_come_to_rest_on_the_ground_and_keep_only_the_chunks_under_them),
        cmocka_unit_test(an_edit_rebuilds_its_chunk_and_wakes_the_bodies_there_alone),
        cmocka_unit_test(raised_ground_lifts_a_pile_and_leaves_what_is_beneath_it_or_well_above),
        cmocka_unit_test(ground_that_rises_a_little_each_frame_carries_a_body_and_does_not_throw_it),
        cmocka_unit_test(moving_turning_switching_off_and_freeing_a_terrain_take_its_collision_along),
        cmocka_unit_test(a_ball_rolls_into_a_hole_and_falls_through),
        cmocka_unit_test(balls_and_capsules_cross_cells_chunks_and_a_torus_seam_without_a_bump),
        cmocka_unit_test(a_crate_slides_over_cells_and_chunks_without_catching),
        cmocka_unit_test(a_small_fast_body_does_not_pass_through),
        cmocka_unit_test(friction_restitution_and_groups_are_the_terrains),
        cmocka_unit_test(a_trunk_stops_a_ball_until_it_is_felled),
        cmocka_unit_test(bad_bodies_and_times_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
