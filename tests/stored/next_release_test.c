// Loam as it will be when the generator, the layer rules and scatter each have a second version, which is the default.
// The second versions here are stand-ins. Version 1's land, hashes, worlds and deltas must not notice them.
#include "next_release/next_release.h"

#include "stored.h"

#include "generate/generator.h"
#include "layers/layer_rules.h"
#include "scatter/placement.h"

extern const generator_version lm_generator_v1;
extern const layer_rules lm_layer_rules_v1;
extern const scatter_placement lm_scatter_placement_v1;

static generator_version generator_v2;
static layer_rules layer_rules_v2;
static scatter_placement placement_v2;

const generator_version *const lm_generator_versions[] = {&lm_generator_v1, &generator_v2};
const layer_rules *const lm_layer_rule_versions[] = {&lm_layer_rules_v1, &layer_rules_v2};
const scatter_placement *const lm_scatter_versions[] = {&lm_scatter_placement_v1, &placement_v2};

// The second generator makes the first one's land for another seed.
static generator *create_v2(const loam_generate_desc *desc, const loam_world_desc *host, loam_error *error)
{
    loam_generate_desc other = *desc;
    other.seed++;
    return lm_generator_v1.create(&other, host, error);
}

static solid *voxel_shape_v2(const loam_allocator *allocator, const loam_voxel_desc *desc, const voxel_lattice *lattice,
                             loam_error *error)
{
    loam_voxel_desc other = *desc;
    other.seed++;
    return lm_generator_v1.voxel_shape(allocator, &other, lattice, error);
}

static void set_climate_v2(const loam_generate_desc *desc, double elevation, const loam_fields *table,
                           loam_properties *properties)
{
    lm_generator_v1.set_climate(desc, elevation, table, properties);
    properties->look.version = properties->scatter.version = 2;
}

// The second layer rules cover a heightfield in mud, which the first never lay.
static void apply_to_block_v2(const layer_block *block, loam_layer_mix *mixes, size_t pitch)
{
    for (int32_t z = 0; z < block->depth; z++, mixes += pitch) {
        for (int32_t x = 0; x < block->width; x++) {
            mixes[x] = (loam_layer_mix){.ids = {LOAM_LAYER_MUD}, .weights = {255}};
        }
    }
}

// The second scatter places nothing.
static int64_t list_v2(const scatter_site *site, loam_rect area, loam_instance *instances, int64_t capacity,
                       loam_error *error)
{
    (void)site, (void)area, (void)instances, (void)capacity, (void)error;
    return 0;
}

static void make_second_versions(void)
{
    generator_v2 = lm_generator_v1;
    generator_v2.create = create_v2;
    generator_v2.voxel_shape = voxel_shape_v2;
    generator_v2.set_climate = set_climate_v2;
    layer_rules_v2 = lm_layer_rules_v1;
    layer_rules_v2.apply_to_block = apply_to_block_v2;
    placement_v2 = lm_scatter_placement_v1;
    placement_v2.list = list_v2;
}

typedef enum land_form {
    BOUNDED,
    ON_DEMAND,
    ENDLESS,
    VOXELS,
    LAND_FORMS
} land_form;

static const loam_terrain FIRST = {1};

// A world with one terrain, which is the base of its deltas.
static loam_world *generated_world(land_form form, int32_t version)
{
    loam_error error;
    loam_world *world = world_with_budget(0);
    loam_generate_desc desc = loam_generate_defaults();
    loam_voxel_desc voxels = loam_voxel_defaults();
    desc.version = voxels.version = version;
    desc.shape = LOAM_SHAPE_HILLS;
    desc.size = (loam_vec2){128, 128};
    desc.height = 10;
    desc.base = 10;
    desc.feature_size = 64;
    desc.endless = form == ENDLESS;
    voxels.size = (loam_vec3){32, 32, 32};
    const loam_terrain made = form == VOXELS      ? loam_voxel_create(world, &voxels, &error)
                              : form == ON_DEMAND ? loam_generate_on_demand(world, &desc, &error)
                                                  : loam_generate(world, &desc, &error);
    assert_done(made.id == FIRST.id && loam_delta_set_base(world, &error), &error);
    return world;
}

