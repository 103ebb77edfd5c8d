// Save games: what a delta holds, how large it is, and how it loads on a later version of its world.
#include "support/edits.h"
#include "support/lands.h"

#include <stdio.h>

static const loam_terrain first = {1};

static loam_terrain generate_hills(loam_world *world, uint32_t seed, double size)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_HILLS;
    desc.size = (loam_vec2){size, size};
    desc.height = 40;
    desc.seed = seed;
    const loam_terrain land = loam_generate(world, &desc, NULL);
    require(land.id);
    return land;
}

// Generated, and then worked on by a designer.
static int ship(void **state)
{
    (void)state;
    loam_world *world = world_with_budget(0);
    generate_hills(world, 3, 1024);
    edit(world, "'tool': 'flatten', 'rect': [-40, -40, 40, 40], 'height': 30");
    edit(world, "'tool': 'biome', 'name': 'lake', 'brush': [300, 300, 20]");
    save_world(world, "shipped");
    loam_world_destroy(world);
    return 0;
}

// Saves a world as the next version, and opens that.
static loam_world *publish(loam_world *patched)
{
    static int count;
    char name[32];
    snprintf(name, sizeof name, "patch%d", ++count);
    save_world(patched, name);
    loam_world_destroy(patched);
    return open_world(name);
}

static loam_delta *save_game(loam_world *played)
{
    loam_delta *delta = delta_since(played, 0);
    loam_world_destroy(played);
    return delta;
}

static loam_merge *load(loam_world *world, loam_delta *delta)
{
    loam_error error = {0};
    loam_merge *merge = loam_delta_merge(world, delta->bytes, delta->size, &error);
    assert_done(merge, &error);
    loam_delta_destroy(delta);
    return merge;
}

static void load_without_conflict(loam_world *world, loam_delta *delta)
{
    loam_merge *merge = load(world, delta);
    require(merge->conflict_count == 0 && merge->new_id_count == 0);
    loam_merge_destroy(merge);
}

static loam_properties properties_of(const loam_world *world, loam_terrain land)
{
    loam_properties properties = loam_properties_defaults();
    require(loam_terrain_get_properties(world, land, &properties, NULL));
    return properties;
}

static loam_terrain add_plain(loam_world *world, int32_t side, float height)
{
    plain_field field = plain_level(side, side);
    *plain_at(&field, 1, 1) = height;
    const loam_terrain land = plain_add(world, &field);
    plain_free(&field);
    return land;
}

TEST(craters_cost_little_in_a_save_game_and_in_an_update)
{
    loam_world *world = open_world("shipped");
    uint64_t seed = 1, since = 0;
    for (int i = 0; i < 200; i++) {
        // The first lies where four chunks meet.
        edit(world, "'tool': 'lower', 'brush': [%g, %g, 2], 'amount': 1.5",
             i ? random_between(&seed, -500, 500) : 128.2, i ? random_between(&seed, -500, 500) : 64.1);
        loam_delta *delta = delta_since(world, since);
        assert_in_range(delta->size, 1, 600);
        since = delta->revision;
        loam_delta_destroy(delta);
    }
    loam_delta *all = delta_since(world, 0), *update = delta_since(world, 1);
    assert_in_range(all->size, 1, 30000);
    assert_in_range(update->size, 1, 30000);
    loam_delta_destroy(all);
    loam_delta_destroy(update);

    // So does one more in a chunk that is full of them.
    for (int i = 0; i < 100; i++) {
        edit(world, "'tool': 'lower', 'brush': [%g, %g, 2]", random_between(&seed, 70, 120),
             random_between(&seed, 70, 120));
    }
    loam_delta *before = delta_since(world, since);
    edit(world, "'tool': 'lower', 'brush': [90, 90, 2]");
    loam_delta *last = delta_since(world, before->revision);
    assert_in_range(last->size, 1, 600);
    loam_delta_destroy(before);
    loam_delta_destroy(last);
    loam_world_destroy(world);
}

