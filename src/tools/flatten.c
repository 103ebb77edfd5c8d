#include "tools/sweep.h"

static const loam_field fields[] = {
    {HEIGHT_FIELD(loam_flatten_tool, height), .initial = {NAN}, .optional = true,
     .help = "The height to move towards; by default that at the target's centre"},
    {NUMBER_FIELD(loam_flatten_tool, strength, 0, 1), .initial = {1}, .help = "How much of the way to go"},
};

static const loam_fields table = FIELD_TABLE(loam_flatten_tool, fields);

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
    return lm_sweep(call, 0, flatten_row, call->desc, error);
}

const tool lm_flatten_tool = {{"flatten", "Move the ground towards one height", HEIGHTFIELDS, ANY_TARGET, &table},
                              .run = run};
