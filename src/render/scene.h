// What a frame shows: its terrains as they were when it began, its camera and its light.
#pragma once

#include <loam/loam.h>

#include "base/maths.h"
#include "base/srgb.h"
#include "render/camera.h"

typedef struct scene_terrain {
    loam_terrain handle;
    loam_terrain_info info;
    loam_properties properties;
    loam_viewer viewer;
    loam_sea sea;       ///< Never LOAM_SEA_AUTO.
    double sea_level;   ///< In the world.
    bool draws_sea;     ///< Beyond its ground. Only the oldest of the seas that reach the horizon does.
    uint64_t look_hash; ///< Of the properties that its tiles depend on.
} scene_terrain;

typedef struct scene {
    const loam_world *world;
    const loam_allocator *allocator;
    const loam_job_hooks *jobs;
    loam_frame frame;
    loam_camera camera;
    loam_light light;
    loam_vec3 sun;    ///< Towards it.
    loam_vec3 origin; ///< Of the oldest terrain. Clouds and waves are tied to it, and its y is sea level.
    double reach;     ///< Where land without an edge must have faded into the sky.
    const loam_decal *decals[LOAM_MAX_DECALS + 1];
    int32_t decal_count;
    scene_terrain *terrains;
    int32_t count;
    size_t capacity;
    loam_terrain *handles;
    size_t handle_capacity;
} scene;

bool lm_scene_gather(scene *shown, const loam_frame *frame, loam_error *error);
void lm_scene_free(scene *shown);

static inline bool scene_has(const scene *shown, loam_pass pass)
{
    return (shown->frame.passes & (uint32_t)pass) != 0;
}

/// Settles LOAM_SEA_AUTO.
loam_sea lm_sea_of(const loam_terrain_info *info, const loam_properties *properties);

/// The remainder from 0 to `period`, which lets a float hold a far position within a pattern that repeats.
static inline loam_vec3 within_period(loam_vec3 point, double period)
{
    return (loam_vec3){point.x - period * floor(point.x / period), point.y - period * floor(point.y / period),
                       point.z - period * floor(point.z / period)};
}

/// Metres after which every use of the noise texture repeats.
#define PATTERN_PERIOD 32768.0

/// Seconds after which all that moves is back where it began.
#define TIME_PERIOD 4096.0

/// One axis of one level of a terrain's samples.
typedef struct level_axis {
    loam_domain domain;
    int32_t level;
    int64_t cells; ///< At full detail. Zero on endless land.
} level_axis;

static inline level_axis axis_of(const loam_terrain_info *info, int32_t samples, int32_t level)
{
    return (level_axis){info->domain, level, samples - (info->domain == LOAM_DOMAIN_BOUNDED)};
}

/// The index of the level's last sample, which on a torus is the seam.
static inline int64_t axis_last(level_axis axis)
{
    return ((axis.cells - 1) >> axis.level) + 1;
}

/// Where the level's sample lies, in full-detail cells. The last cell of a coarse level may be short.
static inline int64_t axis_position(level_axis axis, int64_t index)
{
    const int64_t step = (int64_t)1 << axis.level;
    if (axis.domain == LOAM_DOMAIN_TORUS) {
        const int64_t within = wrap_index(index, axis_last(axis));
        return (index - within) / axis_last(axis) * axis.cells + within * step;
    }
    return axis.domain == LOAM_DOMAIN_ENDLESS ? index * step : CLAMP(index * step, 0, axis.cells);
}
