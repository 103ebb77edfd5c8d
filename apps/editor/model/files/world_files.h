// The commands New, Open, Save and Quit, with the questions that keep them from losing work.
#pragma once

#include "model/common/messages.h"
#include "model/common/text_line.h"
#include "model/document/document.h"
#include "model/document/prompt.h"
#include "model/document/tasks.h"
#include "model/files/recovery.h"

/// Why the open world is being closed.
typedef enum close_reason {
    CLOSE_NONE,
    CLOSE_FOR_NEW,
    CLOSE_FOR_OPEN,
    CLOSE_FOR_QUIT
} close_reason;

typedef struct world_files {
    message_log *messages;
    open_document *document;
    task_runner *tasks;
    prompt_state *prompt;
    recovery_state *recovery;

    close_reason pending_close; ///< Waits for an answer about unsaved changes, or for their save.
    text_line open_path;        ///< The world to open. Empty for a new one.
    text_line save_path;
    loam_world *opened; ///< The result of the task that opens a world, until the document takes it.
    bool was_recovered; ///< The world is a recovered copy, so its own path may hold newer work.
    bool has_quit;
} world_files;

void world_files_free(world_files *files);

/// Closes the world, after asking about unsaved changes. `path` is only for CLOSE_FOR_OPEN, where NULL asks the user.
void world_files_close(world_files *files, close_reason reason, const char *path);

/// Saves to the world's own path, or asks for one. A pending close goes ahead once the save has succeeded.
void world_files_save(world_files *files);

// The rest act on the user's answers. Their caller has claimed the world.

/// Adds ".loam" to a name with no extension, and asks before it replaces another world.
void world_files_save_as(world_files *files, const char *path);

/// Starts saving to the path last given, without asking.
void world_files_start_save(world_files *files);

/// Goes ahead with the pending close, if any, whether or not the world is saved.
void world_files_finish_close(world_files *files);
void world_files_cancel_close(world_files *files);

/// Opens the copy that recovery_search has found.
void world_files_recover(world_files *files);
