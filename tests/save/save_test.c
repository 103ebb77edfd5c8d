// Saving and opening world folders, including failed saves, crashes and damaged files.
#include "support/plain.h"

#include <dirent.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <fcntl.h>
#include <windows.h>
#else
#include <sys/wait.h>
#endif

static const loam_terrain first = {1};

static plain_field hills(int32_t width, int32_t depth)
{
    plain_field field = plain_level(width, depth);
    for (int32_t z = 0; z < depth; z++) {
        for (int32_t x = 0; x < width; x++) {
            *plain_at(&field, x, z) = (float)((x * x + 3 * z * z) / 97 % 512) / 8;
        }
    }
    return field;
}

static loam_world *open_world(const char *path, const loam_world_desc *desc)
{
    loam_error error = {0};
    loam_world *world = loam_world_open(path, desc, &error);
    assert_done(world, &error);
    return world;
}

static void save(loam_world *world, const char *path)
{
    loam_error error = {0};
    assert_done(loam_world_save(world, path, &error), &error);
}

static test_path saved_field(const char *name, const plain_field *field)
{
    const test_path path = scratch_path(name);
    loam_world *world = world_with_budget(0);
    plain_add(world, field);
    save(world, path.text);
    loam_world_destroy(world);
    return path;
}

static void assert_saved(const char *path, const plain_field *field)
{
    loam_error error = {0};
    assert_done(loam_world_check(path, NULL, &error), &error);
    loam_world *world = open_world(path, NULL);
    assert_same_ground(world, first, field);
    loam_world_destroy(world);
}

static void set_height(loam_world *world, plain_field *field, int32_t x, int32_t z, float height)
{
    *plain_at(field, x, z) = height;
    require(loam_write_heights(world, first, (loam_window){x, z, 1, 1}, &height, NULL));
}

static test_path inside(test_path folder, const char *name)
{
    test_path path;
    snprintf(path.text, sizeof path.text, "%.700s/%.300s", folder.text, name);
    return path;
}

// Counts the files of data/ whose names hold `ending`, and gives the path of the one at `wanted`.
static int data_files(test_path world, const char *ending, int wanted, test_path *found)
{
    const test_path data = inside(world, "data");
    DIR *folder = opendir(data.text);
    require(folder);
    int count = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (entry->d_name[0] != '.' && strstr(entry->d_name, ending) && count++ == wanted) {
            *found = inside(data, entry->d_name);
        }
    }
    closedir(folder);
    return count;
}

static void flip_byte(const char *path, long offset, int mask)
{
    FILE *file = fopen(path, "r+b");
    require(file && fseek(file, offset, SEEK_SET) == 0);
    const int byte = fgetc(file);
    require(fseek(file, offset, SEEK_SET) == 0 && fputc(byte ^ mask, file) != EOF && fclose(file) == 0);
}

static long size_of(const char *path)
{
    struct stat facts;
    require(stat(path, &facts) == 0);
    return (long)facts.st_size;
}

TEST(a_world_opens_as_it_was_saved)
{
    uint64_t seed = 1;
    plain_field rough = plain_random(&seed, 700, 0.001);
    plain_field ring = hills(100, 37);
    ring.wrap = true;
    loam_world *world = world_with_budget(200000);
    plain_add(world, &rough);
    require(loam_terrain_remove(world, plain_add(world, &ring), NULL));
    const loam_terrain third = plain_add(world, &ring);
    loam_properties properties = loam_properties_defaults();
    memcpy(properties.name, "\"île\" /* 2 */ \\", sizeof "\"île\" /* 2 */ \\");
    properties.position = (loam_vec3){0.1 + 0.2, 1.0 / 3, -1e11 - 0.001};
    require(loam_terrain_set_properties(world, third, &properties, NULL));
    const test_path path = scratch_path("a wörld.loam");
    save(world, path.text);

    loam_world *opened = open_world(path.text, NULL);
    const loam_terrain_info before = info_of(world, first);
    const loam_terrain_info after = info_of(opened, first);
    require(before.hash == after.hash && before.holes == after.holes && before.high == after.high);
    assert_int_equal(loam_world_get_stats(opened).resident_chunks, 0);
    assert_same_ground(opened, first, &rough);
    assert_same_ground(opened, third, &ring);
    assert_int_equal(loam_terrain_find(opened, properties.name).id, third.id);
    const loam_vec3 position = info_of(opened, third).transform.position;
    assert_memory_equal(&position, &properties.position, sizeof position);
    assert_int_equal(plain_add(opened, &ring).id, third.id + 1);
    loam_world_destroy(opened);
    loam_world_destroy(world);
    plain_free(&rough);
    plain_free(&ring);
}

