// All that is in the editor's window. A host gives it input and a GL context, and shows what it paints.
#pragma once

#include "scene.h"
#include "widgets.h"

enum {
    MOST_LISTED_FILES = 2000
};

typedef struct listed_file {
    char name[256];
    bool is_folder; ///< And no world.
} listed_file;

typedef struct file_chooser {
    question asked; ///< That it was last set up for.
    line folder, name;
    listed_file *files;
    int32_t count;
    bool wants_focus;
} file_chooser;

typedef struct screen {
    editor *ed;
    scene scene;
    ui_input input, former_input;
    float pixels_per_point;
    ui_point corner, size; ///< Of the landscape.
    ui_point panel_corner, panel_size;
    /// There are no folders to choose from: the host asks for files itself, and hands over those that are written.
    bool is_in_browser;

    int grab; ///< The mouse button that went down on the landscape, or -1.
    bool grab_is_tool, grab_has_moved, has_gestured;
    bool hides_panel, shows_keys, shows_figures;
    bool wants_search, wants_screenshot;
    double busy_seconds, frame_seconds;
    uint32_t preview_texture, preview_version;
    file_chooser chooser;
} screen;

// screen.c

void screen_init(screen *view, editor *ed, loam_gl_loader *load, quality wanted);
void screen_free(screen *view);

/// For a host whose GL context has been lost and given back.
void screen_restore(screen *view);

/// Whether the window is as narrow as an upright phone, and whether the panel is too low for all that it could show.
bool screen_is_narrow(const screen *view);
bool screen_is_cramped(const screen *view);

/// Acts on a frame's input and lays out the widgets. Returns whether another frame should follow soon.
bool screen_update(screen *view, const ui_input *input, float pixels_per_point);

/// Draws into the default framebuffer. Returns the same.
/// A host whose window keeps its picture may say that the widgets are unchanged: only a new landscape is then shown.
bool screen_paint(screen *view, bool has_same_widgets);

// controls.c

/// Works the camera, the tool and the shortcuts, and returns the keys that steer.
steering controls_update(screen *view);
void controls_show_hints(const screen *view);
void controls_show_keys(screen *view);

// touch.c

/// Works the camera with two fingers. On foot they steer, and that is returned.
steering touch_update(screen *view);

/// The buttons that stand in for keys, and what the fingers do.
void touch_show_buttons(screen *view);

// form_view.c

/// "snow_height" as "Snow height".
line title_of(const char *name);
bool is_listed(const char *key, const char *const *keys);

/// Each shows fields of a form, and returns the key of the one that was changed, or NULL. Lists of keys end in NULL.
const char *form_view_entry(form *sheet, form_entry *entry);
const char *form_view_keys(form *sheet, const char *const *keys);

/// All fields whose keys start with `prefix`, but for `others`. Nested structs become nodes.
void form_view_rest(form *sheet, const char *prefix, const char *const *others);

// menus.c, panel.c, pages.c, dialogs.c

/// Returns the bar's height.
float menus_show(screen *view);
void panel_show(screen *view);
void pages_show(screen *view);
void dialogs_show(screen *view);
