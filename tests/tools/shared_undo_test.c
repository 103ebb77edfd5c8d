// Undo where later changes lie on top of the step: unrecorded ones, other authors', and those of deltas.
#include "support/edits.h"
#include "tools/workshop.h"

#include <stdio.h>

static workshop open_level(void)
{
    return workshop_open(plain_level(300, 100));
}

static void edit_unrecorded(const workshop *shop, const char *script)
{
    loam_history_set_recording(shop->world, false);
    play(shop, script);
    loam_history_set_recording(shop->world, true);
}

static bool is_air(const workshop *shop, double x, double y, double z)
{
    return loam_density_at(shop->world, shop->land, (loam_vec3){x, y, z}) > 0;
}

TEST(a_later_cave_stays_when_the_first_is_undone)
{
    workshop shop = open_level();
    play(&shop, "[{'tool': 'excavate', 'brush': [50, -2, 50, 5]}]");
    edit_unrecorded(&shop, "[{'tool': 'excavate', 'brush': [250, -2, 50, 4]}]");
    // This cave lies wholly inside the first, and so changes nothing until the first is undone.
    edit_unrecorded(&shop, "[{'tool': 'excavate', 'brush': [50, -3, 50, 1.5]}]");
    require(loam_undo(shop.world, NULL));
    require(!is_air(&shop, 53, -2, 50) && is_air(&shop, 250, -2, 50) && is_air(&shop, 50, -3, 50));
    assert_near(height(&shop, 53, 50), 0, 1e-3);
    require(loam_redo(shop.world, NULL) && is_air(&shop, 53, -2, 50));
    workshop_close(&shop);
}

TEST(a_later_crater_or_pad_gets_no_pillar_and_no_bump)
{
    workshop shop = open_level();
    play(&shop, "[{'tool': 'lower', 'rect': [48, 48, 52, 52]}, {'tool': 'lower', 'rect': [148, 48, 152, 52]}]");
    edit_unrecorded(&shop, "[{'tool': 'lower', 'rect': [40, 40, 60, 60], 'amount': 5}]");
    edit_unrecorded(&shop, "[{'tool': 'flatten', 'rect': [140, 40, 150, 60], 'height': 3}]");
    require(loam_undo(shop.world, NULL));
    require(height(&shop, 50, 50) == -5 && height(&shop, 45, 50) == -5);
    require(height(&shop, 149, 50) == 3 && height(&shop, 152, 50) == 0);
    workshop_close(&shop);
}

TEST(what_a_delta_or_a_write_has_done_since_stays)
{
    workshop shop = open_level(), server = open_level();
    for (int i = 0; i < 2; i++) {
        play(i ? &shop : &server, "[{'tool': 'lower', 'rect': [48, 48, 52, 52]}]");
    }
    play(&server, "[{'tool': 'lower', 'rect': [40, 40, 60, 60], 'amount': 5}]");
    send_changes(server.world, shop.world, 0);
    loam_history_set_recording(shop.world, false);
    require(loam_write_heights(shop.world, shop.land, (loam_window){49, 49, 1, 1}, &(float){7}, NULL));
    require(loam_undo(shop.world, NULL) && height(&shop, 50, 50) == -5 && height(&shop, 49, 49) == 7);
    workshop_close(&shop);
    workshop_close(&server);
}

static void set_dirt(const workshop *shop, uint32_t author, const char *value)
{
    loam_history_set_author(shop->world, author);
    set_by_key(shop->world, shop->land, "look.dirt", value);
}

static double dirt_after_undo(const workshop *shop, uint32_t author)
{
    loam_properties properties = loam_properties_defaults();
    loam_history_set_author(shop->world, author);
    require(loam_undo(shop->world, NULL) && loam_terrain_get_properties(shop->world, shop->land, &properties, NULL));
    return properties.look.dirt;
}

TEST(a_property_that_was_set_again_and_a_terrain_that_was_edited_stay)
{
    workshop shop = open_level();
    set_dirt(&shop, 1, "0.5");
    set_dirt(&shop, 2, "0.75");
    assert_near(dirt_after_undo(&shop, 1), 0.75, 0);
    assert_near(dirt_after_undo(&shop, 2), loam_properties_defaults().look.dirt, 0);

    const loam_terrain added = plain_add(shop.world, &shop.field);
    loam_history_set_author(shop.world, 1);
    require(loam_apply_raise(shop.world, added, loam_whole(), NULL, NULL));
    loam_history_set_author(shop.world, 2);
    require(loam_undo(shop.world, NULL) && loam_height_at(shop.world, added, 5, 5) == 1);
    workshop_close(&shop);
}

