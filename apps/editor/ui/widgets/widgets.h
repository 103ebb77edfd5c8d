// A C interface to the few Dear ImGui widgets that the editor uses. Sizes are in points, which are pixels at 96 DPI.
//
// A label may end in "##" and a suffix, which is not shown and tells apart widgets with the same label.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ui_point {
    float x, y;
} ui_point;

typedef enum ui_tone {
    UI_PLAIN,
    UI_QUIET,
    UI_ACCENT,
    UI_WARNING,
    UI_ERROR
} ui_tone;

/// The code of a key for a letter or a symbol is its ASCII value, in lower case.
typedef enum ui_key {
    UI_KEY_BACKSPACE = 8,
    UI_KEY_TAB = 9,
    UI_KEY_ENTER = 13,
    UI_KEY_ESCAPE = 27,
    UI_KEY_DELETE = 127,
    UI_KEY_LEFT,
    UI_KEY_RIGHT,
    UI_KEY_UP,
    UI_KEY_DOWN,
    UI_KEY_HOME,
    UI_KEY_END,
    UI_KEY_F1,
    UI_KEY_F3,
    UI_KEY_F12,
    UI_KEY_COUNT
} ui_key;

typedef enum ui_mouse_button {
    UI_MAIN_BUTTON,
    UI_SECOND_BUTTON,
    UI_MIDDLE_BUTTON,
    UI_BUTTON_COUNT
} ui_mouse_button;

/// A two-finger gesture in the viewport, measured from where the fingers came down.
typedef struct ui_gesture {
    bool is_active;
    ui_point shift; ///< How far the point between the fingers has moved.
    float spread;   ///< The pinch: the gap between the fingers, over the gap at the start.
    float twist;    ///< The rotation, in degrees clockwise.
} ui_gesture;

/// One frame's input. A host gives each press and each release a frame of its own, or quick clicks would be lost.
typedef struct ui_input {
    ui_point size, pointer;
    bool has_pointer; ///< The pointer is within the window.
    bool buttons[UI_BUTTON_COUNT];
    bool keys[UI_KEY_COUNT];
    bool control, shift;
    int pressed_key; ///< The key that went down in this frame, or 0. It repeats while the key is held.
    float wheel;
    ui_gesture gesture;
    char text[32];
    double seconds; ///< Since the last frame.
} ui_input;

/// What the program round the widgets supplies.
typedef struct ui_host {
    const char *font; ///< A TrueType file. If it is missing, a built-in font is used.
    const char *(*paste)(void *context);
    void (*copy)(void *context, const char *text);
    /// Called with the centre of each visible widget, for scripts and tests that drive the editor. May be NULL.
    void (*note)(void *context, const char *label, ui_point place, bool is_enabled);
    void *context;
    bool is_touched; ///< On a touch screen, widgets are taller and have no tooltips.
} ui_host;

// These need the GL context.
void ui_start(const ui_host *host);
void ui_stop(void);

/// Makes the widgets' GL objects again after the context was lost. The caller must make its own textures again too.
void ui_restore(void);

void ui_begin_frame(const ui_input *input, float pixels_per_point);
void ui_end_frame(void);
void ui_paint(void);

/// Uploads RGBA pixels to `texture`, or to a new texture if that is 0. Returns the texture's name.
uint32_t ui_set_texture(uint32_t texture, const uint8_t *pixels, int width, int height);

bool ui_is_touched(void);

/// Whether a box that takes the pointer lay over this place in the last frame.
bool ui_covers(ui_point place);

/// Whether the pointer is over a widget, and whether a text box has the keyboard focus.
bool ui_has_pointer(void);
bool ui_has_keyboard(void);

/// Whether a menu, a list of choices or a dialog is open.
bool ui_has_popup(void);

typedef enum ui_surface {
    UI_PANEL,   ///< Opaque and square.
    UI_CARD,    ///< Floats over the viewport.
    UI_CAPTION, ///< Floats too, but the pointer passes through it.
    UI_BARE     ///< Only its widgets show.
} ui_surface;

/// `pivot`, from 0 to 1, is the point of the box that lies at `place`. A width or height of 0 fits the contents.
void ui_begin_box(const char *id, ui_surface surface, ui_point place, ui_point pivot, ui_point size);

/// Returns the box's height.
float ui_end_box(void);

/// A modal box in the middle of the window, which is begun each frame until it is closed.
void ui_begin_dialog(const char *id, float width);
void ui_end_dialog(void);
void ui_close_dialog(void);

/// A scrolling area. A height of 0 fills the box, and a negative height leaves that much room under the area.
void ui_begin_scroll(const char *id, float height);
void ui_end_scroll(void);

/// Returns the bar's height.
float ui_begin_menu_bar(void);
void ui_end_menu_bar(void);
bool ui_begin_menu(const char *label);
void ui_end_menu(void);
bool ui_menu_item(const char *label, const char *keys, bool is_ticked, bool is_enabled);

/// Disables the widgets up to ui_end_disabled. Leave `is_dimmed` off for a brief spell, which would only flicker.
void ui_begin_disabled(bool is_disabled, bool is_dimmed);
void ui_end_disabled(void);

/// Keeps the next widget on the same line: right after the last if `x` is 0, and otherwise at `x` from the box's left.
void ui_beside(float x);
void ui_gap(void);
void ui_rule(void);

/// The width that is left on the line, and the distance of the next widget from the box's left.
float ui_room(void);
float ui_indent(void);

/// Both heights include the gap that follows the widget.
float ui_row_height(void);
float ui_button_height(void);

float ui_text_width(const char *text);
float ui_paragraph_height(const char *text);

/// Tells apart groups of widgets that have the same labels.
void ui_push_id(const char *id);
void ui_pop_id(void);

void ui_heading(const char *text);
void ui_text(ui_tone tone, const char *text);
void ui_paragraph(ui_tone tone, const char *text);

/// Text that lines up with a widget beside it.
void ui_label(ui_tone tone, const char *text);
void ui_tooltip(const char *text);

// A width of 0 fits the label, and a negative width leaves that much room on the right. Each function returns whether
// the user has pressed or changed its widget.
bool ui_button(const char *label, ui_tone tone, float width, bool is_enabled);
bool ui_name_button(const char *id, const char *name); ///< Full width, and shows `name` as it is, "##" and all.
bool ui_tab(const char *label, bool is_selected, float width);
bool ui_row(const char *label, const char *detail, bool is_selected);
bool ui_checkbox(const char *label, bool *value);
bool ui_slider(const char *label, double *value, double least, double most, float width);
bool ui_choice(const char *label, const char *const *choices, int *index);

/// A colour swatch that opens a colour picker.
bool ui_swatch(const char *label, float rgb[3]);

typedef enum ui_typing {
    UI_UNTOUCHED,
    UI_TYPED,
    UI_ENTERED
} ui_typing;

ui_typing ui_input_text(const char *label, const char *hint, char *text, size_t size, bool is_wrong);
void ui_focus_next(void);

/// A collapsible section and a tree node. Each returns whether it is open, and an open node needs ui_end_node.
bool ui_section(const char *label);
bool ui_begin_node(const char *label, bool starts_open);
void ui_end_node(void);

/// A negative fraction shows an indeterminate bar.
void ui_progress(double fraction);
void ui_image(uint32_t texture, float side);

// These draw over the viewport, and under all boxes.
void ui_draw_line(ui_point from, ui_point to, bool is_faint);
void ui_draw_handle(ui_point place, bool is_hovered);

#ifdef __cplusplus
}
#endif
