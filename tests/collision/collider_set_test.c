// How a set of colliders follows edits, moving interests, streaming and failures.
#include "base/maths/maths.h"
#include "collision/engine.h"

TEST(every_tool_and_property_change_reaches_the_colliders)
{
    const char *const scripts[] = {
        "[{\"tool\": \"noise\"}]",
        "[{\"tool\": \"raise\", \"brush\": [64, 64, 20]}]",
        "[{\"tool\": \"lower\", \"brush\": [128, 60, 9]}]",
        "[{\"tool\": \"smooth\", \"brush\": [70, 70, 30]}]",
        "[{\"tool\": \"flatten\", \"brush\": [10, 128, 30]}]",
        "[{\"tool\": \"erode\", \"rect\": [40, 40, 90, 90]}]",
        "[{\"tool\": \"hole\", \"brush\": [64, 100, 6]}]",
        "[{\"tool\": \"road\", \"points\": [[5, 5], [140, 130]]}]",
        "[{\"tool\": \"landform\", \"brush\": [90, 90, 40]}]",
    };
    const loam_interest ball = {{75, 0, 75}, 120};
    uint64_t seed = 2;
    loam_error error;
    engine at = attach_to_field(plain_level(150, 141));
    for (size_t i = 0; i < sizeof scripts / sizeof scripts[0]; i++) {
        loam_batch *batch = loam_batch_create(at.world, &error);
        assert_done(loam_batch_add_json(batch, at.land, true, scripts[i], &error) && loam_batch_apply(batch, &error),
                    &error);
        loam_batch_destroy(batch);
        update(&at, ball);
        assert_one_surface(&at, ball, 10000, &seed);
    }
    assert_done(loam_undo(at.world, &error), &error);
    set_by_key(at.world, at.land, "position", "9,-40,3");
    set_by_key(at.world, at.land, "rotation", "0,-20,0");
    update(&at, ball);
    assert_one_surface(&at, ball, 10000, &seed);
    detach(&at);
}

TEST(only_the_chunks_that_an_edit_alters_are_listed)
{
    engine at = attach_to_field(plain_level(257, 257));
    update(&at, everything);
    assert_events(&at, 16, 0, 0);
    raise_ground(&at, 96, 96, 10);
    update(&at, everything);
    assert_events(&at, 0, 1, 0);
    raise_ground(&at, 128, 128, 10);
    update(&at, everything);
    assert_events(&at, 0, 4, 0);
    set_by_key(at.world, at.land, "light.sun_height", "5");
    update(&at, everything);
    assert_events(&at, 0, 0, 0);
    set_by_key(at.world, at.land, "physics.friction", "0.1");
    update(&at, everything);
    assert_events(&at, 0, 16, 0);
    assert_near(at.held[3]->physics.friction, 0.1, 0);
    require(loam_apply_hole(at.world, at.land, loam_rectangle(1, 1, 63, 63), NULL, NULL));
    update(&at, everything);
    assert_int_equal(at.events[LOAM_COLLIDER_DROPPED], 1);
    detach(&at);
}

TEST(colliders_go_and_come_back_with_their_terrain_and_its_setting)
{
    engine at = attach_to_field(plain_level(129, 65));
    update(&at, everything);
    set_by_key(at.world, at.land, "physics.enabled", "false");
    update(&at, everything);
    assert_events(&at, 0, 0, 2);
    require(loam_undo(at.world, NULL));
    update(&at, everything);
    assert_events(&at, 2, 0, 0);
    const loam_collider *old = at.held[0];
    require(loam_terrain_remove(at.world, at.land, NULL));
    update(&at, everything);
    assert_events(&at, 0, 0, 2);
    assert_near(old->grid.heights[64], 0, 0);
    require(loam_undo(at.world, NULL));
    update(&at, everything);
    assert_events(&at, 2, 0, 0);
    detach(&at);
}

TEST(the_changes_since_any_revision_bring_a_late_engine_up_to_date_and_ids_stay_few)
{
    loam_world *world = world_with_budget(0);
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    desc.erosion = 0;
    engine at = attach(world, loam_generate(world, &desc, NULL));
    set_by_key(world, at.land, "physics.scatter", "false");
    uint64_t seed = 3;
    loam_interest ball = {{0, 0, 0}, 70};
    for (int step = 0; step < 100; step++) {
        ball.position = vec3_add(ball.position, (loam_vec3){random_between(&seed, -90, 50), 0, -20});
        raise_ground(&at, ball.position.x, ball.position.z, 5);
        require(loam_colliders_update(at.set, &ball, 1, NULL));
        if (random_int(&seed, 0, 4) == 0) {
            catch_up(&at);
            assert_one_surface(&at, ball, 100, &seed);
        }
    }
    for (int id = 32; id < MOST_IDS; id++) {
        assert_null(loam_colliders_get(at.set, id));
    }
    detach(&at);
}

