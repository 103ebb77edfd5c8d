// Voxel terrain and caves from the command line.
#include "cli/shell.h"

#include <stdlib.h>

// How far a ray goes, or NaN.
static double reach(const char *world, const char *ray)
{
    const char *answer = succeeds("echo %s | loam query %s ray", ray, world);
    return strcmp(answer, "none\n") == 0 ? NAN : strtod(answer, NULL);
}

TEST(a_described_volume_is_made_dug_and_built_on)
{
    succeeds("echo '{\"type\": \"sphere\", \"radius\": 20}' > ball.json && "
             "loam generate ball.loam --kind voxel --size 64x64x64 --density ball.json");
    assert_string_equal(text_at(terrain_info("ball.loam", 0), "kind"), "voxel");
    assert_near(reach("ball.loam", "0 30 0 0 -1 0"), 10, 0.1);
    succeeds("loam apply ball.loam dig --brush 0,20,0,6");
    assert_near(reach("ball.loam", "0 30 0 0 -1 0"), 16, 0.1);
    succeeds("loam apply ball.loam build --box 18,-3,-3,28.5,3,3 && loam check ball.loam");
    assert_near(reach("ball.loam", "40 0 0 -1 0 0"), 11.5, 0.1);

    const world_hash built = hash_of("ball.loam");
    says(2, "does not work on a voxel terrain", "loam apply ball.loam raise --brush 0,0,5");
    says(1, "'sphere'",
         "echo '{\"type\": \"spere\"}' > bad.json && "
         "loam generate ball.loam --force --kind voxel --density bad.json");
    assert_string_equal(hash_of("ball.loam").text, built.text);
}

TEST(caves_never_make_a_terrain_flag_necessary)
{
    succeeds("loam generate hill.loam --shape flat --base 10 --size 600 --cell 30 && "
             "loam apply hill.loam excavate --brush 5,8,5,4 && loam apply hill.loam excavate --brush 5,3,5,4");
    assert_string_equal(text_at(terrain_info("hill.loam", 0), "kind"), "heightfield");
    assert_string_equal(text_at(terrain_info("hill.loam", 1), "kind"), "voxel");
    assert_near(reach("hill.loam", "5 20 5 0 -1 0"), 21, 0.1);
    assert_near(reach("hill.loam", "5 3 5 1 0 0"), 4, 0.1);
    succeeds("loam apply hill.loam flatten --brush 5,0,5,4 --feather 0 --height 1");
    assert_near(reach("hill.loam", "5 20 5 0 -1 0"), 19, 0.3);
    says(2, "excavate", "loam apply hill.loam build --brush 5,20,5,4");
    succeeds("loam set hill.loam position=100,0,0 && loam apply hill.loam lower --amount 1 && "
             "loam export hill.loam hill.obj && loam check hill.loam");
    assert_near(reach("hill.loam", "105 3 5 1 0 0"), 4, 0.1);
    assert_near(reach("hill.loam", "115 20 5 0 -1 0"), 11, 0.01);
}

TEST(endless_voxels_are_exported_at_any_height)
{
    succeeds("echo '{\"type\": \"plane\", \"centre\": [0, 100.5, 0]}' > high.json && "
             "loam generate high.loam --kind voxel --endless --density high.json && "
             "loam export high.loam high.obj --rect 0,0,16,16");
    assert_string_equal(succeeds("grep -c '^f ' high.obj"), "512\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_described_volume_is_made_dug_and_built_on),
        cmocka_unit_test(caves_never_make_a_terrain_flag_necessary),
        cmocka_unit_test(endless_voxels_are_exported_at_any_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
