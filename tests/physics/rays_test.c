// Bullet's rays against heightfields, compared with Loam's own.
#include "base/maths/maths.h"
#include "physics/yard.h"

static const loam_vec3 origin = {0, 0, 0};

static loam_ray down_at(double x, double z)
{
    return (loam_ray){{x, 200, z}, {0, -1, 0}, 400};
}

// Half are vertical, and half slant by up to 35 degrees.
static void assert_rays_agree(yard *at, double reach, uint64_t *seed)
{
    yard_watch(at, origin, INFINITY);
    int hits = 0;
    for (int i = 0; i < 10000; i++) {
        const loam_vec3 aim = {random_between(seed, -reach, reach), 0, random_between(seed, -reach, reach)};
        const loam_vec3 way = {random_between(seed, -0.5, 0.5) * (i % 2), -1,
                               random_between(seed, -0.5, 0.5) * (i % 2)};
        hits += assert_same_hit(at, (loam_ray){vec3_subtract(aim, vec3_scale(way, 150)), way, 400});
    }
    assert_in_range(hits, 8000, 10000);
}

TEST(bullets_rays_and_ours_agree_before_and_after_edits_and_on_a_rotated_terrain)
{
    uint64_t seed = 1;
    yard at = yard_on_hills(300);
    assert_rays_agree(&at, 120, &seed);
    yard_edit(&at, "[{'tool': 'lower', 'brush': [-22, -22, 32], 'amount': 9}, {'tool': 'hole', 'brush': [42, 0, 9]},"
                   " {'tool': 'road', 'points': [[-100, 50], [100, 90]]}]");
    assert_rays_agree(&at, 120, &seed);
    set_by_key(at.world, at.land, "rotation", "9,33,-6");
    set_by_key(at.world, at.land, "position", "11,-7,5");
    assert_rays_agree(&at, 100, &seed);
    yard_edit(&at, "[{'tool': 'raise', 'brush': [42, 42, 32], 'amount': 9}]");
    assert_rays_agree(&at, 100, &seed);
    require(loam_undo(at.world, NULL));
    assert_rays_agree(&at, 100, &seed);
    yard_close(&at);
}

TEST(a_checkerboard_of_wide_cells_is_split_the_same_way)
{
    plain_field field = plain_level(70, 70);
    field.cell = (loam_vec2){4, 4};
    field.corner = (loam_vec2){-138, -138};
    for (int i = 0; i < 70 * 70; i++) {
        field.heights[i] = (i % 70 + i / 70) % 2 ? 1 : -1;
    }
    uint64_t seed = 2;
    yard at = yard_on_field(field);
    assert_rays_agree(&at, 137, &seed);
    yard_close(&at);
}

TEST(no_vertical_ray_slips_through_a_vertex_an_edge_or_a_chunk_border)
{
    yard at = yard_on_hills(130);
    const char *const turns[] = {"0,0,0", "0,31,0"};
    for (int turn = 0; turn < 2; turn++) {
        set_by_key(at.world, at.land, "rotation", turns[turn]);
        yard_watch(&at, origin, INFINITY);
        const loam_transform frame = info_of(at.world, at.land).transform;
        for (int z = -129; z < 130; z++) {
            for (int x = -129; x < 130; x++) {
                const loam_vec3 point = loam_to_world(&frame, (loam_vec3){x / 2.0, 0, z / 2.0});
                assert_true(assert_same_hit(&at, down_at(point.x, point.z)));
            }
        }
    }
    yard_close(&at);
}

TEST(a_hole_has_the_same_rim_for_bullet)
{
    yard at = yard_on_field(plain_level(129, 129));
    yard_edit(&at, "[{'tool': 'hole', 'brush': [64, 62, 5]}]");
    yard_watch(&at, origin, INFINITY);
    int misses = 0;
    for (int z = 0; z < 300; z++) {
        for (int x = 0; x < 300; x++) {
            misses += !assert_same_hit(&at, down_at(56.52 + 0.05 * x, 54.52 + 0.05 * z));
        }
    }
    assert_in_range(misses, 30000, 50000);
    yard_close(&at);
}

