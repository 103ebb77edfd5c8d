#include "fuzz/specimens.h"
#include "support/edits.h"

static double slopes(void *context, double x, double z)
{
    (void)context;
    return 9 + floor(x) / 16 + z * z / 64;
}

// Two chunks, so that it has a coarse level.
static loam_terrain make_field(loam_world *world, loam_error *error)
{
    loam_properties properties = loam_properties_defaults();
    assert_done(loam_asset_add(world, "a.png", "\x89PNG", 4, properties.materials[2].texture, error), error);
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){68, 9};
    desc.corner = (loam_vec2){0, 0};
    desc.function = slopes;
    desc.properties = &properties;
    return loam_heightfield_create(world, &desc, error);
}

static loam_terrain make_volume(loam_world *world, loam_error *error)
{
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.size = (loam_vec3){16, 8, 8};
    desc.cell = 1;
    desc.chunk_cells = 8;
    desc.density_json = "{\"type\": \"union\", \"first\": {\"type\": \"plane\"}, \"second\": {\"type\": \"box\"}}";
    return loam_voxel_create(world, &desc, error);
}

static loam_terrain make_torus(loam_world *world, loam_error *error)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_HILLS;
    desc.wrap = true;
    desc.size = (loam_vec2){128, 128};
    desc.cell = 8;
    desc.corner = (loam_vec2){0, 0};
    return loam_generate(world, &desc, error);
}

static loam_terrain make_endless(loam_world *world, loam_error *error)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_FLAT;
    desc.endless = true;
    return loam_generate(world, &desc, error);
}

static const struct {
    loam_terrain (*make)(loam_world *world, loam_error *error);
    const char *edits;
} recipes[SPECIMEN_COUNT] = {
    {make_field, "[{\"tool\": \"paint\", \"brush\": [3, 3, 2], \"layer\": \"mud\"},"
                 " {\"tool\": \"hole\", \"rect\": [10, 1, 11, 2]},"
                 " {\"tool\": \"water\", \"rect\": [2, 2, 66, 5], \"level\": 12},"
                 " {\"tool\": \"clear\", \"brush\": [20, 4, 2], \"rule\": \"bushes\"},"
                 " {\"tool\": \"biome\", \"brush\": [4, 4, 9], \"name\": \"forest\", \"density\": 0.5},"
                 " {\"tool\": \"excavate\", \"brush\": [4, 4, 4, 1], \"shape\": \"cube\"}]"},
    {make_volume, "[{\"tool\": \"dig\", \"brush\": [-4, 0, 0, 2], \"falloff\": 0.5},"
                  " {\"tool\": \"build\", \"box\": [3, 0, -1, 5, 2, 1]},"
                  " {\"tool\": \"paint\", \"brush\": [-4, -1, 0, 2], \"layer\": \"layer9\"}]"},
    {make_torus, "[{\"tool\": \"raise\", \"brush\": [0, 0, 20], \"amount\": 3, \"feather\": 5},"
                 " {\"tool\": \"fell\", \"brush\": [64, 64, 60]}]"},
    {make_endless, "[{\"tool\": \"lower\", \"rect\": [4, 4, 6, 6], \"terrain\": 1, \"local\": true}]"},
};

void trial_unpack(trial *run, fuzz_input tar)
{
    loam_error error;
    assert_done(lm_archive_unpack(run->files, tar.bytes, tar.size, &error), &error);
}

bool trial_open(trial *run, const char *path)
{
    loam_error error = {0};
    loam_world_destroy(run->world);
    run->world = loam_world_open(path, &run->desc, &error);
    return explained(run->world != NULL, &error);
}

static fuzz_input as_tar(trial *run)
{
    require(save_and_compare(run, TRIAL_FOLDER "/a.tar"));
    return trial_read(run, TRIAL_FOLDER "/a.tar");
}

static fuzz_input as_delta(trial *run, loam_delta_desc desc)
{
    loam_error error;
    loam_delta *delta = loam_delta_create(run->world, &desc, &error);
    assert_done(delta, &error);
    const loam_delta copy = uncompressed_delta(delta->bytes, delta->size);
    loam_delta_destroy(delta);
    return (fuzz_input){copy.bytes, copy.size};
}

static void reopen(trial *run, fuzz_input tar)
{
    trial_end(run);
    trial_begin(run);
    trial_unpack(run, tar);
    require(trial_open(run, TRIAL_FOLDER));
}

// Only a bounded heightfield or a torus lets itself be resized.
static void change_terrains(loam_world *world, const char *edits)
{
    loam_error error;
    assert_done(try_edits(world, (loam_terrain){0}, edits, &error), &error);
    set_by_key(world, (loam_terrain){1}, "grass.height", "0.7");
    loam_heightfield_resize(world, (loam_terrain){1}, (loam_extent){12, 9}, (loam_vec2){4, 1}, NULL, NULL);
    assert_done(make_field(world, &error).id && make_volume(world, &error).id, &error);
}

static void make_specimen(specimen *made, uint32_t number)
{
    trial run;
    loam_error error;
    trial_begin_empty(&run);
    assert_done(recipes[number].make(run.world, &error).id != 0, &error);
    made->before = as_tar(&run);
    made->edits = recipes[number].edits;

    require(trial_open(&run, TRIAL_FOLDER "/a.tar"));
    assert_done(try_edits(run.world, (loam_terrain){0}, made->edits, &error), &error);
    made->deltas[WHOLE_DELTA] = as_delta(&run, loam_delta_defaults());
    loam_delta_desc update = loam_delta_defaults();
    update.area = &(loam_rect){{-1e3, -1e3}, {1e3, 1e3}};
    update.since = loam_world_get_stats(run.world).revision - 1;
    made->deltas[UPDATE_OF_AREA] = as_delta(&run, update);
    made->after = as_tar(&run);

    reopen(&run, made->before);
    change_terrains(run.world, made->edits);
    made->deltas[DELTA_OF_TERRAINS] = as_delta(&run, loam_delta_defaults());
    reopen(&run, made->before);
    edit(run.world, number == 1 ? "'tool': 'dig', 'brush': [-3, 0, 0, 2]" : "'tool': 'raise', 'brush': [4, 4, 12]");
    made->patched = as_tar(&run);
    trial_end(&run);

    trial_begin(&made->opened);
    trial_unpack(&made->opened, made->after);
    require(trial_open(&made->opened, TRIAL_FOLDER));
}

specimen *specimen_at(uint32_t number)
{
    static specimen specimens[SPECIMEN_COUNT];
    specimen *chosen = &specimens[number % SPECIMEN_COUNT];
    if (!chosen->edits) {
        make_specimen(chosen, number % SPECIMEN_COUNT);
    }
    return chosen;
}

void mend_chunk(const terrain *land, loam_chunk_key key, fuzz_input packed, uint64_t *hash, uint32_t *holes)
{
    const bool is_there = key.level >= 0 && key.level < land->levels && terrain_has_chunk(land, key);
    byte_reader bytes = {packed.bytes, packed.bytes + packed.size};
    chunk *decoded = is_there ? land->kind->unpack(terrain_site(land, key), &bytes, NULL) : NULL;
    if (decoded) {
        *hash = decoded->hash;
        *holes = decoded->holes;
    }
    lm_release(&land->world->desc.allocator, decoded);
}
