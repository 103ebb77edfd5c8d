// The landform tool. It runs the generator on a grid that just covers the target, and blends the result into the
// ground.
#include "base/jobs.h"
#include "generate/generator.h"
#include "tools/sample_rows.h"

enum {
    /// Tiles of 64 x 64 samples that are generated together, along each side of a block.
    BLOCK_TILES = 8,
    BLOCK = BLOCK_TILES * CHUNK_CELLS
};

#define CONTROL_FIELD(member) NUMBER_FIELD(loam_landform_tool, member, 0, 1), .initial = {NAN}, .optional = true

static const loam_field fields[] = {
    {CHOICE_FIELD(loam_landform_tool, shape, lm_shape_names), .initial = {LOAM_SHAPE_HILLS},
     .help = "The kind of land"},
    {SEED_FIELD(loam_landform_tool, seed), .initial = {1}, .help = "Picks the pattern"},
    {NUMBER_FIELD(loam_landform_tool, amplitude, 0.01, 1e5), .initial = {60}, .unit = "m",
     .help = "How far above the base its peaks may reach"},
    {HEIGHT_FIELD(loam_landform_tool, base), .help = "The height of its lowest plains"},
    {NUMBER_FIELD(loam_landform_tool, feature_size, 1, 1e6), .initial = {NAN}, .optional = true, .unit = "m",
     .help = "The width of one mountain; by default a third of the target"},
    {CHOICE_FIELD(loam_landform_tool, mode, lm_blend_names), .initial = {LOAM_BLEND_REPLACE},
     .help = "How the new land is combined with the ground"},
    {CONTROL_FIELD(roughness), .help = "How strong small detail is, relative to large"},
    {CONTROL_FIELD(ridges), .help = "From rounded tops to sharp crests"},
    {CONTROL_FIELD(erosion), .help = "How deep water has cut"},
    // An edit with no version means 1 in every release, so that scripts and programs keep their results.
    {INT_FIELD(loam_landform_tool, version, 1, LOAM_GENERATOR_VERSION), .is_version = true, .initial = {1},
     .help = "The version of the generator"},
};

static const loam_fields table = OPTIONS_TABLE(loam_landform_tool, fields);

typedef struct block {
    tool_call call;    ///< The tool's call, with this block as its window.
    loam_window whole; ///< The tool's whole window, which is also the generator's grid.
    generator *maker;
    float *heights; ///< BLOCK x BLOCK
} block;

static bool generate_tile(void *job, int32_t index, loam_error *error)
{
    const block *part = job;
    const loam_window window = part->call.window;
    const int32_t x = index % BLOCK_TILES * CHUNK_CELLS;
    const int32_t z = index / BLOCK_TILES * CHUNK_CELLS;
    if (x >= window.width || z >= window.depth) {
        return true;
    }
    float heights[CHUNK_SAMPLES];
    float water[CHUNK_SAMPLES];
    uint8_t flow[CHUNK_SAMPLES];
    uint8_t sediment[CHUNK_SAMPLES];
    generated_ground made = {.heights = heights, .water = water, .flow = flow, .sediment = sediment};
    const loam_window tile = {window.x - part->whole.x + x, window.z - part->whole.z + z, CHUNK_SIDE, CHUNK_SIDE};
    const bool done = lm_generator_fill(part->maker, 0, tile, &made, error);
    for (int32_t row = 0; done && row < CHUNK_CELLS; row++) {
        memcpy(part->heights + (z + row) * BLOCK + x, heights + row * CHUNK_SIDE, CHUNK_CELLS * sizeof(float));
    }
    return done;
}

static bool blend_row(const void *context, const tool_row *row, loam_error *error)
{
    (void)error;
    const block *part = context;
    const loam_landform_tool *desc = row->call->desc;
    const float *made = part->heights + (row->z - part->call.window.z) * BLOCK + (row->x - part->call.window.x);
    float heights[CHUNK_SIDE];
    for (int32_t i = 0; i < row->count; i++) {
        heights[i] = (float)(desc->base + made[i]);
    }
    lm_row_blend(row, heights, desc->mode);
    return true;
}

static generator *make_generator(const tool_call *call, loam_error *error)
{
    const loam_landform_tool *desc = call->desc;
    const grid *shape = &call->land->grid;
    const loam_window window = call->window;
    loam_generate_desc settings;
    lm_fields_reset_original(loam_generate_fields(), &settings);
    settings.shape = desc->shape;
    settings.seed = desc->seed;
    settings.version = desc->version;
    settings.height = desc->amplitude;
    settings.feature_size = desc->feature_size;
    settings.roughness = desc->roughness;
    settings.ridges = desc->ridges;
    settings.erosion = desc->erosion;
    settings.rivers = settings.lakes = false;
    settings.wrap =
        shape->domain == LOAM_DOMAIN_TORUS && (window.width == shape->cells.x || window.depth == shape->cells.z);
    settings.samples = (loam_extent){MAX(window.width, 2), MAX(window.depth, 2)};
    settings.cell = CLAMP(sqrt(shape->cell.x * shape->cell.z), 0.01, 1e4);
    return lm_generator_create(&settings, &call->edit->world->desc, error);
}

static bool run(const tool_call *call, loam_error *error)
{
    const loam_world_desc *host = &call->edit->world->desc;
    const loam_window whole = call->window;
    block part = {.call = *call, .whole = whole, .maker = make_generator(call, error)};
    if (!part.maker) {
        return false;
    }
    part.heights = lm_allocate(&host->allocator, BLOCK * BLOCK, sizeof(float), error);
    bool done = part.heights != NULL;
    for (int32_t z = 0; done && z < whole.depth; z += BLOCK) {
        for (int32_t x = 0; done && x < whole.width; x += BLOCK) {
            part.call.window =
                (loam_window){whole.x + x, whole.z + z, MIN(BLOCK, whole.width - x), MIN(BLOCK, whole.depth - z)};
            done = lm_parallel_for(&host->jobs, BLOCK_TILES * BLOCK_TILES, generate_tile, &part, error) &&
                   lm_edit_rows(&part.call, 0, blend_row, &part, error);
        }
        done = done && (whole.depth <= BLOCK ||
                        lm_progress(&host->progress, "shaping", fmin((z + (double)BLOCK) / whole.depth, 1), error));
    }
    lm_release(&host->allocator, part.heights);
    lm_generator_destroy(part.maker);
    return done;
}

const tool lm_landform_tool = {
    {"landform", "Blend in land of any of the generator's shapes", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
    .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
