#include "tools/tool.h"
#include "workshop.h"

static const char mixed[] =
    "[{\"tool\": \"noise\", \"seed\": 9}, {\"tool\": \"flatten\", \"brush\": [50.1, 60.7, 22.2], \"strength\": 0.7},"
    " {\"tool\": \"erode\", \"rect\": [40, 30, 120, 90], \"feather\": 7.5, \"passes\": 6},"
    " {\"tool\": \"road\", \"points\": [[30, 30], [70, 11.1, 90], [130, 40]]}, {\"tool\": \"hole\", \"brush\": [64, "
    "64, 3]},"
    " {\"tool\": \"stamp\", \"brush\": [90, 50, 12], \"heights\": [0.1, 2, 3, 0.7], \"turn\": 33},"
    " {\"tool\": \"paint\", \"brush\": [60, 40, 30], \"layer\": \"layer31\", \"strength\": 0.4},"
    " {\"tool\": \"biome\", \"brush\": [60, 40, 30], \"name\": \"forest\"}, {\"tool\": \"water\", \"brush\": [90, 90, "
    "9]}]";

TEST(a_batch_replays_from_json_to_the_same_bits_on_other_threads)
{
    workshop shop = workshop_open(plain_level(200, 150));
    loam_properties properties = loam_properties_defaults();
    properties.position = (loam_vec3){0.1, 7.3, -0.3};
    require(loam_terrain_set_properties(shop.world, shop.land, &properties, NULL));
    loam_batch *batch = loam_batch_create(shop.world, NULL);
    loam_error error = {0};
    assert_done(loam_batch_add_json(batch, shop.land, false, mixed, &error) && loam_batch_apply(batch, &error), &error);
    char json[4096];
    assert_in_range(loam_batch_to_json(batch, json, sizeof json), 1, sizeof json - 1);
    loam_batch_destroy(batch);

    loam_world_desc desc = loam_world_defaults();
    desc.threads = 7;
    desc.memory_budget = 1;
    loam_world *other = loam_world_create(&desc, NULL);
    const loam_terrain twin = plain_add(other, &shop.field);
    batch = loam_batch_create(other, NULL);
    assert_done(loam_batch_add_json(batch, (loam_terrain){0}, false, json, &error) && loam_batch_apply(batch, &error),
                &error);
    assert_int_equal(info_of(other, twin).hash, hash_of(&shop));
    assert_int_equal(loam_biome_list(other, twin, NULL, 0, NULL), 1);
    loam_batch_destroy(batch);
    loam_world_destroy(other);
    workshop_close(&shop);
}

