#include "base/maths/maths.h"
#include "support/plain.h"

enum {
    MOST_IDS = 512
};

/// What an engine would hold: its own record of each collider, kept up by the list of changes alone.
typedef struct engine {
    loam_world *world;
    loam_terrain land;
    loam_colliders *set;
    uint64_t seen;
    const loam_collider *held[MOST_IDS];
    int events[3]; ///< In the last update.
} engine;

static const loam_interest everything = {{0, 0, 0}, INFINITY};

static engine attach(loam_world *world, loam_terrain land)
{
    loam_error error;
    engine made = {.world = world, .land = land, .set = loam_colliders_create(world, NULL, &error)};
    assert_done(made.set, &error);
    set_by_key(world, land, "physics.enabled", "true");
    return made;
}

static engine attach_to_field(plain_field field)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain land = plain_add(world, &field);
    plain_free(&field);
    return attach(world, land);
}

static void detach(engine *at)
{
    loam_colliders_destroy(at->set);
    loam_world_destroy(at->world);
}

static void catch_up(engine *at)
{
    loam_collider_change changes[2 * MOST_IDS];
    const int32_t count = loam_colliders_list_changes(at->set, at->seen, changes, 2 * MOST_IDS);
    memset(at->events, 0, sizeof at->events);
    for (int32_t i = 0; i < count; i++) {
        const loam_collider_event event = changes[i].event;
        require(changes[i].id < MOST_IDS);
        require(event == LOAM_COLLIDER_DROPPED || !at->held[changes[i].id] == (event == LOAM_COLLIDER_ADDED));
        at->held[changes[i].id] = event == LOAM_COLLIDER_DROPPED ? NULL : loam_colliders_get(at->set, changes[i].id);
        at->events[event]++;
    }
    at->seen = loam_colliders_get_revision(at->set);
    for (int32_t id = 0; id < MOST_IDS; id++) {
        assert_ptr_equal(at->held[id], loam_colliders_get(at->set, id));
    }
}

static void update(engine *at, loam_interest ball)
{
    loam_error error;
    assert_done(loam_colliders_update(at->set, &ball, 1, &error), &error);
    catch_up(at);
}

#define assert_events(at, added, changed, dropped)                                                                     \
    assert_memory_equal((at)->events, ((int[]){added, changed, dropped}), sizeof(at)->events)

// The world height of a grid that is not tilted, by the rule in its header. NaN where it has no ground.
static double grid_height(const loam_collider *collider, double x, double z, int *layer)
{
    const loam_collider_grid *grid = &collider->grid;
    const loam_vec3 local = loam_to_local(&collider->transform, (loam_vec3){x, 0, z});
    const double across = local.x / grid->cell.x, down = local.z / grid->cell.z;
    if (across < 0 || down < 0 || across >= grid->samples.x - 1 || down >= grid->samples.z - 1) {
        return NAN;
    }
    const int i = (int)across, j = (int)down, width = grid->samples.x;
    const double u = across - i, v = down - j;
    const float *h = grid->heights + j * width + i;
    *layer = grid->layers[j * (width - 1) + i];
    const double height = u + v <= 1 ? h[0] * (1 - u - v) + h[1] * u + h[width] * v
                                     : h[width + 1] * (u + v - 1) + h[1] * (1 - v) + h[width] * (1 - u);
    return grid->holes && grid->holes[j * (width - 1) + i] ? NAN : collider->transform.position.y + height;
}

static double engine_height(const engine *at, double x, double z, int *layer)
{
    for (int id = 0; id < MOST_IDS; id++) {
        const loam_collider *collider = at->held[id];
        const double height = collider && collider->grid.heights ? grid_height(collider, x, z, layer) : NAN;
        if (!isnan(height)) {
            return height;
        }
    }
    return NAN;
}

static void assert_same_height(double height, const engine *at, double x, double z)
{
    const loam_ground ground = loam_ground_at(at->world, at->land, x, z);
    assert_int_equal(isnan(height) != 0, ground.status == LOAM_NO_GROUND);
    if (!isnan(height)) {
        assert_near(height, ground.point.y, 1e-6);
    }
}

