// Where the user is and how they move: on foot, flying, or round a pivot.
#pragma once

#include <loam/loam.h>
#include <loam/render.h>

#define EYE_HEIGHT 1.7

typedef enum gait {
    GAIT_WALK,
    GAIT_FLY,
    GAIT_ORBIT
} gait;

/// A place in the picture: from 0 to 1, rightwards and downwards.
typedef struct spot {
    double x, y;
} spot;

/// The keys that are held, each from -1 to 1.
typedef struct steering {
    double forward, right, up;
    bool is_fast;
} steering;

typedef struct viewer {
    gait gait;
    loam_vec3 eye;
    double heading, pitch; ///< Degrees clockwise from north, and above the horizon.
    double distance;       ///< To the pivot.
    double aspect;
    loam_walker walker;
    bool is_unsure;   ///< The walker's place was chosen before its trees and streams were known.
    bool is_landing;  ///< The walker waits for its ground to be loaded.
    bool is_resuming; ///< The eye is where it was in an earlier session, and stays there until its ground is loaded.
} viewer;

/// Whether a query met ground, be it only a coarse level of it.
viewer viewer_make(void);
loam_camera viewer_camera(const viewer *view);

loam_ray viewer_ray(const viewer *view, spot place);

/// False behind the eye.
bool viewer_project(const viewer *view, loam_vec3 point, spot *place);

/// Orbits a terrain, or the whole world, with all of it in sight.
void viewer_frame(viewer *view, const loam_world *world, loam_terrain terrain);

/// Walking starts on the dry land nearest to what is in view. False, with nothing changed, where there is no ground.
bool viewer_set_gait(viewer *view, const loam_world *world, loam_terrain terrain, gait wanted);

/// Goes on from an eye and a gait that have just been set, which may be in a cave.
void viewer_resume(viewer *view);

void viewer_turn(viewer *view, double right_degrees, double up_degrees);
void viewer_pan(viewer *view, spot shift);
void viewer_zoom(viewer *view, const loam_world *world, double notches);

/// Returns whether it is still on the move.
bool viewer_update(viewer *view, const loam_world *world, steering keys, double seconds);