TEST(level_rays_and_rays_from_below_cross_many_chunks)
{
    uint64_t seed = 3;
    yard at = yard_on_hills(300);
    yard_watch(&at, origin, INFINITY);
    int hits = 0;
    for (int i = 0; i < 3000; i++) {
        const loam_vec3 from = {random_between(&seed, -140, 140), random_between(&seed, -15, 20),
                                random_between(&seed, -140, 140)};
        const loam_ray ray = {
            from, {i % 7 ? random_between(&seed, -1, 1) : 0, i % 3 * 0.1, i % 7 == 1 ? 0 : -0.6}, 500};
        const loam_hit ours = loam_cast_ray(at.world, at.land, ray),
                       bullets = loam_bullet_cast_ray(at.physics, ray, NULL);
        assert_int_equal(bullets.status, ours.status);
        if (ours.status == LOAM_EXACT) {
            // A grazing ray magnifies rounding along itself, so the gap is measured across the ground.
            assert_near(vec3_dot(vec3_subtract(bullets.point, ours.point), ours.normal), 0, 0.001);
            assert_near(bullets.distance, ours.distance, 0.1);
            hits++;
        }
    }
    assert_in_range(hits, 500, 3000);
    yard_close(&at);
}

TEST(rays_see_every_terrain_that_has_physics_however_far_from_any_body)
{
    plain_field field = plain_level(200, 200);
    loam_world *world = world_with_budget(0);
    const loam_terrain lower = plain_add(world, &field), upper = plain_add(world, &field);
    plain_free(&field);
    set_by_key(world, upper, "position", "100,30,0");
    set_by_key(world, lower, "physics.enabled", "true");
    yard at = {.world = world, .physics = loam_bullet_create(world, NULL, NULL)};
    assert_int_equal(loam_bullet_cast_ray(at.physics, down_at(150, 50), NULL).terrain.id, lower.id);
    set_by_key(world, upper, "physics.enabled", "true");
    yard_watch(&at, (loam_vec3){110, 0, 20}, 5);
    assert_int_equal(loam_bullet_get_stats(at.physics).colliders, 2);
    uint64_t seed = 4;
    for (int i = 0; i < 2000; i++) {
        assert_true(assert_same_hit(&at, down_at(random_between(&seed, 0, 299), random_between(&seed, 0, 199))));
    }
    assert_near(loam_bullet_cast_ray(at.physics, (loam_ray){{250, 0, 150}, {0, 1, 0}, 99}, NULL).normal.y, -1, 1e-6);
    require(loam_terrain_remove(world, upper, NULL));
    yard_run(&at, 1);
    assert_true(assert_same_hit(&at, down_at(110, 20)));
    assert_false(assert_same_hit(&at, down_at(250, 20)));
    yard_close(&at);
}

TEST(bullet_is_as_exact_ten_thousand_kilometres_out_with_its_origin_there)
{
    yard at = yard_on_hills(130);
    loam_bullet_destroy(at.physics);
    set_by_key(at.world, at.land, "position", "1e7,0,-1e7");
    loam_bullet_desc desc = loam_bullet_defaults();
    desc.origin = (loam_vec3){1e7, 0, -1e7};
    at.physics = loam_bullet_create(at.world, &desc, NULL);
    yard_watch(&at, desc.origin, 20);
    uint64_t seed = 5;
    for (int i = 0; i < 1000; i++) {
        assert_true(
            assert_same_hit(&at, down_at(1e7 + random_between(&seed, -60, 60), random_between(&seed, -60, 60) - 1e7)));
    }
    yard_close(&at);
}

TEST(a_ray_names_the_body_that_it_hits_and_bad_rays_fail)
{
    yard at = yard_on_field(plain_level(65, 65));
    const loam_body crate = yard_drop(&at, LOAM_BODY_BOX, (loam_vec3){9, 3, 9}, origin);
    loam_body met;
    const loam_hit hit = loam_bullet_cast_ray(at.physics, down_at(9, 9), &met);
    assert_int_equal(met.id, crate.id);
    assert_int_equal(hit.terrain.id, 0);
    assert_near(hit.point.y, 3.5, 0.02);
    const loam_ray bad[] = {{origin, origin, 1}, {{NAN, 0, 0}, {0, 1, 0}, 1}, {origin, {0, 1, 0}, INFINITY}};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(loam_bullet_cast_ray(at.physics, bad[i], &met).status, LOAM_FAILED);
        assert_int_equal(met.id, 0);
    }
    yard_close(&at);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bullets_rays_and_ours_agree_before_and_after_edits_and_on_a_rotated_terrain),
        cmocka_unit_test(a_checkerboard_of_wide_cells_is_split_the_same_way),
        cmocka_unit_test(no_vertical_ray_slips_through_a_vertex_an_edge_or_a_chunk_border),
        cmocka_unit_test(a_hole_has_the_same_rim_for_bullet),
        cmocka_unit_test(level_rays_and_rays_from_below_cross_many_chunks),
        cmocka_unit_test(rays_see_every_terrain_that_has_physics_however_far_from_any_body),
        cmocka_unit_test(bullet_is_as_exact_ten_thousand_kilometres_out_with_its_origin_there),
        cmocka_unit_test(a_ray_names_the_body_that_it_hits_and_bad_rays_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