static void add_everything(loam_world *world)
{
    loam_error error = {0};
    edit(world, "'tool': 'lower', 'brush': [500, 500, 30], 'amount': 3");
    const loam_terrain drawn = add_plain(world, 70, 9);
    require(loam_apply_raise(world, drawn, loam_brush(9, 9, 5), NULL, NULL));
    require(loam_terrain_remove(world, add_plain(world, 5, 1), NULL));
    for (const land_recipe *land = small_lands; land->name; land++) {
        loam_terrain all[16];
        assert_done(add_land(world, land, &error), &error);
        const loam_terrain added = all[loam_terrain_list(world, all, 16) - 1];
        assert_done(!land->edits || try_edits(world, added, land->edits, &error), &error);
    }
    const loam_terrain grown =
        loam_heightfield_resize(world, first, (loam_extent){1100, 900}, (loam_vec2){1, 1}, NULL, &error);
    assert_done(grown.id &&
                    loam_heightfield_resize(world, drawn, (loam_extent){40, 90}, (loam_vec2){2, 1}, NULL, &error).id,
                &error);
    require(loam_apply_raise(world, grown, loam_brush(560, 0, 9), NULL, NULL));
    set_by_key(world, grown, "materials.rock.texture", small_picture().text);
}

TEST(added_removed_and_resized_terrains_load_and_the_receiver_can_save)
{
    loam_world *game = open_world("shipped"), *loaded = open_world("shipped");
    add_everything(game);
    for (int times = 0; times < 2; times++) {
        send_changes(game, loaded, 0);
        require(world_print(loaded) == world_print(game));
    }
    loam_delta *delta = delta_since(game, 0), *again = delta_since(loaded, 0);
    assert_in_range(delta->size, 1, 100000);
    assert_int_equal(again->size, delta->size);
    loaded = publish(loaded);
    require(world_print(loaded) == world_print(game));
    char picture[8] = "";
    loam_terrain all[16];
    const int32_t count = loam_terrain_list(loaded, all, 16);
    require(loam_asset_read(loaded, properties_of(loaded, all[count - 2]).materials[LOAM_LAYER_ROCK].texture, picture,
                            7, NULL) > 0);
    assert_string_equal(picture, SMALL_PICTURE);

    // A world that holds the changes already is left as it is, and an empty save game brings back the shipped one.
    apply_delta_to(loaded, delta);
    require(world_print(loaded) == world_print(game));
    loam_world *fresh = open_world("shipped"), *player = open_world("shipped");
    apply_delta_to(player, again);
    send_changes(fresh, player, 0);
    require(world_print(player) == world_print(fresh));
    loam_delta_destroy(delta);
    loam_delta_destroy(again);
    loam_world *const worlds[] = {game, loaded, fresh, player};
    for (int i = 0; i < 4; i++) {
        loam_world_destroy(worlds[i]);
    }
}

TEST(what_only_one_side_changed_is_kept)
{
    loam_world *patch = open_world("shipped"), *game = open_world("shipped"), *both = open_world("shipped");
    for (int i = 0; i < 2; i++) {
        edit(i ? both : patch, "'tool': 'raise', 'brush': [-480, -480, 9]");
        edit(i ? both : patch, "'tool': 'raise', 'brush': [30, 10, 4]");
        set_by_key(i ? both : patch, first, "grass.height", "0.9");
        require(loam_biome_remove(i ? both : patch, first, 1, NULL));
        edit(i ? both : game, "'tool': 'lower', 'brush': [10, 10, 4]");
        edit(i ? both : game, "'tool': 'paint', 'layer': 'mud', 'brush': [30, 10, 4]");
        edit(i ? both : game, "'tool': 'excavate', 'brush': [-20, 29, -20, 4]");
        set_by_key(i ? both : game, first, "look.dirt", "0.9");
        require(loam_terrain_move(i ? both : patch, first, (loam_vec3){i ? 0 : 7, 0, 0}, NULL));
    }
    require(loam_terrain_move(both, first, (loam_vec3){7, 0, 0}, NULL));
    patch = publish(patch);
    load_without_conflict(patch, save_game(game));
    require(world_print(patch) == world_print(both));

    // The player saves again, and that loads on the next version too.
    loam_world *next = open_world("shipped");
    edit(next, "'tool': 'raise', 'brush': [400, -480, 9]");
    next = publish(next);
    load_without_conflict(next, save_game(patch));
    assert_near(loam_height_at(next, first, 10, 10), 29, 0);
    assert_near(loam_height_at(next, first, 30, 10), 30, 0);
    loam_world_destroy(next);
    loam_world_destroy(both);
}