/// File hooks that count the steps of a save, and fail one of them.
typedef struct faulty {
    _Atomic int steps, regions_renamed;
    int failing_step;
} faulty;

static bool goes_well(void *context, loam_error *error)
{
    faulty *files = context;
    *error = (loam_error){LOAM_ERROR_FILE, "the disk is full"};
    return ++files->steps != files->failing_step;
}

static bool faulty_write(void *context, const char *path, const void *bytes, size_t size, loam_error *error)
{
    const bool well = goes_well(context, error);
    return loam_system_files().write(NULL, path, bytes, well ? size : size / 2, error) && well;
}

static bool faulty_sync(void *context, const char *path, loam_error *error)
{
    (void)path;
    return goes_well(context, error);
}

static bool faulty_rename(void *context, const char *from, const char *to, loam_error *error)
{
    ((faulty *)context)->regions_renamed += strstr(to, ".region") != NULL;
    return goes_well(context, error) && loam_system_files().rename(NULL, from, to, error);
}

static loam_world_desc with_faults(faulty *files)
{
    loam_world_desc desc = loam_world_defaults();
    desc.files = loam_system_files();
    desc.files.write = faulty_write;
    desc.files.sync = faulty_sync;
    desc.files.rename = faulty_rename;
    desc.files.context = files;
    return desc;
}

TEST(a_tour_with_edits_and_evictions_saves_only_what_changed)
{
    plain_field field = hills(8 * 512 + 1, 2 * 512 + 1);
    const test_path path = saved_field("tour.loam", &field);
    const int file_count = data_files(path, "", -1, NULL);
    faulty files = {0};
    loam_world_desc desc = with_faults(&files);
    desc.memory_budget = 1 << 20;
    loam_world *world = open_world(path.text, &desc);
    set_height(world, &field, 100, 100, 777);
    assert_same_ground(world, first, &field);
    set_height(world, &field, 4000, 900, -777);
    assert_same_ground(world, first, &field);
    assert_in_range(loam_world_get_stats(world).resident_bytes, 1, desc.memory_budget);
    save(world, path.text);

    // Two regions on each of the three levels that have several, and the one region of the four levels above.
    assert_int_equal(files.regions_renamed, 2 * 3 + 4);
    assert_int_equal(data_files(path, "", -1, NULL), file_count);
    assert_same_ground(world, first, &field);
    loam_world_destroy(world);
    assert_saved(path.text, &field);
    plain_free(&field);
}

TEST(each_failed_step_of_a_save_is_reported_and_leaves_a_whole_world)
{
    plain_field old = hills(600, 130);
    for (int step = 1;; step++) {
        plain_field changed = hills(600, 130);
        remove_tree(scratch_path("faults.loam").text);
        const test_path path = saved_field("faults.loam", &old);
        faulty files = {.failing_step = step};
        const loam_world_desc desc = with_faults(&files);
        loam_world *world = open_world(path.text, &desc);
        set_height(world, &changed, 512, 64, 99);
        loam_error error = {0};
        const bool saved = loam_world_save(world, path.text, &error);
        assert_int_equal(saved, files.steps < step);
        if (!saved) {
            assert_error(&error, LOAM_ERROR_FILE, "the disk is full");
            // Only the very last step, the sync after the rename, fails with the new world in place.
            loam_world *other = open_world(path.text, NULL);
            const bool is_new = loam_height_at(other, first, 512, 64) == 99;
            loam_world_destroy(other);
            assert_saved(path.text, is_new ? &changed : &old);
            const int steps = files.steps;
            save(world, path.text);
            require(!is_new || files.steps - steps == 5);
        }
        assert_saved(path.text, &changed);
        loam_world_destroy(world);
        plain_free(&changed);
        if (saved) {
            assert_in_range(step, 20, 40);
            break;
        }
    }
    plain_free(&old);
}

TEST(a_failed_first_save_leaves_no_folder)
{
    plain_field field = hills(130, 130);
    faulty files = {.failing_step = 8};
    const loam_world_desc desc = with_faults(&files);
    loam_world *world = loam_world_create(&desc, NULL);
    plain_add(world, &field);
    const test_path path = scratch_path("never.loam");
    require(!loam_world_save(world, path.text, NULL) && access(path.text, F_OK) != 0);
    loam_world_destroy(world);
    plain_free(&field);
}

