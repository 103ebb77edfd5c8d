// The switches of the interface that keys, menus and buttons share.
#pragma once

#include <stdbool.h>

typedef struct ui_state {
    /// Set by a browser, which has no folders to choose from: it asks for files itself, and downloads what is written.
    bool is_in_browser;
    bool hides_panel, shows_keys, shows_stats;
    /// Requests, each cleared by the part that carries it out.
    bool wants_search_focus, wants_screenshot;
} ui_state;
