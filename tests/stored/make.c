// This file is a program of the first release: it must go on compiling, and making the same world, unchanged.
#include "stored.h"

#include "base/maths/maths.h"
#include "base/memory.h"

#include <stdio.h>

static double bowl(void *context, double x, double z)
{
    (void)context;
    return (x * x + z * z) / (x * x + z * z + 9000);
}

static double terraces(void *context, double y, double x, double z)
{
    (void)context, (void)x, (void)z;
    return floor(y / 2) * 2;
}

static double slab(void *context, double x, double y, double z)
{
    (void)context;
    return fabs(y + x / 8 - z / 16) - 2;
}

static const loam_function functions[] = {
    {"bowl", .height = bowl}, {"terraces", .after = terraces}, {"slab", .density = slab}};

loam_world_desc host_of_every_kind(void)
{
    loam_world_desc desc = loam_world_defaults();
    desc.functions = functions;
    desc.function_count = COUNT_OF(functions);
    return desc;
}

loam_world *open_every_kind(const char *path)
{
    const loam_world_desc desc = host_of_every_kind();
    loam_error error;
    loam_world *world = loam_world_open(path, &desc, &error);
    assert_done(world, &error);
    return world;
}

static loam_terrain named(loam_world *world, loam_terrain made, const char *name, loam_error *error)
{
    assert_done(made.id && loam_terrain_rename(world, made, name, error), error);
    return made;
}

static void apply(loam_world *world, const char *name, const char *json)
{
    loam_error error;
    loam_batch *batch = loam_batch_create(world, &error);
    assert_done(batch && loam_batch_add_json(batch, loam_terrain_find(world, name), true, json, &error) &&
                    loam_batch_apply(batch, &error),
                &error);
    loam_batch_destroy(batch);
}

static void generate(loam_world *world, const char *name, bool on_demand, const char *settings)
{
    loam_error error;
    loam_generate_desc desc = loam_generate_defaults();
    desc.version = 1;
    assert_done(loam_fields_from_json(loam_generate_fields(), &desc, settings, &error), &error);
    if (desc.function_in_metres) {
        desc.function = functions[0];
        desc.after = functions[1];
    }
    named(world, (on_demand ? loam_generate_on_demand : loam_generate)(world, &desc, &error), name, &error);
}

static void add_generated(loam_world *world)
{
    generate(world, "valleys", false,
             "{\"seed\": 3, \"shape\": \"mountains\", \"island\": true, \"size\": [760, 520], \"cell\": 4, "
             "\"corner\": [-300, -200], \"height\": 60, \"base\": 4, \"feature_size\": 260, \"roughness\": 0.4, "
             "\"ridges\": 0.6, \"warp\": 0.3, \"erosion\": 0.8, \"valleys\": 0.5, \"level_centre\": [90, 40], "
             "\"level_radius\": 20, \"level_height\": 21, \"arenas\": 0.5, \"arena_spacing\": 200, "
             "\"arena_radius\": 12, \"spawn\": [-20, 10]}");
    generate(world, "torus", false,
             "{\"shape\": \"dunes\", \"wrap\": true, \"samples\": [70, 48], \"cell\": 2, \"height\": 9}");
    generate(world, "endless", false,
             "{\"shape\": \"mountains\", \"endless\": true, \"feature_size\": 64, \"height\": 20}");
    generate(world, "functions", false,
             "{\"endless\": true, \"function_in_metres\": true, \"limits\": [-5, 9], \"base\": 1.5}");
    generate(world, "island", true, "{\"seed\": 7, \"size\": 200, \"height\": 30}");
    generate(world, "hills", true, "{\"shape\": \"hills\", \"size\": 150, \"height\": 12, \"rivers\": false}");
    generate(world, "plateau", true, "{\"shape\": \"plateau\", \"size\": 150, \"height\": 20, \"lakes\": false}");
    generate(world, "flat", true, "{\"shape\": \"flat\", \"size\": 100, \"base\": 2}");
    apply(world, "endless", "[{\"tool\": \"raise\", \"brush\": [-20, -20, 9], \"amount\": 3}]");
    apply(world, "torus", "[{\"tool\": \"lower\", \"brush\": [-70, -48, 9]}]");
}

