// The bedrock, dunes and profile of each named shape: island, hills, mountains, dunes, plateau and flat.
#include "generate/v1/landform_lanes.h"

#include "base/maths/maths.h"
#include "generate/v1/user_functions.h"

enum {
    COARSE_OCTAVES = 5
};

/// The relief of the lowest plains. It leaves room under them for rivers to fall and lakes to have depth.
#define PLAIN 0.09f

static floats noise(const noise_field *field, const places *at, int32_t most_octaves)
{
    return octaves_2d(field, *at, MIN(field->count, most_octaves));
}

// Domain warping: moves each point by noise, which bends all that is sampled there.
static places warped(const landform *form, const places *at)
{
    if (form->desc.warp == 0) {
        return *at;
    }
    const float distance =
        (float)((form->has_sand ? 0.4 : 0.55 + 0.6 * form->desc.warp) * form->desc.warp * form->desc.feature_size);
    return (places){doubles_add(at->x, doubles_from_floats(noise(&form->warp_x, at, MOST_OCTAVES) * distance)),
                    doubles_add(at->z, doubles_from_floats(noise(&form->warp_z, at, MOST_OCTAVES) * distance))};
}

static floats user_relief(const landform *form, const places *at)
{
    double x[LANES], z[LANES];
    float relief[LANES];
    memcpy(x, &at->x, sizeof x);
    memcpy(z, &at->z, sizeof z);
    for (int lane = 0; lane < LANES; lane++) {
        relief[lane] = lm_user_relief(form, x[lane], z[lane]);
    }
    return floats_load(relief);
}

// The offset from the land's origin. On a torus, that of the nearest copy of the point.
static planar from_centre(const landform *form, const places *at)
{
    places near = *at;
    if (form->desc.wrap) {
        near.x = doubles_subtract(near.x,
                                  doubles_scale(doubles_round(doubles_scale(near.x, 1 / form->size.x)), form->size.x));
        near.z = doubles_subtract(near.z,
                                  doubles_scale(doubles_round(doubles_scale(near.z, 1 / form->size.z)), form->size.z));
    }
    return (planar){floats_from_doubles(near.x), floats_from_doubles(near.z)};
}

// 1 at the massif, falling to 0 round it.
static floats near_massif(const landform *form, planar place)
{
    const planar away = {place.x - (float)form->massif.x, place.z - (float)form->massif.z};
    return floats_ease(form->massif_radius, 0, planar_length(away));
}

// The relief of a named shape: mountain ranges, which a low-frequency mask separates from plains.
static floats named_relief(const landform *form, const places *bent, floats massif, int32_t octaves)
{
    const loam_shape shape = form->desc.shape;
    const floats swells = noise(&form->swells, bent, shape == LOAM_SHAPE_DUNES ? 2 : octaves);
    const floats mask = floats_mix(noise(&form->ranges, bent, MOST_OCTAVES), floats_all(0.6f), massif * 0.9f);
    if (shape == LOAM_SHAPE_DUNES) {
        return PLAIN + 0.27f * floats_ease(-0.7f, 0.7f, mask + 0.3f * swells);
    }
    floats tops = 0.55f + 0.8f * swells;
    if (form->desc.ridges > 0) {
        // Crests rise to peaks and sink to passes with the swells.
        const floats crests = (0.1f + 1.05f * noise(&form->crests, bent, octaves)) * (0.88f + 0.95f * swells);
        tops = floats_mix(tops, crests, floats_all((float)form->desc.ridges));
    }
    tops = floats_mix(floats_max(tops, floats_all(0)), floats_all(0.95f), massif * massif * massif * 0.65f);
    // The highest ground is held back, so that the profile need not blunt it.
    tops -= 0.72f * floats_max(tops - 0.72f, floats_all(0));
    const floats plains = 0.14f + 0.3f * floats_max(swells, floats_all(-0.45f));
    switch (shape) {
    case LOAM_SHAPE_MOUNTAINS:
        return PLAIN + tops * (0.4f + 0.65f * floats_ease(-0.55f, 0.2f, mask));
    case LOAM_SHAPE_HILLS:
        return PLAIN + tops * (0.45f + 0.6f * floats_ease(-0.6f, 0.7f, mask));
    case LOAM_SHAPE_PLATEAU:
        return PLAIN + floats_mix(plains, floats_all(1), floats_ease(-0.3f, 0.15f, 0.7f * mask + (tops - 0.55f)));
    default:
        return PLAIN + floats_mix(plains, tops * 1.1f, floats_ease(-0.22f, 0.38f, mask));
    }
}

