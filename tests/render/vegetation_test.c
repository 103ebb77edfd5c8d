// Grass, scattered models, their impostors and their shade.
#include "fixture.h"

TEST(blades_stand_on_dry_turf_only_and_move_in_the_wind)
{
    static picture still;
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_lawn(set);
    edit(set, land,
         "[{\"tool\": \"paint\", \"rect\": [3, -99, 99, 99], \"layer\": \"gravel\"},"
         " {\"tool\": \"water\", \"rect\": [-99, -99, -3, 99], \"level\": 10.01}]");
    set_property(set, land, "grass.radius", "15");
    set_property(set, land, "grass.height", "0.3");
    aim(set, (loam_vec3){0, 14, 5}, (loam_vec3){0, 10, -2});
    still = *draw_picture(set);
    int blades = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const loam_vec3 point = point_at(set, pixel);
        if (point.y > 10.03) {
            // Beside the water there are reeds, twice as tall.
            assert_true(fabs(point.x) < 3.5 && point.y < (point.x < -1 ? 11.5 : 10.75) && point.z > -10);
            blades++;
        }
    }
    assert_true(blades > 1000);
    set->frame.time = 0.4;
    assert_true(difference(&still, draw_picture(set)) > 0.5);
    set_property(set, land, "grass.density", "0");
    assert_int_equal(draw_picture(set)->stats.blades, 0);
    assert_int_equal(set->taken.stats.gpu_bytes - set->taken.stats.tile_bytes,
                     still.stats.gpu_bytes - still.stats.tile_bytes);
    close_fixture(set);

    set = open_fixture((fixture_options){.tier = LOAM_TIER_PHONE});
    set_property(set, add_lawn(set), "grass.radius", "15");
    aim(set, (loam_vec3){0, 14, 5}, (loam_vec3){0, 10, -2});
    // Each plot's count is rounded up to whole bunches.
    assert_in_range(draw_picture(set)->stats.blades, still.stats.blades / 2, still.stats.blades * 6 / 10);
    close_fixture(set);
}

// Only the first rule, with one instance in each 100 m square.
static loam_instance plant_sparsely(fixture *set, loam_terrain land)
{
    static const char *const settings[][2] = {{"scatter.mode", "on"},
                                              {"scatter.broadleaves.density", "0"},
                                              {"scatter.bushes.density", "0"},
                                              {"scatter.rocks.density", "0"},
                                              {"scatter.conifers.density", "0.01"},
                                              {"scatter.conifers.spacing", "90"},
                                              {"scatter.conifers.cover", "1"},
                                              {"scatter.conifers.scale", "1,1"},
                                              {"scatter.conifers.sink", "0"},
                                              {"grass.density", "0"},
                                              {"grass.wind", "0"}};
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i++) {
        set_property(set, land, settings[i][0], settings[i][1]);
    }
    loam_instance found;
    assert_int_equal(loam_scatter_list(set->world, land, 0, (loam_rect){{0, 0}, {100, 100}}, &found, 1, NULL), 1);
    return found;
}

TEST(the_hosts_model_stands_where_the_core_says_and_follows_edits_and_felling)
{
    loam_error error;
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_lawn(set);
    const loam_instance table = plant_sparsely(set, land);
    set_property(set, land, "scatter.conifers.model", "table");
    set_property(set, land, "light.sun_height", "45");
    set_property(set, land, "light.sun_azimuth", "270");
    aim(set, vec3_add(table.position, (loam_vec3){0, 30, 1}), table.position);
    begin_picture(set);
    assert_false(loam_render(set->renderer, NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "'table'");

    const loam_model_vertex vertices[] = {
        {.position = {0, 8, 4}, .normal = {0, 1, 0}, .colour = {1, 0, 0}, .openness = 1},
        {.position = {4, 8, -2}, .normal = {0, 1, 0}, .colour = {1, 0, 0}, .openness = 1},
        {.position = {-4, 8, -2}, .normal = {0, 1, 0}, .colour = {1, 0, 0}, .openness = 1}};
    uint32_t indices[] = {0, 1, 3};
    const loam_model model = {.vertices = vertices, .indices = indices, .vertex_count = 3, .index_count = 3};
    assert_false(loam_renderer_set_model(set->renderer, "table", &model, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "index 2");
    indices[2] = 2;
    assert_done(loam_renderer_set_model(set->renderer, "table", &model, &error), &error);
    const int shade = pixel_of(set, vec3_add(table.position, (loam_vec3){8, 0, 0}));
    const double shaded = brightness(draw_picture(set), shade);
    assert_true(set->taken.pixels[CENTRE][0] > 200 && set->taken.stats.instances > 0);
    assert_near(point_at(set, CENTRE).y, 18, 1e-3);

    edit(set, land, "[{\"tool\": \"raise\", \"rect\": [20, 20, 80, 80], \"amount\": 2}]");
    draw_picture(set);
    assert_near(point_at(set, CENTRE).y, 20, 1e-3);
    require(loam_undo(set->world, NULL) && loam_scatter_fell(set->world, land, table.id, NULL));
    assert_true(brightness(draw_picture(set), shade) > 1.3 * shaded);
    assert_near(point_at(set, CENTRE).y, 10, 1e-3);
    close_fixture(set);
}

typedef struct outline {
    double pixels, brightness;
} outline;

static outline outline_of(fixture *set)
{
    const picture *taken = draw_picture(set);
    outline sum = {0, 0};
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        sum.pixels += isfinite(taken->depths[pixel]);
        sum.brightness += brightness(taken, pixel);
    }
    return (outline){sum.pixels, sum.brightness / sum.pixels};
}

TEST(an_impostor_has_about_the_outline_and_the_light_of_its_tree)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_lawn(set);
    const loam_vec3 crown = vec3_add(plant_sparsely(set, land).position, (loam_vec3){0, 8, 0});
    set->frame.passes = LOAM_PASS_SCATTER | LOAM_PASS_SHADOWS;
    set->camera.field_of_view = 20;
    set->camera.far_plane = 75;
    for (int i = 0; i < 6; i++) {
        const double rise = i % 3 * 0.7;
        set_property(set, land, "scatter.conifers.model", i < 3 ? "conifer" : "broadleaf");
        aim(set, vec3_add(crown, (loam_vec3){-42 * cos(rise), 60 * sin(rise), 42 * cos(rise)}), crown);
        set_property(set, land, "scatter.conifers.card_distance", "0");
        const outline mesh = outline_of(set);
        const uint64_t triangles = set->taken.stats.triangles;
        set_property(set, land, "scatter.conifers.card_distance", "20");
        const outline card = outline_of(set);
        assert_true(mesh.pixels > 400 && set->taken.stats.triangles < triangles / 10);
        assert_near(card.pixels / mesh.pixels, 1, 0.25);
        assert_near(card.brightness / mesh.brightness, 1, 0.25);
    }
    close_fixture(set);
}

