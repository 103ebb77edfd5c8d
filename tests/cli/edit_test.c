// `loam tools`, `apply` and `set`.
#include "cli/shell.h"

#include <loam/edit.h>

#include "base/memory.h"

// Level at a world height of 10, from 968 to 1032 in x and from -32 to 32 in z.
static void start_level(void)
{
    succeeds("loam generate w.loam --force --size 64 --shape flat --position 1000,4,0 && loam apply w.loam flat "
             "--height 10");
}

static double height_at(double x, double z)
{
    return strtod(succeeds("echo %g %g | loam query w.loam height", x, z), NULL);
}

TEST(the_list_the_help_and_the_reference_come_from_the_registry)
{
    cJSON *tools = cJSON_Parse(succeeds("loam tools --json"));
    for (int32_t i = 0; loam_tool_at(i); i++) {
        const loam_tool *tool = loam_tool_at(i);
        const cJSON *listed = cJSON_GetArrayItem(tools, i);
        assert_string_equal(text_at(listed, "name"), tool->name);
        assert_string_equal(text_at(listed, "parameters.0.name"), tool->fields->fields[0].name);
        assert_holds(succeeds("loam tools"), tool->help);
        assert_holds(succeeds("loam apply %s --help", tool->name), tool->help);
    }
    cJSON_Delete(tools);
    // To renew it, replace all after that heading with the output of `loam tools --markdown`.
    succeeds("{ echo; loam tools --markdown; } > now && sed '1,/^## Reference$/d' '%s/docs/tools.md' | diff - now >&2",
             SOURCE_FOLDER);
}

TEST(a_brush_and_a_rectangle_have_their_full_effect_where_promised)
{
    start_level();
    assert_holds(succeeds("loam apply w.loam raise --brush 1000,-8,6 --amount 2"), "1 edit changed");
    assert_near(height_at(1000, -8), 12, 0);
    assert_near(height_at(1006, -8), 10, 0);
    succeeds("loam apply --amount=3 --local w.loam --rect -20,10,-10,20 lower");
    assert_near(height_at(980, 20), 7, 0);
    assert_near(height_at(979, 20), 10, 0);
    succeeds("loam apply w.loam flatten --brush 1020,10,20,5 --height -1.5");
    assert_near(height_at(1020, 20), -1.5, 0);
    succeeds("loam apply w.loam hole --brush 1020,-20,2");
    assert_string_equal(succeeds("echo 1020 -20 | loam query w.loam layer"), "none\n");
}

TEST(roads_paint_water_and_stamps_take_their_lists_and_names)
{
    start_level();
    succeeds("loam apply w.loam road --points '980,14,0 1020,14,0' --width 6 --painted --layer gravel");
    assert_near(height_at(1000, 1), 14, 1e-5);
    assert_string_equal(succeeds("echo 1000 1 | loam query w.loam layer"), "gravel\n");
    succeeds("loam apply w.loam water --rect 970,20,990,30 --level 12.5");
    assert_string_equal(succeeds("printf '980 25\\n1020 25\\n' | loam query w.loam water"), "2.5\n0\n");
    succeeds("loam set w.loam look.sea_level=11");
    assert_string_equal(succeeds("printf '980 25\\n1020 25\\n1000 0\\n' | loam query w.loam water"), "2.5\n1\n0\n");

    succeeds("printf 'ncols 3\\nnrows 3\\n0 0 0\\n0 1 0\\n0 0 0\\n' > bump.asc && "
             "loam apply w.loam stamp --file bump.asc --scale 5 --rect 1010,-30,1020,-20");
    assert_near(height_at(1015, -25), 15, 1e-5);
}

