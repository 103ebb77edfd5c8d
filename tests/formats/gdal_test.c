// GDAL reads what Loam writes, and the other way round.
#include "formats/fixtures.h"

#include "base/memory.h"

#include <cJSON.h>
#include <stdio.h>

static const loam_extent size = {90, 75};

static void run_in_scratch(const char *command)
{
    char line[2048];
    snprintf(line, sizeof line, "cd '%s' && %s", scratch_path("").text, command);
    assert_int_equal(system(line), 0);
}

// The PROJ string of a file's coordinate system, and its six numbers from pixels to the map.
static cJSON *ask_gdal(const char *name)
{
    char command[200];
    snprintf(command, sizeof command, "gdalinfo -json -proj4 %s > info.json", name);
    run_in_scratch(command);
    const blob text = read_file(scratch_path("info.json").text);
    cJSON *info = cJSON_Parse((const char *)text.bytes);
    free(text.bytes);
    require(info);
    return info;
}

static double transform_item(const cJSON *info, int index)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(cJSON_GetObjectItem(info, "geoTransform"), index));
}

static const char *system_of(const cJSON *info)
{
    const char *text =
        cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetObjectItem(info, "coordinateSystem"), "proj4"));
    require(text);
    return text;
}

TEST(gdal_reads_the_same_values_from_a_geotiff_and_a_png)
{
    test_world *land = make_hills(size, (loam_vec2){2, 3});
    export_file(land, "a.tif", "{}");
    export_file(land, "a.png", "{\"range\": [0, 200]}");
    run_in_scratch("gdal_translate -q -of ENVI a.tif tif.bin && gdal_translate -q -of ENVI a.png png.bin");
    const blob floats = read_file(scratch_path("tif.bin").text);
    const blob integers = read_file(scratch_path("png.bin").text);
    assert_int_equal(floats.size, sizeof(float) * 90 * 75);
    assert_memory_equal(floats.bytes, land->heights, floats.size);
    for (int32_t i = 0; i < size.x * size.z; i++) {
        assert_int_equal(((const uint16_t *)integers.bytes)[i], lround(land->heights[i] / 200.0 * 65535));
    }
    free(floats.bytes);
    free(integers.bytes);
    close_test_world(land);
}

TEST(an_import_keeps_its_place_through_a_save_and_a_rectangle)
{
    static const char *const places[] = {
        "-a_srs EPSG:32611 -a_ullr 400000 3800000 402700 3797750",
        "-a_srs EPSG:4326 -a_ullr 7 46 7.09 45.925 -mo AREA_OR_POINT=Point -of COG",
        "-a_srs '+proj=lcc +lat_1=33.5 +lat_2=45 +lat_0=39 +lon_0=-96 +ellps=GRS80 +units=us-ft' -a_ullr 0 750 900 0",
    };
    make_tiff("plain.tif", size, (tiff_form){.format = SAMPLEFORMAT_INT, .bits = 16});
    for (int i = 0; i < COUNT_OF(places); i++) {
        char command[400];
        snprintf(command, sizeof command, "gdal_translate -q %s plain.tif placed.tif", places[i]);
        run_in_scratch(command);
        test_world *land = import_file(scratch_path("placed.tif").text, "{\"cell\": 1, \"corner\": [0, 0]}");
        const test_path folder = scratch_path("placed.loam");
        assert_done(loam_world_save(land->world, folder.text, &land->error), &land->error);
        loam_world_destroy(land->world);
        land->world = loam_world_open(folder.text, NULL, &land->error);
        assert_done(land->world, &land->error);
        export_file(land, "part.tif", "{\"rect\": [10, 20, 50, 60]}");
        close_test_world(land);

        cJSON *whole = ask_gdal("placed.tif");
        cJSON *part = ask_gdal("part.tif");
        assert_string_equal(system_of(part), system_of(whole));
        assert_near(transform_item(part, 0), transform_item(whole, 0) + 10 * transform_item(whole, 1), 1e-9);
        assert_near(transform_item(part, 3), transform_item(whole, 3) + 20 * transform_item(whole, 5), 1e-9);
        assert_near(transform_item(part, 1), transform_item(whole, 1), 0);
        assert_near(transform_item(part, 5), transform_item(whole, 5), 0);
        cJSON_Delete(whole);
        cJSON_Delete(part);
    }
}

TEST(what_gdal_writes_of_units_scales_and_sparse_tiles_is_understood)
{
    make_tiff("plain.tif", size, (tiff_form){.format = SAMPLEFORMAT_INT, .bits = 16});
    run_in_scratch(
        "gdal_translate -q -a_srs EPSG:2227+6360 -a_ullr 0 750 900 0 -a_scale 0.5 -a_offset 100 plain.tif f.tif");
    test_world *land = import_file(scratch_path("f.tif").text, "{}");
    assert_near(land->info.cell.x, 12000.0 / 3937, 1e-12);
    assert_near(height_of(land, 7, 9), (stored(7, 9, 100) * 0.5 + 100) * 1200 / 3937, 1e-5);
    close_test_world(land);

    run_in_scratch("gdal_translate -q -srcwin 0 0 400 300 -a_nodata -1 -co TILED=YES -co SPARSE_OK=YES "
                   "-co COMPRESS=LERC plain.tif sparse.tif 2> /dev/null");
    land = import_file(scratch_path("sparse.tif").text, "{}");
    assert_int_equal(land->info.holes, 400 * 300 - size.x * size.z);
    assert_near(height_of(land, 7, 9), stored(7, 9, 100), 0);
    close_test_world(land);
}

int main(void)
{
    if (system("gdalinfo --version") != 0) {
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gdal_reads_the_same_values_from_a_geotiff_and_a_png),
        cmocka_unit_test(an_import_keeps_its_place_through_a_save_and_a_rectangle),
        cmocka_unit_test(what_gdal_writes_of_units_scales_and_sparse_tiles_is_understood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
