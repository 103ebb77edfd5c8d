// Ray casting and line of sight, against a brute-force reference and in the awkward cases.
#include "base/maths/maths.h"
#include "support/plain.h"

static loam_vec3 random_point(uint64_t *seed, const plain_field *field, double margin)
{
    loam_vec3 point;
    point.x = field->corner.x + random_between(seed, -margin, field->samples.x * field->cell.x + margin);
    point.y = random_between(seed, -30, 45);
    point.z = field->corner.z + random_between(seed, -margin, field->samples.z * field->cell.z + margin);
    return point;
}

static loam_ray random_ray(uint64_t *seed, const plain_field *field)
{
    const loam_vec3 origin = random_point(seed, field, 30);
    loam_vec3 direction = vec3_subtract(random_point(seed, field, 0), origin);
    const int32_t special = random_int(seed, 0, 11);
    direction.x = special == 0 ? 0 : direction.x;
    direction.y = special == 1 ? 0 : direction.y;
    direction.z = special == 2 ? -0.0 : direction.z;
    return (loam_ray){origin, direction, special == 3 ? 40 : INFINITY};
}

static void assert_hit(loam_hit hit, double distance, loam_vec3 normal)
{
    assert_int_equal(hit.status, isinf(distance) ? LOAM_NO_GROUND : LOAM_EXACT);
    if (hit.status == LOAM_EXACT) {
        assert_near(hit.distance, distance, 1e-6);
        assert_near(vec3_dot(hit.normal, normal), 1, 1e-9);
    }
}

TEST(rays_agree_with_brute_force_on_odd_fields)
{
    uint64_t seed = 1;
    int hits = 0;
    for (int round = 0; round < 24; round++) {
        plain_field field = plain_random(&seed, round < 2 ? 400 : 140, round % 3 ? 0 : 0.02);
        loam_world *world = world_with_budget(round % 2 ? 100000 : 0);
        const loam_terrain terrain = plain_add(world, &field);
        for (int i = 0; i < 80; i++) {
            const loam_ray ray = random_ray(&seed, &field);
            loam_vec3 normal = {0};
            const double distance = plain_cast(&field, ray.origin, vec3_normalise(ray.direction), &normal);
            const loam_hit hit = loam_cast_ray(world, terrain, ray);
            assert_hit(hit, distance <= ray.max_distance ? distance : INFINITY, normal);
            hits += hit.status == LOAM_EXACT;

            const loam_vec3 end = vec3_add(ray.origin, ray.direction);
            assert_int_equal(loam_can_see(world, terrain, ray.origin, end), distance > vec3_length(ray.direction));
        }
        loam_world_destroy(world);
        plain_free(&field);
    }
    assert_in_range(hits, 500, 1500);
}

