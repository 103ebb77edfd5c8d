// The desktop's window and its events, through SDL2.
#pragma once

#include "model/editor.h"
#include "ui/widgets.h"

#include <SDL.h>

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    float scale; ///< Of the window's own coordinates to a point.
    ui_input input;
    uint64_t last_tick;
    uint32_t releases; ///< Of buttons, and of keys other than modifiers.
    char *pasted;
} window;

/// `size` is in points. With a `scale` of NaN the display decides. On failure there is nothing to close.
bool window_open(window *frame, loam_extent size, double scale, loam_error *error);
void window_close(window *frame);

/// Waits up to `seconds`, then takes events into `input` as far as one press or release. Returns whether any came.
bool window_read(window *frame, editor *ed, double seconds);

/// Whether input is still queued, so that drawing this frame would only hold it up.
bool window_is_behind(void);

float window_pixels_per_point(const window *frame);

// For ui_host, with the window as their context.
const char *window_paste(void *context);
void window_copy(void *context, const char *text);
