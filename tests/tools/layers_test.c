#include "workshop.h"

static loam_layer layer(const workshop *shop, double x, double z)
{
    return loam_layer_at(shop->world, shop->land, x, z);
}

static void set_look(const workshop *shop, const char *key, const char *value)
{
    loam_properties properties = loam_properties_defaults();
    require(loam_terrain_get_properties(shop->world, shop->land, &properties, NULL));
    require(loam_fields_set(loam_properties_fields(), &properties, key, value, NULL));
    require(loam_terrain_set_properties(shop->world, shop->land, &properties, NULL));
}

static double share_of(const workshop *shop, loam_layer wanted)
{
    double sum = 0;
    for (int32_t z = 0; z < 40; z++) {
        for (int32_t x = 0; x < 40; x++) {
            sum += loam_layers_at(shop->world, shop->land, x * 25, z * 25).weights[wanted];
        }
    }
    return sum / 1600;
}

TEST(the_rules_lay_sand_by_water_rock_on_cliffs_and_snow_on_heights)
{
    workshop shop = workshop_open(plain_level(300, 50));
    set_look(&shop, "look.dirt", "0");
    set_look(&shop, "look.dry_grass", "0");
    play(&shop, "[{'tool': 'flat', 'height': 0.5}, {'tool': 'flat', 'rect': [50, 0, 300, 50], 'height': 20},"
                " {'tool': 'flat', 'rect': [250, 0, 300, 50], 'height': 340}]");
    require(layer(&shop, 20, 9) == LOAM_LAYER_SAND && layer(&shop, 49.5, 9) == LOAM_LAYER_ROCK);
    require(layer(&shop, 100, 9) == LOAM_LAYER_GRASS && layer(&shop, 280, 9) == LOAM_LAYER_GRASS);
    assert_int_equal(layer(&shop, 400, 9), LOAM_LAYER_NONE);

    play(&shop, "[{'tool': 'water', 'brush': [150, 25, 10], 'level': 19.9}]");
    assert_int_equal(layer(&shop, 150, 25), LOAM_LAYER_SAND);
    set_look(&shop, "look.sea_level", "19");
    set_look(&shop, "look.snow_height", "250");
    require(layer(&shop, 100, 9) == LOAM_LAYER_SAND && layer(&shop, 280, 9) == LOAM_LAYER_SNOW);
    set_look(&shop, "look.snow_height", "auto");
    assert_int_equal(layer(&shop, 280, 9), LOAM_LAYER_GRASS);
    play(&shop, "[{'tool': 'raise', 'rect': [250, 0, 300, 50], 'amount': 600}]");
    assert_int_equal(layer(&shop, 280, 9), LOAM_LAYER_GRASS);
    set_look(&shop, "look.snow_height", "auto");
    assert_int_equal(layer(&shop, 280, 9), LOAM_LAYER_SNOW);
    // A georeferenced terrain that is no higher than this gets no snow.
    set_look(&shop, "georeference.keys", "1024=1 3072=32611");
    set_look(&shop, "look.snow_height", "auto");
    assert_int_equal(layer(&shop, 280, 9), LOAM_LAYER_GRASS);
    workshop_close(&shop);
}

TEST(the_amounts_of_dirt_and_dry_grass_run_from_none_to_all)
{
    workshop shop = workshop_open(plain_level(1000, 1000));
    play(&shop, "[{'tool': 'flat', 'height': 50}]");
    static const char *const amounts[] = {"0", "0.25", "0.5", "0.75", "1"};
    for (int which = 0; which < 2; which++) {
        set_look(&shop, "look.dirt", "0");
        double last = -0.03;
        for (int i = 0; i < 5; i++) {
            set_look(&shop, which ? "look.dirt" : "look.dry_grass", amounts[i]);
            const double share = share_of(&shop, which ? LOAM_LAYER_DIRT : LOAM_LAYER_DRY_GRASS);
            require(share > last + 0.02 && (i > 0 || share == 0) && (i < 4 || share > 0.99));
            last = share;
        }
    }
    workshop_close(&shop);
}

