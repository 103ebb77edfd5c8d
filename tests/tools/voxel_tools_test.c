#include "base/maths/maths.h"
#include "support/volumes.h"

static const char *const tools[] = {"dig", "build", "smooth", "flatten", "paint", "dig", "unpaint"};

static loam_terrain plain(loam_world *world, double size, int32_t chunk_cells)
{
    const loam_density ground = loam_density_plane((loam_vec3){0, 0.5, 0}, (loam_vec3){0, 1, 0});
    return volume_of(world, &ground, size, chunk_cells);
}

static double rock_in(const loam_world *world, loam_terrain land)
{
    soup all = soup_round(world, land, (loam_vec3){0, 0, 0}, 200);
    assert_int_equal(soup_flaws(&all), 0);
    const double volume = soup_volume(&all);
    soup_free(&all);
    return volume;
}

TEST(dig_and_build_take_and_add_exactly_their_shape)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = plain(world, 64, 16);
    const double start = rock_in(world, land);
    const loam_vec3 deep = {1.3, -16, -0.4}, high = {-12.2, 15.5, 7.7};
    use_tool(world, land, "dig", loam_ball(deep, 8), NULL);
    assert_near(rock_in(world, land) - start, -2144.7, 25);
    use_tool(world, land, "build", loam_ball(high, 5.25), WORDS("shape", "cube"));
    uint64_t seed = 1;
    for (int32_t i = 0; i < 200; i++) {
        assert_near(loam_cast_ray(world, land, (loam_ray){deep, random_direction(&seed), 20}).distance, 8, 0.05);
    }
    assert_near(loam_height_at(world, land, -10, 9), 20.75, 1e-3);
    assert_near(loam_cast_ray(world, land, (loam_ray){high, {1, 0, 0}, 20}).distance, 5.25, 1e-3);
    use_tool(world, land, "dig", loam_brush(20, 20, 4), NULL);
    assert_near(loam_height_at(world, land, 20, 20), -3.5, 1e-3);
    loam_world_destroy(world);
}

TEST(light_dabs_dig_part_of_the_way_and_falloff_spares_the_rim)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = plain(world, 64, 16);
    double height = 0.5;
    for (int32_t i = 0; i < 8; i++) {
        use_tool(world, land, "dig", loam_ball((loam_vec3){0, 0.5, 0}, 6), WORDS("strength", "0.2"));
        const double now = loam_height_at(world, land, 0, 0);
        require(now < height && now > -5.5);
        height = now;
    }
    require(height < -4);
    use_tool(world, land, "dig", loam_ball((loam_vec3){20, 0.5, 0}, 6), WORDS("falloff", "1"));
    require(loam_height_at(world, land, 20, 0) < -2 && loam_height_at(world, land, 25, 0) > 0.3);
    loam_world_destroy(world);
}

TEST(smoothing_keeps_a_plane_and_rounds_a_corner_and_flattening_levels)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = plain(world, 0, 16);
    use_tool(world, land, "smooth", loam_ball((loam_vec3){0, 0, 0}, 9), WORDS("strength", "1", "reach", "2"));
    assert_near(loam_height_at(world, land, 1, 2), 0.5, 1e-3);
    use_tool(world, land, "build", loam_cuboid((loam_vec3){30, -2, 30}, (loam_vec3){40, 8, 40}), NULL);
    const loam_ray at_corner = {{45, 13, 45}, {-1, -1, -1}, 20};
    const double sharp = loam_cast_ray(world, land, at_corner).distance;
    use_tool(world, land, "smooth", loam_ball((loam_vec3){40, 8, 40}, 8), WORDS("strength", "1", "reach", "3"));
    require(loam_cast_ray(world, land, at_corner).distance > sharp + 0.3);
    use_tool(world, land, "flatten", loam_cuboid((loam_vec3){25, -5, 25}, (loam_vec3){45, 15, 45}),
             WORDS("height", "3.25"));
    assert_near(loam_height_at(world, land, 35, 35), 3.25, 1e-3);
    assert_near(loam_height_at(world, land, 27, 43), 3.25, 1e-3);
    loam_world_destroy(world);
}

