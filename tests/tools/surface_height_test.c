// A brush with no y is put on the topmost surface, as the edits before it leave that surface.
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

TEST(a_local_brush_finds_the_ground_of_a_tilted_terrain)
{
    const land_recipe level = {"level", .settings = "{\"shape\": \"flat\", \"size\": 32}"};
    loam_world *world = loam_world_create(NULL, NULL);
    loam_error error;
    assert_done(add_land(world, &level, &error) &&
                    run_script(world, "[{\"tool\": \"raise\", \"amount\": 200}]", &error),
                &error);
    set_by_key(world, first, "rotation", "10,0,0");
    const loam_transform transform = info_of(world, first).transform;
    const loam_vec3 under = loam_to_world(&transform, (loam_vec3){0, 197, 0});
    require(loam_density_at(world, first, under) < 0);
    loam_batch *batch = loam_batch_create(world, NULL);
    assert_done(loam_batch_add_json(batch, first, true, "[{\"tool\": \"excavate\", \"brush\": [0, 0, 4]}]", &error) &&
                    loam_batch_apply(batch, &error),
                &error);
    require(loam_density_at(world, first, under) > 0);
    const loam_rect bounds = loam_batch_get_reach(batch).bounds;
    require(bounds.min.z < under.z - 4 && bounds.max.z > under.z + 4);
    loam_batch_destroy(batch);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dabs_pile_up_and_dig_down_in_a_volume),
        cmocka_unit_test(excavating_follows_raised_ground_and_its_own_pit),
        cmocka_unit_test(a_local_brush_finds_the_ground_of_a_tilted_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
