#include "base/hash.h"
#include "base/maths/maths.h"
#include "support/plain.h"
#include "support/volumes.h"

enum {
    MOST = 20000
};

typedef struct wood {
    loam_world *world;
    loam_terrain land;
    loam_instance trees[MOST];
    int64_t count;
} wood;

static const loam_rect everywhere = {{-200, -200}, {200, 200}};

// Level in the east. The west rises in ridges, and the far south is under the sea.
static double ground(void *context, double x, double z)
{
    (void)context;
    return z > 150 ? -5 : 20 + fmax(-x, 0) * (0.2 + 0.1 * sin(z / 11));
}

static void adjust(wood *at, const char *key, const char *text)
{
    set_by_key(at->world, at->land, key, text);
}

static wood *plant_wood(bool wrap)
{
    wood *made = calloc(1, sizeof *made);
    require(made && (made->world = loam_world_create(NULL, NULL)));
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){401, 401};
    desc.function = ground;
    desc.wrap = wrap;
    require((made->land = loam_heightfield_create(made->world, &desc, NULL)).id);
    adjust(made, "scatter.mode", "on");
    adjust(made, "scatter.conifers.cover", "1");
    adjust(made, "scatter.conifers.layer", "anywhere");
    adjust(made, "scatter.conifers.sink", "0");
    return made;
}

static void close_wood(wood *closed)
{
    loam_world_destroy(closed->world);
    free(closed);
}

static int64_t list(wood *at, loam_rect area)
{
    loam_error error;
    at->count = loam_scatter_list(at->world, at->land, 0, area, at->trees, MOST, &error);
    assert_done(at->count >= 0 && at->count <= MOST, &error);
    return at->count;
}

// The same in any order.
static uint64_t hash_of(wood *at, loam_rect area)
{
    uint64_t sum = 0;
    for (int64_t i = list(at, area) - 1; i >= 0; i--) {
        sum += lm_hash(&at->trees[i], sizeof *at->trees, 0);
    }
    return sum;
}

static void check_spacing(const wood *at, double spacing)
{
    for (int64_t i = 0; i < at->count; i++) {
        for (int64_t j = 0; j < i; j++) {
            const loam_vec3 gap = vec3_subtract(at->trees[i].position, at->trees[j].position);
            assert_true(gap.x * gap.x + gap.z * gap.z >= spacing * spacing - 1e-6 &&
                        at->trees[i].id != at->trees[j].id);
        }
    }
}

TEST(density_and_spacing_both_hold)
{
    wood *at = plant_wood(false);
    adjust(at, "scatter.conifers.density", "5");
    adjust(at, "scatter.conifers.spacing", "3.5");
    const loam_rect area = {{0, -150}, {200, 100}};
    assert_near((double)list(at, area), 5 * 200 * 250 / 100.0, 40);
    assert_true(at->count <= loam_scatter_bound(at->world, at->land, 0, (loam_vec2){200, 250}));
    check_spacing(at, 3.5);
    adjust(at, "scatter.conifers.density", "400");
    assert_true(list(at, area) > 3000);
    check_spacing(at, 3.5);
    close_wood(at);
}

TEST(parts_of_an_area_add_up_to_the_whole_whatever_the_model)
{
    wood *at = plant_wood(false);
    adjust(at, "scatter.conifers.cover", "0.5");
    adjust(at, "scatter.conifers.patch_size", "40");
    const uint64_t whole = hash_of(at, everywhere);
    assert_in_range(at->count, 1200, 2500);
    adjust(at, "scatter.conifers.model", "crown");
    uint64_t sum = 0;
    for (int i = 0; i < 9; i++) {
        const double cuts[] = {-INFINITY, -33.3, 71, INFINITY};
        sum += hash_of(at, (loam_rect){{cuts[i % 3], cuts[i / 3]}, {cuts[i % 3 + 1], cuts[i / 3 + 1]}});
    }
    assert_int_equal(sum, whole);
    close_wood(at);
}

