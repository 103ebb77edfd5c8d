// The gizmo of the open tool: the outline of its brush, rectangle, box or path, draped over the ground and projected
// into the viewport.
//
// The lines are drawn over the finished image of the scene, so moving the pointer never causes the terrain to be
// rendered again.
#pragma once

#include "model/camera/viewer.h"
#include "model/editing/pointer.h"

/// Draws for outline_draw.
typedef struct outline_pen {
    void (*line)(void *context, viewport_point from, viewport_point to, bool is_occluded);
    void (*handle)(void *context, viewport_point place, bool is_hovered); ///< A control point.
    void *context;
} outline_pen;

/// Draws the target of the tool that the pointer works. Draws nothing if no tool is open.
void outline_draw(const pointer_state *pointer, const outline_pen *pen);
