// Streaming: loading the ground around viewers, within the memory budget and without blocking queries.
#include "base/maths/maths.h"
#include "base/system.h"
#include "support/plain.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    SIDE = 2100
};

/// How far, in metres, the coarsest level can be off: 2 for the ripples, 1.5 for the swell's curve across 64 cells, and
/// 2.5 in the last cells, which are short.
#define COARSEST_ERROR 6.0

static const loam_terrain first = {1};

static double swell(void *context, double x, double z)
{
    (void)context;
    return 40 * sin(x / 300) * cos(z / 200) + sin(x * 0.9) * sin(z * 0.7);
}

static test_path shipped(void)
{
    static bool is_made;
    const test_path path = scratch_path("shipped.loam");
    if (!is_made) {
        loam_heightfield_desc desc = loam_heightfield_defaults();
        desc.samples = (loam_extent){SIDE, SIDE};
        desc.corner = (loam_vec2){0, 0};
        desc.function = swell;
        loam_world *world = world_with_budget(0);
        require(loam_heightfield_create(world, &desc, NULL).id && loam_world_save(world, path.text, NULL));
        loam_world_destroy(world);
        is_made = true;
    }
    return path;
}

/// File hooks that count reads on the game's thread, and can defer each read until it is asked for again.
typedef struct read_monitor {
    pthread_t game;
    _Atomic int reads_on_game_thread;
    bool puts_off;
    bool has_lost_files;
    uint64_t asked[4096];
    int asked_count;
} read_monitor;

static bool watched_read(void *context, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    read_monitor *files = context;
    files->reads_on_game_thread += pthread_equal(pthread_self(), files->game) != 0;
    if (files->has_lost_files) {
        *error = (loam_error){LOAM_ERROR_MISSING, "not found"};
        return false;
    }
    if (files->puts_off) {
        const uint64_t name = strtoull(strrchr(path, '/') + 1, NULL, 16) + offset;
        int i = 0;
        while (i < files->asked_count && files->asked[i] != name) {
            i++;
        }
        if (i == files->asked_count) {
            files->asked[files->asked_count++] = name;
            *error = (loam_error){LOAM_ERROR_PENDING, "on its way"};
            return false;
        }
    }
    return loam_system_files().read(NULL, path, offset, bytes, size, error);
}

static loam_world_desc watched(read_monitor *files, uint64_t budget)
{
    loam_world_desc desc = loam_world_defaults();
    desc.memory_budget = budget;
    desc.files = (loam_file_hooks){.measure = loam_system_files().measure, .read = watched_read, .context = files};
    files->game = pthread_self();
    return desc;
}

static void stream_to(loam_world *world, const loam_stream_viewer *viewers, int32_t count)
{
    require(loam_stream_update(world, viewers, count, 0, NULL));
    loam_stream_finish(world);
}

TEST(two_distant_viewers_each_get_full_detail_and_the_rest_is_coarse)
{
    read_monitor files = {0};
    const loam_world_desc desc = watched(&files, 12 << 20);
    loam_world *world = loam_world_open(shipped().text, &desc, NULL);
    loam_stream_set_waiting(world, false);
    const loam_stream_viewer viewers[] = {{{100, 0, 100}, 90, INFINITY}, {{1900, 0, 1800}, 90, 0}};
    stream_to(world, viewers, 2);
    const loam_stream_stats stats = loam_stream_get_stats(world);
    require(stats.waiting_chunks == 0 && stats.resident_regions >= 6 &&
            loam_world_get_stats(world).resident_bytes < 4 << 20);
    for (int degrees = 0; degrees < 720; degrees += 5) {
        const loam_vec3 centre = viewers[degrees / 360].position;
        const double x = round(centre.x + 89 * cos(degrees * PI / 180));
        const double z = round(centre.z + 89 * sin(degrees * PI / 180));
        const loam_ground ground = loam_ground_at(world, first, x, z);
        require(ground.status == LOAM_EXACT && ground.point.y == (float)swell(NULL, x, z));
    }

    require(!loam_ground_is_ready(world, first, 1000.5, 1000.5));
    const loam_ground far = loam_ground_at(world, LOAM_WHOLE_WORLD, 1500, 300);
    assert_int_equal(far.status, LOAM_COARSE);
    assert_near(far.point.y, swell(NULL, 1500, 300), 2.5);
    const loam_ray skimming = {{800, 19, 100}, {0, 0, 1}, 100};
    assert_int_equal(loam_cast_ray(world, first, skimming).status, LOAM_COARSE_MISS);
    const loam_ray near = {{100, 90, 100}, {0.1, -1, 0}, INFINITY};
    const loam_ray rays[] = {near, {{300, 90, 900}, {0.1, -1, 0}, INFINITY}, near, near};
    loam_hit hits[4];
    loam_cast_rays(world, first, rays, 4, hits);
    require(hits[0].status == LOAM_EXACT && hits[1].status == LOAM_COARSE && hits[3].status == LOAM_EXACT);
    assert_int_equal(loam_layers_at(world, first, 300, 1500).status, LOAM_COARSE);
    loam_stream_finish(world);
    require(loam_ground_is_ready(world, first, 1000.5, 1000.5));
    assert_near(loam_height_at(world, first, 1500, 300), (float)swell(NULL, 1500, 300), 0);
    loam_world_destroy(world);
}