TEST(paint_overrides_the_rules_until_it_is_taken_away)
{
    workshop shop = workshop_open(plain_level(100, 100));
    const uint64_t bare = hash_of(&shop);
    play(&shop, "[{'tool': 'paint', 'brush': [64, 64, 10], 'layer': 'layer20'},"
                " {'tool': 'paint', 'rect': [60, 60, 64, 64], 'layer': 'mud', 'strength': 0.25}]");
    const loam_layers centre = loam_layers_at(shop.world, shop.land, 64, 64);
    assert_int_equal(centre.dominant, 20);
    assert_near(centre.weights[LOAM_LAYER_MUD], 0.25, 0.005);
    assert_near(loam_layers_at(shop.world, shop.land, 69, 64).weights[LOAM_LAYER_SAND], 0.5, 0.005);
    assert_string_equal(loam_layer_name(centre.dominant), "layer20");

    for (int i = 0; i < 150; i++) {
        play(&shop, "[{'tool': 'paint', 'rect': [64, 64, 64, 64], 'layer': 'snow', 'strength': 0.03}]");
    }
    assert_near(loam_layers_at(shop.world, shop.land, 64, 64).weights[LOAM_LAYER_SNOW], 1, 0);
    play(&shop, "[{'tool': 'unpaint'}]");
    assert_int_equal(hash_of(&shop), bare);
    workshop_close(&shop);
}

TEST(a_point_gets_the_weights_that_any_window_gives_its_samples)
{
    plain_field field = plain_level(150, 150);
    field.wrap = true;
    workshop shop = workshop_open(field);
    play(&shop, "[{'tool': 'noise', 'amplitude': 40, 'wavelength': 70}, {'tool': 'paint', 'brush': [0, 0, 30]}]");
    static loam_layer_mix mixes[100 * 100];
    require(loam_read_layers(shop.world, shop.land, 0, (loam_window){-40, -30, 100, 100}, mixes, NULL));
    for (int32_t i = 0; i < 100 * 100; i += 7) {
        const int32_t row = i / 100;
        const loam_layers here = loam_layers_at(shop.world, shop.land, i % 100 - 40, row - 30);
        const uint8_t *weights = mixes[i].weights;
        assert_int_equal(weights[0] + weights[1] + weights[2] + weights[3], 255);
        for (int j = 0; j < 4 && weights[j]; j++) {
            assert_near(here.weights[mixes[i].ids[j]] * 255, weights[j], 1e-3);
        }
    }
    workshop_close(&shop);
}

TEST(a_heightfield_starts_with_its_regions_and_no_id_is_given_twice)
{
    loam_biome_region regions[3] = {loam_biome_region_of("forest", 0, 0, 2), loam_biome_region_of("", 9, 0, 2)};
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){33, 33};
    desc.regions = regions;
    desc.region_count = 2;
    workshop shop = {.world = loam_world_create(NULL, NULL)};
    loam_error error;
    require(loam_heightfield_create(shop.world, &desc, &error).id == 0);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "region 2: a region's biome needs a name");

    regions[1] = loam_biome_region_of("bog", 9, 0, 2);
    shop.land = loam_heightfield_create(shop.world, &desc, NULL);
    assert_int_equal(loam_history_get_info(shop.world).undo_steps, 1);
    assert_near(loam_biome_weight_at(shop.world, shop.land, "bog", 9, 1), 1, 0);
    play(&shop, "[{'tool': 'biome', 'name': 'fen', 'brush': [0, 9, 2]},"
                " {'tool': 'biome', 'name': 'fen', 'brush': [0, 9, 2], 'remove': true},"
                " {'tool': 'biome', 'name': 'moor', 'brush': [0, 9, 2]}]");
    assert_int_equal(loam_biome_list(shop.world, shop.land, regions, 3, NULL), 3);
    require(regions[0].id == 1 && regions[1].id == 2 && regions[2].id == 4);
    loam_world_destroy(shop.world);
}

