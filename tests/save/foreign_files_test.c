// Worlds from other people, and other people's files where a world is to be saved.
#include "support/plain.h"

#include "base/memory.h"

#include <stdio.h>

static const loam_terrain first = {1};

static void run_in_scratch(const char *words)
{
    char command[4096];
    snprintf(command, sizeof command, "cd '%s' && %s", scratch_path("").text, words);
    if (system(command) != 0) { // NOLINT(cert-env33-c)
        fail_msg("this failed: %s", words);
    }
}

/// Every name under a path, with what it is, where it leads, when it was written and what it holds.
#define LISTING(path) "{ find " path " -printf '%p %y %l %T@\\n'; find " path " -type f -exec cksum {} +; } | sort"
#define REMEMBER(path) run_in_scratch(LISTING(path) " > listing")
#define ASSERT_UNTOUCHED(path) run_in_scratch(LISTING(path) " | cmp - listing")

static loam_generate_desc settings(uint32_t seed)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_HILLS;
    desc.size = (loam_vec2){80, 20};
    desc.erosion = 0;
    desc.seed = seed;
    return desc;
}

static loam_world *textured_world(uint32_t seed)
{
    loam_world *world = world_with_budget(0);
    loam_properties properties = loam_properties_defaults();
    loam_generate_desc desc = settings(seed);
    desc.properties = &properties;
    require(loam_asset_add(world, "a.png", "\x89PNG", 4, properties.materials[0].texture, NULL));
    require(loam_generate(world, &desc, NULL).id != 0);
    return world;
}

static bool save_as(const char *name, uint32_t seed, loam_error *error)
{
    loam_world *world = textured_world(seed);
    const bool done = loam_world_save(world, scratch_path(name).text, error);
    loam_world_destroy(world);
    return done;
}

// Leaves a sound world in `outside`, and a copy in `gift` that these commands have worked on.
static void prepare_foreign_world(const char *commands)
{
    run_in_scratch("rm -rf gift gift.tar outside");
    require(save_as("outside", 1, NULL));
    run_in_scratch("cp -r outside gift && echo private > outside/diary");
    run_in_scratch(commands);
}

#define LINK_EACH(pattern) "cd gift && for f in " pattern "; do rm -r $f && ln -s \"$OLDPWD/outside/$f\" $f; done"

TEST(no_link_in_a_world_is_followed_though_it_leads_to_sound_files)
{
    static const char *const links[] = {LINK_EACH("world.json"), LINK_EACH("data"), LINK_EACH("data/*.index"),
                                        LINK_EACH("data/*.region"), LINK_EACH("data/*.asset")};
    for (int32_t i = 0; i < COUNT_OF(links); i++) {
        prepare_foreign_world(links[i]);
        loam_error error = {0};
        require(!loam_world_check(scratch_path("gift").text, NULL, &error) && strstr(error.message, "is a link"));

        // Nor do the bytes get into a copy that might be sent back.
        loam_world *world = loam_world_open(scratch_path("gift").text, NULL, NULL);
        require(!world || !loam_world_save(world, scratch_path("gift.tar").text, NULL));
        loam_world_destroy(world);

        loam_world_desc trusting = loam_world_defaults();
        trusting.files = loam_system_files();
        trusting.files.is_link = NULL;
        assert_done(loam_world_check(scratch_path("gift").text, &trusting, &error), &error);
    }
}

TEST(the_path_that_the_user_gives_may_be_a_link)
{
    prepare_foreign_world("ln -sfn gift shortcut && tar cf gift.tar gift && ln -sf gift.tar shortcut.tar");
    loam_error error = {0};
    assert_done(save_as("shortcut", 2, &error), &error);
    assert_done(loam_world_check(scratch_path("shortcut").text, NULL, &error), &error);
    assert_done(loam_world_check(scratch_path("shortcut.tar").text, NULL, &error), &error);
    require(!save_as("shortcut.tar", 2, &error));
    assert_error(&error, LOAM_ERROR_FILE, "is a link");
    run_in_scratch("test -L shortcut && test -L shortcut.tar");
}

