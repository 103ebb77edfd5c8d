// The browser's events, as the input of the next update.
#include "page.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void page_point(float x, float y, bool is_inside)
{
    the_tab.input.pointer = (ui_point){x, y};
    the_tab.input.has_pointer = is_inside;
}

void page_press(ui_mouse_button button, bool is_down)
{
    the_tab.input.buttons[button] = is_down;
}

void page_turn_wheel(float notches)
{
    the_tab.input.wheel += notches;
}

void page_gesture(bool is_active, float x, float y, float spread, float twist)
{
    the_tab.input.gesture = (ui_gesture){is_active, {x, y}, spread, twist};
}

void page_hold(bool control, bool shift)
{
    the_tab.input.control = control;
    the_tab.input.shift = shift;
}

static int key_of(const char *name)
{
    static const char *const names[UI_KEY_COUNT] = {
        [UI_KEY_BACKSPACE] = "Backspace",
        [UI_KEY_TAB] = "Tab",
        [UI_KEY_ENTER] = "Enter",
        [UI_KEY_ESCAPE] = "Escape",
        [UI_KEY_DELETE] = "Delete",
        [UI_KEY_LEFT] = "ArrowLeft",
        [UI_KEY_RIGHT] = "ArrowRight",
        [UI_KEY_UP] = "ArrowUp",
        [UI_KEY_DOWN] = "ArrowDown",
        [UI_KEY_HOME] = "Home",
        [UI_KEY_END] = "End",
        [UI_KEY_F1] = "F1",
        [UI_KEY_F3] = "F3",
    };
    for (int key = 0; key < UI_KEY_COUNT; key++) {
        if (names[key] && strcmp(names[key], name) == 0) {
            return key;
        }
    }
    return strlen(name) == 1 ? tolower(name[0] & 127) : 0;
}

void page_key(const char *name, bool is_down)
{
    const int key = key_of(name);
    the_tab.input.keys[key] = key && is_down;
    the_tab.input.pressed_key = is_down ? key : 0;
}

void page_type(const char *text)
{
    snprintf(the_tab.input.text, sizeof the_tab.input.text, "%s", text);
}

void page_set_clipboard(const char *text)
{
    free(the_tab.pasted);
    the_tab.pasted = strdup(text);
}

void page_let_go(void)
{
    the_tab.input = (ui_input){.pointer = the_tab.input.pointer};
}

bool page_covers(float x, float y)
{
    return ui_covers((ui_point){x, y});
}
