#include "base/maths/maths.h"
#include "support/volumes.h"

static loam_terrain make_ridge(loam_world *world, loam_vec2 cell)
{
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.cell = cell;
    desc.samples = (loam_extent){2 * (int32_t)(100 / cell.x) + 1, 2 * (int32_t)(100 / cell.z) + 1};
    desc.function = bumpy_ridge;
    const loam_terrain land = loam_heightfield_create(world, &desc, NULL);
    require(land.id != 0);
    return land;
}

static void dig_tunnel(loam_world *world, loam_terrain land, double y, double radius)
{
    const loam_edit edit = loam_edit_of(land, "excavate", loam_ball((loam_vec3){-45, y, 3}, radius), NULL);
    loam_error error;
    loam_stroke *stroke = loam_stroke_begin(world, &edit, 0.4, &error);
    assert_done(stroke && loam_stroke_move(stroke, (loam_vec3){45, y, 3}, &error), &error);
    loam_stroke_end(stroke);
}

// Away from the tunnel along y = 20, z = 3, the ground is that of a twin with no caves, and no ray slips through it.
static void require_joined(const loam_world *world, loam_terrain land, const loam_world *twin, double tolerance)
{
    uint64_t seed = 7;
    int32_t on_caves = 0;
    for (int32_t i = 0; i < 20000; i++) {
        const double x = random_between(&seed, -45, 45), z = random_between(&seed, -12, 18);
        const loam_vec3 point = {x, loam_height_at(twin, land, x, z), z};
        if (hypot(point.y - 20, z - 3) < 7.5) {
            require(loam_height_at(world, land, x, z) < point.y + 0.5);
            continue;
        }
        const loam_ground ground = loam_ground_at(world, land, x, z);
        assert_int_equal(ground.status, LOAM_EXACT);
        on_caves += ground.terrain.id != land.id;
        assert_near(ground.point.y, point.y, ground.terrain.id == land.id ? 1e-9 : tolerance);
        const loam_vec3 way = vec3_add(random_point(&seed, 0.3), (loam_vec3){0, -1, 0});
        require(loam_cast_ray(world, land, (loam_ray){vec3_subtract(point, way), way, 4}).status == LOAM_EXACT);
    }
    require(on_caves > 0);
}

TEST(a_tunnel_through_a_hill_is_one_undo_step_and_open_to_rays_and_walkers)
{
    loam_world *world = loam_world_create(NULL, NULL), *twin = loam_world_create(NULL, NULL);
    const loam_terrain land = make_ridge(world, (loam_vec2){2, 2});
    make_ridge(twin, (loam_vec2){2, 2});
    const uint64_t before = facts_of(world, land).hash;
    dig_tunnel(world, land, 20, 4);
    const loam_terrain_info info = facts_of(world, land), caves = facts_of(world, info.caves);
    require(info.kind == LOAM_KIND_HEIGHTFIELD && caves.kind == LOAM_KIND_VOXEL && caves.parent.id == land.id &&
            info.holes > 0);
    require(loam_chunk_list_changed(world, info.caves, 0, NULL, 0, NULL) < 40);
    require(loam_can_see(world, LOAM_WHOLE_WORLD, (loam_vec3){-80, 20, 3}, (loam_vec3){80, 20, 3}));
    assert_int_equal(loam_sweep_sphere(world, land, (loam_vec3){-80, 20, 3}, 3.5, (loam_vec3){160, 0, 0}).status,
                     LOAM_NO_GROUND);
    const loam_hit wall = loam_cast_ray(world, land, (loam_ray){{0, 20, 3}, {0, 1, 1}, INFINITY});
    assert_int_equal(wall.terrain.id, info.caves.id);
    assert_near(wall.distance, 4, 0.15);
    require(loam_density_at(world, land, (loam_vec3){0, 20, 3}) > 2.9 &&
            loam_density_at(world, land, (loam_vec3){0, 26, 3}) < 0);
    require_joined(world, land, twin, 0.1);

    require(loam_undo(world, NULL));
    require(facts_of(world, land).hash == before && loam_terrain_list(world, NULL, 0) == 1 &&
            !facts_of(world, land).caves.id);
    require(loam_redo(world, NULL));
    require(facts_of(world, land).hash == info.hash && facts_of(world, info.caves).hash == caves.hash);
    loam_world_destroy(world);
    loam_world_destroy(twin);
}

TEST(the_rim_has_no_gap_step_or_change_of_material)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = make_ridge(world, (loam_vec2){3, 2});
    dig_tunnel(world, land, 20, 4);
    int32_t crossings = 0;
    for (int32_t i = 0; i < 29 * 300; i++) {
        const int32_t line = i / 300;
        const double x = 3.0 * (line - 14), z = -12 + 0.1003 * (i % 300);
        const loam_ground west = loam_ground_at(world, land, x - 1e-5, z),
                          east = loam_ground_at(world, land, x + 1e-5, z);
        require(west.status == LOAM_EXACT && east.status == LOAM_EXACT);
        if (west.terrain.id != east.terrain.id) {
            crossings++;
            assert_near(west.point.y, east.point.y, 2e-3);
            require(vec3_dot(west.normal, east.normal) > 0.9999);
            const loam_layers one = loam_layers_at(world, land, x - 1e-5, z),
                              other = loam_layers_at(world, land, x + 1e-5, z);
            for (int32_t layer = 0; layer < LOAM_MAX_LAYERS; layer++) {
                assert_near(one.weights[layer], other.weights[layer], 0.05);
            }
        }
    }
    require(crossings > 200);
    loam_world_destroy(world);
}

