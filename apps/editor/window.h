// Opens the desktop's window with SDL2, and turns its events into the editor's input.
#pragma once

#include "model/editor.h"
#include "ui/widgets/widgets.h"

#include <SDL.h>

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    float scale; ///< The window's own coordinate units in one point.
    ui_input input;
    uint64_t last_tick;
    uint32_t releases; ///< Counts releases of buttons and of keys other than modifiers, for --layout.
    char *pasted;      ///< The text last read from the clipboard.
} window;

/// `size` is in points. With a `scale` of NaN the display decides. On failure there is nothing to close.
bool window_open(window *frame, loam_extent size, double scale, loam_error *error);
void window_close(window *frame);

/// Waits up to `seconds` for an event, then reads events into `input`, giving each press and release a call of its own.
/// Dropped files and requests to quit go straight to the editor. Returns whether there were any events.
bool window_read(window *frame, editor *ed, double seconds);

/// Whether input is still queued, so that drawing this frame would only hold it up.
bool window_is_behind(void);

float window_pixels_per_point(const window *frame);

// The clipboard functions for ui_host, with the window as their context.
const char *window_paste(void *context);
void window_copy(void *context, const char *text);
