// The work that the renderer skips to be fast, such as simplified grids and trimmed cascades, does not change the
// picture.
#include "fixture.h"
#include "render/terrain/patch_grids.h"

enum {
    SIDE = LOAM_PATCH_CELLS + 1
};

static bool is_along_border(int from, int to)
{
    return (abs(from - to) == 1 && from / SIDE % LOAM_PATCH_CELLS == 0) ||
           (abs(from - to) == SIDE && from % SIDE % LOAM_PATCH_CELLS == 0);
}

// Triangles that all face up, and whose edges cancel but for the patch's border, cover it exactly once.
TEST(every_grid_covers_its_patch_once_and_has_all_the_vertices_of_its_border)
{
    static uint16_t indices[MOST_GRID_INDICES];
    static int8_t edges[SIDE * SIDE][SIDE * SIDE];
    index_run runs[GRIDS];
    lm_grids_write(indices, runs);
    for (int grid = 0; grid < GRIDS; grid++) {
        memset(edges, 0, sizeof edges);
        for (int i = runs[grid].first; i < runs[grid].first + runs[grid].count; i += 3) {
            const int a = indices[i], b = indices[i + 1], c = indices[i + 2];
            assert_true((b / SIDE - a / SIDE) * (c % SIDE - a % SIDE) > (b % SIDE - a % SIDE) * (c / SIDE - a / SIDE));
            edges[a][b]++, edges[b][c]++, edges[c][a]++;
        }
        int open = 0;
        for (int from = 0; from < SIDE * SIDE; from++) {
            for (int to = 0; to < from; to++) {
                require(edges[from][to] == edges[to][from] || is_along_border(from, to));
                open += abs(edges[from][to] - edges[to][from]);
            }
        }
        assert_int_equal(open, 4 * LOAM_PATCH_CELLS);
        assert_true(grid == 0 || runs[grid].count < runs[grid - 1].count / 2);
    }
}

static double swells(void *context, double x, double z)
{
    (void)context;
    return 60 + 8 * sin(x / 41) * cos(z / 37);
}

TEST(smooth_ground_is_simplified_by_less_than_a_pixel_until_an_edit_roughens_it)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){257, 257}, (loam_vec2){1, 1}, swells);
    set_property(set, land, "display.detail", "overview");
    set->frame.view = LOAM_VIEW_NORMALS;
    set->camera.field_of_view = 5;
    aim(set, (loam_vec3){10, 360, 200}, (loam_vec3){10, 60, 10});
    const double pixel = 355 * (5 * PI / 180) / HEIGHT;
    check_depth_against_rays(set, INFINITY, pixel);
    const loam_renderer_stats smooth = set->taken.stats;
    assert_true(smooth.triangles < smooth.patches * LOAM_PATCH_CELLS * LOAM_PATCH_CELLS / 2);

    edit(set, land, "[{\"tool\": \"raise\", \"brush\": [11, 11, 2], \"amount\": 3}]");
    check_depth_against_rays(set, INFINITY, pixel);
    assert_true(set->taken.stats.triangles > smooth.triangles);
    close_fixture(set);
}

TEST(the_depth_of_far_lakes_leaves_no_gap_in_the_skyline)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){257, 257}, (loam_vec2){1, 1}, swells);
    edit(set, land, "[{\"tool\": \"water\", \"rect\": [-120, -120, 120, 120], \"level\": 62}]");
    set_property(set, land, "display.detail", "overview");
    set->frame.passes = LOAM_PASS_GROUND | LOAM_PASS_WATER | LOAM_PASS_SKY;
    set->camera.field_of_view = 3;
    aim(set, (loam_vec3){0, 62.5, 400}, (loam_vec3){0, 67, 0});
    const picture *taken = draw_picture(set);
    assert_true(isinf(taken->depths[0]) && isfinite(taken->depths[PIXELS - 1]));
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        assert_int_equal(taken->pixels[pixel][3], 255);
    }
    close_fixture(set);
}

static double slope(void *context, double x, double z)
{
    (void)context, (void)z;
    return x < 0 ? 10 : 10 + x / 2;
}

// Seen at a low angle, a pixel's centre may lie many texels off the patch that one of its samples meets.
TEST(with_anti_aliasing_no_tile_shows_its_neighbour_in_the_atlas)
{
    fixture *set = open_fixture((fixture_options){.anti_aliased = true});
    const loam_terrain land = add_ground(set, (loam_extent){513, 513}, (loam_vec2){1, 1}, slope);
    set_property(set, land, "display.detail", "fixed");
    set->frame.view = LOAM_VIEW_NORMALS;
    aim(set, (loam_vec3){-120, 16, 230}, (loam_vec3){-100, 0, 60});
    const picture *taken = draw_picture(set);
    int compared = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const loam_hit hit = loam_cast_ray(set->world, land, ray_through(set, pixel));
        if (hit.status == LOAM_EXACT && hit.point.x < -40 && hit.distance < 170) {
            assert_near(taken->pixels[pixel][0], 127.5, 2);
            compared++;
        }
    }
    assert_true(compared > PIXELS / 3);
    close_fixture(set);
}

static void cast_nothing(void *context, const float matrix[16], int32_t cascade)
{
    (void)context, (void)matrix, (void)cascade;
}

// With a host's casters every cascade is cut down to the view. Without them the outer two are whole.
TEST(cascades_that_are_cut_to_the_view_shade_it_as_whole_ones_do)
{
    static picture whole;
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){257, 257}, (loam_vec2){1, 1}, rough_ground);
    set_property(set, land, "light.sun_height", "12");
    set->frame.view = LOAM_VIEW_GREY;
    aim(set, (loam_vec3){0, 85, 60}, (loam_vec3){10, 60, 0});
    for (const char *const *sun = (const char *const[]){"10", "100", "215", NULL}; *sun; sun++) {
        set_property(set, land, "light.sun_azimuth", *sun);
        set->frame.passes = LOAM_PASS_GROUND | LOAM_PASS_SHADOWS;
        set->frame.draw_casters = NULL;
        whole = *draw_picture(set);
        set->frame.draw_casters = cast_nothing;
        assert_near(difference(&whole, draw_picture(set)), 0, 0.02);
        set->frame.passes = LOAM_PASS_GROUND;
        assert_true(difference(&whole, draw_picture(set)) > 0.5);
    }
    close_fixture(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_grid_covers_its_patch_once_and_has_all_the_vertices_of_its_border),
        cmocka_unit_test(smooth_ground_is_simplified_by_less_than_a_pixel_until_an_edit_roughens_it),
        cmocka_unit_test(the_depth_of_far_lakes_leaves_no_gap_in_the_skyline),
        cmocka_unit_test(with_anti_aliasing_no_tile_shows_its_neighbour_in_the_atlas),
        cmocka_unit_test(cascades_that_are_cut_to_the_view_shade_it_as_whole_ones_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
