// The drawn ground matches what queries answer, with no cracks or jumps between LOD levels, and within its memory
// limits.
#include "fixture.h"
#include "render/terrain/tile_cache.h"

static fixture *open_plain_fixture(fixture_options options)
{
    fixture *set = open_fixture(options);
    set->frame.view = LOAM_VIEW_NORMALS;
    return set;
}

static double checkerboard(void *context, double x, double z)
{
    (void)context;
    return (lround(x / 4) + lround(z / 4)) & 1 ? 1 : -1;
}

TEST(drawn_depth_and_rays_agree_to_a_millimetre_on_a_checkerboard)
{
    fixture *set = open_plain_fixture((fixture_options){0});
    add_ground(set, (loam_extent){41, 41}, (loam_vec2){4, 4}, checkerboard);
    aim(set, (loam_vec3){1, 14, 7}, (loam_vec3){0, 0, 2});
    check_depth_against_rays(set, INFINITY, 1e-3);
    close_fixture(set);
}

TEST(depth_follows_edits_moves_and_turns_and_only_touched_tiles_go_again)
{
    fixture *set = open_plain_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){301, 238}, (loam_vec2){1, 1.5}, rough_ground);
    aim(set, (loam_vec3){10, 110, 30}, (loam_vec3){5, 60, -10});
    check_depth_against_rays(set, 100, 0.01);
    assert_true(set->taken.stats.tiles_uploaded > 6);
    assert_int_equal(draw_picture(set)->stats.tiles_uploaded, 0);

    // Odd samples in the middle of a chunk, of which coarser levels hold none.
    const float raised[] = {90};
    require(loam_write_heights(set->world, land, (loam_window){155, 111, 1, 1}, raised, NULL));
    check_depth_against_rays(set, 100, 0.01);
    assert_int_equal(set->taken.stats.tiles_uploaded, 1);

    set_property(set, land, "position", "20,-5,3");
    set_property(set, land, "rotation", "8,70,-12");
    check_depth_against_rays(set, 100, 0.01);
    close_fixture(set);
}

TEST(normals_are_those_of_queries_on_both_sides_of_an_edited_border)
{
    fixture *set = open_plain_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){129, 129}, (loam_vec2){1, 1}, level_ground);
    aim(set, (loam_vec3){0, 16, 1}, (loam_vec3){0, 10, 0});
    draw_picture(set);
    const float raised[] = {10.6f};
    require(loam_write_heights(set->world, land, (loam_window){65, 63, 1, 1}, raised, NULL));
    const picture *taken = draw_picture(set);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const loam_vec3 point = point_at(set, pixel), normal = loam_normal_at(set->world, land, point.x, point.z);
        assert_near(taken->pixels[pixel][0], 127.5 + 127.5 * normal.x, 2);
        assert_near(taken->pixels[pixel][2], 127.5 + 127.5 * normal.z, 2);
    }
    close_fixture(set);
}

TEST(after_edits_at_every_distance_the_picture_is_that_of_a_new_renderer)
{
    static picture kept;
    fixture *set = open_plain_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){1025, 257}, (loam_vec2){1, 1}, rough_ground);
    set->camera.field_of_view = 20;
    aim(set, (loam_vec3){-700, 400, 0}, (loam_vec3){-30, 60, 0});
    draw_picture(set);
    // Each lies a little to one side of a border between coarse chunks.
    const float raised[12 * 90] = {0};
    for (int i = 1; i < 4; i++) {
        require(loam_write_heights(set->world, land, (loam_window){256 * i + 2, 30, 12, 90}, raised, NULL));
        kept = *draw_picture(set);
        assert_in_range(kept.stats.tiles_uploaded, 1, 16);
    }
    loam_renderer_destroy(set->renderer);
    require(set->renderer = loam_renderer_create(set->world, &set->desc, NULL));
    draw_picture(set);
    for (int i = 0; i < PIXELS * 4; i++) {
        assert_in_range(abs(kept.pixels[i / 4][i % 4] - set->taken.pixels[i / 4][i % 4]), 0, 2);
    }
    close_fixture(set);
}

static double holed_ground(void *context, double x, double z)
{
    (void)context;
    return hypot(x, z - 1) < 2.1 || (x == 5 && z == -2) ? NAN : 10 + 0.1 * x;
}