TEST(a_property_that_came_back_to_the_undone_value_stays)
{
    workshop shop = open_level();
    set_dirt(&shop, 1, "0.5");
    set_dirt(&shop, 2, "0.75");
    set_dirt(&shop, 2, "0.5");
    assert_near(dirt_after_undo(&shop, 1), 0.5, 0);
    assert_near(dirt_after_undo(&shop, 2), 0.75, 0);
    assert_near(dirt_after_undo(&shop, 2), loam_properties_defaults().look.dirt, 0);
    workshop_close(&shop);
}

TEST(a_terrain_that_another_has_named_or_given_a_biome_stays)
{
    for (int is_named = 0; is_named < 2; is_named++) {
        workshop shop = open_level();
        const loam_terrain added = plain_add(shop.world, &shop.field);
        loam_history_set_author(shop.world, 1);
        if (is_named) {
            set_by_key(shop.world, added, "name", "Fort");
        } else {
            require(try_edits(shop.world, added, "[{'tool': 'biome', 'name': 'forest', 'brush': [9, 9, 5]}]", NULL));
        }
        loam_history_set_author(shop.world, 0);
        require(loam_undo(shop.world, NULL) && loam_terrain_list(shop.world, NULL, 0) == 2);
        workshop_close(&shop);
    }
}

TEST(a_step_is_taken_back_from_a_terrain_that_another_has_resized)
{
    workshop shop = workshop_open(plain_level(129, 100));
    play(&shop, "[{'tool': 'raise', 'rect': [120, 40, 128, 60], 'amount': 10}]");
    set_dirt(&shop, 0, "0.5");
    loam_history_set_author(shop.world, 1);
    const loam_terrain former = shop.land;
    shop.land = loam_heightfield_resize(shop.world, former, (loam_extent){200, 100}, (loam_vec2){1, 1}, NULL, NULL);
    assert_near(dirt_after_undo(&shop, 0), loam_properties_defaults().look.dirt, 0);
    for (int times = 0; times < 2; times++) {
        require(times == 0 || loam_redo(shop.world, NULL));
        require(height(&shop, 124, 50) == 10 && height(&shop, 128, 50) == 10);
        require(loam_undo(shop.world, NULL));
        require(height(&shop, 124, 50) == 0 && height(&shop, 128, 50) == 0 && height(&shop, 150, 50) == 0);
    }
    loam_history_set_author(shop.world, 1);
    require(loam_undo(shop.world, NULL) && loam_height_at(shop.world, former, 124, 50) == 0);
    workshop_close(&shop);
}

static void drag(const workshop *shop, bool with_second)
{
    const loam_edit edits[] = {loam_edit_of(shop->land, "raise", loam_brush(20, 50, 8), NULL),
                               loam_edit_of(shop->land, "smooth", loam_brush(24, 52, 8), NULL)};
    loam_stroke *strokes[2] = {NULL};
    for (int x = 20; x < 200; x += 3) {
        for (int i = 0; i <= with_second; i++) {
            strokes[i] = strokes[i] ? strokes[i] : loam_stroke_begin(shop->world, &edits[i], 0.25, NULL);
            require(loam_stroke_move(strokes[i], (loam_vec3){x + 4 * i, 0, 50 + 2 * i}, NULL));
        }
    }
    loam_stroke_end(strokes[0]);
    loam_stroke_end(strokes[1]);
}

TEST(two_strokes_at_the_same_time_are_each_one_step)
{
    workshop shop = open_level(), alone = open_level();
    const uint64_t start = hash_of(&shop);
    drag(&shop, true);
    drag(&alone, false);
    const uint64_t both = hash_of(&shop);
    assert_int_equal(loam_history_get_info(shop.world).undo_steps, 2);
    require(loam_undo(shop.world, NULL) && hash_of(&shop) == hash_of(&alone));
    require(loam_undo(shop.world, NULL) && hash_of(&shop) == start);
    require(loam_redo(shop.world, NULL) && loam_redo(shop.world, NULL) && hash_of(&shop) == both);
    workshop_close(&shop);
    workshop_close(&alone);
}

