// Importing images and raw files of every format.
#include "formats/fixtures.h"

#include "base/memory.h"

#include <png.h>

static const loam_extent size = {83, 70};

// Every sample is stored(x, z, full_scale) * scale + offset, as nearly as a float can be. Closes the world.
static void expect_hills(test_world *land, loam_extent samples, double full_scale, double scale, double offset)
{
    assert_int_equal(land->info.samples.x, samples.x);
    assert_int_equal(land->info.samples.z, samples.z);
    for (int32_t z = 0; z < samples.z; z++) {
        for (int32_t x = 0; x < samples.x; x++) {
            assert_near(height_of(land, x, z), (float)(stored(x, z, full_scale) * scale + offset), 0);
        }
    }
    close_test_world(land);
}

TEST(every_kind_of_png_gives_its_stored_values_with_no_gamma)
{
    static const int forms[][2] = {
        {PNG_COLOR_TYPE_GRAY, 1},    {PNG_COLOR_TYPE_GRAY, 2}, {PNG_COLOR_TYPE_GRAY, 4},  {PNG_COLOR_TYPE_GRAY, 8},
        {PNG_COLOR_TYPE_GRAY, 16},   {PNG_COLOR_TYPE_GA, 8},   {PNG_COLOR_TYPE_GA, 16},   {PNG_COLOR_TYPE_RGB, 8},
        {PNG_COLOR_TYPE_RGB, 16},    {PNG_COLOR_TYPE_RGBA, 8}, {PNG_COLOR_TYPE_RGBA, 16}, {PNG_COLOR_TYPE_PALETTE, 2},
        {PNG_COLOR_TYPE_PALETTE, 8},
    };
    for (int i = 0; i < 2 * COUNT_OF(forms); i++) {
        const png_form form = {forms[i / 2][0], forms[i / 2][1], i % 2};
        const loam_extent samples = i % 3 == 0 ? (loam_extent){3, 2} : size;
        const double full_scale = (1 << form.bits) - 1;
        test_world *land = import_file(make_png("a.png", samples, form).text, "{\"range\": [-20, 480]}");
        assert_int_equal(strstr(land->log, "terracing") != NULL, form.bits <= 8);
        expect_hills(land, samples, full_scale, 500 / full_scale, -20);
    }
}

TEST(a_png_with_no_settings_gets_the_usual_range_and_cell_and_says_so)
{
    test_world *land = import_file(make_png("Mont Brûlé.PNG", size, (png_form){PNG_COLOR_TYPE_GRAY, 16, 0}).text, "{}");
    assert_logged(land, "0,220");
    assert_logged(land, "1 m");
    assert_near(land->info.corner.x, -41, 0);
    expect_hills(land, size, 65535, 220.0 / 65535, 0);
}

TEST(colours_are_heights_only_by_a_named_encoding)
{
    const uint8_t pixels[] = {1, 134, 160, 1, 140, 7, 128, 100, 64, 0, 0, 0};
    const test_path path = make_rgb_png("tile.png", (loam_extent){2, 2}, pixels);
    assert_import_fails(path.text, "{}", LOAM_ERROR_ARGUMENT, "--encoding");

    test_world *land = import_file(path.text, "{\"encoding\": \"terrain-rgb\"}");
    assert_near(land->heights[0], 0, 0);
    assert_near(land->heights[1], 138.3f, 0);
    close_test_world(land);

    land = import_file(path.text, "{\"encoding\": \"terrarium\"}");
    assert_near(land->heights[2], 100.25, 0);
    assert_true(isnan(land->heights[3]));
    assert_null(strstr(land->log, "terracing"));
    close_test_world(land);
}

TEST(grey_whose_channels_differ_a_little_is_still_grey)
{
    const uint8_t pixels[] = {10, 11, 12, 0, 0, 0, 255, 253, 254, 9, 9, 9};
    test_world *land = import_file(make_rgb_png("grey.png", (loam_extent){2, 2}, pixels).text, "{\"range\": [0, 255]}");
    assert_memory_equal(land->heights, ((float[]){11, 0, 254, 9}), 4 * sizeof(float));
    close_test_world(land);
}

