// Exporting heightmaps and other maps: whole, by rectangle and in tiles.
#include "formats/fixtures.h"

#include "base/memory.h"

#include <png.h>
#include <stdio.h>

static const loam_extent size = {150, 139};
static const loam_vec2 cell = {2, 0.5};

static void expect_same_ground(const test_world *land, const char *name, const char *settings, double tolerance)
{
    test_world *back = import_file(scratch_path(name).text, settings);
    assert_memory_equal(&back->info.samples, &land->info.samples, sizeof(loam_extent));
    for (int32_t i = 0; i < land->info.samples.x * land->info.samples.z; i++) {
        if (isnan(land->heights[i])) {
            assert_true(isnan(back->heights[i]));
        } else {
            assert_near(back->heights[i], land->heights[i], tolerance);
        }
    }
    close_test_world(back);
}

static void expect_refusal(test_world *land, const char *name, const char *settings, const char *words)
{
    const loam_export_desc desc = export_settings(settings);
    assert_false(loam_export(land->world, land->terrain, scratch_path(name).text, &desc, NULL, &land->error));
    assert_error(&land->error, LOAM_ERROR_ARGUMENT, words);
    assert_false(file_exists(scratch_path(name).text));
}

TEST(floats_come_back_exactly_with_their_holes_even_where_they_do_not_compress)
{
    static float heights[40 * 40];
    uint64_t seed = 3;
    for (int i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = i % 101 == 7 ? NAN : (float)ldexp(random_between(&seed, -1, 1), random_int(&seed, -120, 0));
    }
    test_world *land = import_file(write_file("noise.r32", heights, sizeof heights).text, "{}");
    static const char *const names[] = {"a.r32", "a.exr", "a.tif", "a.TIFF"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        export_file(land, names[i], "{}");
        expect_same_ground(land, names[i], "{}", 0);
    }
    export_file(land, "a.png", "{}");
    assert_logged(land, "--map holes");
    close_test_world(land);
}

TEST(integers_come_back_within_half_a_step_of_the_reported_range)
{
    test_world *land = make_hills(size, cell);
    static const char *const names[] = {"a.png", "a.r16", "a.raw"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const loam_export_report report = export_file(land, names[i], "{\"byte_order\": \"big\"}");
        assert_near(report.range[0], floor(land->info.low), 0);
        assert_near(report.range[1], ceil(land->info.high), 0);
        char settings[200];
        snprintf(settings, sizeof settings, "{\"range\": [%g, %g], \"samples\": [150, 139], \"byte_order\": \"big\"}",
                 report.range[0], report.range[1]);
        expect_same_ground(land, names[i], settings, 0.505 * (report.range[1] - report.range[0]) / 65535);
    }
    assert_logged(land, "--range");
    export_file(land, "clipped.png", "{\"range\": [50, 100]}");
    assert_logged(land, "clipped");
    close_test_world(land);
}

TEST(a_rectangle_takes_the_samples_inside_in_world_height)
{
    test_world *land = make_hills(size, cell);
    assert_true(loam_terrain_move(land->world, land->terrain, (loam_vec3){1000, 64, -0.1}, NULL));
    const loam_export_report report = export_file(land, "part.r32", "{\"rect\": [1001, -1.1, 1010.9, 9000]}");
    assert_int_equal(report.samples.x, 5);
    assert_int_equal(report.samples.z, 72);
    const blob file = read_file(scratch_path("part.r32").text);
    assert_int_equal(file.size, 5 * 72 * sizeof(float));
    for (int32_t i = 0; i < 5 * 72; i++) {
        assert_near(((const float *)file.bytes)[i], height_of(land, 75 + i % 5, 67 + i / 5) + 64, 0);
    }
    free(file.bytes);
    expect_refusal(land, "miss.r32", "{\"rect\": [0, 0, 10, 10]}", "misses");

    loam_properties properties = loam_properties_defaults();
    properties.rotation.y = 30;
    assert_true(loam_terrain_set_properties(land->world, land->terrain, &properties, NULL));
    expect_refusal(land, "turned.r32", "{\"rect\": [0, 0, 10, 10]}", "--local");
    assert_int_equal(export_file(land, "turned.r32", "{\"rect\": [0, 0, 10, 10], \"local\": true}").samples.z, 21);
    close_test_world(land);
}

TEST(tiles_join_again_as_one_terrain)
{
    test_world *land = make_hills(size, cell);
    assert_int_equal(export_file(land, "t.r32", "{\"tile\": 65}").files, 9);
    expect_same_ground(land, "t_x1_y2.r32", "{}", 0);
    export_file(land, "f.tif", "{\"tile\": 100, \"flip\": true}");
    expect_same_ground(land, "f.tif", "{}", 0);
    export_file(land, "f.exr", "{\"tile\": 100, \"flip\": true}");
    expect_same_ground(land, "f_x0_y0.exr", "{\"flip\": true}", 0);

    test_world *one = import_file(scratch_path("f_x1_y1.exr").text, "{\"tiles\": \"none\"}");
    assert_int_equal(one->info.samples.x, 51);
    close_test_world(one);
    remove_tree(scratch_path("t_x1_y1.r32").text);
    assert_import_fails(scratch_path("t.r32").text, "{}", LOAM_ERROR_MISSING, "t_x1_y1.r32");
    close_test_world(land);
}

