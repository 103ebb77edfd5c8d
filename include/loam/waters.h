// Rivers and lakes, in world coordinates. All calls are safe from any thread.
//
// Inland water is a surface level stored at each sample, and its depth is that level minus the ground's height. Digging
// deepens the water and raising the ground dries it, but neither reroutes it. The sea is set by the properties
// `look.sea_level` and `water.sea`.
#ifndef LOAM_WATERS_H
#define LOAM_WATERS_H

#include "base.h"
#include "query.h"

/// Metres of river, lake or sea over the ground at (x, z), or 0. NaN where there is no ground or it cannot be read.
/// Takes LOAM_WHOLE_WORLD too.
LOAM_API double loam_water_depth_at(const loam_world *world, loam_terrain terrain, double x, double z);

/// Without ground, the depth is NaN.
typedef struct loam_water_sample {
    loam_status status;
    double depth;
    uint64_t reserved[4];
} loam_water_sample;

/// As loam_water_depth_at, with a status. In a world that never waits, LOAM_COARSE marks an estimate.
LOAM_API loam_water_sample loam_water_sample_at(const loam_world *world, loam_terrain terrain, double x, double z);

typedef struct loam_river_point {
    loam_vec3 point; ///< On the water's surface, midstream.
    double width;
    uint64_t reserved[2];
} loam_river_point;

/// A river's centre line. It starts at a spring or where it enters the area, runs on through lakes, and ends where it
/// joins a larger river, meets the sea or leaves the area. Its level never rises. It records what was generated, so
/// edits do not change it.
typedef struct loam_river {
    const loam_river_point *points;
    int32_t count;
    uint64_t reserved[2];
} loam_river;

typedef struct loam_lake {
    double level;
    /// The outer shore as a closed polygon, traced on the ground as it is now, including edits.
    const loam_vec3 *outline;
    int32_t count;
    uint64_t reserved[2];
} loam_lake;

typedef struct loam_waters {
    const loam_river *rivers;
    const loam_lake *lakes;
    int32_t river_count, lake_count;
} loam_waters;

/// The rivers within an area, and the whole of each lake whose middle lies in it; or NULL on failure. With no area:
/// all of bounded land, or a torus's first period. Terrains that were not generated have none.
LOAM_API loam_waters *loam_waters_create(const loam_world *world, loam_terrain terrain, const loam_rect *area,
                                         loam_error *error);

/// Accepts NULL. The list may outlive its world.
LOAM_API void loam_waters_destroy(loam_waters *waters);

#endif