TEST(a_point_that_hovers_at_a_border_builds_nothing_twice)
{
    engine at = attach_to_field(plain_level(129, 65));
    update(&at, (loam_interest){{63, 0, 30}, 2});
    assert_events(&at, 2, 0, 0);
    update(&at, (loam_interest){{55, 0, 30}, 2});
    assert_events(&at, 0, 0, 0);
    update(&at, (loam_interest){{40, 0, 30}, 2});
    assert_events(&at, 0, 0, 1);
    assert_int_equal(loam_colliders_list_near(at.set, everything, NULL, 0), 1);
    assert_true(loam_colliders_are_ready(at.set, (loam_interest){{60, 0, 30}, 3}));
    assert_false(loam_colliders_are_ready(at.set, (loam_interest){{62, 0, 30}, 3}));
    assert_true(loam_colliders_are_ready(at.set, (loam_interest){{500, 0, 30}, 3}));
    detach(&at);
}

TEST(a_world_that_never_waits_gets_its_colliders_as_the_ground_streams_in)
{
    engine first = attach_to_field(plain_level(513, 513));
    set_by_key(first.world, first.land, "physics.restitution", "0.75");
    require(loam_world_save(first.world, scratch_path("saved.loam").text, NULL));
    detach(&first);
    loam_world_desc host = loam_world_defaults();
    host.stream_threads = 0;
    engine at = {.world = loam_world_open(scratch_path("saved.loam").text, &host, NULL), .land = first.land};
    at.set = loam_colliders_create(at.world, NULL, NULL);
    loam_stream_set_waiting(at.world, false);
    const loam_interest ball = {{256, 0, 256}, 10};
    assert_false(loam_colliders_are_ready(at.set, ball));
    update(&at, ball);
    assert_events(&at, 0, 0, 0);
    assert_false(loam_colliders_are_ready(at.set, ball));
    loam_stream_finish(at.world);
    update(&at, ball);
    assert_events(&at, 4, 0, 0);
    assert_true(loam_colliders_are_ready(at.set, ball));
    assert_near(at.held[0]->physics.restitution, 0.75, 0);
    detach(&at);
}

TEST(bad_interests_are_refused_and_the_colliders_stay)
{
    plain_field field = plain_level(100, 100);
    field.wrap = true;
    engine at = attach_to_field(field);
    update(&at, (loam_interest){{0, 0, 0}, 5});
    loam_error error;
    assert_false(loam_colliders_update(at.set, &(loam_interest){{NAN, 0, 0}, 5}, 1, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "interest 0 needs a finite position");
    assert_false(loam_colliders_update(at.set, NULL, 1, &error));
    assert_false(loam_colliders_update(at.set, &everything, 1, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "more than 16384 chunks");
    catch_up(&at);
    assert_events(&at, 0, 0, 0);
    assert_int_equal(loam_colliders_list_near(at.set, everything, NULL, 0), 4);
    assert_null(loam_collider_create_whole(at.world, (loam_terrain){9}, &error));
    assert_error(&error, LOAM_ERROR_TERRAIN, "9");
    update(&at, (loam_interest){{1e300, 0, -1e300}, 5});
    detach(&at);
}

static void *allocate_unless_due(void *context, size_t size)
{
    return --*(int *)context == 0 ? NULL : malloc(size);
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

TEST(an_update_that_runs_out_of_memory_is_made_good_by_the_next)
{
    int countdown = -1;
    loam_world_desc host = loam_world_defaults();
    host.threads = 1;
    host.allocator = (loam_allocator){.allocate = allocate_unless_due, .release = release, .context = &countdown};
    loam_world *world = loam_world_create(&host, NULL);
    plain_field field = plain_level(129, 129);
    const loam_terrain land = plain_add(world, &field);
    set_by_key(world, land, "position", "0,20,0");
    set_by_key(world, land, "scatter.mode", "on");
    set_by_key(world, land, "scatter.conifers.cover", "1");
    bool has_failed = true;
    for (int failing = 1; has_failed; failing++) {
        engine at = attach(world, land);
        loam_error error;
        countdown = failing;
        has_failed = !loam_colliders_update(at.set, &everything, 1, &error);
        countdown = -1;
        require(!has_failed || (error.code == LOAM_ERROR_MEMORY && !loam_colliders_are_ready(at.set, everything)));
        update(&at, everything);
        assert_events(&at, 8, 0, 0);
        loam_colliders_destroy(at.set);
    }
    plain_free(&field);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tool_and_property_change_reaches_the_colliders),
        cmocka_unit_test(only_the_chunks_that_an_edit_alters_are_listed),
        cmocka_unit_test(colliders_go_and_come_back_with_their_terrain_and_its_setting),
        cmocka_unit_test(the_changes_since_any_revision_bring_a_late_engine_up_to_date_and_ids_stay_few),
        cmocka_unit_test(a_point_that_hovers_at_a_border_builds_nothing_twice),
        cmocka_unit_test(a_world_that_never_waits_gets_its_colliders_as_the_ground_streams_in),
        cmocka_unit_test(bad_interests_are_refused_and_the_colliders_stay),
        cmocka_unit_test(an_update_that_runs_out_of_memory_is_made_good_by_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
