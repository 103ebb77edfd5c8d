// Allocation-failure injection while worlds are made, changed, saved and opened. tools/memory_test.c covers the tools.
#include "support/lands.h"

#include "base/hash.h"
#include "base/memory.h"
#include "support/edits.h"

#include <inttypes.h>
#include <stdio.h>

static const loam_terrain first = {1};

static bool create_world(stage *on, loam_error *error)
{
    on->world = loam_world_create(&on->desc, error);
    return on->world != NULL;
}

static bool generate(stage *on, loam_error *error)
{
    return add_land(on->world, on->given, error);
}

static bool generate_folder(stage *on, loam_error *error)
{
    loam_generate_desc desc;
    return read_settings(on->given, &desc, error) &&
           loam_generate_folder(trial_path(TRIAL_WORLD).text, &desc, &on->desc, NULL, error);
}

static bool generate_on_demand(stage *on, loam_error *error)
{
    loam_generate_desc desc;
    return read_settings(on->given, &desc, error) && loam_generate_on_demand(on->world, &desc, error).id != 0;
}

static const land_recipe eroded = {"eroded", .settings = "{\"size\": [1056, 256], \"cell\": 16, \"arenas\": 1, "
                                                         "\"arena_spacing\": 128, \"arena_radius\": 16}"};

TEST(making_land_survives_each_failed_allocation)
{
    fail_each_allocation((trial){"creating a world", .call = create_world});
    for (const land_recipe *land = small_lands; land->name; land++) {
        if (!land->edits_make_caves) {
            fail_each_allocation((trial){land->name, create_world, generate, .given = land});
        }
    }
    const land_recipe described = {"a density", .is_voxel = true, .settings = "{\"size\": [8, 8, 8]}",
                                   .density = "{\"type\": \"union\", \"first\": {\"type\": \"sphere\", \"radius\": 3},"
                                              " \"second\": {\"type\": \"box\", \"size\": [1, 1, 6]}}"};
    fail_each_allocation((trial){described.name, create_world, generate, .given = &described});
    fail_each_allocation((trial){eroded.name, create_world, generate, .given = &eroded});
    fail_each_allocation((trial){"on demand", create_world, generate_on_demand, .given = &eroded});
    fail_each_allocation(
        (trial){"into a folder", NULL, generate_folder, .given = &small_lands[0], .leaves_files = true});
}

static bool create_from_heights(stage *on, loam_error *error)
{
    const plain_field *field = on->given;
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = field->samples;
    desc.heights = field->heights;
    return loam_heightfield_create(on->world, &desc, error).id != 0;
}

static bool write_heights(stage *on, loam_error *error)
{
    return loam_write_heights(on->world, first, (loam_window){63, 2, 2, 2}, (const float[]){1, 2, 3, 4}, error);
}

static bool write_paint(stage *on, loam_error *error)
{
    const loam_layer_mix paint[2] = {{{3}, {200}}, {{2}, {100}}};
    return loam_write_paint(on->world, first, (loam_window){63, 2, 2, 1}, paint, error);
}

static bool resize(stage *on, loam_error *error)
{
    return loam_heightfield_resize(on->world, first, (loam_extent){40, 12}, (loam_vec2){1, 1}, NULL, error).id != 0;
}

static bool set_properties(stage *on, loam_error *error)
{
    loam_properties properties = loam_properties_defaults();
    return loam_terrain_get_properties(on->world, first, &properties, error) &&
           loam_fields_from_json(loam_properties_fields(), &properties,
                                 "{\"position\": [1, 2, 3], \"look\": {\"snow_height\": null}}", error) &&
           loam_terrain_set_properties(on->world, first, &properties, error);
}

static bool take_texture(stage *on, loam_error *error)
{
    loam_properties properties = loam_properties_defaults();
    return loam_terrain_get_properties(on->world, first, &properties, error) &&
           loam_fields_set(loam_properties_fields(), &properties, "materials.rock.texture", small_picture().text,
                           error) &&
           loam_terrain_set_properties(on->world, first, &properties, error);
}

static bool add_asset(stage *on, loam_error *error)
{
    char name[LOAM_ASSET_NAME_SIZE];
    return loam_asset_add(on->world, "tree.glb", "glTF", 4, name, error);
}

static bool add_region(stage *on, loam_error *error)
{
    const loam_biome_region region = loam_biome_region_of("forest", 0, 0, 5);
    return loam_biome_add(on->world, first, &region, error) != 0;
}

static bool shift_group(stage *on, loam_error *error)
{
    return loam_group_shift(on->world, SMALL_GROUP, (loam_vec3){1, 2, 3}, error);
}

static bool free_terrain(stage *on, loam_error *error)
{
    return loam_terrain_remove(on->world, first, error);
}

static bool undo(stage *on, loam_error *error)
{
    return loam_undo(on->world, error);
}

