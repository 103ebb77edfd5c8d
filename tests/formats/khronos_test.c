// Checks Loam's .glb files with the Khronos glTF validator.
#include "formats/fixtures.h"

#include "base/memory.h"
#include "support/volumes.h"

#include <stdio.h>

#define VALIDATOR SOURCE_FOLDER "/build/npm/node_modules/gltf-validator"

static void validate(test_world *land, const char *settings)
{
    export_file(land, "mesh.glb", settings);
    char command[4096];
    snprintf(command, sizeof command, "node '%s/tests/formats/validate.cjs' '%s' '%s'", SOURCE_FOLDER, VALIDATOR,
             scratch_path("mesh.glb").text);
    assert_int_equal(system(command), 0);
}

TEST(the_validator_finds_nothing_wrong)
{
    static const char *const settings[] = {"{}", "{\"max_error\": 0.5}", "{\"max_error\": 0}", "{\"eye\": [0, 300, 0]}",
                                           "{\"rect\": [0, 0, 9, 9], \"local\": true}"};
    test_world *land = make_hills((loam_extent){600, 140}, (loam_vec2){3, 2});
    for (int i = 0; i < COUNT_OF(settings); i++) {
        validate(land, settings[i]);

        loam_properties properties = loam_properties_defaults();
        snprintf(properties.name, sizeof properties.name, "L'\"île\" \\ 100%%");
        properties.position.x = 1e6 * i;
        properties.rotation = (loam_vec3){10, 20, 30};
        assert_true(loam_terrain_set_properties(land->world, land->terrain, &properties, NULL));
    }
    close_test_world(land);
}

TEST(the_validator_finds_nothing_wrong_in_caves_or_voxels)
{
    test_world *land = make_hills((loam_extent){70, 60}, (loam_vec2){2, 2});
    const loam_vec3 mouth = loam_drop(land->world, land->terrain, 6, -4, -3);
    use_tool(land->world, land->terrain, "excavate", loam_brush_at(land->world, land->terrain, mouth, 7), NULL);
    validate(land, "{}");
    land->terrain = noisy_ball(land->world, 64, 16);
    validate(land, "{\"eye\": [80, 0, 0]}");
    close_test_world(land);
}

int main(void)
{
    if (!file_exists(VALIDATOR)) {
        printf("Skipped: there is no %s, which ./run test installs.\n", VALIDATOR);
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_validator_finds_nothing_wrong),
        cmocka_unit_test(the_validator_finds_nothing_wrong_in_caves_or_voxels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
