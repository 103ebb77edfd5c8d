// Crash recovery: autosaves a copy of unsaved work, and finds such a copy when the editor next starts.
//
// Each running editor locks a folder of its own under the root. The folder holds the copy, and an "origin" file with
// the path of the world that it was made from. A folder that can be locked has therefore lost its editor, and it holds
// work worth offering if its origin file is still there.
#pragma once

#include "model/common/text_line.h"
#include "model/document/document.h"
#include "model/document/drag.h"
#include "model/document/tasks.h"

typedef struct recovery_folder {
    text_line path; ///< Empty for no folder.
    intptr_t lock;
    text_line origin; ///< For a folder that was found: the path of its world, or empty if that was never saved.
} recovery_folder;

typedef struct recovery_state {
    open_document *document;
    const drag_state *drag;
    task_runner *tasks;

    text_line root;        ///< Empty if no copies are to be made.
    recovery_folder own;   ///< Made for the first copy.
    recovery_folder found; ///< Left by a crash, and now on offer to the user.
    uint64_t revision;     ///< The last revision that needs no further copy.
    double started, due;   ///< The clock when the last copy began, and the earliest for the next.
} recovery_state;

/// Starts a copy if one is needed and due. Called in each frame in which no task is running.
void recovery_update(recovery_state *recovery);

/// The world has been saved, so its copy must not be offered after a crash.
void recovery_mark_saved(recovery_state *recovery);

/// Another world has been opened, so the copy of the last one is removed.
void recovery_reset(recovery_state *recovery);

/// Looks for work that a crash left behind, and locks it as `found`. Returns whether there is any.
bool recovery_search(recovery_state *recovery);
text_line recovery_found_world_path(const recovery_state *recovery);

/// The found world has been opened, so its folder becomes this editor's own.
void recovery_adopt_found(recovery_state *recovery);

/// Unlocks the found folder, and removes it unless it is to be offered again later.
void recovery_release_found(recovery_state *recovery, bool keep);

/// Unlocks both folders, and removes the editor's own unless `keep_own` is set. The world must be closed first.
void recovery_free(recovery_state *recovery, bool keep_own);
