// Meshes of heightfields, full and simplified, against the surface that height queries give.
#include <loam/mesh.h>

#include "base/maths/maths.h"
#include "base/memory.h"
#include "support/plain.h"

static loam_mesh *make_mesh(const loam_world *world, loam_terrain terrain, const loam_mesh_desc *desc)
{
    loam_error error;
    loam_mesh *mesh = loam_mesh_create(world, terrain, desc, &error);
    assert_done(mesh, &error);
    return mesh;
}

static loam_vec3 vector_at(const float *vectors, size_t index)
{
    return (loam_vec3){vectors[3 * index], vectors[3 * index + 1], vectors[3 * index + 2]};
}

static loam_vec3 corner_of(const loam_mesh *mesh, size_t corner)
{
    return vector_at(mesh->positions, mesh->indices ? mesh->indices[corner] : corner);
}

// A triangle's normal, with a length of twice its area.
static loam_vec3 face_of(const loam_mesh *mesh, size_t triangle)
{
    const loam_vec3 first = corner_of(mesh, 3 * triangle);
    return vec3_cross(vec3_subtract(corner_of(mesh, 3 * triangle + 1), first),
                      vec3_subtract(corner_of(mesh, 3 * triangle + 2), first));
}

static double cells_with_ground(const plain_field *field)
{
    double count = 0;
    for (int32_t z = 0; z < field->samples.z - !field->wrap; z++) {
        for (int32_t x = 0; x < field->samples.x - !field->wrap; x++) {
            count += !isnan(*plain_at(field, x, z) + *plain_at(field, x + 1, z) + *plain_at(field, x, z + 1) +
                            *plain_at(field, x + 1, z + 1));
        }
    }
    return count;
}

// Checks that the triangles face up and cover exactly the ground. Returns their greatest distance from it, sampled
// mostly along their edges.
static double measure_mesh(const loam_world *world, loam_terrain terrain, const plain_field *field,
                           const loam_mesh *mesh, uint64_t *seed)
{
    double area = 0;
    double worst = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        assert_true(face_of(mesh, i).y > 0);
        area += face_of(mesh, i).y / 2;
        for (size_t probe = 0; probe < 30; probe++) {
            const double inward = probe % 5 == 0 ? random_between(seed, 0.01, 0.9) : 0.001;
            const double along = random_between(seed, 0.01, 0.99) * (1 - inward);
            const loam_vec3 point = vec3_add(vec3_add(vec3_scale(corner_of(mesh, 3 * i + probe % 3), inward),
                                                      vec3_scale(corner_of(mesh, 3 * i + (probe + 1) % 3), along)),
                                             vec3_scale(corner_of(mesh, 3 * i + (probe + 2) % 3), 1 - inward - along));
            const double ground = loam_height_at(world, terrain, point.x, point.z);
            require(!isnan(ground));
            worst = fmax(worst, fabs(point.y - ground));
        }
    }
    assert_near(area, cells_with_ground(field) * field->cell.x * field->cell.z, 1e-6);
    return worst;
}

// A random field whose sample positions floats can hold exactly.
static plain_field make_field(uint64_t *seed, int round)
{
    plain_field field = plain_random(seed, 90, round % 2 ? 0.01 : 0);
    field.cell = (loam_vec2){2, 0.75};
    field.corner = (loam_vec2){-30, 12};
    field.wrap = round % 4 == 2;
    return field;
}

TEST(the_full_mesh_is_the_surface_that_queries_answer)
{
    uint64_t seed = 5;
    loam_world *world = world_with_budget(0);
    for (int round = 0; round < 6; round++) {
        plain_field field = make_field(&seed, round);
        const loam_terrain terrain = plain_add(world, &field);
        loam_mesh_desc desc = loam_mesh_defaults();
        desc.indexed = round < 4;
        loam_mesh *mesh = make_mesh(world, terrain, &desc);
        assert_near(measure_mesh(world, terrain, &field, mesh, &seed), 0, 1e-9);
        const loam_vec2 size = info_of(world, terrain).size;
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            const loam_vec3 at = vector_at(mesh->positions, i);
            const loam_vec3 normal = loam_normal_at(world, terrain, at.x, at.z);
            assert_near(vec3_length(vec3_subtract(normal, vector_at(mesh->normals, i))), 0, 1e-6);
            assert_near(mesh->uvs[2 * i], (at.x + 30) / size.x, 1e-6);
            assert_near(mesh->uvs[2 * i + 1], (at.z - 12) / size.z, 1e-6);
        }
        loam_mesh_destroy(mesh);
        plain_free(&field);
    }
    loam_world_destroy(world);
}

TEST(a_simplified_mesh_keeps_its_bound_between_the_samples_too)
{
    static const double bounds[] = {0, 0.3, 1, 2.5, 8};
    uint64_t seed = 6;
    loam_world *world = world_with_budget(0);
    for (int round = 0; round < 30; round++) {
        plain_field field = make_field(&seed, round);
        const loam_terrain terrain = plain_add(world, &field);
        loam_mesh_desc desc = loam_mesh_defaults();
        desc.max_error = bounds[round % COUNT_OF(bounds)];
        loam_mesh *mesh = make_mesh(world, terrain, &desc);
        assert_near(measure_mesh(world, terrain, &field, mesh, &seed), 0, desc.max_error + 1e-8);
        loam_mesh_destroy(mesh);
        plain_free(&field);
    }
    loam_world_destroy(world);
}

