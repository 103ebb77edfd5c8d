// Files that change a terrain that exists, and the maps of its layers.
#include "formats/fixtures.h"

#include "base/memory.h"

static const loam_extent size = {70, 41};

static void apply(test_world *land, const char *script)
{
    loam_batch *batch = loam_batch_create(land->world, NULL);
    assert_done(loam_batch_add_json(batch, land->terrain, true, script, &land->error) &&
                    loam_batch_apply(batch, &land->error),
                &land->error);
    loam_batch_destroy(batch);
    adopt(land, land->terrain);
}

static void paint_from(test_world *land, test_path path, const char *layers)
{
    assert_done(loam_import_paint(land->world, land->terrain, path.text, layers, NULL, &land->error), &land->error);
}

static loam_layer_mix paint_at(const test_world *land, int32_t x, int32_t z)
{
    loam_layer_mix mix;
    require(
        loam_read_samples(land->world, land->terrain, LOAM_CHANNEL_PAINT, 0, (loam_window){x, z, 1, 1}, &mix, NULL));
    return mix;
}

#define assert_mix(mix, ...)                                                                                           \
    assert_memory_equal(((loam_layer_mix[]){mix}), (&(loam_layer_mix){__VA_ARGS__}), sizeof(loam_layer_mix))

TEST(a_splat_map_of_any_size_is_stretched_over_the_terrain)
{
    test_world *land = make_hills(size, (loam_vec2){1, 1});
    apply(land, "[{\"tool\": \"paint\", \"layer\": \"mud\"}]");
    const uint8_t pixels[] = {255, 9, 0, 0, 9, 100, 255, 9, 255, 0, 9, 0};
    const test_path path = make_rgb_png("splat.png", (loam_extent){2, 2}, pixels);
    paint_from(land, path, "rock, none,snow");
    assert_mix(paint_at(land, 0, 0), {LOAM_LAYER_ROCK}, {255});
    assert_mix(paint_at(land, 69, 0), {LOAM_LAYER_MUD, LOAM_LAYER_SNOW}, {155, 100});
    assert_mix(paint_at(land, 0, 40), {LOAM_LAYER_ROCK, LOAM_LAYER_SNOW}, {128, 127});
    assert_mix(paint_at(land, 69, 20), {LOAM_LAYER_MUD, LOAM_LAYER_SNOW}, {205, 50});

    static const char *const wrong[][2] = {{"rokc", "did you mean 'rock'"},
                                           {"rock,rock", "twice"},
                                           {"rock,sand,mud,snow", "weights for 3"},
                                           {"", "no layer"}};
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(loam_import_paint(land->world, land->terrain, path.text, wrong[i][0], NULL, &land->error));
        assert_error(&land->error, LOAM_ERROR_ARGUMENT, wrong[i][1]);
    }
    assert_true(loam_undo(land->world, NULL));
    assert_mix(paint_at(land, 0, 0), {LOAM_LAYER_MUD}, {255});
    close_test_world(land);
}

TEST(layer_maps_paint_another_terrain_with_the_same_layers)
{
    test_world *land = make_hills(size, (loam_vec2){9, 9});
    apply(land, "[{\"tool\": \"paint\", \"layer\": \"gravel\", \"brush\": [0, 0, 150]}]");
    assert_int_equal(export_file(land, "layers.png", "{\"map\": \"layers\"}").files, 2);
    test_world *other = make_hills(size, (loam_vec2){1, 1});
    paint_from(other, scratch_path("layers.png"), "grass,dirt,rock,sand");
    paint_from(other, scratch_path("layers_2.png"), "snow,dry-grass,gravel,mud");
    export_file(land, "gravel.r32", "{\"map\": \"layers\", \"layers\": \"gravel\"}");
    const blob gravel = read_file(scratch_path("gravel.r32").text);
    for (int32_t i = 0; i < size.x * size.z; i++) {
        const int32_t x = i % size.x;
        const int32_t z = i / size.x;
        const loam_layers first = loam_layers_at(land->world, land->terrain, 9 * (x - 34.5), 9 * (z - 20));
        const loam_layers second = loam_layers_at(other->world, other->terrain, x - 34.5, z - 20);
        for (int layer = 0; layer < LOAM_MAX_LAYERS; layer++) {
            assert_near(second.weights[layer], first.weights[layer], 1e-6);
        }
        assert_near(((const float *)gravel.bytes)[i], first.weights[LOAM_LAYER_GRAVEL], 1e-6);
    }
    free(gravel.bytes);
    close_test_world(other);
    close_test_world(land);
}