TEST(a_crater_stays_a_crater_on_a_raised_hill_and_the_call_says_where)
{
    loam_world *patch = open_world("shipped"), *game = open_world("shipped");
    edit(patch, "'tool': 'raise', 'rect': [-30, -30, 30, 30], 'amount': 10");
    edit(patch, "'tool': 'paint', 'layer': 'snow', 'rect': [5, 5, 15, 15]");
    set_by_key(patch, first, "look.dirt", "0.1");
    edit(game, "'tool': 'lower', 'brush': [10, 10, 3], 'amount': 2");
    edit(game, "'tool': 'paint', 'layer': 'mud', 'rect': [9, 9, 11, 11]");
    edit(game, "'tool': 'raise', 'rect': [-2, -22, 2, -18], 'amount': 10");
    set_by_key(game, first, "look.dirt", "0.9");
    float played[81], merged[81];
    require(loam_read_heights(game, first, (loam_window){518, 518, 9, 9}, played, NULL));
    patch = publish(patch);
    loam_merge *merge = load(patch, save_game(game));
    require(loam_read_heights(patch, first, (loam_window){518, 518, 9, 9}, merged, NULL));
    for (int i = 0; i < 81; i++) {
        assert_near(merged[i], played[i] + 10, 1e-5);
    }
    assert_near(loam_height_at(patch, first, 10, 10), 38, 0);
    assert_near(loam_height_at(patch, first, 0, -20), 50, 0);
    require(loam_layer_at(patch, first, 10, 10) == LOAM_LAYER_MUD &&
            loam_layer_at(patch, first, 6, 6) == LOAM_LAYER_SNOW);
    assert_near(properties_of(patch, first).look.dirt, 0.9, 0);

    assert_int_equal(merge->conflict_count, 5);
    assert_string_equal(merge->conflicts[0].what, "look.dirt");
    const loam_conflict crater = merge->conflicts[3], paint = merge->conflicts[4];
    require(strcmp(crater.what, "height") == 0 && crater.outcome == LOAM_CONFLICT_ADDED && crater.samples == 25);
    require(crater.bounds.min.x == 8 && crater.bounds.max.z == 12 && crater.terrain.id == 1);
    require(strcmp(paint.what, "paint") == 0 && paint.outcome == LOAM_CONFLICT_REPLACED && paint.samples == 9);
    loam_merge_destroy(merge);
    loam_world_destroy(patch);
}

TEST(ids_that_both_sides_gave_out_are_mapped_anew)
{
    loam_world *patch = open_world("shipped"), *game = open_world("shipped");
    add_plain(patch, 9, 5);
    edit(patch, "'tool': 'biome', 'name': 'hills', 'brush': [0, 0, 5]");
    add_plain(game, 9, 7);
    edit(game, "'tool': 'biome', 'name': 'forest', 'brush': [9, 9, 5]");
    patch = publish(patch);
    loam_delta *delta = save_game(game);
    apply_delta_to(patch, delta);
    loam_merge *merge = load(patch, delta);
    assert_int_equal(merge->new_id_count, 2);
    require(merge->new_ids[0].terrain.id == 1 && merge->new_ids[0].sent == 2 && merge->new_ids[0].given > 2);
    require(merge->new_ids[1].terrain.id == 0 && merge->new_ids[1].sent == 2 && merge->new_ids[1].given == 3);
    require(loam_height_at(patch, (loam_terrain){2}, 1, 1) == 5 && loam_height_at(patch, (loam_terrain){3}, 1, 1) == 7);
    require(loam_terrain_list(patch, NULL, 0) == 3 && loam_biome_list(patch, first, NULL, 0, NULL) == 3);
    require(loam_biome_weight_at(patch, first, "hills", 0, 0) == 1 &&
            loam_biome_weight_at(patch, first, "forest", 9, 9) == 1);
    loam_merge_destroy(merge);
    loam_world_destroy(patch);
}

