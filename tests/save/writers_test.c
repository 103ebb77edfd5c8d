// Several programs and threads that write one world.
#include "support/edits.h"

#include <stdio.h>

static const loam_terrain first = {1};

static loam_generate_desc level_land(void)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_FLAT;
    desc.size = (loam_vec2){1100, 64};
    return desc;
}

static void make_world(const char *name)
{
    const loam_generate_desc desc = level_land();
    loam_world *world = world_with_budget(0);
    require(loam_generate(world, &desc, NULL).id);
    save_world(world, name);
    loam_world_destroy(world);
}

static double saved_height(const char *name, double x)
{
    loam_world *world = open_world(name);
    const double height = loam_height_at(world, first, x, 0);
    loam_world_destroy(world);
    return height;
}

static void raise_saved(const char *name)
{
    loam_world *world = open_world(name);
    edit(world, "'tool': 'raise', 'amount': 7");
    save_world(world, name);
    loam_world_destroy(world);
}

static void assert_save_is_refused(loam_world *world, const char *name)
{
    const double before = saved_height(name, 0);
    loam_error error = {0};
    require(!loam_world_save(world, scratch_path(name).text, &error));
    assert_error(&error, LOAM_ERROR_BUSY, "another program");
    require(!loam_world_save_copy(world, scratch_path(name).text, &error));
    assert_error(&error, LOAM_ERROR_BUSY, "another program");
    assert_near(saved_height(name, 0), before, 0);
}

TEST(of_two_worlds_that_found_nothing_at_a_path_the_second_cannot_save_there)
{
    static const char *const names[] = {"absent.loam", "absent.tar"};
    const loam_generate_desc desc = level_land();
    for (int i = 0; i < 2; i++) {
        loam_world *worlds[2];
        for (int k = 0; k < 2; k++) {
            worlds[k] = loam_world_open_generated(scratch_path(names[i]).text, &desc, NULL, NULL, NULL);
            edit(worlds[k], "'tool': 'raise', 'brush': [0, 0, 9], 'amount': %d", k + 1);
        }
        save_world(worlds[0], names[i]);
        loam_world_destroy(worlds[0]);
        assert_save_is_refused(worlds[1], names[i]);
        loam_world_destroy(worlds[1]);
    }
}

TEST(a_world_that_was_saved_elsewhere_meanwhile_still_knows_what_it_saw)
{
    static const char *const names[] = {"a.loam", "a.tar"};
    for (int i = 0; i < 2; i++) {
        make_world(names[i]);
        loam_world *world = open_world(names[i]);
        edit(world, "'tool': 'lower', 'brush': [0, 0, 9]");
        save_world(world, "b.loam");
        raise_saved(names[i]);
        assert_save_is_refused(world, names[i]);

        // Once the world has seen what is at the path, it may replace it.
        require(loam_world_watch(world, scratch_path(names[i]).text, NULL));
        save_world(world, names[i]);
        assert_near(saved_height(names[i], 0), loam_height_at(world, first, 0, 0), 0);
        loam_world_destroy(world);
    }
}

TEST(a_world_whose_folder_is_renamed_can_still_be_saved_anywhere)
{
#ifdef _WIN32
    skip(); // Windows does not let a folder that is open be renamed.
#endif
    static const char *const targets[] = {"third.loam", "third.tar", "renamed.loam", "first.loam"};
    for (int i = 0; i < 4; i++) {
        remove_tree(scratch_path("renamed.loam").text);
        make_world("first.loam");
        const double far_ground = saved_height("first.loam", 540);
        loam_world *world = open_world("first.loam");
        edit(world, "'tool': 'raise', 'brush': [-500, 0, 9], 'amount': 5");
        require(rename(scratch_path("first.loam").text, scratch_path("renamed.loam").text) == 0);
        save_world(world, targets[i]);
        loam_world_destroy(world);
        require(loam_world_check(scratch_path(targets[i]).text, NULL, NULL));
        assert_near(saved_height(targets[i], -500), far_ground + 5, 0);
        assert_near(saved_height(targets[i], 540), far_ground, 0);
    }
}

typedef struct interruption {
    loam_world *world;
    int32_t edits;
} interruption;

// With one thread this runs inside the save, between its regions.
static bool edit_and_write(void *context, const char *path, const void *bytes, size_t size, loam_error *error)
{
    interruption *state = context;
    if (state->world) {
        edit(state->world, "'tool': 'raise', 'amount': 1");
        state->edits++;
    }
    return loam_system_files().write(NULL, path, bytes, size, error);
}

TEST(edits_during_a_save_are_made_and_wait_for_the_next)
{
    make_world("busy.loam");
    const double ground = saved_height("busy.loam", 0);
    interruption editor = {0};
    loam_world_desc desc = loam_world_defaults();
    desc.threads = 1;
    desc.files = loam_system_files();
    desc.files.write = edit_and_write;
    desc.files.context = &editor;
    loam_world *world = editor.world = loam_world_open(scratch_path("busy.loam").text, &desc, NULL);
    edit(world, "'tool': 'raise', 'amount': 1");
    save_world(world, "busy.loam");
    require(editor.edits > 3 && loam_world_check(scratch_path("busy.loam").text, NULL, NULL));
    for (int x = -500; x <= 500; x += 500) {
        assert_near(saved_height("busy.loam", x), ground + 1, 0);
    }

    editor.world = NULL;
    save_world(world, "busy.loam");
    for (int x = -500; x <= 500; x += 500) {
        assert_near(saved_height("busy.loam", x), ground + 1 + editor.edits, 0);
    }
    loam_world_destroy(world);
}

/// Hooks that let another program save a world just before its main file is first read.
typedef struct competing_save {
    const char *name;
    bool has_saved;
} competing_save;

static bool read_after_a_save(void *context, const char *path, uint64_t offset, void *bytes, size_t size,
                              loam_error *error)
{
    competing_save *other = context;
    if (!other->has_saved) {
        other->has_saved = true;
        loam_world *world = open_world(other->name);
        edit(world, "'tool': 'noise'");
        edit(world, "'tool': 'flatten', 'height': 7");
        require(loam_generate(world, &(loam_generate_desc[]){level_land()}[0], NULL).id);
        save_world(world, other->name);
        loam_world_destroy(world);
    }
    return loam_system_files().read(NULL, path, offset, bytes, size, error);
}

TEST(a_world_that_is_saved_while_it_is_being_opened_is_not_taken_for_damaged)
{
    for (int is_one_file = 0; is_one_file < 2; is_one_file++) {
        competing_save other = {.name = is_one_file ? "overtaken.tar" : "overtaken.loam"};
        make_world(other.name);
        loam_world_desc desc = loam_world_defaults();
        desc.files = loam_system_files();
        desc.files.read = read_after_a_save;
        desc.files.context = &other;
        loam_error error = {0};
        loam_world *world = loam_world_open(scratch_path(other.name).text, &desc, &error);
        assert_done(world, &error);
        assert_near(loam_height_at(world, first, 0, 0), 7, 0);
        loam_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_two_worlds_that_found_nothing_at_a_path_the_second_cannot_save_there),
        cmocka_unit_test(a_world_that_was_saved_elsewhere_meanwhile_still_knows_what_it_saw),
        cmocka_unit_test(a_world_whose_folder_is_renamed_can_still_be_saved_anywhere),
        cmocka_unit_test(edits_during_a_save_are_made_and_wait_for_the_next),
        cmocka_unit_test(a_world_that_is_saved_while_it_is_being_opened_is_not_taken_for_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
