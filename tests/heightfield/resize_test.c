// Resizing heightfields, and saving copies.
#include "support/check.h"

#include <loam/loam.h>

static loam_terrain make_island(loam_world *world)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){200, 150};
    desc.height = 40;
    const loam_terrain land = loam_generate(world, &desc, NULL);
    require(loam_apply_paint(world, land, loam_brush(-40, -20, 30), NULL, NULL));
    require(loam_apply_hole(world, land, loam_brush(-70, -50, 4), NULL, NULL));
    require(loam_apply_water(world, land, loam_brush(-20, -10, 20), NULL, NULL));
    return land;
}

static uint64_t hash_of(const loam_world *world, loam_terrain land)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    require(loam_terrain_get_info(world, land, &info, NULL));
    return info.hash;
}

TEST(resizing_keeps_every_channel_of_the_ground_that_remains_and_is_one_undo_step)
{
    static loam_layer_mix before[LOAM_CHANNEL_PAINT + 1][97 * 97], after[97 * 97];
    const loam_window kept = {0, 0, 97, 97};
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = make_island(world);
    const uint64_t hash = hash_of(world, land);
    for (loam_channel channel = 0; channel <= LOAM_CHANNEL_PAINT; channel++) {
        require(loam_read_samples(world, land, channel, 0, kept, before[channel], NULL));
    }
    const double height = loam_height_at(world, land, -30, -10), edge = loam_height_at(world, land, -30, 75);
    loam_error error;
    const loam_terrain resized =
        loam_heightfield_resize(world, land, (loam_extent){100, 300}, (loam_vec2){2, 1}, NULL, &error);
    assert_done(resized.id, &error);
    for (loam_channel channel = 0; channel <= LOAM_CHANNEL_PAINT; channel++) {
        memset(after, 0, sizeof after);
        require(loam_read_samples(world, resized, channel, 0, kept, after, NULL));
        assert_memory_equal(after, before[channel], sizeof after);
    }
    assert_near(loam_height_at(world, resized, -60, -10), height, 0);
    assert_near(loam_height_at(world, resized, -60, 200), edge, 0);
    require(!loam_terrain_exists(world, land) && loam_undo(world, NULL) && !loam_terrain_exists(world, resized));
    assert_int_equal(hash_of(world, land), hash);

    require(!loam_heightfield_resize(world, land, (loam_extent){1, 9}, (loam_vec2){1, 1}, NULL, &error).id);
    require(!loam_heightfield_resize(world, land, (loam_extent){9, 9}, (loam_vec2){NAN, 1}, NULL, &error).id);
    assert_int_equal(hash_of(world, land), hash);
    loam_world_destroy(world);
}

static uint64_t saved_hash(const char *name, loam_terrain land)
{
    require(loam_world_check(scratch_path(name).text, NULL, NULL));
    loam_world *world = loam_world_open(scratch_path(name).text, NULL, NULL);
    const uint64_t hash = hash_of(world, land);
    loam_world_destroy(world);
    return hash;
}

TEST(a_copy_is_whole_and_the_world_does_not_come_to_depend_on_it)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = make_island(world);
    const uint64_t first = hash_of(world, land);
    require(loam_world_save(world, scratch_path("home").text, NULL));
    for (int32_t i = 0; i < 2; i++) {
        require(loam_apply_raise(world, land, loam_brush(0, 0, 9), NULL, NULL));
        require(loam_world_save_copy(world, scratch_path("copy").text, NULL));
        assert_int_equal(saved_hash("copy", land), hash_of(world, land));
    }
    assert_int_equal(saved_hash("home", land), first);
    remove_tree(scratch_path("copy").text);
    require(loam_world_save(world, scratch_path("home").text, NULL));
    assert_int_equal(saved_hash("home", land), hash_of(world, land));
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resizing_keeps_every_channel_of_the_ground_that_remains_and_is_one_undo_step),
        cmocka_unit_test(a_copy_is_whole_and_the_world_does_not_come_to_depend_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
