#include "ui/layout.h"

#include <math.h>

#define PANEL_WIDTH 330.0f
/// The share of a narrow window's height that the panel takes.
#define PANEL_SHARE 0.42f

void layout_update(window_layout *layout, float menu_height, bool hides_panel)
{
    const ui_point room = {layout->window_size.x, layout->window_size.y - menu_height};
    const bool is_below = layout_is_narrow(layout);
    layout->panel_size = is_below ? (ui_point){room.x, fminf(roundf(fmaxf(room.y * PANEL_SHARE, 280)), room.y - 40)}
                                  : (ui_point){PANEL_WIDTH, room.y};
    layout->panel_corner = (ui_point){0, layout->window_size.y - layout->panel_size.y};
    layout->viewport_corner = (ui_point){hides_panel || is_below ? 0 : PANEL_WIDTH, menu_height};
    const float below = !hides_panel && is_below ? layout->panel_size.y : 0;
    layout->viewport_size = (ui_point){fmaxf(1, room.x - layout->viewport_corner.x), fmaxf(1, room.y - below)};
}

bool layout_is_narrow(const window_layout *layout)
{
    return layout->window_size.x < 600;
}

bool layout_is_cramped(const window_layout *layout)
{
    return layout->panel_size.y < 15 * ui_button_height();
}

ui_point layout_to_window(const window_layout *layout, viewport_point place)
{
    return (ui_point){layout->viewport_corner.x + (float)place.x * layout->viewport_size.x,
                      layout->viewport_corner.y + (float)place.y * layout->viewport_size.y};
}

viewport_point layout_to_viewport(const window_layout *layout, ui_point place)
{
    return layout_shift_to_viewport(
        layout, (ui_point){place.x - layout->viewport_corner.x, place.y - layout->viewport_corner.y});
}

viewport_point layout_shift_to_viewport(const window_layout *layout, ui_point shift)
{
    return (viewport_point){shift.x / layout->viewport_size.x, shift.y / layout->viewport_size.y};
}
