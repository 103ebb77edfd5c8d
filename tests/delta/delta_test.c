// Making and applying deltas between worlds that have the same base.
#include "support/plain.h"

static const loam_terrain first = {1};

static loam_world *open_shipped(void)
{
    const test_path path = scratch_path("shipped.loam");
    loam_world *world = loam_world_open(path.text, NULL, NULL);
    if (!world) {
        uint64_t seed = 5;
        plain_field field = plain_level(1100, 600);
        for (int32_t i = 0; i < 1100 * 600; i++) {
            field.heights[i] = (float)random_int(&seed, 0, 15);
        }
        world = world_with_budget(0);
        plain_add(world, &field);
        require(loam_world_save(world, path.text, NULL));
        loam_world_destroy(world);
        plain_free(&field);
        world = loam_world_open(path.text, NULL, NULL);
    }
    return world;
}

static loam_world *open_endless(void)
{
    loam_world *world = world_with_budget(0);
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    desc.erosion = 0;
    require(loam_generate(world, &desc, NULL).id);
    return world;
}

static void edit(loam_world *world, const char *tool, double x, double z)
{
    const loam_edit dab = loam_edit_of(first, tool, loam_brush(x, z, 9), NULL);
    require(loam_apply(world, &dab, NULL));
}

static loam_delta *delta_of(loam_world *world, uint64_t since, const loam_rect *area)
{
    loam_delta_desc desc = loam_delta_defaults();
    desc.since = since;
    desc.area = area;
    loam_error error = {0};
    loam_delta *delta = loam_delta_create(world, &desc, &error);
    assert_done(delta, &error);
    return delta;
}

// Sends one delta, and returns the `since` for the next.
static uint64_t send(loam_world *from, loam_world *to, uint64_t since, const loam_rect *area)
{
    loam_delta *delta = delta_of(from, since, area);
    loam_error error = {0};
    assert_done(loam_delta_apply(to, delta->bytes, delta->size, &error), &error);
    const uint64_t revision = delta->revision;
    loam_delta_destroy(delta);
    return revision;
}

static bool are_alike(const loam_world *a, const loam_world *b)
{
    return info_of(a, first).hash == info_of(b, first).hash;
}

TEST(two_save_slots_each_bring_back_their_own_game_and_read_no_other_ground)
{
    loam_world *games[2] = {open_shipped(), open_shipped()};
    edit(games[0], "raise", 30, 30);
    edit(games[0], "paint", 1000, 500);
    edit(games[0], "lower", 500, 30);
    require(loam_undo(games[0], NULL) && loam_terrain_rename(games[0], first, "home", NULL));
    edit(games[1], "hole", 64, 64);
    edit(games[1], "water", 30, 30);
    const loam_biome_region wood = loam_biome_region_of("forest", 5, 5, 20);
    require(loam_biome_add(games[1], first, &wood, NULL));
    loam_delta *slots[2] = {delta_of(games[0], 0, NULL), delta_of(games[1], 0, NULL)};
    require(slots[0]->chunks == 2 && slots[1]->chunks == 4 && slots[0]->size < 4000);

    for (int i = 0; i < 2; i++) {
        loam_world *loaded = open_shipped();
        require(loam_delta_apply(loaded, slots[i]->bytes, slots[i]->size, NULL) && are_alike(loaded, games[i]));
        // The delta holds the chunks that changed, and their former values.
        const loam_world_stats stats = loam_world_get_stats(loaded);
        require(stats.resident_chunks == 2 * slots[i]->chunks && stats.bytes_read < 16000 + 4000 * slots[i]->chunks);
        assert_int_equal(loam_terrain_find(loaded, "home").id, i == 0);
        assert_near(loam_biome_weight_at(loaded, first, "forest", 5, 5), i, 0);
        float coarse[2];
        require(loam_read_samples(loaded, first, LOAM_CHANNEL_HEIGHT, 4, (loam_window){2, 2, 1, 1}, &coarse[0], NULL));
        require(
            loam_read_samples(games[i], first, LOAM_CHANNEL_HEIGHT, 4, (loam_window){2, 2, 1, 1}, &coarse[1], NULL));
        require(coarse[0] == coarse[1]);

        // Saving the loaded game again gives the same slot, and the other slot takes its place.
        loam_delta *again = delta_of(loaded, 0, NULL);
        assert_int_equal(again->size, slots[i]->size);
        assert_memory_equal(again->bytes, slots[i]->bytes, again->size);
        loam_delta_destroy(again);
        require(loam_delta_apply(loaded, slots[1 - i]->bytes, slots[1 - i]->size, NULL) &&
                are_alike(loaded, games[1 - i]));
        assert_int_equal(loam_terrain_find(loaded, "home").id, i == 1);
        assert_near(loam_biome_weight_at(loaded, first, "forest", 5, 5), 1 - i, 0);
        loam_world_destroy(loaded);
    }
    for (int i = 0; i < 2; i++) {
        loam_delta_destroy(slots[i]);
        loam_world_destroy(games[i]);
    }
}