TEST(every_instance_obeys_its_rule)
{
    wood *at = plant_wood(false);
    const int64_t unruled = list(at, everywhere);
    adjust(at, "scatter.conifers.steepest", "25");
    adjust(at, "scatter.conifers.heights", "-100,45");
    adjust(at, "scatter.conifers.layer", "grass");
    adjust(at, "scatter.conifers.scale", "2,3");
    adjust(at, "scatter.conifers.sink", "0.25");
    adjust(at, "scatter.conifers.align", "1");
    adjust(at, "position", "1000,3,0");
    adjust(at, "rotation", "0,40,0");
    assert_in_range(list(at, everywhere), 500, unruled - 500);
    for (const loam_instance *tree = at->trees; tree < at->trees + at->count; tree++) {
        const loam_ground under = loam_ground_at(at->world, at->land, tree->position.x, tree->position.z);
        assert_near(tree->position.y, under.point.y - 0.25 * tree->scale, 1e-5);
        assert_near(vec3_dot(tree->up, under.normal), 1, 1e-9);
        assert_true(under.point.y > 0 && under.point.y <= 45 && under.normal.y >= cos(25 * PI / 180) - 1e-9);
        assert_true(tree->scale >= 2 && tree->scale <= 3);
        assert_int_equal(loam_layer_at(at->world, at->land, under.point.x, under.point.z), LOAM_LAYER_GRASS);
    }
    close_wood(at);
}

TEST(an_edit_moves_the_trees_on_it_and_no_others)
{
    wood *at = plant_wood(false);
    const loam_rect east = {{40, -200}, {200, 200}}, middle = {{5, 5}, {25, 25}};
    const uint64_t before = hash_of(at, east);
    const int64_t count = list(at, middle);
    float raised[31 * 31];
    for (int i = 0; i < 31 * 31; i++) {
        raised[i] = 33;
    }
    require(count > 0 && loam_write_heights(at->world, at->land, (loam_window){200, 200, 31, 31}, raised, NULL));
    assert_int_equal(hash_of(at, east), before);
    assert_int_equal(list(at, middle), count);
    assert_near(at->trees[0].position.y, 33, 0);
    close_wood(at);
}

TEST(felling_takes_one_tree_and_is_saved_and_undone)
{
    wood *at = plant_wood(false);
    adjust(at, "position", "50,0,-20");
    const uint64_t before = hash_of(at, everywhere);
    const loam_instance felled = at->trees[700];
    require(loam_scatter_fell(at->world, at->land, felled.id, NULL));
    const uint64_t after = before - lm_hash(&felled, sizeof felled, 0);
    assert_int_equal(hash_of(at, everywhere), after);
    require(loam_world_save(at->world, scratch_path("wood.loam").text, NULL) && loam_undo(at->world, NULL));
    assert_int_equal(hash_of(at, everywhere), before);
    loam_world_destroy(at->world);
    require(at->world = loam_world_open(scratch_path("wood.loam").text, NULL, NULL));
    loam_stream_set_waiting(at->world, false);
    assert_int_equal(hash_of(at, everywhere), after);
    close_wood(at);
}

TEST(thousands_are_felled_one_by_one_carried_by_a_delta_and_regrown)
{
    loam_error error;
    wood *at = plant_wood(false), *twin = plant_wood(false);
    adjust(at, "scatter.conifers.density", "10");
    const loam_rect east = {{0, -200}, {200, 100}};
    const uint64_t before = hash_of(at, east);
    const int64_t count = at->count;
    require(count > 5000);
    uint64_t after = before;
    for (int64_t i = 0; i < count; i += 2) {
        assert_done(loam_scatter_fell(at->world, at->land, at->trees[i].id, &error), &error);
        after -= lm_hash(&at->trees[i], sizeof *at->trees, 0);
    }
    loam_instance found;
    require(loam_scatter_find(at->world, at->land, at->trees[1].id, &found, NULL));
    assert_memory_equal(&found, &at->trees[1], sizeof found);
    require(!loam_scatter_find(at->world, at->land, at->trees[2].id, &found, &error));
    assert_error(&error, LOAM_ERROR_MISSING, "does not stand");
    require(!loam_scatter_fell(at->world, at->land, UINT64_MAX, &error));
    assert_error(&error, LOAM_ERROR_MISSING, "ffffffffffffffff");
    assert_int_equal(hash_of(at, east), after);

    loam_delta *delta = loam_delta_create(at->world, NULL, &error);
    assert_done(loam_delta_apply(twin->world, delta->bytes, delta->size, &error), &error);
    assert_int_equal(hash_of(twin, east), after);
    loam_delta_destroy(delta);
    twin->land =
        loam_heightfield_resize(twin->world, twin->land, (loam_extent){450, 390}, (loam_vec2){1, 1}, NULL, NULL);
    assert_int_equal(hash_of(twin, east), after);

    loam_clear_tool regrow = loam_clear_tool_defaults();
    regrow.regrow = true;
    assert_done(loam_apply_clear(at->world, at->land, loam_whole(), &regrow, &error), &error);
    assert_int_equal(hash_of(at, east), before);
    close_wood(at);
    close_wood(twin);
}

