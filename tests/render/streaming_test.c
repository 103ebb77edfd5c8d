#include "studio.h"

typedef struct watcher {
    bool is_drawing;
    int reads_while_drawing;
} watcher;

static bool watched_read(void *context, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    watcher *files = context;
    files->reads_while_drawing += files->is_drawing;
    return loam_system_files().read(NULL, path, offset, bytes, size, error);
}

static int sky_pixels(const picture *taken)
{
    int count = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        count += isinf(taken->depths[pixel]) != 0;
    }
    return count;
}

TEST(a_world_that_never_waits_is_drawn_coarse_with_no_gaps_and_sharpens_to_the_same_picture)
{
    static picture exact;
    studio *set = open_studio((studio_options){0});
    add_ground(set, (loam_extent){2049, 2049}, (loam_vec2){1, 1}, rough_ground);
    set->frame.passes = LOAM_PASS_GROUND;
    aim(set, (loam_vec3){100, 150, 200}, (loam_vec3){100, 0, 100});
    exact = *take(set);
    require(sky_pixels(&exact) == 0 && loam_world_save(set->world, scratch_path("streamed").text, NULL));

    watcher files = {0};
    loam_world_desc desc = loam_world_defaults();
    desc.threads = 1;
    desc.stream_threads = 0;
    desc.files = (loam_file_hooks){.measure = loam_system_files().measure, .read = watched_read, .context = &files};
    loam_world *streamed = loam_world_open(scratch_path("streamed").text, &desc, NULL);
    loam_stream_set_waiting(streamed, false);
    loam_renderer_destroy(set->renderer);
    set->renderer = loam_renderer_create(streamed, &set->desc, NULL);
    uint64_t triangles = 0;
    for (int frame = 0; frame < 10; frame++) {
        files.is_drawing = true;
        const picture *taken = take(set);
        files.is_drawing = false;
        require(sky_pixels(taken) == 0 && taken->stats.triangles >= triangles);
        require(frame > 0 ||
                (taken->stats.triangles < exact.stats.triangles && loam_world_get_stats(streamed).bytes_read < 100000));
        triangles = taken->stats.triangles;
        loam_stream_finish(streamed);
    }
    // The two coarsest levels, their headers, and no more.
    assert_in_range(files.reads_while_drawing, 0, 6);
    assert_memory_equal(set->taken.depths, exact.depths, sizeof exact.depths);
    // Tiles lie elsewhere in their atlas, where filtering can round the other way.
    assert_near(difference(&set->taken, &exact), 0, 0.01);
    loam_renderer_destroy(set->renderer);
    set->renderer = NULL;
    loam_world_destroy(streamed);
    close_studio(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_that_never_waits_is_drawn_coarse_with_no_gaps_and_sharpens_to_the_same_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