static void add_sculpted(loam_world *world)
{
    loam_error error;
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){90, 70};
    desc.cell = (loam_vec2){1, 1.5};
    named(world, loam_heightfield_create(world, &desc, &error), "sculpted", &error);
    set_by_key(world, loam_terrain_find(world, "sculpted"), "look.version", "1");
    set_by_key(world, loam_terrain_find(world, "sculpted"), "scatter.version", "1");
    set_by_key(world, loam_terrain_find(world, "sculpted"), "scatter.mode", "on");
    set_by_key(world, loam_terrain_find(world, "sculpted"), "scatter.conifers.cover", "1");
    apply(world, "sculpted",
          "[{\"tool\": \"flat\", \"height\": 20},"
          " {\"tool\": \"noise\", \"rect\": [-44, -50, -10, 0], \"amplitude\": 3, \"wavelength\": 16, \"feather\": 4},"
          " {\"tool\": \"landform\", \"rect\": [-44, 10, -10, 50], \"amplitude\": 8, \"version\": 1},"
          " {\"tool\": \"raise\", \"brush\": [20, 20, 18], \"amount\": 14},"
          " {\"tool\": \"lower\", \"brush\": [20, -30, 9], \"amount\": 3},"
          " {\"tool\": \"smooth\", \"brush\": [-20, -20, 9]},"
          // With the cells that it touches, this pad is the stored world's [-40, -40, -30, -34].
          " {\"tool\": \"flatten\", \"rect_turn\": 30, \"feather\": 2,"
          "  \"rect\": [-38.38397459621556, -38.20096189432334, -31.61602540378444, -35.79903810567666]},"
          " {\"tool\": \"erode\", \"brush\": [-25, 30, 14]},"
          " {\"tool\": \"stamp\", \"rect\": [0, -48, 6, -42], \"heights\": [0, 1, 2, 1]},"
          " {\"tool\": \"road\", \"points\": [[-40, 5], [-10, 2], [0, -20]], \"width\": 3, \"banks\": 2},"
          " {\"tool\": \"valley\", \"points\": [[35, -45], [40, -10]], \"width\": 2, \"banks\": 2, \"depth\": 1},"
          " {\"tool\": \"paint\", \"brush\": [5, -5, 7], \"layer\": \"layer31\"},"
          " {\"tool\": \"unpaint\", \"brush\": [7, -5, 3]},"
          " {\"tool\": \"hole\", \"brush\": [-5, 45, 2]},"
          " {\"tool\": \"water\", \"brush\": [20, -30, 9], \"level\": 19},"
          " {\"tool\": \"clear\", \"brush\": [10, -15, 6]},"
          " {\"tool\": \"clear\", \"brush\": [30, -10, 6], \"rule\": \"rule31\"},"
          " {\"tool\": \"biome\", \"brush\": [0, 0, 15], \"name\": \"forest\", \"fade\": 3, \"density\": 0.5}]");
    apply(world, "sculpted",
          "[{\"tool\": \"fell\", \"brush\": [30, 45, 20]}, {\"tool\": \"excavate\", \"brush\": [12, 26, 20, 3]}]");
}

static void add_voxels(loam_world *world)
{
    const loam_density ground = loam_density_ground(5, 20, -4, 3), tunnels = loam_density_caves(6, 16, 2);
    const loam_density ball = loam_density_sphere((loam_vec3){2, 3, 1}, 6), sheet = loam_density_from(functions[2]);
    const loam_density plane = loam_density_plane((loam_vec3){0, 7, 0}, (loam_vec3){0.1, 1, 0});
    loam_density box = loam_density_box((loam_vec3){-6, 0, -5}, (loam_vec3){5, 9, 4});
    box.turn = 25;
    const loam_density rough = loam_density_roughen(&ball, 7, 5, 1),
                       hollow = loam_density_subtract(&ground, &tunnels, 1);
    const loam_density first = loam_density_union(&hollow, &rough, 2), second = loam_density_union(&first, &box, 0);
    const loam_density third = loam_density_union(&second, &sheet, 0), all = loam_density_intersect(&third, &plane, 1);
    loam_error error;
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.size = (loam_vec3){32, 24, 28};
    desc.chunk_cells = 8;
    desc.surface = 0.25;
    desc.density = &all;
    named(world, loam_voxel_create(world, &desc, &error), "solids", &error);
    apply(world, "solids",
          "[{\"tool\": \"dig\", \"brush\": [2, 3, 1, 2]}, {\"tool\": \"build\", \"box\": [8, 2, 8, 10, 5, 10]},"
          " {\"tool\": \"paint\", \"brush\": [9, 4, 9, 2], \"layer\": \"mud\"}]");

    static const char *const shapes[] = {"voxel caves", "voxel arches", "voxel sphere"};
    for (int32_t i = 0; i < COUNT_OF(shapes); i++) {
        desc = loam_voxel_defaults();
        desc.shape = (loam_voxel_shape)i;
        desc.version = 1;
        desc.seed = 11;
        desc.cell = 2;
        desc.endless = desc.shape == LOAM_VOXEL_CAVES;
        desc.size = (loam_vec3){96, 64, 96};
        named(world, loam_voxel_create(world, &desc, &error), shapes[i], &error);
    }
}