TEST(later_height_edits_keep_the_two_joined_and_open_or_close_mouths)
{
    loam_world *worlds[] = {loam_world_create(NULL, NULL), loam_world_create(NULL, NULL)};
    loam_terrain land;
    for (int32_t i = 0; i < 2; i++) {
        land = make_ridge(worlds[i], (loam_vec2){2, 2});
        if (i == 0) {
            dig_tunnel(worlds[i], land, 20, 4);
        }
        use_tool(worlds[i], land, "lower", loam_brush(0, 3, 12), WORDS("amount", "14"));
        use_tool(worlds[i], land, "raise", loam_brush(-25, 8, 12), WORDS("amount", "5"));
        use_tool(worlds[i], land, "smooth", loam_brush(24, 3, 15), NULL);
    }
    require_joined(worlds[0], land, worlds[1], 0.2);
    assert_near(loam_height_at(worlds[0], land, 0, 3), 16, 0.15);
    const loam_terrain caves = facts_of(worlds[0], land).caves;

    use_tool(worlds[0], caves, "raise", loam_whole(), WORDS("amount", "40"));
    assert_int_equal(facts_of(worlds[0], land).holes, 0);
    soup buried = soup_round(worlds[0], caves, (loam_vec3){0, 20, 0}, 100);
    require(soup_flaws(&buried) == 0 && soup_volume(&buried) < -3000);
    soup_free(&buried);
    for (int32_t i = 0; i < 2; i++) {
        loam_world_destroy(worlds[i]);
    }
}

TEST(a_cave_of_four_metres_works_in_a_survey_of_thirty)
{
    loam_world *world = loam_world_create(NULL, NULL), *twin = loam_world_create(NULL, NULL);
    const loam_terrain land = make_ridge(world, (loam_vec2){30, 23});
    make_ridge(twin, (loam_vec2){30, 23});
    dig_tunnel(world, land, 20, 2);
    require(loam_can_see(world, land, (loam_vec3){-80, 20, 3}, (loam_vec3){80, 20, 3}));
    assert_near(loam_cast_ray(world, land, (loam_ray){{0, 20, 3}, {0, 0, 1}, 9}).distance, 2, 0.15);
    require_joined(world, land, twin, 0.1);
    loam_world_destroy(world);
    loam_world_destroy(twin);
}

TEST(caves_follow_their_heightfield_and_filling_them_gives_it_back)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = make_ridge(world, (loam_vec2){2, 2});
    const uint64_t untouched = facts_of(world, land).hash;
    use_tool(world, land, "excavate", loam_ball((loam_vec3){0, 90, 0}, 5), NULL);
    assert_int_equal(loam_terrain_list(world, NULL, 0), 1);
    dig_tunnel(world, land, 20, 4);
    const loam_terrain caves = facts_of(world, land).caves;
    loam_properties properties = loam_properties_defaults();
    properties.position = (loam_vec3){500, 7, 0};
    properties.rotation.y = 90;
    loam_error error;
    require(loam_terrain_set_properties(world, land, &properties, NULL) &&
            !loam_terrain_move(world, caves, properties.position, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "from their heightfield");
    assert_near(loam_cast_ray(world, LOAM_WHOLE_WORLD, (loam_ray){{503, 27, 0}, {0, -1, 0}, 9}).distance, 4, 0.15);

    require(loam_terrain_remove(world, land, NULL) && loam_terrain_list(world, NULL, 0) == 0);
    require(loam_undo(world, NULL) && facts_of(world, land).caves.id == caves.id);
    require(loam_terrain_remove(world, caves, NULL) && facts_of(world, land).hash == untouched);
    require(loam_undo(world, NULL) && facts_of(world, land).holes > 0);
    use_tool(world, land, "excavate", loam_cuboid((loam_vec3){-60, 5, -12}, (loam_vec3){60, 35, 18}),
             WORDS("fill", "true"));
    assert_int_equal(facts_of(world, land).hash, untouched);
    soup left = soup_round(world, caves, properties.position, 200);
    assert_int_equal(left.count, 0);
    loam_world_destroy(world);
}

