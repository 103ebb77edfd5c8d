// loam_march_cubes on grids of densities: watertight meshes, normals, flat shading and bad input.
#include "base/maths/maths.h"
#include "support/volumes.h"

static soup march(const float *densities, int32_t width, int32_t height, int32_t depth,
                  const loam_voxel_mesh_desc *desc)
{
    loam_error error;
    loam_mesh *mesh =
        loam_march_cubes(NULL, (loam_density_grid){densities, width, height, depth, {1, 1, 1}, 0}, desc, &error);
    assert_done(mesh, &error);
    soup all = {0};
    soup_add_mesh(&all, mesh);
    loam_mesh_destroy(mesh);
    return all;
}

TEST(random_grids_close_and_face_outwards_with_one_vertex_to_a_crossing)
{
    static const int32_t widths[] = {3, 9, 63, 64, 65, 66, 128, 131};
    static const float values[] = {0, -0.0f, 1, -1, -1e-30f, 0.3f, -7, NAN, INFINITY, -INFINITY};
    static float densities[131 * 6 * 7];
    uint64_t seed = 3;
    for (int32_t round = 0; round < 24; round++) {
        const int32_t width = widths[round % 8], plan = width * 7;
        uint32_t crossings = 0;
        for (int32_t i = 0; i < plan * 6; i++) {
            const bool is_inside = i % width % (width - 1) && i / width % 7 % 6 && i / plan % 5;
            densities[i] = !is_inside  ? 1
                           : round < 8 ? values[random_int(&seed, 0, 9)]
                                       : (float)random_between(&seed, -1, 1);
        }
        for (int32_t i = plan; i < plan * 6; i++) {
            const bool is_rock = densities[i] < 0;
            crossings += (uint32_t)(is_rock != (densities[i - 1] < 0)) + (is_rock != (densities[i - width] < 0)) +
                         (is_rock != (densities[i - plan] < 0));
        }
        loam_mesh *mesh = loam_march_cubes(NULL, (loam_density_grid){densities, width, 6, 7, {1, 1, 1}, 0}, NULL, NULL);
        require(mesh);
        assert_int_equal(mesh->vertex_count, crossings);
        soup all = {0};
        soup_add_mesh(&all, mesh);
        assert_int_equal(soup_flaws(&all), 0);
        require(soup_volume(&all) > 0);
        soup_free(&all);
        loam_mesh_destroy(mesh);
    }
}

enum {
    SIDE = 25
};

static const float *ball(void)
{
    static float densities[SIDE * SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE * SIDE; i++) {
        const int32_t x = i % SIDE, y = i / SIDE / SIDE, z = i / SIDE % SIDE;
        densities[i] = (float)vec3_length((loam_vec3){x - 12, y - 12, z - 12});
    }
    return densities;
}

TEST(a_stretched_ball_has_its_true_volume_and_normals)
{
    const loam_vec3 step = {1, 0.5, 2};
    loam_mesh *mesh = loam_march_cubes(NULL, (loam_density_grid){ball(), SIDE, SIDE, SIDE, step, 10}, NULL, NULL);
    require(mesh);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *at = mesh->positions + 3 * i, *normal = mesh->normals + 3 * i;
        const loam_vec3 true_normal = vec3_normalise((loam_vec3){at[0] - 12, (at[1] - 6) * 4, (at[2] - 24) / 4});
        require(vec3_dot(true_normal, (loam_vec3){normal[0], normal[1], normal[2]}) > 0.9999);
    }
    assert_near(mesh->centre.z, 24, 1e-6);
    assert_near(mesh->size.y, 10, 2e-3);
    soup all = {0};
    soup_add_mesh(&all, mesh);
    assert_int_equal(soup_flaws(&all), 0);
    assert_near(soup_volume(&all), 4188.8, 30);
    soup_free(&all);
    loam_mesh_destroy(mesh);
}

TEST(a_flat_mesh_has_the_same_triangles_with_their_own_normals_and_uvs)
{
    float densities[4 * 4 * 4];
    for (int32_t i = 0; i < 64; i++) {
        densities[i] = (float)(i >> 4) - 1.2f - 0.1f * (float)((i & 3) * (i >> 2 & 3));
    }
    loam_voxel_mesh_desc desc = loam_voxel_mesh_defaults();
    desc.flat = desc.uvs = true;
    soup smooth = march(densities, 4, 4, 4, NULL), flat = march(densities, 4, 4, 4, &desc);
    require(smooth.count >= 18 && soup_hash(&smooth) == soup_hash(&flat));
    loam_mesh *mesh = loam_march_cubes(NULL, (loam_density_grid){densities, 4, 4, 4, {1, 1, 1}, 0}, &desc, NULL);
    require(mesh && !mesh->indices);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const loam_vec3 *at = flat.triangles[i / 3];
        const loam_vec3 normal = {mesh->normals[3 * i], mesh->normals[3 * i + 1], mesh->normals[3 * i + 2]};
        assert_near(vec3_dot(normal, vec3_subtract(at[(i + 1) % 3], at[i % 3])), 0, 1e-6);
        require(normal.y > 0.8 && mesh->uvs[2 * i] == at[i % 3].x && mesh->uvs[2 * i + 1] == at[i % 3].z);
    }
    loam_mesh_destroy(mesh);
    soup_free(&smooth);
    soup_free(&flat);
}

TEST(bad_grids_are_refused)
{
    loam_error error;
    assert_null(loam_march_cubes(NULL, (loam_density_grid){ball(), 1, 5, 5, {1, 1, 1}, 0}, NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "1 x 5 x 5");
    assert_null(loam_march_cubes(NULL, (loam_density_grid){ball(), 5, 5, 5, {1, 0, 1}, 0}, NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "step");
    assert_null(loam_march_cubes(NULL, (loam_density_grid){NULL, 5, 5, 5, {1, 1, 1}, 0}, NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "densities");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_grids_close_and_face_outwards_with_one_vertex_to_a_crossing),
        cmocka_unit_test(a_stretched_ball_has_its_true_volume_and_normals),
        cmocka_unit_test(a_flat_mesh_has_the_same_triangles_with_their_own_normals_and_uvs),
        cmocka_unit_test(bad_grids_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
