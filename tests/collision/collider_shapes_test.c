// The shapes of colliders (height grids, voxel triangles and capsules) against what queries and scatter give.
#include "base/maths/maths.h"
#include "collision/engine.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_are_the_surface_that_queries_see_on_any_size_spacing_and_domain),
        cmocka_unit_test(a_cell_has_the_layer_at_its_middle_also_after_an_edit_next_door),
        cmocka_unit_test(each_tree_has_one_capsule_until_it_is_felled),
        cmocka_unit_test(voxel_triangles_face_the_air_lie_on_the_surface_and_have_its_layers),
        cmocka_unit_test(a_whole_terrain_comes_as_one_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
