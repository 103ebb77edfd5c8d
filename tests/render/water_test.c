// Lakes, the sea and the planar reflection.
#include "fixture.h"

TEST(a_lake_is_drawn_at_its_own_level_where_queries_have_water)
{
    static picture dry;
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_lawn(set);
    edit(set, land,
         "[{\"tool\": \"lower\", \"brush\": [0, 0, 20], \"amount\": 8},"
         " {\"tool\": \"water\", \"rect\": [-25, -25, 25, 25], \"level\": 8}]");
    aim(set, (loam_vec3){0, 70, 8}, (loam_vec3){0, 10, 0});
    set_property(set, land, "water.inland", "false");
    dry = *draw_picture(set);
    set_property(set, land, "water.inland", "true");
    const picture *taken = draw_picture(set);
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
    close_fixture(set);
}

static double beach(void *context, double x, double z)
{
    (void)context, (void)z;
    return 0.2 * x;
}

TEST(the_sea_lies_at_its_level_darkens_with_depth_and_ends_where_it_is_told)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){201, 201}, (loam_vec2){1, 1}, beach);
    set_property(set, land, "position", "0,50,0");
    set_property(set, land, "look.sea_level", "50");
    aim(set, (loam_vec3){-50, 200, 60}, (loam_vec3){-50, 50, 0});
    const int shallow = pixel_of(set, (loam_vec3){-6, 50, 0}), deep = pixel_of(set, (loam_vec3){-70, 50, 0});
    const int open = pixel_of(set, (loam_vec3){-140, 50, 0}), dry = pixel_of(set, (loam_vec3){30, 56, 0});
    const picture *taken = draw_picture(set);
    assert_near(point_at(set, deep).y, 50, 0.01);
    assert_near(point_at(set, open).y, 50, 0.01);
    assert_near(point_at(set, dry).y, 56, 0.3);
    assert_true(brightness(taken, shallow) > brightness(taken, deep) + 15);
    assert_true(taken->pixels[deep][2] > taken->pixels[deep][0] + 15);
    set_property(set, land, "water.sea", "edge");
    assert_true(isinf(draw_picture(set)->depths[open]));
    assert_near(point_at(set, deep).y, 50, 0.01);
    set_property(set, land, "water.sea", "none");
    draw_picture(set);
    assert_true(point_at(set, deep).y < 40);
    close_fixture(set);
}

static double flats(void *context, double x, double z)
{
    (void)context;
    return 0.0005 * x + 0.3 * sin(z / 200);
}

TEST(a_far_shore_looks_the_same_with_the_least_precise_depth)
{
    static picture precise;
    fixture *set = open_fixture((fixture_options){0});
    add_ground(set, (loam_extent){201, 201}, (loam_vec2){40, 40}, flats);
    set->camera.field_of_view = 4;
    set->camera.near_plane = 5000;
    aim(set, (loam_vec3){0, 5000, 20000}, (loam_vec3){0, 0, 0});
    precise = *draw_picture(set);
    set->camera.near_plane = 0.1;
    set->camera.reversed_depth = set->camera.zero_to_one_depth = false;
    assert_near(difference(&precise, draw_picture(set)), 0, 0.05);
    close_fixture(set);
}

TEST(the_seas_of_overlapping_terrains_are_one_surface)
{
    static picture alone;
    fixture *set = open_fixture((fixture_options){0});
    add_ground(set, (loam_extent){401, 401}, (loam_vec2){1, 1}, beach);
    aim(set, (loam_vec3){-120, 25, 230}, (loam_vec3){-120, 0, 215});
    alone = *draw_picture(set);
    set_property(set, add_ground(set, (loam_extent){401, 401}, (loam_vec2){1, 1}, beach), "position", "0,0,390");
    assert_near(difference(&alone, draw_picture(set)), 0, 0.5);
    close_fixture(set);
}

// A shore at z = 0, and behind it a pillar 30 m high from x = 5 to 25.
static double pillar(void *context, double x, double z)
{
    (void)context;
    return z > 0 ? -20 : x >= 5 && x <= 25 && z > -20 ? 30 : 0.5;
}

TEST(still_water_shows_the_land_where_a_mirror_would)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){301, 301}, (loam_vec2){1, 1}, pillar);
    set_property(set, land, "water.waves", "0");
    set_property(set, land, "light.clouds", "0");
    set_property(set, land, "light.sun_azimuth", "180");
    set_property(set, land, "materials.rock.tint", "6,0,0");
    aim(set, (loam_vec3){0, 4, 120}, (loam_vec3){0, 0, 0});
    for (int depth = 0; depth < 2; depth++) {
        const picture *taken = draw_picture(set);
        for (int i = 0; i < 4; i++) {
            const loam_vec3 images[] = {{15, -15, 0}, {15, -36, 0}, {0, -15, 0}, {30, -15, 0}};
            const uint8_t *pixel = taken->pixels[pixel_of(set, images[i])];
            assert_int_equal(pixel[0] > pixel[2] + 30, i == 0);
        }
        set->camera.reversed_depth = set->camera.zero_to_one_depth = false;
    }
    close_fixture(set);
}

TEST(overlapping_seas_that_end_at_their_edges_stay_still_as_the_eye_moves)
{
    fixture *set = open_fixture((fixture_options){0});
    for (int i = 0; i < 2; i++) {
        const loam_terrain land = add_ground(set, (loam_extent){101, 101}, (loam_vec2){1, 1}, beach);
        set_property(set, land, "position", i ? "0,0,80.3" : "0,0,0");
        set_property(set, land, "water.sea", "edge");
        set_property(set, land, "water.clarity", "1");
        set_property(set, land, "water.waves", "0");
        set_property(set, land, "water.deep_colour", i ? "0,1,0" : "1,0,0");
    }
    for (int step = 0; step < 6; step++) {
        aim(set, (loam_vec3){-30 + 3 * sin(step), 9 + 0.37 * step, 40 + 2 * cos(step)}, (loam_vec3){-30, 0, 40});
        const picture *taken = draw_picture(set);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const loam_vec3 point = point_at(set, pixel);
            assert_near(point.y, 0, 0.01);
            assert_true(fabs(point.z - 40) > 3 || taken->pixels[pixel][0] > taken->pixels[pixel][1]);
        }
    }
    close_fixture(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lake_is_drawn_at_its_own_level_where_queries_have_water),
        cmocka_unit_test(the_sea_lies_at_its_level_darkens_with_depth_and_ends_where_it_is_told),
        cmocka_unit_test(a_far_shore_looks_the_same_with_the_least_precise_depth),
        cmocka_unit_test(the_seas_of_overlapping_terrains_are_one_surface),
        cmocka_unit_test(still_water_shows_the_land_where_a_mirror_would),
        cmocka_unit_test(overlapping_seas_that_end_at_their_edges_stay_still_as_the_eye_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
