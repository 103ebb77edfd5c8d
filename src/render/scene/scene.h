// What a frame shows: its terrains as they were when it began, its camera and its light.
#pragma once

#include <loam/loam.h>

#include "base/maths/level_axis.h"
#include "base/maths/srgb.h"
#include "render/scene/camera.h"

typedef struct scene_terrain {
    loam_terrain handle;
    loam_terrain_info info;
    loam_properties properties;
    loam_detail_viewer viewer;
    loam_sea sea;       ///< Never LOAM_SEA_AUTO.
    double sea_level;   ///< In the world.
    int32_t rank;       ///< The least that no older terrain has which it overlaps.
    double mouth_range; ///< Metres within which the mouths of its caves are open.
    bool has_scatter;   ///< With LOAM_SCATTER_AUTO settled.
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
    int32_t pending;   ///< Things that were put off because their ground has not come.
    uint64_t arrivals; ///< Rises when such things come, so that what was drawn without them is not kept.
    /// Of the terrains and their revisions, for pictures that are kept from frame to frame. In a long stroke it follows
    /// only every few frames.
    uint64_t kept_hash;
    uint32_t lag;           ///< Frames by which that is behind.
    uint64_t terrains_hash; ///< The same, with no lag.
    uint32_t stroke_frames; ///< For which the ground has changed each time.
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

/// The threads for work on so many samples or texels. A little is done sooner than other threads would wake.
static inline const loam_job_hooks *jobs_for(const scene *shown, int64_t samples)
{
    static const loam_job_hooks this_thread = {0};
    return samples > 20000 ? shown->jobs : &this_thread;
}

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
