// The water tool, which sets or removes the water level of samples.
#include "tools/sample_rows.h"

static const loam_field fields[] = {
    {HEIGHT_FIELD(loam_water_tool, level), .initial = {NAN}, .optional = true,
     .help = "The water's surface; by default the ground at the target's centre"},
    {BOOL_FIELD(loam_water_tool, drain), .help = "Take the water away"},
};

static const loam_fields table = OPTIONS_TABLE(loam_water_tool, fields);

static bool flood_row(const void *context, const tool_row *row, loam_error *error)
{
    (void)error;
    const loam_water_tool *desc = context;
    float *water = row_items(row, LOAM_CHANNEL_WATER);
    for (int32_t i = 0; i < row->count; i++) {
        if (row->weights[i] > 0) {
            water[i] = desc->drain ? LOAM_DRY : (float)desc->level;
        }
    }
    return true;
}

static bool run(const tool_call *call, loam_error *error)
{
    return lm_edit_rows(call, CHANNEL_BIT(LOAM_CHANNEL_WATER), flood_row, call->desc, error);
}

const tool lm_water_tool = {
    {"water", "Set the level of water in the target, or drain it", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
    .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
