#include "fuzz/trial.h"

#include "base/hash.h"
#include "base/maths/maths.h"

enum {
    MOST_TERRAINS = 6
};

static bool is_patient(void *context, const char *task, double done)
{
    (void)task;
    (void)done;
    return ((trial *)context)->patience-- > 0;
}

void trial_begin(trial *run)
{
    // An archive takes its allocator from a world.
    loam_error error;
    *run = (trial){.desc = loam_world_defaults(), .patience = 200};
    run->desc.threads = 1;
    run->desc.stream_threads = 0;
    loam_world *lender = loam_world_create(&run->desc, &error);
    assert_done(lender, &error);
    run->files = lm_archive_create(loam_world_get_desc(lender), TRIAL_FOLDER, &error);
    assert_done(run->files, &error);
    loam_world_destroy(lender);
    run->desc.files = lm_archive_host(run->files)->files;
    run->desc.progress = (loam_progress){.report = is_patient, .context = run};
}

void trial_begin_empty(trial *run)
{
    loam_error error;
    trial_begin(run);
    run->world = loam_world_create(&run->desc, &error);
    assert_done(run->world, &error);
}

void trial_end(trial *run)
{
    loam_world_destroy(run->world);
    lm_archive_destroy(run->files);
}

void trial_write(trial *run, const char *path, fuzz_input content)
{
    loam_error error;
    assert_done(run->desc.files.write(run->files, path, content.bytes, content.size, &error), &error);
}

fuzz_input trial_read(trial *run, const char *path)
{
    loam_error error;
    uint64_t size = 0;
    assert_done(run->desc.files.measure(run->files, path, &size, &error), &error);
    const fuzz_input content = {calloc(size + 1, 1), size};
    require(content.bytes);
    assert_done(run->desc.files.read(run->files, path, 0, content.bytes, size, &error), &error);
    return content;
}

static loam_terrain_info info_of(const loam_world *world, loam_terrain land)
{
    loam_error error;
    loam_terrain_info info = loam_terrain_info_defaults();
    assert_done(loam_terrain_get_info(world, land, &info, &error), &error);
    return info;
}

uint64_t world_hash(const loam_world *world)
{
    loam_terrain terrains[MOST_TERRAINS];
    const int32_t count = loam_terrain_list(world, terrains, MOST_TERRAINS);
    uint64_t hash = (uint64_t)count;
    for (int32_t i = 0; i < MIN(count, MOST_TERRAINS); i++) {
        loam_error error;
        loam_properties properties = loam_properties_defaults();
        assert_done(loam_terrain_get_properties(world, terrains[i], &properties, &error), &error);
        hash = hash_mix(hash_mix(hash, terrains[i].id), info_of(world, terrains[i]).hash);
        hash = lm_hash(properties.name, strlen(properties.name), hash);
    }
    return hash;
}

static void query_terrain(const loam_world *world, loam_terrain land, const loam_terrain_info *info, loam_vec3 local)
{
    const loam_vec3 at = loam_to_world(&info->transform, local);
    const loam_vec3 above = {at.x, at.y + 8 * info->cell.x, at.z};
    loam_cast_ray(world, land, (loam_ray){above, {0.3, -1, 0.2}, 24 * info->cell.x});
    loam_density_at(world, land, at);
    if (info->kind == LOAM_KIND_HEIGHTFIELD) {
        loam_layer_mix samples[4 * 4];
        loam_ground_at(world, land, at.x, at.z);
        for (loam_channel channel = LOAM_CHANNEL_HEIGHT; channel <= LOAM_CHANNEL_CLEARED; channel++) {
            loam_read_samples(world, land, channel, 0, (loam_window){1, 1, 4, 4}, samples, NULL);
        }
    }
    if (info->kind == LOAM_KIND_HEIGHTFIELD && info->domain != LOAM_DOMAIN_ENDLESS) {
        float heights[2 * 2];
        loam_vec3 lowest, highest;
        loam_terrain_get_extremes(world, land, &lowest, &highest, NULL);
        loam_read_samples(world, land, LOAM_CHANNEL_HEIGHT, 1, (loam_window){0, 0, 2, 2}, heights, NULL);
    }
}

// Builds things from the ground and the properties, in which a wrong layer or level would be used as an index.
static void derive_from_terrain(const loam_world *world, loam_terrain land, const loam_terrain_info *info,
                                loam_vec3 local)
{
    const loam_vec3 at = loam_to_world(&info->transform, local);
    loam_layers_at(world, land, at.x, at.z);
    loam_water_depth_at(world, land, at.x, at.z);
    loam_biome_weight_at(world, land, "forest", at.x, at.z);
    loam_instance instances[4];
    loam_scatter_list(world, land, 0, (loam_rect){{at.x, at.z}, {at.x + 4, at.z + 4}}, instances, 4, NULL);

    loam_mesh_desc mesh = loam_mesh_defaults();
    mesh.window = (loam_window){0, 0, 6, 6};
    loam_mesh_destroy(loam_mesh_create(world, land, &mesh, NULL));
    loam_mesh_destroy(loam_water_mesh_create(world, land, &mesh, NULL));

    uint8_t texels[4 * 4 * 4];
    loam_colormap_desc colours = loam_colormap_defaults();
    colours.resolution = (loam_extent){4, 4};
    colours.rect = (loam_rect){info->corner, {local.x, local.z}};
    loam_colormap_bake(world, land, &colours, texels, NULL);
}

static void edit_terrain(loam_world *world, loam_terrain land, const loam_terrain_info *info, loam_vec3 local)
{
    const char *tool = info->kind == LOAM_KIND_HEIGHTFIELD ? "raise" : "dig";
    const loam_edit edit = loam_edit_of(land, tool, loam_ball(local, 2 * MIN(info->cell.x, info->cell.z)), NULL);
    const uint64_t before = world_hash(world);
    loam_error error = {0};
    if (!explained(loam_apply(world, &edit, &error), &error)) {
        require(world_hash(world) == before);
    } else if (world_hash(world) != before && loam_undo(world, NULL)) {
        loam_redo(world, NULL);
    }
}

void use_world(loam_world *world)
{
    loam_terrain terrains[MOST_TERRAINS];
    const int32_t count = loam_terrain_list(world, terrains, MOST_TERRAINS);
    for (int32_t i = 0; i < MIN(count, MOST_TERRAINS); i++) {
        if (!loam_terrain_exists(world, terrains[i])) {
            continue;
        }
        const loam_terrain_info info = info_of(world, terrains[i]);
        loam_vec3 local = {info.corner.x + 4 * info.cell.x, info.corner_y + 4 * info.cell_y,
                           info.corner.z + 4 * info.cell.z};
        local.y = info.kind == LOAM_KIND_HEIGHTFIELD ? info.high : local.y;
        query_terrain(world, terrains[i], &info, local);
        derive_from_terrain(world, terrains[i], &info, local);
        edit_terrain(world, terrains[i], &info, local);
    }
}

bool save_and_compare(trial *run, const char *path)
{
    loam_error error = {0};
    if (!explained(loam_world_save(run->world, path, &error), &error)) {
        return false;
    }
    loam_world *again = loam_world_open(path, &run->desc, &error);
    assert_done(again, &error);
    require(world_hash(again) == world_hash(run->world));
    loam_world_destroy(again);
    return true;
}
