// Bullet's rays and bodies on voxel terrain and in a heightfield's caves.
#include "base/maths/maths.h"
#include "physics/yard.h"

static const loam_vec3 origin = {0, 0, 0};

static yard yard_on_solid(const loam_density *solid, bool endless)
{
    loam_error error;
    loam_world *world = world_with_budget(0);
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.size = (loam_vec3){100, 70, 90};
    desc.endless = endless;
    desc.cell = 1;
    desc.chunk_cells = 16;
    desc.density = solid;
    const loam_terrain land = loam_voxel_create(world, &desc, &error);
    assert_done(land.id, &error);
    return yard_on(world, land);
}

static yard yard_on_level_rock(void)
{
    const loam_density plane = loam_density_plane(origin, (loam_vec3){0, 1, 0});
    return yard_on_solid(&plane, true);
}

static void assert_rays_agree(yard *at, double reach, uint64_t *seed)
{
    yard_watch(at, origin, 2.2 * reach + 20);
    int hits = 0;
    for (int i = 0; i < 10000; i++) {
        loam_vec3 ends[2];
        for (int end = 0; end < 2; end++) {
            ends[end].x = random_between(seed, -reach, reach);
            ends[end].y = random_between(seed, -reach, reach) / 2;
            ends[end].z = random_between(seed, -reach, reach);
        }
        const loam_vec3 way = vec3_subtract(ends[1], ends[0]);
        const loam_ray ray = {ends[0], way, vec3_length(way)};
        const loam_hit ours = loam_cast_ray(at->world, at->land, ray),
                       bullets = loam_bullet_cast_ray(at->physics, ray, NULL);
        assert_int_equal(bullets.status, ours.status);
        if (ours.status == LOAM_EXACT) {
            assert_near(vec3_dot(vec3_subtract(bullets.point, ours.point), ours.normal), 0, 0.001);
            // Bullet lets a ray hit up to 1e-4 of a triangle's size beyond its edges, or about 0.1 mm here, and so a
            // ray that skims one triangle can stop early on the next. That gives over 0.02 m only below a sine of
            // 0.005. One ray here has a sine of 0.0008 and stops 0.028 m early, at 0.023 mm from the surface, in
            // Bullet's double-precision build too. All the other rays agree within 0.002 m.
            const bool skims = fabs(vec3_dot(vec3_normalise(way), ours.normal)) < 0.005;
            assert_near(bullets.distance, ours.distance, skims ? 0.1 : 0.02);
            hits++;
        }
    }
    assert_in_range(hits, 3000, 10000);
}

TEST(bullets_rays_and_ours_agree_on_voxels_before_and_after_digging_and_turning)
{
    uint64_t seed = 1;
    yard at = yard_on_solid(NULL, false);
    assert_rays_agree(&at, 40, &seed);
    yard_edit(&at, "[{'tool': 'dig', 'brush': [-2, -3, 3, 12]}, {'tool': 'build', 'brush': [20, 15, 3, 7]}]");
    assert_rays_agree(&at, 40, &seed);
    set_by_key(at.world, at.land, "rotation", "25,40,-10");
    assert_rays_agree(&at, 40, &seed);
    yard_close(&at);
}

TEST(bullets_rays_and_ours_agree_in_a_heightfields_caves)
{
    uint64_t seed = 2;
    plain_field field = plain_level(129, 129);
    field.corner = (loam_vec2){-64, -64};
    yard at = yard_on_field(field);
    assert_rays_agree(&at, 14, &seed);
    yard_edit(&at, "[{'tool': 'excavate', 'brush': [0, -1, 0, 5]}, {'tool': 'excavate', 'brush': [5, -6, 2, 4]}]");
    assert_rays_agree(&at, 14, &seed);
    require(loam_undo(at.world, NULL));
    assert_rays_agree(&at, 14, &seed);
    yard_close(&at);
}

TEST(a_wide_view_of_endless_voxels_keeps_only_the_chunks_with_a_surface)
{
    const loam_density plane = loam_density_plane((loam_vec3){0, 8, 0}, (loam_vec3){0, 1, 0});
    yard at = yard_on_solid(&plane, true);
    yard_watch(&at, origin, 300);
    assert_in_range(loam_bullet_get_stats(at.physics).colliders, 1100, 1250);
    assert_true(loam_bullet_ground_is_ready(at.physics, (loam_interest){origin, 300}));
    assert_true(loam_bullet_ground_is_ready(at.physics, (loam_interest){{0, 200, 0}, 1}));
    assert_false(loam_bullet_ground_is_ready(at.physics, (loam_interest){origin, 340}));
    yard_edit(&at, "[{'tool': 'build', 'brush': [8, 200, 8, 4]}]");
    yard_run(&at, 1);
    assert_true(assert_same_hit(&at, (loam_ray){{8.2, 250, 8.1}, {0, -1, 0}, 100}));
    yard_close(&at);
}

// Digs a tunnel that falls 1 m in 5, from x = 0 to 60.
static void bore(yard *at, const char *tool)
{
    for (int x = 0; x <= 60; x++) {
        yard_edit(at, "[{'tool': '%s', 'brush': [%d, %f, 0, 2.5]}]", tool, x, 2.4 - x / 5.0);
    }
}

