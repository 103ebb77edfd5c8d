// Exported meshes, read back and compared with queries.
#include "formats/fixtures.h"

#include "base/maths/maths.h"
#include "base/memory.h"
#include "support/volumes.h"

#include <cJSON.h>
#include <stdio.h>

enum {
    MOST_CORNERS = 1 << 20
};

// The corners of all triangles, in the world.
static loam_vec3 corners[MOST_CORNERS];

static size_t read_obj(const char *text)
{
    static loam_vec3 vertices[MOST_CORNERS / 4];
    size_t vertex_count = 0;
    size_t count = 0;
    for (char *line = strchr(text, '\n'); line; line = strchr(line + 1, '\n')) {
        char *cursor = line + 2;
        if (strncmp(line, "\nv ", 3) == 0) {
            loam_vec3 *vertex = &vertices[vertex_count++];
            vertex->x = strtod(cursor, &cursor);
            vertex->y = strtod(cursor, &cursor);
            vertex->z = strtod(cursor, &cursor);
        }
        for (int i = 0; i < 3 && line[1] == 'f'; i++) {
            const size_t number = strtoul(cursor, &cursor, 10);
            require(number >= 1 && number <= vertex_count);
            corners[count++] = vertices[number - 1];
            cursor += strcspn(cursor, " \n");
        }
    }
    return count;
}

static const cJSON *item_of(const cJSON *json, const char *list, double index)
{
    return cJSON_GetArrayItem(cJSON_GetObjectItem(json, list), (int)index);
}

static double number_of(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static const void *data_of(const cJSON *json, const uint8_t *data, const cJSON *accessor)
{
    return data + (size_t)number_of(item_of(json, "bufferViews", number_of(accessor, "bufferView")), "byteOffset");
}

static size_t read_glb(const uint8_t *bytes)
{
    const uint32_t json_size = ((const uint32_t *)bytes)[3];
    cJSON *json = cJSON_ParseWithLength((const char *)bytes + 20, json_size);
    const uint8_t *data = bytes + 28 + json_size;
    double offset[3] = {0, 0, 0};
    for (int i = 0; i < 3 && item_of(item_of(json, "nodes", 0), "translation", i); i++) {
        offset[i] = item_of(item_of(json, "nodes", 0), "translation", i)->valuedouble;
    }
    size_t count = 0;
    for (int mesh = 0; item_of(json, "meshes", mesh); mesh++) {
        const cJSON *primitive = item_of(item_of(json, "meshes", mesh), "primitives", 0);
        const double vertices = number_of(cJSON_GetObjectItem(primitive, "attributes"), "POSITION");
        const float *positions = data_of(json, data, item_of(json, "accessors", vertices));
        const cJSON *accessor = item_of(json, "accessors", number_of(primitive, "indices"));
        const void *indices = data_of(json, data, accessor);
        const bool narrow = number_of(accessor, "componentType") == 5123;
        for (size_t i = 0, end = (size_t)number_of(accessor, "count"); i < end; i++) {
            const float *at =
                &positions[3 * (narrow ? ((const uint16_t *)indices)[i] : ((const uint32_t *)indices)[i])];
            corners[count++] = (loam_vec3){at[0] + offset[0], at[1] + offset[1], at[2] + offset[2]};
        }
    }
    cJSON_Delete(json);
    return count;
}

static size_t export_mesh(test_world *land, const char *name, const char *settings)
{
    const loam_export_report report = export_file(land, name, settings);
    require(3 * report.triangles <= MOST_CORNERS);
    const blob file = read_file(scratch_path(name).text);
    const size_t count = strstr(name, ".obj") ? read_obj((const char *)file.bytes) : read_glb(file.bytes);
    free(file.bytes);
    assert_int_equal(count, 3 * report.triangles);
    return count;
}

// Each triangle faces up and has its centre near the ground. Returns the area that they cover.
static double expect_on_ground(const test_world *land, size_t count, double tolerance)
{
    double area = 0;
    for (const loam_vec3 *corner = corners; corner < corners + count; corner += 3) {
        const loam_vec3 centre = vec3_scale(vec3_add(vec3_add(corner[0], corner[1]), corner[2]), 1.0 / 3);
        const double twice = vec3_cross(vec3_subtract(corner[1], corner[0]), vec3_subtract(corner[2], corner[0])).y;
        assert_near(centre.y, loam_height_at(land->world, land->terrain, centre.x, centre.z), tolerance);
        assert_true(twice > 0);
        area += twice / 2;
    }
    return area;
}

static const char *const names[] = {"mesh.glb", "mesh.obj"};

TEST(a_checkerboard_with_a_hole_is_the_surface_of_queries_wherever_it_lies)
{
    static float heights[140 * 140];
    for (int i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = i == 128 * 141 ? NAN : (float)((i + i / 140) % 2 * 2 - 1);
    }
    test_world *land = import_file(write_file("board.r32", heights, sizeof heights).text, "{\"cell\": 4}");
    for (int i = 0; i < 3 * COUNT_OF(names); i++) {
        loam_properties properties = loam_properties_defaults();
        properties.position = i < 2 ? (loam_vec3){0, 0, 0} : (loam_vec3){i < 4 ? -70.5 : 1e7, 12.25, 3};
        properties.rotation.y = i < 2 ? 0 : 33;
        assert_true(loam_terrain_set_properties(land->world, land->terrain, &properties, NULL));
        const size_t count = export_mesh(land, names[i % 2], "{}");
        assert_near(expect_on_ground(land, count, 0.001), 16 * (139 * 139 - 4), 0.1);
    }
    close_test_world(land);
}

TEST(a_simplified_file_covers_the_land_within_the_error)
{
    test_world *land = make_hills((loam_extent){700, 130}, (loam_vec2){2, 3});
    for (int i = 0; i < COUNT_OF(names); i++) {
        const size_t count = export_mesh(land, names[i], "{\"max_error\": 1}");
        assert_true(count < 6 * 700 * 130 / 10);
        assert_near(expect_on_ground(land, count, 1.0001), 699 * 2 * 129 * 3, 0.01);
    }
    const size_t count = export_mesh(land, "part.obj", "{\"max_error\": 0.1, \"rect\": [1, -1.5, 101, 58.5]}");
    assert_near(expect_on_ground(land, count, 0.1001), 100 * 60, 0.01);
    close_test_world(land);
}

static int compare_edges(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(loam_segment));
}

