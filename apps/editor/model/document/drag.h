// The drag in progress, if any. editing/pointer.h begins and steers it. It is a part of its own because a brush stroke
// holds the world, so whatever else changes the world must first end the drag.
#pragma once

#include <loam/loam.h>

typedef enum drag_kind {
    DRAG_NONE,
    DRAG_PENDING_BRUSH, ///< The button is down, but the stroke waits for its ground to be fetched.
    DRAG_BRUSH,
    DRAG_RECT,
    DRAG_POINT ///< A control point of a path.
} drag_kind;

typedef struct drag_state {
    drag_kind kind;
    loam_stroke *stroke; ///< Only for DRAG_BRUSH.
} drag_state;

/// Ends the drag, if there is one, and keeps what it has done.
void drag_end(drag_state *drag);
