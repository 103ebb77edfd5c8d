// The hole tool, which cuts holes in a heightfield or fills them.
#include "tools/sample_rows.h"

static const loam_field fields[] = {
    {BOOL_FIELD(loam_hole_tool, fill), .help = "Close holes, and bring back the ground that was there"},
};

static const loam_fields table = OPTIONS_TABLE(loam_hole_tool, fields);

static bool cut_row(const void *context, const tool_row *row, loam_error *error)
{
    (void)error;
    uint8_t *holes = row_items(row, LOAM_CHANNEL_HOLE);
    for (int32_t i = 0; i < row->count; i++) {
        if (row->weights[i] > 0) {
            holes[i] = !((const loam_hole_tool *)context)->fill;
        }
    }
    return true;
}

static bool run(const tool_call *call, loam_error *error)
{
    return lm_edit_rows(call, CHANNEL_BIT(LOAM_CHANNEL_HOLE), cut_row, call->desc, error);
}

const tool lm_hole_tool = {
    {"hole", "Cut a hole at every sample in the target, or fill it", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
    .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
