#include "made.h"

#include "base/maths/maths.h"
#include "base/memory.h"

TEST(peaks_approach_the_height_and_never_pass_it)
{
    for (int trial = 0; trial < 15; trial++) {
        loam_generate_desc desc = land_of((loam_shape)(trial % 5), 2048);
        desc.cell = 4;
        desc.seed = (uint32_t)trial;
        desc.base = floor(trial / 5.0) * 7.3;
        made_land land = make_land(&desc);
        assert_true(land.info.high <= desc.base + desc.height && land.info.high > desc.base + 0.7 * desc.height);
        assert_true(desc.shape == LOAM_SHAPE_ISLAND || land.info.low >= desc.base);
        free_land(&land);
    }
}

TEST(flat_land_is_level_at_its_base)
{
    loam_generate_desc desc = land_of(LOAM_SHAPE_FLAT, 100);
    desc.base = -12.3;
    desc.erosion = desc.roughness = desc.valleys = 1;
    made_land land = make_land(&desc);
    assert_true(land.info.low == -12.3f && land.info.high == -12.3f);
    free_land(&land);
}

TEST(any_shape_can_be_an_island)
{
    for (int trial = 0; trial < 12; trial++) {
        loam_generate_desc desc = land_of((loam_shape)(trial % 6), 600);
        desc.size.z = 400;
        desc.cell = 2;
        desc.island = trial % 6 != 0;
        desc.base = trial < 6 ? 5 : 40;
        made_land land = make_land(&desc);
        for (int32_t i = 0; i <= 300; i++) {
            assert_true(height_of(&land, i, 0) < 0 && height_of(&land, i, 200) < 0);
            assert_true(height_of(&land, 0, i * 2 / 3) < 0 && height_of(&land, 300, i * 2 / 3) < 0);
        }
        assert_true(height_of(&land, 150, 100) > 0);
        free_land(&land);
    }
}

TEST(a_shape_at_points_is_the_uneroded_terrain)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 12; trial++) {
        loam_generate_desc desc = land_of((loam_shape)(trial % 6), 150);
        desc.erosion = 0;
        desc.wrap = trial >= 6;
        desc.corner = (loam_vec2){1000, -37};
        made_land land = make_land(&desc);
        loam_vec2 points[101];
        float heights[COUNT_OF(points)];
        for (int i = 0; i < COUNT_OF(points); i++) {
            points[i].x = 1000 + random_int(&seed, 0, desc.wrap ? 900 : 150);
            points[i].z = -37 + random_int(&seed, 0, 150);
        }
        require(loam_shape_heights(&desc, points, COUNT_OF(points), heights, NULL));
        for (int i = 0; i < COUNT_OF(points); i++) {
            assert_near(heights[i], loam_height_at(land.world, land.terrain, points[i].x, points[i].z), 0.005);
            assert_true(heights[i] == loam_shape_height(&desc, points[i].x, points[i].z));
        }
        free_land(&land);
    }
}

typedef double measure(const made_land *land, const made_land *at_zero, int32_t x, int32_t z);

static double bumpiness(const made_land *land, const made_land *at_zero, int32_t x, int32_t z)
{
    (void)at_zero;
    return bend_at(land, x, z);
}

static double change(const made_land *land, const made_land *at_zero, int32_t x, int32_t z)
{
    return fabsf(height_of(land, x, z) - height_of(at_zero, x, z));
}

static double low_and_level(const made_land *land, const made_land *at_zero, int32_t x, int32_t z)
{
    (void)at_zero;
    const double slope = fabsf(height_of(land, x + 1, z) - height_of(land, x, z)) +
                         fabsf(height_of(land, x, z + 1) - height_of(land, x, z));
    return slope < 0.1 * land->info.cell.x && height_of(land, x, z) < 20;
}

static void check_rises(const char *control, measure *effect)
{
    static const char *const values[] = {"0", "0.2", "0.45", "0.7", "1"};
    loam_generate_desc desc = land_of(LOAM_SHAPE_MOUNTAINS, 2048);
    desc.cell = 4;
    desc.rivers = desc.lakes = false;
    made_land lands[COUNT_OF(values)];
    double last = -1;
    for (int i = 0; i < COUNT_OF(values); i++) {
        require(loam_fields_set(loam_generate_fields(), &desc, control, values[i], NULL));
        lands[i] = make_land(&desc);
        double sum = 0;
        for (int32_t sample = 0; sample < 511 * 511; sample++) {
            sum += effect(&lands[i], &lands[0], 1 + sample % 511, 1 + sample / 511);
        }
        if (!(sum > 1.04 * last)) {
            fail_msg("%s %s measures %g, after %g", control, values[i], sum, last);
        }
        last = sum;
    }
    for (int i = 0; i < COUNT_OF(values); i++) {
        free_land(&lands[i]);
    }
}

TEST(each_control_does_more_all_through_its_range)
{
    check_rises("roughness", bumpiness);
    check_rises("ridges", bumpiness);
    check_rises("warp", change);
    check_rises("erosion", change);
    check_rises("valleys", low_and_level);
}

TEST(a_bigger_map_has_more_mountains_and_not_larger_ones)
{
    loam_generate_desc small = land_of(LOAM_SHAPE_MOUNTAINS, 4096), large = land_of(LOAM_SHAPE_MOUNTAINS, 8000);
    for (int i = 0; i < 20; i++) {
        assert_true(loam_shape_height(&small, i * 97, -i * 41) == loam_shape_height(&large, i * 97, -i * 41));
    }
}

