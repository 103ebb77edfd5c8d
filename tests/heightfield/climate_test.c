// The vegetation and ground cover that the generator gives each shape.
#include <loam/loam.h>

#include "support/check.h"

static loam_terrain generate(loam_world *world, loam_shape shape, const loam_properties *properties)
{
    loam_error error;
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = shape;
    desc.size = (loam_vec2){1024, 1024};
    desc.cell = 8;
    desc.properties = properties;
    const loam_terrain land = loam_generate(world, &desc, &error);
    assert_done(land.id != 0, &error);
    return land;
}

static int64_t count_of(const loam_world *world, loam_terrain land, int32_t rule)
{
    return loam_scatter_list(world, land, rule, (loam_rect){{-300, -300}, {300, 300}}, NULL, 0, NULL);
}

TEST(each_shape_has_the_woods_that_suit_it)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain dunes = generate(world, LOAM_SHAPE_DUNES, NULL);
    assert_int_equal(count_of(world, dunes, 0) + count_of(world, dunes, 1), 0);
    require(count_of(world, dunes, 2) > 0);
    const int64_t conifers = count_of(world, generate(world, LOAM_SHAPE_MOUNTAINS, NULL), 0);
    require(conifers > 4 * count_of(world, generate(world, LOAM_SHAPE_PLATEAU, NULL), 0));

    static loam_instance trees[20000];
    const loam_terrain island = generate(world, LOAM_SHAPE_ISLAND, NULL);
    const int64_t count =
        loam_scatter_list(world, island, 0, (loam_rect){{-512, -512}, {512, 512}}, trees, 20000, NULL);
    assert_in_range(count, 100, 20000);
    const loam_generate_desc usual = loam_generate_defaults();
    for (int64_t i = 0; i < count; i++) {
        require(trees[i].position.y <= usual.base + 0.5 * usual.height);
    }
    loam_world_destroy(world);
}

TEST(the_callers_own_properties_win_over_the_shapes)
{
    loam_world *world = loam_world_create(NULL, NULL);
    loam_properties properties = loam_properties_defaults();
    properties.scatter.rules[2].density = 0;
    properties.light.clouds = 0.9;
    const loam_terrain dunes = generate(world, LOAM_SHAPE_DUNES, &properties);
    require(loam_terrain_get_properties(world, dunes, &properties, NULL));
    assert_near(properties.light.clouds, 0.9, 0);
    assert_int_equal(count_of(world, dunes, 2), 0);
    assert_int_equal(loam_layer_at(world, dunes, 0, 0), LOAM_LAYER_SAND);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_has_the_woods_that_suit_it),
        cmocka_unit_test(the_callers_own_properties_win_over_the_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