// 0 on the bed of a long valley, and 1 clear of it. The valleys follow the zero contour of a low-frequency noise, which
// winds and never ends.
static floats clear_of_valleys(const landform *form, const places *bent, floats massif)
{
    const float valleys = (float)form->desc.valleys;
    // The valleys bend round the massif. That crowds the noise's contours together, so the bed is widened there.
    const floats away =
        floats_abs(noise(&form->routes, bent, MOST_OCTAVES) + massif * massif * (0.5f * form->massif_side));
    const floats bed = 0.07f * valleys * (1.0f + 1.5f * noise(&form->shores, bent, 1)) * (1.0f + 2.0f * massif);
    const floats below_rim =
        floats_clamp(1.0f - (away - bed) / (form->has_sand ? 0.35f : 0.09f + 0.1f * valleys), 0, 1);
    return 1.0f - below_rim * below_rim * MIN(1, 4.5f * valleys);
}

// From -1 far out at sea, through 0 on the shore, to 1 well inland.
static floats inland(const landform *form, const places *at, const places *bent)
{
    const planar place = from_centre(form, at);
    const floats coast = noise(&form->coast, bent, MOST_OCTAVES);
    if (form->desc.endless) {
        return floats_clamp(6.0f * coast + 0.3f + 2.0f * near_massif(form, place), -1, 1);
    }
    const planar share = {place.x * (float)(2 / form->size.x), place.z * (float)(2 / form->size.z)};
    const floats ragged = 0.8f - planar_length(share) + 0.8f * coast;
    const floats edge = 0.97f - floats_sqrt(planar_length((planar){share.x * share.x, share.z * share.z}));
    // A smooth minimum, so that the shore rounds off where it nears the edge.
    const floats overlap = floats_max(0.25f - floats_abs(ragged - edge), floats_all(0));
    const floats nearest = floats_min(ragged, edge) - overlap * overlap;
    const float rim = (float)fmax(3.6, 0.7 * fmin(form->size.x, form->size.z) / form->desc.feature_size);
    return floats_clamp(nearest * rim, -1, 1);
}

// The land rises quickly from the shore, and the sea's bed falls away from it and then levels out.
static floats sink_edges(const landform *form, floats relief, floats from_shore)
{
    const floats out = floats_min(from_shore, floats_all(0)), in = floats_max(from_shore, floats_all(0));
    const floats shelf = form->sea_depth * out * (2.0f + out);
    const float shore = MIN(form->sea, 0);
    return shore + shelf + (relief - shore) * in * (0.6f + in * (1.8f - 1.4f * in));
}

floats KERNEL(lm_bedrock_lanes)(const landform *form, const places *at, bool fine)
{
    const places bent = warped(form, at);
    const floats massif = near_massif(form, from_centre(form, at));
    floats relief = {0};
    if (form->has_user_shape) {
        relief = user_relief(form, &bent);
    } else if (form->desc.shape != LOAM_SHAPE_FLAT) {
        relief = named_relief(form, &bent, massif, fine ? MOST_OCTAVES : COARSE_OCTAVES);
    }
    if (form->desc.valleys > 0) {
        const floats bed = floats_min(PLAIN + 0.025f * (1.0f + noise(&form->ranges, &bent, 1)), relief);
        relief = floats_mix(bed, relief, clear_of_valleys(form, &bent, massif));
    }
    return form->desc.island ? sink_edges(form, relief, inland(form, at, &bent)) : relief;
}

typedef struct dune_lanes {
    floats height; ///< From 0 to 1.
    floats lee;    ///< 1 on the slip face, where no smaller dune can stand.
} dune_lanes;

// One train of dunes: a long back that faces the wind, a brink, and a short slip face.
static dune_lanes dune_train(const landform *form, int32_t octave, places at, planar wind, float waves)
{
    const float brink = 0.66f;
    const planar stripes = stripes_at(&form->stripes.octaves[octave], at, (planar){wind.x * waves, wind.z * waves});
    const floats phase = turns_of(stripes) + 0.5f, back = phase / brink, face = (1.0f - phase) / (1 - brink);
    const floats sharp =
        floats_select(phase < brink, back * back * (1.7f - 0.7f * back), face * (face / (face + 0.18f) * 1.18f));
    const floats rounded = floats_ease(0, 1, floats_min(back, face));
    const floats profile = floats_mix(rounded, sharp, floats_all((float)form->desc.ridges));
    const floats strength = planar_length(stripes);
    return (dune_lanes){0.3f + (profile - 0.3f) * strength * (1.7f - 0.7f * strength),
                        floats_ease(0.15f, 0.5f, face) * floats_ease(1.5f, 1, face) * strength};
}

static places downwind(const landform *form, const places *at, floats features)
{
    const floats metres = features * (float)form->desc.feature_size;
    return (places){doubles_add(at->x, doubles_from_floats(metres * form->wind_x)),
                    doubles_add(at->z, doubles_from_floats(metres * form->wind_z))};
}

