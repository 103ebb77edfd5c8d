// Touch controls. The host turns a single finger into the pointer, so this file has the two-finger gestures, and the
// buttons that stand in for keys.
#pragma once

#include "model/camera/viewer.h"
#include "model/document/document.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"
#include "model/editing/history.h"
#include "model/editing/pointer.h"
#include "model/editing/tool.h"
#include "ui/layout.h"
#include "ui/ui_state.h"
#include "ui/widgets/widgets.h"

typedef struct touch_controls {
    const open_document *document;
    const task_runner *tasks;
    const selection_state *selection;
    viewer *viewer;
    tool_state *tool;
    pointer_state *pointer;
    undo_history *history;
    const window_layout *layout;
    ui_state *ui;

    bool has_gestured; ///< The user has found the two-finger gestures, so the hint is no longer shown.
} touch_controls;

/// Moves the camera with an active gesture. When walking, the fingers steer instead, and that steering is returned.
steering touch_update(touch_controls *touch, ui_gesture now, ui_gesture last_frame);

/// Shows the buttons, and a hint about what the fingers do.
void touch_show_buttons(const touch_controls *touch);