TEST(every_layout_of_tiff_gives_its_stored_values)
{
    const tiff_form forms[] = {
        {"w", SAMPLEFORMAT_UINT, 8, COMPRESSION_PACKBITS, .strip = 1},
        {"w", SAMPLEFORMAT_INT, 8, .tile = 16},
        {"wb", SAMPLEFORMAT_INT, 16, COMPRESSION_LZW, .predictor = PREDICTOR_HORIZONTAL},
        {"w8", SAMPLEFORMAT_UINT, 16, COMPRESSION_ZSTD, .tile = 32},
        {"wb8", SAMPLEFORMAT_INT, 32, COMPRESSION_LZMA, .strip = 1000},
        {"w", SAMPLEFORMAT_UINT, 32, .bands = 2},
        {"w", SAMPLEFORMAT_INT, 64, .tile = 48, .bands = 2, .planes = true},
        {"w", SAMPLEFORMAT_UINT, 16, COMPRESSION_LZW, .bands = 3, .planes = true},
        {"w", SAMPLEFORMAT_UINT, 16, .tile = 32, .bands = 3},
        {"w", SAMPLEFORMAT_IEEEFP, 32, COMPRESSION_ADOBE_DEFLATE, PREDICTOR_FLOATINGPOINT, .tile = 128},
        {"wb", SAMPLEFORMAT_IEEEFP, 64, .overview_first = true},
    };
    for (int i = 0; i < COUNT_OF(forms); i++) {
        tiff_form form = forms[i];
        form.scale[0] = 30;
        form.scale[1] = 12.5;
        test_world *land = import_file(make_tiff("a.TIF", size, form).text, "{}");
        assert_near(land->info.cell.x, 30, 0);
        assert_near(land->info.cell.z, 12.5, 0);
        expect_hills(land, size, 100, 1, 0);
    }
}

TEST(a_tiff_of_one_large_strip_is_read_by_lines)
{
    const loam_extent large = {1500, 1450};
    const tiff_form form = {"w", SAMPLEFORMAT_IEEEFP, 64, COMPRESSION_LZW, .strip = 1450};
    expect_hills(import_file(make_tiff("strip.tif", large, form).text, "{}"), large, 100, 1, 0);
}

TEST(a_plain_tiff_of_unsigned_samples_holds_fractions)
{
    const test_path path = make_tiff("plain.tiff", size, (tiff_form){.format = SAMPLEFORMAT_UINT, .bits = 16});
    expect_hills(import_file(path.text, "{}"), size, 100, 220.0 / 65535, 0);
}

TEST(scale_offset_and_feet_become_metres)
{
    tiff_form form = {.format = SAMPLEFORMAT_INT, .bits = 16, .scale = {10, 10}};
    form.metadata = "<GDALMetadata><Item name=\"OFFSET\" sample=\"0\" role=\"offset\">-30</Item>"
                    "<Item name=\"SCALE\" sample=\"0\" role=\"scale\">0.25</Item></GDALMetadata>";
    expect_hills(import_file(make_tiff("scaled.tif", size, form).text, "{}"), size, 100, 0.25, -30);

    form = (tiff_form){.format = SAMPLEFORMAT_INT, .bits = 16, .scale = {10, 10}, .keys = {{1024, 1}, {4099, 9002}}};
    test_world *land = import_file(make_tiff("feet.tif", size, form).text, "{}");
    assert_near(land->info.cell.x, 10, 0);
    expect_hills(land, size, 100, 0.3048, 0);

    form = (tiff_form){.format = SAMPLEFORMAT_INT, .bits = 16, .scale = {10, 10}, .keys = {{1024, 1}, {3076, 9003}}};
    const test_path path = make_tiff("state_plane.tif", size, form);
    land = import_file(path.text, "{}");
    assert_logged(land, "--height-unit");
    assert_near(land->info.cell.x, 3.048006096, 1e-9);
    expect_hills(land, size, 100, 1200.0 / 3937, 0);
    expect_hills(import_file(path.text, "{\"height_unit\": \"metres\"}"), size, 100, 1, 0);
}

TEST(degrees_become_metres_at_the_middle_latitude)
{
    const tiff_form form = {
        .format = SAMPLEFORMAT_INT, .bits = 16, .scale = {0.001, 0.001}, .tie = {7, 45.035}, .keys = {{1024, 2}}};
    test_world *land = import_file(make_tiff("degrees.tif", size, form).text, "{}");
    assert_near(land->info.cell.x, 78.847, 0.001);
    assert_near(land->info.cell.z, 111.132, 0.001);
    close_test_world(land);
}

TEST(nodata_of_every_kind_becomes_a_hole_and_is_counted)
{
    const tiff_form forms[] = {
        {.format = SAMPLEFORMAT_INT, .bits = 16, .nodata = "-9999", .first_value = -9999},
        {.format = SAMPLEFORMAT_INT, .bits = 16, .first_value = -32768},
        {.format = SAMPLEFORMAT_IEEEFP, .bits = 32, .first_value = NAN},
        {.format = SAMPLEFORMAT_IEEEFP, .bits = 32, .nodata = "-99.9", .first_value = -99.9},
        {.format = SAMPLEFORMAT_IEEEFP, .bits = 32, .nodata = "-3.40282e+38", .first_value = -3.4028234e38},
    };
    for (int i = 0; i < COUNT_OF(forms); i++) {
        test_world *land = import_file(make_tiff("void.tif", size, forms[i]).text, "{}");
        assert_int_equal(land->info.holes, 1);
        assert_true(isnan(land->heights[0]));
        assert_logged(land, "1 nodata sample");
        close_test_world(land);
    }
}

