// Creating terrains, reading and writing their samples, and listing, grouping and removing them.
#include "base/maths/maths.h"
#include "support/plain.h"

TEST(an_array_of_any_size_is_kept_exactly_at_every_level)
{
    uint64_t seed = 1;
    for (int round = 0; round < 30; round++) {
        plain_field field = round < 4 ? plain_level(63 + round, 129) : plain_random(&seed, 600, round % 3 ? 0 : 0.01);
        field.wrap = round % 4 == 1;
        loam_world *world = world_with_budget(round % 2 ? 0 : 60000);
        const loam_terrain terrain = plain_add(world, &field);
        assert_same_ground(world, terrain, &field);

        uint64_t holes = 0;
        float low = INFINITY;
        float high = -INFINITY;
        for (int32_t i = 0; i < field.samples.x * field.samples.z; i++) {
            holes += isnan(field.heights[i]) != 0;
            low = fminf(low, field.heights[i]);
            high = fmaxf(high, field.heights[i]);
        }
        const loam_terrain_info info = info_of(world, terrain);
        assert_int_equal(info.holes, holes);
        assert_near(info.bounds.min.y, low, 0);
        assert_near(info.bounds.max.y, high, 0);
        assert_near(info.bounds.max.x, field.corner.x + (field.samples.x - !field.wrap) * field.cell.x, 1e-9);
        assert_near(info.origin.z, field.corner.z, 0);

        loam_vec3 lowest;
        loam_vec3 highest;
        require(loam_terrain_get_extremes(world, terrain, &lowest, &highest, NULL));
        require(lowest.y == low && highest.y == high);
        assert_near(*plain_at(&field, llround((highest.x - field.corner.x) / field.cell.x),
                              llround((highest.z - field.corner.z) / field.cell.z)),
                    high, 0);
        loam_world_destroy(world);
        plain_free(&field);
    }
}

static void write_somewhere(uint64_t *seed, loam_world *world, loam_terrain terrain, const plain_field *field)
{
    loam_window window = {0};
    window.width = random_int(seed, 1, MIN(field->samples.x, 90));
    window.depth = random_int(seed, 1, MIN(field->samples.z, 90));
    window.x = field->wrap ? random_int(seed, -900, 900) : random_int(seed, 0, field->samples.x - window.width);
    window.z = field->wrap ? random_int(seed, -900, 900) : random_int(seed, 0, field->samples.z - window.depth);
    float heights[90 * 90];
    for (int32_t i = 0; i < window.width * window.depth; i++) {
        heights[i] = (float)random_between(seed, -50, 50);
        *plain_at(field, window.x + i % window.width, window.z + i / window.width) = heights[i];
    }
    loam_error error = {0};
    assert_done(loam_write_heights(world, terrain, window, heights, &error), &error);
}

TEST(writes_and_reads_of_any_window_equal_those_on_a_plain_array)
{
    uint64_t seed = 2;
    for (int round = 0; round < 16; round++) {
        plain_field field = plain_random(&seed, 330, 0);
        field.wrap = round % 2;
        loam_world *world = world_with_budget(round % 3 ? 0 : 60000);
        const loam_terrain terrain = plain_add(world, &field);
        for (int i = 0; i < 12; i++) {
            write_somewhere(&seed, world, terrain, &field);
            loam_window window = {.width = 80, .depth = 70};
            window.x = random_int(&seed, -120, 400);
            window.z = random_int(&seed, -120, 400);
            float heights[80 * 70];
            require(loam_read_heights(world, terrain, window, heights, NULL));
            for (int32_t j = 0; j < 80 * 70; j++) {
                require(heights[j] == *plain_at(&field, window.x + j % 80, window.z + j / 80));
            }
        }
        assert_same_ground(world, terrain, &field);
        const loam_terrain_info edited = info_of(world, terrain);
        const loam_terrain_info fresh = info_of(world, plain_add(world, &field));
        require(edited.hash == fresh.hash && edited.low == fresh.low && edited.high == fresh.high);
        loam_world_destroy(world);
        plain_free(&field);
    }
}

