// Archives: worlds that are saved as one tar file.
#include "support/plain.h"

#include <stdio.h>

static const loam_terrain first = {1};

static plain_field rough_field(void)
{
    uint64_t seed = 5;
    plain_field field = plain_level(600, 130);
    for (int32_t i = 0; i < 600 * 130; i++) {
        field.heights[i] = (float)random_int(&seed, 0, 15);
    }
    return field;
}

static test_path saved_field(const char *name, const plain_field *field)
{
    const test_path path = scratch_path(name);
    loam_world *world = world_with_budget(0);
    loam_error error;
    plain_add(world, field);
    assert_done(loam_world_save(world, path.text, &error), &error);
    loam_world_destroy(world);
    return path;
}

static void assert_saved(const char *path, const plain_field *field)
{
    loam_error error;
    assert_true(loam_world_exists(path, NULL));
    assert_done(loam_world_check(path, NULL, &error), &error);
    loam_world *world = loam_world_open(path, NULL, &error);
    assert_done(world, &error);
    assert_same_ground(world, first, field);
    loam_world_destroy(world);
}

static void run_in_scratch(const char *words)
{
#ifdef _WIN32
    skip();
#endif
    char command[2048];
    snprintf(command, sizeof command, "cd '%s' && %s", scratch_path("").text, words);
    assert_int_equal(system(command), 0); // NOLINT(cert-env33-c)
}

TEST(the_one_file_is_a_tar_of_the_folder)
{
    plain_field field = rough_field();
    assert_saved(saved_field("whole.tar", &field).text, &field);
    saved_field("folder.loam", &field);
    run_in_scratch("tar xf whole.tar && diff -r world.loam folder.loam");

    run_in_scratch("tar cf gnu.tar folder.loam && tar --format=pax -C folder.loam -cf pax.tar .");
    assert_saved(scratch_path("gnu.tar").text, &field);
    assert_saved(scratch_path("pax.tar").text, &field);
    plain_free(&field);
}

TEST(a_world_saves_over_its_own_file_and_can_still_be_undone)
{
    plain_field field = rough_field();
    const test_path path = saved_field("again.tar", &field);
    loam_world_desc desc = loam_world_defaults();
    desc.memory_budget = 1;
    loam_error error;
    loam_world *world = loam_world_open(path.text, &desc, &error);
    const float before = *plain_at(&field, 9, 9), after = *plain_at(&field, 9, 9) = 77;
    assert_done(loam_write_heights(world, first, (loam_window){9, 9, 1, 1}, &after, &error), &error);
    assert_done(loam_world_save(world, path.text, &error), &error);
    assert_saved(path.text, &field);
    saved_field("fresh.tar", &field);
#ifndef _WIN32
    run_in_scratch("test $(tar tf again.tar | wc -l) = $(tar tf fresh.tar | wc -l)");
#endif
    require(remove(path.text) == 0);

    *plain_at(&field, 9, 9) = before;
    assert_done(loam_undo(world, &error), &error);
    assert_same_ground(world, first, &field);
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(a_file_that_is_cut_short_or_changed_is_refused_or_sound)
{
    plain_field field = plain_level(70, 3);
    const test_path path = saved_field("small.tar", &field), broken = scratch_path("broken.tar");
    const loam_file_hooks files = loam_system_files();
    static uint8_t bytes[1 << 16];
    uint64_t size = 0, seed = 1;
    require(files.measure(NULL, path.text, &size, NULL) && size < sizeof bytes);
    require(files.read(NULL, path.text, 0, bytes, (size_t)size, NULL));
    loam_error error;
    for (size_t length = 0; length < size - 512; length += 97) {
        require(files.write(NULL, broken.text, bytes, length, NULL));
        assert_null(loam_world_open(broken.text, NULL, &error));
        assert_error(&error, LOAM_ERROR_DAMAGED, "cut short");
    }
    for (int32_t i = 0; i < 300; i++) {
        uint8_t *changed = &bytes[random_int(&seed, 0, (int32_t)size - 1)];
        *changed ^= 0x55;
        require(files.write(NULL, broken.text, bytes, (size_t)size, NULL));
        *changed ^= 0x55;
        if (loam_world_check(broken.text, NULL, &error)) {
            assert_saved(broken.text, &field);
        }
    }
    plain_free(&field);
}

TEST(a_tar_of_other_things_is_neither_opened_nor_replaced)
{
    run_in_scratch("echo precious > notes && tar cf notes.tar notes && cp notes.tar notes.copy");
    loam_error error;
    assert_null(loam_world_open(scratch_path("notes.tar").text, NULL, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "not a Loam world");
    loam_world *world = world_with_budget(0);
    assert_false(loam_world_save(world, scratch_path("notes.tar").text, &error));
    assert_error(&error, LOAM_ERROR_FILE, "choose another path");
    run_in_scratch("cmp notes.tar notes.copy");
    assert_false(loam_world_exists(scratch_path("absent.tar").text, NULL));
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_one_file_is_a_tar_of_the_folder),
        cmocka_unit_test(a_world_saves_over_its_own_file_and_can_still_be_undone),
        cmocka_unit_test(a_file_that_is_cut_short_or_changed_is_refused_or_sound),
        cmocka_unit_test(a_tar_of_other_things_is_neither_opened_nor_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
