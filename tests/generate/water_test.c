#include "made.h"

#include "base/maths/maths.h"

static loam_generate_desc wet_land(loam_shape shape, uint32_t seed)
{
    loam_generate_desc desc = land_of(shape, 2048);
    desc.seed = seed;
    desc.cell = 2;
    desc.feature_size = 450;
    desc.height = 125;
    return desc;
}

static loam_waters *list_waters(const loam_world *world, loam_terrain terrain, const loam_rect *area)
{
    loam_error error = {0};
    loam_waters *waters = loam_waters_create(world, terrain, area, &error);
    assert_done(waters, &error);
    return waters;
}

static void check_river(const made_land *land, loam_river river)
{
    for (int32_t i = 0; i < river.count; i++) {
        const loam_vec3 point = river.points[i].point;
        assert_true(i == 0 || point.y <= river.points[i - 1].point.y);
        assert_true(river.points[i].width >= 2 * land->info.cell.x);
        const double ground = loam_height_at(land->world, land->terrain, point.x, point.z);
        const double depth = loam_water_depth_at(land->world, land->terrain, point.x, point.z);
        if (!(depth > 0 && fabs(ground + depth - point.y) < 1)) {
            fail_msg("at %g, %g a river at %g has ground at %g and depth %g", point.x, point.z, point.y, ground, depth);
        }
    }
}

static void check_lake(const made_land *land, loam_lake lake)
{
    int32_t on_shore = 0;
    double area = 0;
    for (int32_t i = 0; i < lake.count; i++) {
        const loam_vec3 point = lake.outline[i], next = lake.outline[(i + 1) % lake.count];
        assert_true(point.y == lake.level && vec3_length(vec3_subtract(next, point)) < 3 * land->info.cell.x);
        on_shore += fabs(loam_height_at(land->world, land->terrain, point.x, point.z) - lake.level) < 0.01;
        area += (point.x * next.z - next.x * point.z) / 2;
    }
    // The rest is where rivers come and go, or the land ends.
    assert_true(on_shore > 0.6 * lake.count && area > 300);
}

// Water that stands above dry ground beside it would hang in the air.
static void check_water_is_held(const made_land *land)
{
    float *water = read_floats(land->world, land->terrain, LOAM_CHANNEL_WATER, land->window);
    const int32_t width = land->window.width, steps[4] = {-1, 1, -width, width};
    for (int32_t sample = width; sample < width * (land->window.depth - 1); sample++) {
        for (int way = 0; way < 4 && water[sample] > land->heights[sample] && sample % width % (width - 1); way++) {
            const int32_t other = sample + steps[way];
            const float beside = MAX(land->heights[other], 0);
            if (water[other] == LOAM_DRY && water[sample] - beside > 0.25) {
                fail_msg("water at sample %d, %d stands at %g beside %g", sample % width, sample / width, water[sample],
                         beside);
            }
        }
    }
    free(water);
}

TEST(rivers_run_downhill_in_their_beds_and_lakes_are_held_by_their_shores)
{
    const loam_shape shapes[] = {LOAM_SHAPE_MOUNTAINS, LOAM_SHAPE_HILLS, LOAM_SHAPE_ISLAND, LOAM_SHAPE_PLATEAU};
    int32_t lakes = 0;
    for (uint32_t seed = 0; seed < 8; seed++) {
        loam_generate_desc desc = wet_land(shapes[seed % 4], seed);
        desc.wrap = seed == 4 || seed == 5;
        desc.arenas = seed % 2;
        made_land land = make_land(&desc);
        loam_waters *waters = list_waters(land.world, land.terrain, NULL);
        assert_true(waters->river_count > 1);
        for (int32_t i = 0; i < waters->river_count; i++) {
            check_river(&land, waters->rivers[i]);
        }
        for (int32_t i = 0; i < waters->lake_count; i++, lakes++) {
            check_lake(&land, waters->lakes[i]);
        }
        check_water_is_held(&land);
        loam_waters_destroy(waters);
        free_land(&land);
    }
    assert_true(lakes >= 5);
}