TEST(a_save_refuses_a_linked_manifest_or_data_folder)
{
    static const char *const links[] = {LINK_EACH("world.json"), LINK_EACH("data"),
                                        "rm -r gift/* && ln -s ../outside/data gift/data",
                                        "ln -sf ../outside/absent gift/world.json"};
    const loam_generate_desc desc = settings(2);
    for (int32_t i = 0; i < COUNT_OF(links); i++) {
        prepare_foreign_world(links[i]);
        REMEMBER("gift outside");
        loam_error error = {0};
        require(!save_as("gift", 2, &error));
        assert_error(&error, LOAM_ERROR_FILE, "is a link");
        require(!loam_generate_folder(scratch_path("gift").text, &desc, NULL, NULL, &error));
        assert_error(&error, LOAM_ERROR_FILE, "is a link");
        ASSERT_UNTOUCHED("gift outside");
    }
}

// Whatever name is about to be written, a link is there first.
static bool write_at_link(void *context, const char *path, const void *bytes, size_t size, loam_error *error)
{
    char command[1200];
    snprintf(command, sizeof command, "ln -sf \"$PWD/outside/diary\" '%s'", path);
    run_in_scratch(command);
    *(int32_t *)context |= strstr(path, ".note") ? 1 : strstr(path, "world.json") ? 2 : 4;
    return loam_system_files().write(NULL, path, bytes, size, error);
}

TEST(saving_journalling_and_sweeping_replace_links_and_never_write_through_them)
{
    prepare_foreign_world(LINK_EACH("data/*") " && ln -s ../../outside data/0123456789abcdef.region"
                                              " && ln -s ../../outside/diary data/0123456789abcdef.note");
    REMEMBER("outside");
    int32_t written = 0;
    loam_world_desc host = loam_world_defaults();
    host.threads = 1;
    host.files = loam_system_files();
    host.files.write = write_at_link;
    host.files.context = &written;
    const loam_generate_desc desc = settings(1);
    loam_error error = {0};
    assert_done(loam_generate_folder(scratch_path("gift").text, &desc, &host, NULL, &error), &error);
    assert_int_equal(written, 7);
    assert_done(loam_world_check(scratch_path("gift").text, NULL, &error), &error);
    ASSERT_UNTOUCHED("outside");
    run_in_scratch("test -z \"$(find gift -type l)\"");
}

#define EDIT_MANIFEST(edit) "sed -i -E 's/(\"checksum\":).*/\\1 null/; " edit "' gift/world.json"

