// Ground layers, textures from the user, decals and colormaps.
#include "fixture.h"

#include <png.h>
#include <stdio.h>

TEST(the_drawn_layer_is_the_queried_one)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){200, 200}, (loam_vec2){1, 1}, rough_ground);
    edit(set, land,
         "[{\"tool\": \"paint\", \"brush\": [10, 0, 14], \"layer\": \"layer20\"},"
         " {\"tool\": \"paint\", \"brush\": [-15, 5, 12], \"layer\": \"mud\"}]");
    set->frame.view = LOAM_VIEW_LAYERS;
    aim(set, (loam_vec3){0, 130, 10}, (loam_vec3){0, 60, 0});
    for (int round = 0; round < 2; round++) {
        const picture *taken = draw_picture(set);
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
    close_fixture(set);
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

static int redness_at(const fixture *set, double x, double z)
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
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_lawn(set);
    set_property(set, land, "materials.grass.texture", write_flag().text);
    set_property(set, land, "materials.grass.repeat", "8");
    set->frame.passes = LOAM_PASS_GROUND;
    aim(set, (loam_vec3){0, 25, 1}, (loam_vec3){0, 10, 0});
    const int long_stripes = count_stripes(draw_picture(set));
    assert_in_range(long_stripes, 4 * HEIGHT, 10 * HEIGHT);
    set_property(set, land, "materials.grass.repeat", "2.5");
    assert_true(count_stripes(draw_picture(set)) > 2 * long_stripes);
    set_property(set, land, "materials.grass.tint", "0,1,1");
    assert_int_equal(count_stripes(draw_picture(set)), 0);

    edit(set, land, "[{\"tool\": \"paint\", \"layer\": \"layer31\"}]");
    assert_int_equal(count_stripes(draw_picture(set)), 0);
    set_property(set, land, "materials.layer31.texture", write_flag().text);
    assert_true(count_stripes(draw_picture(set)) > long_stripes);

    FILE *file = fopen(scratch_path("cut.png").text, "wb");
    require(file && fputs("\x89PNG\r\n\x1a\n", file) >= 0 && fclose(file) == 0);
    set_property(set, land, "materials.grass.normal_map", scratch_path("cut.png").text);
    assert_false(loam_render(set->renderer, NULL, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "cut.png");
    set_property(set, land, "materials.grass.texture", "");
    draw_picture(set);
    close_fixture(set);
}

TEST(decals_lie_where_they_are_put_turned_and_the_right_way_round)
{
    static picture bare;
    loam_error error;
    fixture *set = open_fixture((fixture_options){0});
    add_lawn(set);
    aim(set, (loam_vec3){0, 45, 1}, (loam_vec3){0, 10, 0});
    bare = *draw_picture(set);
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
    const picture *taken = draw_picture(set);
    const int scorched = pixel_of(set, decals[0].centre), beside = pixel_of(set, (loam_vec3){12, 10, 0});
    assert_true(brightness(taken, scorched) < 0.4 * brightness(&bare, scorched));
    assert_true(redness_at(set, 8, 5) > 80 && redness_at(set, 8, -5) < -80);
    assert_near(brightness(taken, beside), brightness(&bare, beside), 0);
    decals[3].size.x = 0;
    assert_false(loam_render(set->renderer, &set->frame, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "decal 3");
    close_fixture(set);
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
    fixture *set = open_fixture((fixture_options){0});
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
    require(draw_picture(set)->stats.gpu_bytes - set->taken.stats.tile_bytes < 6000000 && redness_at(set, 20, 5) < -50);

    calls = 0;
    edit(set, land, "[{\"tool\": \"raise\", \"brush\": [20, 5, 6], \"amount\": 3}]");
    set->frame.hold_colormaps = true;
    draw_picture(set);
    require(calls == 0 && redness_at(set, 20, 5) < -50);
    set->frame.hold_colormaps = false;
    followed = *draw_picture(set);
    require(calls > 0 && calls < 256 * 256 / 20 && redness_at(set, 20, 5) > 50 && redness_at(set, 5, -10) < -50);
    require(!loam_renderer_set_colormap(set->renderer, land, &desc, NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "band 0");
    blue[0] = 'r';
    require(loam_renderer_set_colormap(set->renderer, land, &desc, NULL, NULL));
    assert_near(difference(draw_picture(set), &followed), 0, 0);

    require(loam_renderer_set_colormap(set->renderer, land, NULL, NULL, NULL));
    const double lawn = brightness(draw_picture(set), CENTRE);
    set_property(set, land, "colormap.shown", "true");
    set_property(set, land, "colormap.palette", "snow");
    require(brightness(draw_picture(set), CENTRE) > 1.3 * lawn);
    close_fixture(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_drawn_layer_is_the_queried_one),
        cmocka_unit_test(a_layer_takes_the_users_texture_repeat_and_tint_and_a_bad_image_is_named),
        cmocka_unit_test(decals_lie_where_they_are_put_turned_and_the_right_way_round),
        cmocka_unit_test(a_colormap_is_drawn_in_place_and_repainted_only_where_edits_touch_and_when_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