TEST(the_hosts_impostor_looks_like_a_scattered_one_and_takes_its_fades_share_of_pixels)
{
    loam_error error;
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_lawn(set);
    const loam_instance tree = plant_sparsely(set, land);
    const loam_vec3 crown = vec3_add(tree.position, (loam_vec3){0, 8, 0});
    set_property(set, land, "scatter.conifers.model", "oak");
    set_property(set, land, "scatter.conifers.card_distance", "20");
    set->frame.passes = LOAM_PASS_SCATTER;
    set->camera.field_of_view = 20;
    set->camera.far_plane = 75;
    aim(set, vec3_add(crown, (loam_vec3){-42, 0, 42}), crown);
    const outline scattered = outline_of(set);

    set_property(set, land, "scatter.mode", "off");
    loam_card card = {.model = "oak", .position = tree.position, .turn = tree.turn, .scale = 1, .fade = 1};
    set->frame.cards = &card;
    set->frame.card_count = 1;
    assert_near(outline_of(set).pixels, scattered.pixels, 2);
    card.fade = 0.3;
    assert_near(outline_of(set).pixels / scattered.pixels, 0.3, 0.03);
    card.fade = 0;
    assert_near(outline_of(set).pixels, 0, 0);
    card.fade = NAN;
    assert_false(loam_render(set->renderer, &set->frame, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "card 0");
    card = (loam_card){.model = "statue", .scale = 1};
    assert_false(loam_render(set->renderer, &set->frame, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "'statue'");
    close_fixture(set);
}

TEST(nothing_that_grows_on_land_shows_from_under_the_sea)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_lawn(set);
    const loam_vec3 tree = plant_sparsely(set, land).position;
    set_property(set, land, "water.sea", "horizon");
    aim(set, (loam_vec3){tree.x, 1, 400}, tree);
    assert_true(draw_picture(set)->stats.instances > 0);
    aim(set, (loam_vec3){tree.x, -1, 400}, tree);
    assert_int_equal(draw_picture(set)->stats.instances, 0);
    close_fixture(set);
}

TEST(a_tree_shades_the_ground_beyond_the_cascades_until_it_is_felled)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_lawn(set);
    const loam_instance tree = plant_sparsely(set, land);
    set_property(set, land, "scatter.conifers.model", "oak");
    set_property(set, land, "light.shadow_distance", "0");
    set_property(set, land, "light.sun_azimuth", "270");
    aim(set, vec3_add(tree.position, (loam_vec3){0, 60, 20}), tree.position);
    const int shade = pixel_of(set, vec3_add(tree.position, (loam_vec3){13, 0, 0}));
    const int open = pixel_of(set, vec3_add(tree.position, (loam_vec3){-15, 0, 0}));
    const double shaded = brightness(draw_picture(set), shade), sunny = brightness(&set->taken, open);
    require(loam_scatter_fell(set->world, land, tree.id, NULL));
    assert_true(brightness(draw_picture(set), shade) > 1.3 * shaded);
    assert_near(brightness(&set->taken, open), sunny, 1);
    close_fixture(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blades_stand_on_dry_turf_only_and_move_in_the_wind),
        cmocka_unit_test(the_hosts_model_stands_where_the_core_says_and_follows_edits_and_felling),
        cmocka_unit_test(an_impostor_has_about_the_outline_and_the_light_of_its_tree),
        cmocka_unit_test(the_hosts_impostor_looks_like_a_scattered_one_and_takes_its_fades_share_of_pixels),
        cmocka_unit_test(nothing_that_grows_on_land_shows_from_under_the_sea),
        cmocka_unit_test(a_tree_shades_the_ground_beyond_the_cascades_until_it_is_felled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
