// Drawing a world whose ground is still being streamed in, or is being edited.
#include "fixture.h"

#include <stdio.h>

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

static loam_world *open_unwaiting(const char *name, watcher *files)
{
    loam_world_desc desc = loam_world_defaults();
    desc.threads = 1;
    desc.stream_threads = 0;
    desc.files = (loam_file_hooks){.measure = loam_system_files().measure, .read = watched_read, .context = files};
    loam_world *streamed = loam_world_open(scratch_path(name).text, &desc, NULL);
    loam_stream_set_waiting(streamed, false);
    return streamed;
}

TEST(a_world_that_never_waits_is_drawn_coarse_with_no_gaps_and_sharpens_to_the_same_picture)
{
    static picture exact;
    fixture *set = open_fixture((fixture_options){0});
    add_ground(set, (loam_extent){2049, 2049}, (loam_vec2){1, 1}, rough_ground);
    set->frame.passes = LOAM_PASS_GROUND;
    aim(set, (loam_vec3){100, 150, 200}, (loam_vec3){100, 0, 100});
    exact = *draw_picture(set);
    require(sky_pixels(&exact) == 0 && loam_world_save(set->world, scratch_path("streamed").text, NULL));

    watcher files = {0};
    loam_world *streamed = open_unwaiting("streamed", &files);
    loam_renderer_destroy(set->renderer);
    set->renderer = loam_renderer_create(streamed, &set->desc, NULL);
    uint64_t triangles = 0;
    for (int frame = 0; frame < 10; frame++) {
        files.is_drawing = true;
        const picture *taken = draw_picture(set);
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
    close_fixture(set);
}

static double hills(void *context, double x, double z)
{
    (void)context;
    return 40 + 12 * sin(x / 60) * cos(z / 45);
}

static loam_terrain add_wooded_hills(fixture *set, int32_t samples)
{
    const loam_terrain land = add_ground(set, (loam_extent){samples, samples}, (loam_vec2){1, 1}, hills);
    static const char *const settings[][2] = {{"scatter.mode", "on"},          {"scatter.conifers.density", "0"},
                                              {"scatter.bushes.density", "0"}, {"scatter.broadleaves.density", "0"},
                                              {"scatter.rocks.density", "2"},  {"scatter.rocks.cover", "1"},
                                              {"scatter.rocks.radius", "700"}, {"light.sun_height", "7"}};
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i++) {
        set_property(set, land, settings[i][0], settings[i][1]);
    }
    set->frame.passes = LOAM_PASS_GROUND | LOAM_PASS_RELIEF | LOAM_PASS_SCATTER;
    aim(set, (loam_vec3){0, 130, 100}, (loam_vec3){0, 40, 40});
    return land;
}

TEST(far_shadows_and_scatter_never_wait_either_and_end_as_they_would_have_been)
{
    static picture exact;
    fixture *set = open_fixture((fixture_options){0});
    add_wooded_hills(set, 1537);
    exact = *draw_picture(set);
    require(exact.stats.instances > 50 && exact.stats.pending == 0);
    require(loam_world_save(set->world, scratch_path("wooded").text, NULL));

    watcher files = {0};
    loam_world *streamed = open_unwaiting("wooded", &files);
    loam_renderer_destroy(set->renderer);
    set->renderer = loam_renderer_create(streamed, &set->desc, NULL);
    draw_picture(set);
    for (int frame = 0; set->taken.stats.pending > 0; frame++) {
        require(frame < 200);
        loam_stream_finish(streamed);
        files.is_drawing = frame > 0;
        draw_picture(set);
        files.is_drawing = false;
    }
    assert_int_equal(files.reads_while_drawing, 0);
    assert_int_equal(set->taken.stats.instances, exact.stats.instances);
    assert_near(difference(&set->taken, &exact), 0, 0.01);
    loam_renderer_destroy(set->renderer);
    set->renderer = NULL;
    loam_world_destroy(streamed);
    close_fixture(set);
}

TEST(a_renderer_that_has_followed_edits_draws_what_a_new_one_does)
{
    static picture followed;
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_wooded_hills(set, 513);
    uint64_t seed = 4;
    for (int azimuth = 20; azimuth < 360; azimuth += 100) {
        char degrees[16];
        snprintf(degrees, sizeof degrees, "%d", azimuth);
        set_property(set, land, "light.sun_azimuth", degrees);
        set_property(set, land, "rotation", azimuth > 200 ? "0,30,0" : "0,0,0");
        const picture *taken = draw_picture(set);
        const double before = (double)taken->stats.instances;
        for (int dab = 0; dab < 4; dab++) {
            loam_raise_tool raise = loam_raise_tool_defaults();
            raise.amount = random_between(&seed, -8, 14);
            const double x = random_between(&seed, -40, 40), z = random_between(&seed, 0, 70);
            require(loam_apply_raise(set->world, land, loam_brush(x, z, 12), &raise, NULL));
            followed = *draw_picture(set);
        }
        loam_renderer_destroy(set->renderer);
        set->renderer = loam_renderer_create(set->world, &set->desc, NULL);
        require(draw_picture(set)->stats.instances == followed.stats.instances && before > 50);
        assert_near(difference(taken, &followed), 0, 0.01);
    }
    close_fixture(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_that_never_waits_is_drawn_coarse_with_no_gaps_and_sharpens_to_the_same_picture),
        cmocka_unit_test(far_shadows_and_scatter_never_wait_either_and_end_as_they_would_have_been),
        cmocka_unit_test(a_renderer_that_has_followed_edits_draws_what_a_new_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