TEST(caves_that_both_sides_dug_are_joined_whatever_their_voxels)
{
    for (int is_finer = 0; is_finer < 2; is_finer++) {
        loam_world *patch = open_world("shipped"), *game = open_world("shipped");
        edit(patch, "'tool': 'excavate', 'box': [-20, 18, -2, 20, 22, 2], 'cell': %g", is_finer ? 0.25 : 0.5);
        edit(game, "'tool': 'excavate', 'box': [-2, 18, -20, 2, 22, 20]");
        edit(game, "'tool': 'excavate', 'box': [-2, 18, 16, 2, 32, 20]");
        patch = publish(patch);
        loam_merge_destroy(load(patch, save_game(game)));
        require(loam_can_see(patch, first, (loam_vec3){-19, 20, 0}, (loam_vec3){19, 20, 0}));
        require(loam_can_see(patch, first, (loam_vec3){0, 20, -19}, (loam_vec3){0, 20, 19}));
        require(loam_can_see(patch, first, (loam_vec3){0, 20, 18}, (loam_vec3){0, 40, 18}));
        assert_near(loam_cast_ray(patch, first, (loam_ray){{0, 20, -10}, {1, 0, 0}, 9}).distance, 2, 0.05);
        loam_world_destroy(patch);
    }
}

TEST(a_resize_on_either_side_keeps_the_other_sides_edits)
{
    for (int by_player = 0; by_player < 2; by_player++) {
        loam_world *patch = open_world("shipped"), *game = open_world("shipped");
        loam_world *resizer = by_player ? game : patch, *digger = by_player ? patch : game;
        require(loam_heightfield_resize(resizer, first, (loam_extent){1200, 900}, (loam_vec2){1, 1}, NULL, NULL).id);
        edit(digger, "'tool': 'lower', 'brush': [512, 0, 5], 'amount': 4");
        edit(digger, "'tool': 'lower', 'brush': [0, 500, 5], 'amount': 4");
        const double floor = loam_height_at(digger, first, 512, 0);
        patch = publish(patch);
        loam_merge *merge = load(patch, save_game(game));
        // The player's second crater lies on ground that the patch has cut off.
        require(by_player ? merge->conflict_count == 0
                          : merge->conflicts[merge->conflict_count - 1].outcome == LOAM_CONFLICT_DROPPED);
        assert_near(loam_height_at(patch, LOAM_WHOLE_WORLD, 512 - 1e-9, 0), floor, 1e-6);
        assert_near(loam_height_at(patch, LOAM_WHOLE_WORLD, 512 + 1e-9, 0), floor, 1e-6);
        loam_merge_destroy(merge);
        loam_world_destroy(patch);
    }
}

TEST(a_level_that_is_built_in_code_can_be_patched_too)
{
    loam_world *versions[2];
    for (int i = 0; i < 2; i++) {
        versions[i] = world_with_budget(0);
        generate_hills(versions[i], 3, 256);
        edit(versions[i], "'tool': 'flatten', 'rect': [-9, -9, 9, 9], 'height': %d", 20 + i);
        edit(versions[i], "'tool': 'raise', 'brush': [%d, 90, 9]", i ? 90 : -90);
    }
    require(loam_delta_set_base(versions[0], NULL));
    edit(versions[0], "'tool': 'lower', 'brush': [0, 0, 2]");
    loam_delta *delta = save_game(versions[0]);
    assert_in_range(delta->size, 1, 600);
    assert_refused(versions[1], delta, "loam_delta_set_base");
    require(loam_delta_set_base(versions[1], NULL));
    loam_merge_destroy(load(versions[1], delta));
    assert_near(loam_height_at(versions[1], first, 0, 0), 20, 0);
    loam_world_destroy(versions[1]);
}

