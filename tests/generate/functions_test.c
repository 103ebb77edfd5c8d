#include "made.h"

static double waves(void *context, double x, double z)
{
    return *(const double *)context * (0.5 + 0.25 * sin(x / 31) + 0.25 * cos(z / 23));
}

static double tilt(void *context, double y, double x, double z)
{
    (void)context;
    return 2 * y + x / 8 - z / 16;
}

static double broken(void *context, double x, double z)
{
    (void)context;
    return x > 20 && z < -10 ? NAN : 0.5;
}

TEST(a_function_gives_a_share_of_the_height_or_metres)
{
    for (int in_metres = 0; in_metres < 2; in_metres++) {
        double scale = in_metres ? 900 : 1;
        loam_generate_desc desc = loam_generate_defaults();
        desc.size = (loam_vec2){100, 70};
        desc.corner = (loam_vec2){10, 20};
        desc.base = -4;
        desc.function = (loam_function){.height = waves, .context = &scale};
        desc.function_in_metres = in_metres;
        made_land land = make_land(&desc);
        for (int32_t i = 0; i < 101 * 71; i++) {
            const int32_t x = i % 101, z = i / 101;
            assert_near(land.heights[i], -4 + waves(&scale, 10 + x, 20 + z) * (in_metres ? 1 : 220), 0.005);
        }
        free_land(&land);
    }
}

TEST(a_function_can_be_eroded)
{
    double scale = 1;
    loam_generate_desc desc = land_of(LOAM_SHAPE_FLAT, 400);
    desc.function = (loam_function){.height = waves, .context = &scale};
    made_land raw = make_land(&desc);
    desc.erosion = 0.5;
    made_land eroded = make_land(&desc);
    double cut = 0;
    for (int32_t i = 0; i < 401 * 401; i++) {
        cut += (raw.heights[i] - eroded.heights[i]) / (401 * 401);
    }
    assert_true(cut > 0.02 * desc.height && cut < 0.3 * desc.height);
    free_land(&raw);
    free_land(&eroded);
}

TEST(after_reshapes_any_shape)
{
    for (int shape = 0; shape <= LOAM_SHAPE_FLAT; shape++) {
        loam_generate_desc desc = land_of((loam_shape)shape, 128);
        made_land plain = make_land(&desc);
        desc.after.after = tilt;
        made_land land = make_land(&desc);
        for (int32_t i = 0; i < 129 * 129; i++) {
            const int32_t x = i % 129 - 64, z = i / 129 - 64;
            assert_near(land.heights[i], tilt(NULL, plain.heights[i], x, z), 0.01);
        }
        free_land(&plain);
        free_land(&land);
    }
}

TEST(a_function_that_gives_no_number_is_refused_with_the_place)
{
    loam_world *world = world_with_budget(0);
    for (int eroded = 0; eroded < 2; eroded++) {
        loam_generate_desc desc = land_of(LOAM_SHAPE_FLAT, 128);
        desc.function.height = broken;
        desc.erosion = eroded;
        loam_error error = {0};
        assert_int_equal(loam_generate(world, &desc, &error).id, 0);
        assert_error(&error, LOAM_ERROR_ARGUMENT, "function must give a finite height");
        assert_error(&error, LOAM_ERROR_ARGUMENT, "near 2");
    }
    loam_world_destroy(world);
}

TEST(endless_land_saves_its_functions_by_name)
{
    double scale = 1;
    const loam_function functions[] = {{.name = "waves", .height = waves, .context = &scale},
                                       {.name = "tilt", .after = tilt}};
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    desc.function.height = waves;
    loam_error error = {0};
    assert_false(loam_shape_heights(&desc, NULL, 0, NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "function needs a name");

    desc.function = functions[0];
    desc.after = functions[1];
    desc.limits[1] = 500;
    made_land land = make_land(&desc);
    assert_true(land.info.high == 500 && loam_height_at(land.world, land.terrain, 1e6, 0) == 500);
    const test_path path = scratch_path("own.loam");
    assert_done(loam_world_save(land.world, path.text, &error), &error);

    loam_world_desc opening = loam_world_defaults();
    opening.functions = functions;
    opening.function_count = 1;
    assert_null(loam_world_open(path.text, &opening, &error));
    assert_error(&error, LOAM_ERROR_MISSING, "'tilt'; supply it");
    opening.function_count = 2;
    loam_world *again = loam_world_open(path.text, &opening, &error);
    assert_done(again, &error);
    assert_true(loam_height_at(again, land.terrain, 77, -5) == loam_height_at(land.world, land.terrain, 77, -5));
    assert_true(info_of(again, land.terrain).hash == land.info.hash);
    loam_world_destroy(again);
    free_land(&land);
}

TEST(bounded_land_opens_without_its_function_and_keeps_its_settings)
{
    double scale = 1;
    loam_generate_desc desc = land_of(LOAM_SHAPE_ISLAND, 300);
    desc.function = (loam_function){.name = "waves", .height = waves, .context = &scale};
    desc.seed = 9;
    desc.arenas = 1;
    desc.arena_spacing = 60;
    desc.arena_radius = 5;
    made_land land = make_land(&desc);
    require(loam_world_save(land.world, scratch_path("kept.loam").text, NULL));
    free_land(&land);
    loam_world *again = loam_world_open(scratch_path("kept.loam").text, NULL, NULL);
    loam_generate_desc kept = loam_generate_defaults();
    require(again && loam_terrain_get_generator(again, land.terrain, &kept, NULL));
    assert_true(kept.seed == 9 && kept.version == LOAM_GENERATOR_VERSION && !kept.function.height);
    assert_string_equal(kept.function.name, "waves");

    loam_arena arenas[40];
    const int32_t count = loam_arena_list(again, land.terrain, NULL, arenas, 40, NULL);
    assert_in_range(count, 15, 40);
    for (int32_t i = 0; i < count; i++) {
        assert_true(loam_height_at(again, land.terrain, arenas[i].centre.x + 3, arenas[i].centre.z - 3) ==
                    arenas[i].centre.y);
    }
    loam_world_destroy(again);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_gives_a_share_of_the_height_or_metres),
        cmocka_unit_test(a_function_can_be_eroded),
        cmocka_unit_test(after_reshapes_any_shape),
        cmocka_unit_test(a_function_that_gives_no_number_is_refused_with_the_place),
        cmocka_unit_test(endless_land_saves_its_functions_by_name),
        cmocka_unit_test(bounded_land_opens_without_its_function_and_keeps_its_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