// On the world's only terrain.
static void run_script(loam_world *world, const char *json)
{
    loam_error error;
    loam_batch *batch = loam_batch_create(world, &error);
    assert_done(batch && loam_batch_add_json(batch, (loam_terrain){0}, true, json, &error) &&
                    loam_batch_apply(batch, &error),
                &error);
    loam_batch_destroy(batch);
}

static void assert_versions(const loam_world *world, loam_terrain land, int32_t layers, int32_t scatter)
{
    loam_properties properties = loam_properties_defaults();
    require(loam_terrain_get_properties(world, land, &properties, NULL));
    assert_int_equal(properties.look.version, layers);
    assert_int_equal(properties.scatter.version, scatter);
}

static int64_t count_conifers(const loam_world *world)
{
    return loam_scatter_list(world, FIRST, 0, (loam_rect){{-60, -60}, {60, 60}}, NULL, 0, NULL);
}

TEST(the_second_versions_are_the_defaults)
{
    const loam_properties properties = loam_properties_defaults();
    assert_int_equal(loam_generate_defaults().version, 2);
    assert_int_equal(loam_voxel_defaults().version, 2);
    assert_int_equal(properties.look.version, 2);
    assert_int_equal(properties.scatter.version, 2);
}

TEST(the_stored_world_keeps_its_land_and_identities_and_takes_its_delta)
{
    loam_error error;
    loam_world *world = open_every_kind(STORED "/world");
    assert_recorded(world, STORED "/world.txt");
    assert_stored_identities(world);
    const contents delta = read_whole(STORED "/played.delta");
    assert_done(loam_delta_apply(world, delta.bytes, delta.size, &error), &error);
    assert_recorded(world, STORED "/played.txt");
    loam_terrain terrains[32];
    for (int32_t i = loam_terrain_list(world, terrains, COUNT_OF(terrains)); i-- > 0;) {
        assert_versions(world, terrains[i], 1, 1);
    }
    free(delta.bytes);
    loam_world_destroy(world);
}

TEST(calls_that_ask_for_version_1_make_the_stored_world)
{
    loam_world *world = make_every_kind();
    assert_recorded(world, STORED "/world.txt");
    loam_world_destroy(world);
}

TEST(the_two_versions_refuse_each_others_deltas)
{
    for (land_form form = 0; form < LAND_FORMS; form++) {
        for (int32_t version = 1; version <= 2; version++) {
            loam_error error;
            loam_world *played = generated_world(form, version), *same = generated_world(form, version);
            loam_world *other = generated_world(form, 3 - version);
            run_script(played, form == VOXELS ? "[{\"tool\": \"dig\", \"brush\": [0, -8, 0, 4]}]"
                                              : "[{\"tool\": \"raise\", \"brush\": [0, 0, 9]}]");
            loam_delta *delta = loam_delta_create(played, NULL, &error);
            assert_done(delta && loam_delta_apply(same, delta->bytes, delta->size, &error), &error);
            assert_int_equal(info_of(same, FIRST).hash, info_of(played, FIRST).hash);
            assert_false(loam_delta_apply(other, delta->bytes, delta->size, &error));
            assert_error(&error, LOAM_ERROR_ARGUMENT, "made from another world");
            loam_delta_destroy(delta);
            loam_world_destroy(played);
            loam_world_destroy(same);
            loam_world_destroy(other);
        }
    }
}

TEST(each_terrain_follows_its_own_versions_of_layers_and_scatter)
{
    loam_world *first = generated_world(BOUNDED, 1), *second = generated_world(BOUNDED, 2);
    assert_versions(first, FIRST, 1, 1);
    assert_int_not_equal(loam_layer_at(first, FIRST, 0, 0), LOAM_LAYER_MUD);
    assert_int_equal(loam_layer_at(second, FIRST, 0, 0), LOAM_LAYER_MUD);
    set_by_key(second, FIRST, "look.version", "1");
    assert_int_not_equal(loam_layer_at(second, FIRST, 0, 0), LOAM_LAYER_MUD);
    set_by_key(second, FIRST, "scatter.conifers.cover", "1");
    assert_int_equal(count_conifers(second), 0);
    set_by_key(second, FIRST, "scatter.version", "1");
    require(count_conifers(second) > 0);
    loam_world_destroy(first);
    loam_world_destroy(second);
}