TEST(another_world_and_an_earlier_version_are_refused)
{
    loam_world *other = world_with_budget(0), *earlier = open_world("shipped"), *game = open_world("shipped");
    generate_hills(other, 4, 1024);
    edit(game, "'tool': 'raise', 'brush': [0, 0, 9]");
    game = publish(game);
    edit(game, "'tool': 'lower', 'brush': [90, 0, 9]");
    loam_delta *delta = save_game(game);
    assert_refused(other, delta, "another world");
    assert_refused(earlier, delta, "later version");
    loam_delta_destroy(delta);
    loam_world_destroy(other);
    loam_world_destroy(earlier);
}

TEST(changes_are_not_added_twice_to_a_world_that_was_saved_in_mid_play)
{
    loam_world *game = open_world("shipped");
    edit(game, "'tool': 'lower', 'brush': [0, 0, 9]");
    add_plain(game, 9, 5);
    require(loam_world_save_copy(game, scratch_path("midway").text, NULL));
    edit(game, "'tool': 'lower', 'brush': [3, 0, 9]");
    require(loam_apply_raise(game, (loam_terrain){2}, loam_brush(4, 4, 3), NULL, NULL));
    loam_world *midway = open_world("midway");
    send_changes(game, midway, 0);
    require(world_print(midway) == world_print(game));
    loam_world_destroy(midway);
    loam_world_destroy(game);
}

TEST(a_client_that_saved_its_world_gets_no_change_twice)
{
    loam_world *server = open_world("shipped"), *client = open_world("shipped");
    const uint64_t since = send_changes(server, client, 0);
    edit(server, "'tool': 'lower', 'brush': [0, 0, 9]");
    edit(server, "'tool': 'lower', 'brush': [2, 0, 9]");
    send_changes(server, client, since);
    client = publish(client);
    edit(server, "'tool': 'lower', 'brush': [4, 0, 9]");
    send_changes(server, client, 0);
    require(world_print(client) == world_print(server));
    loam_world_destroy(client);
    loam_world_destroy(server);
}

TEST(a_player_may_take_back_what_a_patch_has_made)
{
    loam_world *patch = open_world("shipped");
    add_plain(patch, 9, 5);
    save_world(patch, "with_pad");
    loam_world_destroy(patch);
    loam_world *game = open_world("with_pad"), *same = open_world("with_pad"), *next = open_world("with_pad");
    edit(next, "'tool': 'raise', 'rect': [0, 0, 9, 9]");
    next = publish(next);
    require(loam_terrain_remove(game, (loam_terrain){2}, NULL));
    loam_delta *delta = save_game(game);
    apply_delta_to(same, delta);
    load_without_conflict(next, delta);
    require(loam_terrain_list(same, NULL, 0) == 1 && loam_terrain_list(next, NULL, 0) == 1);
    assert_near(loam_height_at(next, first, 5, 5), 31, 0);
    loam_world_destroy(same);
    loam_world_destroy(next);
}

TEST(a_patch_and_a_player_may_begin_with_the_same_edit)
{
    loam_world *patch = open_world("shipped"), *game = open_world("shipped");
    for (int i = 0; i < 2; i++) {
        add_plain(i ? game : patch, 9, 5);
        edit(i ? game : patch, "'tool': 'raise', 'rect': [%d, 0, %d, 4]", 10 * i, 10 * i + 4);
    }
    require(loam_world_save_copy(game, scratch_path("played").text, NULL));
    patch = publish(patch);
    loam_merge_destroy(load(patch, save_game(game)));
    require(loam_height_at(patch, first, 2, 2) == 31 && loam_height_at(patch, first, 12, 2) == 31);
    require(loam_terrain_list(patch, NULL, 0) == 3);
    loam_world_destroy(patch);
}

