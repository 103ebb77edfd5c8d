// The editor in a browser: everything that passes between C and the scripts of site/. The scripts own the canvas, the
// events and the network. They call the functions marked FOR_SCRIPTS, and supply those named host_*. Files pass between
// the two sides through Emscripten's in-memory file system.
#pragma once

#include "model/document/prompt.h"
#include "ui/widgets/widgets.h"

#define FOR_SCRIPTS LOAM_VISIBLE __attribute__((used))

/// Holds the files that have been fetched, each under its URL.
#define REMOTE_FOLDER "/remote/"
/// Whatever is written here is handed to the user as a download.
#define OUT_FOLDER "/out/"
/// The autosaved work, which is a whole world, or a delta from a world on a web host. Stored records name these paths.
#define AUTOSAVE_WORLD "/kept/world.tar"
#define AUTOSAVE_DELTA "/kept/delta"

/// The bits that page_update returns. site/frames.js repeats them.
enum {
    PAGE_IS_ACTIVE = 1 << 0,    ///< Another frame should follow soon.
    PAGE_IS_BUSY = 1 << 1,      ///< A visible task is running.
    PAGE_WANTS_TEXT = 1 << 2,   ///< A text box has the keyboard focus.
    PAGE_HAS_CHANGED = 1 << 3,  ///< The widgets have changed without any input.
    PAGE_HAS_QUIT = 1 << 4,     ///< The user has chosen "Start again".
    PAGE_IS_AUTOSAVED = 1 << 5, ///< All work has been handed to the scripts to store.
    PAGE_IS_UNSAVED = 1 << 6,   ///< There are changes that the user has neither downloaded nor discarded.
};

// imports.js

typedef enum fetch_state {
    FETCH_PENDING,
    FETCH_MISSING,
    FETCH_REFUSED,
} fetch_state;

/// Asks the scripts to fetch a URL that is not yet in REMOTE_FOLDER. Safe from any thread.
fetch_state host_fetch(const char *path);

/// Shows the browser's own file chooser, and calls page_take_file if a file is chosen.
void host_choose_file(question asked);

/// The outcomes of an autosave: the work is in a file for the scripts to store; there is no work to store; or the work
/// could not be written, and will be tried again.
void host_store_autosave(const char *path, const char *name, bool is_unsaved);
void host_clear_autosave(void);
void host_autosave_failed(const char *reason);

void host_set_title(const char *title);
void host_copy(const char *text);
void host_note_widget(const char *label, float x, float y, bool is_enabled);

/// Emscripten supplies this one. It is declared here so that the linter can read these files without its headers.
void *emscripten_webgl_get_proc_address(const char *name);

// page.c

/// `device` is the name of the GL device. Returns false if memory runs out.
FOR_SCRIPTS bool page_start(int32_t threads, bool is_phone, bool is_touched, bool is_low, const char *device);

/// Acts on the input since the last call. The size is in points.
FOR_SCRIPTS uint32_t page_update(float width, float height, float pixels_per_point, double seconds);

/// Each returns whether it has more to do. page_stream returns false while it only waits for the network.
FOR_SCRIPTS bool page_paint(bool has_same_widgets);
FOR_SCRIPTS bool page_stream(double seconds);

FOR_SCRIPTS void page_lose_context(void);
FOR_SCRIPTS void page_restore_context(void);

/// Shows the user a message.
FOR_SCRIPTS void page_say(loam_log_level level, const char *words);

/// Switches the camera to walking. Returns false while there is no ground to start on.
FOR_SCRIPTS bool page_walk(void);

/// The ground's height at full detail, or NaN until that is loaded.
FOR_SCRIPTS double page_height_at(double x, double z);

/// The camera as JSON, and back.
FOR_SCRIPTS const char *page_get_view(void);
FOR_SCRIPTS void page_set_view(const char *json);

// input.c

FOR_SCRIPTS void page_point(float x, float y, bool is_inside);
FOR_SCRIPTS void page_press(ui_mouse_button button, bool is_down);
FOR_SCRIPTS void page_turn_wheel(float notches);
FOR_SCRIPTS void page_gesture(bool is_active, float x, float y, float spread, float twist);
FOR_SCRIPTS void page_set_modifiers(bool control, bool shift);

/// `name` is the `key` of a KeyboardEvent.
FOR_SCRIPTS void page_key(const char *name, bool is_down);
FOR_SCRIPTS void page_type(const char *text);
FOR_SCRIPTS void page_set_clipboard(const char *text);

/// Releases every key and button, when the page loses the focus.
FOR_SCRIPTS void page_release_all(void);

/// Whether a widget covers that point of the window.
FOR_SCRIPTS bool page_covers(float x, float y);

// files.c

/// Sets a field of the heightfield generator, and returns whether there is a field of that name.
FOR_SCRIPTS bool page_set_generator(const char *key, const char *text);
FOR_SCRIPTS void page_generate(void);
FOR_SCRIPTS void page_open(const char *path);
FOR_SCRIPTS void page_download(void);

/// The file name that the last save or export was given.
FOR_SCRIPTS const char *page_get_written_name(void);

/// Takes a file that was chosen in answer to a question. With QUESTION_NONE the file was dropped on the page.
FOR_SCRIPTS void page_take_file(question asked, const char *path);

/// A fetch has ended, well or badly, so a task that waits for a file may start again.
FOR_SCRIPTS void page_count_arrival(void);

// restore.c

/// The open world is just what the page's address gives, and so needs no autosave.
FOR_SCRIPTS void page_mark_fresh(bool is_remote);

/// Starts a task that merges AUTOSAVE_DELTA into the open world.
FOR_SCRIPTS void page_merge_autosaved_delta(void);

/// Why the last task failed. Empty if it succeeded.
FOR_SCRIPTS const char *page_get_failure(void);

/// The open world is the autosaved one. Tells the user of any conflicts with a republished world, and returns whether
/// all of the work could be applied to it.
FOR_SCRIPTS bool page_mark_restored(const char *name, bool is_unsaved);

/// Nothing is autosaved before this call, so that a half-restored world cannot replace the stored one.
FOR_SCRIPTS void page_start_autosave(void);

/// The work is not in the browser's storage after all, and must be autosaved again.
FOR_SCRIPTS void page_autosave_again(void);

/// Autosaves at once, because the page is about to be closed or hidden.
FOR_SCRIPTS void page_autosave_now(void);
