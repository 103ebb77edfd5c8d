// A host program may call setlocale. Nothing that Loam reads or writes follows it.
#include "formats/fixtures.h"
#include "support/lands.h"

#include <locale.h>
#include <stdio.h>

static const char *const files[] = {"w.tar", "a.json", "a.glb", "a.obj", "a.mtl", "a.csv", "a.tif", "texts"};

static void write_texts(loam_world *world, loam_terrain land, const char *folder)
{
    static char texts[1 << 16];
    loam_error error;
    loam_batch *batch = loam_batch_create(world, NULL);
    assert_done(loam_batch_add_json(batch, land, true, "[{\"tool\": \"raise\", \"brush\": [0.5, -1.25, 3.5]}]", &error),
                &error);
    size_t length = loam_batch_to_json(batch, texts, sizeof texts);
    require(strstr(texts, "[0.5,-1.25,3.5]") && loam_batch_apply(batch, NULL));
    loam_batch_destroy(batch);

    loam_generate_desc wrong = loam_generate_defaults();
    wrong.arenas = 1;
    wrong.arena_radius = 99.5;
    require(loam_generate(world, &wrong, &error).id == 0);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "85.3333333 m, a sixth of arena_spacing, not 99.5");

    loam_properties properties = loam_properties_defaults();
    require(loam_terrain_get_properties(world, land, &properties, NULL));
    assert_near(properties.position.x, 1.5, 0);
    length += loam_fields_get(loam_properties_fields(), &properties, "position", texts + length, sizeof texts - length);
    loam_fields_to_json(loam_properties_fields(), &properties, texts + length, sizeof texts - length);
    char name[64];
    snprintf(name, sizeof name, "%s/texts", folder);
    write_text(name, texts);
}

static test_path path_in(const char *folder, const char *name)
{
    char inside[64];
    snprintf(inside, sizeof inside, "%s/%s", folder, name);
    return scratch_path(inside);
}

static void read_and_write_everything(const char *folder)
{
    require(loam_system_files().make_folder(NULL, scratch_path(folder).text, NULL));
    char grid[2048] = "ncols 17\nnrows 17\nxllcorner 500.25\nyllcorner 900.5\ncellsize 2.5\n";
    for (int32_t i = 0; i < 17 * 17; i++) {
        snprintf(grid + strlen(grid), sizeof grid - strlen(grid), "%d.25 ", 20 + i % 2);
    }
    loam_error error;
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = loam_import_memory(world, "a.asc", grid, strlen(grid), NULL, &error);
    assert_done(land.id != 0, &error);
    assert_near(loam_height_at(world, land, -20, -20), 20.25, 0);
    set_by_key(world, land, "position", "1.5,0.25,0");
    set_by_key(world, land, "scatter.mode", "on");
    const land_recipe ball = {"ball", true, .settings = "{\"size\": [8, 8, 8], \"cell\": 0.5}",
                              .density = "{\"type\": \"sphere\", \"radius\": 2.5}"};
    assert_done(add_land(world, &ball, &error), &error);
    write_texts(world, land, folder);
    assert_done(loam_world_save(world, path_in(folder, "w.tar").text, &error), &error);
    loam_world_destroy(world);

    world = loam_world_open(path_in(folder, "w.tar").text, NULL, &error);
    assert_done(world, &error);
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        if (files[i][0] == 'a' && !strstr(files[i], ".mtl")) {
            assert_done(loam_export(world, land, path_in(folder, files[i]).text, NULL, NULL, &error), &error);
        }
    }
    const loam_terrain back = loam_import(world, path_in(folder, "a.json").text, NULL, &error);
    assert_done(back.id != 0, &error);
    assert_near(loam_height_at(world, back, -20, -20), 20.5, 0);
    loam_world_destroy(world);
}

TEST(a_decimal_comma_in_the_host_s_locale_changes_no_byte)
{
    read_and_write_everything("comma");
    require(setlocale(LC_NUMERIC, "C"));
    read_and_write_everything("point");
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        const blob comma = read_file(path_in("comma", files[i]).text),
                   point = read_file(path_in("point", files[i]).text);
        assert_int_equal(comma.size, point.size);
        assert_memory_equal(comma.bytes, point.bytes, point.size);
        free(comma.bytes);
        free(point.bytes);
    }
}

// Few machines have such a locale installed, so the test compiles its own.
static bool take_comma_locale(void)
{
    const test_path source = write_text(
        "comma.txt", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\ngrouping 3\nEND LC_NUMERIC\n");
    char command[2200];
    snprintf(command, sizeof command, "localedef -c -i '%s' '%s' 2>/dev/null", source.text, scratch_path("xx").text);
    return system(command) >= 0 && setenv("LOCPATH", scratch_path("").text, 1) == 0 && setlocale(LC_NUMERIC, "xx") &&
           strcmp(localeconv()->decimal_point, ",") == 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_decimal_comma_in_the_host_s_locale_changes_no_byte)};
    if (!take_comma_locale()) {
        puts("Skipped: this test needs localedef, and the package locales.");
        return SKIPPED;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
