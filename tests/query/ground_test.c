// Heights, normals and slopes, against a brute-force reference.
#include "base/maths/maths.h"
#include "support/plain.h"

static double plain_height(const plain_field *field, double x, double z)
{
    loam_vec3 normal;
    return 1000 - plain_cast(field, (loam_vec3){x, 1000, z}, (loam_vec3){0, -1, 0}, &normal);
}

TEST(heights_lie_on_the_triangles_singly_and_in_batches)
{
    uint64_t seed = 1;
    for (int round = 0; round < 8; round++) {
        plain_field field = plain_random(&seed, 150, round % 2 ? 0.03 : 0);
        loam_world *world = world_with_budget(round % 3 ? 0 : 50000);
        const loam_terrain terrain = plain_add(world, &field);
        const loam_box bounds = info_of(world, terrain).bounds;
        loam_vec2 points[300];
        for (int i = 0; i < 300; i++) {
            points[i].x = random_between(&seed, bounds.min.x - 9, bounds.max.x + 9);
            points[i].z = random_between(&seed, bounds.min.z - 9, bounds.max.z + 9);
        }
        double heights[300];
        loam_ground grounds[300];
        loam_heights_at(world, terrain, points, 300, heights);
        loam_grounds_at(world, terrain, points, 300, grounds);
        for (int i = 0; i < 300; i++) {
            const double x = CLAMP(points[i].x, bounds.min.x, bounds.max.x);
            const double z = CLAMP(points[i].z, bounds.min.z, bounds.max.z);
            const double expected = plain_height(&field, x, z);
            const double single = loam_height_at(world, terrain, points[i].x, points[i].z);
            require(isinf(expected) ? isnan(heights[i]) : fabs(heights[i] - expected) < 1e-8);
            assert_memory_equal(&single, &heights[i], sizeof single);
            const bool has_ground = !isinf(expected) && x == points[i].x && z == points[i].z;
            assert_int_equal(grounds[i].status, has_ground ? LOAM_EXACT : LOAM_NO_GROUND);
            require(!has_ground || grounds[i].point.y == single);
        }
        loam_world_destroy(world);
        plain_free(&field);
    }
}

