// Published heightmaps against the values that other programs read from them. The files are not in the repository.
#include "cli/shell.h"

#include <stdio.h>
#include <unistd.h>

static char folder[1024];

static void expect_close(double actual, double expected)
{
    assert_near(actual, expected, 2e-7 * fabs(expected) + 1e-9);
}

static void check_samples(const cJSON *expected)
{
    const int32_t width = (int32_t)number_at(expected, "samples_x");
    const size_t count = (size_t)width * (size_t)number_at(expected, "samples_z");
    float *heights = malloc(count * sizeof(float));
    FILE *file = fopen(scratch_path("out.r32").text, "rb");
    require(heights && file && fread(heights, sizeof(float), count, file) == count);
    fclose(file);
    double sum = 0;
    double valid = 0;
    for (size_t i = 0; i < count; i++) {
        sum += isnan(heights[i]) ? 0 : heights[i];
        valid += !isnan(heights[i]);
    }
    expect_close(sum / valid, number_at(expected, "mean"));
    const cJSON *probe = NULL;
    cJSON_ArrayForEach (probe, cJSON_GetObjectItem(expected, "probes")) {
        expect_close(heights[(size_t)(number_at(probe, "1") * width + number_at(probe, "0"))], number_at(probe, "2"));
    }
    free(heights);
}

static void check_file(const cJSON *expected)
{
    const char *name = text_at(expected, "file");
    const char *encoding = text_at(expected, "encoding");
    print_message("%s\n", name);
    const outcome *result =
        says(0, "", "loam import '%s/%s' w.loam --force --corner 0,0 --encoding %s %s %s", folder, name,
             encoding[0] ? encoding : "auto", strstr(name, "505x379") ? "--samples 505x379" : "",
             strcmp(text_at(expected, "unit"), "fraction") == 0 ? "--range 0,1" : "");
    assert_null(strstr(result->err, "warning"));
    succeeds("loam export w.loam out.r32");
    check_samples(expected);

    const cJSON *info = terrain_info("w.loam", 0);
    const bool has_cell = !isnan(number_at(expected, "cell_x"));
    assert_near(number_at(info, "samples.0"), number_at(expected, "samples_x"), 0);
    assert_near(number_at(info, "samples.1"), number_at(expected, "samples_z"), 0);
    assert_near(number_at(info, "holes"), number_at(expected, "nodata_count"), 0);
    expect_close(number_at(info, "cell.0"), has_cell ? number_at(expected, "cell_x") : 1);
    expect_close(number_at(info, "cell.1"), has_cell ? number_at(expected, "cell_z") : 1);
    expect_close(number_at(info, "bounds.min.1"), number_at(expected, "min"));
    expect_close(number_at(info, "bounds.max.1"), number_at(expected, "max"));
    for (int i = 0; i < 5 && number_at(info, "holes") == 0; i++) {
        const cJSON *probe = cJSON_GetArrayItem(cJSON_GetObjectItem(expected, "probes"), i);
        const char *answer =
            succeeds("echo %.17g %.17g | loam query w.loam height", number_at(probe, "0") * number_at(info, "cell.0"),
                     number_at(probe, "1") * number_at(info, "cell.1"));
        expect_close(strtod(answer, NULL), number_at(probe, "2"));
    }
}

TEST(every_file_gives_its_expected_values)
{
    cJSON *files = cJSON_Parse(succeeds("cat '%s/expected.json'", folder));
    assert_true(cJSON_GetArraySize(files) > 0);
    const cJSON *expected = NULL;
    cJSON_ArrayForEach (expected, files) {
        check_file(expected);
    }
    cJSON_Delete(files);
}

int main(void)
{
    const char *data = getenv("LOAM_TEST_DATA");
    if (!data) {
        puts("Skipped: LOAM_TEST_DATA names no folder of real files.");
        return SKIPPED;
    }
    snprintf(folder, sizeof folder, "%s/heightmaps", data);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_gives_its_expected_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
