// Textures and models: adding them to a world, and keeping them through saves, undo and deltas.
#include <loam/loam.h>

#include "base/hash.h"
#include "support/edits.h"

#include <stdio.h>

static const char first_picture[] = "\x89PNG the first", second_picture[] = "\xff\xd8 the second";

static test_path write_file(const char *name, const char *text)
{
    const test_path path = scratch_path(name);
    require(loam_system_files().write(NULL, path.text, text, strlen(text), NULL));
    return path;
}

static loam_terrain add_level_ground(loam_world *world)
{
    plain_field field = plain_level(9, 9);
    const loam_terrain land = plain_add(world, &field);
    plain_free(&field);
    return land;
}

static loam_properties properties_of(const loam_world *world, loam_terrain land)
{
    loam_properties properties = loam_properties_defaults();
    require(loam_terrain_get_properties(world, land, &properties, NULL));
    return properties;
}

static void assert_rock_texture(const loam_world *world, loam_terrain land, const char *expected)
{
    loam_error error;
    char bytes[64] = {0};
    const loam_properties properties = properties_of(world, land);
    assert_done(loam_asset_read(world, properties.materials[LOAM_LAYER_ROCK].texture, bytes, sizeof bytes, &error) > 0,
                &error);
    assert_string_equal(bytes, expected);
}

static test_path file_of(const char *world, const char *content)
{
    char name[96];
    snprintf(name, sizeof name, "%s/data/%016llx.asset", world,
             (unsigned long long)lm_hash(content, strlen(content), 0));
    return scratch_path(name);
}

static bool exists(test_path path)
{
    return loam_system_files().measure(NULL, path.text, &(uint64_t){0}, NULL);
}

TEST(a_texture_goes_with_the_world_through_saves_moves_and_undo)
{
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = add_level_ground(world);
    set_by_key(world, land, "materials.rock.texture", write_file("cliff.png", first_picture).text);
    remove_tree(scratch_path("cliff.png").text);
    require(loam_world_save(world, scratch_path("made.loam").text, NULL));
    loam_world_destroy(world);
    require(rename(scratch_path("made.loam").text, scratch_path("moved.loam").text) == 0);

    require(world = loam_world_open(scratch_path("moved.loam").text, NULL, NULL));
    assert_rock_texture(world, land, first_picture);
    require(loam_world_save_copy(world, scratch_path("one.loam.tar").text, NULL));
    set_by_key(world, land, "materials.rock.texture", write_file("cliff.png", second_picture).text);
    require(loam_world_save(world, scratch_path("moved.loam").text, NULL));
    require(exists(file_of("moved.loam", second_picture)) && !exists(file_of("moved.loam", first_picture)));
    assert_rock_texture(world, land, second_picture);
    require(loam_undo(world, NULL) && loam_world_save(world, scratch_path("moved.loam").text, NULL));
    require(exists(file_of("moved.loam", first_picture)) &&
            loam_world_check(scratch_path("moved.loam").text, NULL, NULL));
    loam_world_destroy(world);

    require(world = loam_world_open(scratch_path("one.loam.tar").text, NULL, NULL));
    assert_rock_texture(world, land, first_picture);
    loam_world_destroy(world);
}

TEST(a_missing_or_wrong_file_is_refused_and_a_damaged_copy_is_named)
{
    loam_error error;
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = add_level_ground(world);
    loam_properties properties = properties_of(world, land);
    strcpy(properties.scatter.rules[2].model, "absent.GLB");
    require(!loam_terrain_set_properties(world, land, &properties, &error));
    assert_error(&error, LOAM_ERROR_MISSING, "absent.GLB");
    require(!loam_asset_add(world, "notes.txt", "words", 5, properties.scatter.rules[2].model, &error));
    assert_error(&error, LOAM_ERROR_UNSUPPORTED, "notes.txt");
    require(loam_asset_add(world, "art/pine.glb", "glTF....", 8, properties.scatter.rules[2].model, NULL));
    require(strncmp(properties.scatter.rules[2].model, "pine.glb#", 9) == 0);
    require(loam_terrain_set_properties(world, land, &properties, NULL));
    require(loam_world_save(world, scratch_path("hurt.loam").text, NULL));
    loam_world_destroy(world);

    require(loam_system_files().write(NULL, file_of("hurt.loam", "glTF....").text, "glTF..!.", 8, NULL));
    require(!loam_world_check(scratch_path("hurt.loam").text, NULL, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "pine.glb");
}

static void overwrite(char *text, size_t size, const char *old, const char *new)
{
    const size_t length = strlen(old);
    size_t at = 0;
    while (at + length <= size && memcmp(text + at, old, length) != 0) {
        at++;
    }
    require(at + length <= size);
    memcpy(text + at, new, length);
}

TEST(neither_a_saved_world_nor_a_delta_may_name_a_path)
{
    loam_error error;
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = add_level_ground(world);
    set_by_key(world, land, "scatter.rocks.model", "../mine-glb");
    require(loam_world_save(world, scratch_path("gift.loam").text, NULL));

    loam_delta *delta = loam_delta_create(world, NULL, NULL);
    loam_delta changed = uncompressed_delta(delta->bytes, delta->size);
    overwrite(changed.bytes, changed.size, "mine-glb", "mine.glb");
    reseal_delta(&changed);
    loam_world_destroy(world);
    world = loam_world_create(NULL, NULL);
    add_level_ground(world);
    require(!loam_delta_apply(world, changed.bytes, changed.size, &error));
    free(changed.bytes);
    assert_error(&error, LOAM_ERROR_DAMAGED, "not one of the world's own");
    loam_delta_destroy(delta);
    loam_world_destroy(world);

    static char text[1 << 16];
    uint64_t size = 0;
    const test_path manifest = scratch_path("gift.loam/world.json");
    require(loam_system_files().measure(NULL, manifest.text, &size, NULL) && size < sizeof text);
    require(loam_system_files().read(NULL, manifest.text, 0, text, (size_t)size, NULL));
    overwrite(text, sizeof text, "mine-glb", "mine.glb");
    static const char ending[] = "\"checksum\": null}";
    memcpy(strstr(text, "\"checksum\""), ending, sizeof ending);
    write_file("gift.loam/world.json", text);
    assert_null(loam_world_open(scratch_path("gift.loam").text, NULL, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "'../mine.glb'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_goes_with_the_world_through_saves_moves_and_undo),
        cmocka_unit_test(a_missing_or_wrong_file_is_refused_and_a_damaged_copy_is_named),
        cmocka_unit_test(neither_a_saved_world_nor_a_delta_may_name_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
