// Turns the eroded surface into samples: bicubic interpolation, and then the gullies and rocks that are too small for
// its texels.
#include "generate/v1/tile.h"

#include "generate/v1/landform_lanes.h"

#include "base/maths/maths.h"

#include <assert.h>

// The first pass of the interpolation: blends each row of texels along x, giving values or slopes.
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

// Detail fades out as its wavelength nears the spacing of the samples, where it would only alias.
static float visibility(double wavelength, double spacing)
{
    return (float)CLAMP(wavelength / spacing / 2.5 - 1, 0, 1);
}

// Weakens the later octaves. Large mountains and small cells bring many octaves into view, and their slopes add up.
static float taper(const noise_field *field, const noise_octave *octave)
{
    return MIN(1, 3.5f / (float)(octave - field->octaves + 1));
}

// The positions of the vector at index `i` for the next octave, each of which may be rotated from the last.
VECTOR_FUNCTION places next_places(const noise_field *field, const noise_octave *octave, row_strip *strip, int32_t i)
{
    const bool is_fresh = !field->is_rotated || octave == field->octaves;
    places at = {doubles_load((is_fresh ? strip->x : strip->rotated_x) + i),
                 doubles_load((is_fresh ? strip->z : strip->rotated_z) + i)};
    if (field->is_rotated) {
        at = rotate_places(at);
        doubles_store(strip->rotated_x + i, at.x);
        doubles_store(strip->rotated_z + i, at.z);
    }
    return at;
}

VECTOR_FUNCTION planar planar_load(const float *x, const float *z, int32_t i)
{
    return (planar){floats_load(x + i), floats_load(z + i)};
}

VECTOR_FUNCTION void planar_store(float *x, float *z, int32_t i, planar values)
{
    floats_store(x + i, values.x);
    floats_store(z + i, values.z);
}

#define GULLIES_A_CELL 1.1f

static void add_gully_octave(const noise_field *field, const noise_octave *octave, float wavelength, float depth,
                             row_strip *strip)
{
    const noise_octave own = *octave;
    const int32_t *end = strip->steep + strip->steep_count;
    for (const int32_t *i = strip->steep; i < end; i++) {
        planar slope = planar_load(strip->slope_x, strip->slope_z, *i);
        slope = field->is_rotated ? rotate_planar(slope) : slope;
        const floats scale = 1.0f / (planar_length(slope) + 0.05f);
        planar_store(strip->slope_x, strip->slope_z, *i, slope);
        planar_store(strip->across_x, strip->across_z, *i, (planar){-slope.z * scale, slope.x * scale});
    }
    for (const int32_t *i = strip->steep; i < end; i++) {
        const planar across = planar_load(strip->across_x, strip->across_z, *i);
        const planar wave = {across.x * GULLIES_A_CELL, across.z * GULLIES_A_CELL};
        planar_store(strip->cosine, strip->sine, *i, stripes_at(&own, next_places(field, octave, strip, *i), wave));
    }
    const float tilting = -6.28f * depth / wavelength;
    for (const int32_t *i = strip->steep; i < end; i++) {
        const planar stripes = planar_load(strip->cosine, strip->sine, *i);
        const planar slope = planar_load(strip->slope_x, strip->slope_z, *i);
        const planar across = planar_load(strip->across_x, strip->across_z, *i);
        const floats strength = floats_load(strip->strength + *i), tilt = stripes.z * strength * tilting;
        // The fold gives each groove a sharp bed.
        const floats groove = floats_sqrt(floats_max(stripes.x + planar_length(stripes), floats_all(0)) * 2.0f) - 1.0f;
        floats_store(strip->grooves + *i, floats_load(strip->grooves + *i) + groove * strength * depth);
        planar_store(strip->slope_x, strip->slope_z, *i,
                     (planar){slope.x + across.x * tilt, slope.z + across.z * tilt});
    }
}

// Gullies are grooves that run down the slope. Each octave follows the slope that the last one left, so they branch.
static void add_gullies(const noise_field *field, double spacing, row_strip *strip)
{
    memset(strip->grooves, 0, sizeof strip->grooves);
    for (const noise_octave *octave = field->octaves; octave < field->octaves + field->count; octave++) {
        const float wavelength = (float)(1 / (octave->x.frequency * GULLIES_A_CELL));
        const float depth = 0.05f * wavelength * visibility(wavelength, spacing) * taper(field, octave);
        if (depth == 0) {
            break;
        }
        add_gully_octave(field, octave, wavelength, depth, strip);
    }
}

