#include "ui/input/keyboard.h"

#include "model/camera/camera_commands.h"

// The file commands work even while a text box has the keyboard. Undo and redo then belong to the text box.
static void run_control_key(const keyboard_controls *keyboard, int key, bool shift)
{
    if (key == 's' && shift && !keyboard->ui->is_in_browser) {
        prompt_ask(keyboard->prompt, QUESTION_SAVE_AS);
    } else if (key == 's') {
        world_files_save(keyboard->files);
    } else if (key == 'n') {
        world_files_close(keyboard->files, CLOSE_FOR_NEW, NULL);
    } else if (key == 'o') {
        world_files_close(keyboard->files, CLOSE_FOR_OPEN, NULL);
    } else if (key == 'q') {
        world_files_close(keyboard->files, CLOSE_FOR_QUIT, NULL);
    } else if (ui_has_keyboard()) {
        return;
    } else if (key == 'y' || (key == 'z' && shift)) {
        history_redo(keyboard->history);
    } else if (key == 'z') {
        history_undo(keyboard->history);
    }
}

// Escape backs out of one thing at a time.
static void escape(const keyboard_controls *keyboard)
{
    if (tasks_are_busy(keyboard->tasks)) {
        tasks_cancel(keyboard->tasks);
    } else if (keyboard->ui->shows_keys) {
        keyboard->ui->shows_keys = false;
    } else if (!pointer_cancel(keyboard->pointer)) {
        selection_close_page(keyboard->selection);
    }
}

static void run_key(const keyboard_controls *keyboard, int key)
{
    switch (key) {
    case '1':
    case '2':
    case '3':
        camera_set_mode(keyboard->viewer, keyboard->selection, (camera_mode)(key - '1'));
        break;
    case 'f':
        camera_frame_selection(keyboard->viewer, keyboard->selection);
        break;
    case 't':
        selection_close_page(keyboard->selection);
        keyboard->ui->wants_search_focus = keyboard->selection->page == PAGE_TERRAIN;
        keyboard->ui->hides_panel = false;
        break;
    case 'b':
    case 'c':
        bodies_drop(keyboard->bodies, key == 'b' ? LOAM_BODY_BALL : LOAM_BODY_BOX);
        break;
    case 'x':
        bodies_clear(keyboard->bodies);
        break;
    case 'l':
        keyboard->scene->has_headlamp = !keyboard->scene->has_headlamp;
        break;
    case 'h':
        keyboard->ui->hides_panel = !keyboard->ui->hides_panel;
        break;
    case '[':
    case ']':
        tool_scale_radius(keyboard->tool, key == ']' ? 1 : -1);
        break;
    case '-':
    case '=':
        tool_scale_strength(keyboard->tool, key == '=' ? 1 : -1);
        break;
    case UI_KEY_ENTER:
        tool_apply(keyboard->tool);
        break;
    case UI_KEY_BACKSPACE:
    case UI_KEY_DELETE:
        pointer_remove_point(keyboard->pointer);
        break;
    case UI_KEY_ESCAPE:
        escape(keyboard);
        break;
    default:
        keyboard->ui->shows_keys ^= key == UI_KEY_F1;
        keyboard->ui->shows_stats ^= key == UI_KEY_F3;
        keyboard->ui->wants_screenshot |= key == UI_KEY_F12;
    }
}

steering keyboard_update(const keyboard_controls *keyboard, const ui_input *input, const ui_input *former)
{
    if (input->control && !prompt_is_open(keyboard->prompt)) {
        run_control_key(keyboard, input->pressed_key, input->shift);
    }
    if (input->control || ui_has_keyboard() || prompt_is_open(keyboard->prompt)) {
        return (steering){0};
    }
    run_key(keyboard, input->pressed_key);
    // The steering is applied over the time since the last frame, so it uses the keys that were down back then.
    const bool *keys = former->control ? input->keys : former->keys;
    return (steering){.forward = (keys['w'] || keys[UI_KEY_UP]) - (keys['s'] || keys[UI_KEY_DOWN]),
                      .right = (keys['d'] || keys[UI_KEY_RIGHT]) - (keys['a'] || keys[UI_KEY_LEFT]),
                      .up = (keys['e'] || keys[' ']) - keys['q'],
                      .is_fast = input->shift};
}