TEST(a_viewer_s_mesh_is_exact_nearby_coarse_afar_and_closed)
{
    test_world *land = make_hills((loam_extent){1101, 600}, (loam_vec2){1, 1});
    const size_t count = export_mesh(land, "view.glb", "{\"eye\": [-500, 130, 20]}");
    assert_true(count < 6 * 1100 * 600 / 2);
    assert_near(expect_on_ground(land, count, 50), 1100 * 599, 0.01);
    static loam_segment edges[MOST_CORNERS];
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        edges[i] = (loam_segment){corners[i], corners[i % 3 == 2 ? i - 2 : i + 1]};
        if (hypot(corners[i].x + 500, corners[i].z - 20) < 40) {
            assert_near(corners[i].y, loam_height_at(land->world, land->terrain, corners[i].x, corners[i].z), 0);
            near++;
        }
    }
    assert_near((double)near, 6 * PI * 40 * 40, 300);
    qsort(edges, count, sizeof edges[0], compare_edges);
    for (const loam_segment *edge = edges; edge < edges + count; edge++) {
        const bool on_border = fabs(edge->from.x + edge->to.x) == 1100 || fabs(edge->from.z + edge->to.z) == 599;
        assert_true(on_border ||
                    bsearch(&(loam_segment){edge->to, edge->from}, edges, count, sizeof *edge, compare_edges));
    }
    close_test_world(land);
}

TEST(an_obj_names_a_material_beside_it_whose_texture_is_the_colour_map)
{
    test_world *land = make_hills((loam_extent){40, 30}, (loam_vec2){2, 3});
    assert_int_equal(export_file(land, "my hills.obj", "{\"resolution\": [64, 64]}").files, 3);
    export_file(land, "map.png", "{\"map\": \"colour\", \"resolution\": [64, 64]}");
    const blob mesh = read_file(scratch_path("my hills.obj").text),
               material = read_file(scratch_path("my_hills.mtl").text);
    const blob texture = read_file(scratch_path("my_hills_colour.png").text),
               map = read_file(scratch_path("map.png").text);
    require(strstr((char *)mesh.bytes, "\nmtllib my_hills.mtl\n") && strstr((char *)mesh.bytes, "\nusemtl ground\n"));
    require(strstr((char *)material.bytes, "newmtl ground\n") &&
            strstr((char *)material.bytes, "\nmap_Kd my_hills_colour.png\n"));
    require(texture.size == map.size && memcmp(texture.bytes, map.bytes, map.size) == 0);
    free(mesh.bytes);
    free(material.bytes);
    free(texture.bytes);
    free(map.bytes);
    close_test_world(land);
}

TEST(a_csv_has_each_instance_once_with_a_quaternion_that_stands_it_up)
{
    test_world *land = make_hills((loam_extent){60, 50}, (loam_vec2){6, 6});
    loam_properties properties = loam_properties_defaults();
    properties.position = (loam_vec3){1000, 5, 0};
    properties.scatter.mode = LOAM_SCATTER_ON;
    for (loam_scatter_rule *rule = properties.scatter.rules; rule < properties.scatter.rules + 4; rule++) {
        rule->layer = LOAM_FOOTING_ANYWHERE;
        rule->steepest = 90;
    }
    require(loam_terrain_set_properties(land->world, land->terrain, &properties, NULL));
    const loam_export_report report = export_file(land, "trees.csv", "{\"rect\": [900, -100, 1300, 101]}");
    int64_t count = 0;
    for (int32_t rule = 0; rule < LOAM_MAX_SCATTER_RULES; rule++) {
        count +=
            loam_scatter_list(land->world, land->terrain, rule, (loam_rect){{-100, -100}, {300, 101}}, NULL, 0, NULL);
    }
    require(count > 200 && report.instances == (uint64_t)count);
    const blob file = read_file(scratch_path("trees.csv").text);
    for (char *cursor = strchr((char *)file.bytes, '\n'); cursor[1]; count--) {
        loam_instance found;
        require(loam_scatter_find(land->world, land->terrain, strtoull(cursor + 1, &cursor, 16), &found, NULL));
        cursor = strchr(strchr(cursor + 1, ',') + 1, ',');
        double numbers[8];
        for (int i = 0; i < 8; i++) {
            numbers[i] = strtod(cursor + 1, &cursor);
        }
        const double x = numbers[3], y = numbers[4], z = numbers[5], w = numbers[6];
        const loam_vec3 up = {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)};
        assert_near(vec3_length(vec3_subtract((loam_vec3){numbers[0], numbers[1], numbers[2]}, found.position)), 0,
                    2e-6);
        assert_near(vec3_length(vec3_subtract(up, found.up)), 0, 1e-5);
        assert_near(up.y == 1 ? 2 * w * y : 0, up.y == 1 ? sin(found.turn * PI / 180) : 0, 1e-5);
        assert_near(numbers[7], found.scale, 1e-6);
    }
    assert_int_equal(count, 0);
    free(file.bytes);
    close_test_world(land);
}

