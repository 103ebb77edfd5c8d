// Queries, scatter and loam_terrain_info, which renderers draw from, must agree on whether there is a sea.
#include "support/plain.h"
#include <loam/loam.h>

// Level ground 5 m under sea level, with rocks that may stand at any height.
static void check_sea(const char *setting, const char *rotation, loam_sea expected)
{
    loam_world *world = world_with_budget(0);
    plain_field field = plain_level(65, 65);
    const loam_terrain land = plain_add(world, &field);
    const char *const settings[][2] = {{"position", "0,-5,0"},
                                       {"rotation", rotation},
                                       {"water.sea", setting},
                                       {"scatter.mode", "on"},
                                       {"scatter.rocks.heights", "-100,100"},
                                       {"scatter.rocks.layer", "anywhere"},
                                       {"scatter.rocks.density", "5"},
                                       {"scatter.rocks.cover", "1"}};
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i++) {
        set_by_key(world, land, settings[i][0], settings[i][1]);
    }
    const loam_terrain_info info = info_of(world, land);
    const loam_vec3 middle = loam_to_world(&info.transform, (loam_vec3){32, 0, 32});
    const int64_t rocks = loam_scatter_list(world, land, LOAM_RULE_ROCKS, (loam_rect){{0, 0}, {64, 64}}, NULL, 0, NULL);
    assert_int_equal(info.sea, expected);
    assert_near(loam_water_depth_at(world, land, middle.x, middle.z), expected == LOAM_SEA_NONE ? 0 : -middle.y, 1e-9);
    require((rocks > 0) == (expected == LOAM_SEA_NONE));
    plain_free(&field);
    loam_world_destroy(world);
}

TEST(level_land_under_sea_level_has_a_sea_and_tilted_land_only_when_asked)
{
    check_sea("auto", "0,0,0", LOAM_SEA_HORIZON);
    check_sea("auto", "0,30,0", LOAM_SEA_HORIZON);
    check_sea("none", "0,0,0", LOAM_SEA_NONE);
    check_sea("edge", "0,0,0", LOAM_SEA_EDGE);
    check_sea("auto", "0.01,0,0", LOAM_SEA_NONE);
    check_sea("auto", "2,0,0", LOAM_SEA_NONE);
    check_sea("horizon", "2,0,0", LOAM_SEA_HORIZON);
}

TEST(a_volume_has_a_sea_only_when_asked)
{
    loam_world *world = world_with_budget(0);
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.shape = LOAM_VOXEL_SPHERE;
    const loam_terrain ball = loam_voxel_create(world, &desc, NULL);
    set_by_key(world, ball, "position", "0,-1000,0");
    require(info_of(world, ball).sea == LOAM_SEA_NONE && loam_water_depth_at(world, ball, 0, 0) == 0);
    set_by_key(world, ball, "water.sea", "horizon");
    assert_int_equal(info_of(world, ball).sea, LOAM_SEA_HORIZON);
    assert_near(loam_water_depth_at(world, ball, 0, 0), -loam_height_at(world, ball, 0, 0), 1e-9);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_land_under_sea_level_has_a_sea_and_tilted_land_only_when_asked),
        cmocka_unit_test(a_volume_has_a_sea_only_when_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
