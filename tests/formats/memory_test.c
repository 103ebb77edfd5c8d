// Running out of memory while importing and exporting.
#include "support/lands.h"

#include <loam/formats.h>

#include <stdio.h>

static const loam_terrain first = {1};

typedef struct transfer {
    land_recipe land; ///< First, for those that take a stage's `given` to be a recipe.
    const char *file, *settings;
} transfer;

static const land_recipe square = {
    "square", .settings = "{\"shape\": \"hills\", \"height\": 2, \"base\": 9, \"erosion\": 0, \"size\": 16}",
    .edits = "[{\"tool\": \"hole\", \"rect\": [3, 3, 3, 3]}, {\"tool\": \"biome\", \"brush\": [0, 0, 4], "
             "\"name\": \"bog\"}]"};

static bool export_to(stage *on, test_path path, loam_error *error)
{
    const transfer *job = on->given;
    loam_export_desc desc = loam_export_defaults();
    return loam_fields_from_json(loam_export_fields(), &desc, job->settings ? job->settings : "{}", error) &&
           loam_export(on->world, first, path.text, &desc, NULL, error);
}

static bool export_file(stage *on, loam_error *error)
{
    return export_to(on, trial_path(((const transfer *)on->given)->file), error);
}

TEST(exports_survive_each_failed_allocation)
{
    const transfer exports[] = {
        {square, .file = "a.png"},
        {square, .file = "a.r16"},
        {square, .file = "a.exr"},
        {square, .file = "a.tif"},
        {square, .file = "a.json"},
        {square, .file = "a.csv"},
        {square, .file = "a.glb"},
        {square, "simple.obj", "{\"max_error\": 0.1}"},
        {square, "seen.glb", "{\"eye\": [0, 20, 0]}"},
        {square, "tiles.r32", "{\"tile\": 9}"},
        {square, "normal.png", "{\"map\": \"normal\"}"},
        {square, "layers.png", "{\"map\": \"layers\"}"},
        {square, "colour.png", "{\"map\": \"colour\"}"},
        {small_lands[VOXEL_LAND], .file = "voxels.obj"},
        {small_lands[CAVE_LAND], "caves.glb", "{\"rect\": [-8, -8, 8, 8]}"},
    };
    for (size_t i = 0; i < sizeof exports / sizeof exports[0]; i++) {
        fail_each_allocation((trial){exports[i].file, open_edited_land, export_file, .given = &exports[i]});
    }
}

static test_path path_of(const stage *on)
{
    return scratch_path(((const transfer *)on->given)->file);
}

static bool import_terrain(stage *on, loam_error *error)
{
    loam_import_desc desc = loam_import_defaults();
    desc.nodata = LOAM_NODATA_FILL;
    return loam_import(on->world, path_of(on).text, &desc, error).id != 0;
}

static bool import_heights(stage *on, loam_error *error)
{
    return loam_import_heights(on->world, first, path_of(on).text, NULL, error);
}

static bool import_paint(stage *on, loam_error *error)
{
    return loam_import_paint(on->world, first, path_of(on).text, "snow,mud", NULL, error);
}

static void import_exported(const char *file, const char *settings, const char *written, stage_function *import)
{
    transfer job = {square, file, settings};
    stage source = {.desc = loam_world_defaults(), .given = &job};
    loam_error error;
    assert_done(open_edited_land(&source, &error) && export_to(&source, path_of(&source), &error), &error);
    loam_world_destroy(source.world);
    job.file = written ? written : file;
    fail_each_allocation((trial){job.file, open_edited_land, import, .given = &job});
}

TEST(imports_survive_each_failed_allocation)
{
    const char *const files[] = {"b.png", "b.r16", "b.exr", "b.tif", "b.json"};
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        import_exported(files[i], NULL, NULL, import_terrain);
    }
    import_exported("tile.r32", "{\"tile\": 9}", "tile_x0_y0.r32", import_terrain);
    import_exported("heights.r32", NULL, NULL, import_heights);
    import_exported("splat.png", "{\"map\": \"layers\", \"layers\": \"grass,rock\"}", NULL, import_paint);
    const char grid[] = "ncols 2\nnrows 2\ncellsize 1\n1 2\n3 -9999\n";
    require(loam_system_files().write(NULL, scratch_path("b.asc").text, grid, strlen(grid), NULL));
    fail_each_allocation(
        (trial){"b.asc", open_edited_land, import_terrain, .given = &(transfer){square, .file = "b.asc"}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exports_survive_each_failed_allocation),
        cmocka_unit_test(imports_survive_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