static void send(loam_world *from, loam_world *to, uint64_t *since)
{
    loam_delta_desc desc = loam_delta_defaults();
    desc.since = *since;
    loam_error error;
    loam_delta *delta = loam_delta_create(from, &desc, &error);
    assert_done(delta && loam_delta_apply(to, delta->bytes, delta->size, &error), &error);
    *since = delta->revision;
    loam_delta_destroy(delta);
    loam_terrain ours[2], theirs[2];
    const int32_t count = loam_terrain_list(from, ours, 2);
    assert_int_equal(loam_terrain_list(to, theirs, 2), count);
    for (int32_t i = 0; i < count; i++) {
        require(ours[i].id == theirs[i].id && facts_of(from, ours[i]).hash == facts_of(to, ours[i]).hash);
        require(facts_of(from, ours[i]).transform.position.x == facts_of(to, ours[i]).transform.position.x);
    }
}

TEST(caves_are_saved_and_come_and_go_with_deltas)
{
    loam_world *world = loam_world_create(NULL, NULL), *other = loam_world_create(NULL, NULL);
    const loam_terrain land = make_ridge(world, (loam_vec2){2, 2});
    make_ridge(other, (loam_vec2){2, 2});
    uint64_t since = 0;
    dig_tunnel(world, land, 20, 4);
    send(world, other, &since);
    require(loam_undo(world, NULL));
    send(world, other, &since);
    require(loam_redo(world, NULL) && loam_terrain_move(world, land, (loam_vec3){9, 0, 0}, NULL));
    send(world, other, &since);
    require(loam_terrain_remove(world, facts_of(world, land).caves, NULL));
    dig_tunnel(world, land, 25, 3);
    send(world, other, &since);

    const test_path path = scratch_path("tunnel.loam");
    require(loam_world_save(world, path.text, NULL) && loam_world_check(path.text, NULL, NULL));
    loam_world_destroy(world);
    loam_world_destroy(other);
    world = loam_world_open(path.text, NULL, NULL);
    other = loam_world_open(path.text, NULL, NULL);
    require(loam_can_see(world, land, (loam_vec3){-80, 25, 3}, (loam_vec3){80, 25, 3}));
    use_tool(world, land, "build", loam_ball((loam_vec3){0, 25, 3}, 5), NULL);
    since = 0;
    send(world, other, &since);
    require(!loam_can_see(other, land, (loam_vec3){-80, 25, 3}, (loam_vec3){80, 25, 3}));
    loam_world_destroy(world);
    loam_world_destroy(other);
}

TEST(no_tree_stands_over_a_mouth_and_a_torus_is_refused)
{
    loam_world *world = loam_world_create(NULL, NULL);
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){256, 256};
    desc.shape = LOAM_SHAPE_HILLS;
    desc.height = 20;
    loam_terrain land = loam_generate(world, &desc, NULL);
    static loam_instance trees[4096];
    int32_t moved = 0;
    for (int32_t rule = 0; rule < 4; rule++) {
        const loam_rect area = {{-100, -100}, {100, 100}};
        if (loam_scatter_list(world, land, rule, area, trees, 4096, NULL) > 0) {
            const loam_vec3 foot = trees[0].position;
            use_tool(world, land, "excavate", loam_ball(foot, 5), NULL);
            const loam_rect near = {{foot.x - 3, foot.z - 3}, {foot.x + 3, foot.z + 3}};
            assert_int_equal(loam_scatter_list(world, land, rule, near, trees, 4096, NULL), 0);
            moved++;
        }
    }
    require(moved > 0);
    desc.wrap = true;
    land = loam_generate(world, &desc, NULL);
    loam_error error;
    require(!loam_apply_excavate(world, land, loam_brush(0, 0, 4), NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "torus");
    loam_world_destroy(world);
}

TEST(a_cliff_may_cross_a_mouth_unless_it_is_kilometres_tall)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = make_ridge(world, (loam_vec2){2, 2});
    use_tool(world, land, "excavate", loam_brush(0, 0, 4), NULL);
    const uint64_t before = facts_of(world, land).hash;
    loam_raise_tool raise = loam_raise_tool_defaults();
    raise.amount = 1e6;
    loam_error error;
    require(!loam_apply_raise(world, land, loam_rectangle(0, -9, 9, 9), &raise, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "over 4096 voxels tall");
    require(facts_of(world, land).hash == before);
    raise.amount = 500;
    assert_done(loam_apply_raise(world, land, loam_rectangle(0, -9, 9, 9), &raise, &error), &error);
    require(facts_of(world, land).holes > 0);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tunnel_through_a_hill_is_one_undo_step_and_open_to_rays_and_walkers),
        cmocka_unit_test(the_rim_has_no_gap_step_or_change_of_material),
        cmocka_unit_test(later_height_edits_keep_the_two_joined_and_open_or_close_mouths),
        cmocka_unit_test(a_cave_of_four_metres_works_in_a_survey_of_thirty),
        cmocka_unit_test(caves_follow_their_heightfield_and_filling_them_gives_it_back),
        cmocka_unit_test(caves_are_saved_and_come_and_go_with_deltas),
        cmocka_unit_test(no_tree_stands_over_a_mouth_and_a_torus_is_refused),
        cmocka_unit_test(a_cliff_may_cross_a_mouth_unless_it_is_kilometres_tall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
