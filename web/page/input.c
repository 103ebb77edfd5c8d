#include "input.h"

#include "page.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ui_input input;
static char *clipboard;

ui_input input_take(void)
{
    const ui_input taken = input;
    input.pressed_key = 0;
    input.wheel = 0;
    input.text[0] = '\0';
    return taken;
}

const char *input_clipboard(void)
{
    return clipboard;
}

void page_point(float x, float y, bool is_inside)
{
    input.pointer = (ui_point){x, y};
    input.has_pointer = is_inside;
}

void page_press(ui_mouse_button button, bool is_down)
{
    input.buttons[button] = is_down;
}

void page_turn_wheel(float notches)
{
    input.wheel += notches;
}

void page_gesture(bool is_active, float x, float y, float spread, float twist)
{
    input.gesture = (ui_gesture){is_active, {x, y}, spread, twist};
}

void page_set_modifiers(bool control, bool shift)
{
    input.control = control;
    input.shift = shift;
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
    input.keys[key] = key && is_down;
    input.pressed_key = is_down ? key : 0;
}

void page_type(const char *text)
{
    snprintf(input.text, sizeof input.text, "%s", text);
}

void page_set_clipboard(const char *text)
{
    free(clipboard);
    clipboard = strdup(text);
}

void page_release_all(void)
{
    input = (ui_input){.pointer = input.pointer};
}

bool page_covers(float x, float y)
{
    return ui_covers((ui_point){x, y});
}