// One chunk of 32 is a plain array, so its tools have no border to get wrong.
TEST(five_hundred_dabs_round_a_chunk_corner_equal_those_in_one_chunk)
{
    static float densities[2][33 * 33 * 33];
    for (int32_t twin = 0; twin < 2; twin++) {
        loam_world *world = loam_world_create(NULL, NULL);
        const loam_terrain land = plain(world, 32, twin ? 32 : 8);
        uint64_t seed = 2;
        for (int32_t i = 0; i < 500; i++) {
            const loam_vec3 centre = random_point(&seed, i % 10 ? 5 : 15);
            use_tool(world, land, tools[i % 7], loam_ball(centre, random_between(&seed, 1, 5)),
                     i % 3 ? WORDS("strength", "0.6") : NULL);
        }
        require(loam_read_densities(world, land, 0, (loam_block){0, 0, 0, 33, 33, 33}, densities[twin], NULL));
        require(rock_in(world, land) > 0);
        loam_world_destroy(world);
    }
    assert_memory_equal(densities[0], densities[1], sizeof densities[0]);
}

static uint64_t hash_of_levels(const loam_world *world, loam_terrain land)
{
    static float fine[33 * 33 * 33], coarse[33 * 33 * 33];
    uint64_t hash = 0;
    for (int32_t level = 0; level < LOAM_VOXEL_LEVELS; level++) {
        memcpy(fine, coarse, sizeof fine);
        require(loam_read_densities(world, land, level, (loam_block){-16, -16, -16, 33, 33, 33}, coarse, NULL));
        for (int32_t i = 0; i < 17 * 17 * 17; i++) {
            const int32_t place = (i / 289 * 33 + i / 17 % 17) * 33 + i % 17;
            const float value = coarse[place + 8 * (33 * 33 + 33 + 1)];
            require(level == 0 || value == fine[2 * place]);
            hash = hash * 31 + float_bits(value);
        }
    }
    return hash;
}

TEST(edits_show_at_every_level_through_undo_eviction_and_reopening)
{
    loam_world_desc host = loam_world_defaults();
    host.memory_budget = 200 << 10;
    loam_world *world = loam_world_create(&host, NULL);
    const loam_terrain land = plain(world, 0, 16);
    const test_path path = scratch_path("pits.loam");
    uint64_t seed = 3, hashes[31], levels[31];
    for (int32_t i = 0; i <= 30; i++) {
        hashes[i] = facts_of(world, land).hash;
        levels[i] = i % 10 ? 0 : hash_of_levels(world, land);
        if (i < 30) {
            use_tool(world, land, tools[i % 4 ? i % 2 : 4], loam_ball(random_point(&seed, 5), 14 - i / 3.0), NULL);
        }
        require(i != 15 || loam_world_save(world, path.text, NULL));
    }
    for (int32_t i = 30; i >= 0; i--) {
        assert_int_equal(facts_of(world, land).hash, hashes[i]);
        require(i % 10 || hash_of_levels(world, land) == levels[i]);
        require(i == 0 || loam_undo(world, NULL));
    }
    while (loam_history_get_info(world).redo_steps > 0) {
        require(loam_redo(world, NULL));
    }
    require(isfinite(loam_height_at(world, land, 5000, 0)) && hash_of_levels(world, land) == levels[30]);
    require(loam_world_save(world, path.text, NULL));
    loam_world_destroy(world);
    require(loam_world_check(path.text, NULL, NULL));
    world = loam_world_open(path.text, &host, NULL);
    // An edit above the saved ones, whose coarse chunks must keep what lies in regions that are not yet open.
    use_tool(world, land, "build", loam_ball((loam_vec3){8, 40, 8}, 3), NULL);
    require(loam_undo(world, NULL));
    assert_int_equal(facts_of(world, land).hash, hashes[30]);
    assert_int_equal(hash_of_levels(world, land), levels[30]);
    loam_world_destroy(world);
}

