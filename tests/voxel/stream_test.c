// Voxel streams: LOD meshes that have no cracks and that follow viewers and edits.
#include "base/maths/maths.h"
#include "support/volumes.h"

#include <stdatomic.h>

static loam_voxel_stream *stream_of(const loam_world *world, loam_terrain land, double finest, int32_t builds)
{
    loam_voxel_mesh_desc mesh = loam_voxel_mesh_defaults();
    mesh.layers = true;
    loam_voxel_stream_desc desc = loam_voxel_stream_defaults();
    desc.distances[0] = finest;
    desc.load_radius = 4000;
    desc.builds = builds;
    desc.seconds = 0;
    desc.mesh = &mesh;
    loam_error error;
    loam_voxel_stream *stream = loam_voxel_stream_create(world, land, &desc, &error);
    assert_done(stream, &error);
    return stream;
}

static void require_closed(const loam_voxel_stream *stream)
{
    soup all = {0};
    soup_add_view(&all, stream);
    assert_int_equal(soup_flaws(&all), 0);
    require(soup_volume(&all) > 0);
    soup_free(&all);
}

static uint32_t levels_in(const loam_voxel_stream *stream)
{
    const loam_voxel_pieces view = loam_voxel_stream_get_pieces(stream);
    uint32_t levels = 0;
    for (int32_t i = 0; i < view.count; i++) {
        levels |= 1u << view.pieces[i].key.level;
    }
    return levels;
}

// A hash of all that is drawn: positions, normals and layers.
static uint64_t hash_of_view(const loam_voxel_stream *stream)
{
    const loam_voxel_pieces view = loam_voxel_stream_get_pieces(stream);
    uint64_t sum = 0;
    for (int32_t i = 0; i < view.count; i++) {
        const loam_mesh *mesh = view.pieces[i].mesh;
        uint64_t hash = 0;
        for (size_t j = 0; j < 3 * (size_t)mesh->vertex_count; j++) {
            hash = hash * 1000003 + float_bits(mesh->positions[j]) + 7 * (uint64_t)float_bits(mesh->normals[j]) +
                   mesh->layers[j / 3].ids[0] + 32u * mesh->layers[j / 3].weights[0];
        }
        sum += hash;
    }
    return sum;
}

TEST(a_noisy_ball_is_closed_from_200_viewpoints)
{
    loam_world *world = loam_world_create(NULL, NULL);
    loam_voxel_stream *stream = stream_of(world, noisy_ball(world, 90, 8), 3, 0);
    uint64_t seed = 1;
    uint32_t levels = 0;
    for (int32_t i = 0; i < 200; i++) {
        const loam_vec3 eyes[] = {vec3_scale(random_direction(&seed), random_between(&seed, 20, i % 4 ? 45 : 300)),
                                  random_point(&seed, 60)};
        require(loam_voxel_stream_finish(stream, eyes, 1 + (i % 10 == 0), NULL));
        require_closed(stream);
        levels |= levels_in(stream);
    }
    assert_int_equal(levels, 31);
    loam_voxel_stream_destroy(stream);
    loam_world_destroy(world);
}

static double static_noise(void *context, double x, double y, double z)
{
    (void)context;
    uint64_t seed = (uint64_t)(int64_t)(x * 73856093 + y * 19349663 + z * 83492791);
    return random_int(&seed, -2, 2);
}

// White noise gives every case of transition cell, and many densities of exactly 0.
TEST(pure_noise_is_closed_wherever_levels_meet)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_density noise = loam_density_from((loam_function){.density = static_noise});
    loam_voxel_stream *stream = stream_of(world, volume_of(world, &noise, 52, 8), 1, 0);
    uint64_t seed = 2;
    for (int32_t i = 0; i < 6; i++) {
        const loam_vec3 eyes[] = {random_point(&seed, 26), random_point(&seed, 26)};
        require(loam_voxel_stream_finish(stream, eyes, 1 + i % 2, NULL));
        require_closed(stream);
    }
    loam_voxel_stream_destroy(stream);
    loam_world_destroy(world);
}

TEST(six_levels_show_at_once_on_a_plane_at_zero_and_a_ball_on_a_sample)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_density plane = loam_density_plane((loam_vec3){0, 0, 0}, (loam_vec3){0, 1, 0});
    const loam_density ball = loam_density_sphere((loam_vec3){-500, 8, -500}, 5);
    const loam_density both = loam_density_union(&plane, &ball, 0);
    loam_voxel_stream *stream = stream_of(world, volume_of(world, &both, 1024, 8), 12, 0);
    require(loam_voxel_stream_finish(stream, &(loam_vec3){-500, 2, -500}, 1, NULL));
    require_closed(stream);
    assert_int_equal(levels_in(stream) & 63, 63);
    loam_voxel_stream_destroy(stream);
    loam_world_destroy(world);
}

