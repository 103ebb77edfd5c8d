// Bodies on ground that is still being streamed in.
#include "base/maths/maths.h"
#include "physics/yard.h"

enum {
    BODIES = 1000,
    SIZE = 1024
};

static int save_hills(void **state)
{
    (void)state;
    yard at = yard_on_hills(SIZE);
    require(loam_world_save(at.world, scratch_path("hills.loam").text, NULL));
    yard_close(&at);
    return 0;
}

// With no threads, each loam_stream_update loads one chunk, the same on every run.
static yard open_hills(uint64_t budget, int32_t stream_threads)
{
    loam_error error;
    loam_world_desc host = loam_world_defaults();
    host.memory_budget = budget;
    host.stream_threads = stream_threads;
    loam_world *world = loam_world_open(scratch_path("hills.loam").text, &host, &error);
    assert_done(world, &error);
    loam_stream_set_waiting(world, false);
    return (yard){.world = world, .land = {1}, .physics = loam_bullet_create(world, NULL, NULL)};
}

TEST(a_body_is_held_until_its_ground_comes_and_then_goes_on_as_it_was)
{
    yard at = open_hills(1 << 26, 0);
    const loam_vec3 start = {100, 200, 100};
    const loam_body ball = yard_drop(&at, LOAM_BODY_BALL, start, (loam_vec3){3, 0, 0});
    yard_run(&at, 100);
    assert_int_equal(yard_status(&at, ball), LOAM_BODY_HELD);
    assert_int_equal(loam_bullet_get_stats(at.physics).held, 1);
    assert_near(vec3_length(vec3_subtract(yard_position(&at, ball), start)), 0, 0);
    loam_stream_finish(at.world);
    assert_true(loam_ground_is_ready(at.world, at.land, start.x, start.z));
    assert_false(loam_bullet_ground_is_ready(at.physics, (loam_interest){start, 1}));
    yard_run(&at, 60);
    assert_true(loam_bullet_ground_is_ready(at.physics, (loam_interest){start, 1}));
    assert_int_equal(yard_status(&at, ball), LOAM_BODY_MOVING);
    assert_near(yard_position(&at, ball).x, 103, 0.01);
    yard_close(&at);
}

TEST(a_body_that_was_placed_under_ground_not_yet_loaded_comes_out_on_top_unless_it_has_a_floor)
{
    yard at = open_hills(1 << 26, 0);
    plain_field field = plain_level(9, 9);
    const loam_terrain cellar = plain_add(at.world, &field);
    plain_free(&field);
    set_by_key(at.world, cellar, "physics.enabled", "true");
    set_by_key(at.world, cellar, "position", "0,-201,0");
    const loam_body lost = yard_drop(&at, LOAM_BODY_BOX, (loam_vec3){30, -200, 30}, (loam_vec3){0, 0, 0});
    const loam_body stored = yard_drop(&at, LOAM_BODY_BOX, (loam_vec3){4, -200, 4}, (loam_vec3){0, 0, 0});
    yard_run(&at, 1);
    assert_int_equal(loam_bullet_get_stats(at.physics).held, 2);
    loam_stream_finish(at.world);
    yard_run(&at, 1);
    assert_near(yard_position(&at, lost).y, loam_height_at(at.world, at.land, 30, 30) + 0.75, 0.25);
    assert_near(yard_position(&at, stored).y, -200, 0.01);
    yard_close(&at);
}

static double exact_clearance(const yard *at, loam_vec3 point)
{
    loam_stream_set_waiting(at->world, true);
    const loam_ground ground = loam_ground_at(at->world, at->land, point.x, point.z);
    loam_stream_set_waiting(at->world, false);
    assert_int_equal(ground.status, LOAM_EXACT);
    return point.y - ground.point.y;
}

static void drop_crowd(yard *at, loam_body *bodies, uint64_t *seed)
{
    for (int i = 0; i < BODIES; i++) {
        loam_body_desc desc = loam_body_defaults();
        const double size = random_between(seed, 0.3, 2);
        desc.shape = (loam_body_shape)(i % 3);
        desc.size = (loam_vec3){size, size * random_between(seed, 0.6, 2), size};
        desc.position = (loam_vec3){random_between(seed, -330, 330), 0, random_between(seed, -330, 330)};
        desc.position.y = random_between(seed, 3, 60) - exact_clearance(at, desc.position);
        desc.velocity = (loam_vec3){random_between(seed, -8, 8), 0, random_between(seed, -8, 8)};
        desc.spin = (loam_vec3){random_between(seed, -300, 300), 0, random_between(seed, -300, 300)};
        bodies[i] = loam_bullet_add_body(at->physics, &desc, NULL);
    }
}

TEST(none_of_a_thousand_bodies_falls_through_while_craters_are_dug_and_regions_stream)
{
    static loam_body bodies[BODIES];
    uint64_t seed = 1;
    yard at = open_hills(1 << 20, 0);
    drop_crowd(&at, bodies, &seed);
    int held = 0;
    for (int frame = 0; frame < 480; frame++) {
        const loam_stream_viewer viewer = {{400 * cos(frame / 40.0), 0, 400 * sin(frame / 40.0)}, 60, 0};
        for (int turn = 0; turn < 4; turn++) {
            require(loam_stream_update(at.world, &viewer, 1, 0, NULL));
        }
        const loam_vec3 victim = yard_position(&at, bodies[random_int(&seed, 0, BODIES - 1)]);
        if (frame % 3 == 0) {
            yard_edit(&at, "[{'tool': '%s', 'brush': [%f, %f, %f], 'amount': %f}]", frame % 2 ? "raise" : "lower",
                      victim.x, victim.z, random_between(&seed, 3, 32), random_between(&seed, 1, 15));
        }
        yard_watch(&at, viewer.position, 40);
        yard_run(&at, 1);
        held += loam_bullet_get_stats(at.physics).held;
    }
    assert_true(held > 1000);
    assert_true(loam_world_get_stats(at.world).resident_chunks < 64);
    int landed = 0;
    for (int i = 0; i < BODIES; i++) {
        const double clearance = exact_clearance(&at, yard_position(&at, bodies[i]));
        assert_true(clearance > 0);
        landed += clearance < 3;
    }
    assert_in_range(landed, 900, BODIES);
    yard_close(&at);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_is_held_until_its_ground_comes_and_then_goes_on_as_it_was),
        cmocka_unit_test(a_body_that_was_placed_under_ground_not_yet_loaded_comes_out_on_top_unless_it_has_a_floor),
        cmocka_unit_test(none_of_a_thousand_bodies_falls_through_while_craters_are_dug_and_regions_stream),
    };
    return cmocka_run_group_tests(tests, save_hills, NULL);
}