TEST(a_late_joiner_reaches_the_servers_hash_and_follows_edits_and_undos)
{
    for (int endless = 0; endless < 2; endless++) {
        loam_world *server = endless ? open_endless() : open_shipped();
        loam_world *player = endless ? open_endless() : open_shipped();
        edit(server, "raise", 100, 100);
        edit(server, "raise", 900, 500);
        require(loam_world_save(server, scratch_path("autosave.loam").text, NULL));

        send(server, player, 0, &(loam_rect){{0, 0}, {200, 200}});
        require(loam_world_get_stats(player).resident_chunks == 2 && !are_alike(server, player));
        uint64_t seen = send(server, player, 0, NULL);
        require(are_alike(server, player));

        edit(server, "lower", 512, 256);
        loam_delta *recent = delta_of(server, seen, NULL);
        assert_int_equal(recent->chunks, 4);
        loam_delta_destroy(recent);
        seen = send(server, player, seen, NULL);
        require(are_alike(server, player) && loam_undo(server, NULL) && loam_undo(server, NULL));
        send(server, player, seen, NULL);
        require(are_alike(server, player));
        assert_near(loam_height_at(player, first, 900, 500), loam_height_at(server, first, 900, 500), 0);
        require(loam_world_save(player, scratch_path("player.loam").text, NULL));
        require(loam_world_check(scratch_path("player.loam").text, NULL, NULL));
        loam_world_destroy(server);
        loam_world_destroy(player);
    }
}

TEST(a_delta_that_follows_a_missed_one_is_refused)
{
    loam_world *server = open_shipped();
    loam_world *player = open_shipped();
    edit(server, "raise", 64, 30);
    const uint64_t missed = loam_world_get_stats(server).revision;
    edit(server, "raise", 90, 30);
    const loam_biome_region wood = loam_biome_region_of("forest", 0, 0, 5);
    assert_int_equal(loam_biome_add(server, first, &wood, NULL), 1);
    loam_delta *second = delta_of(server, missed, NULL);
    loam_error error = {0};
    require(!loam_delta_apply(player, second->bytes, second->size, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "missed a delta");
    loam_delta_destroy(second);

    // Only a delta that is applied uses up the ids of its biome regions.
    assert_int_equal(loam_biome_add(player, first, &wood, NULL), 1);
    assert_int_equal(loam_biome_add(server, first, &wood, NULL), 2);
    loam_delta *whole = delta_of(server, 0, NULL);
    require(loam_delta_apply(player, whole->bytes, whole->size, NULL));
    assert_int_equal(loam_biome_add(player, first, &wood, NULL), 3);
    loam_delta_destroy(whole);
    loam_world_destroy(server);
    loam_world_destroy(player);
}

TEST(a_save_game_crosses_between_a_generated_folder_and_the_same_land_made_on_demand)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){300, 300};
    const test_path path = scratch_path("level.loam");
    loam_world *lazy = loam_world_open_generated(path.text, &desc, NULL, NULL, NULL);
    require(loam_generate_folder(path.text, &desc, NULL, NULL, NULL));
    loam_world *stored = loam_world_open_generated(path.text, &desc, NULL, NULL, NULL);
    edit(lazy, "raise", 0, 0);
    send(lazy, stored, 0, NULL);
    edit(stored, "lower", 100, 100);
    send(stored, lazy, 0, NULL);
    assert_near(loam_height_at(lazy, first, 0, 0), loam_height_at(stored, first, 0, 0), 0);
    assert_near(loam_height_at(lazy, first, 100, 100), loam_height_at(stored, first, 100, 100), 0);
    loam_world_destroy(lazy);
    loam_world_destroy(stored);
}

TEST(a_delta_of_another_base_or_with_any_damage_is_refused)
{
    loam_world *game = open_shipped();
    loam_world *other = open_endless();
    edit(game, "flatten", 30, 30);
    loam_delta *delta = delta_of(game, 0, NULL);
    loam_error error = {0};
    require(!loam_delta_apply(other, delta->bytes, delta->size, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "another world");
    loam_world_destroy(other);

    other = open_shipped();
    uint8_t *bytes = delta->bytes;
    for (size_t i = 0; i < delta->size; i++) {
        require(!loam_delta_apply(other, bytes, i, &error) && error.code == LOAM_ERROR_DAMAGED);
        bytes[i] ^= 1;
        require(!loam_delta_apply(other, bytes, delta->size, &error) && error.code == LOAM_ERROR_DAMAGED);
        bytes[i] ^= 1;
    }
    assert_int_equal(loam_world_get_stats(other).revision, 0);
    loam_delta_destroy(delta);
    loam_world_destroy(other);
    loam_world_destroy(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_save_slots_each_bring_back_their_own_game_and_read_no_other_ground),
        cmocka_unit_test(a_late_joiner_reaches_the_servers_hash_and_follows_edits_and_undos),
        cmocka_unit_test(a_delta_that_follows_a_missed_one_is_refused),
        cmocka_unit_test(a_save_game_crosses_between_a_generated_folder_and_the_same_land_made_on_demand),
        cmocka_unit_test(a_delta_of_another_base_or_with_any_damage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