TEST(holes_are_cut_where_queries_have_them)
{
    fixture *set = open_plain_fixture((fixture_options){0});
    add_ground(set, (loam_extent){129, 129}, (loam_vec2){1, 1}, holed_ground);
    aim(set, (loam_vec3){0.3, 21, 2}, (loam_vec3){0.3, 10, 0});
    check_depth_against_rays(set, INFINITY, 1e-3);
    assert_true(isinf(set->taken.depths[pixel_of(set, (loam_vec3){5.5, 10.55, -1.5})]));
    close_fixture(set);
}

// Looking down on ground that fills the picture, any sample left clear is a crack.
static void check_flight(fixture *set, loam_vec3 start, loam_vec3 step)
{
    set->frame.view = LOAM_VIEW_LEVELS;
    set->camera.field_of_view = 12;
    for (int frame = 0; frame < 14; frame++) {
        const loam_vec3 eye = vec3_add(start, vec3_scale(step, frame));
        const loam_vec3 above = loam_drop(set->world, LOAM_WHOLE_WORLD, eye.x, eye.z, 100);
        const double reach = frame & 1 ? 240 : 440;
        aim(set, above,
            (loam_vec3){eye.x + reach * cos(frame), above.y - 100 - 0.1 * reach, eye.z + reach * sin(frame)});
        const picture *taken = draw_picture(set);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            assert_int_equal(taken->pixels[pixel][3], 255);
        }
    }
}

TEST(no_sky_shows_through_bounded_land_along_a_flight)
{
    fixture *set = open_plain_fixture((fixture_options){.anti_aliased = true});
    add_ground(set, (loam_extent){2300, 1999}, (loam_vec2){1, 1.25}, rough_ground);
    check_flight(set, (loam_vec3){-60, 0, 40}, (loam_vec3){9.7, 0, -6.1});
    close_fixture(set);
}

TEST(no_sky_shows_through_the_seams_of_a_torus)
{
    fixture *set = open_plain_fixture((fixture_options){.anti_aliased = true});
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){333, 270};
    desc.wrap = true;
    desc.function = rough_ground;
    require(loam_heightfield_create(set->world, &desc, NULL).id);
    check_flight(set, (loam_vec3){-7e6, 0, 3e5}, (loam_vec3){41, 0, -23});

    close_fixture(set);
}

TEST(no_sky_shows_through_endless_land)
{
    fixture *set = open_plain_fixture((fixture_options){.anti_aliased = true});
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    desc.height = 60;
    require(loam_generate(set->world, &desc, NULL).id);
    check_flight(set, (loam_vec3){1e9, 0, -1e9}, (loam_vec3){21, 0, -13});
    close_fixture(set);
}

TEST(the_ground_never_jumps_between_lod_levels)
{
    fixture *set = open_plain_fixture((fixture_options){0});
    add_ground(set, (loam_extent){1100, 300}, (loam_vec2){1, 1}, rough_ground);
    // The eye backs away along its axis, so the middle of the picture keeps to the same ground.
    const loam_vec3 look = {400, 60, 5}, back = {-0.8, 0.6, 0};
    set->camera.field_of_view = 0.02;
    double last = NAN, moved = 0;
    for (int frame = 0; frame < 260; frame++) {
        aim(set, vec3_add(look, vec3_scale(back, 150 + 4.0 * frame)), look);
        draw_picture(set);
        const double height = point_at(set, CENTRE).y;
        assert_false(fabs(height - last) > 0.08);
        moved += frame > 0 ? fabs(height - last) : 0;
        last = height;
    }
    assert_true(moved > 0.5);
    close_fixture(set);
}

static double high_ramp(void *context, double x, double z)
{
    (void)context, (void)z;
    return 3000 + 0.01 * x;
}

TEST(a_gentle_ramp_high_up_and_far_out_is_drawn_within_a_centimetre)
{
    fixture *set = open_plain_fixture((fixture_options){.tier = LOAM_TIER_PHONE});
    add_ground(set, (loam_extent){16201, 65}, (loam_vec2){1, 1}, high_ramp);
    aim(set, (loam_vec3){8000, 3090, 0}, (loam_vec3){8008, 3080, 0});
    check_depth_against_rays(set, 40, 0.01);
    close_fixture(set);
}

