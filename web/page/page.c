// The editor's start and its frames.
#include "page.h"

#include <GLES3/gl3.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    PHONE_SAMPLES = 2049,
    PHONE_BUDGET = 96 << 20
};

tab the_tab;
static line device_name;

// WebGL gives every device one name, unless it is asked in a way of its own.
static const GLubyte *get_string(GLenum name)
{
    return name == GL_RENDERER ? (const GLubyte *)device_name.text : glGetString(name);
}

static void *load_gl(const char *name)
{
    __typeof__(glGetString) *own = get_string;
    void *function = emscripten_webgl_get_proc_address(name);
    if (strcmp(name, "glGetString") == 0) {
        memcpy(&function, &own, sizeof function);
    }
    return function;
}

static const char *paste(void *context)
{
    return ((tab *)context)->pasted;
}

static void copy(void *context, const char *text)
{
    (void)context;
    host_copy(text);
}

static void note_widget(void *context, const char *label, ui_point place, bool is_enabled)
{
    (void)context;
    host_note_widget(label, place.x, place.y, is_enabled);
}

bool page_start(int32_t threads, bool is_phone, bool is_touched, bool is_low, const char *device)
{
    tab *open = &the_tab;
    loam_world_desc host = loam_world_defaults();
    host.threads = threads;
    host.stream_threads = threads > 1 ? threads - 1 : 0;
    host.files = remote_files();
    if (is_phone) {
        host.memory_budget = host.history_budget = PHONE_BUDGET;
    }
    loam_error error;
    open->ed = editor_create(&host, NULL, &error);
    if (!open->ed) {
        return false;
    }
    open->ed->never_waits = true;
    open->ed->most_samples = is_phone ? PHONE_SAMPLES : 0;
    device_name = line_of("%s", device);
    ui_start(&(ui_host){"/font.ttf", paste, copy, note_widget, open, is_touched});
    screen_init(&open->screen, open->ed, load_gl, is_low ? QUALITY_LOW : QUALITY_HIGH);
    open->screen.is_in_browser = true;
    return true;
}

// Whether the widgets have changed, though the user has done nothing.
static bool has_news(tab *open)
{
    message messages[MOST_MESSAGES];
    const int32_t count = editor_read_messages(open->ed, messages);
    const line title = editor_title(open->ed);
    const bool is_retitled = strcmp(title.text, open->title.text) != 0;
    if (is_retitled) {
        open->title = title;
        host_set_title(title.text);
    }
    const bool is_new =
        is_retitled || count != open->message_count || open->ed->preview.version != open->preview_version;
    open->message_count = count;
    open->preview_version = open->ed->preview.version;
    return is_new;
}

uint32_t page_update(float width, float height, float pixels_per_point, double seconds)
{
    tab *open = &the_tab;
    ui_input *input = &open->input;
    input->size = (ui_point){width, height};
    input->seconds = seconds;
    const bool is_active = screen_update(&open->screen, input, pixels_per_point);
    input->pressed_key = 0;
    input->wheel = 0;
    input->text[0] = '\0';
    files_update(open);
    const bool is_kept = keeping_update(open);
    return (is_active ? PAGE_IS_ACTIVE : 0u) | (editor_is_busy(open->ed) ? PAGE_IS_BUSY : 0u) |
           (ui_has_keyboard() ? PAGE_WANTS_TEXT : 0u) | (has_news(open) ? PAGE_HAS_NEWS : 0u) |
           (open->ed->has_quit ? PAGE_HAS_QUIT : 0u) | (is_kept ? PAGE_IS_KEPT : 0u) |
           (editor_is_unsaved(open->ed) && !open->ed->has_quit ? PAGE_IS_UNSAVED : 0u);
}

bool page_paint(bool has_same_widgets)
{
    return screen_paint(&the_tab.screen, has_same_widgets);
}

bool page_stream(double seconds)
{
    const uint64_t before = loam_world_get_stats(the_tab.ed->world).resident_bytes;
    return editor_stream(the_tab.ed, seconds) && loam_world_get_stats(the_tab.ed->world).resident_bytes != before;
}

void page_lose_context(void)
{
    scene_close(&the_tab.screen.scene);
}

void page_restore_context(void)
{
    screen_restore(&the_tab.screen);
}

void page_say(loam_log_level level, const char *words)
{
    editor_say(the_tab.ed, level, words);
}

bool page_walk(void)
{
    editor *ed = the_tab.ed;
    return !ed->selected.id || viewer_set_gait(&ed->viewer, ed->world, ed->selected, GAIT_WALK);
}

double page_height_at(double x, double z)
{
    const loam_ground ground = loam_ground_at(the_tab.ed->world, LOAM_WHOLE_WORLD, x, z);
    return ground.status == LOAM_EXACT ? ground.point.y : NAN;
}

static const char *const gaits[] = {"walk", "fly", "orbit", NULL};

#define VIEW_FIELD(member, count, least, most)                                                                         \
    .name = #member, LOAM_FIELD_NUMBER, count, offsetof(viewer, member), least, most

static const loam_field view_fields[] = {
    {"gait", LOAM_FIELD_CHOICE, 1, offsetof(viewer, gait), .choices = gaits},
    {VIEW_FIELD(eye, 3, -1e12, 1e12)},
    {VIEW_FIELD(heading, 1, -360, 360)},
    {VIEW_FIELD(pitch, 1, -90, 90)},
    {VIEW_FIELD(distance, 1, 0, 1e12)},
};
static const loam_fields view_table = {view_fields, COUNT_OF(view_fields), sizeof(viewer), false};

const char *page_get_view(void)
{
    static line json;
    loam_fields_to_json(&view_table, &the_tab.ed->viewer, json.text, sizeof json.text);
    return json.text;
}

void page_set_view(const char *json)
{
    viewer *view = &the_tab.ed->viewer;
    if (loam_fields_from_json(&view_table, view, json, NULL)) {
        viewer_resume(view);
    }
}
