// Queries of voxel terrain, compared with brute force over its meshes.
#include "base/maths/maths.h"
#include "base/maths/nearest.h"
#include "support/volumes.h"

typedef struct dug_volume {
    loam_world *world;
    loam_terrain land;
    soup mesh; ///< Local.
} dug_volume;

static dug_volume open_dug_volume(void)
{
    dug_volume made = {.world = loam_world_create(NULL, NULL)};
    made.land = noisy_ball(made.world, 40, 8);
    use_tool(made.world, made.land, "dig", loam_cuboid((loam_vec3){-30, -3, -2.5}, (loam_vec3){30, 3, 2.5}), NULL);
    use_tool(made.world, made.land, "build", loam_ball((loam_vec3){14, 14, 14}, 8), NULL);
    made.mesh = soup_round(made.world, made.land, (loam_vec3){0, 0, 0}, 100);
    return made;
}

static void close_dug_volume(dug_volume *made)
{
    soup_free(&made->mesh);
    loam_world_destroy(made->world);
}

TEST(rays_hit_the_full_detail_mesh_of_a_tilted_terrain)
{
    dug_volume made = open_dug_volume();
    loam_properties properties = loam_properties_defaults();
    properties.position = (loam_vec3){1e6, -50, 3};
    properties.rotation = (loam_vec3){20, 130, -45};
    require(loam_terrain_set_properties(made.world, made.land, &properties, NULL));
    const loam_transform frame = facts_of(made.world, made.land).transform;
    uint64_t seed = 1;
    int32_t hits = 0;
    for (int32_t i = 0; i < 1000; i++) {
        const loam_vec3 from = random_point(&seed, i % 2 ? 40 : 15), to = random_point(&seed, 18);
        const loam_vec3 origin = loam_to_world(&frame, from), way = vec3_subtract(loam_to_world(&frame, to), origin);
        const double expected = soup_cast(&made.mesh, from, vec3_normalise(vec3_subtract(to, from)));
        const loam_hit hit = loam_cast_ray(made.world, LOAM_WHOLE_WORLD, (loam_ray){origin, way, INFINITY});
        assert_int_equal(hit.status, isfinite(expected) ? LOAM_EXACT : LOAM_NO_GROUND);
        require(loam_can_see(made.world, made.land, origin, vec3_add(origin, way)) == (expected > vec3_length(way)));
        if (hit.status == LOAM_EXACT) {
            hits++;
            assert_near(hit.distance, expected, 1e-6);
            // The normal points into the air, and the density changes sign on the triangle.
            require(loam_density_at(made.world, made.land, vec3_add(hit.point, vec3_scale(hit.normal, 1e-5))) >= 0);
            require(loam_density_at(made.world, made.land, vec3_subtract(hit.point, vec3_scale(hit.normal, 1e-5))) < 0);
            assert_near(loam_density_at(made.world, made.land, hit.point), 0, 1e-4);
        }
    }
    require(hits > 600);
    close_dug_volume(&made);
}

TEST(the_height_is_the_highest_hit_even_on_samples_and_chunk_borders)
{
    dug_volume made = open_dug_volume();
    for (int32_t i = 0; i < 33 * 33; i++) {
        const int32_t row = i / 33;
        const double x = (i % 33 - 16) / 2.0, z = (row - 16) / 2.0;
        const loam_ground ground = loam_ground_at(made.world, made.land, x, z);
        assert_int_equal(ground.status, LOAM_EXACT);
        assert_near(ground.point.y,
                    30 - soup_cast(&made.mesh, (loam_vec3){x + 1e-9, 30, z + 2e-9}, (loam_vec3){0, -1, 0}), 1e-4);
        assert_near(vec3_length(ground.normal), 1, 1e-9);
    }
    require(isnan(loam_height_at(made.world, made.land, -19.5, 19.5)) &&
            isnan(loam_height_at(made.world, made.land, 500, 0)));
    close_dug_volume(&made);
}

static double gap_to(const soup *all, loam_segment axis)
{
    double least = INFINITY;
    for (size_t i = 0; i < all->count; i++) {
        least = fmin(least, lm_nearest_to_triangle(axis, all->triangles[i]).square);
    }
    return sqrt(least);
}

