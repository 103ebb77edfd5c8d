// Generating a world straight into its folder, and generating a missing world on demand.
#include "support/plain.h"

#include <stdatomic.h>
#include <stdio.h>

static const loam_terrain first = {1};

static loam_generate_desc settings(void)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){2300, 600};
    desc.height = 500;
    return desc;
}

static void assert_same_files(const char *a, const char *b)
{
    FILE *left = fopen(scratch_path(a).text, "rb"), *right = fopen(scratch_path(b).text, "rb");
    require(left && right);
    static char bytes[2][1 << 16];
    for (size_t count = 1; count > 0;) {
        count = fread(bytes[0], 1, sizeof bytes[0], left);
        require(fread(bytes[1], 1, sizeof bytes[1], right) == count && memcmp(bytes[0], bytes[1], count) == 0);
    }
    fclose(left);
    fclose(right);
}

// `pair` is two names in the scratch folder. What the first holds under `name`, the second holds too.
static void assert_also_held(void *pair, const char *name)
{
    char a[256], b[256];
    snprintf(a, sizeof a, "%s/%s", ((const char **)pair)[0], name);
    snprintf(b, sizeof b, "%s/%s", ((const char **)pair)[1], name);
    if (!loam_system_files().list(NULL, scratch_path(a).text, assert_also_held, (const char *[]){a, b}, NULL)) {
        assert_same_files(a, b);
    }
}

static void assert_same_folders(const char *a, const char *b)
{
    assert_also_held((const char *[]){a, b}, ".");
    assert_also_held((const char *[]){b, a}, ".");
}

static void save_in_one_piece(const loam_generate_desc *desc, const char *name)
{
    loam_world *world = world_with_budget(0);
    require(loam_generate(world, desc, NULL).id && loam_world_save(world, scratch_path(name).text, NULL));
    loam_world_destroy(world);
}

TEST(a_world_made_region_by_region_has_the_bytes_of_one_made_in_memory)
{
    for (int domain = 0; domain < 3; domain++) {
        loam_generate_desc desc = settings();
        desc.wrap = domain == 1;
        desc.endless = domain == 2;
        save_in_one_piece(&desc, "whole");
        loam_error error = {0};
        assert_done(loam_generate_folder(scratch_path("regions").text, &desc, NULL, NULL, &error), &error);
        assert_same_folders("whole", "regions");
    }
}

typedef struct quota {
    _Atomic int regions_left;
} quota;

static bool rename_within_quota(void *context, const char *from, const char *to, loam_error *error)
{
    *error = (loam_error){LOAM_ERROR_FILE, "the disk is full"};
    return (!strstr(to, ".region") || --((quota *)context)->regions_left >= 0) &&
           loam_system_files().rename(NULL, from, to, error);
}

static double counted_shape(void *context, double x, double z)
{
    ++*(_Atomic int *)context;
    return 0.5 + 0.4 * sin(x / 90) * cos(z / 70);
}

TEST(an_interrupted_generation_leaves_the_old_world_and_resumes_where_it_was)
{
    _Atomic int calls = 0;
    loam_generate_desc desc = settings();
    desc.function = (loam_function){.name = "waves", .height = counted_shape, .context = &calls};
    save_in_one_piece(&desc, "whole");
    const int calls_for_all = calls;

    loam_generate_desc old = loam_generate_defaults();
    old.size = (loam_vec2){100, 100};
    const test_path path = scratch_path("resumed");
    require(loam_generate_folder(path.text, &old, NULL, NULL, NULL));

    quota disk = {8};
    loam_world_desc host = loam_world_defaults();
    host.threads = 1;
    host.files = loam_system_files();
    host.files.rename = rename_within_quota;
    host.files.context = &disk;
    loam_error error = {0};
    require(!loam_generate_folder(path.text, &desc, &host, NULL, &error));
    assert_error(&error, LOAM_ERROR_FILE, "the disk is full");
    loam_world *world = loam_world_open(path.text, NULL, NULL);
    require(info_of(world, first).samples.x == 101 && loam_world_check(path.text, NULL, NULL));
    loam_world_destroy(world);

    calls = 0;
    assert_done(loam_generate_folder(path.text, &desc, NULL, NULL, &error), &error);
    require(calls < calls_for_all / 4);
    assert_same_folders("whole", "resumed");
}

TEST(a_missing_world_is_generated_on_demand_and_a_stale_one_is_named)
{
    log_record log;
    loam_world_desc host = loam_world_defaults();
    host.log = recording_log(&log);
    loam_generate_desc desc = settings();
    const test_path path = scratch_path("level");
    loam_world_source source = LOAM_SOURCE_FOLDER;
    loam_world *lazy = loam_world_open_generated(path.text, &desc, &host, &source, NULL);
    require(source == LOAM_SOURCE_GENERATOR && loam_world_get_stats(lazy).resident_chunks == 0);

    require(loam_generate_folder(path.text, &desc, NULL, NULL, NULL));
    loam_world *stored = loam_world_open_generated(path.text, &desc, &host, &source, NULL);
    require(source == LOAM_SOURCE_FOLDER && log.count == 0);
    for (int i = 0; i <= 20; i++) {
        const loam_ray ray = {{-1100 + i * 110, 600, -250 + i * 25}, {0.01, -1, 0.02}, INFINITY};
        assert_near(loam_cast_ray(lazy, first, ray).distance, loam_cast_ray(stored, first, ray).distance, 1e-9);
    }
    assert_in_range(loam_world_get_stats(lazy).resident_chunks, 15, 60);

    // Saved, it keeps its edits and goes on generating the rest.
    require(loam_apply_raise(lazy, first, loam_brush(0, 0, 9), NULL, NULL));
    require(loam_world_save(lazy, scratch_path("edits").text, NULL));
    loam_world *again = loam_world_open(scratch_path("edits").text, NULL, NULL);
    assert_int_equal(info_of(again, first).hash, info_of(lazy, first).hash);
    assert_near(loam_height_at(again, first, 0, 0), loam_height_at(stored, first, 0, 0) + 1, 1e-4);
    assert_near(loam_height_at(again, first, 900, 200), loam_height_at(stored, first, 900, 200), 0);
    loam_world_destroy(again);
    loam_world_destroy(lazy);
    loam_world_destroy(stored);

    desc.seed++;
    loam_world_destroy(loam_world_open_generated(path.text, &desc, &host, &source, NULL));
    require(source == LOAM_SOURCE_STALE_FOLDER && strstr(log.last, "stale: its seed"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_made_region_by_region_has_the_bytes_of_one_made_in_memory),
        cmocka_unit_test(an_interrupted_generation_leaves_the_old_world_and_resumes_where_it_was),
        cmocka_unit_test(a_missing_world_is_generated_on_demand_and_a_stale_one_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