TEST(the_picture_is_the_same_ten_thousand_kilometres_out)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){300, 300}, (loam_vec2){1, 1}, rough_ground);
    const loam_vec3 eye = loam_drop(set->world, land, 3, 90, 4), look = {0, 60, 0}, far = {1e7, 0, -1e7};
    aim(set, eye, look);
    static picture home;
    home = *draw_picture(set);
    require(loam_terrain_move(set->world, land, far, NULL));
    aim(set, vec3_add(eye, far), vec3_add(look, far));
    assert_near(difference(&home, draw_picture(set)), 0, 0.02);
    close_fixture(set);
}

TEST(a_cache_too_small_for_the_view_keeps_its_limit_and_gives_the_same_picture)
{
    static picture roomy;
    for (int megabytes = 48; megabytes > 0; megabytes -= 47) {
        fixture *set = open_plain_fixture((fixture_options){.tile_megabytes = megabytes});
        add_ground(set, (loam_extent){900, 700}, (loam_vec2){1, 1}, rough_ground);
        aim(set, (loam_vec3){0, 130, 340}, (loam_vec3){0, 60, 100});
        roomy = megabytes > 1 ? *draw_picture(set) : roomy;
        assert_near(difference(&roomy, draw_picture(set)), 0, 0.01); // Filtering rounds by place in the atlas.
        assert_in_range(set->taken.stats.tile_bytes, 1, megabytes * 1000000);
        assert_true(roomy.stats.tile_bytes > 3000000);
        close_fixture(set);
    }
}

TEST(the_tile_cache_may_use_all_of_its_megabytes)
{
    static tile_cache cache;
    lm_tiles_init(&cache, &(gl_api){.largest_texture = 4096}, 48);
    // The six atlases take 20 bytes a texel between them.
    assert_int_equal(cache.limit, 48000000 / (20 * LOAM_TILE_TEXELS));
}

static double peak_in_the_north_east(void *context, double x, double z)
{
    (void)context;
    return 1 + 40 * exp(-(pow(x - 150, 2) + pow(z + 70, 2)) / 2000);
}

TEST(the_default_camera_holds_all_the_ground_with_north_away_and_east_to_the_right)
{
    fixture *set = open_plain_fixture((fixture_options){0});
    add_ground(set, (loam_extent){201, 101}, (loam_vec2){2, 2}, peak_in_the_north_east);
    require(loam_camera_frame(&set->camera, set->world, LOAM_WHOLE_WORLD, (double)WIDTH / HEIGHT, NULL));
    const picture *taken = draw_picture(set);
    int covered = 0, summit = CENTRE;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        if (isfinite(taken->depths[pixel])) {
            assert_true(pixel > WIDTH && pixel < PIXELS - WIDTH && (pixel + 1) % WIDTH > 1);
            summit = point_at(set, pixel).y > point_at(set, summit).y ? pixel : summit;
            covered++;
        }
    }
    assert_true(covered > PIXELS / 4);
    assert_true(summit % WIDTH > WIDTH * 2 / 3 && summit / WIDTH < HEIGHT / 2);
    close_fixture(set);
}

TEST(terrains_are_hidden_singly_by_group_and_by_mask)
{
    fixture *set = open_plain_fixture((fixture_options){0});
    add_ground(set, (loam_extent){33, 33}, (loam_vec2){1, 1}, level_ground);
    const loam_terrain upper = add_ground(set, (loam_extent){33, 33}, (loam_vec2){1, 1}, level_ground);
    set_property(set, upper, "position", "0,5,0");
    set_property(set, upper, "group", "roof");
    set_property(set, upper, "display.mask", "4");
    aim(set, (loam_vec3){0, 30, 1}, (loam_vec3){0, 10, 0});
    assert_int_equal(draw_picture(set)->stats.patches, 2);
    assert_int_equal(set->taken.stats.triangles, 2 * 2 * 32 * 32);
    assert_near(point_at(set, CENTRE).y, 15, 1e-3);
    set->frame.mask = 3;
    assert_int_equal(draw_picture(set)->stats.patches, 1);
    assert_near(point_at(set, CENTRE).y, 10, 1e-3);
    set->frame.mask = 5;
    require(loam_group_hide(set->world, "roof", true, NULL));
    assert_int_equal(draw_picture(set)->stats.patches, 1);
    set_property(set, upper, "display.hidden", "false");
    assert_int_equal(draw_picture(set)->stats.patches, 2);
    close_fixture(set);
}