TEST(a_sweep_stops_where_it_first_touches_the_mesh)
{
    dug_volume made = open_dug_volume();
    uint64_t seed = 2;
    for (int32_t i = 0; i < 25; i++) {
        const loam_vec3 from = vec3_scale(random_direction(&seed), 45), up = {0, 1, 0};
        const loam_vec3 motion = vec3_subtract(vec3_add(random_point(&seed, 2), (loam_vec3){0, -7, 0}), from);
        const loam_contact contact =
            loam_sweep_capsule(made.world, made.land, (loam_capsule){from, vec3_add(from, up), 0.4}, motion);
        assert_int_equal(contact.status, LOAM_EXACT);
        for (int32_t back = 0; back < 4; back++) {
            const loam_vec3 at = vec3_add(from, vec3_scale(motion, contact.fraction * (1 - 0.02 * back)));
            const double gap = gap_to(&made.mesh, (loam_segment){at, vec3_add(at, up)});
            require(back > 0 ? gap > 0.4 : fabs(gap - 0.4) < 1e-5);
        }
    }
    assert_int_equal(loam_sweep_sphere(made.world, made.land, (loam_vec3){-30, 0, 0}, 2, (loam_vec3){60, 0, 0}).status,
                     LOAM_NO_GROUND);
    close_dug_volume(&made);
}

TEST(rays_end_in_an_endless_volume_whatever_their_direction)
{
    static const loam_vec3 directions[] = {{0, 1, 0}, {-0.0, -1, 0}, {1e-30, -1, 0}, {1, 0, 0}, {1, 1e-30, -1}};
    loam_world *world = loam_world_create(NULL, NULL);
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.endless = true;
    const loam_terrain land = loam_voxel_create(world, &desc, NULL);
    for (int32_t i = 0; i < 5; i++) {
        const loam_hit hit = loam_cast_ray(world, land, (loam_ray){{1e7, 500, -3e7}, directions[i], INFINITY});
        assert_int_equal(hit.status, directions[i].y < 0 ? LOAM_EXACT : LOAM_NO_GROUND);
        require(directions[i].y >= 0 || fabs(hit.point.y - loam_height_at(world, land, 1e7, -3e7)) < 1e-6);
    }
    assert_int_equal(loam_cast_ray(world, land, (loam_ray){{0, -90000, 0}, {1, 0.1, 0}, INFINITY}).status, LOAM_EXACT);
    loam_world_destroy(world);
}

TEST(calls_for_one_kind_refuse_the_other)
{
    dug_volume made = open_dug_volume();
    loam_error error;
    float values[8];
    const loam_window window = {0, 0, 2, 2};
    require(!loam_read_heights(made.world, made.land, window, values, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "needs a heightfield");
    require(!loam_write_heights(made.world, made.land, window, (const float[4]){0}, NULL) &&
            !loam_mesh_create(made.world, made.land, NULL, NULL));
    require(!loam_read_layers(made.world, made.land, 0, window, (loam_layer_mix[4]){0}, NULL));
    require(!loam_terrain_get_extremes(made.world, made.land, NULL, NULL, NULL));
    require(loam_heightfield_resize(made.world, made.land, (loam_extent){9, 9}, (loam_vec2){1, 1}, NULL, NULL).id == 0);
    assert_int_equal(loam_ground_at_sample(made.world, made.land, 1, 1).status, LOAM_FAILED);
    require(!loam_apply_raise(made.world, made.land, loam_whole(), NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "does not work on a voxel terrain");
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){9, 9};
    const loam_terrain flat = loam_heightfield_create(made.world, &desc, NULL);
    require(flat.id && !loam_read_densities(made.world, flat, 0, (loam_block){0, 0, 0, 2, 2, 2}, values, NULL));
    require(!loam_voxel_mesh_create(made.world, flat, (loam_chunk_key){0}, NULL, NULL) &&
            !loam_voxel_stream_create(made.world, flat, NULL, NULL));
    require(!loam_apply_dig(made.world, flat, loam_ball((loam_vec3){1, 0, 1}, 2), NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "excavate");
    close_dug_volume(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_hit_the_full_detail_mesh_of_a_tilted_terrain),
        cmocka_unit_test(the_height_is_the_highest_hit_even_on_samples_and_chunk_borders),
        cmocka_unit_test(a_sweep_stops_where_it_first_touches_the_mesh),
        cmocka_unit_test(rays_end_in_an_endless_volume_whatever_their_direction),
        cmocka_unit_test(calls_for_one_kind_refuse_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
