// The paint and unpaint tools, which lay ground layers over those that the layer rules choose, and take them off again.
#include "tools/voxel_rows.h"
#include "world/properties/layer_mix.h"

static const loam_field paint_fields[] = {
    {CHOICE_FIELD(loam_paint_tool, layer, lm_layer_names), .initial = {LOAM_LAYER_DIRT}, .help = "The layer to lay on"},
    {NUMBER_FIELD(loam_paint_tool, strength, 0, 1), .initial = {1}, .help = "How much of the ground it covers"},
};

static const loam_field unpaint_fields[] = {
    {NUMBER_FIELD(loam_unpaint_tool, strength, 0, 1), .initial = {1}, .help = "How much of the paint is removed"},
};

static const loam_fields paint_table = OPTIONS_TABLE(loam_paint_tool, paint_fields);
static const loam_fields unpaint_table = OPTIONS_TABLE(loam_unpaint_tool, unpaint_fields);

static bool paint_row(const void *context, const tool_row *row, loam_error *error)
{
    (void)error;
    const loam_paint_tool *desc = context;
    loam_layer_mix *mixes = row_items(row, LOAM_CHANNEL_PAINT);
    for (int32_t i = 0; i < row->count; i++) {
        if (row->weights[i] > LEAST_WEIGHT) {
            mixes[i] = lm_mix_painted(mixes[i], desc->layer, row->weights[i] * (float)desc->strength);
        }
    }
    return true;
}

typedef struct voxel_paint {
    const loam_target *target;
    const loam_paint_tool *desc;
} voxel_paint;

// Paints rock and air throughout the target, since a coarse LOD takes its paint from samples far from the surface.
static void paint_voxel_row(const void *context, const voxel_row *row)
{
    const voxel_paint *work = context;
    for (int32_t i = 0; i < row->count; i++) {
        const float weight = weight_at(work->target, row->distances[i]);
        if (weight > LEAST_WEIGHT) {
            row->paint[i] = lm_mix_painted(row->paint[i], work->desc->layer, weight * (float)work->desc->strength);
        }
    }
}

static bool paint_heightfield(const tool_call *call, loam_error *error)
{
    return lm_edit_rows(call, CHANNEL_BIT(LOAM_CHANNEL_PAINT), paint_row, call->desc, error);
}

static bool paint_voxels(const tool_call *call, loam_error *error)
{
    const voxel_paint work = {&call->target, call->desc};
    return lm_edit_voxel_rows(
        &(voxel_row_edit){.call = call, .extras = WITH_PAINT, .kernel = paint_voxel_row, .context = &work}, error);
}

// To unpaint is to paint with LOAM_LAYER_NONE.
static bool unpaint(const tool_call *call, loam_error *error)
{
    const loam_paint_tool desc = {.layer = LOAM_LAYER_NONE,
                                  .strength = ((const loam_unpaint_tool *)call->desc)->strength};
    tool_call erasing = *call;
    erasing.desc = &desc;
    return lm_paint_tool.run[call->land->kind->id](&erasing, error);
}

const tool lm_paint_tool = {
    {"paint", "Lay a ground layer over the rules", HEIGHTFIELDS | VOXELS, ANY_TARGET, .fields = &paint_table},
    .run = {[LOAM_KIND_HEIGHTFIELD] = paint_heightfield, [LOAM_KIND_VOXEL] = paint_voxels}};
const tool lm_unpaint_tool = {
    {"unpaint", "Give painted ground back to the rules", HEIGHTFIELDS | VOXELS, ANY_TARGET, .fields = &unpaint_table},
    .run = {[LOAM_KIND_HEIGHTFIELD] = unpaint, [LOAM_KIND_VOXEL] = unpaint}};
