// The valley tool, which cuts a flat bed along a spline. Unlike a road it only lowers the ground.
#include "tools/paths/path.h"

static const loam_field fields[] = {
    {LIST_FIELD(loam_valley_tool, points, LOAM_FIELD_POINTS, MOST_CONTROL_POINTS, FARTHEST_PLACE), .unit = "m",
     .help = "Control points: x,z lies `depth` under the ground there, and x,y,z has a given height"},
    {NUMBER_FIELD(loam_valley_tool, width, 0.01, 1e4), .initial = {16}, .unit = "m",
     .help = "The width of the flat bed"},
    {NUMBER_FIELD(loam_valley_tool, banks, 0, 1e4), .initial = {40}, .unit = "m",
     .help = "How far on each side it blends into the land"},
    {NUMBER_FIELD(loam_valley_tool, depth, 0, 1e5), .initial = {10}, .unit = "m",
     .help = "How far under the ground the bed lies, at points with no height"},
    {BOOL_FIELD(loam_valley_tool, curved), .initial = {1}, .help = "Run through the points in a smooth curve"},
    {BOOL_FIELD(loam_valley_tool, closed), .help = "Join the last point to the first"},
};

static const loam_fields table = OPTIONS_TABLE(loam_valley_tool, fields);

static path_plan plan_of(const loam_valley_tool *desc)
{
    return (path_plan){desc->points, desc->curved, desc->closed, desc->width, desc->banks, desc->depth};
}

static bool check(const void *desc, loam_error *error)
{
    const path_plan plan = plan_of(desc);
    return lm_path_check(&plan, error);
}

static loam_rect footprint(const void *desc, loam_rect target)
{
    (void)target;
    const path_plan plan = plan_of(desc);
    return lm_path_footprint(&plan);
}

static double effort(const void *desc, double cell)
{
    const path_plan plan = plan_of(desc);
    return lm_path_effort(&plan, cell);
}

static bool run(const tool_call *call, loam_error *error)
{
    const path_cut cut = {.plan = plan_of(call->desc), .only_lowers = true, .layer = LOAM_LAYER_NONE};
    return lm_path_cut(call, &cut, error);
}

const tool lm_valley_tool = {
    {"valley", "Cut a flat-bedded valley along points", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
    .check = check,
    .footprint = footprint,
    .effort = effort,
    .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
