// What covers the ground: layers, textures, decals, lakes, grass and scatter.
#include "studio.h"

#include <png.h>
#include <stdio.h>

static loam_terrain add_lawn(studio *set)
{
    const loam_terrain land = add_ground(set, (loam_extent){401, 401}, (loam_vec2){1, 1}, level_ground);
    set_property(set, land, "look.dirt", "0");
    set_property(set, land, "look.dry_grass", "0");
    return land;
}

TEST(the_drawn_layer_is_the_queried_one)
{
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){200, 200}, (loam_vec2){1, 1}, rough_ground);
    edit(set, land,
         "[{\"tool\": \"paint\", \"brush\": [10, 0, 14], \"layer\": \"layer20\"},"
         " {\"tool\": \"paint\", \"brush\": [-15, 5, 12], \"layer\": \"mud\"}]");
    set->frame.view = LOAM_VIEW_LAYERS;
    aim(set, (loam_vec3){0, 130, 10}, (loam_vec3){0, 60, 0});
    for (int round = 0; round < 2; round++) {
        const picture *taken = take(set);
        uint32_t seen = 0;
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const loam_vec3 point = point_at(set, pixel);
            const loam_layers layers = loam_layers_at(set->world, land, point.x, point.z);
            // Where two nearly tie, the GPU's filtering may decide either way.
            if (layers.weights[layers.dominant] > 0.52) {
                assert_near(taken->pixels[pixel][0], 255 * (0.55 + 0.4 * cos((int)layers.dominant * 2.4 + 2.1)), 1);
                assert_near(taken->pixels[pixel][1], 255 * (0.55 + 0.4 * cos((int)layers.dominant * 2.4)), 1);
                seen |= 1u << layers.dominant;
            }
        }
        assert_true(seen & 1 << 20 && seen & 1 << LOAM_LAYER_MUD &&
                    seen & 1 << (round ? LOAM_LAYER_SNOW : LOAM_LAYER_ROCK));
        set_property(set, land, "look.snow_height", "50");
    }
    close_studio(set);
}

// Red in the left half, and blue in the right.
static test_path write_flag(void)
{
    uint8_t pixels[32][32][3] = {0};
    for (int i = 0; i < 32 * 32; i++) {
        pixels[i / 32][i % 32][i % 32 < 16 ? 0 : 2] = 200;
    }
    const test_path path = scratch_path("flag.png");
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 32, .height = 32, .format = PNG_FORMAT_RGB};
    require(png_image_write_to_file(&image, path.text, 0, pixels, 0, NULL));
    return path;
}

static int redness_at(const studio *set, double x, double z)
{
    const uint8_t *pixel = set->taken.pixels[pixel_of(set, (loam_vec3){x, 10, z})];
    return pixel[0] - pixel[2];
}

// Changes from red to blue and back, along all rows.
static int count_stripes(const picture *taken)
{
    int count = 0, last = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const int redness = taken->pixels[pixel][0] - taken->pixels[pixel][2];
        const int side = redness > 35 ? 1 : redness < -35 ? -1 : last;
        count += side * last < 0;
        last = side;
    }
    return count;
}