TEST(names_in_the_manifest_are_never_paths)
{
    loam_error error = {0};
    prepare_foreign_world(EDIT_MANIFEST("s,(\"file\":\\s*\"),\\1../../outside/data/,"));
    assert_null(loam_world_open(scratch_path("gift").text, NULL, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "names no file");

    prepare_foreign_world(EDIT_MANIFEST("s,a.png#[0-9a-f]*,../outside/diary,"));
    assert_null(loam_world_open(scratch_path("gift").text, NULL, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "not one of the world's own");

    // A label is only a label, even where a file has that very name.
    prepare_foreign_world(EDIT_MANIFEST("s,a.png#,../outside/a.png#,") " && f=$(basename gift/data/*.asset .asset)"
                                                                       " && mv gift/data/$f.asset outside/a.png#$f");
    loam_world *world = loam_world_open(scratch_path("gift").text, NULL, &error);
    loam_properties properties = loam_properties_defaults();
    assert_done(world && loam_terrain_get_properties(world, first, &properties, &error), &error);
    assert_int_equal(loam_asset_read(world, properties.materials[0].texture, NULL, 0, &error), -1);
    assert_error(&error, LOAM_ERROR_MISSING, "gift/data/");
    loam_world_destroy(world);
}

static void assert_saves_and_opens(loam_world *world)
{
    loam_error error = {0};
    assert_done(loam_world_save(world, scratch_path("gift").text, &error), &error);
    loam_world_destroy(world);
    world = loam_world_open(scratch_path("gift").text, NULL, &error);
    assert_done(world, &error);
    loam_world_destroy(world);
}

TEST(a_world_gives_out_no_terrain_id_that_it_could_not_open_again)
{
    prepare_foreign_world(EDIT_MANIFEST("s,(\"next_id\":\\s*)2,\\12147483645,"));
    loam_world *world = loam_world_open(scratch_path("gift").text, NULL, NULL);
    const loam_generate_desc desc = settings(2);
    loam_error error = {0};
    assert_int_equal(loam_generate(world, &desc, &error).id, 2147483645);
    assert_int_equal(loam_generate(world, &desc, &error).id, 0);
    assert_error(&error, LOAM_ERROR_UNSUPPORTED, "ids");
    assert_saves_and_opens(world);
}

#define LATE_REGION "{\"biome\":\"lake\",\"radius\":1,\"id\":2147483646}"

TEST(a_terrain_gives_out_no_biome_id_that_it_could_not_open_again)
{
    prepare_foreign_world(EDIT_MANIFEST("s/(\"biomes\":\\s*\\[)/\\1" LATE_REGION "/"));
    loam_world *world = loam_world_open(scratch_path("gift").text, NULL, NULL);
    const loam_biome_region disc = loam_biome_region_of("forest", 0, 0, 5);
    loam_error error = {0};
    assert_int_equal(loam_biome_add(world, first, &disc, &error), 2147483647);
    assert_int_equal(loam_biome_add(world, first, &disc, &error), 0);
    assert_error(&error, LOAM_ERROR_UNSUPPORTED, "ids");
    assert_saves_and_opens(world);
}

TEST(a_folder_that_only_looks_like_a_world_is_not_replaced)
{
    static const char *const folders[] = {
        "echo '{\"level\": 3}' > gift/world.json",
        "echo '{\"level\": 3}' > gift/world.json && mkdir gift/data",
        "echo '{\"level\": 3}' > gift/world.json && mkdir gift/data && touch gift/data/.gitkeep",
        "echo '{\"engine\": \"loam-world\", \"map\": {\"type\": \"loam-world\"}}' > gift/world.json",
        "echo 'notes' > gift/world.json && cp -r outside/data outside/diary gift",
        "mkdir gift/world.json && cp outside/diary gift/world.json",
        "mkdir gift/data && cp outside/diary gift/data",
        "cp outside/diary gift/data",
        "rmdir gift && cp outside/diary gift",
        "rmdir gift && ln -s outside/diary gift",
        "rmdir gift && ln -s absent gift",
    };
    for (int32_t i = 0; i < COUNT_OF(folders); i++) {
        prepare_foreign_world("rm -r gift/*");
        run_in_scratch(folders[i]);
        REMEMBER("gift outside");
        assert_false(save_as("gift", 2, NULL));
        ASSERT_UNTOUCHED("gift outside");
    }
}

TEST(replacing_a_world_keeps_the_other_files_in_its_folder)
{
    static const char *const manifests[] = {"true", "truncate -s 100 gift/world.json",
                                            "echo '{\"format\": 1, \"type\": \"loam-world\"}' > gift/world.json"};
    for (int32_t i = 0; i < COUNT_OF(manifests); i++) {
        prepare_foreign_world(
            "mkdir gift/maps gift/data/0123456789abcdef.region && ln -s ../outside gift/more && for to in ."
            " maps data data/0123456789abcdef.region; do cp outside/diary gift/$to; done");
        run_in_scratch(manifests[i]);
        REMEMBER("gift/diary gift/maps gift/more gift/data/diary gift/data/0123456789abcdef.region outside");
        loam_error error = {0};
        assert_done(save_as("gift", 2, &error), &error);
        assert_done(loam_world_check(scratch_path("gift").text, NULL, &error), &error);
        ASSERT_UNTOUCHED("gift/diary gift/maps gift/more gift/data/diary gift/data/0123456789abcdef.region outside");
    }
}

TEST(a_tar_with_more_than_a_world_opens_and_is_neither_unpacked_nor_replaced)
{
    static const char *const archives[] = {
        "tar cf gift.tar gift outside/diary",
        "cp outside/diary gift/data && tar cf gift.tar gift",
        "ln -s ../outside/diary gift/link && tar cf gift.tar gift",
        "tar cPf gift.tar gift outside/diary --transform 's,^outside/diary,gift/../outside/planted,'",
        "tar cPf gift.tar gift outside/diary --transform \"s,^outside/diary,$PWD/outside/planted,\"",
    };
    for (int32_t i = 0; i < COUNT_OF(archives); i++) {
        prepare_foreign_world(archives[i]);
        REMEMBER("gift.tar outside");
        loam_error error = {0};
        loam_world *world = loam_world_open(scratch_path("gift.tar").text, NULL, &error);
        assert_done(world && loam_world_save(world, scratch_path("copy").text, &error), &error);
        require(!loam_world_save(world, scratch_path("gift.tar").text, &error));
        assert_error(&error, LOAM_ERROR_FILE, "no part of a Loam world");
        loam_world_destroy(world);
        ASSERT_UNTOUCHED("gift.tar outside");
        run_in_scratch("diff -r -x diary outside copy && test -z \"$(find copy -name diary)\"");
    }
}

TEST(links_in_a_tar_lead_nowhere)
{
    prepare_foreign_world("(" LINK_EACH("data/*.region") ") && tar cf gift.tar gift");
    loam_error error = {0};
    require(!loam_world_check(scratch_path("gift.tar").text, NULL, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "holds no data/");
}

TEST(a_tar_is_replaced_only_where_it_is_a_world_and_its_neighbours_stay)
{
    loam_error error = {0};
    prepare_foreign_world("echo '{\"level\": 3}' > gift/world.json && tar cf gift.tar gift/world.json");
    REMEMBER("gift.tar");
    require(!save_as("gift.tar", 2, &error));
    assert_error(&error, LOAM_ERROR_FILE, "another program's world.json");
    ASSERT_UNTOUCHED("gift.tar");

    prepare_foreign_world(
        "touch gift/.DS_Store && tar --format=pax -cf gift.tar gift && cp outside/diary gift.tar.part");
    REMEMBER("gift.tar.part");
    assert_done(save_as("gift.tar", 2, &error), &error);
    ASSERT_UNTOUCHED("gift.tar.part");
}

TEST(the_later_of_two_members_with_one_name_counts)
{
    prepare_foreign_world("echo stale > gift/world.json && tar cf gift.tar gift && cp outside/world.json gift &&"
                          " tar rf gift.tar gift/world.json");
    loam_error error = {0};
    assert_done(loam_world_check(scratch_path("gift.tar").text, NULL, &error), &error);
}

int main(void)
{
#ifdef _WIN32
    return SKIPPED; // The folders are made with a POSIX shell.
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_link_in_a_world_is_followed_though_it_leads_to_sound_files),
        cmocka_unit_test(the_path_that_the_user_gives_may_be_a_link),
        cmocka_unit_test(a_save_refuses_a_linked_manifest_or_data_folder),
        cmocka_unit_test(saving_journalling_and_sweeping_replace_links_and_never_write_through_them),
        cmocka_unit_test(names_in_the_manifest_are_never_paths),
        cmocka_unit_test(a_world_gives_out_no_terrain_id_that_it_could_not_open_again),
        cmocka_unit_test(a_terrain_gives_out_no_biome_id_that_it_could_not_open_again),
        cmocka_unit_test(a_folder_that_only_looks_like_a_world_is_not_replaced),
        cmocka_unit_test(replacing_a_world_keeps_the_other_files_in_its_folder),
        cmocka_unit_test(a_tar_with_more_than_a_world_opens_and_is_neither_unpacked_nor_replaced),
        cmocka_unit_test(links_in_a_tar_lead_nowhere),
        cmocka_unit_test(a_tar_is_replaced_only_where_it_is_a_world_and_its_neighbours_stay),
        cmocka_unit_test(the_later_of_two_members_with_one_name_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
