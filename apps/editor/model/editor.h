// The editor's state and rules. It knows nothing of widgets or windows: a front end reads this struct, calls these
// functions, and calls editor_update once a frame.
#pragma once

#include "form.h"
#include "job.h"
#include "viewer.h"

#include <loam/bullet.h>
#include <loam/formats.h>

enum {
    PATH_SIZE = 1024,
    MOST_MESSAGES = 4,
    MOST_TOOLS = 64,
    MOST_POINTS = 256,
    MOST_BODIES = 200,
    PREVIEW_SIDE = 128
};

typedef struct editor editor;

typedef struct line {
    char text[PATH_SIZE + 64];
} line;

typedef struct message {
    loam_log_level level;
    line words;
    double seconds_left;
} message;

/// What the side panel shows under the list of terrains.
typedef enum page {
    PAGE_TERRAIN,
    PAGE_PROPERTIES,
    PAGE_TOOL,
    PAGE_GENERATE,
    PAGE_IMPORT,
    PAGE_EXPORT
} page;

/// What must be answered before anything else can be done. Those from QUESTION_OPEN on ask for a path.
typedef enum question {
    QUESTION_NONE,
    QUESTION_UNSAVED,
    QUESTION_RECOVER,
    QUESTION_REPLACE,
    QUESTION_OPEN,
    QUESTION_SAVE_AS,
    QUESTION_IMPORT,
    QUESTION_EXPORT,
    QUESTION_STAMP,
    QUESTION_ASSET
} question;

typedef enum answer {
    ANSWER_YES,
    ANSWER_NO,
    ANSWER_CANCEL
} answer;

/// The ways to leave a world, each of which first asks about unsaved work.
typedef enum departure {
    DEPARTURE_NONE,
    DEPARTURE_NEW,
    DEPARTURE_OPEN,
    DEPARTURE_QUIT
} departure;

/// Work for the job's thread, and what follows it on the editor's. While it runs, no form or selection changes.
typedef struct task {
    const char *title; ///< NULL for one that the user is not shown, and that gives way to any other.
    job_function *run; ///< Its context is the editor.
    void (*finish)(editor *ed, bool succeeded);
    bool is_undoable; ///< If it completes though it was cancelled, it is taken back.
} task;

/// A tool's target as it is typed, in terrain-local metres.
typedef struct target_values {
    loam_vec2 from, to, centre;
    double radius, feather;
    double height, heights[2]; ///< Of a brush and of a box, in a volume.
} target_values;

typedef struct grid_values {
    loam_vec2 spacing;
    loam_extent samples, chunks;
} grid_values;

typedef enum drag_kind {
    DRAG_NONE,
    DRAG_AWAITED, ///< A brush on ground that is still being fetched.
    DRAG_BRUSH,
    DRAG_RECT,
    DRAG_POINT
} drag_kind;

/// The revision before a change that may yet be taken back, and whether that was saved.
typedef struct checkpoint {
    uint64_t revision;
    bool was_saved;
} checkpoint;

typedef struct drag {
    drag_kind kind;
    loam_stroke *stroke;
    checkpoint start;
    loam_vec3 anchor; ///< Local: a rectangle's first corner, a brush's last place, or where a point was.
    /// A brush in a volume slides on the plane where it began, which moves with the eye. These are in the world.
    loam_vec3 eye, normal, offset;
    double reach;
    target_values former_target;
    int32_t point;
    bool is_new_point;
} drag;

typedef struct workbench {
    const loam_tool *tool;
    form *settings; ///< One of `forms`, which remember each tool's settings.
    form forms[MOST_TOOLS];
    loam_target_shape shape;
    form target;
    loam_vec3 points[MOST_POINTS]; ///< Local, with a y of NaN.
    int32_t point_count;
    float *stamp;
    loam_extent stamp_samples;
    drag drag;
    spot pointer;
    bool is_pointing; ///< The pointer is over the picture, and no panel.
    bool is_aimed;    ///< And over the selected terrain, at local `aim`.
    loam_vec3 aim;
    bool is_in_volume;   ///< The target's heights count.
    double other_radius; ///< The brush's, for the other of those two ways to work.
} workbench;

typedef struct preview {
    job job;
    loam_generate_desc desc;
    uint32_t edits; ///< Of the form that was last started on.
    uint8_t draft[PREVIEW_SIDE * PREVIEW_SIDE * 4], pixels[PREVIEW_SIDE * PREVIEW_SIDE * 4];
    uint32_t version;   ///< Of `pixels`; 0 before the first.
    loam_error problem; ///< Of the settings taken together.
} preview;

