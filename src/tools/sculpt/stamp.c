// The stamp tool, which blends a grid of heights into the ground, moved, scaled and rotated.
#include "tools/sample_rows.h"

#include <assert.h>

enum {
    LONGEST_SIDE = 8193
};

static const loam_field fields[] = {
    {LIST_FIELD(loam_stamp_tool, heights, LOAM_FIELD_FLOATS, LONGEST_SIDE *LONGEST_SIDE, LOAM_MAX_HEIGHT),
     .help = "The grid of heights, row by row"},
    {INT_FIELD(loam_stamp_tool, samples, 0, LONGEST_SIDE),
     .help = "The grid's width and depth; by default it is square"},
    {PLACE_FIELD(loam_stamp_tool, centre), .initial = {NAN, NAN}, .optional = true,
     .help = "Where the grid's middle goes; by default to the target's middle"},
    {NUMBER_FIELD(loam_stamp_tool, size, 1e-3, 1e7), .initial = {NAN, NAN}, .optional = true, .unit = "m",
     .help = "The distance from the grid's first sample to its last; by default the target's size"},
    {NUMBER_FIELD(loam_stamp_tool, turn, -720, 720), .unit = "degrees", .role = LOAM_ROLE_HEADING,
     .help = "Rotation about y"},
    {NUMBER_FIELD(loam_stamp_tool, scale, -1e7, 1e7), .initial = {1}, .help = "Multiplies the grid's heights"},
    {HEIGHT_FIELD(loam_stamp_tool, offset), .help = "Is added to the grid's heights"},
    {CHOICE_FIELD(loam_stamp_tool, mode, lm_blend_names),
     .help = "How the grid's heights are combined with the ground"},
    {NUMBER_FIELD(loam_stamp_tool, fade, 0, 1e7), .unit = "m", .help = "How far inside its edge the stamp fades out"},
};

static const loam_fields table = OPTIONS_TABLE(loam_stamp_tool, fields);

static loam_extent samples_of(const loam_stamp_tool *desc)
{
    const int32_t side = (int32_t)sqrt(desc->heights.count);
    return desc->samples.x || desc->samples.z ? desc->samples : (loam_extent){side, side};
}

static bool check(const void *given, loam_error *error)
{
    const loam_stamp_tool *desc = given;
    const loam_extent samples = samples_of(desc);
    if (samples.x < 2 || samples.z < 2 || samples.x * samples.z != desc->heights.count) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%d heights do not make a grid of %d x %d samples, at least 2 each way",
                    desc->heights.count, samples.x, samples.z);
    }
    return true;
}

/// Where the grid lies on the terrain.
typedef struct pose {
    loam_vec2 centre, size;
    double cosine, sine;
} pose;

static pose pose_of(const loam_stamp_tool *desc, loam_rect target)
{
    const loam_vec2 middle = rect_centre(target);
    return (pose){
        {isnan(desc->centre.x) ? middle.x : desc->centre.x, isnan(desc->centre.z) ? middle.z : desc->centre.z},
        {isnan(desc->size.x) ? MAX(target.max.x - target.min.x, 1e-3) : desc->size.x,
         isnan(desc->size.z) ? MAX(target.max.z - target.min.z, 1e-3) : desc->size.z},
        lm_cos_degrees(desc->turn),
        lm_sin_degrees(desc->turn)};
}

static loam_rect footprint(const void *desc, loam_rect target)
{
    const pose at = pose_of(desc, target);
    const double across = (fabs(at.cosine) * at.size.x + fabs(at.sine) * at.size.z) / 2;
    const double down = (fabs(at.sine) * at.size.x + fabs(at.cosine) * at.size.z) / 2;
    return (loam_rect){{at.centre.x - across, at.centre.z - down}, {at.centre.x + across, at.centre.z + down}};
}

// Bilinear interpolation, with u and v from 0 to 1 over the whole grid.
static double height_in_grid(const loam_stamp_tool *desc, loam_extent samples, double u, double v)
{
    assert(samples.x >= 2 && samples.z >= 2);
    const double column = CLAMP(u, 0.0, 1.0) * (samples.x - 1);
    const double line = CLAMP(v, 0.0, 1.0) * (samples.z - 1);
    const int32_t x = MIN((int32_t)column, samples.x - 2);
    const int32_t z = MIN((int32_t)line, samples.z - 2);
    const float *upper = desc->heights.items + z * samples.x + x;
    const float *lower = upper + samples.x;
    const double top = upper[0] + ((double)upper[1] - upper[0]) * (column - x);
    const double bottom = lower[0] + ((double)lower[1] - lower[0]) * (column - x);
    return top + (bottom - top) * (line - z);
}

static bool stamp_row(const void *context, const tool_row *row, loam_error *error)
{
    (void)error;
    const pose *at = context;
    const loam_stamp_tool *desc = row->call->desc;
    const loam_extent samples = samples_of(desc);
    float heights[CHUNK_SIDE];
    for (int32_t i = 0; i < row->count; i++) {
        const loam_vec2 place = sample_place(&row->call->land->grid, row->x + i, row->z);
        const double x = (place.x - at->centre.x) * at->cosine - (place.z - at->centre.z) * at->sine;
        const double z = (place.x - at->centre.x) * at->sine + (place.z - at->centre.z) * at->cosine;
        const double inside = MIN(at->size.x / 2 - fabs(x), at->size.z / 2 - fabs(z));
        const double height = height_in_grid(desc, samples, x / at->size.x + 0.5, z / at->size.z + 0.5);
        heights[i] = (float)(desc->offset + desc->scale * height);
        row->weights[i] *= inside < -1e-6 ? 0 : inside >= desc->fade - 1e-6 ? 1 : ease((float)(inside / desc->fade));
    }
    lm_row_blend(row, heights, desc->mode);
    return true;
}

static bool run(const tool_call *call, loam_error *error)
{
    const pose at = pose_of(call->desc, lm_target_bounds(&call->target, &call->land->grid));
    return lm_edit_rows(call, 0, stamp_row, &at, error);
}

const tool lm_stamp_tool = {
    {"stamp", "Press a grid of heights into the ground", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
    .check = check,
    .footprint = footprint,
    .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
