// The editor's camera, and the three ways in which the user moves it: walking, flying, and orbiting a pivot.
#pragma once

#include <loam/loam.h>
#include <loam/render.h>

/// Metres from a walker's feet to the eye.
#define EYE_HEIGHT 1.7

typedef enum camera_mode {
    CAMERA_WALK,
    CAMERA_FLY,
    CAMERA_ORBIT
} camera_mode;

/// Normalised viewport coordinates: from 0 to 1, rightwards and downwards.
typedef struct viewport_point {
    double x, y;
} viewport_point;

/// The movement that the user asks for, from -1 to 1 on each axis.
typedef struct steering {
    double forward, right, up;
    bool is_fast;
} steering;

typedef struct viewer {
    camera_mode mode;
    loam_vec3 eye;
    double heading, pitch; ///< Degrees clockwise from north, and above the horizon.
    double distance;       ///< From the eye to the orbit's pivot.
    double aspect;         ///< The viewport's width over its height.
    loam_walker walker;
    bool is_spawn_provisional; ///< The walker's start was chosen before the trees and rivers there were loaded.
    bool is_spawning;          ///< The walker waits for the ground under it to be loaded.
    bool is_resuming; ///< The eye is where an earlier visit left it, and stays there until its ground is loaded.
} viewer;

viewer viewer_make(void);
loam_camera viewer_camera(const viewer *view);

bool steering_is_active(steering keys);

/// The picking ray through a point of the viewport. Its direction is not normalised.
loam_ray viewer_ray(const viewer *view, viewport_point place);

/// Projects a point of the world into the viewport. Returns false if it is behind the eye.
bool viewer_project(const viewer *view, loam_vec3 point, viewport_point *place);

/// Switches to orbiting a terrain, or the whole world, with all of it in sight.
void viewer_frame(viewer *view, const loam_world *world, loam_terrain terrain);

/// A walk starts on the dry land nearest to what is in view. Returns false, keeping the mode, if there is no ground.
bool viewer_set_mode(viewer *view, const loam_world *world, loam_terrain terrain, camera_mode wanted);

/// Call this after restoring `eye` and `mode` from an earlier visit. The eye may be in a cave.
void viewer_resume(viewer *view);

void viewer_turn(viewer *view, double right_degrees, double up_degrees);
void viewer_pan(viewer *view, viewport_point shift);

/// Moves towards the ground ahead by so many notches of the mouse wheel.
void viewer_zoom(viewer *view, const loam_world *world, double notches);

/// Moves the camera for one frame. Returns whether it is still moving.
bool viewer_update(viewer *view, const loam_world *world, steering keys, double seconds);
