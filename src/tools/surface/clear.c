// The clear tool, which marks samples as free of vegetation and other scatter, or lets it grow back.
#include "heightfield/felled_instances.h"
#include "tools/sample_rows.h"
#include "world/properties/appearance.h"

static const loam_field fields[] = {
    {CHOICE_FIELD(loam_clear_tool, rule, lm_rule_choices), .initial = {LOAM_RULE_ALL},
     .help = "The scatter rule whose instances are cleared"},
    {BOOL_FIELD(loam_clear_tool, regrow), .help = "Bring back what was cleared; with all rules, also what was felled"},
};

static const loam_fields table = OPTIONS_TABLE(loam_clear_tool, fields);

// A stump records one felled instance, so removing it brings the instance back.
static void remove_stumps(const tool_row *row)
{
    height_chunk *ground = row->ground;
    int32_t kept = 0;
    for (int32_t i = 0; i < ground->stump_count; i++) {
        const int32_t along = sample_near_mark(ground->stumps[i]) - row->first;
        ground->stumps[kept] = ground->stumps[i];
        kept += along < 0 || along >= row->count || row->weights[along] <= 0;
    }
    ground->stump_count = kept;
}

static bool clear_row(const void *context, const tool_row *row, loam_error *error)
{
    (void)error;
    const loam_clear_tool *desc = context;
    const uint32_t rules = desc->rule == LOAM_RULE_ALL ? UINT32_MAX : 1u << desc->rule;
    uint32_t *cleared = row_items(row, LOAM_CHANNEL_CLEARED);
    for (int32_t i = 0; i < row->count; i++) {
        if (row->weights[i] > 0) {
            cleared[i] = desc->regrow ? cleared[i] & ~rules : cleared[i] | rules;
        }
    }
    if (desc->regrow && desc->rule == LOAM_RULE_ALL) {
        remove_stumps(row);
    }
    return true;
}

static bool run(const tool_call *call, loam_error *error)
{
    return lm_edit_rows(call, CHANNEL_BIT(LOAM_CHANNEL_CLEARED), clear_row, call->desc, error);
}

const tool lm_clear_tool = {{"clear", "Clear the target of trees, bushes and rocks, or let them grow back",
                             HEIGHTFIELDS, ANY_TARGET, .fields = &table},
                            .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