TEST(a_flight_never_reads_on_the_games_thread_never_finds_a_gap_and_keeps_the_budget)
{
    read_monitor files = {0};
    const loam_world_desc desc = watched(&files, 4 << 20);
    loam_world *world = loam_world_open(shipped().text, &desc, NULL);
    loam_stream_set_waiting(world, false);
    files.reads_on_game_thread = 0;
    uint64_t seed = 1;
    for (int frame = 0; frame < 1500; frame++) {
        const loam_stream_viewer viewer = {{300 + frame, 60, 300 + frame / 2.0}, 70, INFINITY};
        require(loam_stream_update(world, &viewer, 1, 0.002, NULL));
        const double x = random_between(&seed, 0, SIDE - 1);
        const double z = random_between(&seed, 0, SIDE - 1);
        assert_near(loam_height_at(world, first, x, z), swell(NULL, x, z), COARSEST_ERROR);
        const loam_vec3 target = {x, -50, z};
        const loam_hit hit =
            loam_cast_ray(world, first, (loam_ray){viewer.position, vec3_subtract(target, viewer.position), INFINITY});
        require(hit.status == LOAM_EXACT || hit.status == LOAM_COARSE);
        assert_near(hit.point.y, swell(NULL, hit.point.x, hit.point.z), COARSEST_ERROR);
        require(loam_world_get_stats(world).resident_bytes < desc.memory_budget + (256 << 10));
    }
    assert_int_equal(files.reads_on_game_thread, 0);
    loam_world_destroy(world);
}

TEST(reads_may_finish_later_and_with_no_threads_the_update_does_the_work)
{
    static read_monitor files = {.puts_off = true};
    log_record log;
    loam_world_desc desc = watched(&files, 64 << 20);
    desc.stream_threads = 0;
    desc.log = recording_log(&log);
    loam_world *world = NULL;
    for (int attempt = 0; !world; attempt++) {
        loam_error error = {.code = LOAM_ERROR_PENDING};
        world = loam_world_open(shipped().text, &desc, &error);
        require(attempt < 3 && error.code == LOAM_ERROR_PENDING);
    }
    loam_stream_set_waiting(world, false);
    const loam_stream_viewer viewer = {{1000, 0, 1000}, 100, INFINITY};
    const int reads = files.reads_on_game_thread;
    require(loam_stream_update(world, &viewer, 1, 0, NULL));
    assert_in_range(files.reads_on_game_thread - reads, 0, 1);
    for (int frame = 0; frame < 4; frame++) {
        require(loam_stream_update(world, &viewer, 1, 10, NULL));
    }
    assert_int_equal(loam_ground_at(world, first, 1050, 1050).status, LOAM_EXACT);
    assert_int_equal(log.count, 0);
    loam_world_destroy(world);
}

TEST(a_region_that_was_missing_is_asked_for_again_though_the_viewer_stands_still)
{
    static read_monitor files;
    log_record log;
    loam_world_desc desc = watched(&files, 64 << 20);
    desc.stream_threads = 0;
    desc.log = recording_log(&log);
    loam_world *world = loam_world_open(shipped().text, &desc, NULL);
    loam_stream_set_waiting(world, false);
    const loam_stream_viewer viewer = {{1000, 0, 1000}, 10, 0};
    files.has_lost_files = true;
    stream_to(world, &viewer, 1);
    require(log.count > 0 && strstr(log.last, "not found"));

    files.has_lost_files = false;
    const int reads = files.reads_on_game_thread;
    for (int frame = 0; frame < 20000 && files.reads_on_game_thread == reads && lm_thread_pause(); frame++) {
        stream_to(world, &viewer, 1);
    }
    assert_int_equal(loam_ground_at(world, first, 1000, 1000).status, LOAM_EXACT);
    loam_world_destroy(world);
}