typedef struct restyling {
    loam_properties properties;
    char asset[LOAM_ASSET_NAME_SIZE];
} restyling;

static double other_number(const loam_field *field, int32_t index)
{
    const double usual = field->initial[MIN(index, 3)], step = field->type == LOAM_FIELD_NUMBER ? 0.0625 : 1;
    const double raised = isnan(usual) ? CLAMP(0.75, field->min, field->max) : usual + step * (index + 1);
    return raised <= field->max ? raised : usual - step;
}

static void change_key(void *context, const char *key, const loam_field *field)
{
    restyling *style = context;
    // The stored world has version 1 of everything.
    if (field->is_version) {
        require(loam_fields_set(loam_properties_fields(), &style->properties, key, "1", NULL));
        return;
    }
    if ((strstr(key, ".layer") == strchr(key, '.') || strstr(key, ".rule")) && strchr(key, '.') &&
        !strstr(key, "31.")) {
        return;
    }
    char text[256] = "";
    if (field->type == LOAM_FIELD_TEXT) {
        snprintf(text, sizeof text, "%s", field->role == LOAM_ROLE_ASSET ? style->asset : "\"é\" %s");
    } else if (field->type == LOAM_FIELD_CHOICE) {
        snprintf(text, sizeof text, "%s", field->choices[field->initial[0] == 0]);
    } else {
        for (int32_t i = 0; i < field->count; i++) {
            snprintf(text + strlen(text), sizeof text - strlen(text), "%s%.17g", i ? "," : "", other_number(field, i));
        }
    }
    loam_error error;
    assert_done(loam_fields_set(loam_properties_fields(), &style->properties, key, text, &error), &error);
}

static void add_styled(loam_world *world)
{
    static const char model[] = "{\"asset\": {\"version\": \"2.0\"}}";
    restyling style = {loam_properties_defaults(), ""};
    loam_error error;
    assert_done(loam_asset_add(world, "empty.gltf", model, sizeof model - 1, style.asset, &error), &error);
    visit_keys(loam_properties_fields(), "", change_key, &style);
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){3, 2};
    desc.heights = (const float[]){0.1f, -7, 1e-9f, 8000.5f, NAN, 3};
    desc.nan_is_hole = true;
    desc.properties = &style.properties;
    assert_done(loam_heightfield_create(world, &desc, &error).id, &error);
}

loam_world *make_every_kind(void)
{
    loam_world *world = loam_world_create(NULL, NULL);
    require(world);
    loam_history_set_recording(world, false);
    add_generated(world);
    add_sculpted(world);
    add_voxels(world);
    add_styled(world);
    return world;
}

void play_on(loam_world *world)
{
    apply(world, "sculpted",
          "[{\"tool\": \"excavate\", \"brush\": [15, 26, 20, 2]}, {\"tool\": \"biome\", \"brush\": [9, 9, 4], "
          "\"name\": \"camp\"}]");
    apply(world, "endless", "[{\"tool\": \"paint\", \"brush\": [20, 20, 5], \"layer\": \"snow\"}]");
    apply(world, "solids", "[{\"tool\": \"dig\", \"brush\": [9, 4, 9, 1]}]");
    set_by_key(world, loam_terrain_find(world, "flat"), "look.dirt", "0.9");
}