TEST(new_heights_keep_paint_holes_regions_and_place)
{
    test_world *land = make_hills(size, (loam_vec2){1, 1});
    apply(land, "[{\"tool\": \"paint\", \"layer\": \"mud\"}, {\"tool\": \"hole\", \"brush\": [0, 0, 3]},"
                "{\"tool\": \"biome\", \"name\": \"forest\", \"brush\": [5, 5, 9]}]");
    assert_true(loam_terrain_move(land->world, land->terrain, (loam_vec3){0, 1000.1, 0}, NULL));
    const loam_terrain_info before = land->info;
    export_file(land, "same.r32", "{}");
    assert_done(loam_import_heights(land->world, land->terrain, scratch_path("same.r32").text, NULL, &land->error),
                &land->error);
    adopt(land, land->terrain);
    assert_int_equal(land->info.hash, before.hash);

    const tiff_form form = {.format = SAMPLEFORMAT_INT, .bits = 16};
    assert_true(loam_import_heights(land->world, land->terrain, make_tiff("new.tif", size, form).text, NULL, NULL));
    adopt(land, land->terrain);
    assert_near(loam_ground_at_sample(land->world, land->terrain, 3, 4).point.y, stored(3, 4, 100), 1e-4);
    assert_true(before.holes > 0 && land->info.holes == before.holes);
    assert_mix(paint_at(land, 0, 0), {LOAM_LAYER_MUD}, {255});
    assert_int_equal(loam_biome_list(land->world, land->terrain, NULL, 0, NULL), 1);

    const test_path small = make_tiff("small.tif", (loam_extent){9, 8}, form);
    assert_false(loam_import_heights(land->world, land->terrain, small.text, NULL, &land->error));
    assert_error(&land->error, LOAM_ERROR_ARGUMENT, "9 x 8 samples, but the terrain has 70 x 41");
    close_test_world(land);
}

TEST(a_tall_terrain_takes_flipped_heights_and_paint_in_bands_each_as_one_step)
{
    const loam_extent tall = {5, 600};
    test_world *land = make_hills(tall, (loam_vec2){1, 1});
    const uint64_t before = land->info.hash;
    static uint8_t pixels[600][5][3];
    static float heights[600][5];
    for (int i = 0; i < 600 * 5; i++) {
        pixels[i / 5][i % 5][0] = (uint8_t)(1 + i / 5 % 251);
        heights[i / 5][i % 5] = (float)i;
    }
    const loam_import_desc flipped = import_settings("{\"flip\": true, \"samples\": [5, 600]}");
    const test_path splat = make_rgb_png("tall.png", tall, pixels[0][0]),
                    raw = write_file("tall.r32", heights, sizeof heights);
    assert_done(loam_import_paint(land->world, land->terrain, splat.text, "mud", &flipped, &land->error) &&
                    loam_import_heights(land->world, land->terrain, raw.text, &flipped, &land->error),
                &land->error);
    adopt(land, land->terrain);
    for (int32_t z = 0; z < tall.z; z++) {
        assert_int_equal(paint_at(land, 3, z).weights[0], pixels[599 - z][3][0]);
        assert_near(height_of(land, 3, z), heights[599 - z][3], 0);
    }
    require(loam_undo(land->world, NULL) && loam_undo(land->world, NULL));
    adopt(land, land->terrain);
    assert_int_equal(land->info.hash, before);
    close_test_world(land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_splat_map_of_any_size_is_stretched_over_the_terrain),
        cmocka_unit_test(layer_maps_paint_another_terrain_with_the_same_layers),
        cmocka_unit_test(new_heights_keep_paint_holes_regions_and_place),
        cmocka_unit_test(a_tall_terrain_takes_flipped_heights_and_paint_in_bands_each_as_one_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