// Small dunes ride on large ones. The wind moves the low parts of a dune's brink faster, which bends it into crescents.
floats KERNEL(lm_sand_lanes)(const landform *form, const places *at)
{
    const places bent = warped(form, at);
    const planar wind = {floats_all(form->wind_x), floats_all(form->wind_z)};
    const floats broad = noise(&form->swells, &(places){doubles_scale(at->x, 2), doubles_scale(at->z, 2)}, 1);
    const floats narrow = noise(&form->shores, at, 1);
    const floats tiny = noise(&form->shores, &(places){doubles_scale(at->x, 2), doubles_scale(at->z, 2)}, 1);
    const float snake = 0.4f + 1.5f * (float)form->desc.warp;
    const dune_lanes large =
        dune_train(form, 0, downwind(form, &bent, (broad * 0.13f + narrow * 0.02f) * snake), wind, 1.3f);
    const dune_lanes middle =
        dune_train(form, 2, downwind(form, at, (broad * 0.08f + narrow * 0.045f) * snake), rotate_planar(wind), 1.1f);
    const dune_lanes small = dune_train(form, 3, downwind(form, at, tiny * 0.02f * snake), wind, 1.5f);

    const floats in_troughs = floats_ease(0.45f, 0.1f, large.height) * floats_ease(0.7f, 0.3f, middle.height);
    const floats lesser = (middle.height - 0.4f) * (0.19f + 0.15f * narrow) +
                          (small.height - 0.3f) * (0.07f + 0.06f * tiny) * in_troughs * (1.0f - middle.lee);
    floats sand = large.height * (0.46f + 0.12f * broad + 0.1f * noise(&form->ranges, &bent, 1)) + 0.04f +
                  lesser * (1.0f - 0.9f * large.lee) * (float)form->desc.roughness;
    if (form->desc.valleys > 0) {
        sand *= clear_of_valleys(form, &bent, near_massif(form, from_centre(form, at)));
    }
    return form->desc.island ? sand * floats_ease(0, 1, inland(form, at, &bent)) : sand;
}

// A plateau's terraces: cliffs of hard rock, with slopes of scree between them and a flat top.
static floats stratified(const landform *form, floats relief)
{
    floats cliffs = {0};
    for (int i = 0; i < STRATA; i++) {
        const stratum layer = form->strata[i];
        const float half = 0.006f + 0.04f * layer.rise;
        cliffs += floats_ease(layer.relief - half, layer.relief + half, relief) * layer.rise;
    }
    const floats slopes = floats_min(relief, floats_all(form->strata[STRATA - 1].relief));
    return 0.6f * slopes + 0.5f * cliffs + 0.12f * (relief - slopes) + 0.4f * floats_min(relief, floats_all(0));
}

floats KERNEL(lm_metres_lanes)(const landform *form, floats relief)
{
    if (!form->has_user_shape) {
        if (form->desc.shape == LOAM_SHAPE_PLATEAU) {
            relief = stratified(form, relief);
        }
        relief *= form->lowland + (1 - form->lowland) * floats_abs(relief);
        // Above the knee, heights close in on 1 and never reach it.
        const float knee = 0.85f;
        const floats over = floats_max(relief - knee, floats_all(0)) * (1 / (1 - knee));
        relief = floats_min(relief, floats_all(knee)) + (1 - knee) * over / floats_sqrt(1.0f + over * over);
    }
    floats metres = relief * (float)form->desc.height + (float)form->desc.base;
    if (form->desc.island) {
        // Waves flatten the shore into beaches.
        metres *= 0.6f + 0.4f * floats_ease(0, 0.04f * (float)form->desc.height, floats_abs(metres));
    }
    return metres;
}

void KERNEL(lm_landform_bedrock)(const landform *form, point_batch points, float *relief)
{
    for (int32_t i = 0; i < points.count; i += LANES) {
        const places at = {doubles_load(points.x + i), doubles_load(points.z + i)};
        floats_store(relief + i, KERNEL(lm_bedrock_lanes)(form, &at, false));
    }
}

void KERNEL(lm_landform_heights)(const landform *form, point_batch points, float *heights)
{
    for (int32_t i = 0; i < points.count; i += LANES) {
        const places at = {doubles_load(points.x + i), doubles_load(points.z + i)};
        floats relief = KERNEL(lm_bedrock_lanes)(form, &at, true);
        if (form->has_sand) {
            relief += KERNEL(lm_sand_lanes)(form, &at);
        }
        floats_store(heights + i, KERNEL(lm_metres_lanes)(form, relief));
    }
}

float KERNEL(lm_landform_metres)(const landform *form, float relief)
{
    return KERNEL(lm_metres_lanes)(form, floats_all(relief))[0];
}

float KERNEL(lm_landform_inland)(const landform *form, double x, double z)
{
    const places at = {doubles_all(x), doubles_all(z)}, bent = warped(form, &at);
    return form->desc.island ? inland(form, &at, &bent)[0] : 1;
}
