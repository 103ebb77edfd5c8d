// The editor in a browser. The scripts of site/ own the canvas, the events and the network, and call what is marked
// FOR_SCRIPTS. Files pass between the two through Emscripten's file system, which is in memory.
#pragma once

#include "ui/screen.h"

#define FOR_SCRIPTS LOAM_VISIBLE __attribute__((used))

/// The files that have been fetched, each under its address.
#define REMOTE_FOLDER "/remote/"
/// Whatever is written here is handed to the user as a download.
#define OUT_FOLDER "/out/"
/// The work that is kept across a reload: a whole world, or a delta from the one on the host.
#define KEPT_WORLD "/kept/world.tar"
#define KEPT_DELTA "/kept/delta"

/// Bits of what page_update returns.
enum {
    PAGE_IS_ACTIVE = 1 << 0,
    PAGE_IS_BUSY = 1 << 1,
    PAGE_WANTS_TEXT = 1 << 2,
    PAGE_HAS_NEWS = 1 << 3,
    PAGE_HAS_QUIT = 1 << 4,
    PAGE_IS_KEPT = 1 << 5,
    PAGE_IS_UNSAVED = 1 << 6,
};

typedef struct work_version {
    uint32_t world; ///< editor.worlds_opened
    uint64_t revision;
} work_version;

typedef struct keeping {
    work_version kept, writing;
    double started, due;
    uint32_t remote_world; ///< The one that is on a host, of which only a delta is kept.
    bool is_on, is_written;
    loam_error failure; ///< Where it was not written.
} keeping;

typedef struct tab {
    editor *ed;
    screen screen;
    ui_input input;
    keeping keeping;
    loam_merge *merge; ///< Of the kept delta, until the user has been told.
    uint32_t named_world, preview_version;
    int32_t message_count;
    line title;
    char *pasted;
} tab;

/// A module holds one editor.
extern tab the_tab;

// imports.js

typedef enum fetch_state {
    FETCH_PENDING,
    FETCH_MISSING,
    FETCH_REFUSED,
} fetch_state;

/// Asks for the file at an address, which is not in REMOTE_FOLDER. From any thread.
fetch_state host_fetch(const char *path);

/// Shows the browser's own chooser, and calls page_take_file if a file is chosen.
void host_choose_file(question asked);

/// Each says what has become of the work: it is in a file for the scripts to store, there is none, or it could not be
/// written and will be tried again.
void host_keep(const char *path, const char *name, bool is_unsaved);
void host_keep_nothing(void);
void host_cannot_keep(const char *reason);

void host_set_title(const char *title);
void host_copy(const char *text);
void host_note_widget(const char *label, float x, float y, bool is_enabled);

/// Emscripten's.
void *emscripten_webgl_get_proc_address(const char *name);

// page.c

FOR_SCRIPTS bool page_start(int32_t threads, bool is_phone, bool is_touched, bool is_low, const char *device);

/// Acts on the input since the last call. The size is in points.
FOR_SCRIPTS uint32_t page_update(float width, float height, float pixels_per_point, double seconds);

/// Each returns whether it has more to do. Streaming that waits for the network has none.
FOR_SCRIPTS bool page_paint(bool has_same_widgets);
FOR_SCRIPTS bool page_stream(double seconds);

FOR_SCRIPTS void page_lose_context(void);
FOR_SCRIPTS void page_restore_context(void);
FOR_SCRIPTS void page_say(loam_log_level level, const char *words);

/// False while there is no ground to choose a place on.
FOR_SCRIPTS bool page_walk(void);

/// The height there at full detail, or NaN until that is loaded.
FOR_SCRIPTS double page_height_at(double x, double z);

/// The viewer as JSON, and back.
FOR_SCRIPTS const char *page_get_view(void);
FOR_SCRIPTS void page_set_view(const char *json);

// input.c

FOR_SCRIPTS void page_point(float x, float y, bool is_inside);
FOR_SCRIPTS void page_press(ui_mouse_button button, bool is_down);
FOR_SCRIPTS void page_turn_wheel(float notches);
FOR_SCRIPTS void page_gesture(bool is_active, float x, float y, float spread, float twist);
FOR_SCRIPTS void page_hold(bool control, bool shift);

/// `name` is that of a KeyboardEvent.
FOR_SCRIPTS void page_key(const char *name, bool is_down);
FOR_SCRIPTS void page_type(const char *text);
FOR_SCRIPTS void page_set_clipboard(const char *text);
FOR_SCRIPTS void page_let_go(void);
FOR_SCRIPTS bool page_covers(float x, float y);

// files.c

/// Sets one of the generator's fields, and returns whether there is one of that name.
FOR_SCRIPTS bool page_set_generator(const char *key, const char *text);
FOR_SCRIPTS void page_generate(void);
FOR_SCRIPTS void page_open(const char *path);
FOR_SCRIPTS void page_download(void);

/// The file name that the last save or export was given.
FOR_SCRIPTS const char *page_get_written_name(void);

/// A file that was chosen in answer to a question, or with QUESTION_NONE dropped.
FOR_SCRIPTS void page_take_file(question asked, const char *path);

/// Deals with the questions that ask for a path, and gives a world that was just opened its name.
void files_update(tab *open);

// keeping.c

/// The world that is open is as its address gives it, and so need not be kept.
FOR_SCRIPTS void page_mark_fresh(bool is_remote);

/// The work as it is need not be kept again.
void keeping_mark(tab *open);

/// The work is not in the browser's storage after all.
FOR_SCRIPTS void page_keep_again(void);

/// Until this, nothing is kept, so that a world half restored cannot replace the whole.
FOR_SCRIPTS void page_start_keeping(void);

/// Keeps the work at once, as the page is about to go.
FOR_SCRIPTS void page_keep_now(void);

/// Returns whether all work has been handed to the scripts.
bool keeping_update(tab *open);

// restoring.c

FOR_SCRIPTS void page_merge_kept_delta(void);

/// Why the last task failed. Empty where it succeeded.
FOR_SCRIPTS const char *page_get_failure(void);

/// The world that is open is the one that was kept. Tells the user of conflicts with a republished world, and returns
/// whether all of the work has found a place in it.
FOR_SCRIPTS bool page_mark_restored(const char *name, bool is_unsaved);

// remote.c

/// The system's files, and those at addresses as they arrive.
loam_file_hooks remote_files(void);
FOR_SCRIPTS void page_count_arrival(void);
