// The sky, fog and clouds.
#include "fixture.h"

TEST(the_sky_follows_the_sun)
{
    fixture *set = open_fixture((fixture_options){0});
    loam_light light = loam_properties_defaults().light;
    light.clouds = 0;
    light.sun_height = 60;
    set->frame.light = &light;
    aim(set, (loam_vec3){0}, (loam_vec3){10, 1, 0});
    assert_true(draw_picture(set)->pixels[CENTRE][2] > set->taken.pixels[CENTRE][0] + 15);
    light.sun_height = 1;
    const double away = brightness(draw_picture(set), CENTRE);
    light.sun_azimuth = 90;
    assert_true(brightness(draw_picture(set), CENTRE) > away + 20);
    assert_true(set->taken.pixels[CENTRE][0] > set->taken.pixels[CENTRE][2] + 15);
    close_fixture(set);
}

TEST(fog_fills_the_low_ground_with_its_colour_and_leaves_the_peaks)
{
    static picture clear;
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){301, 301}, (loam_vec2){20, 20}, ridge_on_plain);
    aim(set, (loam_vec3){0, 900, 0}, (loam_vec3){-1200, 250, 0});
    const int low = pixel_of(set, (loam_vec3){-900, 10, 0}), high = pixel_of(set, (loam_vec3){-1470, 550, 0});
    clear = *draw_picture(set);
    set_property(set, land, "light.fog", "0.1");
    set_property(set, land, "light.fog_colour", "1,0,0");
    assert_true(draw_picture(set)->pixels[low][0] > 180 && set->taken.pixels[low][1] < 70);
    assert_near(brightness(&set->taken, high), brightness(&clear, high), 1);
    set->frame.passes &= ~(uint32_t)LOAM_PASS_FOG;
    assert_true(draw_picture(set)->pixels[low][0] < 150);
    close_fixture(set);
}

TEST(clouds_and_their_shadows_grow_with_the_cover_and_drift)
{
    static picture clear, still;
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){101, 101}, (loam_vec2){200, 200}, level_ground);
    for (int downward = 0; downward < 2; downward++) {
        aim(set, (loam_vec3){0, 7000, 0}, (loam_vec3){0, downward ? 0 : 7500, -1000});
        set->frame.time = 0;
        set_property(set, land, "light.clouds", "0");
        clear = *draw_picture(set);
        double last = 0;
        for (int i = 0; i < 2; i++) {
            set_property(set, land, "light.clouds", i ? "0.55" : "0.3");
            still = *draw_picture(set);
            double share = 0;
            for (int pixel = 0; pixel < PIXELS; pixel++) {
                const int gain = still.pixels[pixel][0] - clear.pixels[pixel][0];
                share += (downward ? gain < -8 : gain > 30) / (double)PIXELS;
            }
            assert_true(share > last + 0.05 && share < 0.99);
            last = share;
        }
        set->frame.time = 100;
        assert_true(difference(&still, draw_picture(set)) > 1);
    }
    close_fixture(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sky_follows_the_sun),
        cmocka_unit_test(fog_fills_the_low_ground_with_its_colour_and_leaves_the_peaks),
        cmocka_unit_test(clouds_and_their_shadows_grow_with_the_cover_and_drift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