TEST(a_biome_has_the_greatest_weight_of_its_regions_and_is_saved)
{
    workshop shop = workshop_open(plain_level(100, 100));
    loam_biome_region thin = loam_biome_region_of("forest", 40, 50, 30);
    thin.density = 0.4;
    const loam_biome_region thick = loam_biome_region_of("forest", 50, 50, 10);
    const uint32_t thin_id = loam_biome_add(shop.world, shop.land, &thin, NULL);
    require(thin_id && loam_biome_add(shop.world, shop.land, &thick, NULL) > thin_id);
    assert_near(loam_biome_region_weight(&thick, 61.5, 50), 0.5, 1e-12);
    assert_near(loam_biome_region_weight(&thick, 63, 50), 0, 0);
    require(loam_terrain_move(shop.world, shop.land, (loam_vec3){0, 0, 1000}, NULL));
    require(loam_world_save(shop.world, scratch_path("biomes").text, NULL));
    loam_world *opened = loam_world_open(scratch_path("biomes").text, NULL, NULL);
    assert_near(loam_biome_weight_at(opened, shop.land, "forest", 60, 1050), 1, 0);
    assert_near(loam_biome_weight_at(opened, LOAM_WHOLE_WORLD, "forest", 63, 1050), 0.4, 0);
    assert_near(loam_biome_weight_at(opened, shop.land, "lake", 60, 1050), 0, 0);
    loam_world_destroy(opened);

    require(loam_biome_remove(shop.world, shop.land, thin_id, NULL) &&
            !loam_biome_remove(shop.world, shop.land, thin_id, NULL));
    play(&shop, "[{'tool': 'biome', 'name': 'forest', 'brush': [52, 1050, 3], 'remove': true}]");
    assert_int_equal(loam_biome_list(shop.world, shop.land, NULL, 0, NULL), 0);
    require(loam_undo(shop.world, NULL) && loam_undo(shop.world, NULL));
    loam_biome_region regions[2];
    assert_int_equal(loam_biome_list(shop.world, shop.land, regions, 2, NULL), 2);
    require(regions[0].id == thin_id && regions[0].feather == 9);

    loam_error error = {0};
    thin.radius = 0;
    require(!loam_biome_add(shop.world, shop.land, &thin, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "radius");
    workshop_close(&shop);
}

TEST(a_foundation_finds_the_extremes_under_a_turned_footprint)
{
    workshop shop = workshop_open(plain_level(100, 100));
    play(&shop,
         "[{'tool': 'raise', 'rect': [49, 41, 51, 43], 'amount': 3}, {'tool': 'lower', 'rect': [60, 0, 99, 99]}]");
    loam_footprint footprint = {.centre = {50, 50}, .size = {20, 4}};
    loam_foundation base = loam_foundation_at(shop.world, shop.land, footprint);
    require(base.status == LOAM_EXACT && base.lowest == -1 && base.highest == 0 && base.relief == 1);
    footprint.turn = 90;
    base = loam_foundation_at(shop.world, LOAM_WHOLE_WORLD, footprint);
    require(base.lowest == 0 && base.highest == 3);
    footprint.centre.z = 95;
    assert_int_equal(loam_foundation_at(shop.world, shop.land, footprint).status, LOAM_NO_GROUND);
    footprint.size.x = NAN;
    assert_int_equal(loam_foundation_at(shop.world, shop.land, footprint).status, LOAM_FAILED);
    workshop_close(&shop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rules_lay_sand_by_water_rock_on_cliffs_and_snow_on_heights),
        cmocka_unit_test(the_amounts_of_dirt_and_dry_grass_run_from_none_to_all),
        cmocka_unit_test(paint_overrides_the_rules_until_it_is_taken_away),
        cmocka_unit_test(a_point_gets_the_weights_that_any_window_gives_its_samples),
        cmocka_unit_test(a_heightfield_starts_with_its_regions_and_no_id_is_given_twice),
        cmocka_unit_test(a_biome_has_the_greatest_weight_of_its_regions_and_is_saved),
        cmocka_unit_test(a_foundation_finds_the_extremes_under_a_turned_footprint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