TEST(flying_and_digging_with_one_build_a_frame_shows_a_closed_set_on_every_frame)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = noisy_ball(world, 64, 8);
    loam_voxel_stream *stream = stream_of(world, land, 6, 1);
    loam_vec3 eye = {0, 0, 0};
    uint64_t last = 0;
    int32_t swaps = 0;
    for (int32_t frame = 0; frame < 3000 || !loam_voxel_stream_get_pieces(stream).is_settled; frame++) {
        const double angle = MIN(frame, 3000) * (50.0 / 60) / 26;
        eye = (loam_vec3){26 * cos(angle), 9 * sin(angle / 3), 26 * sin(angle)};
        if (frame % 170 == 100 && frame < 3000) {
            use_tool(world, land, frame % 340 == 100 ? "dig" : "build", loam_ball(vec3_scale(eye, 0.85), 4), NULL);
        }
        const uint64_t builds = loam_voxel_stream_get_pieces(stream).builds;
        require(loam_voxel_stream_update(stream, &eye, 1, NULL) && frame < 6000);
        const loam_voxel_pieces view = loam_voxel_stream_get_pieces(stream);
        require(view.builds <= builds + 1 && (view.count > 0 || last == 0));
        if (view.count > 0 && view.pieces[view.count - 1].id != last) {
            last = view.pieces[view.count - 1].id;
            swaps++;
            require_closed(stream);
        }
    }
    require(swaps > 25);
    loam_voxel_stream_destroy(stream);
    loam_world_destroy(world);
}

TEST(after_any_edits_and_undos_a_stream_shows_what_a_new_one_would)
{
    static const char *const tools[] = {"dig", "build", "smooth", "flatten", "paint"};
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = noisy_ball(world, 64, 8);
    const loam_vec3 eye = {0, 24, 0};
    loam_voxel_stream *stream = stream_of(world, land, 10, 0);
    uint64_t seed = 4;
    for (int32_t i = 0; i < 60; i++) {
        const loam_vec3 place = vec3_scale(vec3_normalise(vec3_add(eye, random_point(&seed, 25))), 22);
        if (i % 7 == 6) {
            require(loam_undo(world, NULL));
        } else {
            use_tool(world, land, tools[i % 5], loam_ball(place, random_between(&seed, 1, 5)), NULL);
        }
        loam_voxel_stream *fresh = stream_of(world, land, 10, 0);
        require(loam_voxel_stream_update(stream, &eye, 1, NULL) && loam_voxel_stream_finish(fresh, &eye, 1, NULL));
        require(loam_voxel_stream_get_pieces(stream).is_settled);
        assert_int_equal(hash_of_view(stream), hash_of_view(fresh));
        loam_voxel_stream_destroy(fresh);
    }
    require_closed(stream);
    loam_voxel_stream_destroy(stream);
    loam_world_destroy(world);
}

TEST(chunks_dug_where_they_meet_equal_the_volume_marched_in_one_piece)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = noisy_ball(world, 64, 16);
    use_tool(world, land, "dig", loam_ball((loam_vec3){0, 16, 0}, 7), NULL);
    use_tool(world, land, "dig", loam_ball((loam_vec3){16, 0, 0}, 1), WORDS("shape", "cube"));
    static float densities[65 * 65 * 65];
    require(loam_read_densities(world, land, 0, (loam_block){0, 0, 0, 65, 65, 65}, densities, NULL));
    loam_mesh *whole = loam_march_cubes(NULL, (loam_density_grid){densities, 65, 65, 65, {1, 1, 1}, 0}, NULL, NULL);
    require(whole);
    whole->origin = (loam_vec3){-32, -32, -32};
    soup one = {0}, chunked = {0};
    soup_add_mesh(&one, whole);
    double normals = 0;
    for (int32_t i = 0; i < 64; i++) {
        loam_mesh *part =
            loam_voxel_mesh_create(world, land, (loam_chunk_key){i & 3, i >> 2 & 3, i >> 4, 0}, NULL, NULL);
        require(part);
        soup_add_mesh(&chunked, part);
        for (size_t j = 0; j < 3 * (size_t)part->triangle_count; j++) {
            normals += part->normals[3 * part->indices[j] + j % 3];
        }
        loam_mesh_destroy(part);
    }
    for (size_t j = 0; j < 3 * (size_t)whole->triangle_count; j++) {
        normals -= whole->normals[3 * whole->indices[j] + j % 3];
    }
    assert_int_equal(soup_hash(&chunked), soup_hash(&one));
    assert_near(normals, 0, 1e-6);
    soup_free(&one);
    soup_free(&chunked);
    loam_mesh_destroy(whole);
    loam_world_destroy(world);
}