TEST(endless_land_has_rivers_far_out_and_they_follow_a_moved_terrain)
{
    loam_properties properties = loam_properties_defaults();
    properties.position = (loam_vec3){300, 50, -20};
    properties.rotation.y = 30;
    loam_generate_desc desc = wet_land(LOAM_SHAPE_HILLS, 3);
    desc.endless = true;
    desc.properties = &properties;
    made_land land = make_land(&desc);
    const loam_rect area = {{-1e9, 1e9}, {-1e9 + 1000, 1e9 + 1000}};
    loam_waters *waters = list_waters(land.world, land.terrain, &area);
    assert_true(waters->river_count > 0);
    for (int32_t i = 0; i < waters->river_count; i++) {
        check_river(&land, waters->rivers[i]);
        assert_true(waters->rivers[i].points[0].point.x >= area.min.x && waters->rivers[i].points[0].point.y > 50);
    }
    loam_waters_destroy(waters);
    loam_error error = {0};
    assert_null(loam_waters_create(land.world, land.terrain, NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "give an area");
    assert_null(loam_waters_create(land.world, land.terrain, &(loam_rect){{0, 0}, {INFINITY, 1}}, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "list it in parts");
    free_land(&land);
}

static double lift(void *context, double y, double x, double z)
{
    (void)context, (void)x, (void)z;
    return y + 30;
}

static void assert_same_waters(const loam_waters *first, const loam_waters *second)
{
    require(first->river_count == second->river_count && first->lake_count == second->lake_count);
    for (int32_t i = 0; i < first->river_count; i++) {
        require(first->rivers[i].count == second->rivers[i].count);
        assert_memory_equal(first->rivers[i].points, second->rivers[i].points,
                            (size_t)first->rivers[i].count * sizeof(loam_river_point));
    }
    for (int32_t i = 0; i < first->lake_count; i++) {
        require(first->lakes[i].count == second->lakes[i].count);
        assert_memory_equal(first->lakes[i].outline, second->lakes[i].outline,
                            (size_t)first->lakes[i].count * sizeof(loam_vec3));
    }
}

TEST(waters_are_saved_even_where_a_function_that_shaped_them_is_not)
{
    for (int trial = 0; trial < 2; trial++) {
        loam_generate_desc desc = wet_land(LOAM_SHAPE_MOUNTAINS, 4);
        desc.wrap = true;
        desc.after.after = trial ? lift : NULL;
        made_land land = make_land(&desc);
        const loam_rect area = {{-1500, -1100}, {1100, 1100}};
        loam_waters *before = list_waters(land.world, land.terrain, &area);
        require(loam_world_save(land.world, scratch_path("wet.loam").text, NULL));
        loam_world_destroy(land.world);
        land.world = loam_world_open(scratch_path("wet.loam").text, NULL, NULL);
        loam_waters *after = list_waters(land.world, land.terrain, &area);
        require(after->river_count > 0 && after->lake_count > 0);
        assert_same_waters(before, after);
        for (int32_t i = 0; i < after->river_count; i++) {
            check_river(&land, after->rivers[i]);
        }
        loam_waters_destroy(before);
        free_land(&land);
        loam_waters_destroy(after);
    }
}

TEST(digging_deepens_water_and_raising_dries_it)
{
    const loam_generate_desc desc = wet_land(LOAM_SHAPE_HILLS, 1);
    made_land land = make_land(&desc);
    loam_waters *waters = list_waters(land.world, land.terrain, NULL);
    const loam_vec3 point = waters->rivers[0].points[waters->rivers[0].count / 2].point;
    const loam_window cell = {floor_to_int((point.x + 1024) / 2), floor_to_int((point.z + 1024) / 2), 2, 2};
    const float low = (float)point.y - 5, high = (float)point.y + 5;
    require(loam_write_heights(land.world, land.terrain, cell, (float[]){low, low, low, low}, NULL));
    assert_near(loam_water_depth_at(land.world, LOAM_WHOLE_WORLD, point.x, point.z), 5, 0.1);
    require(loam_write_heights(land.world, land.terrain, cell, (float[]){high, high, high, high}, NULL));
    assert_true(loam_water_depth_at(land.world, land.terrain, point.x, point.z) == 0);
    loam_properties flooded = loam_properties_defaults();
    flooded.look.sea_level = high + 3;
    require(loam_terrain_set_properties(land.world, land.terrain, &flooded, NULL));
    assert_near(loam_water_depth_at(land.world, land.terrain, point.x, point.z), 3, 1e-3);
    assert_true(isnan(loam_water_depth_at(land.world, land.terrain, 5000, 0)));
    loam_waters_destroy(waters);
    free_land(&land);
}

TEST(rivers_and_lakes_can_each_be_turned_off)
{
    for (int off = 1; off < 4; off++) {
        loam_generate_desc desc = wet_land(LOAM_SHAPE_MOUNTAINS, 4);
        desc.wrap = true;
        desc.rivers = !(off & 1);
        desc.lakes = !(off & 2);
        made_land land = make_land(&desc);
        loam_waters *waters = list_waters(land.world, land.terrain, NULL);
        assert_true((waters->river_count > 0) == desc.rivers && (waters->lake_count > 0) == desc.lakes);
        float *water = read_floats(land.world, land.terrain, LOAM_CHANNEL_WATER, land.window);
        bool any = false;
        for (int32_t i = 0; i < land.window.width * land.window.depth; i++) {
            any |= water[i] != LOAM_DRY;
        }
        assert_true(any == (off < 3));
        free(water);
        loam_waters_destroy(waters);
        free_land(&land);
    }
}

// Fills every hollow to its rim, by sweeping until nothing changes, and gives the share of samples under water.
static double ponded_share(const made_land *land, int32_t stride)
{
    const int32_t side = (land->window.width - 1) / stride + 1, count = side * side;
    float *ground = malloc((size_t)count * sizeof(float)), *filled = malloc((size_t)count * sizeof(float));
    require(ground && filled);
    for (int32_t i = 0; i < count; i++) {
        ground[i] = height_of(land, i % side * stride, i / side * stride);
        filled[i] = i % side % (side - 1) && i / side % (side - 1) ? INFINITY : ground[i];
    }
    for (int changed = 1, sweep = 0; changed; sweep++) {
        changed = 0;
        for (int32_t step = side + 1; step < count - side - 1; step++) {
            const int32_t i = sweep % 2 ? count - 1 - step : step;
            for (int32_t way = 0; way < 9 && filled[i] > ground[i]; way++) {
                const float over = MAX(filled[i + (way / 3 - 1) * side + way % 3 - 1], ground[i]);
                changed |= over < filled[i];
                filled[i] = MIN(over, filled[i]);
            }
        }
    }
    int32_t ponded = 0;
    for (int32_t i = 0; i < count; i++) {
        ponded += filled[i] - ground[i] > 0.002 * (land->info.high - land->info.low);
    }
    free(ground);
    free(filled);
    return (double)ponded / count;
}

TEST(eroded_mountains_drain_where_noise_does_not)
{
    for (uint32_t seed = 1; seed <= 3; seed++) {
        loam_generate_desc desc = wet_land(LOAM_SHAPE_MOUNTAINS, seed);
        desc.lakes = false;
        desc.valleys = 0;
        made_land eroded = make_land(&desc);
        desc.erosion = 0;
        desc.cell = 8;
        made_land raw = make_land(&desc);
        assert_true(ponded_share(&eroded, 2) < 0.01 && ponded_share(&raw, 1) > 0.1);
        free_land(&eroded);
        free_land(&raw);
    }
}

TEST(flow_and_sediment_gather_in_valleys)
{
    const loam_generate_desc desc = wet_land(LOAM_SHAPE_MOUNTAINS, 2);
    made_land land = make_land(&desc);
    loam_waters *waters = list_waters(land.world, land.terrain, NULL);
    loam_vec3 lowest, places[2] = {[1] = waters->rivers[0].points[waters->rivers[0].count / 2].point};
    require(loam_terrain_get_extremes(land.world, land.terrain, &lowest, &places[0], NULL));
    uint8_t flow[2], sediment[2];
    for (int i = 0; i < 2; i++) {
        const loam_window sample = {floor_to_int((places[i].x + 1024) / 2), floor_to_int((places[i].z + 1024) / 2), 1,
                                    1};
        require(loam_read_samples(land.world, land.terrain, LOAM_CHANNEL_FLOW, 0, sample, &flow[i], NULL));
        require(loam_read_samples(land.world, land.terrain, LOAM_CHANNEL_SEDIMENT, 0, sample, &sediment[i], NULL));
    }
    assert_true(flow[1] > flow[0] + 16 && sediment[0] < 20 && sediment[1] > 100);
    loam_waters_destroy(waters);
    free_land(&land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rivers_run_downhill_in_their_beds_and_lakes_are_held_by_their_shores),
        cmocka_unit_test(endless_land_has_rivers_far_out_and_they_follow_a_moved_terrain),
        cmocka_unit_test(waters_are_saved_even_where_a_function_that_shaped_them_is_not),
        cmocka_unit_test(digging_deepens_water_and_raising_dries_it),
        cmocka_unit_test(rivers_and_lakes_can_each_be_turned_off),
        cmocka_unit_test(eroded_mountains_drain_where_noise_does_not),
        cmocka_unit_test(flow_and_sediment_gather_in_valleys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
