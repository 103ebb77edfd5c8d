// The keyboard shortcuts, and the keys that steer the camera. hints.c lists them for the user.
#pragma once

#include "model/camera/viewer.h"
#include "model/document/prompt.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"
#include "model/editing/history.h"
#include "model/editing/pointer.h"
#include "model/editing/tool.h"
#include "model/files/world_files.h"
#include "model/physics/bodies.h"
#include "ui/ui_state.h"
#include "ui/viewport/scene_options.h"
#include "ui/widgets/widgets.h"

/// The parts that the shortcuts act on.
typedef struct keyboard_controls {
    task_runner *tasks;
    selection_state *selection;
    prompt_state *prompt;
    viewer *viewer;
    tool_state *tool;
    pointer_state *pointer;
    undo_history *history;
    body_list *bodies;
    world_files *files;
    ui_state *ui;
    scene_options *scene;
} keyboard_controls;

/// Runs the shortcut of the key that was pressed, and returns the steering of the keys that are held. `former` is the
/// last frame's input.
steering keyboard_update(const keyboard_controls *keyboard, const ui_input *input, const ui_input *former);