TEST(terrains_that_were_made_alike_are_told_apart_by_name_or_place)
{
    for (int is_named = 0; is_named < 2; is_named++) {
        // The second version builds one more before them.
        loam_world *versions[2];
        loam_terrain pads[2][3];
        for (int i = 0; i < 2; i++) {
            versions[i] = world_with_budget(0);
            for (int pad = 1 - i; pad < 3; pad++) {
                pads[i][pad] = add_plain(versions[i], 33, 0);
                set_by_key(versions[i], pads[i][pad], "name", is_named ? (const char *[]){"New", "A", "B"}[pad] : "");
                require(
                    loam_terrain_move(versions[i], pads[i][pad], (loam_vec3){100 * pad + is_named * i, 0, 0}, NULL));
            }
            require(loam_delta_set_base(versions[i], NULL));
        }
        require(loam_apply_lower(versions[0], pads[0][2], loam_whole(), NULL, NULL));
        loam_merge_destroy(load(versions[1], save_game(versions[0])));
        for (int pad = 0; pad < 3; pad++) {
            assert_near(loam_height_at(versions[1], pads[1][pad], 100 * pad + 9, 9), pad == 2 ? -1 : 0, 0);
        }
        loam_world_destroy(versions[1]);
    }
}

TEST(levels_with_only_a_pad_in_common_are_different_worlds)
{
    loam_world *levels[2];
    for (uint32_t i = 0; i < 2; i++) {
        levels[i] = world_with_budget(0);
        generate_hills(levels[i], 3 + i, 256);
        add_plain(levels[i], 17, 0);
        require(loam_delta_set_base(levels[i], NULL));
    }
    edit(levels[0], "'tool': 'lower', 'brush': [0, 0, 2]");
    loam_delta *delta = save_game(levels[0]);
    assert_refused(levels[1], delta, "another world");
    loam_delta_destroy(delta);
    loam_world_destroy(levels[1]);
}

TEST(a_resize_on_both_sides_is_a_conflict)
{
    loam_world *patch = open_world("shipped"), *game = open_world("shipped");
    require(loam_heightfield_resize(patch, first, (loam_extent){1200, 1025}, (loam_vec2){1, 1}, NULL, NULL).id);
    require(loam_heightfield_resize(game, first, (loam_extent){1025, 1100}, (loam_vec2){1, 1}, NULL, NULL).id);
    patch = publish(patch);
    loam_merge *merge = load(patch, save_game(game));
    require(merge->conflict_count == 1 && merge->conflicts[0].outcome == LOAM_CONFLICT_REPLACED);
    assert_string_equal(merge->conflicts[0].what, "size");
    loam_merge_destroy(merge);
    loam_world_destroy(patch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(craters_cost_little_in_a_save_game_and_in_an_update),
        cmocka_unit_test(added_removed_and_resized_terrains_load_and_the_receiver_can_save),
        cmocka_unit_test(what_only_one_side_changed_is_kept),
        cmocka_unit_test(a_crater_stays_a_crater_on_a_raised_hill_and_the_call_says_where),
        cmocka_unit_test(ids_that_both_sides_gave_out_are_mapped_anew),
        cmocka_unit_test(caves_that_both_sides_dug_are_joined_whatever_their_voxels),
        cmocka_unit_test(a_resize_on_either_side_keeps_the_other_sides_edits),
        cmocka_unit_test(a_level_that_is_built_in_code_can_be_patched_too),
        cmocka_unit_test(another_world_and_an_earlier_version_are_refused),
        cmocka_unit_test(changes_are_not_added_twice_to_a_world_that_was_saved_in_mid_play),
        cmocka_unit_test(a_client_that_saved_its_world_gets_no_change_twice),
        cmocka_unit_test(a_player_may_take_back_what_a_patch_has_made),
        cmocka_unit_test(a_patch_and_a_player_may_begin_with_the_same_edit),
        cmocka_unit_test(terrains_that_were_made_alike_are_told_apart_by_name_or_place),
        cmocka_unit_test(levels_with_only_a_pad_in_common_are_different_worlds),
        cmocka_unit_test(a_resize_on_both_sides_is_a_conflict),
    };
    return cmocka_run_group_tests(tests, ship, NULL);
}