TEST(a_checkerboard_splits_its_cells_the_stated_way)
{
    plain_field field = plain_level(70, 70);
    field.cell = (loam_vec2){4, 4};
    for (int32_t i = 0; i < 70 * 70; i++) {
        field.heights[i] = (i % 70 + i / 70) % 2 ? -1 : 1;
    }
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = plain_add(world, &field);
    for (int32_t z = 0; z < 69; z++) {
        for (int32_t x = 0; x < 69; x++) {
            // The middle of a cell lies on the diagonal, so it has the height of sample (x + 1, z).
            const loam_ray ray = {{4 * x + 2 - 0.5, *plain_at(&field, x + 1, z) + 5, 4 * z + 2}, {0.1, -1, 0}, 9};
            assert_near(loam_height_at(world, terrain, 4 * x + 2, 4 * z + 2), *plain_at(&field, x + 1, z), 0);
            assert_near(loam_cast_ray(world, terrain, ray).point.y, *plain_at(&field, x + 1, z), 1e-9);
        }
    }
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(queries_and_rays_agree_on_the_rim_of_a_hole)
{
    plain_field field = plain_level(70, 5);
    *plain_at(&field, 64, 2) = NAN;
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = plain_add(world, &field);
    for (int i = 0; i <= 80; i++) {
        const double x = 62 + i / 20.0;
        const bool has_ground = !isinf(plain_height(&field, x, 2.25));
        assert_int_equal(has_ground, x <= 63 || x >= 65);
        assert_int_equal(!isnan(loam_height_at(world, terrain, x, 2.25)), has_ground);
        const loam_hit hit = loam_cast_ray(world, terrain, (loam_ray){{x, 3, 2.25}, {0, -1, 0}, 9});
        assert_int_equal(hit.status == LOAM_EXACT, has_ground);
    }
    assert_int_equal(loam_ground_at_sample(world, terrain, 64, 2).status, LOAM_NO_GROUND);
    assert_int_equal(info_of(world, terrain).holes, 1);
    loam_world_destroy(world);
    plain_free(&field);
}

static loam_vec3 plain_normal(const plain_field *field, int32_t x, int32_t z)
{
    const double along_x = ((double)*plain_at(field, x + 1, z) - *plain_at(field, x - 1, z)) / (2 * field->cell.x);
    const double along_z = ((double)*plain_at(field, x, z + 1) - *plain_at(field, x, z - 1)) / (2 * field->cell.z);
    return vec3_normalise((loam_vec3){-along_x, 1, -along_z});
}

TEST(normals_blend_central_differences_across_borders_and_the_seam)
{
    uint64_t seed = 7;
    plain_field field = plain_random(&seed, 200, 0);
    field.wrap = true;
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = plain_add(world, &field);
    for (int32_t z = -2; z < field.samples.z + 2; z++) {
        for (int32_t x = -2; x < field.samples.x + 2; x++) {
            const loam_ground sample = loam_ground_at_sample(world, terrain, x, z);
            assert_near(sample.point.y, *plain_at(&field, x, z), 0);
            assert_near(vec3_length(vec3_subtract(sample.normal, plain_normal(&field, x, z))), 0, 1e-12);

            const loam_vec3 blend =
                vec3_normalise(vec3_add(vec3_scale(plain_normal(&field, x, z), 3), plain_normal(&field, x + 1, z)));
            const double at_x = sample.point.x + field.cell.x / 4;
            const loam_vec3 normal = loam_normal_at(world, terrain, at_x, sample.point.z);
            assert_near(vec3_length(vec3_subtract(normal, blend)), 0, 1e-9);
            assert_near(loam_slope_at(world, terrain, at_x, sample.point.z), 1 - normal.y, 0);
        }
    }
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(a_ramp_has_one_normal_even_at_edges_and_beside_holes)
{
    plain_field field = plain_level(67, 9);
    for (int32_t i = 0; i < 67 * 9; i++) {
        field.heights[i] = i == 4 * 67 + 30 ? NAN : (float)(i % 67);
    }
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = plain_add(world, &field);
    for (int32_t i = 0; i < 67 * 9; i++) {
        const loam_ground sample = loam_ground_at_sample(world, terrain, i % 67, i / 67);
        require(isnan(field.heights[i]) || fabs(sample.normal.x + sqrt(0.5)) < 1e-12);
    }
    assert_int_equal(loam_ground_at_sample(world, terrain, 67, 0).status, LOAM_NO_GROUND);

    // A quarter turn about y takes local +x to world -z.
    loam_properties properties = loam_properties_defaults();
    properties.rotation.y = 90;
    properties.position.y = 100;
    require(loam_terrain_set_properties(world, terrain, &properties, NULL));
    assert_near(loam_drop(world, terrain, 2, -10.5, 1.5).y, 112, 0);
    assert_near(loam_normal_at(world, terrain, 2, -10.5).z, sqrt(0.5), 1e-12);
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(the_whole_world_gives_the_highest_ground_and_does_not_clamp)
{
    plain_field field = plain_level(20, 20);
    loam_world *world = world_with_budget(0);
    const loam_terrain high = plain_add(world, &field);
    const loam_terrain low = plain_add(world, &field);
    require(loam_terrain_move(world, high, (loam_vec3){10, 5, 0}, NULL));
    assert_int_equal(loam_ground_at(world, LOAM_WHOLE_WORLD, 15, 3).terrain.id, high.id);
    assert_int_equal(loam_ground_at(world, LOAM_WHOLE_WORLD, 5, 3).terrain.id, low.id);
    require(isnan(loam_height_at(world, LOAM_WHOLE_WORLD, 50, 3)));
    assert_near(loam_height_at(world, high, 1e300, 3), 5, 0);
    assert_int_equal(loam_ground_at(world, high, NAN, 3).status, LOAM_FAILED);
    loam_world_destroy(world);
    plain_free(&field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heights_lie_on_the_triangles_singly_and_in_batches),
        cmocka_unit_test(a_checkerboard_splits_its_cells_the_stated_way),
        cmocka_unit_test(queries_and_rays_agree_on_the_rim_of_a_hole),
        cmocka_unit_test(normals_blend_central_differences_across_borders_and_the_seam),
        cmocka_unit_test(a_ramp_has_one_normal_even_at_edges_and_beside_holes),
        cmocka_unit_test(the_whole_world_gives_the_highest_ground_and_does_not_clamp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
