// The mouse or finger in the viewport: picking, brush strokes, dragged rectangles and the control points of paths.
#pragma once

#include "model/camera/viewer.h"
#include "model/common/messages.h"
#include "model/document/document.h"
#include "model/document/drag.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"
#include "model/editing/tool.h"

/// What the drag in progress needs in order to go on, or to be cancelled. Only the members for its kind are set.
typedef struct drag_details {
    /// Terrain-local: a rectangle's first corner, a brush's last place, or where a control point was before the drag.
    loam_vec3 anchor;
    checkpoint start; ///< The document before a brush stroke.
    /// A 3D brush slides on the tangent plane where it began, and that plane moves with the eye. All in world space.
    struct {
        loam_vec3 start_eye, normal;
        loam_vec3 offset; ///< From the eye to a point of the plane.
        double reach;     ///< The farthest that the brush may be from the eye.
    } plane;
    target_values former_target; ///< The target before a rectangle was dragged.
    int32_t point;               ///< The index of the control point that is held.
    bool is_new_point;
} drag_details;

typedef struct pointer_state {
    message_log *messages;
    open_document *document;
    drag_state *drag;
    task_runner *tasks;
    selection_state *selection;
    const viewer *viewer;
    tool_state *tool;

    viewport_point place;
    bool is_in_viewport; ///< And not over a panel.
    bool is_on_terrain;  ///< It is over the selected terrain, at `aim`.
    loam_vec3 aim;       ///< Terrain-local.
    drag_details held;
} pointer_state;

/// Whether the main button works the open tool. Otherwise it turns the camera.
bool pointer_works_tool(const pointer_state *pointer);

void pointer_move(pointer_state *pointer, viewport_point place);

/// The pointer has left the window, or is over a panel. A drag ends there, and its work is kept.
void pointer_leave(pointer_state *pointer);

/// The main button, while it works the tool.
void pointer_press(pointer_state *pointer);
void pointer_release(pointer_state *pointer);

/// Ends the drag and reverts what it did. Returns whether there was a drag.
bool pointer_cancel(pointer_state *pointer);

/// Selects the terrain under the pointer, unless a page other than the terrain's main one is open.
void pointer_pick(pointer_state *pointer);

/// The index of the control point under the pointer, or -1.
int32_t pointer_hovered_point(const pointer_state *pointer);

/// Removes the control point under the pointer, or else the last one.
void pointer_remove_point(pointer_state *pointer);