TEST(filled_voids_continue_a_slope_and_leave_the_rest_exact)
{
    enum {
        WIDTH = 301,
        DEPTH = 410
    };
    static float heights[DEPTH][WIDTH];
    for (int32_t i = 0; i < WIDTH * DEPTH; i++) {
        const int32_t x = i % WIDTH;
        const int32_t z = i / WIDTH;
        const bool lost = hypot(x - 140, z - 200) < 110 || (i % 97 == 0 && x > 0 && x < WIDTH - 1 && z % (DEPTH - 1));
        heights[z][x] = lost ? NAN : (float)(1000 + 0.5 * x - 0.25 * z);
    }
    test_world *land = import_file(write_file("voids.r32", heights, sizeof heights).text,
                                   "{\"samples\": [301, 410], \"nodata\": \"fill\"}");
    assert_int_equal(land->info.holes, 0);
    assert_logged(land, "were filled");
    for (int32_t z = 0; z < DEPTH; z++) {
        for (int32_t x = 0; x < WIDTH; x++) {
            assert_near(height_of(land, x, z), 1000 + 0.5 * x - 0.25 * z, isnan(heights[z][x]) ? 1 : 0);
        }
    }
    close_test_world(land);
}

TEST(an_exr_gives_its_y_or_r_as_fractions_or_as_metres)
{
    expect_hills(import_file(make_exr("y.exr", size, "Y", 'Y', false, 1).text, "{}"), size, 1024, 220.0 / 1024, 0);
    expect_hills(import_file(make_exr("half.exr", size, "ABGR", 'R', true, 1).text, "{\"range\": [8, 1032]}"), size,
                 1024, 1, 8);
    expect_hills(import_file(make_exr("metres.exr", size, "BGR", 'R', false, 2048).text, "{}"), size, 1024, 2, 0);
    assert_import_fails(make_exr("uv.exr", size, "UV", 'U', false, 1).text, "{}", LOAM_ERROR_UNSUPPORTED, "Y, R");
}

TEST(a_raw_file_is_sized_by_its_square_its_aspect_or_the_caller)
{
    const loam_extent square = {65, 65};
    const loam_extent oblong = {505, 222};
    expect_hills(import_file(make_raw("a.raw", square, false).text, "{\"range\": [0, 65535]}"), square, 30000, 1, 0);
    const test_path path = make_raw("oblong.R16", oblong, false);
    expect_hills(import_file(path.text, "{\"range\": [0, 65535], \"samples\": [505, 222]}"), oblong, 30000, 1, 0);
    test_world *land = import_file(path.text, "{\"range\": [0, 65535], \"size\": [1008, 442]}");
    assert_near(land->info.cell.z, 2, 0);
    expect_hills(land, oblong, 30000, 1, 0);
    assert_import_fails(path.text, "{}", LOAM_ERROR_ARGUMENT, "505x222");

    const blob whole = read_file(path.text);
    const test_path cut = write_file("short.r16", whole.bytes, whole.size - 1);
    assert_import_fails(cut.text, "{\"samples\": [505, 222]}", LOAM_ERROR_DAMAGED,
                        "224220 bytes, but the file has 224219");
    free(whole.bytes);
}

TEST(the_wrong_byte_order_draws_a_warning_that_names_the_flag)
{
    const loam_extent square = {65, 65};
    const test_path path = make_raw("big.raw", square, true);
    test_world *land = import_file(path.text, "{}");
    assert_logged(land, "--byte-order big");
    close_test_world(land);
    land = import_file(path.text, "{\"byte_order\": \"big\", \"range\": [0, 65535]}");
    assert_null(strstr(land->log, "warning"));
    expect_hills(land, square, 30000, 1, 0);
}

TEST(an_srtm_tile_takes_its_latitude_from_its_name)
{
    const loam_extent square = {121, 121};
    test_world *land = import_file(make_raw("s61w045.SRTMGL3.HGT", square, true).text, "{}");
    assert_near(land->info.cell.x * 120, 54955, 2);
    assert_near(land->info.cell.z * 120, 111421, 2);
    expect_hills(land, square, 30000, 1, 0);
    assert_import_fails(make_raw("renamed.hgt", square, true).text, "{}", LOAM_ERROR_ARGUMENT, "--cell");
}

