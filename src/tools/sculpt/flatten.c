// The flatten tool, which moves a heightfield or a voxel surface towards one height.
#include "tools/voxel_rows.h"

static const loam_field fields[] = {
    {HEIGHT_FIELD(loam_flatten_tool, height), .initial = {NAN}, .optional = true,
     .help = "The height to move towards; by default that at the target's centre"},
    {NUMBER_FIELD(loam_flatten_tool, strength, 0, 1), .initial = {1},
     .help = "How much of the way to that height the ground moves"},
};

static const loam_fields table = OPTIONS_TABLE(loam_flatten_tool, fields);

static bool flatten_row(const void *context, const tool_row *row, loam_error *error)
{
    (void)error;
    const loam_flatten_tool *desc = context;
    const float height = (float)desc->height;
    const float strength = (float)desc->strength;
    for (int32_t i = 0; i < row->count; i++) {
        row->heights[i] = move_towards(row->heights[i], height, row->weights[i] * strength);
    }
    return true;
}

static bool run(const tool_call *call, loam_error *error)
{
    return lm_edit_rows(call, 0, flatten_row, call->desc, error);
}

// Moves densities towards the SDF of a level plane, so that all above the height becomes air, and all below it rock.
static void flatten_voxel_row(const void *context, const voxel_row *row)
{
    const tool_call *call = context;
    const loam_flatten_tool *desc = call->desc;
    const float band = (float)narrow_band(row->lattice);
    const float above = (float)(lattice_place(row->lattice, 1, row->y) - desc->height);
    const float wanted = CLAMP(above, -band, band);
    for (int32_t i = 0; i < row->count; i++) {
        const float weight = weight_at(&call->target, row->distances[i]) * (float)desc->strength;
        const float clamped = CLAMP(row->densities[i], -band, band);
        row->densities[i] =
            weight > LEAST_WEIGHT && clamped != wanted ? move_towards(clamped, wanted, weight) : row->densities[i];
    }
}

static bool run_on_voxels(const tool_call *call, loam_error *error)
{
    return lm_edit_voxel_rows(&(voxel_row_edit){.call = call, .kernel = flatten_voxel_row, .context = call}, error);
}

const tool lm_flatten_tool = {
    {"flatten", "Move the ground towards one height", HEIGHTFIELDS | VOXELS, ANY_TARGET, .fields = &table},
    .levels_pads = true,
    .run = {[LOAM_KIND_HEIGHTFIELD] = run, [LOAM_KIND_VOXEL] = run_on_voxels}};
