// From the eroded surface to samples: a smooth spline through it, and then gullies and rocks too small for its texels.
#include "generate/tile.h"

#include "generate/landform_lanes.h"

#include "base/maths.h"

static void spread_rows(const tile *part, const float *texels, bool slope, float rows[][TILE_PITCH])
{
    const int32_t pitch = part->patch.texels.width;
    for (int32_t column = 0; column < part->width; column++) {
        const spline_taps *taps = &part->columns[column];
        const float *weights = slope ? taps->slope : taps->value, *from = texels + taps->first;
        const float a = weights[0], b = weights[1], c = weights[2], d = weights[3];
        for (int32_t row = 0; row < part->patch.texels.depth; row++, from += pitch) {
            rows[row][column] = (from[0] * a + from[1] * b) + (from[2] * c + from[3] * d);
        }
    }
}

VECTOR_FUNCTION floats blend_rows(const tile *part, int plane, const spline_taps *taps, const float *weights,
                                  int32_t column)
{
    const float *from = &part->spread[plane][taps->first][column];
    return (floats_load(from) * weights[0] + floats_load(from + TILE_PITCH) * weights[1]) +
           (floats_load(from + 2 * TILE_PITCH) * weights[2] + floats_load(from + 3 * TILE_PITCH) * weights[3]);
}

// Detail fades out as it nears the spacing of the samples, where it would only be speckle.
static float visibility(double wavelength, double spacing)
{
    return (float)CLAMP(wavelength / spacing / 2.5 - 1, 0, 1);
}

// Large mountains and small cells bring many octaves into view, and their slopes add up.
static float taper(const noise_field *field, const noise_octave *octave)
{
    return MIN(1, 3.5f / (float)(octave - field->octaves + 1));
}

#define GULLIES_A_CELL 1.1f

// Grooves that run down the slope. Each octave follows the slope that the last one left, so they branch.
static floats gullies(const landform *form, double spacing, places at, planar slope, floats strength)
{
    const noise_field *field = &form->stripes;
    floats sum = {0};
    for (const noise_octave *octave = field->octaves; octave < field->octaves + field->count; octave++) {
        const float wavelength = (float)(1 / (octave->x.frequency * GULLIES_A_CELL));
        const float depth = 0.05f * wavelength * visibility(wavelength, spacing) * taper(field, octave);
        if (depth == 0) {
            break;
        }
        if (field->turned) {
            at = turn_places(at);
            slope = turn_planar(slope);
        }
        const floats scale = 1.0f / (planar_length(slope) + 0.05f);
        const planar across = {-slope.z * scale, slope.x * scale};
        const planar stripes = stripes_at(octave, at, (planar){across.x * GULLIES_A_CELL, across.z * GULLIES_A_CELL});
        // The fold gives each groove a sharp bed.
        sum += (floats_sqrt(floats_max(stripes.x + planar_length(stripes), floats_all(0)) * 2.0f) - 1.0f) * strength *
               depth;
        const floats tilt = stripes.z * strength * (-6.28f * depth / wavelength);
        slope = (planar){slope.x + across.x * tilt, slope.z + across.z * tilt};
    }
    return sum;
}

/// Two readings of the same noise, in metres at a slope of about 1.
typedef struct rubble_lanes {
    floats lumps;
    floats crags; ///< Folded, so that it breaks along edges.
} rubble_lanes;

static rubble_lanes rubble(const landform *form, double spacing, places at)
{
    const noise_field *field = &form->rubble;
    rubble_lanes sum = {0};
    floats last = {0};
    for (const noise_octave *octave = field->octaves; octave < field->octaves + field->count; octave++) {
        const float wavelength = (float)(1 / octave->x.frequency);
        const float size = wavelength * visibility(1.75f * wavelength, spacing) * taper(field, octave);
        if (size == 0) {
            break;
        }
        at = field->turned ? turn_places(at) : at;
        const floats value = octave_2d(octave, at, 1);
        sum.lumps += value * size;
        // Each octave shows where the last one stands out, which gathers rocks into outcrops.
        sum.crags +=
            floats_clamp(value * 2.5f + last, -0.25f, 0.6f) * size * floats_clamp(0.6f + 2.0f * last, 0.15f, 1.2f);
        last = value;
    }
    return sum;
}

/// What the surface says at some samples.
typedef struct surface_lanes {
    floats relief, flow, sediment;
    planar slope; ///< In relief a metre.
} surface_lanes;

