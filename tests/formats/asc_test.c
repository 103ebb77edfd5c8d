// ESRI ASCII grids, as people save them.
#include "formats/fixtures.h"

#include "base/memory.h"

#define HEADER "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 2.5\n"

static void expect_the_grid(test_path path)
{
    test_world *land = import_file(path.text, "{}");
    assert_int_equal(land->info.samples.x, 3);
    assert_near(land->info.cell.x, 2.5, 0);
    assert_memory_equal(land->heights, ((float[]){1.5f, -2, 1234.25f, 4}), 4 * sizeof(float));
    assert_true(isnan(land->heights[4]));
    assert_near(land->heights[5], 0.001f, 0);
    assert_null(strstr(land->log, "warning"));
    close_test_world(land);
}

TEST(every_spelling_gives_the_same_grid)
{
    static const char *const texts[] = {
        HEADER "NODATA_value -1\n1.5 -2 1234.25\n4 -1 0.001\n",
        HEADER "1.5 -2 1234.25 4\n-9999 1e-3",
        "\xef\xbb\xbfNROWS\t2\r\nNCols\t3\r\n\r\nCELLSIZE\t2,5\r\n 1,5\t-2\t1234,25 \r\n\r\n4\t-9999\t0,001\r\n\r\n",
        "# a comment\rncols;3;\rnrows;2;\rdx;2.5;\rdy;2.5;\r+1.5;\u22122;1234.25\r4;NaN;.001\r\x1a",
    };
    for (int i = 0; i < COUNT_OF(texts); i++) {
        expect_the_grid(write_text("grid.ASC", texts[i]));
    }
    uint16_t wide[200] = {0xfeff};
    for (size_t i = 0; texts[0][i]; i++) {
        wide[i + 1] = (uint16_t)texts[0][i];
    }
    expect_the_grid(write_file("wide.asc", wide, 2 * (strlen(texts[0]) + 1)));
}

TEST(a_wrong_grid_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {HEADER "1 2 3\n4 five 6\n", "line 7: 'five'"},
        {HEADER "1 2 3\n4 1,234.5 6\n", "line 7: '1,234.5'"},
        {HEADER "1 2 3\n4 5\n", "5 of its 3 x 2"},
        {HEADER "1 2 3\n4 5 6\n7 8 9\n", "line 8"},
        {HEADER "1 2 3\n4 5 1e30\n", "column 2, row 1"},
        {HEADER "ncols 2\n1 2 3 4\n", "second time"},
        {HEADER "-9999 -9999 -9999 -9999 -9999 -9999", "every sample is nodata"},
        {"ncols 3\ncellsize 1\n1 2 3\n", "no nrows"},
        {"ncols 2\nnrows 2\ncelsize 1\n1 2 3 4\n", "such as cellsize"},
        {"ncols 2\nnrows 2\ncellsize 0\n1 2 3 4\n", "more than 0"},
        {"ncols 2\nnrows 2\ncellsize\n1 2 3 4\n", "needs a number"},
        {"ncols 0\nnrows 2\n", "0 x 2"},
        {"ncols 90000\nnrows 90000\n1 2 3\n", "more than its"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_import_fails(write_text("bad.asc", cases[i][0]).text, "{}", LOAM_ERROR_DAMAGED, cases[i][1]);
    }
}

TEST(commas_that_may_part_thousands_draw_a_warning)
{
    test_world *land = import_file(write_text("thousands.asc", HEADER "998 999 1,000\n1,001 1,002 1,003\n").text, "{}");
    assert_logged(land, "thousands");
    close_test_world(land);
}

TEST(tiny_cells_at_a_latitude_are_degrees_unless_told_otherwise)
{
    const test_path path =
        write_text("tiny.asc", "ncols 2\nnrows 2\nxllcorner 7\nyllcorner 44.999\ncellsize 0.001\n1 2\n3 4\n");
    test_world *land = import_file(path.text, "{}");
    assert_near(land->info.cell.x, 78.847, 0.001);
    assert_logged(land, "--cell-unit");
    close_test_world(land);

    land = import_file(path.text, "{\"cell_unit\": \"metres\"}");
    assert_near(land->info.cell.x, 0.001, 0);
    close_test_world(land);

    write_text("tiny.prj", "PROJCS[\"Site\",GEOGCS[\"G\",UNIT[\"Degree\",0.01745]],UNIT[\"Foot\",0.3048]]");
    land = import_file(path.text, "{}");
    assert_near(land->info.cell.x, 0.0003048, 1e-12);
    close_test_world(land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_grid),
        cmocka_unit_test(a_wrong_grid_is_refused_with_its_line),
        cmocka_unit_test(commas_that_may_part_thousands_draw_a_warning),
        cmocka_unit_test(tiny_cells_at_a_latitude_are_degrees_unless_told_otherwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
