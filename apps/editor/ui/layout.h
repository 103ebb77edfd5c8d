// Divides the window between the side panel and the viewport, in which the scene is shown. All sizes are in points,
// measured from the top left corner.
#pragma once

#include "model/camera/viewer.h"
#include "ui/widgets/widgets.h"

typedef struct window_layout {
    ui_point window_size;
    ui_point viewport_corner, viewport_size;
    ui_point panel_corner, panel_size;
} window_layout;

/// Places the panel and the viewport under a menu bar of that height. `window_size` has been set.
void layout_update(window_layout *layout, float menu_height, bool hides_panel);

/// Whether the window is as narrow as an upright phone. The panel then lies under the viewport.
bool layout_is_narrow(const window_layout *layout);

/// Whether the panel is too short for all that it could show.
bool layout_is_cramped(const window_layout *layout);

ui_point layout_to_window(const window_layout *layout, viewport_point place);
viewport_point layout_to_viewport(const window_layout *layout, ui_point place);

/// A movement in the window, as a share of the viewport's width and height.
viewport_point layout_shift_to_viewport(const window_layout *layout, ui_point shift);