// Each save gives two distant corners the same new height, so a world that mixes two saves can be detected.
static void save_for_ever(const char *path, int ready)
{
    loam_world_desc desc = loam_world_defaults();
    desc.threads = 1;
    loam_world *world = loam_world_open(path, &desc, NULL);
    for (int round = 0; world && write(ready, "", 1) == 1; round++) {
        const float height = (float)loam_height_at(world, first, 0, 0) + 1;
        if (!loam_write_heights(world, first, (loam_window){0, 0, 1, 1}, &height, NULL) ||
            !loam_write_heights(world, first, (loam_window){599, 64, 1, 1}, &height, NULL) ||
            !loam_world_save(world, path, NULL)) {
            break;
        }
    }
    _exit(1);
}

// A process that saves for ever, and writes a byte to the pipe `ends` before each save.
#ifdef _WIN32
static intptr_t start_saving(const char *path, int ends[2])
{
    require(_pipe(ends, 4096, O_BINARY) == 0);
    char arguments[1100];
    snprintf(arguments, sizeof arguments, "save_test \"%s\" %d", path, ends[1]);
    return _spawnl(_P_NOWAIT, _pgmptr, arguments, NULL);
}

static void kill_saving(intptr_t child)
{
    int status = 0;
    require(TerminateProcess((HANDLE)child, 9) && _cwait(&status, child, 0) == child && status == 9);
}
#else
static intptr_t start_saving(const char *path, int ends[2])
{
    require(pipe(ends) == 0);
    const pid_t child = fork();
    if (child == 0) {
        save_for_ever(path, ends[1]);
    }
    return child;
}

static void kill_saving(intptr_t child)
{
    int status = 0;
    require(kill((pid_t)child, SIGKILL) == 0 && waitpid((pid_t)child, &status, 0) == child && WIFSIGNALED(status));
}
#endif

TEST(two_hundred_kills_while_saving_each_leave_a_whole_world_and_no_lock)
{
    uint64_t seed = 9;
    plain_field field = hills(600, 65);
    *plain_at(&field, 599, 64) = *plain_at(&field, 0, 0);
    const test_path path = saved_field("kills.loam", &field);
    for (int round = 0; round < 200; round++) {
        int ends[2];
        const intptr_t child = start_saving(path.text, ends);
        close(ends[1]);
        char byte = 0;
        require(read(ends[0], &byte, 1) == 1 && (round % 10 != 0 || read(ends[0], &byte, 1) == 1));
        usleep((useconds_t)random_int(&seed, 0, 15000));
        kill_saving(child);
        close(ends[0]);

        loam_world *world = open_world(path.text, NULL);
        *plain_at(&field, 0, 0) = *plain_at(&field, 599, 64) = (float)loam_height_at(world, first, 0, 0);
        loam_world_destroy(world);
        assert_saved(path.text, &field);
    }
    require(*plain_at(&field, 0, 0) >= 20);
    plain_free(&field);
}