TEST(rays_follow_a_moved_and_tilted_terrain)
{
    uint64_t seed = 2;
    plain_field field = plain_random(&seed, 120, 0);
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = plain_add(world, &field);
    loam_properties properties = loam_properties_defaults();
    properties.position = (loam_vec3){1e7, 300, -2e6};
    properties.rotation = (loam_vec3){20, 130, -35};
    require(loam_terrain_set_properties(world, terrain, &properties, NULL));
    const loam_transform transform = info_of(world, terrain).transform;
    for (int i = 0; i < 200; i++) {
        const loam_ray local = random_ray(&seed, &field);
        const loam_vec3 origin = loam_to_world(&transform, local.origin);
        const loam_vec3 target = loam_to_world(&transform, vec3_add(local.origin, local.direction));
        loam_vec3 normal = {0};
        const double distance = plain_cast(&field, local.origin, vec3_normalise(local.direction), &normal);
        assert_hit(loam_cast_ray(world, terrain, (loam_ray){origin, vec3_subtract(target, origin), INFINITY}), distance,
                   vec3_normalise(vec3_subtract(loam_to_world(&transform, normal), transform.position)));

        // The height of tilted ground is the highest hit of a vertical ray.
        const loam_hit top =
            loam_cast_ray(world, terrain, (loam_ray){{origin.x, 9000, origin.z}, {0, -1, 0}, INFINITY});
        const double height = loam_height_at(world, terrain, origin.x, origin.z);
        require(top.status == LOAM_EXACT ? fabs(height - top.point.y) < 1e-6 : isnan(height));
    }
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(rays_cross_the_seam_of_a_torus)
{
    uint64_t seed = 3;
    for (int round = 0; round < 6; round++) {
        plain_field field = plain_random(&seed, 90, 0.01);
        field.wrap = true;
        loam_world *world = world_with_budget(0);
        const loam_terrain terrain = plain_add(world, &field);
        const loam_vec2 size = info_of(world, terrain).size;
        for (int i = 0; i < 40; i++) {
            loam_ray ray = random_ray(&seed, &field);
            ray.origin = random_point(&seed, &field, 0);
            ray.max_distance = MIN(size.x, size.z);
            double nearest = INFINITY;
            loam_vec3 normal = {0};
            for (int copy = 0; copy < 9; copy++) {
                const int column = copy % 3 - 1;
                const int row = copy / 3 - 1;
                const loam_vec3 origin = vec3_add(ray.origin, (loam_vec3){column * size.x, 0, row * size.z});
                loam_vec3 face = {0};
                const double distance = plain_cast(&field, origin, vec3_normalise(ray.direction), &face);
                normal = distance < nearest ? face : normal;
                nearest = MIN(nearest, distance);
            }
            ray.origin.x -= 1000 * size.x;
            assert_hit(loam_cast_ray(world, terrain, ray), nearest <= ray.max_distance ? nearest : INFINITY, normal);
        }
        loam_world_destroy(world);
        plain_free(&field);
    }
}

TEST(no_ray_slips_through_a_vertex_an_edge_or_a_chunk_border)
{
    uint64_t seed = 4;
    plain_field field = plain_level(131, 70);
    for (int32_t i = 0; i < 131 * 70; i++) {
        field.heights[i] = (float)random_between(&seed, 0, 0.3);
    }
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = plain_add(world, &field);
    const loam_vec3 directions[] = {{0, -1, 0}, {1e-30, -1, 0}, {1, -2, 1}, {-1, -2, 1}, {1, -1, 0}, {1e-9, -1, -1e-9}};
    for (int32_t z = 0; z <= 2 * 69; z++) {
        for (int32_t x = 0; x <= 2 * 130; x++) {
            const loam_vec3 target = loam_drop(world, terrain, x * 0.5, z * 0.5, 0);
            const bool is_inside = x > 0 && z > 0 && x < 2 * 130 && z < 2 * 69;
            for (int i = 0; i < (is_inside ? 6 : 2); i++) {
                const loam_vec3 origin = vec3_subtract(target, vec3_scale(directions[i], 8));
                const loam_hit hit = loam_cast_ray(world, terrain, (loam_ray){origin, directions[i], INFINITY});
                assert_near(hit.distance, 8 * vec3_length(directions[i]), 1e-7);
            }
        }
    }
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(picking_works_below_the_highest_peak)
{
    plain_field field = plain_level(300, 300);
    *plain_at(&field, 150, 280) = 200;
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = plain_add(world, &field);
    const loam_hit hit = loam_cast_ray(world, terrain, (loam_ray){{150, 5, 20}, {0, -1, sqrt(3)}, INFINITY});
    assert_near(hit.distance, 10, 1e-9);
    assert_near(hit.normal.y, 1, 0);
    loam_world_destroy(world);
    plain_free(&field);
}

static loam_terrain add_endless(loam_world *world)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    const loam_terrain terrain = loam_generate(world, &desc, NULL);
    require(terrain.id);
    return terrain;
}

TEST(every_ray_ends_on_every_domain)
{
    plain_field field = plain_level(100, 100);
    *plain_at(&field, 3, 3) = 50;
    loam_world *world = world_with_budget(0);
    const loam_terrain bounded = plain_add(world, &field);
    field.wrap = true;
    const loam_terrain terrains[] = {bounded, plain_add(world, &field), add_endless(world)};
    for (int i = 0; i < 3; i++) {
        const loam_vec3 eye = loam_drop(world, terrains[i], 50.5, 50.5, 10);
        const loam_vec3 downwards[] = {{-0.0, -1, 0}, {1e-30, -1, 0}, {0, -1e-300, 0}, {0, -1e300, 1e200}};
        for (int j = 0; j < 4; j++) {
            assert_near(loam_cast_ray(world, terrains[i], (loam_ray){eye, downwards[j], INFINITY}).distance, 10, 1e-6);
        }
        assert_int_equal(loam_cast_ray(world, terrains[i], (loam_ray){eye, {0, 1, 0}, INFINITY}).status,
                         LOAM_NO_GROUND);
        const loam_vec3 level[] = {{1, 0, 0}, {0, 1e-30, -1}, {-1, -1e-17, 1e-30}};
        for (int j = 0; j < 3; j++) {
            const loam_hit hit = loam_cast_ray(world, terrains[i], (loam_ray){eye, level[j], INFINITY});
            require(hit.status == (i == 0 ? LOAM_NO_GROUND : LOAM_GAVE_UP) || (i == 2 && hit.status == LOAM_EXACT));
        }
    }
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(rays_on_endless_land_end_on_the_queried_surface)
{
    uint64_t seed = 5;
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = add_endless(world);
    for (int i = 0; i < 200; i++) {
        const double centre = i % 2 ? -1e9 : 0;
        const loam_vec3 eye = loam_drop(world, terrain, centre + random_between(&seed, -80, 80), centre, 30);
        const loam_vec3 direction = {random_between(&seed, -1, 1), -1, 0.7};
        const loam_hit hit = loam_cast_ray(world, terrain, (loam_ray){eye, direction, INFINITY});
        assert_near(hit.point.y, loam_height_at(world, terrain, hit.point.x, hit.point.z), 1e-4);
    }
    loam_world_destroy(world);
}

TEST(the_whole_world_gives_the_nearest_hit_singly_and_in_batches)
{
    plain_field field = plain_level(20, 20);
    loam_world *world = world_with_budget(0);
    const loam_terrain low = plain_add(world, &field);
    const loam_terrain high = plain_add(world, &field);
    require(loam_terrain_move(world, high, (loam_vec3){10, 5, 0}, NULL));
    const loam_ray rays[] = {{{15, 9, 5}, {0.1, -1, 0}, INFINITY},
                             {{15, -9, 5}, {0.1, 1, 0}, INFINITY},
                             {{2, 9, 5}, {0.1, -1, 0}, INFINITY},
                             {{50, 9, 5}, {0.1, -1, 0}, INFINITY}};
    const uint32_t expected[] = {high.id, low.id, low.id, 0};
    loam_hit hits[4];
    loam_cast_rays(world, LOAM_WHOLE_WORLD, rays, 4, hits);
    for (int i = 0; i < 4; i++) {
        const loam_hit single = loam_cast_ray(world, LOAM_WHOLE_WORLD, rays[i]);
        assert_int_equal(hits[i].terrain.id, expected[i]);
        assert_memory_equal(&hits[i], &single, sizeof single);
    }
    require(loam_can_see(world, LOAM_WHOLE_WORLD, (loam_vec3){2, 0, 5}, (loam_vec3){15, 5, 5}));
    require(!loam_can_see(world, LOAM_WHOLE_WORLD, (loam_vec3){2, 0, 5}, (loam_vec3){15, 6, 5}));
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(bad_rays_are_refused_and_logged_once)
{
    log_record log;
    loam_world_desc desc = loam_world_defaults();
    desc.log = recording_log(&log);
    loam_world *world = loam_world_create(&desc, NULL);
    plain_field field = plain_level(9, 9);
    const loam_terrain terrain = plain_add(world, &field);
    const loam_ray rays[] = {{{1, 1, 1}, {0, 0, 0}, 5},    {{1, 1, 1}, {0, NAN, 0}, 5},
                             {{NAN, 1, 1}, {0, -1, 0}, 5}, {{1, 1, 1}, {INFINITY, -1, 0}, 5},
                             {{1, 1, 1}, {0, -1, 0}, NAN}, {{1, 1, 1}, {0, -1, 0}, -1}};
    for (int i = 0; i < 6; i++) {
        assert_int_equal(loam_cast_ray(world, terrain, rays[i]).status, LOAM_FAILED);
    }
    assert_int_equal(log.count, 1);
    assert_non_null(strstr(log.last, "not zero"));
    loam_world_destroy(world);
    plain_free(&field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_agree_with_brute_force_on_odd_fields),
        cmocka_unit_test(rays_follow_a_moved_and_tilted_terrain),
        cmocka_unit_test(rays_cross_the_seam_of_a_torus),
        cmocka_unit_test(no_ray_slips_through_a_vertex_an_edge_or_a_chunk_border),
        cmocka_unit_test(picking_works_below_the_highest_peak),
        cmocka_unit_test(every_ray_ends_on_every_domain),
        cmocka_unit_test(rays_on_endless_land_end_on_the_queried_surface),
        cmocka_unit_test(the_whole_world_gives_the_nearest_hit_singly_and_in_batches),
        cmocka_unit_test(bad_rays_are_refused_and_logged_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
