// What a frame shows: its terrains as they were when it began, its camera, its light and its decals. It needs no GL.
#pragma once

#include <loam/loam.h>

#include "base/maths/level_axis.h"
#include "base/maths/srgb.h"
#include "render/scene/frustum_culling.h"

/// The part of a terrain that is drawn as voxel meshes: all of a voxel terrain, or the caves of a heightfield.
typedef struct voxel_source {
    loam_terrain terrain;  ///< Its id is 0 where there is no such part.
    double reach;          ///< In voxels, how far from the eye it is meshed.
    double wireframe_cell; ///< Metres between the lines of LOAM_VIEW_WIREFRAME, at level 0.
    bool gives_clearance;  ///< Whether the viewer's clearance is its distance to these meshes.
} voxel_source;

typedef struct scene_terrain {
    loam_terrain handle;
    loam_terrain_info info;
    loam_properties properties; ///< A copy, from which the frame removes what it cannot draw.
    loam_detail_viewer viewer;  ///< The eye in the terrain's space, and its clearance from the ground.
    bool has_heights;           ///< From its kind's entry in terrain_kinds.c.
    voxel_source voxels;
    double reach;     ///< Metres from the eye at which its drawing ends, or infinity.
    loam_sea sea;     ///< Never LOAM_SEA_AUTO.
    double sea_level; ///< In the world.
    /// Differs from that of every older terrain that it overlaps. It sets a depth bias, against z-fighting.
    int32_t rank;
    double mouth_range; ///< Metres within which the mouths of its caves are open.
    bool has_scatter;   ///< With LOAM_SCATTER_AUTO resolved.
    bool draws_sea;     ///< Whether it draws the sea beyond its ground. Of seas to the horizon, only the oldest does.
    uint64_t look_hash; ///< Of the properties that its tiles depend on.
} scene_terrain;

typedef struct scene {
    const loam_world *world;
    const loam_allocator *allocator;
    const loam_job_hooks *jobs;
    loam_frame frame;
    loam_camera camera;
    loam_light light;
    loam_vec3 sun;    ///< The direction towards the sun.
    loam_vec3 origin; ///< The oldest terrain's position, at sea level. Clouds and waves are anchored to it.
    double reach;     ///< The least of the terrains' reaches, by which land must have faded into the sky.
    const loam_decal *decals[LOAM_MAX_DECALS + 1];
    int32_t decal_count;
    int32_t pending;        ///< Counts the work that this frame put off, mostly because its ground is not in memory.
    uint64_t arrivals;      ///< Rises when such work is done, so that cached render targets are drawn again with it.
    uint64_t terrains_hash; ///< Of the terrains and their revisions.
    /// The same, for render targets that are cached between frames. In a long brush stroke it is updated only every few
    /// frames, so that they are not drawn again in each one.
    uint64_t cached_hash;
    uint32_t lag;            ///< The frames by which `cached_hash` is behind.
    uint32_t stroke_frames;  ///< The frames in a row in which the ground has changed.
    scene_terrain *terrains; ///< Those that are drawn, oldest first.
    int32_t count;
    size_t capacity;
    loam_terrain *handles; ///< Scratch space for listing the world's terrains.
    size_t handle_capacity;
} scene;

/// Checks the host's frame, and fills the scene from it and from the world.
bool lm_scene_gather(scene *shown, const loam_frame *frame, loam_error *error);
void lm_scene_free(scene *shown);

static inline bool scene_has(const scene *shown, loam_pass pass)
{
    return (shown->frame.passes & (uint32_t)pass) != 0;
}

static inline bool shows_lakes(const scene *shown, const scene_terrain *land)
{
    return scene_has(shown, LOAM_PASS_WATER) && land->properties.water.inland;
}

/// The threads to use for so many samples or texels. A small job is done here sooner than other threads would wake.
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

/// Seconds after which every animation repeats.
#define TIME_PERIOD 4096.0