static void assert_one_surface(const engine *at, loam_interest ball, int points, uint64_t *seed)
{
    for (int i = 0; i < points; i++) {
        const double x = ball.position.x + random_between(seed, -0.7, 0.7) * ball.radius;
        const double z = ball.position.z + random_between(seed, -0.7, 0.7) * ball.radius;
        int layer;
        assert_same_height(engine_height(at, x, z, &layer), at, x, z);
    }
}

static void raise_ground(const engine *at, double x, double z, double radius)
{
    loam_error error;
    assert_done(loam_apply_raise(at->world, at->land, loam_brush(x, z, radius), NULL, &error), &error);
}

TEST(grids_are_the_surface_that_queries_see_on_any_size_spacing_and_domain)
{
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        plain_field field = plain_random(&seed, 200, round % 2 ? 0.02 : 0);
        field.wrap = round % 3 == 0;
        const loam_interest ball = {{field.corner.x, 0, field.corner.z},
                                    MIN(field.samples.x * field.cell.x, field.samples.z * field.cell.z) * 1.2};
        engine at = attach_to_field(field);
        set_by_key(at.world, at.land, "rotation", round % 4 ? "0,0,0" : "0,37,0");
        update(&at, ball);
        assert_one_surface(&at, ball, 1000, &seed);
        detach(&at);
    }
}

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

TEST(a_cell_has_the_layer_at_its_middle_also_after_an_edit_next_door)
{
    engine at = attach_to_field(plain_level(129, 129));
    set_by_key(at.world, at.land, "position", "0,20,0");
    update(&at, everything);
    float wall[129];
    for (int z = 0; z < 129; z++) {
        wall[z] = 30;
    }
    require(loam_write_heights(at.world, at.land, (loam_window){65, 0, 1, 129}, wall, NULL));
    update(&at, everything);
    assert_events(&at, 0, 4, 0);
    for (int i = 0; i < 128 * 128; i++) {
        const int column = i % 128, row = i / 128;
        const loam_layers layers = loam_layers_at(at.world, at.land, column + 0.5, row + 0.5);
        int layer = 0;
        engine_height(&at, column + 0.5, row + 0.5, &layer);
        assert_near(layers.weights[layer], layers.weights[layers.dominant], 1e-6);
    }
    detach(&at);
}

static int count_capsules(const engine *at, const loam_instance *tree)
{
    int count = 0;
    for (int id = 0; id < MOST_IDS; id++) {
        const loam_collider *collider = at->held[id];
        for (uint32_t i = 0; collider && i < collider->capsules.count; i++) {
            const loam_capsule *capsule = &collider->capsules.items[i];
            if (collider->capsules.instances[i] == tree->id) {
                const loam_vec3 foot = loam_to_world(&collider->transform, capsule->from);
                assert_near(vec3_length(vec3_subtract(foot, tree->position)), 0, 1e-9);
                assert_near(capsule->radius, 0.5 * tree->scale, 1e-9);
                assert_near(capsule->to.y + capsule->radius - capsule->from.y, 9.0 * tree->scale, 1e-9);
                count++;
            }
        }
    }
    return count;
}

TEST(each_tree_has_one_capsule_until_it_is_felled)
{
    engine at = attach_to_field(plain_level(129, 129));
    const char *const settings[] = {"position",
                                    "5,20,0",
                                    "rotation",
                                    "0,30,0",
                                    "scatter.mode",
                                    "on",
                                    "scatter.conifers.cover",
                                    "1",
                                    "scatter.conifers.density",
                                    "9",
                                    "scatter.conifers.collider",
                                    "0.5,9"};
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i += 2) {
        set_by_key(at.world, at.land, settings[i], settings[i + 1]);
    }
    update(&at, everything);
    assert_events(&at, 8, 0, 0);
    static loam_instance trees[2000];
    const int64_t count = loam_scatter_list(at.world, at.land, 0, (loam_rect){{0, 0}, {128, 128}}, trees, 2000, NULL);
    assert_in_range(count, 1100, 2000);
    for (int64_t i = 0; i < count; i++) {
        assert_int_equal(count_capsules(&at, &trees[i]), 1);
    }
    require(loam_scatter_fell(at.world, at.land, trees[7].id, NULL));
    update(&at, everything);
    assert_events(&at, 0, 1, 0);
    assert_int_equal(count_capsules(&at, &trees[7]), 0);
    set_by_key(at.world, at.land, "physics.scatter", "false");
    update(&at, everything);
    assert_int_equal(at.events[LOAM_COLLIDER_DROPPED], 4);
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

