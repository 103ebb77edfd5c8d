// Voxels and caves are drawn where they are, and are dark inside.
#include "fixture.h"

#include "support/volumes.h"

// Digs a tunnel that enters the ridge at about x = -22, and ends under its crest.
static void dig_cave(fixture *set, loam_terrain land)
{
    use_tool(set->world, land, "excavate", loam_cuboid((loam_vec3){-40, 17, -3}, (loam_vec3){0, 23, 3}), NULL);
}

TEST(drawn_depth_and_rays_agree_on_a_dug_and_turned_volume)
{
    fixture *set = open_fixture((fixture_options){0});
    set->frame.view = LOAM_VIEW_NORMALS;
    const loam_terrain ball = noisy_ball(set->world, 48, 16);
    aim(set, (loam_vec3){3, 8, 31}, (loam_vec3){0, 0, 0});
    check_depth_against_rays(set, INFINITY, 0.01);
    use_tool(set->world, ball, "dig", loam_ball((loam_vec3){0, 2, 16}, 7), NULL);
    check_depth_against_rays(set, INFINITY, 0.01);
    set_property(set, ball, "rotation", "8,70,-12");
    set_property(set, ball, "position", "2,-1,1");
    check_depth_against_rays(set, INFINITY, 0.01);
    close_fixture(set);
}

TEST(a_mouth_is_open_near_by_and_has_no_gap_or_seam_from_any_distance)
{
    fixture *set = open_fixture((fixture_options){.desktop = true});
    set->frame.view = LOAM_VIEW_LAYERS;
    const loam_terrain land = add_ground(set, (loam_extent){101, 101}, (loam_vec2){2, 2}, bumpy_ridge);
    set_property(set, land, "scatter.mode", "off");
    const loam_vec3 mouth = {-22, 20, 0}, away = vec3_normalise((loam_vec3){-1, 0.8, 0.1});
    aim(set, vec3_add(mouth, vec3_scale(away, 18)), mouth);
    const picture before = *draw_picture(set);
    dig_cave(set, land);
    check_depth_against_rays(set, 40, 0.03);
    int32_t deeper = 0, repainted = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const loam_vec3 point = point_at(set, pixel);
        deeper += set->taken.depths[pixel] > before.depths[pixel] + 1;
        repainted += fabs(point.z) > 4 && memcmp(before.pixels[pixel], set->taken.pixels[pixel], 3) != 0;
    }
    require(deeper > PIXELS / 50);
    assert_in_range(repainted, 0, PIXELS / 200);

    for (int32_t step = 0; step < 14; step++) {
        const double distance = 30 * pow(1.4, step);
        aim(set, vec3_add(mouth, vec3_scale(away, distance)), mouth);
        set->camera.field_of_view = 900 / distance;
        draw_picture(set);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            require(isfinite(set->taken.depths[pixel]));
        }
    }
    close_fixture(set);
}

TEST(a_deep_cave_is_dark_until_the_headlamp_is_lit)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){101, 101}, (loam_vec2){2, 2}, bumpy_ridge);
    set_property(set, land, "scatter.mode", "off");
    dig_cave(set, land);
    aim(set, (loam_vec3){-6, 20, 0}, (loam_vec3){0, 20, 0});
    assert_in_range((int)brightness(draw_picture(set), CENTRE), 0, 12);
    set->frame.headlamp = 1;
    require(brightness(draw_picture(set), CENTRE) > 50);
    set->frame.headlamp = 0;
    aim(set, (loam_vec3){-6, 20, 0}, (loam_vec3){-30, 21, 0});
    require(brightness(draw_picture(set), CENTRE) > 100);
    close_fixture(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawn_depth_and_rays_agree_on_a_dug_and_turned_volume),
        cmocka_unit_test(a_mouth_is_open_near_by_and_has_no_gap_or_seam_from_any_distance),
        cmocka_unit_test(a_deep_cave_is_dark_until_the_headlamp_is_lit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