/// A folder, locked while its editor lives, with a copy of the unsaved world and a note of that world's path.
typedef struct recovery_folder {
    line path; ///< Empty for none.
    intptr_t lock;
    line origin;
} recovery_folder;

typedef struct recovery {
    line root; ///< Empty where nothing is to be kept.
    recovery_folder own, found;
    uint64_t revision; ///< That was last copied.
    double due, started;
    bool may_be_outdated; ///< The world was recovered, and its own path may hold newer work.
} recovery;

typedef struct dropped_body {
    loam_body handle;
    loam_body_shape shape;
    double size;
    loam_transform transform;
} dropped_body;

typedef struct body_list {
    loam_bullet *physics; ///< Made at the first drop, which is its origin.
    loam_vec3 origin;
    dropped_body items[MOST_BODIES]; ///< Oldest first.
    int32_t count;
    uint64_t drops;
    uint64_t version; ///< Rises whenever they look different.
} body_list;

struct editor {
    loam_world_desc host;
    /// For a host that cannot wait, set before the first world: land is generated on demand and shown coarse until it
    /// is there, and a task that meets a pending file starts again when the host has counted another arrival.
    bool never_waits;
    uint32_t arrivals;
    int32_t most_samples; ///< Along a side of generated land whose cell is not given. 0 for no limit.
    loam_world *world;
    uint32_t worlds_opened;
    /// Called before a world is destroyed, for whatever draws it.
    void (*on_close)(void *context);
    void *on_close_context;
    line path; ///< Empty until it is first saved.
    uint64_t opened_revision, saved_revision;
    int32_t undo_steps, redo_steps;
    int32_t steps_wanted; ///< Still to be redone, or below 0 to be undone.
    int32_t void_steps;   ///< 1 where the oldest step that the world could redo was cancelled, and must not be.

    loam_terrain selected;
    page page;
    char search[64];
    viewer viewer;
    workbench bench;
    body_list bodies;
    form properties, grid;
    uint64_t properties_revision;
    form generator, voxel_generator, importer, exporter;
    loam_kind generated_kind;
    line import_path;
    preview preview;

    job job;
    const task *task; ///< NULL while there is none.
    checkpoint task_start;
    uint32_t task_arrivals;
    line task_path;
    loam_terrain made;
    loam_world *opened;
    loam_export_report exported;

    question question;
    question replacing; ///< Whose path QUESTION_REPLACE is about.
    departure departure;
    line departure_path;
    bool has_quit;
    recovery recovery;

    double clock, last_change; ///< Seconds.
    uint64_t seen_revision;
    pthread_mutex_t message_mutex; ///< The world logs from any thread.
    message messages[MOST_MESSAGES];
    int32_t message_count;
};

// editor.c

/// An editor on an empty world, or NULL. `host` and `recovery_root` may be NULL.
editor *editor_create(const loam_world_desc *host, const char *recovery_root, loam_error *error);
void editor_destroy(editor *ed);

/// Returns whether anything is under way, so that another frame should follow soon.
bool editor_update(editor *ed, steering keys, double seconds);

/// Loads the ground round the viewer for that long, where no thread does. editor_update gives it a moment itself.
/// Returns whether more is wanted.
bool editor_stream(editor *ed, double seconds);

line line_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
void editor_say(editor *ed, loam_log_level level, const char *words);
int32_t editor_read_messages(editor *ed, message messages[MOST_MESSAGES]);

/// Whether a task that the user can see is running.
bool editor_is_busy(const editor *ed);

/// Ends any drag or unseen task, so that the world can be changed. False while it is busy.
bool editor_take_turn(editor *ed);

/// For one who has the turn.
void editor_start(editor *ed, const task *work);
void editor_cancel(editor *ed);
void editor_wait(editor *ed);

bool editor_is_unsaved(const editor *ed);
checkpoint editor_checkpoint(const editor *ed);

/// Undoes the one step since a checkpoint, if there is one, for good.
void editor_take_back(editor *ed, checkpoint start);
void editor_undo(editor *ed);
void editor_redo(editor *ed);

line editor_label(const editor *ed, loam_terrain terrain);
void editor_select(editor *ed, loam_terrain terrain);
void editor_show(editor *ed, page wanted);
void editor_remove_selected(editor *ed);
void editor_set_gait(editor *ed, gait wanted);

/// Zeroed where no terrain is selected.
loam_terrain_info editor_selected_info(const editor *ed);

// files.c

/// The world's name, with a star where it has unsaved changes.
line editor_title(const editor *ed);