TEST(bytes_in_memory_give_what_the_path_gives)
{
    const test_path paths[] = {
        make_png("m.png", size, (png_form){PNG_COLOR_TYPE_GRAY, 16, true}),
        make_tiff("m.tif", size, (tiff_form){.format = SAMPLEFORMAT_INT, .bits = 16}),
        make_exr("m.exr", size, "Y", 'Y', true, 1),
        make_raw("m.r16", (loam_extent){9, 9}, false),
    };
    for (int i = 0; i < COUNT_OF(paths); i++) {
        test_world *land = import_file(paths[i].text, "{}");
        const uint64_t hash = land->info.hash;
        const blob file = read_file(paths[i].text);
        const char *name = i < 3 ? "download" : "download.r16";
        adopt(land, loam_import_memory(land->world, name, file.bytes, file.size, NULL, &land->error));
        assert_int_equal(land->info.hash, hash);
        free(file.bytes);
        close_test_world(land);
    }
}

TEST(flip_reverses_the_rows_and_corner_places_the_first_sample)
{
    const test_path path = make_tiff("flip.tif", size, (tiff_form){.format = SAMPLEFORMAT_INT, .bits = 16});
    test_world *land = import_file(path.text, "{\"flip\": true, \"corner\": [100, -50], \"cell\": [2, 3]}");
    for (int32_t z = 0; z < size.z; z++) {
        assert_near(loam_height_at(land->world, land->terrain, 110, -50 + 3 * z), stored(5, size.z - 1 - z, 100), 1e-9);
    }
    close_test_world(land);
    assert_import_fails(path.text, "{\"cell\": 2, \"size\": 100}", LOAM_ERROR_ARGUMENT, "disagree");
}

TEST(a_range_behind_the_pixels_is_found_and_a_damaged_one_is_refused)
{
    test_world *land = make_hills((loam_extent){20, 20}, (loam_vec2){1, 1});
    export_file(land, "ranged.png", "{\"range\": [-100, 500]}");
    const blob file = read_file(scratch_path("ranged.png").text);
    // The text follows the signature and the header. It is moved to just before the end, as some programs do.
    const size_t first = 8 + 25, length = 12 + sizeof "LoamHeightRange" + strlen("-100,500"),
                 last = file.size - 12 - length;
    uint8_t text[64];
    memcpy(text, file.bytes + first, length);
    assert_memory_equal(text + 4, "tEXt", 4);
    memmove(file.bytes + first, file.bytes + first + length, last - first);
    memcpy(file.bytes + last, text, length);
    test_world *again = import_file(write_file("moved.png", file.bytes, file.size).text, "{}");
    assert_near(height_of(again, 7, 9), height_of(land, 7, 9), 0.005);
    file.bytes[last + length - 5]++;
    assert_import_fails(write_file("changed.png", file.bytes, file.size).text, "{}", LOAM_ERROR_DAMAGED, "checksum");
    free(file.bytes);
    close_test_world(again);
    close_test_world(land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png_gives_its_stored_values_with_no_gamma),
        cmocka_unit_test(a_png_with_no_settings_gets_the_usual_range_and_cell_and_says_so),
        cmocka_unit_test(colours_are_heights_only_by_a_named_encoding),
        cmocka_unit_test(grey_whose_channels_differ_a_little_is_still_grey),
        cmocka_unit_test(every_layout_of_tiff_gives_its_stored_values),
        cmocka_unit_test(a_tiff_of_one_large_strip_is_read_by_lines),
        cmocka_unit_test(a_plain_tiff_of_unsigned_samples_holds_fractions),
        cmocka_unit_test(scale_offset_and_feet_become_metres),
        cmocka_unit_test(degrees_become_metres_at_the_middle_latitude),
        cmocka_unit_test(nodata_of_every_kind_becomes_a_hole_and_is_counted),
        cmocka_unit_test(filled_voids_continue_a_slope_and_leave_the_rest_exact),
        cmocka_unit_test(an_exr_gives_its_y_or_r_as_fractions_or_as_metres),
        cmocka_unit_test(a_raw_file_is_sized_by_its_square_its_aspect_or_the_caller),
        cmocka_unit_test(the_wrong_byte_order_draws_a_warning_that_names_the_flag),
        cmocka_unit_test(an_srtm_tile_takes_its_latitude_from_its_name),
        cmocka_unit_test(bytes_in_memory_give_what_the_path_gives),
        cmocka_unit_test(flip_reverses_the_rows_and_corner_places_the_first_sample),
        cmocka_unit_test(a_range_behind_the_pixels_is_found_and_a_damaged_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
