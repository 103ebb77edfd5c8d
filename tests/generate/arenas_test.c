#include "made.h"

#include "base/maths/maths.h"
#include "base/memory.h"

static void check_level(const made_land *land, loam_arena arena)
{
    uint64_t seed = 1;
    for (int i = 0; i < 100; i++) {
        const double angle = random_between(&seed, 0, 2 * PI), away = i % 2 ? arena.radius : i / 100.0 * arena.radius;
        const double x = arena.centre.x + away * cos(angle), z = arena.centre.z + away * sin(angle);
        assert_true(loam_height_at(land->world, land->terrain, x, z) == arena.centre.y);
        assert_true(loam_water_depth_at(land->world, land->terrain, x, z) == 0);
    }
}

static loam_generate_desc arena_land(loam_shape shape, double chance)
{
    loam_generate_desc desc = land_of(shape, 1024);
    desc.cell = 2;
    desc.arenas = chance;
    desc.arena_spacing = 150;
    desc.arena_radius = 15;
    desc.spawn = (loam_vec2){-100, 60};
    return desc;
}

TEST(arenas_are_level_and_dry_and_one_is_at_the_spawn)
{
    for (int trial = 0; trial < 6; trial++) {
        loam_generate_desc desc = arena_land((loam_shape)(trial % 5), 0.6);
        desc.wrap = trial % 3 == 1;
        desc.endless = trial % 3 == 2;
        made_land land = make_land(&desc);
        loam_arena arenas[100];
        const loam_rect area = {{-700, -500}, {500, 500}};
        const int32_t count = loam_arena_list(land.world, land.terrain, &area, arenas, COUNT_OF(arenas), NULL);
        assert_in_range(count, 5, 50);
        int at_spawn = 0;
        for (int32_t i = 0; i < count; i++) {
            check_level(&land, arenas[i]);
            assert_true(arenas[i].centre.y > 0 && arenas[i].centre.x >= -700 && arenas[i].centre.z <= 500);
            at_spawn += arenas[i].centre.x == -100 && arenas[i].centre.z == 60;
        }
        assert_int_equal(at_spawn, 1);
        free_land(&land);
    }
}

TEST(the_chance_sets_how_many_arenas_there_are_near_and_far)
{
    const double chances[] = {0, 0.25, 1};
    for (int trial = 0; trial < 6; trial++) {
        loam_generate_desc desc = arena_land(LOAM_SHAPE_FLAT, chances[trial / 2]);
        desc.endless = true;
        made_land land = make_land(&desc);
        const double corner = trial % 2 ? -1.5e9 : 1500;
        const loam_rect area = {{corner, corner}, {corner + 15000, corner + 15000}};
        assert_near(loam_arena_list(land.world, land.terrain, &area, NULL, 0, NULL), desc.arenas * 1e4,
                    desc.arenas * 600);
        free_land(&land);
    }
}

TEST(the_level_disc_blends_in_and_leaves_the_rest)
{
    for (int trial = 0; trial < 2; trial++) {
        loam_generate_desc desc = land_of(LOAM_SHAPE_HILLS, 400);
        desc.erosion = 0;
        made_land plain = make_land(&desc);
        desc.level_centre = (loam_vec2){50, -30};
        desc.level_radius = 40;
        desc.level_height = trial ? 12.25 : NAN;
        made_land land = make_land(&desc);
        const double level = trial ? 12.25 : height_of(&plain, 250, 170);
        check_level(&land, (loam_arena){.centre = {50, level, -30}, .radius = 40});
        for (int32_t i = 0; i < 399 * 399; i++) {
            const int32_t x = 1 + i % 399, z = 1 + i / 399;
            assert_true(hypot(x - 250, z - 170) < 120 || height_of(&land, x, z) == height_of(&plain, x, z));
            assert_near(bend_at(&land, x, z), 0, bend_at(&plain, x, z) + 0.5);
        }
        free_land(&plain);
        free_land(&land);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arenas_are_level_and_dry_and_one_is_at_the_spawn),
        cmocka_unit_test(the_chance_sets_how_many_arenas_there_are_near_and_far),
        cmocka_unit_test(the_level_disc_blends_in_and_leaves_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
