// The road tool, which cuts and fills a graded bed along a spline and paints it.
#include "tools/paths/path.h"
#include "world/properties/layer_mix.h"

static const loam_field fields[] = {
    {LIST_FIELD(loam_road_tool, points, LOAM_FIELD_POINTS, MOST_CONTROL_POINTS, FARTHEST_PLACE), .unit = "m",
     .help = "Control points: x,z follows the ground there, and x,y,z has a given height"},
    {NUMBER_FIELD(loam_road_tool, width, 0.01, 1e4), .initial = {6}, .unit = "m", .help = "The width of the level bed"},
    {NUMBER_FIELD(loam_road_tool, banks, 0, 1e4), .initial = {8}, .unit = "m",
     .help = "How far on each side it blends into the land"},
    {BOOL_FIELD(loam_road_tool, curved), .initial = {1}, .help = "Run through the points in a smooth curve"},
    {BOOL_FIELD(loam_road_tool, closed), .help = "Join the last point to the first"},
    {CHOICE_FIELD(loam_road_tool, layer, lm_layer_names), .initial = {LOAM_LAYER_GRAVEL}, .help = "The bed's layer"},
    {BOOL_FIELD(loam_road_tool, painted), .initial = {1}, .help = "Paint the bed with that layer"},
};

static const loam_fields table = OPTIONS_TABLE(loam_road_tool, fields);

static path_cut cut_of(const loam_road_tool *desc)
{
    return (path_cut){.plan = {desc->points, desc->curved, desc->closed, desc->width, desc->banks, 0},
                      .layer = desc->painted ? desc->layer : LOAM_LAYER_NONE};
}

static bool check(const void *desc, loam_error *error)
{
    const path_cut cut = cut_of(desc);
    return lm_path_check(&cut.plan, error);
}

static loam_rect footprint(const void *desc, loam_rect target)
{
    (void)target;
    const path_cut cut = cut_of(desc);
    return lm_path_footprint(&cut.plan);
}

static double effort(const void *desc, double cell)
{
    const path_cut cut = cut_of(desc);
    return lm_path_effort(&cut.plan, cell);
}

static bool run(const tool_call *call, loam_error *error)
{
    const path_cut cut = cut_of(call->desc);
    return lm_path_cut(call, &cut, error);
}

int32_t loam_road_trace(const loam_road_tool *road, double spacing, loam_vec3 *points, int32_t capacity,
                        loam_error *error)
{
    if (capacity < 0 || (capacity > 0 && !points)) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "the buffer is NULL, or its capacity is negative");
        return -1;
    }
    loam_road_tool desc;
    if (!lm_options_accept(&table, road, &desc, "loam_road_tool_defaults", error) || !check(&desc, error)) {
        return -1;
    }
    const path_cut cut = cut_of(&desc);
    return lm_path_resample(&cut.plan, spacing, points, capacity, error);
}

const tool lm_road_tool = {
    {"road", "Cut and fill an evenly graded road along points", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
    .check = check,
    .footprint = footprint,
    .effort = effort,
    .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