TEST(viewers_that_want_too_much_get_the_nearest_and_one_warning)
{
    log_record log;
    loam_world_desc desc = loam_world_defaults();
    desc.memory_budget = 2 << 20;
    desc.log = recording_log(&log);
    loam_world *world = loam_world_open(shipped().text, &desc, NULL);
    loam_stream_viewer viewer = {{1000, 0, 1000}, 1e9, INFINITY};
    stream_to(world, &viewer, 1);
    viewer.position.x = 300;
    stream_to(world, &viewer, 1);
    require(loam_ground_is_ready(world, first, 300, 1000) &&
            loam_world_get_stats(world).resident_bytes <= desc.memory_budget);
    require(log.count == 1 && strstr(log.last, "memory budget"));

    loam_error error = {0};
    viewer.position.z = NAN;
    require(!loam_stream_update(world, &viewer, 1, 0, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "viewer 0");
    loam_world_destroy(world);
}

TEST(the_ring_of_a_viewer_crosses_the_seam_of_a_torus)
{
    plain_field field = plain_level(700, 330);
    field.wrap = true;
    loam_world *world = world_with_budget(0);
    plain_add(world, &field);
    require(loam_world_save(world, scratch_path("torus.loam").text, NULL));
    loam_world_destroy(world);
    world = loam_world_open(scratch_path("torus.loam").text, NULL, NULL);
    stream_to(world, &(loam_stream_viewer){{-7005, 0, 3310}, 80, 0}, 1);
    for (int degrees = 0; degrees < 360; degrees += 5) {
        require(
            loam_ground_is_ready(world, first, -5 + 79 * cos(degrees * PI / 180), 10 + 79 * sin(degrees * PI / 180)));
    }
    require(!loam_ground_is_ready(world, first, 350, 160));
    loam_world_destroy(world);
    plain_free(&field);
}

static void assert_dug(const loam_world *world, double depth)
{
    for (int32_t level = 0; level < 7; level++) {
        float height = 0;
        const loam_window window = {-640 / (1 << level), 128 >> level, 1, 1};
        require(loam_read_samples(world, first, LOAM_CHANNEL_HEIGHT, level, window, &height, NULL) && height == depth);
    }
}

TEST(an_edit_on_endless_land_is_there_at_every_level_after_a_journey_and_a_reopening)
{
    loam_world *world = world_with_budget(3 << 20);
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    desc.erosion = 0;
    require(loam_generate(world, &desc, NULL).id);
    loam_stream_set_waiting(world, false);
    loam_flatten_tool pit = loam_flatten_tool_defaults();
    pit.height = -300;
    require(loam_apply_flatten(world, first, loam_brush(-640, 128, 70), &pit, NULL));
    for (int leg = 1; leg <= 5; leg++) {
        stream_to(world, &(loam_stream_viewer){{leg * 1000, 0, 0}, 60, 500}, 1);
        require(loam_ground_is_ready(world, first, leg * 1000, 50));
    }
    require(!loam_ground_is_ready(world, first, -640, 128));
    assert_dug(world, -300);
    require(loam_world_save(world, scratch_path("endless.loam").text, NULL));
    loam_world_destroy(world);
    world = loam_world_open(scratch_path("endless.loam").text, NULL, NULL);
    assert_dug(world, -300);
    loam_world_destroy(world);
}

TEST(more_edits_than_the_budget_holds_survive_streaming_and_reach_the_folder_only_on_save)
{
    loam_world_desc desc = loam_world_defaults();
    desc.memory_budget = 2 << 20;
    loam_world *world = loam_world_open(shipped().text, &desc, NULL);
    const uint64_t shipped_hash = info_of(world, first).hash;
    for (int row = 0; row < 8; row++) {
        require(loam_stream_update(world, &(loam_stream_viewer){{1000, 0, row * 260}, 50, 200}, 1, 0, NULL));
        require(loam_apply_raise(world, first, loam_rectangle(0, row * 260, SIDE, row * 260 + 40), NULL, NULL));
    }
    loam_stream_finish(world);
    require(loam_world_get_stats(world).resident_bytes <= desc.memory_budget);
    for (int x = 0; x < SIDE; x += 37) {
        assert_near(loam_height_at(world, first, x, x % 8 * 260), swell(NULL, x, x % 8 * 260) + 1, 1e-5);
    }
    loam_world *other = loam_world_open(shipped().text, NULL, NULL);
    assert_int_equal(info_of(other, first).hash, shipped_hash);
    loam_world_destroy(other);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_distant_viewers_each_get_full_detail_and_the_rest_is_coarse),
        cmocka_unit_test(a_flight_never_reads_on_the_games_thread_never_finds_a_gap_and_keeps_the_budget),
        cmocka_unit_test(reads_may_finish_later_and_with_no_threads_the_update_does_the_work),
        cmocka_unit_test(a_region_that_was_missing_is_asked_for_again_though_the_viewer_stands_still),
        cmocka_unit_test(viewers_that_want_too_much_get_the_nearest_and_one_warning),
        cmocka_unit_test(the_ring_of_a_viewer_crosses_the_seam_of_a_torus),
        cmocka_unit_test(an_edit_on_endless_land_is_there_at_every_level_after_a_journey_and_a_reopening),
        cmocka_unit_test(more_edits_than_the_budget_holds_survive_streaming_and_reach_the_folder_only_on_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