TEST(each_lod_policy_gives_the_detail_that_it_names)
{
    fixture *set = open_plain_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){513, 513}, (loam_vec2){1, 1}, rough_ground);
    set->camera.field_of_view = 8;
    aim(set, (loam_vec3){0, 1200, 900}, (loam_vec3){0, 60, 0});
    const uint64_t walking = draw_picture(set)->stats.triangles;
    set_property(set, land, "display.detail", "overview");
    assert_true(draw_picture(set)->stats.triangles > 2 * walking);
    set_property(set, land, "display.detail", "fixed");
    check_depth_against_rays(set, 2000, 0.02);
    close_fixture(set);
}

TEST(a_walk_round_a_map_of_one_kilometre_holds_at_most_35_megabytes)
{
    fixture *set = open_fixture((fixture_options){0});
    add_ground(set, (loam_extent){1025, 1025}, (loam_vec2){1, 1}, rough_ground);
    set->camera.field_of_view = 60;
    set->frame.passes = LOAM_PASS_GROUND | LOAM_PASS_SHADOWS;
    for (int step = 0; step < 8; step++) {
        const double x = 60 * step * cos(step), z = 60 * step * sin(step);
        const double y = rough_ground(NULL, x, z) + 2;
        aim(set, (loam_vec3){x, y, z}, (loam_vec3){cos(2.4 * step), y, sin(2.4 * step)});
        assert_in_range(draw_picture(set)->stats.gpu_bytes, 1, 35000000);
    }
    close_fixture(set);
}

static double slanted(void *context, double x, double z)
{
    (void)context;
    return 20 + 0.125 * x + 0.25 * z;
}

// One is red and the other green, so a flicker is green where they overlap.
TEST(the_older_of_two_terrains_in_one_plane_shows_all_over_their_overlap)
{
    fixture *set = open_fixture((fixture_options){0});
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
        const picture *taken = draw_picture(set);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const loam_hit hit = loam_cast_ray(set->world, older, ray_through(set, pixel));
            if (hit.status == LOAM_EXACT && hit.point.x > 31 && hit.point.x < 49 && fabs(hit.point.z) < 49) {
                assert_true(taken->pixels[pixel][0] > taken->pixels[pixel][1]);
                seen++;
            }
        }
    }
    assert_true(seen > 10000);
    close_fixture(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawn_depth_and_rays_agree_to_a_millimetre_on_a_checkerboard),
        cmocka_unit_test(depth_follows_edits_moves_and_turns_and_only_touched_tiles_go_again),
        cmocka_unit_test(normals_are_those_of_queries_on_both_sides_of_an_edited_border),
        cmocka_unit_test(after_edits_at_every_distance_the_picture_is_that_of_a_new_renderer),
        cmocka_unit_test(holes_are_cut_where_queries_have_them),
        cmocka_unit_test(no_sky_shows_through_bounded_land_along_a_flight),
        cmocka_unit_test(no_sky_shows_through_the_seams_of_a_torus),
        cmocka_unit_test(no_sky_shows_through_endless_land),
        cmocka_unit_test(the_ground_never_jumps_between_lod_levels),
        cmocka_unit_test(a_gentle_ramp_high_up_and_far_out_is_drawn_within_a_centimetre),
        cmocka_unit_test(the_picture_is_the_same_ten_thousand_kilometres_out),
        cmocka_unit_test(a_cache_too_small_for_the_view_keeps_its_limit_and_gives_the_same_picture),
        cmocka_unit_test(the_tile_cache_may_use_all_of_its_megabytes),
        cmocka_unit_test(the_default_camera_holds_all_the_ground_with_north_away_and_east_to_the_right),
        cmocka_unit_test(terrains_are_hidden_singly_by_group_and_by_mask),
        cmocka_unit_test(a_walk_round_a_map_of_one_kilometre_holds_at_most_35_megabytes),
        cmocka_unit_test(each_lod_policy_gives_the_detail_that_it_names),
        cmocka_unit_test(the_older_of_two_terrains_in_one_plane_shows_all_over_their_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