TEST(undoing_a_felling_keeps_another_players_in_the_same_chunk)
{
    wood *at = plant_wood(false);
    const loam_rect chunk = {{0, 0}, {50, 50}};
    const uint64_t before = hash_of(at, chunk);
    const loam_instance mine = at->trees[3], theirs = at->trees[4];
    require(loam_scatter_fell(at->world, at->land, mine.id, NULL));
    loam_history_set_recording(at->world, false);
    require(loam_scatter_fell(at->world, at->land, theirs.id, NULL));
    loam_history_set_recording(at->world, true);
    require(loam_undo(at->world, NULL));
    assert_int_equal(hash_of(at, chunk), before - lm_hash(&theirs, sizeof theirs, 0));
    close_wood(at);
}

TEST(the_last_rule_grows_on_the_last_layer_and_is_felled_and_cleared_by_itself)
{
    wood *at = plant_wood(false);
    const int32_t last = LOAM_MAX_SCATTER_RULES - 1;
    adjust(at, "scatter.rule31.density", "5");
    adjust(at, "scatter.rule31.layer", "layer31");
    loam_paint_tool paint = loam_paint_tool_defaults();
    paint.layer = LOAM_LAYER_LAST;
    require(loam_apply_paint(at->world, at->land, loam_rectangle(20, -60, 60, -20), &paint, NULL));
    const uint64_t conifers = hash_of(at, everywhere);
    const int64_t count = loam_scatter_list(at->world, at->land, last, everywhere, at->trees, MOST, NULL);
    assert_in_range(count, 65, 95);
    for (const loam_instance *crop = at->trees; crop < at->trees + count; crop++) {
        require(fabs(crop->position.x - 40) < 21 && fabs(crop->position.z + 40) < 21);
    }
    require(loam_scatter_fell(at->world, at->land, at->trees[7].id, NULL));
    assert_int_equal(loam_scatter_list(at->world, at->land, last, everywhere, NULL, 0, NULL), count - 1);
    loam_clear_tool clear = loam_clear_tool_defaults();
    clear.rule = LOAM_RULE_LAST;
    require(loam_apply_clear(at->world, at->land, loam_whole(), &clear, NULL));
    assert_int_equal(loam_scatter_list(at->world, at->land, last, everywhere, NULL, 0, NULL), 0);
    assert_int_equal(hash_of(at, everywhere), conifers);
    close_wood(at);
}

TEST(a_brush_fells_the_nearest_in_every_period_of_a_torus_and_clear_takes_one_rule)
{
    wood *at = plant_wood(true);
    const loam_rect plot = {{20, 20}, {60, 60}};
    uint64_t expected = hash_of(at, plot);
    loam_fell_tool fell = loam_fell_tool_defaults();
    fell.rule = LOAM_RULE_CONIFERS;
    const loam_edit edit = loam_edit_of(at->land, "fell", loam_brush(40 - 401, 40, 15), &fell);
    loam_batch *batch = loam_batch_create(at->world, NULL);
    for (int round = 0; round < 3; round++) {
        loam_instance *nearest = at->trees;
        for (loam_instance *tree = at->trees; tree < at->trees + at->count; tree++) {
            const loam_vec3 one = tree->position, other = nearest->position;
            nearest = hypot(one.x - 40, one.z - 40) < hypot(other.x - 40, other.z - 40) ? tree : nearest;
        }
        expected -= lm_hash(nearest, sizeof *nearest, 0);
        nearest->position.x = INFINITY;
        require(loam_batch_add(batch, &edit, NULL));
    }
    require(loam_batch_apply(batch, NULL));
    loam_batch_destroy(batch);
    assert_int_equal(hash_of(at, plot), expected);

    loam_clear_tool clear = loam_clear_tool_defaults();
    clear.rule = LOAM_RULE_BROADLEAVES;
    require(loam_apply_clear(at->world, at->land, loam_whole(), &clear, NULL));
    assert_int_equal(hash_of(at, plot), expected);
    assert_int_equal(loam_scatter_list(at->world, at->land, 1, everywhere, NULL, 0, NULL), 0);
    close_wood(at);
}

