// The flat tool, which replaces the ground by a level plane and removes its water.
#include "tools/sample_rows.h"

static const loam_field fields[] = {
    {HEIGHT_FIELD(loam_flat_tool, height), .help = "The height of the new ground"},
};

static const loam_fields table = OPTIONS_TABLE(loam_flat_tool, fields);

static bool level_row(const void *context, const tool_row *row, loam_error *error)
{
    (void)error;
    lm_row_blend(row, context, LOAM_BLEND_REPLACE);
    return true;
}

static bool run(const tool_call *call, loam_error *error)
{
    float level[CHUNK_SIDE];
    for (int32_t i = 0; i < CHUNK_SIDE; i++) {
        level[i] = (float)((const loam_flat_tool *)call->desc)->height;
    }
    return lm_edit_rows(call, 0, level_row, level, error);
}

const tool lm_flat_tool = {
    {"flat", "Start again from level ground, with no water", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
    .levels_pads = true,
    .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
