// What keeps saved land apart from the defaults of the day, and what becomes of versions that this Loam lacks.
// next_release_test.c tries the same with second versions in place.
#include "stored.h"

#include "base/fields/fields.h"
#include "base/fields/fields_json.h"

#include <stdio.h>

TEST(the_stored_world_keeps_its_identities)
{
    loam_world *world = open_every_kind(STORED "/world");
    assert_stored_identities(world);
    loam_world_destroy(world);
}

static bool refuse_change(void *context, const loam_field *field, const char *key, size_t offset)
{
    (void)context, (void)field, (void)offset;
    fail_msg("the default of %s has changed; give its field the old one with ORIGINALLY", key);
    return false;
}

static void assert_original_defaults(const loam_fields *table, const cJSON *stored)
{
    static _Alignas(max_align_t) char now[LARGEST_FIELD_STRUCT], then[LARGEST_FIELD_STRUCT];
    loam_error error;
    lm_fields_reset_original(table, now);
    lm_fields_reset_original(table, then);
    assert_done(lm_fields_from_object(table, then, stored, &error), &error);
    lm_fields_visit_changes(table, then, now, refuse_change, NULL);
}

// The file may gain the defaults of new fields, and its lines never change. Materials share one table, as do the spare
// scatter rules, so one of each stands for all.
TEST(original_defaults_never_change)
{
    const contents file = read_whole(SOURCE_FOLDER "/tests/stored/original_defaults.json");
    cJSON *stored = cJSON_Parse(file.bytes);
    assert_original_defaults(loam_generate_fields(), json_member(stored, "generator"));
    assert_original_defaults(loam_density_fields(), json_member(stored, "density"));
    assert_original_defaults(loam_properties_fields(), json_member(stored, "properties"));
    cJSON_Delete(stored);
    free(file.bytes);
}

typedef struct hill {
    double height;
} hill;

static const loam_field old_fields[] = {{NUMBER_FIELD(hill, height, 0, 1000), .initial = {220}}};
static const loam_field new_fields[] = {{NUMBER_FIELD(hill, height, 0, 1000), .initial = {300}, ORIGINALLY(220)}};
static const loam_fields old_table = FIELD_TABLE(hill, old_fields), new_table = FIELD_TABLE(hill, new_fields);

TEST(a_new_default_changes_no_hash)
{
    hill usual;
    lm_fields_reset(&new_table, &usual);
    assert_near(usual.height, 300, 0);
    assert_int_equal(lm_fields_hash(&new_table, &usual), lm_fields_hash(&old_table, &usual));
    assert_int_equal(lm_fields_hash(&new_table, &(hill){220}), lm_fields_hash(&old_table, &(hill){220}));
    assert_int_not_equal(lm_fields_hash(&new_table, &usual), lm_fields_hash(&new_table, &(hill){220}));
}

static loam_terrain add_endless_land(loam_world *world)
{
    loam_error error;
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    const loam_terrain land = loam_generate(world, &desc, &error);
    assert_done(land.id, &error);
    return land;
}

// Gives one of the saved settings a version of the future, and puts a key that is unknown today before it.
static void save_from_the_future(const char *folder, const char *member, const char *inner)
{
    loam_error error;
    loam_world *world = world_with_budget(0);
    add_endless_land(world);
    assert_done(loam_world_save(world, folder, &error), &error);
    loam_world_destroy(world);

    char path[1100];
    snprintf(path, sizeof path, "%s/world.json", folder);
    const contents file = read_whole(path);
    cJSON *manifest = cJSON_Parse(file.bytes);
    cJSON *outer = cJSON_GetObjectItem(cJSON_GetArrayItem(json_member(manifest, "terrains"), 0), member);
    require(cJSON_AddTrueToObject(outer, "novelty") &&
            cJSON_InsertItemInArray(outer, 0, cJSON_DetachItemFromObject(outer, "novelty")));
    require(cJSON_ReplaceItemInObject(inner ? cJSON_GetObjectItem(outer, inner) : outer, "version",
                                      cJSON_CreateNumber(99)));
    require(cJSON_ReplaceItemInObject(manifest, "checksum", cJSON_CreateNull()));
    char *text = cJSON_Print(manifest);
    assert_done(loam_system_files().write(NULL, path, text, strlen(text), &error), &error);
    cJSON_free(text);
    cJSON_Delete(manifest);
    free(file.bytes);
}

TEST(a_world_with_a_newer_version_is_refused_and_not_taken_for_damaged)
{
    static const struct {
        const char *member, *inner;
    } cases[] = {{"generator", NULL}, {"properties", "look"}, {"properties", "scatter"}};
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        const char *name = cases[i].inner ? cases[i].inner : cases[i].member;
        const test_path folder = scratch_path(name);
        save_from_the_future(folder.text, cases[i].member, cases[i].inner);
        loam_error error;
        assert_null(loam_world_open(folder.text, NULL, &error));
        assert_error(&error, LOAM_ERROR_UNSUPPORTED, "version 99");
        assert_error(&error, LOAM_ERROR_UNSUPPORTED, "use a newer Loam");
        assert_error(&error, LOAM_ERROR_UNSUPPORTED, cases[i].member);
    }
}

TEST(settings_and_scripts_with_a_newer_version_are_refused)
{
    loam_error error;
    loam_world *world = world_with_budget(0);
    loam_batch *batch = loam_batch_create(world, NULL);
    assert_false(loam_batch_add_json(batch, add_endless_land(world), true,
                                     "[{\"tool\": \"landform\", \"brush\": [0, 0, 9], \"version\": 99}]", &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "not 99; a later version needs a newer Loam");
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.version = 99;
    assert_int_equal(loam_voxel_create(world, &desc, &error).id, 0);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "not 99; a later version needs a newer Loam");
    loam_batch_destroy(batch);
    loam_world_destroy(world);
}

TEST(a_look_that_is_assigned_whole_with_no_version_has_version_1)
{
    loam_error error;
    loam_world *world = world_with_budget(0);
    const loam_terrain land = add_endless_land(world);
    loam_properties properties = loam_properties_defaults();
    properties.look = (loam_look){.snow_height = 100, .rock_slope = 0.3, .tint = {1, 1, 1}};
    assert_done(loam_terrain_set_properties(world, land, &properties, &error), &error);
    require(loam_terrain_get_properties(world, land, &properties, NULL));
    assert_int_equal(properties.look.version, 1);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_world_keeps_its_identities),
        cmocka_unit_test(original_defaults_never_change),
        cmocka_unit_test(a_new_default_changes_no_hash),
        cmocka_unit_test(a_world_with_a_newer_version_is_refused_and_not_taken_for_damaged),
        cmocka_unit_test(settings_and_scripts_with_a_newer_version_are_refused),
        cmocka_unit_test(a_look_that_is_assigned_whole_with_no_version_has_version_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
