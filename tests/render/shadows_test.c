// The terrain shadow and occlusion maps.
#include "fixture.h"

TEST(a_mountain_shades_the_plain_as_far_as_geometry_says_and_until_it_is_removed)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){301, 301}, (loam_vec2){20, 20}, ridge_on_plain);
    set_property(set, land, "light.sun_azimuth", "270");
    set_property(set, land, "light.sun_height", "14");
    set->frame.view = LOAM_VIEW_GREY;
    aim(set, (loam_vec3){500, 6000, 3000}, (loam_vec3){500, 0, 0});
    const double end = -1500 + 600 / tan(14 * PI / 180);
    const int shaded = pixel_of(set, (loam_vec3){end - 300, 10, 0}),
              sunny = pixel_of(set, (loam_vec3){end + 300, 10, 0});
    const double lit = brightness(draw_picture(set), sunny);
    assert_true(brightness(&set->taken, shaded) < 0.8 * lit);
    draw_picture(set);

    static float level[301 * 301];
    require(loam_write_heights(set->world, land, (loam_window){0, 0, 301, 301}, level, NULL));
    assert_near(brightness(draw_picture(set), shaded), lit, 3);
    close_fixture(set);
}

static double pit(void *context, double x, double z)
{
    (void)context;
    return 10 + CLAMP(3 * (hypot(x, z) - 5), 0, 20);
}

TEST(the_floor_of_a_hollow_gets_less_of_the_sky)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){101, 101}, (loam_vec2){1, 1}, pit);
    set_property(set, land, "light.sun_height", "10");
    set->frame.view = LOAM_VIEW_GREY;
    aim(set, (loam_vec3){0, 80, 1}, (loam_vec3){0, 0, 0});
    const double occluded = brightness(draw_picture(set), CENTRE);
    set_property(set, land, "light.occlusion", "0");
    assert_true(occluded < 0.85 * brightness(draw_picture(set), CENTRE));
    close_fixture(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mountain_shades_the_plain_as_far_as_geometry_says_and_until_it_is_removed),
        cmocka_unit_test(the_floor_of_a_hollow_gets_less_of_the_sky),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
