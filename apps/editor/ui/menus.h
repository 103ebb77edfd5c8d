// The menu bar: the File, Edit and View menus, the world's title, and the tabs for the camera's mode.
#pragma once

#include "model/camera/viewer.h"
#include "model/document/document.h"
#include "model/document/prompt.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"
#include "model/editing/history.h"
#include "model/files/world_files.h"
#include "model/physics/bodies.h"
#include "ui/layout.h"
#include "ui/ui_state.h"
#include "ui/viewport/scene_options.h"

/// The parts that the menus show and act on.
typedef struct menu_bar {
    const open_document *document;
    const task_runner *tasks;
    selection_state *selection;
    prompt_state *prompt;
    viewer *viewer;
    undo_history *history;
    body_list *bodies;
    world_files *files;
    const window_layout *layout;
    ui_state *ui;
    scene_options *scene;
} menu_bar;

/// Returns the bar's height.
float menus_show(const menu_bar *bar);
