// Sun, air and water.
#include "studio.h"

// A ridge 600 m high runs north and south at x = -1500.
static double ridge(void *context, double x, double z)
{
    (void)context, (void)z;
    return 10 + fmax(600 - 2 * fabs(x + 1500), 0);
}

TEST(a_mountain_shades_the_plain_as_far_as_geometry_says_and_until_it_is_removed)
{
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){301, 301}, (loam_vec2){20, 20}, ridge);
    set_property(set, land, "light.sun_azimuth", "270");
    set_property(set, land, "light.sun_height", "14");
    set->frame.view = LOAM_VIEW_GREY;
    aim(set, (loam_vec3){500, 6000, 3000}, (loam_vec3){500, 0, 0});
    const double end = -1500 + 600 / tan(14 * PI / 180);
    const int shaded = pixel_of(set, (loam_vec3){end - 300, 10, 0}),
              sunny = pixel_of(set, (loam_vec3){end + 300, 10, 0});
    const double lit = brightness(take(set), sunny);
    assert_true(brightness(&set->taken, shaded) < 0.8 * lit);
    take(set);

    static float level[301 * 301];
    require(loam_write_heights(set->world, land, (loam_window){0, 0, 301, 301}, level, NULL));
    assert_near(brightness(take(set), shaded), lit, 3);
    close_studio(set);
}

static double pit(void *context, double x, double z)
{
    (void)context;
    return 10 + CLAMP(3 * (hypot(x, z) - 5), 0, 20);
}

TEST(the_floor_of_a_hollow_gets_less_of_the_sky)
{
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){101, 101}, (loam_vec2){1, 1}, pit);
    set_property(set, land, "light.sun_height", "10");
    set->frame.view = LOAM_VIEW_GREY;
    aim(set, (loam_vec3){0, 80, 1}, (loam_vec3){0, 0, 0});
    const double occluded = brightness(take(set), CENTRE);
    set_property(set, land, "light.occlusion", "0");
    assert_true(occluded < 0.85 * brightness(take(set), CENTRE));
    close_studio(set);
}

TEST(the_sky_follows_the_sun)
{
    studio *set = open_studio((studio_options){0});
    loam_light light = loam_properties_defaults().light;
    light.clouds = 0;
    light.sun_height = 60;
    set->frame.light = &light;
    aim(set, (loam_vec3){0}, (loam_vec3){10, 1, 0});
    assert_true(take(set)->pixels[CENTRE][2] > set->taken.pixels[CENTRE][0] + 15);
    light.sun_height = 1;
    const double away = brightness(take(set), CENTRE);
    light.sun_azimuth = 90;
    assert_true(brightness(take(set), CENTRE) > away + 20);
    assert_true(set->taken.pixels[CENTRE][0] > set->taken.pixels[CENTRE][2] + 15);
    close_studio(set);
}

TEST(fog_fills_the_low_ground_with_its_colour_and_leaves_the_peaks)
{
    static picture clear;
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){301, 301}, (loam_vec2){20, 20}, ridge);
    aim(set, (loam_vec3){0, 900, 0}, (loam_vec3){-1200, 250, 0});
    const int low = pixel_of(set, (loam_vec3){-900, 10, 0}), high = pixel_of(set, (loam_vec3){-1470, 550, 0});
    clear = *take(set);
    set_property(set, land, "light.fog", "0.1");
    set_property(set, land, "light.fog_colour", "1,0,0");
    assert_true(take(set)->pixels[low][0] > 180 && set->taken.pixels[low][1] < 70);
    assert_near(brightness(&set->taken, high), brightness(&clear, high), 1);
    set->frame.passes &= ~(uint32_t)LOAM_PASS_FOG;
    assert_true(take(set)->pixels[low][0] < 150);
    close_studio(set);
}

static double beach(void *context, double x, double z)
{
    (void)context, (void)z;
    return 0.2 * x;
}

