// The raise and lower tools, which add to or subtract from the heights.
#include "tools/sample_rows.h"

static const loam_field fields[] = {
    {NUMBER_FIELD(loam_raise_tool, amount, -LOAM_MAX_HEIGHT, LOAM_MAX_HEIGHT), .initial = {1}, .unit = "m",
     .help = "How far the ground moves at full effect"},
};

static const loam_fields table = OPTIONS_TABLE(loam_raise_tool, fields);

static bool lift_row(const void *context, const tool_row *row, loam_error *error)
{
    (void)error;
    const float amount = *(const float *)context;
    for (int32_t i = 0; i < row->count; i++) {
        const float weight = row->weights[i] > LEAST_WEIGHT ? row->weights[i] : 0;
        row->heights[i] += amount * weight;
    }
    return true;
}

static bool raise_ground(const tool_call *call, loam_error *error)
{
    const float amount = (float)((const loam_raise_tool *)call->desc)->amount;
    return lm_edit_rows(call, 0, lift_row, &amount, error);
}

static bool lower_ground(const tool_call *call, loam_error *error)
{
    const float amount = (float)-((const loam_lower_tool *)call->desc)->amount;
    return lm_edit_rows(call, 0, lift_row, &amount, error);
}

const tool lm_raise_tool = {{"raise", "Lift the ground", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
                            .run = {[LOAM_KIND_HEIGHTFIELD] = raise_ground}};
const tool lm_lower_tool = {{"lower", "Sink the ground", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
                            .run = {[LOAM_KIND_HEIGHTFIELD] = lower_ground}};