TEST(biomes_confine_a_rule_and_clearings_empty_it)
{
    wood *at = plant_wood(false);
    const loam_biome_region forest = loam_biome_region_of("forest", 80, 0, 60);
    require(loam_biome_add(at->world, at->land, &forest, NULL));
    require(loam_apply_clear(at->world, at->land, loam_brush(80, 0, 20.8), NULL, NULL));
    adjust(at, "scatter.conifers.biome", "forest");
    assert_true(list(at, everywhere) > 200);
    for (int64_t i = 0; i < at->count; i++) {
        assert_in_range(hypot(at->trees[i].position.x - 80, at->trees[i].position.z), 20, 78);
    }
    close_wood(at);
}

TEST(a_torus_repeats_its_trees_and_keeps_their_spacing_over_the_seam)
{
    wood *at = plant_wood(true);
    adjust(at, "scatter.conifers.steepest", "90");
    adjust(at, "scatter.conifers.cover", "0.7");
    assert_true(list(at, (loam_rect){{100, -100}, {300, 100}}) > 100);
    check_spacing(at, 2.8);
    const int64_t count = at->count;
    const loam_instance first = at->trees[0];
    assert_int_equal(list(at, (loam_rect){{100 - 4010, 301}, {300 - 4010, 501}}), count);
    assert_int_equal(at->trees[0].id, first.id);
    assert_near(at->trees[0].position.x, first.position.x - 4010, 1e-6);
    close_wood(at);
}

TEST(only_generated_land_has_scatter_unasked_and_bad_requests_are_refused)
{
    loam_error error;
    wood *at = plant_wood(false);
    adjust(at, "scatter.mode", "auto");
    assert_int_equal(list(at, everywhere), 0);
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){400, 400};
    desc.height = 40;
    require((at->land = loam_generate(at->world, &desc, NULL)).id);
    adjust(at, "scatter.conifers.cover", "1");
    assert_true(list(at, everywhere) > 50);
    assert_int_equal(loam_scatter_list(at->world, at->land, 32, everywhere, NULL, 0, &error), -1);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "rule");
    assert_int_equal(loam_scatter_list(at->world, at->land, 0, (loam_rect){{NAN, 0}, {1, 1}}, NULL, 0, &error), -1);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "area");
    close_wood(at);
}

TEST(a_world_that_never_waits_lists_the_same_over_caves_that_are_not_in_memory)
{
    loam_error error;
    wood *at = plant_wood(false);
    use_tool(at->world, at->land, "excavate", loam_ball((loam_vec3){50, 18, 0}, 12), NULL);
    const uint64_t expected = hash_of(at, everywhere);
    assert_done(loam_world_save(at->world, scratch_path("dug.loam").text, &error), &error);
    loam_world_destroy(at->world);
    loam_world_desc host = loam_world_defaults();
    host.stream_threads = 0;
    require((at->world = loam_world_open(scratch_path("dug.loam").text, &host, NULL)));
    loam_stream_set_waiting(at->world, false);
    assert_int_equal(hash_of(at, everywhere), expected);
    close_wood(at);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(density_and_spacing_both_hold),
        cmocka_unit_test(parts_of_an_area_add_up_to_the_whole_whatever_the_model),
        cmocka_unit_test(every_instance_obeys_its_rule),
        cmocka_unit_test(an_edit_moves_the_trees_on_it_and_no_others),
        cmocka_unit_test(felling_takes_one_tree_and_is_saved_and_undone),
        cmocka_unit_test(thousands_are_felled_one_by_one_carried_by_a_delta_and_regrown),
        cmocka_unit_test(undoing_a_felling_keeps_another_players_in_the_same_chunk),
        cmocka_unit_test(the_last_rule_grows_on_the_last_layer_and_is_felled_and_cleared_by_itself),
        cmocka_unit_test(a_brush_fells_the_nearest_in_every_period_of_a_torus_and_clear_takes_one_rule),
        cmocka_unit_test(biomes_confine_a_rule_and_clearings_empty_it),
        cmocka_unit_test(a_torus_repeats_its_trees_and_keeps_their_spacing_over_the_seam),
        cmocka_unit_test(a_world_that_never_waits_lists_the_same_over_caves_that_are_not_in_memory),
        cmocka_unit_test(only_generated_land_has_scatter_unasked_and_bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
