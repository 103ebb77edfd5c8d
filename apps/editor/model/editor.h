// The top level of the editor's model, which knows nothing of widgets or windows. It owns the parts, connects them,
// updates them once a frame, and routes answers and dropped files to the part that they concern.
//
// Only the top level of a front end includes this header. Everything else takes the parts that it uses. A part's struct
// opens with pointers to the parts that it depends on, which editor.c fills in, and a part depends only on those above
// it in the struct below. Where an earlier part must tell later ones of something, it has a listener, which editor.c
// implements.
#pragma once

#include "model/camera/viewer.h"
#include "model/common/messages.h"
#include "model/document/document.h"
#include "model/document/drag.h"
#include "model/document/prompt.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"
#include "model/editing/history.h"
#include "model/editing/pointer.h"
#include "model/editing/tool.h"
#include "model/files/delta_loader.h"
#include "model/files/exporter.h"
#include "model/files/recovery.h"
#include "model/files/world_files.h"
#include "model/physics/bodies.h"
#include "model/terrains/generator.h"
#include "model/terrains/importer.h"
#include "model/terrains/preview.h"
#include "model/terrains/properties.h"

typedef struct editor {
    message_log messages;
    open_document document;
    drag_state drag;
    task_runner tasks;
    selection_state selection;
    prompt_state prompt;
    viewer viewer;

    tool_state tool;
    pointer_state pointer;
    undo_history history;
    body_list bodies;

    preview_state preview;
    generator_state generator;
    importer_state importer;
    properties_state properties;

    recovery_state recovery;
    world_files files;
    exporter_state exporter;
    delta_loader delta_loader;

    /// Called before a world is destroyed, so that whatever draws it can let go. May be NULL.
    void (*on_close)(void *context);
    void *on_close_context;
} editor;

/// An editor with an empty world, or NULL. `host` may be NULL for the default settings, and `recovery_root` for no
/// crash recovery.
editor *editor_create(const loam_world_desc *host, const char *recovery_root, loam_error *error);
void editor_destroy(editor *ed);

/// Called once a frame. Returns whether anything is under way, so that another frame should follow soon.
bool editor_update(editor *ed, steering keys, double seconds);

/// Streams in the ground round the camera for that long, on a host with no streaming threads. editor_update does a
/// little of this itself. Returns whether more is left to load.
bool editor_stream(editor *ed, double seconds);

/// Looks for work that a crash left behind, and asks the user about it.
void editor_offer_recovery(editor *ed);

/// Each answers the open prompt.
void editor_answer(editor *ed, answer given);
void editor_answer_path(editor *ed, const char *path);

/// Opens, loads or imports a file or folder that was dropped on the window.
void editor_drop(editor *ed, const char *path);
