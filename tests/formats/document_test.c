// The JSON terrain document.
#include "formats/fixtures.h"

#include "base/memory.h"

#include <cJSON.h>
#include <stdio.h>

static const char document[] =
    "\xef\xbb\xbf{\"version\": 1, \"size\": 0.9, \"resolution\": 3, \"amplitude\": 12.5, \"baseY\": -2, \"seed\": "
    "1337,\r\n"
    "\"regions\": [{\"biome\": \"heights\", \"x\": 0.25, \"z\": -3, \"radius\": 4},\r\n"
    "{\"biome\": \"for\\\"est]\", \"x\": 0, \"z\": 0, \"radius\": 1, \"feather\": 0, \"density\": 0.5}], \"wrap\": "
    "true,\r\n"
    "\"heights\" : [1, 2, 3, 1,\r\n 4, -5.5, 6e0, 4,\r\n 7, 8, 0.10000000149011612, 7,\r\n 1, 2, 3, 1 ]}";

static test_path changed(const char *from, const char *to)
{
    const char *at = strstr(document, from);
    require(at);
    char text[sizeof document + 100];
    snprintf(text, sizeof text, "%.*s%s%s", (int)(at - document), document, to, at + strlen(from));
    return write_text("changed.JSON", text);
}

TEST(a_document_survives_a_round_trip_and_a_save)
{
    for (int wrap = 0; wrap < 2; wrap++) {
        const test_path path = changed("\"wrap\": true,", wrap ? "\"wrap\": true," : "");
        test_world *land = import_file(path.text, "{}");
        assert_int_equal(land->info.domain, wrap ? LOAM_DOMAIN_TORUS : LOAM_DOMAIN_BOUNDED);
        assert_near(loam_height_at(land->world, land->terrain, -0.15, -0.15), -5.5, 1e-9);
        assert_near(loam_biome_weight_at(land->world, land->terrain, "heights", 0.25, 0), 1, 0);
        assert_true(loam_world_save(land->world, scratch_path("document.loam").text, NULL));
        loam_world_destroy(land->world);
        land->world = loam_world_open(scratch_path("document.loam").text, NULL, NULL);
        export_file(land, "again.json", "{}");
        close_test_world(land);

        const blob files[] = {read_file(path.text), read_file(scratch_path("again.json").text)};
        cJSON *before = cJSON_Parse((const char *)files[0].bytes);
        cJSON *after = cJSON_Parse((const char *)files[1].bytes);
        assert_true(cJSON_Compare(before, after, true));
        cJSON_Delete(before);
        cJSON_Delete(after);
        free(files[0].bytes);
        free(files[1].bytes);
    }
}

TEST(each_fault_is_named_and_adds_nothing)
{
    static const char *const cases[][3] = {
        {"\"version\": 1,", "", "version"},
        {"0.9", "0", "size must be more than 0"},
        {"0.9", "\"big\"", "size must be a number"},
        {"\"resolution\": 3", "\"resolution\": 2.5", "whole number from 2 to 4096"},
        {"\"resolution\": 3", "\"resolution\": 4097", "whole number from 2 to 4096"},
        {"\"resolution\": 3", "\"resolution\": 4", "25 numbers"},
        {"\"baseY\": -2,", "", "baseY is missing"},
        {"-5.5", "null", "heights[5]"},
        {"-5.5", "1e99", "heights[5]"},
        {"1 ]}", "1, ]}", "heights[16]"},
        {"1 ]}", "1", "cut short"},
        {"1 ]}", "1 ],}", "line 7"},
        {"\"radius\": 1,", "\"radius\": 0,", "regions[1]: radius"},
        {"\"density\": 0.5", "\"density\": 2", "regions[1]: density"},
        {"\"x\": 0.25,", "", "regions[0]: x is missing"},
        {"true", "1", "wrap"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_import_fails(changed(cases[i][0], cases[i][1]).text, "{}", LOAM_ERROR_DAMAGED, cases[i][2]);
    }
    assert_import_fails(changed("\"version\": 1", "\"version\": 2").text, "{}", LOAM_ERROR_UNSUPPORTED, "version is 2");

    test_world *land = open_test_world(NULL);
    for (size_t length = 0; length < strlen(document); length++) {
        assert_int_equal(loam_import_memory(land->world, "cut.json", document, length, NULL, &land->error).id, 0);
        assert_error(&land->error, LOAM_ERROR_DAMAGED, "cut.json");
    }
    close_test_world(land);
}

TEST(only_a_square_makes_a_document)
{
    test_world *land = make_hills((loam_extent){31, 21}, (loam_vec2){2, 2});
    assert_false(loam_export(land->world, land->terrain, scratch_path("oblong.json").text, NULL, NULL, &land->error));
    assert_error(&land->error, LOAM_ERROR_ARGUMENT, "--rect");
    export_file(land, "square.json", "{\"rect\": [-10, -20, 30, 20]}");
    test_world *square = import_file(scratch_path("square.json").text, "{}");
    assert_near(loam_height_at(square->world, square->terrain, 3, 5), loam_height_at(land->world, land->terrain, 13, 5),
                1e-12);
    close_test_world(square);
    close_test_world(land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_document_survives_a_round_trip_and_a_save),
        cmocka_unit_test(each_fault_is_named_and_adds_nothing),
        cmocka_unit_test(only_a_square_makes_a_document),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