// Steep ground is bare and broken. Valley floors, and the scree that lies against them, stay smooth.
static floats fine_detail(const landform *form, double spacing, const places *at, const surface_lanes *ground)
{
    // Slopes are judged as they would be at the usual height, so that `height` only scales the land.
    const float usual = (float)(0.275 * form->desc.feature_size);
    const float roughness = form->has_sand ? 0 : (float)form->desc.roughness;
    const planar slope = {ground->slope.x * usual, ground->slope.z * usual};
    const floats steepness = planar_length(slope), bare = floats_ease(90, 0, ground->sediment);
    const floats strength = floats_ease(0.15f, 0.8f, steepness) * bare * (2 * roughness);
    const rubble_lanes rocks = rubble(form, spacing, *at);
    // A high crest is level along its top, and is rock all the same.
    const floats crest = floats_ease(0.4f, 0.75f, ground->relief) * (float)form->desc.ridges;
    const floats rocky = floats_max(floats_ease(0.35f, 0.9f, steepness), crest);
    const floats exposed = rocky * floats_clamp(ground->relief * 1.6f, 0.3f, 1.2f) * bare;
    floats detail =
        rocks.lumps * (0.016f + 0.02f * bare) * sqrtf(roughness) + rocks.crags * exposed * (0.2f * roughness);
    if (mask_bits(strength > 0)) {
        detail += gullies(form, spacing, *at, slope, strength);
    }
    return detail / usual;
}

// Young land keeps the landform's own fine detail, and so does the caller's shape but for its valleys.
static floats with_own_detail(const landform *form, const places *at, const surface_lanes *ground, floats bedrock,
                              floats detail)
{
    const float erosion = (float)form->desc.erosion;
    const float kept = MAX(MIN(1, (0.3f - erosion) / 0.2f), form->own_shape ? 0.7f : 0);
    const floats exact = KERNEL(lm_bedrock_lanes)(form, at, true);
    const floats own = (exact - bedrock) * floats_ease(128, 0, ground->sediment);
    const floats eroded = ground->relief + own * kept + detail * (form->own_shape ? 1 : 1 - kept);
    return erosion < 0.1f ? floats_mix(exact, eroded, floats_all(erosion * 10)) : eroded;
}

void KERNEL(lm_tile_from_patch)(const drainage *land, tile *part)
{
    const landform *form = land->form;
    spread_rows(part, part->patch.relief, false, part->spread[ROWS_RELIEF]);
    spread_rows(part, part->patch.relief, true, part->spread[ROWS_SLOPE]);
    spread_rows(part, part->patch.flow, false, part->spread[ROWS_FLOW]);
    spread_rows(part, part->patch.sediment, false, part->spread[ROWS_SEDIMENT]);
    if (land->keeps_bedrock) {
        spread_rows(part, part->patch.bedrock, false, part->spread[ROWS_BEDROCK]);
    }
    for (int32_t row = 0; row < part->depth; row++) {
        const spline_taps *taps = &part->rows[row];
        for (int32_t column = 0; column < part->width; column += LANES) {
            const places at = {doubles_load(part->x + column), doubles_all(part->z[row])};
            const surface_lanes ground = {
                .relief = blend_rows(part, ROWS_RELIEF, taps, taps->value, column),
                .flow = blend_rows(part, ROWS_FLOW, taps, taps->value, column),
                .sediment = blend_rows(part, ROWS_SEDIMENT, taps, taps->value, column),
                .slope = {blend_rows(part, ROWS_SLOPE, taps, taps->value, column),
                          blend_rows(part, ROWS_RELIEF, taps, taps->slope, column)},
            };
            const floats detail = fine_detail(form, part->spacing, &at, &ground);
            floats relief = ground.relief + detail;
            if (land->keeps_bedrock) {
                const floats bedrock = blend_rows(part, ROWS_BEDROCK, taps, taps->value, column);
                relief = with_own_detail(form, &at, &ground, bedrock, detail);
            }
            if (form->has_sand) {
                // Old dunes have lost sand, and the eroded ground shows through them.
                relief += KERNEL(lm_sand_lanes)(form, &at) * (1.0f - (float)form->desc.erosion * 0.25f);
            }
            const int32_t sample = row * TILE_PITCH + column;
            floats_store(part->heights + sample, KERNEL(lm_metres_lanes)(form, relief));
            floats_store(part->flow + sample, ground.flow);
            floats_store(part->sediment + sample, ground.sediment);
        }
    }
}

void KERNEL(lm_tile_from_landform)(const landform *form, float relief_scale, tile *part)
{
    for (int32_t row = 0; row < part->depth; row++) {
        for (int32_t column = 0; column < part->width; column += LANES) {
            const places at = {doubles_load(part->x + column), doubles_all(part->z[row])};
            floats relief = KERNEL(lm_bedrock_lanes)(form, &at, true) * relief_scale;
            if (form->has_sand) {
                relief += KERNEL(lm_sand_lanes)(form, &at);
            }
            floats_store(part->heights + row * TILE_PITCH + column, KERNEL(lm_metres_lanes)(form, relief));
        }
    }
}

void KERNEL(lm_tile_round)(tile *part, float low, float high, float step)
{
    for (int32_t row = 0; row < part->depth; row++) {
        for (int32_t column = 0; column < part->width; column += LANES) {
            float *place = part->heights + row * TILE_PITCH + column;
            const floats steps = floats_load(place) / step;
            const floats rounded = floats_select(floats_abs(steps) < 0x1p22f, floats_round(steps), steps) * step;
            floats_store(place, floats_clamp(rounded, low, high));
        }
    }
}