TEST(a_layer_takes_the_users_texture_repeat_and_tint_and_a_bad_image_is_named)
{
    loam_error error;
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_lawn(set);
    set_property(set, land, "materials.grass.texture", write_flag().text);
    set_property(set, land, "materials.grass.repeat", "8");
    set->frame.passes = LOAM_PASS_GROUND;
    aim(set, (loam_vec3){0, 25, 1}, (loam_vec3){0, 10, 0});
    const int long_stripes = count_stripes(take(set));
    assert_in_range(long_stripes, 4 * HEIGHT, 10 * HEIGHT);
    set_property(set, land, "materials.grass.repeat", "2.5");
    assert_true(count_stripes(take(set)) > 2 * long_stripes);
    set_property(set, land, "materials.grass.tint", "0,1,1");
    assert_int_equal(count_stripes(take(set)), 0);

    edit(set, land, "[{\"tool\": \"paint\", \"layer\": \"layer31\"}]");
    assert_int_equal(count_stripes(take(set)), 0);
    set_property(set, land, "materials.layer31.texture", write_flag().text);
    assert_true(count_stripes(take(set)) > long_stripes);

    FILE *file = fopen(scratch_path("cut.png").text, "wb");
    require(file && fputs("\x89PNG\r\n\x1a\n", file) >= 0 && fclose(file) == 0);
    set_property(set, land, "materials.grass.normal_map", scratch_path("cut.png").text);
    assert_false(loam_render(set->renderer, NULL, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "cut.png");
    set_property(set, land, "materials.grass.texture", "");
    take(set);
    close_studio(set);
}

TEST(decals_lie_where_they_are_put_turned_and_the_right_way_round)
{
    static picture bare;
    loam_error error;
    studio *set = open_studio((studio_options){0});
    add_lawn(set);
    aim(set, (loam_vec3){0, 45, 1}, (loam_vec3){0, 10, 0});
    bare = *take(set);
    const test_path flag = write_flag();
    loam_decal decals[40] = {{{-12, 10, 0}, {8, 8}, 0, {0, 0, 0}, 1, .shape = LOAM_DECAL_BLOT}};
    for (int i = 1; i < 39; i++) {
        decals[i] = (loam_decal){.centre = {100.0 + i, 10, 0},
                                 .size = {1, 1},
                                 .turn = 0,
                                 .colour = {1, 1, 1},
                                 .opacity = 1,
                                 .shape = LOAM_DECAL_RECTANGLE,
                                 .image = NULL};
    }
    decals[39] = (loam_decal){.centre = {8, 10, 0},
                              .size = {16, 4},
                              .turn = 90,
                              .colour = {1, 1, 1},
                              .opacity = 1,
                              .shape = LOAM_DECAL_RECTANGLE,
                              .image = flag.text};
    set->frame.decals = decals;
    set->frame.decal_count = 40;
    const picture *taken = take(set);
    const int scorched = pixel_of(set, decals[0].centre), beside = pixel_of(set, (loam_vec3){12, 10, 0});
    assert_true(brightness(taken, scorched) < 0.4 * brightness(&bare, scorched));
    assert_true(redness_at(set, 8, 5) > 80 && redness_at(set, 8, -5) < -80);
    assert_near(brightness(taken, beside), brightness(&bare, beside), 0);
    decals[3].size.x = 0;
    assert_false(loam_render(set->renderer, &set->frame, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "decal 3");
    close_studio(set);
}

TEST(a_lake_is_drawn_at_its_own_level_where_queries_have_water)
{
    static picture dry;
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_lawn(set);
    edit(set, land,
         "[{\"tool\": \"lower\", \"brush\": [0, 0, 20], \"amount\": 8},"
         " {\"tool\": \"water\", \"rect\": [-25, -25, 25, 25], \"level\": 8}]");
    aim(set, (loam_vec3){0, 70, 8}, (loam_vec3){0, 10, 0});
    set_property(set, land, "water.inland", "false");
    dry = *take(set);
    set_property(set, land, "water.inland", "true");
    const picture *taken = take(set);
    int wet = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const loam_hit hit = loam_cast_ray(set->world, land, ray_through(set, pixel));
        if (loam_water_depth_at(set->world, land, hit.point.x, hit.point.z) > 1) {
            assert_near(point_at(set, pixel).y, 8, 0.02);
            assert_true(taken->pixels[pixel][0] < dry.pixels[pixel][0] - 20);
            wet++;
        } else if (hit.point.y > 9) {
            assert_near(brightness(taken, pixel), brightness(&dry, pixel), 1);
        }
    }
    assert_true(wet > 300);
    close_studio(set);
}

TEST(blades_stand_on_dry_turf_only_and_move_in_the_wind)
{
    static picture still;
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_lawn(set);
    edit(set, land,
         "[{\"tool\": \"paint\", \"rect\": [3, -99, 99, 99], \"layer\": \"gravel\"},"
         " {\"tool\": \"water\", \"rect\": [-99, -99, -3, 99], \"level\": 10.01}]");
    set_property(set, land, "grass.radius", "15");
    set_property(set, land, "grass.height", "0.3");
    aim(set, (loam_vec3){0, 14, 5}, (loam_vec3){0, 10, -2});
    still = *take(set);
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
    assert_true(difference(&still, take(set)) > 0.5);
    set_property(set, land, "grass.density", "0");
    assert_int_equal(take(set)->stats.blades, 0);
    assert_int_equal(set->taken.stats.gpu_bytes - set->taken.stats.tile_bytes,
                     still.stats.gpu_bytes - still.stats.tile_bytes);
    close_studio(set);

    set = open_studio((studio_options){.tier = LOAM_TIER_PHONE});
    set_property(set, add_lawn(set), "grass.radius", "15");
    aim(set, (loam_vec3){0, 14, 5}, (loam_vec3){0, 10, -2});
    // Each plot's count is rounded up to whole bunches.
    assert_in_range(take(set)->stats.blades, still.stats.blades / 2, still.stats.blades * 6 / 10);
    close_studio(set);
}

// Only the first rule, with one instance in each 100 m square.
static loam_instance plant_sparsely(studio *set, loam_terrain land)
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
    studio *set = open_studio((studio_options){0});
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
    const double shaded = brightness(take(set), shade);
    assert_true(set->taken.pixels[CENTRE][0] > 200 && set->taken.stats.instances > 0);
    assert_near(point_at(set, CENTRE).y, 18, 1e-3);

    edit(set, land, "[{\"tool\": \"raise\", \"rect\": [20, 20, 80, 80], \"amount\": 2}]");
    take(set);
    assert_near(point_at(set, CENTRE).y, 20, 1e-3);
    require(loam_undo(set->world, NULL) && loam_scatter_fell(set->world, land, table.id, NULL));
    assert_true(brightness(take(set), shade) > 1.3 * shaded);
    assert_near(point_at(set, CENTRE).y, 10, 1e-3);
    close_studio(set);
}