TEST(the_sea_lies_at_its_level_darkens_with_depth_and_ends_where_it_is_told)
{
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){201, 201}, (loam_vec2){1, 1}, beach);
    set_property(set, land, "position", "0,50,0");
    set_property(set, land, "look.sea_level", "50");
    aim(set, (loam_vec3){-50, 200, 60}, (loam_vec3){-50, 50, 0});
    const int shallow = pixel_of(set, (loam_vec3){-6, 50, 0}), deep = pixel_of(set, (loam_vec3){-70, 50, 0});
    const int open = pixel_of(set, (loam_vec3){-140, 50, 0}), dry = pixel_of(set, (loam_vec3){30, 56, 0});
    const picture *taken = take(set);
    assert_near(point_at(set, deep).y, 50, 0.01);
    assert_near(point_at(set, open).y, 50, 0.01);
    assert_near(point_at(set, dry).y, 56, 0.3);
    assert_true(brightness(taken, shallow) > brightness(taken, deep) + 15);
    assert_true(taken->pixels[deep][2] > taken->pixels[deep][0] + 15);
    set_property(set, land, "water.sea", "edge");
    assert_true(isinf(take(set)->depths[open]));
    assert_near(point_at(set, deep).y, 50, 0.01);
    set_property(set, land, "water.sea", "none");
    take(set);
    assert_true(point_at(set, deep).y < 40);
    close_studio(set);
}

static double flats(void *context, double x, double z)
{
    (void)context;
    return 0.0005 * x + 0.3 * sin(z / 200);
}

TEST(a_far_shore_looks_the_same_with_the_least_precise_depth)
{
    static picture precise;
    studio *set = open_studio((studio_options){0});
    add_ground(set, (loam_extent){201, 201}, (loam_vec2){40, 40}, flats);
    set->camera.field_of_view = 4;
    set->camera.near_plane = 5000;
    aim(set, (loam_vec3){0, 5000, 20000}, (loam_vec3){0, 0, 0});
    precise = *take(set);
    set->camera.near_plane = 0.1;
    set->camera.reversed_depth = set->camera.zero_to_one_depth = false;
    assert_near(difference(&precise, take(set)), 0, 0.05);
    close_studio(set);
}

TEST(the_seas_of_overlapping_terrains_are_one_surface)
{
    static picture alone;
    studio *set = open_studio((studio_options){0});
    add_ground(set, (loam_extent){401, 401}, (loam_vec2){1, 1}, beach);
    aim(set, (loam_vec3){-120, 25, 230}, (loam_vec3){-120, 0, 215});
    alone = *take(set);
    set_property(set, add_ground(set, (loam_extent){401, 401}, (loam_vec2){1, 1}, beach), "position", "0,0,390");
    assert_near(difference(&alone, take(set)), 0, 0.5);
    close_studio(set);
}

// A shore at z = 0, and behind it a pillar 30 m high from x = 5 to 25.
static double pillar(void *context, double x, double z)
{
    (void)context;
    return z > 0 ? -20 : x >= 5 && x <= 25 && z > -20 ? 30 : 0.5;
}

TEST(still_water_shows_the_land_where_a_mirror_would)
{
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){301, 301}, (loam_vec2){1, 1}, pillar);
    set_property(set, land, "water.waves", "0");
    set_property(set, land, "light.clouds", "0");
    set_property(set, land, "light.sun_azimuth", "180");
    set_property(set, land, "materials.rock.tint", "6,0,0");
    aim(set, (loam_vec3){0, 4, 120}, (loam_vec3){0, 0, 0});
    for (int depth = 0; depth < 2; depth++) {
        const picture *taken = take(set);
        for (int i = 0; i < 4; i++) {
            const loam_vec3 images[] = {{15, -15, 0}, {15, -36, 0}, {0, -15, 0}, {30, -15, 0}};
            const uint8_t *pixel = taken->pixels[pixel_of(set, images[i])];
            assert_int_equal(pixel[0] > pixel[2] + 30, i == 0);
        }
        set->camera.reversed_depth = set->camera.zero_to_one_depth = false;
    }
    close_studio(set);
}