TEST(a_plane_is_two_triangles_and_a_hole_in_it_costs_few_more)
{
    loam_world *world = world_with_budget(0);
    plain_field field = plain_level(300, 200);
    for (int32_t i = 0; i < 300 * 200; i++) {
        field.heights[i] = (float)(i % 300) / 4;
    }
    loam_mesh_desc desc = loam_mesh_defaults();
    desc.max_error = 0;
    loam_mesh *mesh = make_mesh(world, plain_add(world, &field), &desc);
    assert_int_equal(mesh->triangle_count, 2);
    loam_mesh_destroy(mesh);
    *plain_at(&field, 100, 50) = NAN;
    mesh = make_mesh(world, plain_add(world, &field), &desc);
    assert_int_equal(mesh->vertex_count, 4 + 8);
    loam_mesh_destroy(mesh);
    plain_free(&field);
    loam_world_destroy(world);
}

static loam_terrain add_hills(loam_world *world)
{
    plain_field field = plain_level(101, 38);
    field.cell = (loam_vec2){0.3, 0.7};
    for (int32_t i = 0; i < 101 * 38; i++) {
        field.heights[i] = (float)(9 * sin(i * 0.37));
    }
    const loam_terrain terrain = plain_add(world, &field);
    plain_free(&field);
    return terrain;
}

TEST(neighbours_share_their_edge_exactly_at_a_stride_that_does_not_divide_them)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = add_hills(world);
    loam_mesh_desc desc = loam_mesh_defaults();
    desc.stride = 7;
    desc.window = (loam_window){0, 0, 51, 38};
    loam_mesh *left = make_mesh(world, terrain, &desc);
    desc.window.x = 50;
    loam_mesh *right = make_mesh(world, terrain, &desc);
    assert_int_equal(left->vertex_count, 9 * 7);
    for (size_t row = 0; row < 7; row++) {
        assert_memory_equal(&left->positions[3 * (9 * row + 8)], &right->positions[3 * 9 * row], 3 * sizeof(float));
        assert_memory_equal(&left->normals[3 * (9 * row + 8)], &right->normals[3 * 9 * row], 3 * sizeof(float));
        assert_memory_equal(&left->uvs[2 * (9 * row + 8)], &right->uvs[2 * 9 * row], 2 * sizeof(float));
    }
    loam_mesh_destroy(left);
    loam_mesh_destroy(right);

    loam_error error;
    desc.window.x = 51;
    assert_null(loam_mesh_create(world, terrain, &desc, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "inside the terrain");
    loam_world_destroy(world);
}

TEST(a_skirt_hangs_all_round_and_faces_out)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = add_hills(world);
    for (int simplified = 0; simplified < 2; simplified++) {
        loam_mesh_desc desc = loam_mesh_defaults();
        desc.skirt = 3;
        desc.stride = simplified ? 1 : 9;
        desc.max_error = simplified ? 0.01 : NAN;
        loam_mesh *mesh = make_mesh(world, terrain, &desc);
        double wall = 0;
        for (size_t i = 0; i < mesh->triangle_count; i++) {
            const loam_vec3 face = face_of(mesh, i);
            if (face.y == 0) {
                assert_true(vec3_dot(face, vec3_subtract(corner_of(mesh, 3 * i), mesh->centre)) > 0);
                wall += vec3_length(face) / 2;
            }
        }
        assert_near(wall, 3 * 2 * (100 * 0.3 + 37 * 0.7), 1e-3);
        loam_mesh_destroy(mesh);
    }
    loam_world_destroy(world);
}

TEST(a_unit_box_scales_back_to_the_same_mesh)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain terrain = add_hills(world);
    loam_mesh_desc desc = loam_mesh_defaults();
    loam_mesh *plain = make_mesh(world, terrain, &desc);
    desc.unit_box = true;
    loam_mesh *unit = make_mesh(world, terrain, &desc);
    const loam_vec3 size = unit->size;
    for (size_t i = 0; i < plain->vertex_count; i++) {
        const loam_vec3 at = vector_at(unit->positions, i);
        const loam_vec3 normal = vector_at(unit->normals, i);
        assert_true(fabs(at.x) <= 0.5 && fabs(at.y) <= 0.5 && fabs(at.z) <= 0.5);
        const loam_vec3 back = vec3_add(unit->centre, (loam_vec3){at.x * size.x, at.y * size.y, at.z * size.z});
        const loam_vec3 turned = vec3_normalise((loam_vec3){normal.x / size.x, normal.y / size.y, normal.z / size.z});
        assert_near(vec3_length(vec3_subtract(back, vector_at(plain->positions, i))), 0, 1e-5);
        assert_near(vec3_length(vec3_subtract(turned, vector_at(plain->normals, i))), 0, 1e-6);
    }
    loam_mesh_destroy(plain);
    loam_mesh_destroy(unit);
    loam_world_destroy(world);
}

TEST(the_chunk_count_divides_the_cells)
{
    static const int32_t cases[][2] = {{2, 1},  {16, 1},  {32, 2},  {48, 3},   {64, 4},
                                       {97, 1}, {100, 5}, {128, 8}, {4096, 8}, {1001, 7}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(loam_mesh_chunk_count(cases[i][0]), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_full_mesh_is_the_surface_that_queries_answer),
        cmocka_unit_test(a_simplified_mesh_keeps_its_bound_between_the_samples_too),
        cmocka_unit_test(a_plane_is_two_triangles_and_a_hole_in_it_costs_few_more),
        cmocka_unit_test(neighbours_share_their_edge_exactly_at_a_stride_that_does_not_divide_them),
        cmocka_unit_test(a_skirt_hangs_all_round_and_faces_out),
        cmocka_unit_test(a_unit_box_scales_back_to_the_same_mesh),
        cmocka_unit_test(the_chunk_count_divides_the_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