TEST(any_changed_or_missing_byte_is_found_by_check)
{
    plain_field field = hills(70, 20);
    const test_path path = saved_field("bytes.loam", &field);
    for (int index = -1; index < data_files(path, "", -1, NULL); index++) {
        test_path file = inside(path, "world.json");
        data_files(path, "", index, &file);
        const char *name = strrchr(file.text, '/');
        const long size = size_of(file.text);
        loam_error error = {0};
        for (long offset = 0; offset < size; offset += offset < 700 ? 1 : 13) {
            flip_byte(file.text, offset, 0x40);
            require(!loam_world_check(path.text, NULL, &error));
            assert_error(&error, LOAM_ERROR_DAMAGED, name);
            flip_byte(file.text, offset, 0x40);
        }
        require(loam_world_check(path.text, NULL, NULL));
    }
    test_path region;
    data_files(path, ".region", 0, &region);
    loam_error error = {0};
    require(truncate(region.text, size_of(region.text) - 1) == 0 && !loam_world_check(path.text, NULL, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "cut short");
    plain_free(&field);
}

TEST(a_lost_region_is_named_and_the_rest_works_and_no_save_hides_it)
{
    plain_field field = hills(1025, 65);
    const test_path path = saved_field("lost.loam", &field);
    log_record log;
    loam_world_desc desc = loam_world_defaults();
    desc.log = recording_log(&log);
    for (int index = 0; log.count == 0; index++) {
        test_path region;
        require(index < data_files(path, ".region", index, &region));
        require(rename(region.text, scratch_path("aside").text) == 0);
        loam_world *world = open_world(path.text, &desc);
        if (loam_ground_at(world, first, 900, 9).status == LOAM_FAILED) {
            require(strstr(log.last, strrchr(region.text, '/')) && strstr(log.last, "region (1, 0)"));
            set_height(world, &field, 9, 9, 5);
            save(world, path.text);
            require(!loam_world_check(path.text, NULL, NULL) &&
                    !loam_world_save(world, scratch_path("copy").text, NULL));
        }
        loam_world_destroy(world);
        require(rename(scratch_path("aside").text, region.text) == 0);
    }
    assert_saved(path.text, &field);
    plain_free(&field);
}

TEST(a_lost_coarse_region_is_rebuilt_from_the_ground_beneath)
{
    plain_field field = hills(300, 200);
    const test_path path = saved_field("coarse.loam", &field);
    int rebuilt = 0;
    for (int index = 0; index < 4; index++) {
        test_path region;
        assert_int_equal(data_files(path, ".region", index, &region), 4);
        require(rename(region.text, scratch_path("aside").text) == 0 && !loam_world_check(path.text, NULL, NULL));
        loam_world *world = open_world(path.text, NULL);
        if (loam_ground_at(world, first, 9, 9).status == LOAM_EXACT) {
            assert_same_ground(world, first, &field);
            save(world, path.text);
            assert_int_equal(size_of(region.text), size_of(scratch_path("aside").text));
            rebuilt++;
        }
        loam_world_destroy(world);
        remove(region.text); // Windows renames nothing over a file.
        require(rename(scratch_path("aside").text, region.text) == 0);
    }
    assert_int_equal(rebuilt, 3);
    plain_free(&field);
}

static void write_text(test_path path, const char *text)
{
    require(loam_system_files().write(NULL, path.text, text, strlen(text), NULL));
}

TEST(missing_newer_and_foreign_folders_are_refused_by_name)
{
    loam_error error = {0};
    const test_path path = scratch_path("other");
    require(!loam_world_open(path.text, NULL, &error));
    assert_error(&error, LOAM_ERROR_MISSING, "there is no world at");

    loam_world *world = world_with_budget(0);
    require(loam_system_files().make_folder(NULL, path.text, NULL));
    write_text(inside(path, "thesis.txt"), "mine");
    require(!loam_world_save(world, path.text, &error));
    assert_error(&error, LOAM_ERROR_FILE, "thesis.txt");
    write_text(inside(path, "world.json"), "{\"level\": 3}");
    require(!loam_world_save(world, path.text, &error));
    assert_int_equal(size_of(inside(path, "world.json").text), 12);

    write_text(inside(path, "world.json"), "{\"type\": \"loam-world\", \"format\": 3}");
    require(!loam_world_open(path.text, NULL, &error));
    assert_error(&error, LOAM_ERROR_UNSUPPORTED, "format 3");
    write_text(inside(path, "world.json"), "\xef\xbb\xbf{\"type\": \"loam-world\", \"format\": 1,\r\n\"next_id\": 1, "
                                           "\"terrains\": [], \"checksum\": null}");
    loam_world_destroy(open_world(path.text, NULL));
    loam_world_destroy(world);
}

TEST(a_web_page_in_the_place_of_a_world_is_no_world_and_is_not_overwritten)
{
    const char *page = "\n<!DOCTYPE html><html><body>My game</body></html>";
    const test_path paths[] = {scratch_path("site"), scratch_path("site.tar")};
    require(loam_system_files().make_folder(NULL, paths[0].text, NULL));
    write_text(inside(paths[0], "world.json"), page);
    write_text(paths[1], page);
    const loam_generate_desc desc = loam_generate_defaults();
    loam_error error = {0};
    for (int i = 0; i < 2; i++) {
        require(!loam_world_exists(paths[i].text, NULL) && !loam_world_open(paths[i].text, NULL, &error));
        assert_error(&error, LOAM_ERROR_MISSING, "there is no world at");
        loam_world_source source = LOAM_SOURCE_FOLDER;
        loam_world *world = loam_world_open_generated(paths[i].text, &desc, NULL, &source, NULL);
        require(world && source == LOAM_SOURCE_GENERATOR && !loam_world_save(world, paths[i].text, &error));
        assert_error(&error, LOAM_ERROR_FILE, "choose another path");
        loam_world_destroy(world);
    }
    write_text(inside(paths[0], "world.json"), "<<<<<<< HEAD\n{}");
    require(!loam_world_open(paths[0].text, NULL, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "damaged");
}

TEST(a_reader_keeps_its_files_and_a_second_writer_is_refused)
{
    plain_field old = hills(200, 200);
    plain_field changed = hills(200, 200);
    const test_path path = saved_field("shared.loam", &old);
    const int file_count = data_files(path, "", -1, NULL);
    loam_world *reader = open_world(path.text, NULL);
    loam_world *writer = open_world(path.text, NULL);
    set_height(writer, &changed, 8, 8, 123);
    save(writer, path.text);
    assert_same_ground(reader, first, &old);

    loam_error error = {0};
    require(!loam_world_save(reader, path.text, &error));
    assert_error(&error, LOAM_ERROR_BUSY, "another program is writing");
    loam_world_destroy(writer);
    require(!loam_world_save(reader, path.text, &error));
    assert_error(&error, LOAM_ERROR_BUSY, "since it was opened");
    loam_world_destroy(reader);

    writer = open_world(path.text, NULL);
    save(writer, path.text);
    assert_int_equal(data_files(path, "", -1, NULL), file_count);
    assert_same_ground(writer, first, &changed);
    loam_world_destroy(writer);
    plain_free(&old);
    plain_free(&changed);
}

TEST(undo_reaches_back_past_a_save_that_removed_the_old_files)
{
    plain_field old = hills(600, 200);
    plain_field changed = hills(600, 200);
    const test_path path = saved_field("undo.loam", &old);
    loam_world_desc desc = loam_world_defaults();
    desc.memory_budget = 1;
    loam_world *world = open_world(path.text, &desc);
    set_height(world, &changed, 64, 64, 123);
    require(loam_terrain_remove(world, first, NULL));
    save(world, path.text);
    require(loam_undo(world, NULL));
    save(world, path.text);
    assert_same_ground(world, first, &changed);
    require(loam_undo(world, NULL));
    save(world, scratch_path("elsewhere.loam").text);
    remove_tree(path.text);
    assert_same_ground(world, first, &old);
    require(loam_redo(world, NULL));
    assert_same_ground(world, first, &changed);
    loam_world_destroy(world);
    plain_free(&old);
    plain_free(&changed);
}

TEST(endless_land_stores_only_its_edits)
{
    loam_world *world = world_with_budget(100000);
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    require(loam_generate(world, &desc, NULL).id);
    const uint64_t untouched = info_of(world, first).hash;
    const double far_away = loam_height_at(world, first, -5000.5, 1e8);
    const float peak = 4000;
    require(loam_write_heights(world, first, (loam_window){-2048, -2048, 1, 1}, &peak, NULL));
    const test_path path = scratch_path("endless.loam");
    save(world, path.text);

    loam_world *opened = open_world(path.text, NULL);
    const loam_terrain_info info = info_of(opened, first);
    require(info.hash == info_of(world, first).hash && info.hash != untouched && info.high == peak);
    assert_near(loam_height_at(opened, first, -5000.5, 1e8), far_away, 0);
    for (int32_t level = 0; level < info.levels; level++) {
        float height = 0;
        const loam_window window = {-2048 / (1 << level), -2048 / (1 << level), 1, 1};
        require(loam_read_samples(opened, first, LOAM_CHANNEL_HEIGHT, level, window, &height, NULL) && height == peak);
    }
    loam_world_destroy(opened);
    require(loam_undo(world, NULL) && info_of(world, first).hash == untouched);
    save(world, path.text);
    assert_int_equal(data_files(path, "", -1, NULL), 0);
    loam_world_destroy(world);
}

int main(int count, char **words)
{
    // Windows has no fork, so there the test starts this program again.
    if (count == 3) {
        save_for_ever(words[1], (int)strtol(words[2], NULL, 10));
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_opens_as_it_was_saved),
        cmocka_unit_test(a_tour_with_edits_and_evictions_saves_only_what_changed),
        cmocka_unit_test(each_failed_step_of_a_save_is_reported_and_leaves_a_whole_world),
        cmocka_unit_test(a_failed_first_save_leaves_no_folder),
        cmocka_unit_test(two_hundred_kills_while_saving_each_leave_a_whole_world_and_no_lock),
        cmocka_unit_test(any_changed_or_missing_byte_is_found_by_check),
        cmocka_unit_test(a_lost_region_is_named_and_the_rest_works_and_no_save_hides_it),
        cmocka_unit_test(a_lost_coarse_region_is_rebuilt_from_the_ground_beneath),
        cmocka_unit_test(missing_newer_and_foreign_folders_are_refused_by_name),
        cmocka_unit_test(a_web_page_in_the_place_of_a_world_is_no_world_and_is_not_overwritten),
        cmocka_unit_test(a_reader_keeps_its_files_and_a_second_writer_is_refused),
        cmocka_unit_test(undo_reaches_back_past_a_save_that_removed_the_old_files),
        cmocka_unit_test(endless_land_stores_only_its_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
