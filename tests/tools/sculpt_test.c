#include "workshop.h"

#include <stdio.h>

static plain_field ramp(int32_t width, int32_t depth)
{
    plain_field field = plain_level(width, depth);
    for (int32_t i = 0; i < width * depth; i++) {
        field.heights[i] = (float)(i % width) / 4;
    }
    return field;
}

static double plain_weight(const plain_field *field, loam_target brush, int32_t x, int32_t z)
{
    double across = field->corner.x + x * field->cell.x - brush.centre.x;
    double down = field->corner.z + z * field->cell.z - brush.centre.z;
    if (field->wrap) {
        across = remainder(across, field->samples.x * field->cell.x);
        down = remainder(down, field->samples.z * field->cell.z);
    }
    const double t = CLAMP((brush.radius - hypot(across, down)) / brush.feather, 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

static void plain_dab(const plain_field *field, int kind, loam_target brush, double value)
{
    plain_field before = plain_level(field->samples.x, field->samples.z);
    before.wrap = field->wrap;
    memcpy(before.heights, field->heights, sizeof(float) * (size_t)(field->samples.x * field->samples.z));
    for (int32_t z = 0; z < field->samples.z; z++) {
        for (int32_t x = 0; x < field->samples.x; x++) {
            const double weight = plain_weight(field, brush, x, z);
            double wanted = kind == 0 ? *plain_at(&before, x, z) + value : kind == 1 ? value : 0;
            for (int32_t i = 0; kind == 2 && weight > 0 && i < 9; i++) {
                const int32_t across = i % 3 - 1;
                const int32_t down = i / 3 - 1;
                wanted += *plain_at(&before, x + across, z + down) * (double)((2 - abs(across)) * (2 - abs(down))) / 16;
            }
            *plain_at(field, x, z) += (float)((wanted - *plain_at(&before, x, z)) * weight);
        }
    }
    plain_free(&before);
}

static void dab(const workshop *shop, int kind, loam_target brush, double value)
{
    loam_raise_tool raise = loam_raise_tool_defaults();
    loam_flatten_tool flatten = loam_flatten_tool_defaults();
    loam_smooth_tool smooth = loam_smooth_tool_defaults();
    raise.amount = flatten.height = value;
    smooth.strength = 1;
    loam_error error = {0};
    assert_done(kind == 0   ? loam_apply_raise(shop->world, shop->land, brush, &raise, &error)
                : kind == 1 ? loam_apply_flatten(shop->world, shop->land, brush, &flatten, &error)
                            : loam_apply_smooth(shop->world, shop->land, brush, &smooth, &error),
                &error);
}

TEST(five_hundred_dabs_round_a_chunk_corner_or_a_seam_equal_those_on_a_plain_array)
{
    for (int wrap = 0; wrap < 2; wrap++) {
        uint64_t seed = 1;
        plain_field field = plain_level(101, 99);
        field.wrap = wrap;
        field.corner = (loam_vec2){wrap ? 0 : -64, wrap ? 0 : -64};
        workshop shop = workshop_open(field);
        for (int i = 0; i < 500; i++) {
            const double x = random_between(&seed, -12, 12);
            const double z = random_between(&seed, -12, 12);
            loam_target brush = loam_brush(x, z, random_between(&seed, 1, 14));
            brush.feather = brush.radius * random_between(&seed, 0.2, 1);
            const double value = random_between(&seed, -3, 3);
            dab(&shop, i % 3, brush, value);
            plain_dab(&field, i % 3, brush, value);
        }
        for (int32_t i = 0; i < 101 * 99; i++) {
            assert_near(loam_ground_at_sample(shop.world, shop.land, i % 101, i / 101).point.y, field.heights[i], 1e-4);
        }
        // Equal hashes show that both copies of each shared edge agree, and the levels are checked too.
        read_back(&shop);
        assert_int_equal(hash_of(&shop), info_of(shop.world, plain_add(shop.world, &field)).hash);
        assert_same_ground(shop.world, shop.land, &field);
        workshop_close(&shop);
    }
}

TEST(a_brush_is_full_at_its_centre_and_a_rectangle_everywhere_inside)
{
    workshop shop = workshop_open(plain_level(101, 38));
    play(&shop, "[{'tool': 'raise', 'brush': [100, 37, 8], 'amount': 2}, {'tool': 'lower', 'rect': [20, 9, 10, 3]},"
                " {'tool': 'raise', 'rect': [50, 10, 52, 12], 'feather': 4}]");
    require(height(&shop, 100, 37) == 2 && height(&shop, 96, 37) == 1 && height(&shop, 92, 37) == 0);
    require(height(&shop, 10, 3) == -1 && height(&shop, 20, 9) == -1 && height(&shop, 21, 9) == 0);
    require(height(&shop, 52, 12) == 1 && height(&shop, 54, 11) == 0.5 && height(&shop, 56, 11) == 0);
    const uint64_t edited = hash_of(&shop);
    require(loam_undo(shop.world, NULL));
    assert_same_ground(shop.world, shop.land, &shop.field);
    require(loam_redo(shop.world, NULL) && hash_of(&shop) == edited);
    workshop_close(&shop);
}

TEST(the_same_edit_moved_to_negative_coordinates_of_endless_land_gives_the_same_change)
{
    workshop shop = {.world = world_with_budget(0)};
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    shop.land = loam_generate(shop.world, &desc, NULL);
    play(&shop, "[{'tool': 'flat', 'rect': [-200, -200, 100, 100], 'height': 5},"
                " {'tool': 'raise', 'brush': [0.25, 60.5, 20]}, {'tool': 'smooth', 'brush': [3, 64, 9]},"
                " {'tool': 'raise', 'brush': [-127.75, -67.5, 20]}, {'tool': 'smooth', 'brush': [-125, -64, 9]}]");
    for (int32_t z = 35; z < 85; z++) {
        for (int32_t x = -25; x < 25; x++) {
            assert_near(height(&shop, x - 128, z - 128), height(&shop, x, z), 0);
        }
    }
    require(height(&shop, 0, 60) > 5.9);
    const loam_error error = refusal(&shop, "[{'tool': 'raise'}]");
    assert_error(&error, LOAM_ERROR_ARGUMENT, "endless land has no whole");
    loam_world_destroy(shop.world);
}

TEST(smoothing_leaves_a_ramp_as_it_is_at_edges_and_beside_holes)
{
    plain_field field = ramp(90, 70);
    *plain_at(&field, 64, 30) = *plain_at(&field, 0, 5) = NAN;
    workshop shop = workshop_open(field);
    play(&shop, "[{'tool': 'smooth', 'strength': 1}, {'tool': 'smooth', 'reach': 8}]");
    assert_same_ground(shop.world, shop.land, &field);
    assert_int_equal(loam_history_get_info(shop.world).undo_steps, 0);
    workshop_close(&shop);
}

TEST(raising_beside_a_border_turns_the_normal_on_it_from_both_sides)
{
    workshop shop = workshop_open(plain_level(130, 9));
    play(&shop, "[{'tool': 'raise', 'rect': [65, 4, 65, 4], 'amount': 2}]");
    const loam_vec3 left = loam_normal_at(shop.world, shop.land, 64 - 1e-9, 4);
    const loam_vec3 right = loam_normal_at(shop.world, shop.land, 64 + 1e-9, 4);
    assert_near(left.x, -sqrt(0.5), 1e-8);
    assert_near(right.x, left.x, 1e-8);
    workshop_close(&shop);
}

static double water_at(const workshop *shop, int32_t x, int32_t z)
{
    float level = 0;
    require(loam_read_samples(shop->world, shop->land, LOAM_CHANNEL_WATER, 0, (loam_window){x, z, 1, 1}, &level, NULL));
    return level;
}

TEST(water_keeps_its_level_under_digging_and_goes_with_replaced_ground)
{
    workshop shop = workshop_open(ramp(100, 100));
    const uint64_t start = hash_of(&shop);
    play(&shop, "[{'tool': 'water', 'brush': [40, 64, 20]}, {'tool': 'lower', 'brush': [40, 64, 5]},"
                " {'tool': 'noise', 'brush': [30, 64, 3], 'mode': 'add'}, {'tool': 'noise', 'rect': [50, 60, 55, 70]},"
                " {'tool': 'water', 'rect': [38, 50, 42, 52], 'drain': true}]");
    require(water_at(&shop, 40, 64) == 10 && water_at(&shop, 30, 64) == 10 && water_at(&shop, 20, 64) == 10);
    require(water_at(&shop, 19, 64) == LOAM_DRY && water_at(&shop, 52, 64) == LOAM_DRY &&
            water_at(&shop, 40, 51) == LOAM_DRY);
    play(&shop, "[{'tool': 'flat'}]");
    require(loam_write_heights(shop.world, shop.land, (loam_window){0, 0, 100, 100}, shop.field.heights, NULL));
    assert_int_equal(hash_of(&shop), start);
    workshop_close(&shop);
}

TEST(flat_leaves_no_trace_of_generated_land)
{
    workshop shop = workshop_open(plain_level(203, 203));
    const uint64_t level = hash_of(&shop);
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){202, 202};
    shop.land = loam_generate(shop.world, &desc, NULL);
    play(&shop, "[{'tool': 'flat'}]");
    assert_int_equal(hash_of(&shop), level);
    workshop_close(&shop);
}

TEST(a_hole_is_cut_and_filled_without_losing_its_ground)
{
    workshop shop = workshop_open(ramp(100, 100));
    const uint64_t start = hash_of(&shop);
    play(&shop, "[{'tool': 'hole', 'brush': [64, 64, 2]}]");
    assert_int_equal(info_of(shop.world, shop.land).holes, 13);
    require(isnan(height(&shop, 66.5, 64)) && height(&shop, 67, 64) == 16.75);
    play(&shop, "[{'tool': 'hole', 'fill': true}]");
    assert_int_equal(hash_of(&shop), start);
    workshop_close(&shop);
}

TEST(noise_is_the_public_noise_and_tiles_on_a_torus)
{
    workshop shop = workshop_open(plain_level(90, 90));
    play(&shop, "[{'tool': 'noise', 'seed': 4, 'amplitude': 10, 'base': 3, 'wavelength': 40, 'octaves': 3}]");
    loam_noise_desc noise = loam_noise_defaults();
    noise.seed = 4;
    noise.wavelength = 40;
    noise.octaves = 3;
    assert_near(height(&shop, 70, 13), 3 + 10 * loam_noise_2d(&noise, 70, 13), 1e-5);
    read_back(&shop);
    const double inner_step = largest_step(&shop.field);

    shop.field.wrap = true;
    shop.land = plain_add(shop.world, &shop.field);
    play(&shop, "[{'tool': 'noise', 'seed': 4, 'amplitude': 10, 'wavelength': 40, 'octaves': 3}]");
    read_back(&shop);
    require(largest_step(&shop.field) < 1.5 * inner_step);
    workshop_close(&shop);
}

TEST(a_landform_is_the_generators_land_feathered_in)
{
    workshop shop = workshop_open(plain_level(700, 200));
    play(&shop,
         "[{'tool': 'landform', 'shape': 'mountains', 'seed': 3, 'amplitude': 90, 'base': 8, 'feature_size': 150,"
         "  'rect': [40, 30, 640, 150], 'feather': 10}]");
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_MOUNTAINS;
    desc.seed = 3;
    desc.height = 90;
    desc.feature_size = 150;
    desc.size = (loam_vec2){620, 140};
    desc.rivers = desc.lakes = false;
    const loam_terrain made = loam_generate(shop.world, &desc, NULL);
    for (int32_t x = 40; x <= 640; x++) {
        assert_near(height(&shop, x, 99), 8 + loam_ground_at_sample(shop.world, made, x - 30, 79).point.y, 1e-5);
        assert_near(height(&shop, x, 25), (8 + loam_ground_at_sample(shop.world, made, x - 30, 5).point.y) / 2, 1e-4);
        assert_near(height(&shop, x, 20), 0, 0);
    }
    workshop_close(&shop);
}

static void assert_consumers_agree(uint64_t *seed, const workshop *shop)
{
    for (int i = 0; i < 10000; i++) {
        const double x = random_between(seed, 1, 138);
        const double z = random_between(seed, 1, 138);
        const loam_hit hit =
            loam_cast_ray(shop->world, shop->land, (loam_ray){{x, 400, z}, {1e-6, -1, 1e-6}, INFINITY});
        assert_near(hit.point.y, height(shop, hit.point.x, hit.point.z), 1e-6);
    }
    loam_mesh *mesh = loam_mesh_create(shop->world, shop->land, NULL, NULL);
    const loam_transform transform = info_of(shop->world, shop->land).transform;
    require(mesh);
    for (uint32_t i = 0; i < mesh->triangle_count; i += 4) {
        loam_vec3 middle = {0, 0, 0};
        for (uint32_t corner = 0; corner < 3; corner++) {
            const float *position = mesh->positions + 3 * mesh->indices[3 * i + corner];
            middle = vec3_add(middle, vec3_scale((loam_vec3){position[0], position[1], position[2]}, 1.0 / 3));
        }
        middle = loam_to_world(&transform, middle);
        assert_near(height(shop, middle.x, middle.z), middle.y, 1e-3);
    }
    loam_mesh_destroy(mesh);
}

TEST(queries_rays_and_meshes_agree_after_each_tool_a_move_and_an_undo)
{
    static const char *const scripts[] = {"[{'tool': 'landform', 'amplitude': 20}]",
                                          "[{'tool': 'noise', 'mode': 'add'}]",
                                          "[{'tool': 'raise', 'brush': [64, 64, 9], 'amount': 300}]",
                                          "[{'tool': 'smooth', 'brush': [64, 60, 20]}]",
                                          "[{'tool': 'flatten', 'rect': [60, 0, 64, 139]}]",
                                          "[{'tool': 'erode', 'passes': 3}]",
                                          "[{'tool': 'stamp', 'heights': [0, 9, 9, 0], 'turn': 20}]",
                                          "[{'tool': 'road', 'points': [[0, 0], [139, 100]]}]",
                                          "[{'tool': 'valley', 'points': [[0, 130], [139, 10]]}]",
                                          "[{'tool': 'flat', 'brush': [128, 128, 30], 'height': -80}]"};
    uint64_t seed = 3;
    workshop shop = workshop_open(plain_level(140, 140));
    for (size_t i = 0; i < sizeof scripts / sizeof scripts[0]; i++) {
        play(&shop, scripts[i]);
        assert_consumers_agree(&seed, &shop);
    }
    require(loam_undo(shop.world, NULL) && loam_terrain_move(shop.world, shop.land, (loam_vec3){0.4, -33, 0.7}, NULL));
    assert_consumers_agree(&seed, &shop);
    workshop_close(&shop);
}

TEST(a_stamp_is_placed_turned_scaled_and_blended)
{
    static const struct {
        const char *mode;
        double at_low_end, at_high_end;
    } cases[] = {{"add", 11, 27}, {"replace", 1, 17}, {"min", 1, 10}, {"max", 10, 17}};
    for (int i = 0; i < 4; i++) {
        workshop shop = workshop_open(plain_level(100, 100));
        char script[400];
        snprintf(script, sizeof script,
                 "[{'tool': 'flat', 'height': 10}, {'tool': 'stamp', 'heights': [0, 4, 8, 0, 4, 8], 'samples': [3, 2],"
                 " 'centre': [60, 60], 'size': [20, 6], 'turn': 90, 'scale': 2, 'offset': 1, 'mode': '%s'}]",
                 cases[i].mode);
        play(&shop, script);
        // A quarter turn takes the grid's +x to -z.
        assert_near(height(&shop, 63, 70), cases[i].at_low_end, 1e-6);
        assert_near(height(&shop, 57, 50), cases[i].at_high_end, 1e-6);
        require(height(&shop, 64, 60) == 10 && height(&shop, 60, 71) == 10);
        workshop_close(&shop);
    }
}

static double mean_height(const plain_field *field)
{
    double sum = 0;
    for (int32_t i = 0; i < field->samples.x * field->samples.z; i++) {
        sum += field->heights[i];
    }
    return sum / (field->samples.x * field->samples.z);
}

TEST(slumping_keeps_the_volume_and_water_cuts_only_inside_its_target)
{
    workshop shop = workshop_open(plain_level(600, 120));
    play(&shop, "[{'tool': 'raise', 'rect': [430, 40, 470, 80], 'amount': 12}]");
    read_back(&shop);
    const double mean = mean_height(&shop.field);
    play(&shop, "[{'tool': 'erode', 'strength': 0, 'slumping': 1, 'rest_angle': 45, 'passes': 200}]");
    read_back(&shop);
    assert_near(mean_height(&shop.field), mean, 1e-5);
    require(largest_step(&shop.field) < 1.2);

    play(&shop, "[{'tool': 'noise', 'amplitude': 30, 'wavelength': 60}]");
    read_back(&shop);
    play(&shop, "[{'tool': 'erode', 'brush': [100, 60, 40], 'feather': 10, 'slumping': 0, 'strength': 1}]");
    double deepest = 0;
    for (int32_t z = 0; z < 120; z++) {
        for (int32_t x = 0; x < 200; x++) {
            const double cut = *plain_at(&shop.field, x, z) - height(&shop, x, z);
            require(cut == 0 || hypot(x - 100, z - 60) < 40);
            deepest = fmax(deepest, cut);
        }
    }
    require(deepest > 1 && deepest < 15);
    workshop_close(&shop);
}

TEST(a_turned_pad_levels_just_the_ground_under_its_footprint_and_replays)
{
    for (int turn = -170; turn < 180; turn += 65) {
        workshop shop = workshop_open(ramp(129, 129)), twin = workshop_open(ramp(129, 129));
        const loam_vec2 middle = {shop.field.corner.x + 61.5, shop.field.corner.z + 70};
        loam_footprint house = {middle, {40, 12}, turn};
        loam_flatten_tool level = loam_flatten_tool_defaults();
        level.height = 100;
        const loam_edit edit = loam_flatten_edit(shop.land, loam_pad(house), &level);
        loam_batch *batch = loam_batch_create(shop.world, NULL);
        char json[512];
        require(loam_batch_add(batch, &edit, NULL) && loam_batch_apply(batch, NULL));
        require(loam_batch_to_json(batch, json, sizeof json) < sizeof json);
        loam_batch_destroy(batch);
        play(&twin, json);
        assert_int_equal(hash_of(&twin), hash_of(&shop));

        read_back(&shop);
        int32_t levelled = 0;
        for (int32_t i = 0; i < 129 * 129; i++) {
            levelled += shop.field.heights[i] == 100;
        }
        assert_in_range(levelled, 40 * 12, 43 * 15);
        const loam_foundation base = loam_foundation_at(shop.world, shop.land, house);
        require(base.lowest == 100 && base.relief == 0);
        const loam_error error = refusal(&shop, "[{\"tool\": \"raise\", \"brush\": [9, 9, 5], \"rect_turn\": 9}]");
        assert_error(&error, LOAM_ERROR_ARGUMENT, "goes with a rect");
        workshop_close(&shop);
        workshop_close(&twin);
    }
}

TEST(a_flattened_pad_has_no_relief_at_any_turn_place_or_cell)
{
    uint64_t seed = 18;
    for (int i = 0; i < 60; i++) {
        plain_field field = ramp(129, 129);
        field.cell = (loam_vec2){random_between(&seed, 0.5, 4), random_between(&seed, 0.5, 4)};
        workshop shop = workshop_open(field);
        const loam_vec2 middle = {field.corner.x + random_between(&seed, 50, 70) * field.cell.x,
                                  field.corner.z + 64.3 * field.cell.z};
        const loam_footprint house = {middle, {18, 12}, i % 2 ? random_between(&seed, -500, 500) : 45 * (i - 30)};
        loam_target pad = loam_pad(house);
        pad.feather = i % 3;
        const loam_edit edit = loam_edit_of(shop.land, i % 5 ? "flatten" : "flat", pad, NULL);
        loam_batch *batch = loam_batch_create(shop.world, NULL);
        char json[512];
        require(loam_batch_add(batch, &edit, NULL) && loam_batch_to_json(batch, json, sizeof json) < sizeof json);
        loam_batch_destroy(batch);
        play(&shop, json);
        assert_near(loam_foundation_at(shop.world, shop.land, house).relief, 0, 0);
        workshop_close(&shop);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_hundred_dabs_round_a_chunk_corner_or_a_seam_equal_those_on_a_plain_array),
        cmocka_unit_test(a_brush_is_full_at_its_centre_and_a_rectangle_everywhere_inside),
        cmocka_unit_test(the_same_edit_moved_to_negative_coordinates_of_endless_land_gives_the_same_change),
        cmocka_unit_test(smoothing_leaves_a_ramp_as_it_is_at_edges_and_beside_holes),
        cmocka_unit_test(raising_beside_a_border_turns_the_normal_on_it_from_both_sides),
        cmocka_unit_test(water_keeps_its_level_under_digging_and_goes_with_replaced_ground),
        cmocka_unit_test(flat_leaves_no_trace_of_generated_land),
        cmocka_unit_test(a_hole_is_cut_and_filled_without_losing_its_ground),
        cmocka_unit_test(noise_is_the_public_noise_and_tiles_on_a_torus),
        cmocka_unit_test(a_landform_is_the_generators_land_feathered_in),
        cmocka_unit_test(queries_rays_and_meshes_agree_after_each_tool_a_move_and_an_undo),
        cmocka_unit_test(a_stamp_is_placed_turned_scaled_and_blended),
        cmocka_unit_test(slumping_keeps_the_volume_and_water_cuts_only_inside_its_target),
        cmocka_unit_test(a_turned_pad_levels_just_the_ground_under_its_footprint_and_replays),
        cmocka_unit_test(a_flattened_pad_has_no_relief_at_any_turn_place_or_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
