// The landform: the land before erosion, as a pure function of position.
//
// A landform is made in three steps. The bedrock is a "relief", a height without units from about 0 to 1, which erosion
// may then carve. Dunes are added on top of it. The profile then turns relief into metres by a rising curve, so that
// whatever drained before still drains.
//
// A "feature" is a length of `feature_size` metres, about the width of one mountain.
#pragma once

#include "generate/noise/noise.h"
#include "generate/settings.h"

enum {
    STRATA = 6
};

/// A band of hard rock in a plateau: the relief at which its cliff stands, and the share of the height that it gains.
typedef struct stratum {
    float relief, rise;
} stratum;

/// Positions are in "land metres". On bounded land and a torus these count from the terrain's centre, so that `corner`
/// moves the land without changing it. On endless land they are terrain-local.
typedef struct landform {
    loam_generate_desc desc; ///< With each "auto" resolved.
    generator_grid grid;
    loam_vec2 centre;    ///< The terrain-local place of the origin of land metres.
    loam_vec2 size;      ///< Zero on endless land.
    bool has_user_shape; ///< The caller's function replaces the named shape.
    bool has_sand;
    float lowland;   ///< The profile's slope at relief 0. Under 1, plains spread and peaks sharpen.
    float sea;       ///< The relief at sea level.
    float sea_depth; ///< The depth of the sea far from an island's shore, as relief.

    noise_field warp_x, warp_z, ranges, crests, swells, routes, coast, shores;
    noise_field stripes; ///< The lattices of the phasor noise for gullies or dunes.
    noise_field rubble;  ///< For rocks and lumps that are finer than the erosion.
    loam_vec2 massif;    ///< A place where there is always high ground.
    float massif_radius;
    float massif_side; ///< 1 or -1: the sign of the `routes` noise at the massif.
    float wind_x, wind_z;
    stratum strata[STRATA];
} landform;

/// Resolves the settings, and makes the landform's seeded choices.
bool lm_landform_prepare(const loam_generate_desc *desc, landform *form, loam_error *error);

/// Heights of the uneroded landform at terrain-local points, for loam_shape_heights.
bool lm_shape_heights(const loam_generate_desc *desc, const loam_vec2 *points, size_t count, float *heights,
                      loam_error *error);

/// Replaces each "auto" setting by this version's default, works out the grid, and checks this version's limits.
bool lm_settings_resolve(const loam_generate_desc *given, const loam_log *log, loam_generate_desc *desc,
                         generator_grid *grid, loam_error *error);

/// A terrain-local rectangle in land metres.
static inline loam_rect area_to_land(const landform *form, loam_rect local)
{
    return (loam_rect){{local.min.x - form->centre.x, local.min.z - form->centre.z},
                       {local.max.x - form->centre.x, local.max.z - form->centre.z}};
}

static inline double wrap_about_zero(double position, double period)
{
    return position - period * floor(position / period + 0.5);
}

/// On a torus, the same place within half a period of the land's origin.
static inline loam_vec2 lm_first_period(const landform *form, loam_vec2 place)
{
    if (!form->desc.wrap) {
        return place;
    }
    return (loam_vec2){wrap_about_zero(place.x, form->size.x), wrap_about_zero(place.z, form->size.z)};
}

/// Points in land metres. Both arrays, and the array of results, must have room for a multiple of MOST_LANES.
typedef struct point_batch {
    const double *x, *z;
    int32_t count;
} point_batch;

/// The bedrock, without the fine octaves that erosion replaces.
DECLARE_KERNEL(void, lm_landform_bedrock, (const landform *form, point_batch points, float *relief));

/// The height in metres of the whole landform, with no erosion.
DECLARE_KERNEL(void, lm_landform_heights, (const landform *form, point_batch points, float *heights));

/// The profile: the height in metres for a relief.
DECLARE_KERNEL(float, lm_landform_metres, (const landform *form, float relief));

/// How far inland a place is: 0 on an island's shore, and 1 where the sea has no effect.
DECLARE_KERNEL(float, lm_landform_inland, (const landform *form, double x, double z));