static void add_rubble(const noise_field *field, double spacing, row_strip *strip)
{
    memset(strip->lumps, 0, sizeof strip->lumps);
    memset(strip->crags, 0, sizeof strip->crags);
    memset(strip->last_rubble, 0, sizeof strip->last_rubble);
    const int32_t count = strip->count;
    for (const noise_octave *octave = field->octaves; octave < field->octaves + field->count; octave++) {
        const float wavelength = (float)(1 / octave->x.frequency);
        const float size = wavelength * visibility(1.75f * wavelength, spacing) * taper(field, octave);
        if (size == 0) {
            break;
        }
        const noise_octave own = *octave;
        for (int32_t i = 0; i < count; i += LANES) {
            const floats value = octave_2d(&own, next_places(field, octave, strip, i), 1);
            const floats last = floats_load(strip->last_rubble + i);
            // Each octave shows where the last one stands out, which gathers rocks into outcrops.
            const floats crag =
                floats_clamp(value * 2.5f + last, -0.25f, 0.6f) * size * floats_clamp(0.6f + 2.0f * last, 0.15f, 1.2f);
            floats_store(strip->lumps + i, floats_load(strip->lumps + i) + value * size);
            floats_store(strip->crags + i, floats_load(strip->crags + i) + crag);
            floats_store(strip->last_rubble + i, value);
        }
    }
}

// Steep ground is bare and broken. Valley floors, and the scree that lies against them, stay smooth.
static void add_fine_detail(const landform *form, double spacing, row_strip *strip)
{
    // Slopes are judged as they would be at the default ratio of height to feature size, so that `height` only scales
    // the land.
    const float usual = (float)(0.275 * form->desc.feature_size), ridges = (float)form->desc.ridges;
    const float roughness = form->has_sand ? 0 : (float)form->desc.roughness, lumpiness = sqrtf(roughness);
    add_rubble(&form->rubble, spacing, strip);
    const int32_t count = strip->count;
    int32_t steep_count = 0;
    for (int32_t i = 0; i < count; i += LANES) {
        const planar slope = {floats_load(strip->slope_x + i) * usual, floats_load(strip->slope_z + i) * usual};
        const floats relief = floats_load(strip->relief + i);
        const floats steepness = planar_length(slope), bare = floats_ease(90, 0, floats_load(strip->sediment + i));
        const floats strength = floats_ease(0.15f, 0.8f, steepness) * bare * (2 * roughness);
        // A high crest is level along its top, and is rock all the same.
        const floats rocky = floats_max(floats_ease(0.35f, 0.9f, steepness), floats_ease(0.4f, 0.75f, relief) * ridges);
        const floats exposed = rocky * floats_clamp(relief * 1.6f, 0.3f, 1.2f) * bare;
        floats_store(strip->detail + i, floats_load(strip->lumps + i) * (0.016f + 0.02f * bare) * lumpiness +
                                            floats_load(strip->crags + i) * exposed * (0.2f * roughness));
        floats_store(strip->strength + i, strength);
        planar_store(strip->slope_x, strip->slope_z, i, slope);
        strip->steep[steep_count] = i;
        steep_count += mask_bits(strength > 0) != 0;
    }
    strip->steep_count = steep_count;
    add_gullies(&form->stripes, spacing, strip);
    for (int32_t i = 0; i < count; i += LANES) {
        floats_store(strip->detail + i, (floats_load(strip->detail + i) + floats_load(strip->grooves + i)) / usual);
    }
    floats_store(strip->detail + (count + LANES - 1) / LANES * LANES, floats_all(0));
}

