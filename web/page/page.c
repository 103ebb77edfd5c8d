// Starts the editor in the page and runs its frames, as main.c does on the desktop.
#include "page.h"

#include "files.h"
#include "input.h"
#include "model/common/array.h"
#include "remote.h"
#include "tab.h"

#include <GLES3/gl3.h>
#include <math.h>
#include <string.h>

enum {
    PHONE_SAMPLES = 2049,   ///< The most along a side of generated land.
    PHONE_BUDGET = 96 << 20 ///< Bytes for chunks, and as many again for the undo history.
};

static text_line device_name;

// WebGL's GL_RENDERER is the same for every device. The scripts get the real name from an extension, and this passes
// it on to the renderer.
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
    (void)context;
    return input_clipboard();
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
    loam_world_desc host = loam_world_defaults();
    host.threads = threads;
    host.stream_threads = threads > 1 ? threads - 1 : 0;
    host.files = remote_files();
    if (is_phone) {
        host.memory_budget = host.history_budget = PHONE_BUDGET;
    }
    loam_error error;
    editor *ed = the_tab.ed = editor_create(&host, NULL, &error);
    if (!ed) {
        return false;
    }
    ed->document.never_waits = true;
    ed->generator.most_samples = is_phone ? PHONE_SAMPLES : 0;
    the_tab.autosave =
        (autosave_state){.document = &ed->document, .drag = &ed->drag, .tasks = &ed->tasks, .files = &ed->files};
    device_name = format_line("%s", device);
    ui_start(&(ui_host){"/font.ttf", paste, copy, note_widget, NULL, is_touched});
    screen_init(&the_tab.screen, ed, load_gl, is_low ? QUALITY_LOW : QUALITY_HIGH);
    the_tab.screen.ui.is_in_browser = true;
    return true;
}

// Whether the widgets have changed without any input. It also keeps the tab's title up to date.
static bool have_widgets_changed(editor *ed)
{
    static struct {
        text_line title;
        int32_t message_count;
        uint32_t preview_version;
    } shown;
    message messages[MOST_MESSAGES];
    const int32_t count = messages_read(&ed->messages, messages);
    const text_line title = document_title(&ed->document);
    const bool is_retitled = strcmp(title.text, shown.title.text) != 0;
    if (is_retitled) {
        shown.title = title;
        host_set_title(title.text);
    }
    const bool has_changed =
        is_retitled || count != shown.message_count || ed->preview.version != shown.preview_version;
    shown.message_count = count;
    shown.preview_version = ed->preview.version;
    return has_changed;
}

uint32_t page_update(float width, float height, float pixels_per_point, double seconds)
{
    editor *ed = the_tab.ed;
    ui_input input = input_take();
    input.size = (ui_point){width, height};
    input.seconds = seconds;
    const bool is_active = screen_update(&the_tab.screen, &input, pixels_per_point);
    files_update(ed);
    const bool is_autosaved = autosave_update(&the_tab.autosave);
    return (is_active ? PAGE_IS_ACTIVE : 0u) | (tasks_are_busy(&ed->tasks) ? PAGE_IS_BUSY : 0u) |
           (ui_has_keyboard() ? PAGE_WANTS_TEXT : 0u) | (have_widgets_changed(ed) ? PAGE_HAS_CHANGED : 0u) |
           (ed->files.has_quit ? PAGE_HAS_QUIT : 0u) | (is_autosaved ? PAGE_IS_AUTOSAVED : 0u) |
           (document_is_unsaved(&ed->document) && !ed->files.has_quit ? PAGE_IS_UNSAVED : 0u);
}

bool page_paint(bool has_same_widgets)
{
    return screen_paint(&the_tab.screen, has_same_widgets);
}

bool page_stream(double seconds)
{
    const uint64_t before = loam_world_get_stats(the_tab.ed->document.world).resident_bytes;
    return editor_stream(the_tab.ed, seconds) &&
           loam_world_get_stats(the_tab.ed->document.world).resident_bytes != before;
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
    messages_post(&the_tab.ed->messages, level, "%s", words);
}

bool page_walk(void)
{
    editor *ed = the_tab.ed;
    return !ed->selection.terrain.id ||
           viewer_set_mode(&ed->viewer, ed->document.world, ed->selection.terrain, CAMERA_WALK);
}

double page_height_at(double x, double z)
{
    const loam_ground ground = loam_ground_at(the_tab.ed->document.world, LOAM_WHOLE_WORLD, x, z);
    return ground.status == LOAM_EXACT ? ground.point.y : NAN;
}

static const char *const camera_modes[] = {"walk", "fly", "orbit", NULL};

#define VIEW_FIELD(member, count, least, most)                                                                         \
    .name = #member, LOAM_FIELD_NUMBER, count, offsetof(viewer, member), least, most

// Stored work holds these keys, so they must not change. "gait" is the camera's mode.
static const loam_field view_fields[] = {
    {"gait", LOAM_FIELD_CHOICE, 1, offsetof(viewer, mode), .choices = camera_modes},
    {VIEW_FIELD(eye, 3, -1e12, 1e12)},
    {VIEW_FIELD(heading, 1, -360, 360)},
    {VIEW_FIELD(pitch, 1, -90, 90)},
    {VIEW_FIELD(distance, 1, 0, 1e12)},
};
static const loam_fields view_table = {view_fields, COUNT_OF(view_fields), sizeof(viewer), false};

const char *page_get_view(void)
{
    static text_line json;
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
