// Autosave in the browser, which keeps the work across a reload. Soon after each change the work is written to a file,
// which site/autosave.js stores in IndexedDB.
#pragma once

#include "model/document/document.h"
#include "model/document/drag.h"
#include "model/document/tasks.h"
#include "model/files/world_files.h"

typedef struct work_version {
    uint32_t world; ///< The document's `worlds_opened`.
    uint64_t revision;
} work_version;

typedef struct autosave_state {
    const open_document *document;
    const drag_state *drag;
    task_runner *tasks;
    const world_files *files;

    bool is_on;
    /// The value of `worlds_opened` for the world that is on a web host, or 0. Only a delta from that world is stored.
    uint32_t remote_world;
    work_version stored, writing;
    double started, due; ///< The clock when the last write began, and the earliest for the next.
    bool is_written;     ///< The outcome of the last write, and why it failed.
    loam_error failure;
} autosave_state;

/// Called once a frame. Returns whether all work has been handed to the scripts.
bool autosave_update(autosave_state *autosave);

/// Writes any new work before it returns, unless the editor is busy.
void autosave_now(autosave_state *autosave);

/// Says that the work as it is now needs no autosave, or that it needs one after all.
void autosave_mark_stored(autosave_state *autosave);
void autosave_mark_lost(autosave_state *autosave);