/// `path` is the world to open; with NULL the user is asked for one.
void editor_leave(editor *ed, departure how, const char *path);
void editor_save(editor *ed);
void editor_ask(editor *ed, question asked);
void editor_answer(editor *ed, answer given);
void editor_answer_path(editor *ed, const char *path);

/// A file or folder that was dropped on the window.
void editor_drop(editor *ed, const char *path);

bool path_is_world(const char *path);
bool path_is_file(const char *path);
const char *path_name(const char *path);

// merge.c

bool path_is_delta(const char *path);
void editor_merge(editor *ed, const char *path);

/// The bytes of a delta's file, for the caller to free, or NULL.
void *merge_read_file(const char *path, size_t *size, loam_error *error);

// recovery.c

/// Looks for work that a crash left behind, and asks about it.
void recovery_search(editor *ed);
void recovery_update(editor *ed);

/// The world has been saved, so its copy is not to be offered.
void recovery_withdraw(editor *ed);

/// Unlocks a folder, and removes it unless it is to be kept.
void recovery_release(recovery_folder *folder, bool keep);
line recovery_world_path(const recovery_folder *folder);

// creation.c

/// The generator's settings for `generated_kind`.
form *creation_form(editor *ed);
void creation_generate(editor *ed);

/// Names the file to import, which starts from the importer's defaults.
void creation_choose_file(editor *ed, const char *path);
void creation_import(editor *ed);

/// Why the generator's settings cannot be used, or NULL.
const char *creation_problem(const editor *ed);

// preview.c

/// Keeps the preview in step with the generator's form. Returns whether it is behind.
bool preview_update(editor *ed);

// properties.c

const loam_fields *grid_fields(void);
void properties_load(editor *ed, bool keep_changes);

/// Keeps the counts of samples and of chunks in step, after the one with this key was typed.
void properties_link_counts(editor *ed, const char *key);
const char *properties_problem(const editor *ed);

/// Only with a change, and only with a valid one.
bool properties_can_apply(const editor *ed);
void properties_apply(editor *ed);

/// Takes a file into the world, and types its name into the field that is being browsed.
void properties_take_file(editor *ed, const char *path);

// workbench.c

const loam_fields *target_fields(void);

/// Writes the tools for the selected terrain's kind that match the search, best first, and returns their number.
int32_t bench_list_tools(const editor *ed, const loam_tool *tools[MOST_TOOLS]);
void bench_open(editor *ed, const loam_tool *tool);

/// Gives the target a size and place that suit the selected terrain.
void bench_reset_target(editor *ed);

/// The open tool's list of this type, or NULL.
const loam_field *bench_list(const workbench *bench, loam_field_type type);

/// The keys of the target's fields that count for its shape, closed by NULL.
const char *const *bench_target_keys(const workbench *bench);
loam_edit bench_edit(editor *ed);

/// Why the tool cannot be applied. Empty where it can, whether or not anything has changed.
line bench_problem(editor *ed);
bool bench_can_apply(editor *ed);
void bench_apply(editor *ed);
void bench_load_stamp(editor *ed);
void bench_scale_radius(editor *ed, double notches);
void bench_scale_strength(editor *ed, double notches);

/// The open tool's setting that stands for its strength, or NULL.
const char *bench_strength_key(const workbench *bench);

// pointer.c

/// Whether the main button works the open tool, and not the camera.
bool pointer_is_tool(const editor *ed);
void pointer_move(editor *ed, spot place);

/// The pointer has left the window, or is over a panel. A drag ends there, and is kept.
void pointer_leave(editor *ed);
void pointer_press(editor *ed);
void pointer_release(editor *ed);

/// Takes back the drag, and returns whether there was one.
bool pointer_cancel(editor *ed);

/// Selects the terrain under the pointer.
void pointer_pick(editor *ed);

/// The control point under the pointer, or -1.
int32_t pointer_point(const editor *ed);
void pointer_remove_point(editor *ed);

// bodies.c

/// False in a build without Bullet.
bool bodies_are_available(void);

/// Over the ground under the pointer, or else in the middle of the view. It turns that terrain's physics on.
void bodies_drop(editor *ed, loam_body_shape shape);
void bodies_clear(editor *ed);

/// Returns whether any is on the move.
bool bodies_update(editor *ed, double seconds);

// outline.c

typedef struct outline_pen {
    void (*line)(void *context, spot from, spot to, bool is_hidden);
    void (*handle)(void *context, spot place, bool is_hot);
    void *context;
} outline_pen;

/// Draws the open tool's target as lines in the picture that follow the ground.
void outline_draw(const editor *ed, const outline_pen *pen);

/// Where the ground at a terrain-local place is seen. False behind the eye.
bool outline_locate(const editor *ed, loam_vec3 local, spot *place);