TEST(a_script_is_applied_all_or_not_at_all)
{
    start_level();
    const world_hash level = hash_of("w.loam");
    succeeds("echo '[{\"tool\": \"raise\", \"brush\": [1000, 0, 8], \"amount\": 2},"
             "{\"tool\": \"smooth\", \"rect\": [-9, -9, 9, 9], \"strength\": 0.5, \"local\": true}]' > good.json");
    says(1, "edit 2", "sed s/strength/strenght/ good.json > bad.json && loam apply w.loam --script bad.json");
    says(1, "line 1", "head -c 80 good.json | loam apply w.loam --script -");
    says(1, "absent.json", "loam apply w.loam --script absent.json");
    assert_string_equal(hash_of("w.loam").text, level.text);

    succeeds("loam apply w.loam raise --brush 1000,0,8 --amount 2 && loam apply w.loam smooth --rect 991,-9,1009,9 "
             "--strength 0.5");
    const world_hash by_flags = hash_of("w.loam");
    assert_string_not_equal(by_flags.text, level.text);
    for (int wide = 0; wide < 2; wide++) {
        start_level();
        succeeds("iconv -t %s good.json > saved.json && loam apply w.loam --script saved.json",
                 wide ? "UTF-16" : "UTF-8");
        assert_string_equal(hash_of("w.loam").text, by_flags.text);
    }
}

TEST(a_wrong_edit_is_named_and_changes_nothing)
{
    static const char *const cases[][2] = {
        {"", "TOOL"},
        {"rase", "did you mean 'raise'"},
        {"raise --amuont 1", "did you mean --amount"},
        {"raise --amount nan", "--amount must be"},
        {"raise --brush 1000,0", "--brush must be"},
        {"raise --brush 1000,0,-1", "radius"},
        {"raise --brush 0,0,5", "miss"},
        {"raise --brush 1000,0,5 --rect 0,0,1,1", "not both"},
        {"raise --script a.json", "either"},
        {"road --points 1000,0", "points"},
        {"paint --layer lava", "grass"},
    };
    start_level();
    const world_hash level = hash_of("w.loam");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        says(2, cases[i][1], "loam apply w.loam %s", cases[i][0]);
    }
    assert_string_equal(hash_of("w.loam").text, level.text);
    says(2, "endless", "loam generate e.loam --endless && loam apply e.loam raise");
}

TEST(set_takes_the_keys_that_info_shows_all_or_none)
{
    start_level();
    const world_hash level = hash_of("w.loam");
    succeeds("loam set w.loam name='Île = 1' position=-5,0,2 look.snow-height=80 water.deep_colour=navy");
    const cJSON *info = terrain_info("w.loam", 0);
    assert_string_equal(text_at(info, "name"), "Île = 1");
    assert_near(number_at(info, "bounds.min.0"), -37, 0);
    assert_near(number_at(info, "water.deep_colour.2"), 128 / 255.0, 1e-4);
    assert_holds(succeeds("loam info w.loam | tee before"), "look.snow_height=80\n");
    assert_string_equal(hash_of("w.loam").text, level.text);

    says(2, "did you mean 'look.sea_level'", "loam set w.loam name=other sea_level=3");
    says(2, "did you mean 'position'", "loam set w.loam name=other postion=1,2,3");
    says(2, "rotation must be", "loam set w.loam name=other rotation=0,nan,0");
    says(2, "KEY=VALUE", "loam set w.loam name other");
    succeeds("sed -n 's/^    \\([a-z]\\)/\\1/p' before | xargs -d '\\n' loam set w.loam && loam info w.loam | diff - "
             "before");
}

TEST(replace_and_splat_change_a_terrain_that_exists)
{
    start_level();
    succeeds("loam export w.loam level.r32 && loam apply w.loam paint --layer snow && loam apply w.loam raise && "
             "loam export w.loam snow.png --map layers --layers snow && loam import level.r32 w.loam --replace");
    assert_near(height_at(1000, 0), 10, 0);
    assert_string_equal(succeeds("echo 1000 0 | loam query w.loam layer"), "snow\n");
    succeeds("loam import snow.png w.loam --splat mud");
    assert_string_equal(succeeds("echo 1000 0 | loam query w.loam layer"), "mud\n");
    says(2, "--force", "loam import level.r32 w.loam --replace --force");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_list_the_help_and_the_reference_come_from_the_registry),
        cmocka_unit_test(a_brush_and_a_rectangle_have_their_full_effect_where_promised),
        cmocka_unit_test(roads_paint_water_and_stamps_take_their_lists_and_names),
        cmocka_unit_test(a_script_is_applied_all_or_not_at_all),
        cmocka_unit_test(a_wrong_edit_is_named_and_changes_nothing),
        cmocka_unit_test(set_takes_the_keys_that_info_shows_all_or_none),
        cmocka_unit_test(replace_and_splat_change_a_terrain_that_exists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
