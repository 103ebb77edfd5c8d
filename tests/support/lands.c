#include "support/lands.h"

#include <stdio.h>

#define HILLS "\"shape\": \"hills\", \"height\": 2, \"erosion\": 0"
#define SURFACE_EDITS                                                                                                  \
    "[{\"tool\": \"raise\", \"brush\": [3, 3, 2]}, {\"tool\": \"paint\", \"brush\": [3, 3, 2]},"                       \
    " {\"tool\": \"hole\", \"rect\": [3, 3, 3, 3]}, {\"tool\": \"water\", \"rect\": [1, 1, 2, 2], \"level\": 3},"      \
    " {\"tool\": \"clear\", \"rect\": [1, 1, 2, 2]}, {\"tool\": \"biome\", \"brush\": [3, 3, 2], \"name\": \"bog\"}]"

// The origin lies on the edge between two chunks, or on the torus's seam.
const land_recipe small_lands[] = {
    {"bounded", .settings = "{" HILLS ", \"size\": [72, 12], \"corner\": [-64, -6]}", .edits = SURFACE_EDITS},
    {"torus", .settings = "{" HILLS ", \"size\": [72, 16], \"corner\": [0, 0], \"wrap\": true}",
     .edits = SURFACE_EDITS},
    {"endless", .settings = "{\"shape\": \"flat\", \"endless\": true}", .edits = SURFACE_EDITS},
    {"voxel", .is_voxel = true, .settings = "{\"size\": [16, 8, 8], \"chunk_cells\": 8}",
     .density = "{\"type\": \"plane\"}",
     .edits = "[{\"tool\": \"dig\", \"brush\": [0, 0, 0, 2]}, {\"tool\": \"paint\", \"brush\": [2, 0, 0, 2]}]"},
    {"caves", .settings = "{" HILLS ", \"size\": [144, 24], \"cell\": 2, \"corner\": [-8, -8]}",
     .edits = "[{\"tool\": \"excavate\", \"brush\": [0, 3, 0, 3]}]", .edits_make_caves = true},
    {0},
};

bool read_settings(const land_recipe *land, loam_generate_desc *desc, loam_error *error)
{
    *desc = loam_generate_defaults();
    return loam_fields_from_json(loam_generate_fields(), desc, land->settings, error);
}

bool add_land(loam_world *world, const land_recipe *land, loam_error *error)
{
    loam_properties properties = loam_properties_defaults();
    snprintf(properties.group, sizeof properties.group, SMALL_GROUP);
    if (land->is_voxel) {
        loam_voxel_desc desc = loam_voxel_defaults();
        desc.density_json = land->density;
        desc.properties = &properties;
        return loam_fields_from_json(loam_voxel_fields(), &desc, land->settings, error) &&
               loam_voxel_create(world, &desc, error).id != 0;
    }
    loam_generate_desc desc;
    const bool is_read = read_settings(land, &desc, error);
    desc.properties = &properties;
    return is_read && loam_generate(world, &desc, error).id != 0;
}

test_path small_picture(void)
{
    const test_path path = scratch_path("picture.png");
    require(loam_system_files().write(NULL, path.text, SMALL_PICTURE, strlen(SMALL_PICTURE), NULL));
    return path;
}

bool run_script(loam_world *world, const char *json, loam_error *error)
{
    loam_batch *batch = loam_batch_create(world, error);
    const bool done =
        batch && loam_batch_add_json(batch, (loam_terrain){1}, false, json, error) && loam_batch_apply(batch, error);
    loam_batch_destroy(batch);
    return done;
}

bool make_edited_land(stage *on, loam_error *error)
{
    const land_recipe *land = on->given;
    on->world = loam_world_create(&on->desc, error);
    if (!on->world || !add_land(on->world, land, error)) {
        return false;
    }
    set_by_key(on->world, (loam_terrain){1}, "materials.sand.texture", small_picture().text);
    return !land->edits || run_script(on->world, land->edits, error);
}

test_path saved_land(const land_recipe *land, const char *ending)
{
    char name[64];
    snprintf(name, sizeof name, "%s%s", land->name, ending);
    const test_path path = scratch_path(name);
    if (!loam_world_exists(path.text, NULL)) {
        stage on = {.desc = failing_allocator_desc(), .given = land};
        loam_error error;
        assert_done(make_edited_land(&on, &error) && loam_world_save(on.world, path.text, &error), &error);
        loam_world_destroy(on.world);
    }
    return path;
}

bool open_edited_land(stage *on, loam_error *error)
{
    on->world = loam_world_open(saved_land(on->given, ".loam").text, &on->desc, error);
    return on->world != NULL;
}