static bool make_and_free(stage *on, loam_error *error)
{
    return make_edited_land(on, error) && free_terrain(on, error);
}

TEST(changes_that_are_no_tools_survive_each_failed_allocation)
{
    const trial changes[] = {
        {"writing heights", .call = write_heights},     {"writing paint", .call = write_paint},
        {"setting properties", .call = set_properties}, {"taking a texture", .call = take_texture},
        {"adding an asset", .call = add_asset},         {"adding a region", .call = add_region},
        {"shifting a group", .call = shift_group},      {"freeing", .call = free_terrain},
    };
    for (int32_t i = 0; i < COUNT_OF(changes); i++) {
        fail_each_allocation(
            (trial){changes[i].name, open_edited_land, changes[i].call, .given = &small_lands[CAVE_LAND]});
    }
    fail_each_allocation((trial){"resizing", open_edited_land, resize, .given = &small_lands[BOUNDED_LAND]});
    fail_each_allocation((trial){"undoing a free", make_and_free, undo, .given = &small_lands[CAVE_LAND]});
}

static bool save_folder(stage *on, loam_error *error)
{
    return loam_world_save(on->world, trial_path(TRIAL_WORLD).text, error);
}

static bool save_tar(stage *on, loam_error *error)
{
    return loam_world_save(on->world, trial_path("out.tar").text, error);
}

static bool copy_folder(stage *on, loam_error *error)
{
    return loam_world_save_copy(on->world, trial_path(TRIAL_WORLD).text, error);
}

static bool save_and_change(stage *on, loam_error *error)
{
    return make_edited_land(on, error) && save_folder(on, error) && write_heights(on, error) && take_texture(on, error);
}

// Afterwards the texture exists only in the folder, and only an undo step refers to it.
static bool drop_texture(stage *on, loam_error *error)
{
    const bool is_saved = make_edited_land(on, error) && save_folder(on, error);
    loam_world_destroy(on->world);
    on->world = is_saved ? loam_world_open(trial_path(TRIAL_WORLD).text, &on->desc, error) : NULL;
    set_by_key(on->world, first, "materials.sand.texture", "");
    return true;
}

static bool save_and_read_texture(stage *on, loam_error *error)
{
    char name[LOAM_ASSET_NAME_SIZE];
    snprintf(name, sizeof name, "#%016" PRIx64, lm_hash(SMALL_PICTURE, strlen(SMALL_PICTURE), 0));
    const bool is_saved = save_folder(on, error);
    require(loam_asset_read(on->world, name, NULL, 0, NULL) > 0);
    return is_saved;
}

TEST(saving_survives_each_failed_allocation)
{
    for (const land_recipe *land = small_lands; land->name; land++) {
        fail_each_allocation((trial){land->name, make_edited_land, save_folder, .given = land});
    }
    fail_each_allocation(
        (trial){"saving again", save_and_change, save_folder, .given = &small_lands[0], .leaves_files = true});
    fail_each_allocation(
        (trial){"saving without an asset", drop_texture, save_and_read_texture, .given = &small_lands[0]});
    fail_each_allocation((trial){"saving a copy", open_edited_land, copy_folder, .given = &eroded});
    fail_each_allocation((trial){"saving one file", open_edited_land, save_tar, .given = &small_lands[0]});
}

static bool create_and_write(stage *on, loam_error *error)
{
    return create_world(on, error) && create_from_heights(on, error) && write_heights(on, error);
}

TEST(land_larger_than_the_budget_survives_each_failed_allocation)
{
    plain_field field = plain_level(130, 40);
    const trial trials[] = {
        {"making", create_world, .call = create_from_heights}, {"writing", create_and_write, .call = write_paint},
        {"undoing", create_and_write, .call = undo},           {"freeing", create_and_write, .call = free_terrain},
        {"saving", create_and_write, .call = save_folder},
    };
    for (int32_t i = 0; i < COUNT_OF(trials); i++) {
        fail_each_allocation((trial){trials[i].name, trials[i].prepare, trials[i].call, &field, .budget = 40000});
    }
    plain_free(&field);
}

static bool open_tar(stage *on, loam_error *error)
{
    on->world = loam_world_open(saved_land(on->given, ".tar").text, &on->desc, error);
    return on->world != NULL;
}

static bool save_for_opening(stage *on, loam_error *error)
{
    (void)error;
    saved_land(on->given, ".loam");
    saved_land(on->given, ".tar");
    return true;
}

static bool check_folder(stage *on, loam_error *error)
{
    return loam_world_check(saved_land(on->given, ".loam").text, &on->desc, error);
}

TEST(opening_survives_each_failed_allocation)
{
    for (const land_recipe *land = small_lands; land->name; land++) {
        fail_each_allocation((trial){land->name, save_for_opening, open_edited_land, .given = land});
    }
    fail_each_allocation((trial){"opening one file", save_for_opening, open_tar, .given = &eroded});
    fail_each_allocation((trial){"checking", save_for_opening, check_folder, .given = &small_lands[0]});
}

