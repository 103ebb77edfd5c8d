// The files in format1/ were written by the first release, and are never written again. A later format gets a folder of
// its own, from `stored_format1_test FOLDER`.
#include "stored.h"

#include <stdio.h>

TEST(the_stored_world_opens_whole_and_survives_another_save)
{
    loam_error error;
    loam_world *world = open_every_kind(STORED "/world");
    assert_recorded(world, STORED "/world.txt");
    const loam_world_desc host = host_of_every_kind();
    assert_done(loam_world_check(STORED "/world", &host, &error), &error);
    assert_done(loam_world_save_copy(world, scratch_path("again.loam.tar").text, &error), &error);
    loam_world_destroy(world);
    world = open_every_kind(scratch_path("again.loam.tar").text);
    assert_recorded(world, STORED "/world.txt");
    loam_world_destroy(world);
}

TEST(the_stored_delta_applies)
{
    loam_error error;
    loam_world *world = open_every_kind(STORED "/world");
    const contents delta = read_whole(STORED "/played.delta");
    assert_done(loam_delta_apply(world, delta.bytes, delta.size, &error), &error);
    assert_recorded(world, STORED "/played.txt");
    free(delta.bytes);
    loam_world_destroy(world);
}

TEST(the_same_calls_still_make_the_same_world)
{
    loam_world *world = make_every_kind();
    assert_recorded(world, STORED "/world.txt");
    loam_world_destroy(world);
}

static test_path path_in(const char *folder, const char *name)
{
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static void write_file(const char *folder, const char *name, const void *bytes, size_t size)
{
    loam_error error;
    assert_done(loam_system_files().write(NULL, path_in(folder, name).text, bytes, size, &error), &error);
}

// The record of the played world keeps only the lines that differ.
static void store(const char *folder)
{
    loam_error error;
    loam_world *world = make_every_kind();
    assert_done(loam_world_save(world, path_in(folder, "world").text, &error), &error);
    char *before = record_of(world);
    write_file(folder, "world.txt", before, strlen(before));
    loam_world_destroy(world);

    world = open_every_kind(path_in(folder, "world").text);
    play_on(world);
    loam_delta *delta = loam_delta_create(world, NULL, &error);
    assert_done(delta, &error);
    write_file(folder, "played.delta", delta->bytes, delta->size);
    char *after = record_of(world), *kept = after;
    for (char *line = after, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (!strstr(before, line)) {
            memmove(kept, line, (size_t)(end - line));
            kept += end - line;
            *kept++ = '\n';
        }
    }
    write_file(folder, "played.txt", after, (size_t)(kept - after));
    free(before);
    free(after);
    loam_delta_destroy(delta);
    loam_world_destroy(world);
}

int main(int count, char **words)
{
    if (count > 1) {
        store(words[1]);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_world_opens_whole_and_survives_another_save),
        cmocka_unit_test(the_stored_delta_applies),
        cmocka_unit_test(the_same_calls_still_make_the_same_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
