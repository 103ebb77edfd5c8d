#include "workshop.h"

#include <stdio.h>

static void random_edit(uint64_t *seed, const workshop *shop)
{
    static const char *const tools[] = {"'raise'",
                                        "'noise'",
                                        "'paint', 'layer': 'mud'",
                                        "'hole'",
                                        "'water', 'level': 3",
                                        "'road', 'points': [[-50, -40], [400, 90]], 'width': 900",
                                        "'lower'"};
    char script[300];
    const int32_t x = random_int(seed, 0, shop->field.samples.x - 1);
    const int32_t z = random_int(seed, 0, shop->field.samples.z - 1);
    const char *name = tools[random_int(seed, 0, 6)];
    snprintf(script, sizeof script,
             "[{'tool': 'raise', 'rect': [%d, %d, %d, %d]}, {'tool': %s, 'brush': [%d, %d, %d]}]", x, z, x, z, name, x,
             z, random_int(seed, 2, 40));
    play(shop, script);
}

TEST(fifty_edits_sixty_undos_and_all_redos_retrace_the_hashes)
{
    uint64_t seed = 1;
    workshop shop = workshop_open(plain_level(301, 138));
    uint64_t hashes[51] = {hash_of(&shop)};
    for (int i = 1; i <= 50; i++) {
        random_edit(&seed, &shop);
        hashes[i] = hash_of(&shop);
    }
    for (int i = 1; i <= 60; i++) {
        require(loam_undo(shop.world, NULL) && hash_of(&shop) == hashes[MAX(50 - i, 0)]);
    }
    assert_same_ground(shop.world, shop.land, &shop.field);
    for (int i = 1; i <= 60; i++) {
        require(loam_redo(shop.world, NULL) && hash_of(&shop) == hashes[MIN(i, 50)]);
    }
    require(loam_undo(shop.world, NULL) && loam_history_get_info(shop.world).redo_steps == 1);
    random_edit(&seed, &shop);
    assert_int_equal(loam_history_get_info(shop.world).redo_steps, 0);
    workshop_close(&shop);
}

enum {
    WIDTH = 600,
    DEPTH = 70,
    STEPS = 150
};

typedef struct plain_history {
    float (*states)[WIDTH * DEPTH];
    int now, newest;
} plain_history;

static void raise_rectangle(uint64_t *seed, workshop *shop, plain_history *past)
{
    const int32_t x = random_int(seed, 0, WIDTH - 1);
    const int32_t z = random_int(seed, 0, DEPTH - 1);
    const int32_t reach = random_int(seed, 0, 80);
    loam_raise_tool raise = loam_raise_tool_defaults();
    raise.amount = (float)random_between(seed, 1, 9);
    require(loam_apply_raise(shop->world, shop->land, loam_rectangle(x - reach, z - reach, x, z), &raise, NULL));
    for (int32_t i = 0; i < WIDTH * DEPTH; i++) {
        const bool inside = i % WIDTH >= x - reach && i % WIDTH <= x && i / WIDTH >= z - reach && i / WIDTH <= z;
        past->states[past->now + 1][i] = past->states[past->now][i] + (inside ? (float)raise.amount : 0);
    }
    past->newest = ++past->now;
}

TEST(random_edits_undos_saves_and_reopenings_follow_a_plain_array)
{
    uint64_t seed = 2;
    workshop shop = workshop_open(plain_level(WIDTH, DEPTH));
    plain_history past = {.states = calloc(STEPS + 1, sizeof *past.states)};
    require(past.states);
    loam_world_desc desc = loam_world_defaults();
    desc.memory_budget = 90000;
    for (int step = 0; step < STEPS; step++) {
        const int32_t choice = random_int(&seed, 0, 19);
        const test_path path = scratch_path(step % 3 ? "one.loam" : "two.loam");
        if (choice < 9) {
            raise_rectangle(&seed, &shop, &past);
        } else if (choice < 16) {
            require(choice < 13 ? loam_undo(shop.world, NULL) : loam_redo(shop.world, NULL));
            past.now = CLAMP(past.now + (choice < 13 ? -1 : 1), 0, past.newest);
        } else {
            require(loam_world_save(shop.world, path.text, NULL));
        }
        if (choice == 19) {
            loam_world_destroy(shop.world);
            shop.world = loam_world_open(path.text, &desc, NULL);
            memmove(past.states[0], past.states[past.now], sizeof *past.states);
            past.now = past.newest = 0;
        }
        memcpy(shop.field.heights, past.states[past.now], sizeof *past.states);
        assert_same_ground(shop.world, shop.land, &shop.field);
    }
    free(past.states);
    workshop_close(&shop);
}

