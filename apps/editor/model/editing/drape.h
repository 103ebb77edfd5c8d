// Finds the ground at a terrain-local x and z of the selected terrain, for outlines and control points.
#pragma once

#include "model/camera/viewer.h"
#include "model/document/selection.h"

/// The point of the ground, in the world, above or below `local`. `info` is that of the selected terrain.
loam_vec3 drape_point(const selection_state *selection, const loam_terrain_info *info, loam_vec3 local);

/// Where that point is in the viewport. Returns false if it is behind the eye.
bool drape_project(const selection_state *selection, const viewer *view, loam_vec3 local, viewport_point *place);
