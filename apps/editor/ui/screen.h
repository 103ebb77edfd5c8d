// The top level of the editor's interface: everything in its window. It owns the parts of the interface, and gives each
// the parts of the model that it uses. A host supplies input and a GL context, and shows what is painted.
#pragma once

#include "model/editor.h"
#include "ui/dialogs.h"
#include "ui/input/keyboard.h"
#include "ui/input/mouse.h"
#include "ui/input/touch.h"
#include "ui/layout.h"
#include "ui/menus.h"
#include "ui/panel/panel.h"
#include "ui/ui_state.h"
#include "ui/viewport/scene.h"
#include "ui/widgets/widgets.h"

typedef struct screen {
    editor *ed;
    ui_state ui;
    window_layout layout;
    scene_state scene;
    menu_bar menus;
    side_panel panel;
    dialog_state dialogs;
    mouse_controls mouse;
    keyboard_controls keyboard;
    touch_controls touch;

    ui_input former_input; ///< The last frame's.
    float pixels_per_point;
    double busy_seconds;  ///< How long the editor has been busy.
    double frame_seconds; ///< A running average of the time between frames.
} screen;

/// The screen's parts point at each other, so it must not be moved afterwards.
void screen_init(screen *view, editor *ed, loam_gl_loader *load, quality wanted);
void screen_free(screen *view);

/// For a host whose GL context has been lost and restored.
void screen_restore(screen *view);

/// Acts on a frame's input, updates the editor and lays out the widgets. Returns whether another frame should follow
/// soon.
bool screen_update(screen *view, const ui_input *input, float pixels_per_point);

/// Draws into the default framebuffer. Returns whether another frame should follow soon. A host whose window keeps its
/// contents may set `has_same_widgets`, and the window is then left alone unless the scene has changed.
bool screen_paint(screen *view, bool has_same_widgets);