TEST(tiles_that_share_no_edge_are_told_apart)
{
    test_world *land = make_hills((loam_extent){41, 21}, (loam_vec2){1, 1});
    export_file(land, "s_X01_Y01.exr", "{\"rect\": [-20, -10, 0, 0]}");
    export_file(land, "s_X02_Y01.exr", "{\"rect\": [1, -10, 20, 0]}");
    export_file(land, "s_X01_Y02.exr", "{\"rect\": [-20, 1, 0, 10]}");
    export_file(land, "s_X02_Y02.exr", "{\"rect\": [1, 1, 20, 10]}");
    expect_same_ground(land, "s_X01_Y01.exr", "{}", 0);
    export_file(land, "s_X02_Y02.exr", "{\"rect\": [1, 1, 19, 10]}");
    assert_import_fails(scratch_path("s.exr").text, "{}", LOAM_ERROR_DAMAGED, "does not fit");
    close_test_world(land);
}

TEST(normal_and_slope_maps_show_what_queries_answer)
{
    test_world *land = make_hills(size, (loam_vec2){20, 30});
    export_file(land, "normal.png", "{\"map\": \"normal\"}");
    export_file(land, "slope.r32", "{\"map\": \"slope\"}");
    static uint8_t normals[139][150][3];
    png_image picture = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&picture, scratch_path("normal.png").text));
    require(picture.format == PNG_FORMAT_RGB && png_image_finish_read(&picture, NULL, normals, 0, NULL));
    const blob slopes = read_file(scratch_path("slope.r32").text);
    for (int32_t z = 0; z < size.z; z++) {
        for (int32_t x = 0; x < size.x; x++) {
            const loam_vec3 normal = loam_normal_at(land->world, land->terrain, land->info.corner.x + 20.0 * x,
                                                    land->info.corner.z + 30.0 * z);
            assert_near(normals[z][x][0], 127.5 * (1 + normal.x), 0.501);
            assert_near(normals[z][x][1], 127.5 * (1 - normal.z), 0.501);
            assert_near(normals[z][x][2], 127.5 * (1 + normal.y), 0.501);
            assert_near(((const float *)slopes.bytes)[z * size.x + x], 1 - normal.y, 1e-6);
        }
    }
    free(slopes.bytes);
    expect_refusal(land, "normal.r16", "{\"map\": \"normal\"}", "channels");
    expect_refusal(land, "ground.bmp", "{}", ".r32");
    close_test_world(land);
}

static bool stop_late(void *context, const char *task, double done)
{
    (void)context;
    return strcmp(task, "exporting") != 0 || done < 0.6;
}

TEST(a_cancelled_export_leaves_the_old_files_and_no_draft)
{
    loam_world_desc desc = loam_world_defaults();
    desc.progress.report = stop_late;
    test_world *land = open_test_world(&desc);
    adopt(land, loam_import(land->world, make_raw("in.r16", (loam_extent){200, 200}, false).text, NULL, &land->error));
    const test_path kept[] = {write_text("kept.png", "old"), write_text("kept_x0_y0.png", "old")};
    for (int tiled = 0; tiled < 2; tiled++) {
        const loam_export_desc settings = export_settings(tiled ? "{\"tile\": 65, \"force\": true}" : "{}");
        assert_false(loam_export(land->world, land->terrain, kept[0].text, &settings, NULL, &land->error));
        assert_error(&land->error, LOAM_ERROR_CANCELLED, "cancelled");
        const blob file = read_file(kept[tiled].text);
        assert_string_equal((const char *)file.bytes, "old");
        free(file.bytes);
    }
    assert_false(file_exists(scratch_path("kept.png.part1").text));
    assert_false(file_exists(scratch_path("kept_x1_y0.png.part1").text));
    assert_false(file_exists(scratch_path("kept_x1_y0.png").text));
    close_test_world(land);
}

TEST(an_exr_is_exact_where_zipping_a_block_saves_nothing)
{
    // Blocks of 16 rows with ever more noise, so that some compress to exactly their own size.
    enum {
        WIDTH = 4,
        DEPTH = 16 * 400
    };
    static float heights[WIDTH * DEPTH];
    uint64_t seed = 7;
    for (int32_t i = 0; i < WIDTH * DEPTH; i++) {
        heights[i] = i % 64 < i / 400 ? (float)random_between(&seed, -100, 100) : 0;
    }
    test_world *land = import_file(write_file("noise.r32", heights, sizeof heights).text, "{\"samples\": [4, 6400]}");
    export_file(land, "noise.exr", "{}");
    test_world *again = import_file(scratch_path("noise.exr").text, "{}");
    assert_memory_equal(again->heights, heights, sizeof heights);
    close_test_world(again);
    close_test_world(land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_come_back_exactly_with_their_holes_even_where_they_do_not_compress),
        cmocka_unit_test(integers_come_back_within_half_a_step_of_the_reported_range),
        cmocka_unit_test(a_rectangle_takes_the_samples_inside_in_world_height),
        cmocka_unit_test(tiles_join_again_as_one_terrain),
        cmocka_unit_test(tiles_that_share_no_edge_are_told_apart),
        cmocka_unit_test(normal_and_slope_maps_show_what_queries_answer),
        cmocka_unit_test(a_cancelled_export_leaves_the_old_files_and_no_draft),
        cmocka_unit_test(an_exr_is_exact_where_zipping_a_block_saves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
