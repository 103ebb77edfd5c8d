// Baking tiles and updating them in part, and the water mesh that shares their rules.
#include <loam/loam.h>

#include "base/maths/maths.h"
#include "support/check.h"

enum {
    LEVELS = 3,
    KEPT = 4 * LEVELS
};

static loam_terrain generate(loam_world *world, loam_domain domain)
{
    loam_error error;
    loam_generate_desc desc = loam_generate_defaults();
    const char *const words[] = {"size", "150,139", "cell", "1", "shape", "hills"};
    for (int i = domain == LOAM_DOMAIN_ENDLESS ? 2 : 0; i < 6; i += 2) {
        assert_done(loam_fields_set(loam_generate_fields(), &desc, words[i], words[i + 1], &error), &error);
    }
    desc.wrap = domain == LOAM_DOMAIN_TORUS;
    desc.endless = domain == LOAM_DOMAIN_ENDLESS;
    const loam_terrain land = loam_generate(world, &desc, &error);
    assert_done(land.id, &error);
    return land;
}

static void dab(loam_world *world, loam_terrain land, uint64_t *seed, loam_vec2 corner)
{
    static const char *const edits[][4] = {
        {"raise"}, {"hole"}, {"water"}, {"smooth"}, {"flat"}, {"paint", "layer", "layer9"}, {"paint", "layer", "mud"},
        {"lower"}};
    const char *const *words = edits[random_int(seed, 0, 7)];
    const double x = corner.x + random_between(seed, 0, 150), z = corner.z + random_between(seed, 0, 139);
    loam_edit edit = loam_edit_of(land, words[0], loam_brush(x, z, random_between(seed, 2, 14)), NULL);
    edit.words = words + 1;
    loam_apply(world, &edit, NULL);
}

static void assert_same_texels(const loam_tile *kept, const loam_tile *fresh)
{
    assert_memory_equal(kept->heights, fresh->heights, sizeof fresh->heights);
    assert_memory_equal(kept->surface, fresh->surface, sizeof fresh->surface);
    assert_memory_equal(kept->depths, fresh->depths, sizeof fresh->depths);
    assert_memory_equal(kept->currents, fresh->currents, sizeof fresh->currents);
    require(kept->facts.has_holes >= fresh->facts.has_holes && kept->facts.has_water >= fresh->facts.has_water);
    for (int i = 0; i < LOAM_TILE_TEXELS; i++) {
        int by_layer[LOAM_MAX_LAYERS] = {0};
        for (int slot = 0; slot < LOAM_TILE_LAYERS; slot++) {
            by_layer[kept->facts.palette[slot]] += kept->weights[slot / 4][i][slot % 4];
            by_layer[fresh->facts.palette[slot]] -= fresh->weights[slot / 4][i][slot % 4];
        }
        require(memcmp(by_layer, (int[LOAM_MAX_LAYERS]){0}, sizeof by_layer) == 0);
    }
}

static void follow_edits(loam_domain domain)
{
    static loam_tile kept[KEPT], fresh;
    loam_error error;
    loam_world *world = loam_world_create(NULL, &error);
    const loam_terrain land = generate(world, domain);
    loam_history_clear(world);
    loam_terrain_info info = loam_terrain_info_defaults();
    require(loam_terrain_get_info(world, land, &info, NULL));
    uint64_t seed = domain, since = 0;
    for (int round = 0; round < 40; round++) {
        for (int i = 0; i < KEPT; i++) {
            const int level = i / 4, far = 2 >> level;
            const loam_chunk_key key = {i & 1 ? far : 0, 0, i & 2 ? far : i & 1 & !level, level};
            loam_window part = round == 0 ? (loam_window){0, 0, LOAM_TILE_SIDE, LOAM_TILE_SIDE}
                                          : loam_tile_stale_part(world, land, key, since);
            assert_done(loam_tile_update(world, land, key, &part, &kept[i], &error), &error);
            assert_done(loam_tile_bake(world, land, key, &fresh, &error), &error);
            assert_same_texels(&kept[i], &fresh);
        }
        since = loam_world_get_stats(world).revision;
        // One round has more edits than the log holds.
        for (int i = 0; i < (round == 30 ? 300 : 1); i++) {
            dab(world, land, &seed, info.corner);
        }
        require(round % 7 != 6 || (loam_undo(world, NULL) && loam_undo(world, NULL)));
    }
    loam_world_destroy(world);
}

TEST(tiles_that_are_updated_in_part_equal_new_ones)
{
    follow_edits(LOAM_DOMAIN_BOUNDED);
    follow_edits(LOAM_DOMAIN_TORUS);
    follow_edits(LOAM_DOMAIN_ENDLESS);
}

static double bowl(void *context, double x, double z)
{
    (void)context;
    return 0.01 * (x * x + z * z);
}

static loam_terrain add_bowl(loam_world *world)
{
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){129, 129};
    desc.function = bowl;
    return loam_heightfield_create(world, &desc, NULL);
}

TEST(the_changed_samples_are_those_of_the_edit_and_no_more)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = add_bowl(world);
    const loam_window all = {0, 0, 129, 129};
    const uint64_t before = loam_world_get_stats(world).revision;
    require(loam_apply_raise(world, land, loam_rectangle(-3, 10, 4, 12), NULL, NULL));
    const loam_window changed = loam_changed_samples(world, land, 0, all, before);
    assert_memory_equal(&changed, &((loam_window){61, 74, 8, 3}), sizeof changed);
    assert_int_equal(loam_changed_samples(world, land, 0, all, before + 1).width, 0);
    assert_int_equal(loam_tile_stale_part(world, land, (loam_chunk_key){0}, before).width, 0);
    loam_world_destroy(world);
}

TEST(a_water_mesh_lies_at_the_level_and_covers_all_that_is_wet)
{
    loam_error error;
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = add_bowl(world);
    loam_mesh *mesh = loam_water_mesh_create(world, land, NULL, &error);
    require(mesh && mesh->triangle_count == 0);
    loam_mesh_destroy(mesh);

    loam_water_tool pond = loam_water_tool_defaults();
    pond.level = 4;
    assert_done(loam_apply_water(world, land, loam_rectangle(-40, -40, 40, 40), &pond, &error), &error);
    loam_mesh_desc desc = loam_mesh_defaults();
    for (desc.stride = 1; desc.stride <= 3; desc.stride += 2) {
        mesh = loam_water_mesh_create(world, land, &desc, &error);
        assert_done(mesh, &error);
        for (const float *at = mesh->positions; at < mesh->positions + 3 * mesh->vertex_count; at += 3) {
            assert_near(at[1], 4, 0.021);
            assert_near(mesh->waters[at - mesh->positions], 4 - bowl(NULL, at[0], at[2]), 0.021);
        }
        // The shore is a circle of 20 m.
        const double area = (double)mesh->triangle_count * desc.stride * desc.stride / 2.0,
                     outer = 20 + 1.5 * desc.stride;
        require(area > PI * 20 * 20 && area < PI * outer * outer);
        loam_mesh_destroy(mesh);
    }
    desc.skirt = 1;
    assert_null(loam_water_mesh_create(world, land, &desc, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "no skirt");
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_that_are_updated_in_part_equal_new_ones),
        cmocka_unit_test(the_changed_samples_are_those_of_the_edit_and_no_more),
        cmocka_unit_test(a_water_mesh_lies_at_the_level_and_covers_all_that_is_wet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