static double bowl(void *context, double x, double z)
{
    return *(const double *)context * x * x + z;
}

TEST(a_function_is_sampled_about_the_origin)
{
    double steepness = 0.25;
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){101, 151};
    desc.cell = (loam_vec2){2, 0.5};
    desc.function = bowl;
    desc.context = &steepness;
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = loam_heightfield_create(world, &desc, NULL);
    assert_near(info_of(world, terrain).corner.z, -37.5, 0);
    assert_near(loam_height_at(world, terrain, -100, 37.5), 2537.5, 0);
    assert_near(loam_height_at(world, terrain, 4, -1), 3, 0);
    loam_world_destroy(world);
}

TEST(consumers_learn_which_chunks_changed_since_their_revision)
{
    plain_field field = plain_level(300, 300);
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = plain_add(world, &field);
    const uint64_t start = loam_world_get_stats(world).revision;
    const float peak = 500;
    require(loam_write_heights(world, terrain, (loam_window){128, 70, 1, 1}, &peak, NULL));
    const uint64_t middle = loam_world_get_stats(world).revision;
    require(loam_write_heights(world, terrain, (loam_window){299, 299, 1, 1}, &peak, NULL));

    loam_chunk_key keys[4];
    assert_int_equal(loam_chunk_list_changed(world, terrain, start, NULL, 0, NULL), 3);
    assert_int_equal(loam_chunk_list_changed(world, terrain, middle, keys, 4, NULL), 1);
    require(keys[0].x == 4 && keys[0].z == 4 && keys[0].level == 0);

    loam_chunk_info info;
    require(loam_chunk_get_info(world, terrain, (loam_chunk_key){.level = 1}, &info, NULL));
    require(info.revision == middle && info.high == peak);
    require(loam_undo(world, NULL) && loam_undo(world, NULL));
    require(loam_chunk_get_info(world, terrain, (loam_chunk_key){.level = 1}, &info, NULL));
    require(info.revision > middle && info.high == 0);
    assert_near(info_of(world, terrain).high, 0, 0);
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(groups_are_moved_renamed_and_freed_together)
{
    plain_field field = plain_level(5, 5);
    loam_world *world = world_with_budget(0);
    loam_terrain terrains[3];
    for (int i = 0; i < 3; i++) {
        terrains[i] = plain_add(world, &field);
        loam_properties properties = loam_properties_defaults();
        memcpy(properties.group, i == 1 ? "town" : "cave", 5);
        require(loam_terrain_set_properties(world, terrains[i], &properties, NULL));
    }
    require(loam_terrain_rename(world, terrains[2], "Höhle", NULL));
    assert_int_equal(loam_terrain_find(world, "Höhle").id, terrains[2].id);
    require(loam_group_shift(world, "cave", (loam_vec3){0, -7, 0}, NULL));
    require(loam_height_at(world, terrains[2], 0, 0) == -7 && loam_height_at(world, terrains[1], 0, 0) == 0);

    loam_error error = {0};
    require(loam_group_rename(world, "cave", "mine", NULL) && !loam_group_remove(world, "cave", &error));
    assert_error(&error, LOAM_ERROR_TERRAIN, "'cave'");
    require(loam_group_remove(world, "mine", NULL));
    loam_terrain left[3];
    assert_int_equal(loam_terrain_list(world, left, 3), 1);
    assert_int_equal(left[0].id, terrains[1].id);
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(a_freed_handle_is_reported_once_and_never_reused)
{
    log_record log;
    loam_world_desc desc = loam_world_defaults();
    desc.log = recording_log(&log);
    loam_world *world = loam_world_create(&desc, NULL);
    plain_field field = plain_level(5, 5);
    const loam_terrain freed = plain_add(world, &field);
    require(loam_terrain_remove(world, freed, NULL));
    require(plain_add(world, &field).id != freed.id && !loam_terrain_exists(world, freed));

    require(isnan(loam_height_at(world, freed, 0, 0)));
    assert_int_equal(loam_ground_at_sample(world, freed, 0, 0).status, LOAM_FAILED);
    assert_int_equal(loam_cast_ray(world, freed, (loam_ray){{0, 1, 0}, {0, -1, 0}, 5}).status, LOAM_FAILED);
    assert_int_equal(log.count, 1);
    loam_error error = {0};
    require(!loam_terrain_remove(world, freed, &error));
    assert_error(&error, LOAM_ERROR_TERRAIN, "has been removed");
    require(isnan(loam_height_at(NULL, freed, 0, 0)) && !loam_terrain_move(NULL, freed, (loam_vec3){0}, &error));
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(bad_input_is_named_and_changes_nothing)
{
    plain_field field = plain_level(100, 100);
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = plain_add(world, &field);
    const uint64_t revision = loam_world_get_stats(world).revision;
    loam_error error = {0};

    const float row[3] = {1, 2, NAN};
    require(!loam_write_heights(world, terrain, (loam_window){63, 5, 3, 1}, row, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "(65, 5) is NaN");
    require(!loam_write_heights(world, terrain, (loam_window){99, 5, 2, 1}, row, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "does not fit");
    require(!loam_terrain_move(world, terrain, (loam_vec3){0, NAN, 0}, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "position");
    require(!loam_terrain_rename(world, terrain, "bad \xff", &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "UTF-8");

    loam_heightfield_desc desc = loam_heightfield_defaults();
    require(!loam_heightfield_create(world, &desc, &error).id);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "samples");
    desc.samples = (loam_extent){1000000, 1000000};
    require(!loam_heightfield_create(world, &desc, &error).id);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "too many");
    require(!loam_heightfield_create(world, &(loam_heightfield_desc){0}, &error).id);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "loam_heightfield_defaults");

    assert_int_equal(loam_world_get_stats(world).revision, revision);
    assert_same_ground(world, terrain, &field);
    loam_world_destroy(world);
    plain_free(&field);
}

static bool stop_halfway(void *context, const char *task, double done)
{
    (void)context;
    (void)task;
    return done < 0.5;
}

TEST(a_cancelled_creation_leaves_nothing)
{
    loam_world_desc host = loam_world_defaults();
    host.progress.report = stop_halfway;
    loam_world *world = loam_world_create(&host, NULL);
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){300, 300};
    loam_error error = {0};
    require(!loam_heightfield_create(world, &desc, &error).id);
    assert_error(&error, LOAM_ERROR_CANCELLED, "cancelled");
    assert_int_equal(loam_terrain_list(world, NULL, 0), 0);
    assert_int_equal(loam_world_get_stats(world).resident_bytes, 0);
    loam_world_destroy(world);
}

static bool stop_editing(void *context, const char *task, double done)
{
    (void)context;
    (void)done;
    return strcmp(task, "editing") != 0;
}

TEST(a_cancelled_edit_changes_nothing)
{
    loam_world_desc host = loam_world_defaults();
    host.progress.report = stop_editing;
    loam_world *world = loam_world_create(&host, NULL);
    plain_field field = plain_level(2000, 1200);
    const loam_terrain terrain = plain_add(world, &field);
    loam_error error = {0};
    require(!loam_apply_raise(world, terrain, loam_whole(), NULL, &error));
    assert_error(&error, LOAM_ERROR_CANCELLED, "editing");
    assert_near(info_of(world, terrain).high, 0, 0);
    loam_world_destroy(world);
    plain_free(&field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_of_any_size_is_kept_exactly_at_every_level),
        cmocka_unit_test(writes_and_reads_of_any_window_equal_those_on_a_plain_array),
        cmocka_unit_test(a_function_is_sampled_about_the_origin),
        cmocka_unit_test(consumers_learn_which_chunks_changed_since_their_revision),
        cmocka_unit_test(groups_are_moved_renamed_and_freed_together),
        cmocka_unit_test(a_freed_handle_is_reported_once_and_never_reused),
        cmocka_unit_test(bad_input_is_named_and_changes_nothing),
        cmocka_unit_test(a_cancelled_creation_leaves_nothing),
        cmocka_unit_test(a_cancelled_edit_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