static void read_manifest(const char *name, char *text, size_t capacity)
{
    FILE *file = fopen(scratch_path(name).text, "rb");
    require(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    fclose(file);
}

TEST(after_undo_the_saved_world_equals_the_one_before)
{
    workshop shop = {.world = world_with_budget(0)};
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    shop.land = loam_generate(shop.world, &desc, NULL);
    play(&shop, "[{'tool': 'raise', 'brush': [0, 0, 9]}]");
    char before[8192];
    char after[8192];
    require(loam_world_save(shop.world, scratch_path("w").text, NULL));
    read_manifest("w/world.json", before, sizeof before);

    play(&shop,
         "[{'tool': 'road', 'points': [[0, 0], [600, -90]]}, {'tool': 'biome', 'name': 'path', 'brush': [0, 0, 5]}]");
    require(loam_terrain_rename(shop.world, shop.land, "roads", NULL));
    require(loam_world_save(shop.world, scratch_path("w").text, NULL));
    require(loam_undo(shop.world, NULL) && loam_undo(shop.world, NULL));
    require(loam_world_save(shop.world, scratch_path("w").text, NULL));
    read_manifest("w/world.json", after, sizeof after);
    assert_string_equal(before, after);
    loam_world_destroy(shop.world);
}

TEST(an_unrecorded_change_survives_undo_and_drops_the_redo_steps)
{
    workshop shop = workshop_open(plain_level(100, 100));
    loam_properties properties = loam_properties_defaults();
    properties.look.dirt = 1;
    require(loam_terrain_set_properties(shop.world, shop.land, &properties, NULL));
    const loam_edit edit = loam_edit_of(shop.land, "raise", loam_brush(10, 10, 3), NULL);
    loam_stroke *stroke = loam_stroke_begin(shop.world, &edit, 1, NULL);

    require(loam_history_set_recording(shop.world, false));
    play(&shop, "[{'tool': 'lower', 'rect': [30, 30, 40, 40], 'amount': 7}, {'tool': 'hole', 'brush': [10, 10, 0.5]}]");
    require(loam_terrain_rename(shop.world, shop.land, "shaken", NULL));
    require(!loam_history_set_recording(shop.world, true));

    require(loam_stroke_move(stroke, (loam_vec3){22, 0, 10}, NULL));
    loam_stroke_end(stroke);
    const uint64_t all = hash_of(&shop);
    require(loam_undo(shop.world, NULL) && loam_undo(shop.world, NULL));
    require(height(&shop, 35, 35) == -7 && height(&shop, 11, 10) == 0 && height(&shop, 22, 10) == 0);
    require(loam_terrain_get_properties(shop.world, shop.land, &properties, NULL));
    require(properties.look.dirt < 1 && strcmp(properties.name, "shaken") == 0 && isnan(height(&shop, 10, 10)));
    require(loam_redo(shop.world, NULL) && loam_redo(shop.world, NULL) && hash_of(&shop) == all);

    require(loam_undo(shop.world, NULL) && loam_history_set_recording(shop.world, false));
    play(&shop, "[{'tool': 'raise'}]");
    assert_int_equal(loam_history_get_info(shop.world).redo_steps, 0);
    workshop_close(&shop);
}

TEST(added_and_freed_terrains_come_and_go_with_their_handles)
{
    workshop shop = workshop_open(plain_level(70, 70));
    const loam_terrain second = plain_add(shop.world, &shop.field);
    require(loam_terrain_remove(shop.world, shop.land, NULL));
    require(loam_undo(shop.world, NULL) && loam_undo(shop.world, NULL));
    require(loam_terrain_exists(shop.world, shop.land) && !loam_terrain_exists(shop.world, second));
    require(loam_redo(shop.world, NULL) && loam_redo(shop.world, NULL));
    require(!loam_terrain_exists(shop.world, shop.land));
    assert_same_ground(shop.world, second, &shop.field);
    workshop_close(&shop);
}

TEST(the_oldest_steps_go_when_the_budget_is_passed_and_the_default_holds_a_large_edit)
{
    loam_world_desc desc = loam_world_defaults();
    desc.history_budget = 100000;
    workshop shop = {.world = loam_world_create(&desc, NULL), .field = plain_level(300, 300)};
    shop.land = plain_add(shop.world, &shop.field);
    for (int i = 0; i < 20; i++) {
        play(&shop, "[{'tool': 'raise', 'brush': [9, 9, 3]}]");
    }
    const loam_history_info info = loam_history_get_info(shop.world);
    require(info.undo_steps == 4 && info.bytes <= desc.history_budget);
    play(&shop, "[{'tool': 'raise'}]");
    require(loam_history_get_info(shop.world).undo_steps == 1 && loam_undo(shop.world, NULL) &&
            height(&shop, 9, 9) == 20);
    workshop_close(&shop);

    shop = workshop_open(plain_level(4097, 4097));
    play(&shop, "[{'tool': 'raise'}]");
    for (int i = 0; i < 32; i++) {
        play(&shop, "[{'tool': 'raise', 'rect': [100, 100, 277, 277]}]");
    }
    assert_int_equal(loam_history_get_info(shop.world).undo_steps, 33);
    workshop_close(&shop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fifty_edits_sixty_undos_and_all_redos_retrace_the_hashes),
        cmocka_unit_test(random_edits_undos_saves_and_reopenings_follow_a_plain_array),
        cmocka_unit_test(after_undo_the_saved_world_equals_the_one_before),
        cmocka_unit_test(an_unrecorded_change_survives_undo_and_drops_the_redo_steps),
        cmocka_unit_test(added_and_freed_terrains_come_and_go_with_their_handles),
        cmocka_unit_test(the_oldest_steps_go_when_the_budget_is_passed_and_the_default_holds_a_large_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
