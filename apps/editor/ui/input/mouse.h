// What the mouse does in the viewport: it works the open tool, moves the camera, and picks terrains.
#pragma once

#include "model/camera/viewer.h"
#include "model/document/prompt.h"
#include "model/editing/pointer.h"
#include "model/editing/tool.h"
#include "ui/layout.h"
#include "ui/widgets/widgets.h"

typedef struct mouse_controls {
    const prompt_state *prompt;
    viewer *viewer;
    tool_state *tool;
    pointer_state *pointer;
    const window_layout *layout;

    bool is_held;           ///< A button went down in the viewport, and is still down.
    ui_mouse_button button; ///< Which button that is.
    bool works_tool;        ///< That button works the tool. Otherwise it moves the camera.
    bool has_moved;         ///< The camera has been dragged, so the release is not a click.
} mouse_controls;

/// `former` is the last frame's input.
void mouse_update(mouse_controls *mouse, const ui_input *input, const ui_input *former);

/// Forgets the held button, when a gesture has taken over.
void mouse_let_go(mouse_controls *mouse);