TEST(voxel_triangles_face_the_air_lie_on_the_surface_and_have_its_layers)
{
    loam_world *world = world_with_budget(0);
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.size = (loam_vec3){40, 40, 40};
    desc.cell = 1;
    desc.chunk_cells = 16;
    desc.shape = LOAM_VOXEL_SPHERE;
    engine at = attach(world, loam_voxel_create(world, &desc, NULL));
    update(&at, everything);
    const loam_paint_tool mud = {sizeof mud, LOAM_LAYER_MUD, 1};
    require(loam_apply_paint(world, at.land, loam_whole(), &mud, NULL));
    const int count = at.events[LOAM_COLLIDER_ADDED];
    update(&at, everything);
    assert_events(&at, 0, count, 0);
    assert_in_range(count, 8, 27);
    for (int id = 0; id < count; id++) {
        const loam_collider_triangles *mesh = &at.held[id]->triangles;
        for (size_t i = 0; i < mesh->triangle_count; i += 7) {
            loam_vec3 corners[3];
            for (size_t corner = 0; corner < 3; corner++) {
                const float *own = mesh->positions + 3 * (size_t)mesh->indices[3 * i + corner];
                corners[corner] = loam_to_world(&at.held[id]->transform, (loam_vec3){own[0], own[1], own[2]});
            }
            const loam_vec3 middle = vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1 / 3.0);
            const loam_vec3 out =
                vec3_normalise(vec3_cross(vec3_subtract(corners[1], middle), vec3_subtract(corners[2], middle)));
            assert_true(loam_density_at(world, at.land, vec3_add(middle, vec3_scale(out, 0.001))) > 0);
            assert_true(loam_density_at(world, at.land, vec3_add(middle, vec3_scale(out, -0.001))) < 0);
            assert_int_equal(mesh->layers[i], LOAM_LAYER_MUD);
        }
    }
    assert_true(loam_colliders_are_ready(at.set, everything));
    assert_null(loam_collider_create_whole(world, at.land, NULL));
    detach(&at);
}

TEST(a_whole_terrain_comes_as_one_grid)
{
    uint64_t seed = 4;
    for (int round = 0; round < 4; round++) {
        plain_field field = plain_random(&seed, 200, 0.01);
        field.wrap = round % 2;
        engine at = attach_to_field(field);
        const loam_terrain_info info = info_of(at.world, at.land);
        loam_collider *whole = loam_collider_create_whole(at.world, at.land, NULL);
        require(whole);
        for (int i = 0; i < 2000; i++) {
            const double x = info.corner.x + random_between(&seed, 0, info.size.x);
            const double z = info.corner.z + random_between(&seed, 0, info.size.z);
            int layer;
            assert_same_height(grid_height(whole, x, z, &layer), &at, x, z);
        }
        detach(&at);
        loam_collider_destroy(whole);
    }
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
        cmocka_unit_test(grids_are_the_surface_that_queries_see_on_any_size_spacing_and_domain),
        cmocka_unit_test(every_tool_and_property_change_reaches_the_colliders),
        cmocka_unit_test(only_the_chunks_that_an_edit_alters_are_listed),
        cmocka_unit_test(colliders_go_and_come_back_with_their_terrain_and_its_setting),
        cmocka_unit_test(the_changes_since_any_revision_bring_a_late_engine_up_to_date_and_ids_stay_few),
        cmocka_unit_test(a_point_that_hovers_at_a_border_builds_nothing_twice),
        cmocka_unit_test(a_cell_has_the_layer_at_its_middle_also_after_an_edit_next_door),
        cmocka_unit_test(each_tree_has_one_capsule_until_it_is_felled),
        cmocka_unit_test(a_world_that_never_waits_gets_its_colliders_as_the_ground_streams_in),
        cmocka_unit_test(voxel_triangles_face_the_air_lie_on_the_surface_and_have_its_layers),
        cmocka_unit_test(a_whole_terrain_comes_as_one_grid),
        cmocka_unit_test(bad_interests_are_refused_and_the_colliders_stay),
        cmocka_unit_test(an_update_that_runs_out_of_memory_is_made_good_by_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