TEST(only_edited_chunks_count_and_a_script_replays_to_the_same_bits)
{
    loam_world *world = loam_world_create(NULL, NULL), *twin = loam_world_create(NULL, NULL);
    const loam_terrain land = plain(world, 0, 16);
    plain(twin, 0, 16);
    loam_batch *batch = loam_batch_create(world, NULL), *replay = loam_batch_create(twin, NULL);
    loam_error error;
    assert_done(loam_batch_add_json(
                    batch, land, false,
                    "[{\"tool\": \"dig\", \"brush\": [8, 90, 8, 4]}, {\"tool\": \"dig\", \"brush\": [8, -8, 8, 4]},"
                    "{\"tool\": \"paint\", \"box\": [2, -9, 2, 9, -2, 9]}]",
                    &error),
                &error);
    char json[1024];
    require(loam_batch_to_json(batch, json, sizeof json) < sizeof json &&
            loam_batch_add_json(replay, land, false, json, NULL));
    require(loam_batch_apply(batch, NULL) && loam_batch_apply(replay, NULL));
    assert_int_equal(facts_of(world, land).hash, facts_of(twin, land).hash);
    loam_batch_result result;
    require(loam_batch_get_result(batch, &result, NULL, 0, NULL) && result.chunks == 1 && result.samples > 512);
    assert_int_equal(loam_chunk_list_changed(world, land, 0, NULL, 0, NULL), 1);
    require(!loam_apply_smooth(world, land, loam_whole(), NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "give a box or a brush");
    require(!loam_apply_dig(world, land, loam_ball((loam_vec3){0, 0, 0}, 1e4), NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "too large");
    loam_batch_destroy(batch);
    loam_batch_destroy(replay);
    loam_world_destroy(world);
    loam_world_destroy(twin);
}

static double height_from(const loam_world *world, loam_terrain land, double x, double z)
{
    const loam_hit hit = loam_cast_ray(world, land, (loam_ray){{x, 90, z}, {0, -1, 0}, 200});
    return hit.status == LOAM_EXACT ? hit.point.y : NAN;
}

TEST(boxes_with_faces_on_the_lattice_are_whole_and_join)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_density west = loam_density_box((loam_vec3){-4, 0, 0}, (loam_vec3){8, 8, 8});
    const loam_density east = loam_density_box((loam_vec3){4, 0, 0}, (loam_vec3){8, 8, 8});
    const loam_density both = loam_density_union(&west, &east, 0);
    const loam_terrain land = volume_of(world, &both, 64, 16);
    assert_near(height_from(world, land, 0, 0), 4, 0.05);
    use_tool(world, land, "build", loam_cuboid((loam_vec3){-4, 20, -4}, (loam_vec3){0, 21, 4}), NULL);
    use_tool(world, land, "build", loam_cuboid((loam_vec3){0, 20, -4}, (loam_vec3){4, 21, 4}), NULL);
    assert_near(height_from(world, land, 0, 0), 21, 0.05);
    loam_world_destroy(world);
}

TEST(a_built_ball_keeps_its_size_at_a_coarse_level)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = plain(world, 0, 16);
    const loam_vec3 centre = {61, 61, 61};
    use_tool(world, land, "build", loam_ball(centre, 20), NULL);
    loam_mesh *mesh = loam_voxel_mesh_create(world, land, (loam_chunk_key){0, 0, 0, 3}, NULL, NULL);
    int32_t on_ball = 0;
    for (const float *at = mesh->positions; at < mesh->positions + 3 * (size_t)mesh->vertex_count; at += 3) {
        if (at[1] > 20) {
            assert_near(vec3_length(vec3_subtract((loam_vec3){at[0], at[1], at[2]}, centre)), 20, 0.5);
            on_ball++;
        }
    }
    require(on_ball > 50);
    loam_mesh_destroy(mesh);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dig_and_build_take_and_add_exactly_their_shape),
        cmocka_unit_test(light_dabs_dig_part_of_the_way_and_falloff_spares_the_rim),
        cmocka_unit_test(smoothing_keeps_a_plane_and_rounds_a_corner_and_flattening_levels),
        cmocka_unit_test(five_hundred_dabs_round_a_chunk_corner_equal_those_in_one_chunk),
        cmocka_unit_test(edits_show_at_every_level_through_undo_eviction_and_reopening),
        cmocka_unit_test(only_edited_chunks_count_and_a_script_replays_to_the_same_bits),
        cmocka_unit_test(boxes_with_faces_on_the_lattice_are_whole_and_join),
        cmocka_unit_test(a_built_ball_keeps_its_size_at_a_coarse_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