// Interpolates some rows of the surface into the strip. The last vector of a row spills into the next row, which then
// overwrites it, or into the strip's spare room.
static void read_surface(tile *part, int32_t first_row, int32_t end_row)
{
    row_strip *strip = &part->strip;
    const int32_t width = part->width;
    assert(end_row - first_row <= STRIP_ROWS && width <= TILE_SIDE);
    strip->count = (end_row - first_row) * width;
    for (int32_t row = first_row; row < end_row; row++) {
        const spline_taps taps = part->rows[row];
        const doubles z = doubles_all(part->z[row]);
        for (int32_t column = 0; column < width; column += LANES) {
            const int32_t i = (row - first_row) * width + column, sample = row * TILE_PITCH + column;
            const floats sediment = blend_rows(part, ROWS_SEDIMENT, &taps, taps.value, column);
            doubles_store(strip->x + i, doubles_load(part->x + column));
            doubles_store(strip->z + i, z);
            floats_store(strip->relief + i, blend_rows(part, ROWS_RELIEF, &taps, taps.value, column));
            floats_store(strip->slope_x + i, blend_rows(part, ROWS_SLOPE, &taps, taps.value, column));
            floats_store(strip->slope_z + i, blend_rows(part, ROWS_RELIEF, &taps, taps.slope, column));
            floats_store(strip->sediment + i, sediment);
            floats_store(part->sediment + sample, sediment);
            floats_store(part->flow + sample, blend_rows(part, ROWS_FLOW, &taps, taps.value, column));
        }
    }
    doubles_store(strip->x + strip->count, doubles_all(0));
    doubles_store(strip->z + strip->count, doubles_all(0));
    planar_store(strip->slope_x, strip->slope_z, strip->count, (planar){0});
    planar_store(strip->relief, strip->sediment, strip->count, (planar){0});
}

// Lightly eroded land keeps the landform's own fine detail. So does a caller's shape, except in its valleys.
static floats with_own_detail(const landform *form, const places *at, const row_strip *strip, int32_t i, floats bedrock)
{
    const float erosion = (float)form->desc.erosion;
    const float kept = MAX(MIN(1, (0.3f - erosion) / 0.2f), form->has_user_shape ? 0.7f : 0);
    const floats exact = KERNEL(lm_bedrock_lanes)(form, at, true);
    const floats own = (exact - bedrock) * floats_ease(128, 0, floats_load(strip->sediment + i));
    const floats eroded = floats_load(strip->relief + i) + own * kept +
                          floats_load(strip->detail + i) * (form->has_user_shape ? 1 : 1 - kept);
    return erosion < 0.1f ? floats_mix(exact, eroded, floats_all(erosion * 10)) : eroded;
}

static void finish_row(const drainage *land, tile *part, int32_t row, int32_t start_in_strip)
{
    const landform *form = land->form;
    const spline_taps *taps = &part->rows[row];
    for (int32_t column = 0, i = start_in_strip; column < part->width; column += LANES, i += LANES) {
        floats relief = floats_load(part->strip.relief + i) + floats_load(part->strip.detail + i);
        const places at = {doubles_load(part->x + column), doubles_all(part->z[row])};
        if (land->keeps_bedrock) {
            const floats bedrock = blend_rows(part, ROWS_BEDROCK, taps, taps->value, column);
            relief = with_own_detail(form, &at, &part->strip, i, bedrock);
        }
        if (form->has_sand) {
            // Old dunes have lost sand, and the eroded ground shows through them.
            relief += KERNEL(lm_sand_lanes)(form, &at) * (1.0f - (float)form->desc.erosion * 0.25f);
        }
        floats_store(part->heights + row * TILE_PITCH + column, KERNEL(lm_metres_lanes)(form, relief));
    }
}

void KERNEL(lm_tile_from_patch)(const drainage *land, tile *part)
{
    spread_rows(part, part->patch.relief, false, part->spread[ROWS_RELIEF]);
    spread_rows(part, part->patch.relief, true, part->spread[ROWS_SLOPE]);
    spread_rows(part, part->patch.flow, false, part->spread[ROWS_FLOW]);
    spread_rows(part, part->patch.sediment, false, part->spread[ROWS_SEDIMENT]);
    if (land->keeps_bedrock) {
        spread_rows(part, part->patch.bedrock, false, part->spread[ROWS_BEDROCK]);
    }
    for (int32_t first = 0; first < part->depth; first += STRIP_ROWS) {
        const int32_t end = MIN(first + STRIP_ROWS, part->depth);
        read_surface(part, first, end);
        add_fine_detail(land->form, part->spacing, &part->strip);
        for (int32_t row = first; row < end; row++) {
            finish_row(land, part, row, (row - first) * part->width);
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
