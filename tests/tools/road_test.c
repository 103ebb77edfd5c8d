#include "workshop.h"

#include "base/memory.h"

static workshop hilly(bool wrap)
{
    plain_field field = plain_level(200, 200);
    field.wrap = wrap;
    workshop shop = workshop_open(field);
    play(&shop, "[{'tool': 'noise', 'amplitude': 6, 'wavelength': 100, 'octaves': 2}]");
    return shop;
}

TEST(a_straight_road_is_level_across_and_evenly_graded_along)
{
    workshop shop = hilly(false);
    const double end = height(&shop, 180, 64);
    const double beside = height(&shop, 100, 75);
    play(&shop, "[{'tool': 'road', 'points': [[20, 9, 64], [180, 64]], 'width': 6, 'banks': 8}]");
    for (int32_t x = 20; x <= 180; x++) {
        for (int32_t z = 61; z <= 67; z++) {
            assert_near(height(&shop, x, z), 9 + (end - 9) * (x - 20) / 160, 1e-5);
            assert_int_equal(loam_layer_at(shop.world, shop.land, x, z), LOAM_LAYER_GRAVEL);
        }
    }
    require(height(&shop, 100, 75) == beside && loam_layer_at(shop.world, shop.land, 100, 69) != LOAM_LAYER_GRAVEL);
    workshop_close(&shop);
}

TEST(a_curve_runs_through_its_points_at_their_heights_and_a_loop_closes)
{
    workshop shop = hilly(false);
    play(&shop, "[{'tool': 'road', 'closed': true, 'layer': 'mud',"
                "  'points': [[100, 0, 30], [170, 4, 100], [100, 8, 170], [30, 4, 100]]}]");
    assert_near(height(&shop, 100, 30), 0, 0.02);
    assert_near(height(&shop, 170, 100), 4, 0.02);
    assert_near(height(&shop, 100, 170), 8, 0.02);
    // The closing stretch bows out as a circle would, and is half way up at its middle.
    assert_near(height(&shop, 52, 52), 2, 0.02);
    assert_int_equal(loam_layer_at(shop.world, shop.land, 52, 52), LOAM_LAYER_MUD);
    require(loam_layer_at(shop.world, shop.land, 65, 65) != LOAM_LAYER_MUD);
    workshop_close(&shop);
}

TEST(a_hairpin_leaves_no_step_between_its_legs)
{
    workshop shop = workshop_open(plain_level(200, 200));
    play(&shop, "[{'tool': 'road', 'curved': false, 'width': 6, 'banks': 20,"
                "  'points': [[20, -3, 92], [150, 0, 100], [20, 3, 108]]}]");
    read_back(&shop);
    // At the open end the legs differ by 6 m, with 10 m between their beds.
    require(largest_step(&shop.field) < 1.3);
    assert_near(height(&shop, 85, 96), -1.5, 0.03);
    assert_near(height(&shop, 85, 104), 1.5, 0.03);
    workshop_close(&shop);
}

TEST(a_road_meets_itself_where_it_crosses)
{
    workshop shop = workshop_open(plain_level(200, 200));
    play(&shop, "[{'tool': 'road', 'curved': false,"
                "  'points': [[20, -4, 100], [180, -4, 100], [180, 0, 180], [100, 4, 180], [100, 4, 20]]}]");
    assert_near(height(&shop, 100, 100), 0, 1e-3);
    for (int32_t i = 20; i < 179; i++) {
        require(fabs(height(&shop, i + 1, 100) - height(&shop, i, 100)) < 0.07);
        require(fabs(height(&shop, 100, i + 1) - height(&shop, 100, i)) < 0.07);
    }
    workshop_close(&shop);
}

TEST(a_road_runs_round_a_torus_more_than_once)
{
    workshop shop = hilly(true);
    play(&shop, "[{'tool': 'road', 'points': [[-50, 20, 0], [450, 20, 150]]}]");
    for (int32_t i = 0; i <= 50; i++) {
        assert_near(height(&shop, -50 + 10 * i, 3 * i), 20, 1e-5);
    }
    read_back(&shop);
    assert_same_ground(shop.world, shop.land, &shop.field);
    workshop_close(&shop);
}

TEST(a_valley_only_cuts)
{
    workshop shop = hilly(false);
    read_back(&shop);
    const double start = height(&shop, 30, 100);
    play(&shop, "[{'tool': 'valley', 'points': [[30, 100], [170, 50, 100]], 'depth': 7}]");
    assert_near(height(&shop, 30, 106), start - 7, 1e-4);
    for (int32_t i = 0; i < 200 * 200; i++) {
        require(loam_ground_at_sample(shop.world, shop.land, i % 200, i / 200).point.y <= shop.field.heights[i]);
    }
    workshop_close(&shop);
}

