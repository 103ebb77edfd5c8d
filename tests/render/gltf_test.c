// glTF files, read without a GPU.
#include "render/models/gltf.h"
#include "support/check.h"

#include <stdio.h>

typedef struct summary {
    int32_t triangles, images, leafy;
    float high[3], colour[3];
} summary;

static bool summarise(void *context, const loam_model *model, loam_error *error)
{
    (void)error;
    summary *sum = context;
    *sum = (summary){.triangles = model->index_count / 3, .images = model->image_count};
    for (int32_t i = 0; i < model->index_count; i++) {
        require(model->indices[i] < (uint32_t)model->vertex_count);
        const loam_model_vertex *vertex = &model->vertices[model->indices[i]];
        sum->leafy += vertex->leafiness > 0;
        for (int axis = 0; axis < 3; axis++) {
            sum->high[axis] = fmaxf(sum->high[axis], vertex->position[axis]);
            sum->colour[axis] = vertex->colour[axis];
        }
    }
    return true;
}

// One triangle, (0, 0, 0), (1, 0, 0), (0, 1, 0), doubled and turned a quarter about y in a parent that stands 5 m up.
static size_t write_glb(uint8_t *file, const char *children)
{
    const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    char json[1024];
    const size_t written = (size_t)snprintf(
        json, sizeof json,
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"translation\":[0,5,0],"
        "\"children\":[%s]},{\"mesh\":0,\"scale\":[2,2,2],\"rotation\":[0,-0.70710678,0,0.70710678]}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
        "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorFactor\":[0.25,0.5,1,1]}}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36}]}   ",
        children);
    const uint32_t length = (uint32_t)written & ~3u, total = 28 + length + sizeof corners;
    const uint32_t header[] = {0x46546c67, 2, total, length, 0x4e4f534a}, chunk[] = {sizeof corners, 0x004e4942};
    memcpy(file, header, sizeof header);
    memcpy(file + 20, json, length);
    memcpy(file + 20 + length, chunk, sizeof chunk);
    memcpy(file + 28 + length, corners, sizeof corners);
    return total;
}

TEST(nodes_place_their_meshes_and_materials_colour_them)
{
    loam_error error;
    uint8_t file[2048];
    summary sum;
    assert_done(lm_gltf_read(file, write_glb(file, "1"), summarise, &sum, &error), &error);
    assert_int_equal(sum.triangles, 1);
    assert_near(sum.high[0], 0, 1e-6);
    assert_near(sum.high[1], 7, 1e-6);
    assert_near(sum.high[2], 2, 1e-6);
    assert_near(sum.colour[0], 0.25, 0);
}

TEST(cut_changed_and_looping_files_are_refused_or_read_but_never_crash)
{
    loam_error error;
    uint8_t file[2048];
    summary sum;
    assert_false(lm_gltf_read(file, write_glb(file, "1,0"), summarise, &sum, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "loop");
    assert_false(lm_gltf_read(file, write_glb(file, "7"), summarise, &sum, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "lacks");
    const size_t size = write_glb(file, "1");
    for (size_t i = 0; i < size; i++) {
        assert_false(lm_gltf_read(file, i, summarise, &sum, &error));
        const uint8_t byte = file[i];
        file[i] = '9';
        assert_true(lm_gltf_read(file, size, summarise, &sum, &error) || error.code == LOAM_ERROR_DAMAGED);
        file[i] = byte;
    }
}

static void assert_refused(const char *members, const char *words)
{
    static char text[8192];
    const int size = snprintf(text, sizeof text, "{\"asset\":{\"version\":\"2.0\"},%s}", members);
    loam_error error;
    summary sum;
    assert_false(lm_gltf_read((const uint8_t *)text, (size_t)size, summarise, &sum, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, words);
}

TEST(a_model_reads_no_other_file)
{
    // Its length is right, so that nothing else is wrong with it.
    assert_true(loam_system_files().write(NULL, scratch_path("diary").text, "private", 7, NULL));
    char members[2048];
    snprintf(members, sizeof members, "\"buffers\":[{\"byteLength\":7,\"uri\":\"%s\"}]", scratch_path("diary").text);
    assert_refused(members, "FS callback");
}

TEST(a_model_that_would_take_too_much_stack_or_time_is_refused)
{
    char nested[4096] = "\"extras\":";
    memset(nested + strlen(nested), '[', 2000);
    memset(nested + strlen(nested), ']', 2000);
    assert_refused(nested, "nested more than 1000 deep");

    // Each small mesh could otherwise name millions of normals, which would be read and dropped.
    assert_refused(
        "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"NORMAL\":1}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5120,\"count\":3,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"componentType\":5120,\"count\":4,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":12}],"
        "\"buffers\":[{\"byteLength\":12,\"uri\":\"data:application/octet-stream;base64,AAAAAAAAAAAAAAAA\"}]",
        "differ in length");
}

static summary read_real(const char *name)
{
    static uint8_t bytes[1 << 20];
    char path[1024];
    const char *data = getenv("LOAM_TEST_DATA");
    if (!data) {
        skip();
    }
    snprintf(path, sizeof path, "%s/models/%s", data, name);
    FILE *file = fopen(path, "rb");
    require(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    loam_error error;
    summary sum;
    assert_done(lm_gltf_read(bytes, size, summarise, &sum, &error), &error);
    return sum;
}

TEST(real_models_have_the_sizes_that_their_files_declare)
{
    const summary bush = read_real("bush_meshopt.glb"), broadleaf = read_real("broadleaf.glb");
    assert_int_equal(bush.triangles, 900);
    assert_near(bush.high[1], 0.556198 + 0.98257 * 26375 / 32767, 1e-3);
    assert_true(broadleaf.images == 3 && broadleaf.leafy > 0 && broadleaf.leafy < 3 * broadleaf.triangles);
    assert_true(read_real("pine.glb").high[1] > 6.8);
    assert_near(read_real("pine_lowpoly.glb").high[1], 1.3164, 1e-3);
    assert_true(read_real("rock_moss.glb").high[1] > 0.77);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_place_their_meshes_and_materials_colour_them),
        cmocka_unit_test(cut_changed_and_looping_files_are_refused_or_read_but_never_crash),
        cmocka_unit_test(a_model_reads_no_other_file),
        cmocka_unit_test(a_model_that_would_take_too_much_stack_or_time_is_refused),
        cmocka_unit_test(real_models_have_the_sizes_that_their_files_declare),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
