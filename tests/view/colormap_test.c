// Colormaps, their colours and bands, and the grain texture.
#include <loam/colormap.h>

#include "base/memory.h"
#include "support/plain.h"

enum {
    SIDE = 100
};

static uint8_t texels[SIDE][SIDE][4];

// 200 m square, rising by `rise` along x from a height of 10.
static loam_terrain add_ramp(loam_world *world, float rise)
{
    plain_field field = plain_level(201, 201);
    for (int32_t i = 0; i < 201 * 201; i++) {
        field.heights[i] = 10 + rise * (float)(i % 201) / 200;
    }
    const loam_terrain terrain = plain_add(world, &field);
    plain_free(&field);
    return terrain;
}

static loam_colormap_desc small_map(void)
{
    loam_colormap_desc desc = loam_colormap_defaults();
    desc.resolution = (loam_extent){SIDE, SIDE};
    return desc;
}

static void bake(const loam_world *world, loam_terrain terrain, const loam_colormap_desc *desc, void *into)
{
    loam_error error;
    assert_done(loam_colormap_bake(world, terrain, desc, into, &error), &error);
}

#define assert_texel(texel, red, green, blue) assert_memory_equal(texel, ((uint8_t[]){red, green, blue, 255}), 4)

TEST(colours_are_read_as_css_writes_them)
{
    static const char *const same[] = {"#663399", "#639", " RebeccaPurple ", "rgb(102, 51, 153)", "RGB(40% 20% 60%)"};
    static const char *const wrong[] = {"", "#66339", "#66339g", "rgb(1, 2)", "rgb(1, 2, 3) x", "rebeccapurpel"};
    loam_colour colour;
    loam_error error;
    for (int i = 0; i < COUNT_OF(same); i++) {
        assert_done(loam_colour_parse(same[i], &colour, &error), &error);
        assert_near(fabs(colour.red - 0.4) + fabs(colour.green - 0.2) + fabs(colour.blue - 0.6), 0, 1e-12);
    }
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(loam_colour_parse(wrong[i], &colour, &error));
    }
    assert_error(&error, LOAM_ERROR_ARGUMENT, "rebeccapurple");
}

TEST(bands_are_centred_on_their_heights_and_turn_steep)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain gentle = add_ramp(world, 20);
    const loam_band bands[] = {{0.755, "blue", "white"}, {0.255, "red", NULL}};
    loam_colormap_desc desc = small_map();
    desc.bands = bands;
    desc.band_count = COUNT_OF(bands);
    bake(world, gentle, &desc, texels);
    assert_texel(texels[7][0], 255, 0, 0);
    assert_texel(texels[7][25], 255, 0, 0);
    assert_near(texels[7][50][0], 127.5, 0.5);
    assert_texel(texels[7][75], 0, 0, 255);

    loam_properties properties = loam_properties_defaults();
    properties.banding.base = 0;
    properties.banding.amplitude = 10;
    assert_true(loam_terrain_set_properties(world, gentle, &properties, NULL));
    bake(world, gentle, &desc, texels);
    assert_texel(texels[7][0], 0, 0, 255);

    bake(world, add_ramp(world, 400), &desc, texels);
    assert_texel(texels[7][20], 255, 0, 0);
    assert_texel(texels[7][80], 255, 255, 255);

    loam_error error;
    desc.bands = (loam_band[]){{0, "red", NULL}, {1, "red", "mauvish"}};
    assert_false(loam_colormap_bake(world, gentle, &desc, texels[0][0], &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "band 1: 'mauvish'");
    loam_world_destroy(world);
}

TEST(mottle_touches_only_grassy_bands)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = add_ramp(world, 20);
    static uint8_t plain[SIDE][SIDE][4];
    for (loam_palette palette = LOAM_PALETTE_GRASS; palette <= LOAM_PALETTE_ROCK; palette++) {
        assert_true(loam_palette_preset(palette).band_count > 1 && loam_palette_preset(palette).roughness > 0);
        loam_colormap_desc desc = small_map();
        desc.palette = palette;
        bake(world, terrain, &desc, texels);
        desc.mottle = 0;
        bake(world, terrain, &desc, plain);
        assert_int_equal(memcmp(texels, plain, sizeof plain) != 0, palette == LOAM_PALETTE_GRASS);
        assert_memory_equal(texels[50][90], plain[50][90], 4 * 10);
    }
    loam_world_destroy(world);
}

static bool paint_the_south(void *context, loam_vec3 point, double slope, loam_colour *colour)
{
    (void)context;
    *colour = (loam_colour){point.y / 255, slope * 100, point.x / 255};
    return point.z > 100;
}