TEST(a_bad_edit_is_named_with_its_place_and_nothing_changes)
{
    static const char *const cases[][2] = {
        {"[{'tool': 'raise'}, {'tool': 'rase'}]", "edit 2: there is no tool 'rase'; did you mean 'raise'?"},
        {"[{'tool': 'raise', 'amuont': 2}]", "edit 1: raise: 'amuont' is unknown; did you mean 'amount'?"},
        {"[{'tool': 'raise', 'bursh': [1, 1, 1]}]", "did you mean 'brush'?"},
        {"[{'tool': 'raise', 'amount': null}]", "amount must be a number"},
        {"[{'tool': 'raise', 'amount': 1, 'amount': 2}]", "amount is given twice"},
        {"[{'tool': 'smooth', 'strength': 1.5}]", "strength must be from 0 to 1, not 1.5"},
        {"[{'tool': 'road', 'points': [[1, 1]]}]", "road: points must hold at least 2 points"},
        {"[{'tool': 'road', 'points': [[1, 1], [2]]}]", "item 2 of points"},
        {"[{'tool': 'raise', 'brush': [1, 1, 0]}]", "radius"},
        {"[{'tool': 'raise', 'brush': [500, 1, 9]}]", "misses the terrain"},
        {"[{'tool': 'raise', 'brush': [106, 106, 8]}]", "misses the terrain"},
        {"[{'tool': 'biome', 'name': 'forest'}]", "needs a brush"},
        {"[{'tool': 'raise', 'terrain': 'moon'}]", "no terrain is named 'moon'"},
        {"[{'tool': 'raise', 'amount': 6e6}, {'tool': 'raise', 'amount': 6e6}]", "edit 2: raise: the height of sample"},
        {"[{'tool': 'raise'},\n{'tool': }]", "line 2"},
        {"{'tool': 'raise'}", "must be a list"},
    };
    workshop shop = workshop_open(plain_level(100, 100));
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const loam_error error = refusal(&shop, cases[i][0]);
        assert_error(&error, error.code, cases[i][1]);
    }
    loam_error error = {0};
    loam_raise_tool raise = loam_raise_tool_defaults();
    require(!loam_apply_raise(shop.world, shop.land, loam_brush(NAN, 0, 5), &raise, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "centre");
    raise.amount = NAN;
    require(!loam_apply_raise(shop.world, shop.land, loam_whole(), &raise, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "not NaN");
    assert_same_ground(shop.world, shop.land, &shop.field);
    workshop_close(&shop);
}

TEST(a_batch_tells_its_reach_before_and_its_changes_after)
{
    workshop shop = workshop_open(plain_level(200, 200));
    require(loam_terrain_move(shop.world, shop.land, (loam_vec3){1000, 0, 0}, NULL));
    loam_batch *batch = loam_batch_create(shop.world, NULL);
    loam_batch_set_limit(batch, 200);
    loam_edit edit = loam_edit_of(shop.land, "raise", loam_rectangle(63, 10, 65, 10), NULL);
    edit.target.feather = 2;
    edit.words = (const char *const[]){"amount", "4", NULL};
    require(loam_batch_add(batch, &edit, NULL));
    edit = loam_edit_of(shop.land, "hole", loam_rectangle(64, 10, 64, 10), NULL);
    require(loam_batch_add(batch, &edit, NULL));
    edit.target = loam_whole();
    loam_error error = {0};
    require(!loam_batch_add(batch, &edit, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "its limit is 200");

    edit = loam_edit_of(shop.land, "road", loam_brush(50, 50, 2), NULL);
    edit.words = (const char *const[]){"points", "0,0 100,100 0,1", NULL};
    require(!loam_batch_add(batch, &edit, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "its limit is 200");

    const loam_batch_reach reach = loam_batch_get_reach(batch);
    require(reach.edits == 2 && reach.samples == 7 * 5 + 1 && reach.bounds.min.x == 1061 && reach.bounds.max.z == 12);
    require(loam_batch_apply(batch, NULL));
    loam_history_clear(shop.world);

    loam_batch_result result;
    loam_sample_change changes[16];
    require(loam_batch_get_result(batch, &result, changes, 16, NULL));
    require(result.chunks == 2 && result.samples == 5 * 3 && result.changes == 5 * 3 + 1);
    for (const loam_sample_change *change = changes; change < changes + 16; change++) {
        float now = 0;
        require(loam_read_heights(shop.world, shop.land, (loam_window){change->x, change->z, 1, 1}, &now, NULL));
        require(change->channel == LOAM_CHANNEL_HOLE ? change->x == 64 && change->after.byte == 1 && now == 4
                                                     : change->before.height == 0 && change->after.height == now);
    }
    loam_batch_destroy(batch);
    workshop_close(&shop);
}

TEST(world_coordinates_follow_a_moved_and_turned_terrain)
{
    workshop shop = workshop_open(plain_level(100, 100));
    loam_properties properties = loam_properties_defaults();
    properties.position = (loam_vec3){500, 30, 0};
    properties.rotation.y = 90;
    require(loam_terrain_set_properties(shop.world, shop.land, &properties, NULL));
    play(&shop, "[{'tool': 'flatten', 'brush': [520, -70, 5], 'height': 33},"
                " {'tool': 'road', 'points': [[550, 28, -10], [550, 28, -90]]},"
                " {'tool': 'flatten', 'rect': [0, 0, 5, 5], 'height': 1, 'local': true}]");
    require(height(&shop, 520, -70) == 33 && height(&shop, 551, -40) == 28 && height(&shop, 502, -2) == 31);
    const loam_error error = refusal(&shop, "[{'tool': 'raise', 'rect': [500, -50, 550, 0]}]");
    assert_error(&error, LOAM_ERROR_ARGUMENT, "must be in local coordinates");

    properties.rotation.x = 25;
    require(loam_terrain_set_properties(shop.world, shop.land, &properties, NULL));
    const loam_ray ray = {{580, 100, -60}, {0, -1, 0}, INFINITY};
    const loam_hit hit = loam_cast_ray(shop.world, shop.land, ray);
    loam_target brush = loam_brush_at(shop.world, shop.land, hit.point, 4);
    brush.feather = 0;
    require(loam_apply_raise(shop.world, shop.land, brush, NULL, NULL));
    assert_near(hit.distance - loam_cast_ray(shop.world, shop.land, ray).distance, 1 / cos(25 * PI / 180), 1e-9);
    workshop_close(&shop);
}

TEST(a_stroke_is_the_same_at_any_frame_rate_and_is_one_step)
{
    workshop shops[2] = {workshop_open(plain_level(200, 100)), workshop_open(plain_level(200, 100))};
    for (int i = 0; i < 2; i++) {
        const int frames = i ? 173 : 1;
        const loam_edit edit = loam_edit_of(shops[i].land, "raise", loam_brush(20, 60, 8), NULL);
        loam_stroke *stroke = loam_stroke_begin(shops[i].world, &edit, 0.25, NULL);
        for (int frame = 1; frame <= frames; frame++) {
            require(loam_stroke_move(stroke, (loam_vec3){20 + 220.0 * frame / frames, 0, 60}, NULL));
        }
        require(!loam_stroke_move(stroke, (loam_vec3){NAN, 0, 0}, NULL));
        loam_stroke_end(stroke);
        assert_int_equal(loam_history_get_info(shops[i].world).undo_steps, 1);
    }
    for (int32_t x = 0; x < 200; x++) {
        assert_near(height(&shops[1], x, 63), height(&shops[0], x, 63), 1e-5);
    }
    assert_near(height(&shops[0], 100, 60), 4, 1e-5);
    assert_int_equal(loam_history_get_info(shops[0].world).bytes, loam_history_get_info(shops[1].world).bytes);
    require(loam_undo(shops[1].world, NULL));
    assert_same_ground(shops[1].world, shops[1].land, &shops[1].field);
    workshop_close(&shops[0]);
    workshop_close(&shops[1]);
}

TEST(every_tool_has_help_defaults_in_range_and_room)
{
    int32_t count = 0;
    for (const loam_tool *about; (about = loam_tool_at(count)); count++) {
        _Alignas(double) char desc[LARGEST_TOOL_DESC];
        require(about->fields->struct_size <= sizeof desc && loam_tool_find(about->name, NULL) == about);
        loam_tool_init(about->name, desc, about->fields->struct_size);
        require(loam_fields_check(about->fields, desc, NULL));
        for (int32_t i = 0; i < about->fields->count; i++) {
            require(about->fields->fields[i].help);
        }
    }
    require(count >= 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_replays_from_json_to_the_same_bits_on_other_threads),
        cmocka_unit_test(a_bad_edit_is_named_with_its_place_and_nothing_changes),
        cmocka_unit_test(a_batch_tells_its_reach_before_and_its_changes_after),
        cmocka_unit_test(world_coordinates_follow_a_moved_and_turned_terrain),
        cmocka_unit_test(a_stroke_is_the_same_at_any_frame_rate_and_is_one_step),
        cmocka_unit_test(every_tool_has_help_defaults_in_range_and_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