static soup soup_of_corners(size_t count)
{
    return (soup){(loam_vec3(*)[3])corners, count / 3, count / 3};
}

TEST(a_dug_sphere_is_closed_and_faces_outward_from_any_eye)
{
    test_world *land = open_test_world(NULL);
    land->terrain = noisy_ball(land->world, 80, 16);
    loam_target hollow = loam_brush(24, 3, 11);
    hollow.centre.y = 9;
    use_tool(land->world, land->terrain, "dig", hollow, NULL);
    soup whole = soup_round(land->world, land->terrain, (loam_vec3){0, 0, 0}, 1000);
    const double volume = soup_volume(&whole);
    uint64_t seed = 9;
    size_t fewest = whole.count;
    for (int i = 0; i < 10; i++) {
        const loam_vec3 eye = vec3_scale(random_direction(&seed), 12.0 * i);
        char settings[128] = "{}";
        if (i >= 2) {
            snprintf(settings, sizeof settings, "{\"eye\": [%.0f, %.0f, %.0f]}", eye.x, eye.y, eye.z);
        }
        const soup read = soup_of_corners(export_mesh(land, names[i % 2], settings));
        assert_int_equal(soup_flaws(&read), 0);
        assert_near(soup_volume(&read), volume, (i < 2 ? 1e-6 : 0.02) * volume);
        fewest = MIN(fewest, read.count);
        loam_properties properties = loam_properties_defaults();
        properties.rotation = (loam_vec3){10.0 * i, 25.0 * i, 0};
        require(loam_terrain_set_properties(land->world, land->terrain, &properties, NULL));
    }
    require(fewest < whole.count / 2);
    require(!loam_export(land->world, land->terrain, scratch_path("ball.png").text, NULL, NULL, &land->error));
    assert_error(&land->error, LOAM_ERROR_ARGUMENT, ".glb or .obj");
    soup_free(&whole);
    close_test_world(land);
}

TEST(a_heightfield_s_mesh_has_its_caves_where_rays_find_them)
{
    test_world *land = make_hills((loam_extent){70, 60}, (loam_vec2){2, 2});
    const loam_vec3 mouth = loam_drop(land->world, land->terrain, 6, -4, -3);
    use_tool(land->world, land->terrain, "excavate", loam_brush_at(land->world, land->terrain, mouth, 7), NULL);
    uint64_t seed = 3;
    for (int i = 0; i < 3; i++) {
        const soup read = soup_of_corners(export_mesh(land, names[i % 2], i < 2 ? "{}" : "{\"max_error\": 0}"));
        for (int round = 0; round < 150; round++) {
            // From within the cave, and down onto its rim.
            const loam_vec3 above = vec3_add(vec3_add(mouth, random_point(&seed, 14)), (loam_vec3){0, 300, 0});
            const loam_ray ray =
                round % 2 ? (loam_ray){mouth, random_direction(&seed), 30} : (loam_ray){above, {0, -1, 0}, 1e3};
            const loam_hit hit = loam_cast_ray(land->world, land->terrain, ray);
            const double distance = fmin(soup_cast(&read, ray.origin, ray.direction), ray.max_distance);
            assert_near(distance, hit.status == LOAM_EXACT ? hit.distance : ray.max_distance, 0.002);
        }
    }
    close_test_world(land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_checkerboard_with_a_hole_is_the_surface_of_queries_wherever_it_lies),
        cmocka_unit_test(a_simplified_file_covers_the_land_within_the_error),
        cmocka_unit_test(a_viewer_s_mesh_is_exact_nearby_coarse_afar_and_closed),
        cmocka_unit_test(an_obj_names_a_material_beside_it_whose_texture_is_the_colour_map),
        cmocka_unit_test(a_csv_has_each_instance_once_with_a_quaternion_that_stands_it_up),
        cmocka_unit_test(a_dug_sphere_is_closed_and_faces_outward_from_any_eye),
        cmocka_unit_test(a_heightfield_s_mesh_has_its_caves_where_rays_find_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
