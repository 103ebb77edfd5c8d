#include "window.h"

#include "model/common/array.h"

#include <math.h>

/// A drag moves about this many points at most in one frame of input, so that a stroke keeps its curves however slowly
/// the window draws.
#define LONGEST_DRAG_STEP 12.0f

static bool fail(loam_error *error, const char *cause)
{
    error->code = LOAM_ERROR_GRAPHICS;
    snprintf(error->message, sizeof error->message,
             "%s (%.200s); 'loam render WORLD FILE.png' draws a world without one", cause, SDL_GetError());
    SDL_Quit();
    return false;
}

// Wayland and macOS scale a window's coordinates themselves. On X11 it is left to the program.
static float display_scale(void)
{
    const char *asked = SDL_getenv("GDK_SCALE");
    float dots = 96;
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0) {
        return 1;
    }
    SDL_GetDisplayDPI(0, NULL, &dots, NULL);
    const float scale = asked ? (float)SDL_atof(asked) : floorf(dots / 96 * 4 + 0.25f) / 4;
    return fminf(fmaxf(scale, 1), 4);
}

bool window_open(window *frame, loam_extent size, double scale, loam_error *error)
{
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
#ifdef __linux__
    // With no display, SDL would fall back on an offscreen driver, and the editor would run unseen.
    if (!*(SDL_getenv("DISPLAY") ? SDL_getenv("DISPLAY") : "") && !SDL_getenv("WAYLAND_DISPLAY")) {
        SDL_SetError("neither DISPLAY nor WAYLAND_DISPLAY is set");
        return fail(error, "there is no display");
    }
    SDL_SetHint(SDL_HINT_VIDEODRIVER, SDL_getenv("WAYLAND_DISPLAY") ? "wayland,x11" : "x11");
#endif
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return fail(error, "there is no display");
    }
    *frame = (window){.scale = isnan(scale) ? display_scale() : (float)scale, .last_tick = SDL_GetPerformanceCounter()};
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    SDL_Rect room = {0, 0, INT32_MAX, INT32_MAX};
    SDL_GetDisplayUsableBounds(0, &room);
    frame->handle = SDL_CreateWindow("Loam", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                     SDL_min(room.w, (int)((float)size.x * frame->scale)),
                                     SDL_min(room.h, (int)((float)size.z * frame->scale)),
                                     SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    frame->context = frame->handle ? SDL_GL_CreateContext(frame->handle) : NULL;
    if (!frame->context) {
        return fail(error, "the display cannot give a window with OpenGL ES 3.0");
    }
    SDL_SetWindowMinimumSize(frame->handle, (int)(640 * frame->scale), (int)(400 * frame->scale));
    SDL_GL_SetSwapInterval(1);
    return true;
}

void window_close(window *frame)
{
    SDL_free(frame->pasted);
    SDL_GL_DeleteContext(frame->context);
    SDL_DestroyWindow(frame->handle);
    SDL_Quit();
}

static int key_of(SDL_Keysym key)
{
    // In the order of ui_key.
    static const SDL_Keycode named[] = {SDLK_LEFT, SDLK_RIGHT, SDLK_UP, SDLK_DOWN, SDLK_HOME,
                                        SDLK_END,  SDLK_F1,    SDLK_F3, SDLK_F12};
    for (int i = 0; i < COUNT_OF(named); i++) {
        if (key.sym == named[i]) {
            return UI_KEY_LEFT + i;
        }
    }
    return key.sym == SDLK_KP_ENTER ? UI_KEY_ENTER : key.sym <= UI_KEY_DELETE ? key.sym : 0;
}

static void take_key(window *frame, const SDL_KeyboardEvent *event)
{
    ui_input *input = &frame->input;
    const int key = key_of(event->keysym);
    const bool is_down = event->state == SDL_PRESSED;
    input->control = event->keysym.mod & (KMOD_CTRL | KMOD_GUI);
    input->shift = event->keysym.mod & KMOD_SHIFT;
    input->keys[key] = key && is_down;
    input->pressed_key = is_down ? key : 0;
    frame->releases += key && !is_down;
}