TEST(versions_are_kept_by_caves_resizes_deltas_and_saves)
{
    for (int32_t version = 1; version <= 2; version++) {
        loam_error error;
        loam_world *world = generated_world(BOUNDED, version), *copy = generated_world(BOUNDED, version);
        set_by_key(world, FIRST, "scatter.version", version == 1 ? "2" : "1");
        const loam_terrain resized =
            loam_heightfield_resize(world, FIRST, (loam_extent){65, 65}, (loam_vec2){2, 2}, NULL, &error);
        assert_done(resized.id, &error);
        run_script(world, "[{\"tool\": \"excavate\", \"brush\": [0, 5, 0, 3]}]");
        loam_generate_desc desc = loam_generate_defaults();
        desc.version = version;
        desc.size = (loam_vec2){32, 32};
        const loam_terrain added = loam_generate(world, &desc, &error);
        loam_delta *delta = added.id ? loam_delta_create(world, NULL, &error) : NULL;
        assert_done(delta && loam_delta_apply(copy, delta->bytes, delta->size, &error), &error);
        const test_path path = scratch_path(version == 1 ? "first.loam" : "second.loam");
        assert_done(loam_world_save(copy, path.text, &error), &error);
        loam_world *opened = loam_world_open(path.text, NULL, &error);
        assert_done(opened, &error);

        assert_versions(opened, resized, version, 3 - version);
        assert_versions(opened, info_of(opened, resized).caves, version, 3 - version);
        assert_versions(opened, added, version, version);
        desc.version = 3 - version;
        require(loam_terrain_get_generator(opened, added, &desc, NULL) && desc.version == version);
        assert_int_equal(info_of(opened, added).hash, info_of(world, added).hash);
        loam_delta_destroy(delta);
        loam_world_destroy(opened);
        loam_world_destroy(copy);
        loam_world_destroy(world);
    }
}

static uint64_t hash_after(const char *script)
{
    loam_world *world = generated_world(BOUNDED, 2);
    run_script(world, script);
    const uint64_t hash = info_of(world, FIRST).hash;
    loam_world_destroy(world);
    return hash;
}

TEST(a_landform_edit_with_no_version_means_1_and_written_scripts_name_theirs)
{
    const uint64_t first = hash_after("[{\"tool\": \"landform\", \"version\": 1}]");
    assert_int_equal(hash_after("[{\"tool\": \"landform\"}]"), first);
    assert_int_not_equal(hash_after("[{\"tool\": \"landform\", \"version\": 2}]"), first);

    char written[1024];
    loam_world *world = generated_world(BOUNDED, 2);
    loam_batch *batch = loam_batch_create(world, NULL);
    require(loam_batch_add_json(batch, FIRST, true,
                                "[{\"tool\": \"landform\"}, {\"tool\": \"landform\", \"version\": 2}]", NULL));
    require(loam_batch_to_json(batch, written, sizeof written) < sizeof written);
    require(strstr(written, "\"version\":1") && strstr(written, "\"version\":2"));
    loam_batch_destroy(batch);
    loam_world_destroy(world);
}

int main(void)
{
    make_second_versions();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_second_versions_are_the_defaults),
        cmocka_unit_test(the_stored_world_keeps_its_land_and_identities_and_takes_its_delta),
        cmocka_unit_test(calls_that_ask_for_version_1_make_the_stored_world),
        cmocka_unit_test(the_two_versions_refuse_each_others_deltas),
        cmocka_unit_test(each_terrain_follows_its_own_versions_of_layers_and_scatter),
        cmocka_unit_test(versions_are_kept_by_caves_resizes_deltas_and_saves),
        cmocka_unit_test(a_landform_edit_with_no_version_means_1_and_written_scripts_name_theirs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