typedef struct outline {
    double pixels, brightness;
} outline;

static outline outline_of(studio *set)
{
    const picture *taken = take(set);
    outline sum = {0, 0};
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        sum.pixels += isfinite(taken->depths[pixel]);
        sum.brightness += brightness(taken, pixel);
    }
    return (outline){sum.pixels, sum.brightness / sum.pixels};
}

TEST(a_card_has_about_the_outline_and_the_light_of_its_tree)
{
    studio *set = open_studio((studio_options){0});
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
    close_studio(set);
}

TEST(the_hosts_card_looks_like_a_scattered_one_and_takes_its_fades_share_of_pixels)
{
    loam_error error;
    studio *set = open_studio((studio_options){0});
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
    close_studio(set);
}

TEST(nothing_that_grows_on_land_shows_from_under_the_sea)
{
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_lawn(set);
    const loam_vec3 tree = plant_sparsely(set, land).position;
    set_property(set, land, "water.sea", "horizon");
    aim(set, (loam_vec3){tree.x, 1, 400}, tree);
    assert_true(take(set)->stats.instances > 0);
    aim(set, (loam_vec3){tree.x, -1, 400}, tree);
    assert_int_equal(take(set)->stats.instances, 0);
    close_studio(set);
}

TEST(a_tree_shades_the_ground_beyond_the_cascades_until_it_is_felled)
{
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_lawn(set);
    const loam_instance tree = plant_sparsely(set, land);
    set_property(set, land, "scatter.conifers.model", "oak");
    set_property(set, land, "light.shadow_distance", "0");
    set_property(set, land, "light.sun_azimuth", "270");
    aim(set, vec3_add(tree.position, (loam_vec3){0, 60, 20}), tree.position);
    const int shade = pixel_of(set, vec3_add(tree.position, (loam_vec3){13, 0, 0}));
    const int open = pixel_of(set, vec3_add(tree.position, (loam_vec3){-15, 0, 0}));
    const double shaded = brightness(take(set), shade), sunny = brightness(&set->taken, open);
    require(loam_scatter_fell(set->world, land, tree.id, NULL));
    assert_true(brightness(take(set), shade) > 1.3 * shaded);
    assert_near(brightness(&set->taken, open), sunny, 1);
    close_studio(set);
}