static void take_pointer(window *frame, int x, int y)
{
    ui_input *input = &frame->input;
    input->pointer = (ui_point){(float)x / frame->scale, (float)y / frame->scale};
    input->has_pointer = x >= 0 && y >= 0 && input->pointer.x < input->size.x && input->pointer.y < input->size.y;
}

static void take_button(window *frame, const SDL_MouseButtonEvent *event)
{
    static const int buttons[] = {UI_MAIN_BUTTON, UI_MIDDLE_BUTTON, UI_SECOND_BUTTON};
    take_pointer(frame, event->x, event->y);
    if (event->button >= SDL_BUTTON_LEFT && event->button <= SDL_BUTTON_RIGHT) {
        frame->input.buttons[buttons[event->button - SDL_BUTTON_LEFT]] = event->state == SDL_PRESSED;
        frame->releases += event->state == SDL_RELEASED;
    }
}

static void take_event(window *frame, editor *ed, const SDL_Event *event)
{
    ui_input *input = &frame->input;
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        take_key(frame, &event->key);
        break;
    case SDL_TEXTINPUT:
        SDL_strlcpy(input->text, event->text.text, sizeof input->text);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        take_button(frame, &event->button);
        break;
    case SDL_MOUSEMOTION:
        take_pointer(frame, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEWHEEL:
        input->wheel += event->wheel.preciseY;
        break;
    case SDL_WINDOWEVENT:
        input->has_pointer &= event->window.event != SDL_WINDOWEVENT_LEAVE;
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
            SDL_zeroa(input->buttons);
        }
        break;
    case SDL_DROPFILE:
        editor_drop(ed, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_QUIT:
        if (prompt_is_open(&ed->prompt)) {
            editor_answer(ed, ANSWER_CANCEL);
        }
        world_files_close(&ed->files, CLOSE_FOR_QUIT, NULL);
        break;
    default:
        break;
    }
}

static bool needs_own_frame(const SDL_Event *event)
{
    return event->type == SDL_KEYDOWN || event->type == SDL_KEYUP || event->type == SDL_TEXTINPUT ||
           event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP;
}

bool window_read(window *frame, editor *ed, double seconds)
{
    ui_input *input = &frame->input;
    input->pressed_key = 0;
    input->wheel = 0;
    input->text[0] = '\0';
    if (seconds > 0) {
        SDL_WaitEventTimeout(NULL, (int)(seconds * 1000));
    }
    SDL_PumpEvents();
    int width = 0, height = 0;
    SDL_GetWindowSize(frame->handle, &width, &height);
    input->size = (ui_point){(float)width / frame->scale, (float)height / frame->scale};
    const ui_point start = input->pointer;
    bool has_events = false;
    SDL_Event event;
    while (SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0 &&
           !(has_events && needs_own_frame(&event))) {
        SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
        take_event(frame, ed, &event);
        has_events |= event.type != SDL_POLLSENTINEL;
        const float dragged = hypotf(input->pointer.x - start.x, input->pointer.y - start.y);
        if (needs_own_frame(&event) || (input->buttons[UI_MAIN_BUTTON] && dragged > LONGEST_DRAG_STEP)) {
            break;
        }
    }
    const uint64_t tick = SDL_GetPerformanceCounter();
    input->seconds = (double)(tick - frame->last_tick) / (double)SDL_GetPerformanceFrequency();
    frame->last_tick = tick;
    return has_events;
}

bool window_is_behind(void)
{
    return SDL_HasEvents(SDL_KEYDOWN, SDL_TEXTINPUT) || SDL_HasEvents(SDL_MOUSEMOTION, SDL_MOUSEBUTTONUP);
}

float window_pixels_per_point(const window *frame)
{
    int width = 0, pixels = 0;
    SDL_GetWindowSize(frame->handle, &width, NULL);
    SDL_GL_GetDrawableSize(frame->handle, &pixels, NULL);
    return width > 0 && pixels > 0 ? frame->scale * (float)pixels / (float)width : frame->scale;
}

const char *window_paste(void *context)
{
    window *frame = context;
    SDL_free(frame->pasted);
    frame->pasted = SDL_GetClipboardText();
    return frame->pasted;
}

void window_copy(void *context, const char *text)
{
    (void)context;
    SDL_SetClipboardText(text);
}