TEST(clouds_and_their_shadows_grow_with_the_cover_and_drift)
{
    static picture clear, still;
    studio *set = open_studio((studio_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){101, 101}, (loam_vec2){200, 200}, level_ground);
    for (int downward = 0; downward < 2; downward++) {
        aim(set, (loam_vec3){0, 7000, 0}, (loam_vec3){0, downward ? 0 : 7500, -1000});
        set->frame.time = 0;
        set_property(set, land, "light.clouds", "0");
        clear = *take(set);
        double last = 0;
        for (int i = 0; i < 2; i++) {
            set_property(set, land, "light.clouds", i ? "0.55" : "0.3");
            still = *take(set);
            double share = 0;
            for (int pixel = 0; pixel < PIXELS; pixel++) {
                const int gain = still.pixels[pixel][0] - clear.pixels[pixel][0];
                share += (downward ? gain < -8 : gain > 30) / (double)PIXELS;
            }
            assert_true(share > last + 0.05 && share < 0.99);
            last = share;
        }
        set->frame.time = 100;
        assert_true(difference(&still, take(set)) > 1);
    }
    close_studio(set);
}

static double slanted(void *context, double x, double z)
{
    (void)context;
    return 20 + 0.125 * x + 0.25 * z;
}

// One is red and the other green, so a flicker is green where they overlap.
TEST(the_older_of_two_terrains_in_one_plane_shows_all_over_their_overlap)
{
    studio *set = open_studio((studio_options){0});
    const loam_terrain older = add_ground(set, (loam_extent){101, 101}, (loam_vec2){1, 1}, slanted);
    const loam_terrain newer = add_ground(set, (loam_extent){81, 81}, (loam_vec2){1.25, 1.25}, slanted);
    set_property(set, newer, "position", "80.5,10.0625,0");
    set_property(set, older, "look.tint", "4,0,0");
    set_property(set, newer, "look.tint", "0,4,0");
    set->frame.passes = LOAM_PASS_GROUND;
    int seen = 0;
    for (int step = 0; step < 12; step++) {
        set->camera.reversed_depth = step & 1;
        set->camera.zero_to_one_depth &= step < 6;
        aim(set, (loam_vec3){40 + 30 * sin(step), 45 + 9 * step, 60 * cos(step)}, (loam_vec3){40, 25, 0});
        const picture *taken = take(set);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const loam_hit hit = loam_cast_ray(set->world, older, ray_through(set, pixel));
            if (hit.status == LOAM_EXACT && hit.point.x > 31 && hit.point.x < 49 && fabs(hit.point.z) < 49) {
                assert_true(taken->pixels[pixel][0] > taken->pixels[pixel][1]);
                seen++;
            }
        }
    }
    assert_true(seen > 10000);
    close_studio(set);
}

TEST(overlapping_seas_that_end_at_their_edges_stay_still_as_the_eye_moves)
{
    studio *set = open_studio((studio_options){0});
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
        const picture *taken = take(set);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const loam_vec3 point = point_at(set, pixel);
            assert_near(point.y, 0, 0.01);
            assert_true(fabs(point.z - 40) > 3 || taken->pixels[pixel][0] > taken->pixels[pixel][1]);
        }
    }
    close_studio(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mountain_shades_the_plain_as_far_as_geometry_says_and_until_it_is_removed),
        cmocka_unit_test(the_floor_of_a_hollow_gets_less_of_the_sky),
        cmocka_unit_test(the_sky_follows_the_sun),
        cmocka_unit_test(fog_fills_the_low_ground_with_its_colour_and_leaves_the_peaks),
        cmocka_unit_test(the_sea_lies_at_its_level_darkens_with_depth_and_ends_where_it_is_told),
        cmocka_unit_test(a_far_shore_looks_the_same_with_the_least_precise_depth),
        cmocka_unit_test(the_seas_of_overlapping_terrains_are_one_surface),
        cmocka_unit_test(still_water_shows_the_land_where_a_mirror_would),
        cmocka_unit_test(clouds_and_their_shadows_grow_with_the_cover_and_drift),
        cmocka_unit_test(the_older_of_two_terrains_in_one_plane_shows_all_over_their_overlap),
        cmocka_unit_test(overlapping_seas_that_end_at_their_edges_stay_still_as_the_eye_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