TEST(a_paint_function_may_decline_and_layers_show_their_paint)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = add_ramp(world, 20);
    loam_paint_tool snow = loam_paint_tool_defaults();
    snow.layer = LOAM_LAYER_SNOW;
    assert_true(loam_apply_paint(world, terrain, loam_rectangle(0, 0, 50, 200), &snow, NULL));
    loam_colormap_desc desc = small_map();
    desc.palette = LOAM_PALETTE_LAYERS;
    desc.colour_function = paint_the_south;
    bake(world, terrain, &desc, texels);
    assert_texel(texels[80][20], 14, 127, 41);
    assert_near(texels[20][20][2], 255 * loam_layer_texturing(LOAM_LAYER_SNOW).colour.blue, 0.51);
    assert_true(texels[20][30][2] < 128);
    loam_world_destroy(world);
}

TEST(a_part_is_just_what_the_whole_holds_there)
{
    loam_world *world = world_with_budget(0);
    uint64_t seed = 9;
    plain_field field = plain_random(&seed, 400, 0.001);
    const loam_terrain terrain = plain_add(world, &field);
    static uint8_t part[70][33][4];
    for (int layered = 0; layered < 2; layered++) {
        loam_colormap_desc desc = small_map();
        desc.palette = layered ? LOAM_PALETTE_LAYERS : LOAM_PALETTE_GRASS;
        bake(world, terrain, &desc, texels);
        desc.part = (loam_window){50, 30, 33, 70};
        bake(world, terrain, &desc, part);
        for (int z = 0; z < 70; z++) {
            assert_memory_equal(part[z], texels[30 + z][50], sizeof part[z]);
        }
        desc.part.z++;
        assert_false(loam_colormap_bake(world, terrain, &desc, part[0][0], NULL));
    }
    plain_free(&field);
    loam_world_destroy(world);
}

// The mean square of the differences between texels a step apart, over some rows and columns of a 256² grain.
static double difference(const uint8_t *grain, int step_x, int step_z, loam_window window)
{
    double sum = 0;
    for (int64_t z = window.z; z < window.z + window.depth; z++) {
        for (int64_t x = window.x; x < window.x + window.width; x++) {
            sum += pow(grain[z * 256 + x] - grain[(z + step_z) % 256 * 256 + (x + step_x) % 256], 2);
        }
    }
    return sum / window.width / window.depth;
}

TEST(the_grain_tiles_has_no_stripes_and_fades_to_a_half)
{
    uint8_t *grain = malloc(loam_grain_size(256));
    loam_grain_desc desc = loam_grain_defaults();
    require(grain && loam_grain_bake(&desc, grain, NULL));
    const loam_window all = {0, 0, 256, 256};
    const double usual = difference(grain, 1, 0, all);
    assert_true(usual > 50);
    assert_near(difference(grain, 1, 0, (loam_window){255, 0, 1, 256}) / usual, 1, 0.25);
    assert_near(difference(grain, 0, 1, (loam_window){0, 255, 256, 1}) / usual, 1, 0.25);
    assert_near(difference(grain, 5, 0, all) / difference(grain, 0, 5, all), 1, 0.05);
    assert_near(difference(grain, 5, 0, all) / difference(grain, 3, 4, all), 1, 0.05);
    const uint8_t *mip = grain;
    for (size_t side = 256; side > 0; mip += side * side, side /= 2) {
        double sum = 0;
        for (size_t i = 0; i < side * side; i++) {
            sum += mip[i];
        }
        assert_near(sum / (double)(side * side), 127.5, 0.75);
    }
    assert_near(grain[256 * 256], (grain[0] + grain[1] + grain[256] + grain[257]) / 4.0, 0.5);
    assert_near(loam_grain_at(&desc, grain, -8 + 3.5 / 32, 16 + 0.5 / 32), grain[3] / 127.5, 1e-12);
    desc.side = 100;
    assert_false(loam_grain_bake(&desc, grain, NULL));
    free(grain);
}

TEST(an_image_s_brightness_becomes_grain_round_a_half)
{
    loam_grain_desc desc = loam_grain_defaults();
    desc.side = 2;
    desc.strength = 1;
    desc.image = (const uint8_t[]){10, 10, 10, 255, 0, 40, 0, 255};
    desc.image_size = (loam_extent){2, 1};
    uint8_t grain[5];
    require(loam_grain_bake(&desc, grain, NULL));
    assert_memory_equal(grain, ((uint8_t[]){87, 168, 87, 168, 128}), sizeof grain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_are_read_as_css_writes_them),
        cmocka_unit_test(bands_are_centred_on_their_heights_and_turn_steep),
        cmocka_unit_test(mottle_touches_only_grassy_bands),
        cmocka_unit_test(a_paint_function_may_decline_and_layers_show_their_paint),
        cmocka_unit_test(a_part_is_just_what_the_whole_holds_there),
        cmocka_unit_test(the_grain_tiles_has_no_stripes_and_fades_to_a_half),
        cmocka_unit_test(an_image_s_brightness_becomes_grain_round_a_half),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
