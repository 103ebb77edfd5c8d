// The noise tool, which blends fractal gradient noise into the heights.
#include <loam/noise.h>

#include "tools/sample_rows.h"

static const loam_field fields[] = {
    {SEED_FIELD(loam_noise_tool, seed), .initial = {1}, .help = "Picks the pattern"},
    {CHOICE_FIELD(loam_noise_tool, mode, lm_blend_names), .initial = {LOAM_BLEND_REPLACE},
     .help = "How the noise is combined with the ground"},
    {NUMBER_FIELD(loam_noise_tool, amplitude, 0, 1e6), .initial = {20}, .unit = "m",
     .help = "The most that the noise differs from the base"},
    {HEIGHT_FIELD(loam_noise_tool, base), .help = "The height that the noise is centred on"},
    {NUMBER_FIELD(loam_noise_tool, wavelength, 0.01, 1e7), .initial = {128}, .unit = "m",
     .help = "The size of the largest bumps"},
    {INT_FIELD(loam_noise_tool, octaves, 1, 16), .initial = {5}, .help = "How many ever finer layers there are"},
    {NUMBER_FIELD(loam_noise_tool, gain, 0, 1), .initial = {0.5},
     .help = "Each octave's strength, as a share of the one before"},
};

static const loam_fields table = OPTIONS_TABLE(loam_noise_tool, fields);

static bool noise_row(const void *context, const tool_row *row, loam_error *error)
{
    const loam_noise_tool *desc = row->call->desc;
    loam_vec2 places[CHUNK_SIDE];
    float heights[CHUNK_SIDE];
    lm_row_places(row, places);
    if (!loam_noise_points_2d(context, places, (size_t)row->count, heights, error)) {
        return false;
    }
    for (int32_t i = 0; i < row->count; i++) {
        heights[i] = (float)(desc->base + desc->amplitude * heights[i]);
    }
    lm_row_blend(row, heights, desc->mode);
    return true;
}

static bool run(const tool_call *call, loam_error *error)
{
    const loam_noise_tool *desc = call->desc;
    const grid *shape = &call->land->grid;
    loam_noise_desc noise = loam_noise_defaults();
    noise.seed = desc->seed;
    noise.wavelength = desc->wavelength;
    noise.octaves = desc->octaves;
    noise.gain = desc->gain;
    if (shape->domain == LOAM_DOMAIN_TORUS) {
        noise.period = (loam_vec2){shape->cells.x * shape->cell.x, shape->cells.z * shape->cell.z};
    }
    return lm_edit_rows(call, 0, noise_row, &noise, error);
}

const tool lm_noise_tool = {
    {"noise", "Replace the ground with gradient noise, or add some", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
    .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