// Returns how many steps the ball spent under a roof.
static int roll_through(yard *at)
{
    const loam_body ball = yard_drop(at, LOAM_BODY_BALL, (loam_vec3){-4, 0.5, 0.2}, (loam_vec3){5, 0, 0});
    int covered = 0;
    for (int step = 0; step < 1800; step++) {
        yard_run(at, 1);
        const loam_vec3 centre = yard_position(at, ball);
        assert_true(loam_density_at(at->world, at->land, centre) > 0);
        covered += !loam_can_see(at->world, at->land, centre, (loam_vec3){centre.x, 50, centre.z});
    }
    assert_near(yard_position(at, ball).x, 60, 2);
    assert_near(yard_position(at, ball).y, 2.4 - 12 - 2.5 + 0.5, 0.3);
    return covered;
}

TEST(a_ball_rolls_through_a_tunnel_dug_in_voxels)
{
    yard at = yard_on_level_rock();
    bore(&at, "dig");
    assert_true(roll_through(&at) > 1200);
    yard_close(&at);
}

TEST(a_ball_rolls_off_a_heightfield_into_its_cave_and_is_lifted_out_when_that_is_filled)
{
    plain_field field = plain_level(129, 65);
    field.corner = (loam_vec2){-32, -32};
    yard at = yard_on_field(field);
    bore(&at, "excavate");
    assert_true(roll_through(&at) > 1200);
    const loam_body ball = {1};
    yard_edit(&at, "[{'tool': 'raise', 'brush': [60, 0, 20], 'amount': 1}]");
    yard_run(&at, 60);
    assert_true(yard_position(&at, ball).y < -10);
    yard_edit(&at, "[{'tool': 'excavate', 'brush': [60, -10, 0, 8], 'fill': true}]");
    yard_run(&at, 60);
    const loam_vec3 centre = yard_position(&at, ball);
    assert_near(centre.y, loam_height_at(at.world, at.land, centre.x, centre.z) + 0.5, 0.1);
    yard_close(&at);
}

TEST(a_ball_crosses_voxel_chunks_without_a_bump)
{
    const loam_vec3 up = vec3_normalise((loam_vec3){0.1, 1, 0.07});
    const loam_density plane = loam_density_plane(origin, up);
    yard at = yard_on_solid(&plane, true);
    const loam_body ball = yard_drop(&at, LOAM_BODY_BALL, vec3_scale(up, 0.5), (loam_vec3){8, -0.8, 0});
    yard_run(&at, 30);
    for (int step = 0; step < 600; step++) {
        yard_run(&at, 1);
        assert_near(vec3_dot(loam_bullet_get_body(at.physics, ball).velocity, up), 0, 0.05);
    }
    assert_true(vec3_length(yard_position(&at, ball)) > 40);
    yard_close(&at);
}

TEST(rock_that_is_built_round_a_body_lifts_it_and_digging_drops_it)
{
    yard at = yard_on_level_rock();
    const loam_body crate = yard_drop(&at, LOAM_BODY_BOX, (loam_vec3){0, 1, 0}, origin);
    yard_run(&at, 300);
    assert_int_equal(yard_status(&at, crate), LOAM_BODY_ASLEEP);
    yard_edit(&at, "[{'tool': 'build', 'brush': [0, 0, 0, 40], 'shape': 'cube'}]");
    yard_run(&at, 300);
    assert_near(yard_position(&at, crate).y, 40.5, 0.05);
    yard_edit(&at, "[{'tool': 'dig', 'brush': [0, 40, 0, 6], 'shape': 'cube'}]");
    yard_run(&at, 300);
    assert_near(yard_position(&at, crate).y, 34.5, 0.05);
    yard_close(&at);
}

TEST(a_body_in_a_saved_tunnel_is_held_until_that_has_been_read)
{
    yard at = yard_on_level_rock();
    bore(&at, "dig");
    require(loam_world_save(at.world, scratch_path("mine.loam").text, NULL));
    yard_close(&at);
    loam_world_desc host = loam_world_defaults();
    host.stream_threads = 0;
    at.world = loam_world_open(scratch_path("mine.loam").text, &host, NULL);
    loam_stream_set_waiting(at.world, false);
    at.physics = loam_bullet_create(at.world, NULL, NULL);
    const loam_body ball = yard_drop(&at, LOAM_BODY_BALL, (loam_vec3){60, -10, 0}, origin);
    yard_run(&at, 10);
    assert_int_equal(yard_status(&at, ball), LOAM_BODY_HELD);
    for (int step = 0; step < 200; step++) {
        loam_stream_finish(at.world);
        yard_run(&at, 1);
    }
    assert_near(yard_position(&at, ball).y, -11.6, 0.3);
    yard_close(&at);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bullets_rays_and_ours_agree_on_voxels_before_and_after_digging_and_turning),
        cmocka_unit_test(bullets_rays_and_ours_agree_in_a_heightfields_caves),
        cmocka_unit_test(a_wide_view_of_endless_voxels_keeps_only_the_chunks_with_a_surface),
        cmocka_unit_test(a_ball_rolls_through_a_tunnel_dug_in_voxels),
        cmocka_unit_test(a_ball_rolls_off_a_heightfield_into_its_cave_and_is_lifted_out_when_that_is_filled),
        cmocka_unit_test(a_ball_crosses_voxel_chunks_without_a_bump),
        cmocka_unit_test(rock_that_is_built_round_a_body_lifts_it_and_digging_drops_it),
        cmocka_unit_test(a_body_in_a_saved_tunnel_is_held_until_that_has_been_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
