// A brush with no y stands on the ground as the edits before it leave that.
#include "support/lands.h"

#include <stdio.h>

static const loam_terrain first = {1};

// Applies the edits as one batch, and one by one. The ground must come out the same; gives its height at the origin.
static double height_after(const land_recipe *land, const char *const *edits)
{
    loam_world *together = loam_world_create(NULL, NULL), *apart = loam_world_create(NULL, NULL);
    loam_error error;
    assert_done(add_land(together, land, &error) && add_land(apart, land, &error), &error);
    char all[1024] = "", one[256];
    for (; *edits; edits++) {
        snprintf(one, sizeof one, "[%s]", *edits);
        assert_done(run_script(apart, one, &error), &error);
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s%s", all[0] ? "," : "[", *edits,
                 edits[1] ? "" : "]");
    }
    assert_done(run_script(together, all, &error), &error);
    const loam_terrain rock = land->is_voxel ? first : info_of(apart, first).caves;
    assert_int_equal(info_of(together, rock).hash, info_of(apart, rock).hash);
    const double height = loam_height_at(together, first, 0, 0);
    loam_world_destroy(together);
    loam_world_destroy(apart);
    return height;
}

#define EDITS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define DAB(tool) "{\"tool\": \"" tool "\", \"brush\": [0, 0, 3]}"

TEST(dabs_pile_up_and_dig_down_in_a_volume)
{
    const land_recipe lands[] = {
        {"bounded", true, .settings = "{\"size\": [16, 48, 16]}", .density = "{\"type\": \"plane\"}"},
        {"endless", true, .settings = "{\"endless\": true}", .density = "{\"type\": \"plane\"}"},
    };
    for (int32_t i = 0; i < 2; i++) {
        assert_near(height_after(&lands[i], EDITS(DAB("build"), DAB("build"), DAB("build"))), 9, 0.01);
        assert_near(height_after(&lands[i], EDITS(DAB("dig"), DAB("dig"), DAB("dig"))), -9, 0.01);
    }
    const land_recipe empty = {"empty", true, .settings = "{\"endless\": true}",
                               .density = "{\"type\": \"sphere\", \"centre\": [50, 0, 0], \"radius\": 2}"};
    assert_near(height_after(&empty, EDITS("{\"tool\": \"build\", \"brush\": [0, 90, 0, 3]}", DAB("build"))), 96, 0.01);

    loam_world *world = loam_world_create(NULL, NULL);
    loam_error error;
    require(add_land(world, &empty, NULL) && !run_script(world, "[" DAB("dig") "]", &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "dig: there is no ground to put the brush on");
    loam_world_destroy(world);
}

TEST(excavating_follows_raised_ground_and_its_own_pit)
{
    const land_recipe level = {"level", .settings = "{\"shape\": \"flat\", \"size\": 32}"};
    const char *const lift = "{\"tool\": \"raise\", \"amount\": 20.25}";
    assert_near(height_after(&level, EDITS(lift, DAB("excavate"))), 17.25, 0.01);
    assert_near(height_after(&level, EDITS(lift, DAB("excavate"), DAB("excavate"))), 14.25, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dabs_pile_up_and_dig_down_in_a_volume),
        cmocka_unit_test(excavating_follows_raised_ground_and_its_own_pit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