TEST(a_long_road_on_endless_land_makes_only_the_chunks_beside_it)
{
    workshop shop = {.world = world_with_budget(0)};
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    shop.land = loam_generate(shop.world, &desc, NULL);
    const uint64_t untouched = hash_of(&shop);
    play(&shop, "[{'tool': 'road', 'points': [[-1000, 50, -1000], [1000, 50, 1000]]}]");
    assert_near(height(&shop, -333, -333), 50, 1e-5);
    assert_in_range(loam_world_get_stats(shop.world).resident_chunks, 64, 32 * 32 / 4);
    require(loam_undo(shop.world, NULL) && hash_of(&shop) == untouched);
    loam_world_destroy(shop.world);
}

TEST(a_trace_is_evenly_spaced_and_lies_on_the_road_that_is_laid)
{
    workshop shop = hilly(false);
    loam_road_tool road = loam_road_tool_defaults();
    road.points = (loam_points){(loam_vec3[]){{100, 0, 30}, {170, 4, 100}, {150, 8, 150}, {30, 4, 100}}, 4};
    road.closed = true;
    road.width = 3;
    road.layer = LOAM_LAYER_MUD;
    loam_error error;
    assert_done(loam_apply_road(shop.world, shop.land, loam_whole(), &road, &error), &error);
    loam_vec3 line[512];
    const int32_t count = loam_road_trace(&road, 1, line, COUNT_OF(line), &error);
    assert_in_range(count, 300, COUNT_OF(line));
    require(line[0].x == 100 && line[0].z == 30);
    for (int32_t i = 0; i < count; i++) {
        const loam_vec3 next = line[(i + 1) % count];
        assert_near(hypot(next.x - line[i].x, next.z - line[i].z), 0.996, 0.006);
        require(isnan(line[i].y) &&
                loam_layers_at(shop.world, shop.land, line[i].x, line[i].z).weights[road.layer] > 0.99);
    }
    workshop_close(&shop);
}

TEST(a_trace_has_both_ends_and_keeps_to_its_buffer)
{
    loam_road_tool road = loam_road_tool_defaults();
    road.points = (loam_points){(loam_vec3[]){{0, 0, 0}, {30, 0, 0}, {30, 0, 0}, {30, 0, 20}}, 4};
    road.curved = false;
    loam_vec3 line[6] = {0};
    assert_int_equal(loam_road_trace(&road, 10, NULL, 0, NULL), 6);
    assert_int_equal(loam_road_trace(&road, 10, line, 2, NULL), 6);
    require(line[2].x == 0 && line[5].x == 0);
    assert_int_equal(loam_road_trace(&road, 10, line, 6, NULL), 6);
    for (int32_t i = 0; i < 6; i++) {
        assert_near(line[i].x, fmin(10 * i, 30), 1e-9);
        assert_near(line[i].z, fmax(10 * i - 30, 0), 1e-9);
    }
    assert_int_equal(loam_road_trace(&road, INFINITY, line, 6, NULL), 2);

    loam_error error;
    const double spacings[] = {0, -1, 1e-9, NAN};
    for (int32_t i = 0; i < COUNT_OF(spacings); i++) {
        require(loam_road_trace(&road, spacings[i], line, 6, &error) == -1 && strstr(error.message, "spacing"));
    }
    require(loam_road_trace(&road, 10, NULL, 6, &error) == -1 && strstr(error.message, "buffer"));
    require(loam_road_trace(NULL, 10, line, 6, &error) == -1 && strstr(error.message, "at least 2 points"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_road_is_level_across_and_evenly_graded_along),
        cmocka_unit_test(a_curve_runs_through_its_points_at_their_heights_and_a_loop_closes),
        cmocka_unit_test(a_hairpin_leaves_no_step_between_its_legs),
        cmocka_unit_test(a_road_meets_itself_where_it_crosses),
        cmocka_unit_test(a_road_runs_round_a_torus_more_than_once),
        cmocka_unit_test(a_valley_only_cuts),
        cmocka_unit_test(a_long_road_on_endless_land_makes_only_the_chunks_beside_it),
        cmocka_unit_test(a_trace_is_evenly_spaced_and_lies_on_the_road_that_is_laid),
        cmocka_unit_test(a_trace_has_both_ends_and_keeps_to_its_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