static void *count_allocation(void *context, size_t size)
{
    ++*(_Atomic int32_t *)context;
    return malloc(size);
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

TEST(steady_flight_allocates_next_to_nothing_and_drops_what_is_left_behind)
{
    _Atomic int32_t allocations = 0;
    loam_world_desc host = loam_world_defaults();
    host.allocator = (loam_allocator){.allocate = count_allocation, .release = release, .context = &allocations};
    loam_world *world = loam_world_create(&host, NULL);
    const loam_density hills = loam_density_ground(1, 50, 0, 10);
    loam_voxel_stream_desc desc = loam_voxel_stream_defaults();
    desc.distances[0] = 24;
    desc.load_radius = 80;
    desc.seconds = 0;
    loam_voxel_stream *stream = loam_voxel_stream_create(world, volume_of(world, &hills, 0, 16), &desc, NULL);
    uint64_t builds = 0;
    for (int32_t frame = 0; frame < 800; frame++) {
        allocations = frame == 400 ? 0 : allocations;
        builds = frame == 400 ? loam_voxel_stream_get_pieces(stream).builds : builds;
        require(loam_voxel_stream_update(stream, &(loam_vec3){2.0 * frame, 5, 0}, 1, NULL));
    }
    const loam_voxel_pieces view = loam_voxel_stream_get_pieces(stream);
    require(view.builds - builds > 1000 && (uint64_t)allocations < (view.builds - builds) / 30);
    for (int32_t i = 0; i < view.count; i++) {
        require(view.pieces[i].mesh->origin.x + (16 << view.pieces[i].key.level) > 1598 - 104);
    }
    loam_voxel_stream_destroy(stream);
    loam_world_destroy(world);
}

static bool stripes(void *context, loam_vec3 point, loam_vec3 normal, float weights[LOAM_MAX_LAYERS])
{
    (void)context;
    weights[9] = 2;
    weights[20] = weights[LOAM_LAYER_SNOW] = 1;
    return point.y > 100 && normal.y > 0;
}

TEST(layers_come_from_paint_then_the_callers_function_then_the_rules)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_density plane = loam_density_plane((loam_vec3){0, -4.5, 0}, (loam_vec3){0, 1, 0});
    const loam_terrain land = volume_of(world, &plane, 32, 32);
    use_tool(world, land, "dig", loam_ball((loam_vec3){-8, -5, -8}, 6), NULL);
    use_tool(world, land, "paint", loam_rectangle(4, 4, 12, 12), WORDS("layer", "mud"));
    assert_int_equal(loam_layer_at(world, land, 8, 8), LOAM_LAYER_MUD);
    assert_int_not_equal(loam_layer_at(world, land, 8, -8), LOAM_LAYER_SAND);
    const loam_layers pit = loam_layers_at(world, land, -8, -8);
    assert_near(pit.weights[LOAM_LAYER_DIRT] + pit.weights[LOAM_LAYER_GRAVEL] + pit.weights[LOAM_LAYER_ROCK], 1, 1e-6);
    require(loam_terrain_move(world, land, (loam_vec3){0, 106, 0}, NULL));
    loam_voxel_mesh_desc desc = loam_voxel_mesh_defaults();
    desc.layers = true;
    desc.layer_function = stripes;
    loam_mesh *mesh = loam_voxel_mesh_create(world, land, (loam_chunk_key){0}, &desc, NULL);
    require(mesh);
    int32_t painted = 0, own = 0, deep = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const loam_layer_mix mix = mesh->layers[i];
        const double y = mesh->origin.y + mesh->positions[3 * i + 1];
        require(mix.weights[0] + mix.weights[1] + mix.weights[2] + mix.weights[3] == 255 &&
                (mix.ids[0] != 9 || y > -6));
        painted += mix.ids[0] == LOAM_LAYER_MUD;
        own += mix.ids[0] == 9 && mix.weights[1] == 63 && mix.weights[2] == 63;
        deep += mesh->depths[i] > 5;
        require(mesh->depths[i] < 0.01 || fabs(mesh->depths[i] - (-4.5 - y)) < 1);
    }
    require(painted == 81 && own > 600 && deep > 20);
    loam_mesh_destroy(mesh);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_noisy_ball_is_closed_from_200_viewpoints),
        cmocka_unit_test(pure_noise_is_closed_wherever_levels_meet),
        cmocka_unit_test(six_levels_show_at_once_on_a_plane_at_zero_and_a_ball_on_a_sample),
        cmocka_unit_test(flying_and_digging_with_one_build_a_frame_shows_a_closed_set_on_every_frame),
        cmocka_unit_test(after_any_edits_and_undos_a_stream_shows_what_a_new_one_would),
        cmocka_unit_test(chunks_dug_where_they_meet_equal_the_volume_marched_in_one_piece),
        cmocka_unit_test(steady_flight_allocates_next_to_nothing_and_drops_what_is_left_behind),
        cmocka_unit_test(layers_come_from_paint_then_the_callers_function_then_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