static bool create_delta(stage *on, loam_error *error)
{
    on->delta = loam_delta_create(on->world, NULL, error);
    return on->delta != NULL;
}

static bool make_delta_and_base(stage *on, loam_error *error)
{
    const bool done = make_edited_land(on, error) && create_delta(on, error);
    loam_world_destroy(on->world);
    return done && create_world(on, error) && generate(on, error);
}

static bool apply_delta(stage *on, loam_error *error)
{
    return loam_delta_apply(on->world, on->delta->bytes, on->delta->size, error);
}

#define PATCH                                                                                                          \
    "[{'tool': 'raise'}, {'tool': 'excavate', 'brush': [3, 3, 1]}, {'tool': 'biome', 'name': 'a', 'brush': [0, 0, "    \
    "2]}]"

static bool make_delta_and_patch(stage *on, loam_error *error)
{
    return make_delta_and_base(on, error) && try_edits(on->world, first, PATCH, error) &&
           loam_delta_set_base(on->world, error);
}

static bool merge_delta(stage *on, loam_error *error)
{
    loam_merge *merge = loam_delta_merge(on->world, on->delta->bytes, on->delta->size, error);
    const bool done = merge != NULL;
    loam_merge_destroy(merge);
    return done;
}

static bool make_delta_of_terrains(stage *on, loam_error *error)
{
    const bool done =
        make_edited_land(on, error) && resize(on, error) && generate(on, error) && create_delta(on, error);
    loam_world_destroy(on->world);
    return done && create_world(on, error) && generate(on, error);
}

static bool start_predicting(stage *on, loam_error *error)
{
    return make_delta_and_base(on, error) && !loam_delta_set_predicting(on->world, true);
}

static bool predict(stage *on, loam_error *error)
{
    return try_edits(on->world, first, PATCH, error);
}

static bool make_prediction(stage *on, loam_error *error)
{
    return start_predicting(on, error) && predict(on, error);
}

static bool edit_over_another_author(stage *on, loam_error *error)
{
    const bool done = make_edited_land(on, error) && loam_history_set_author(on->world, 2) == 0 && predict(on, error);
    loam_history_set_author(on->world, 0);
    return done;
}

static bool serve(stage *on, loam_error *error)
{
    return make_edited_land(on, error) && create_delta(on, error);
}

TEST(shared_play_survives_each_failed_allocation)
{
    const trial trials[] = {
        {"merging", make_delta_and_patch, .call = merge_delta},
        {"predicting", start_predicting, .call = predict},
        {"answering a prediction", make_prediction, .call = apply_delta},
        {"undoing under a later step", edit_over_another_author, .call = undo},
        {"saving a server", serve, .call = save_folder},
    };
    for (int32_t i = 0; i < COUNT_OF(trials); i++) {
        fail_each_allocation(
            (trial){trials[i].name, trials[i].prepare, trials[i].call, .given = &small_lands[CAVE_LAND]});
    }
    fail_each_allocation(
        (trial){"new terrains", make_delta_of_terrains, merge_delta, .given = &small_lands[BOUNDED_LAND]});
}

TEST(deltas_survive_each_failed_allocation)
{
    for (const land_recipe *land = small_lands; land->name; land++) {
        fail_each_allocation((trial){land->name, make_edited_land, create_delta, .given = land});
        fail_each_allocation((trial){land->name, make_delta_and_base, apply_delta, .given = land});
    }
}

TEST(queries_on_resident_ground_allocate_nothing)
{
    const loam_world_desc desc = failing_allocator_desc();
    loam_world *world = loam_world_create(&desc, NULL);
    uint64_t seed = 1;
    plain_field field = plain_random(&seed, 300, 0.01);
    plain_add(world, &field);
    const int64_t requests = failing_allocator_requests();
    for (int i = 0; i < 500; i++) {
        loam_height_at(world, first, field.corner.x + i, field.corner.z + i);
        loam_ground_at(world, LOAM_WHOLE_WORLD, field.corner.x + i, field.corner.z + i);
        loam_cast_ray(world, first, (loam_ray){{field.corner.x, 30, field.corner.z}, {i, -20, 500 - i}, INFINITY});
    }
    assert_int_equal(failing_allocator_requests(), requests);
    loam_world_destroy(world);
    plain_free(&field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(making_land_survives_each_failed_allocation),
        cmocka_unit_test(land_larger_than_the_budget_survives_each_failed_allocation),
        cmocka_unit_test(changes_that_are_no_tools_survive_each_failed_allocation),
        cmocka_unit_test(saving_survives_each_failed_allocation),
        cmocka_unit_test(opening_survives_each_failed_allocation),
        cmocka_unit_test(shared_play_survives_each_failed_allocation),
        cmocka_unit_test(deltas_survive_each_failed_allocation),
        cmocka_unit_test(queries_on_resident_ground_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