static bool paint_heights_red(void *context, loam_vec3 point, double slope, loam_colour *colour)
{
    (void)slope;
    ++*(_Atomic int *)context;
    *colour = (loam_colour){1, 0, 0};
    return point.y > 11;
}

TEST(a_colormap_is_drawn_in_place_and_repainted_only_where_edits_touch_and_when_allowed)
{
    static picture followed;
    loam_error error;
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_lawn(set);
    set_property(set, land, "banding.amplitude", "100");
    set_property(set, land, "banding.base", "0");
    set_property(set, land, "rotation", "0,90,0");
    set->frame.passes = LOAM_PASS_GROUND;
    aim(set, (loam_vec3){10, 60, 1}, (loam_vec3){10, 10, 0});
    _Atomic int calls = 0;
    char blue[] = "rgb(0, 0, 255)";
    loam_colormap_desc desc = loam_colormap_defaults();
    desc.resolution = (loam_extent){256, 256};
    desc.bands = &(loam_band){0, blue, NULL};
    desc.band_count = 1;
    desc.colour_function = paint_heights_red;
    desc.context = &calls;
    assert_done(loam_renderer_set_colormap(set->renderer, land, &desc, NULL, &error), &error);
    blue[0] = '?';
    require(take(set)->stats.gpu_bytes - set->taken.stats.tile_bytes < 6000000 && redness_at(set, 20, 5) < -50);

    calls = 0;
    edit(set, land, "[{\"tool\": \"raise\", \"brush\": [20, 5, 6], \"amount\": 3}]");
    set->frame.hold_colormaps = true;
    take(set);
    require(calls == 0 && redness_at(set, 20, 5) < -50);
    set->frame.hold_colormaps = false;
    followed = *take(set);
    require(calls > 0 && calls < 256 * 256 / 20 && redness_at(set, 20, 5) > 50 && redness_at(set, 5, -10) < -50);
    require(!loam_renderer_set_colormap(set->renderer, land, &desc, NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "band 0");
    blue[0] = 'r';
    require(loam_renderer_set_colormap(set->renderer, land, &desc, NULL, NULL));
    assert_near(difference(take(set), &followed), 0, 0);

    require(loam_renderer_set_colormap(set->renderer, land, NULL, NULL, NULL));
    const double lawn = brightness(take(set), CENTRE);
    set_property(set, land, "colormap.shown", "true");
    set_property(set, land, "colormap.palette", "snow");
    require(brightness(take(set), CENTRE) > 1.3 * lawn);
    close_studio(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_drawn_layer_is_the_queried_one),
        cmocka_unit_test(a_layer_takes_the_users_texture_repeat_and_tint_and_a_bad_image_is_named),
        cmocka_unit_test(decals_lie_where_they_are_put_turned_and_the_right_way_round),
        cmocka_unit_test(a_lake_is_drawn_at_its_own_level_where_queries_have_water),
        cmocka_unit_test(blades_stand_on_dry_turf_only_and_move_in_the_wind),
        cmocka_unit_test(the_hosts_model_stands_where_the_core_says_and_follows_edits_and_felling),
        cmocka_unit_test(a_card_has_about_the_outline_and_the_light_of_its_tree),
        cmocka_unit_test(the_hosts_card_looks_like_a_scattered_one_and_takes_its_fades_share_of_pixels),
        cmocka_unit_test(nothing_that_grows_on_land_shows_from_under_the_sea),
        cmocka_unit_test(a_tree_shades_the_ground_beyond_the_cascades_until_it_is_felled),
        cmocka_unit_test(a_colormap_is_drawn_in_place_and_repainted_only_where_edits_touch_and_when_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