enum {
    EDITS = 24,
    AUTHORS = 3
};

static loam_world *open_land(bool is_endless)
{
    loam_world *world = world_with_budget(0);
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){128, 128};
    desc.shape = LOAM_SHAPE_HILLS;
    desc.height = 6;
    desc.erosion = 0;
    desc.endless = is_endless;
    require(loam_generate(world, &desc, NULL).id);
    loam_history_clear(world);
    return world;
}

// The slow twin of undo: a new world, in which the undone edits were never made.
static void compare_with_the_rest(const loam_world *world, char scripts[EDITS][160], bool is_endless)
{
    loam_world *twin = open_land(is_endless);
    for (int32_t i = 0; i < EDITS; i++) {
        if (scripts[i][0]) {
            edit(twin, "%s", scripts[i]);
        }
    }
    const loam_terrain land = {1}, caves[] = {info_of(world, land).caves, info_of(twin, land).caves};
    require(info_of(world, land).hash == info_of(twin, land).hash && !caves[0].id == !caves[1].id);
    require(!caves[0].id || info_of(world, caves[0]).hash == info_of(twin, caves[1]).hash);
    loam_world_destroy(twin);
}

TEST(in_any_order_undo_leaves_the_world_that_the_other_edits_would_have_made)
{
    static const char *const tools[] = {
        "'raise'",    "'lower'", "'flatten', 'height': 3", "'paint', 'layer': 'mud'", "'paint', 'layer': 'sand'",
        "'excavate'", "'noise'"};
    for (uint64_t seed = 1, trial = 0; trial < 6; trial++) {
        loam_world *world = open_land(trial == 0);
        char scripts[EDITS][160] = {{0}};
        uint32_t authors[EDITS];
        const double ground = loam_height_at(world, (loam_terrain){1}, 0, 0);
        for (int32_t i = 0; i < EDITS; i++) {
            const char *tool = tools[random_int(&seed, 0, 6)];
            char depth[32] = "";
            if (strstr(tool, "excavate")) {
                snprintf(depth, sizeof depth, "%g,", ground - random_between(&seed, 0, 3));
            }
            snprintf(scripts[i], sizeof scripts[i], "'tool': %s, 'brush': [%d, %s %d, 5]", tool,
                     random_int(&seed, -8, 8), depth, random_int(&seed, -8, 8));
            loam_history_set_author(world, authors[i] = (uint32_t)random_int(&seed, 0, AUTHORS - 1));
            const int32_t steps = loam_history_get_info(world).undo_steps;
            edit(world, "%s", scripts[i]);
            require(loam_history_get_info(world).undo_steps == steps + 1);
        }
        for (int32_t left = EDITS; left > 0;) {
            const uint32_t author = (uint32_t)random_int(&seed, 0, AUTHORS - 1);
            int32_t last = EDITS - 1;
            while (last >= 0 && (authors[last] != author || !scripts[last][0])) {
                last--;
            }
            loam_history_set_author(world, author);
            require(loam_undo(world, NULL));
            if (last >= 0) {
                scripts[last][0] = '\0';
                left--;
                compare_with_the_rest(world, scripts, trial == 0);
            }
        }
        loam_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_later_cave_stays_when_the_first_is_undone),
        cmocka_unit_test(a_later_crater_or_pad_gets_no_pillar_and_no_bump),
        cmocka_unit_test(what_a_delta_or_a_write_has_done_since_stays),
        cmocka_unit_test(a_property_that_was_set_again_and_a_terrain_that_was_edited_stay),
        cmocka_unit_test(a_property_that_came_back_to_the_undone_value_stays),
        cmocka_unit_test(a_terrain_that_another_has_named_or_given_a_biome_stays),
        cmocka_unit_test(a_step_is_taken_back_from_a_terrain_that_another_has_resized),
        cmocka_unit_test(two_strokes_at_the_same_time_are_each_one_step),
        cmocka_unit_test(in_any_order_undo_leaves_the_world_that_the_other_edits_would_have_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