TEST(samples_set_the_cell_or_the_size)
{
    loam_generate_desc desc = land_of(LOAM_SHAPE_HILLS, 256);
    desc.samples = (loam_extent){65, 33};
    made_land land = make_land(&desc);
    assert_true(land.info.cell.x == 4 && land.info.samples.x == 65 && land.info.samples.z == 33);
    free_land(&land);
    desc.cell = 0.5;
    land = make_land(&desc);
    assert_true(land.info.size.x == 32 && land.info.size.z == 16);
    free_land(&land);
}

TEST(values_out_of_range_are_refused_by_name)
{
    loam_world *world = world_with_budget(0);
    const loam_generate_desc usual = land_of(LOAM_SHAPE_HILLS, 64);
    loam_generate_desc bad[9];
    for (int i = 0; i < COUNT_OF(bad); i++) {
        bad[i] = usual;
    }
    bad[0].erosion = 1.5;
    bad[1].height = NAN;
    bad[2].version = LOAM_GENERATOR_VERSION + 1;
    bad[3].shape = (loam_shape)6;
    bad[4].wrap = bad[4].endless = true;
    bad[5].size.x = 1e7;
    bad[6].samples.z = 1;
    bad[7].arenas = 1;
    bad[7].arena_radius = 200;
    bad[8].after.name = "nothing";
    const char *const words[] = {"erosion must be from 0 to 1, not 1.5",
                                 "height must be from 0.01 to 100000 m",
                                 "version must be a whole number from 1 to",
                                 "shape must be one of island, hills",
                                 "wrap and endless",
                                 "use a larger cell",
                                 "samples must be 0, or from 2",
                                 "arena_radius must be from 1 to 85.3",
                                 "but no function"};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        loam_error error = {0};
        assert_int_equal(loam_generate(world, &bad[i], &error).id, 0);
        assert_error(&error, LOAM_ERROR_ARGUMENT, words[i]);
        assert_true(isnan(loam_shape_height(&bad[i], 0, 0)));
    }
    assert_int_equal(loam_terrain_list(world, NULL, 0), 0);
    loam_world_destroy(world);
}

static double extreme(uint64_t *seed, double low, double usual, double high)
{
    const int32_t pick = random_int(seed, 0, 5);
    return pick == 0 ? low : pick == 1 ? high : pick == 2 ? random_between(seed, low, high) : usual;
}

static loam_generate_desc extreme_settings(uint64_t *seed)
{
    loam_generate_desc desc = land_of((loam_shape)random_int(seed, 0, 5), 100);
    desc.seed = (uint32_t)random_int(seed, 0, 1000);
    desc.wrap = random_int(seed, 0, 2) == 0;
    desc.endless = !desc.wrap && random_int(seed, 0, 9) == 0;
    desc.island = random_int(seed, 0, 3) == 0;
    desc.cell = extreme(seed, 0.01, 1, 1e4);
    desc.samples.x = (int32_t)extreme(seed, 2, 70, 400);
    desc.samples.z = (int32_t)extreme(seed, 2, 70, 150);
    desc.height = extreme(seed, 0.01, 220, 1e5);
    desc.base = extreme(seed, -1e5, 0, 1e5);
    desc.feature_size = extreme(seed, 1, NAN, 1e6);
    double *const controls[] = {&desc.roughness, &desc.ridges, &desc.warp, &desc.erosion, &desc.valleys};
    for (size_t i = 0; i < 5; i++) {
        *controls[i] = extreme(seed, 0, NAN, 1);
    }
    desc.level_radius = extreme(seed, 0, 0, 1e6);
    desc.level_centre.x = extreme(seed, -1e10, 0, 1e10);
    desc.arenas = extreme(seed, 0, 0, 1);
    desc.arena_spacing = extreme(seed, 8, 512, 1e6);
    desc.arena_radius = extreme(seed, 1, 1, desc.arena_spacing / 6);
    return desc;
}

TEST(settings_at_the_ends_of_their_ranges_give_sound_land_or_a_reason)
{
    uint64_t seed = 5;
    int made = 0;
    for (int trial = 0; trial < 150; trial++) {
        const loam_generate_desc desc = extreme_settings(&seed);
        loam_error error = {0};
        if (!loam_shape_heights(&desc, NULL, 0, NULL, &error)) {
            assert_error(&error, LOAM_ERROR_ARGUMENT, "must be from");
            continue;
        }
        made_land land = make_land(&desc);
        for (int32_t i = 0; i < land.window.width * land.window.depth; i++) {
            require(land.heights[i] >= land.info.low && land.heights[i] <= land.info.high);
        }
        assert_true(land.info.high <= fmax(desc.base + desc.height, desc.island || !desc.shape ? 0 : -INFINITY) + 0.01);
        free_land(&land);
        made++;
    }
    assert_true(made > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(peaks_approach_the_height_and_never_pass_it),
        cmocka_unit_test(flat_land_is_level_at_its_base),
        cmocka_unit_test(any_shape_can_be_an_island),
        cmocka_unit_test(a_shape_at_points_is_the_uneroded_terrain),
        cmocka_unit_test(each_control_does_more_all_through_its_range),
        cmocka_unit_test(a_bigger_map_has_more_mountains_and_not_larger_ones),
        cmocka_unit_test(samples_set_the_cell_or_the_size),
        cmocka_unit_test(values_out_of_range_are_refused_by_name),
        cmocka_unit_test(settings_at_the_ends_of_their_ranges_give_sound_land_or_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
