// The open document: the world being edited, its path, whether it has unsaved changes, and how far it can be undone.
#pragma once

#include "model/common/messages.h"
#include "model/common/text_line.h"

#include <loam/loam.h>

/// How the editor hears of what happens to the document, so that the document need not know the parts that follow it.
typedef struct document_listener {
    void (*will_close)(void *context);  ///< The world is about to be destroyed.
    void (*did_open)(void *context);    ///< Another world has taken its place.
    void (*did_refresh)(void *context); ///< The world may have changed.
    void *context;
} document_listener;

/// The state before a change that may still be cancelled.
typedef struct checkpoint {
    uint64_t revision;
    bool was_saved;
} checkpoint;

typedef struct open_document {
    message_log *messages;
    document_listener listener;

    loam_world_desc host; ///< The settings that every world is created or opened with.
    /// Set before the first terrain by a host that must not block, such as a browser. Land is then generated on demand,
    /// and shown at a coarse level of detail until it has streamed in.
    bool never_waits;
    loam_world *world;
    uint32_t worlds_opened; ///< Rises whenever `world` is replaced.
    text_line path;         ///< Empty until the world is first saved.
    text_line last_output;  ///< The path that the last save or export wrote to.

    uint64_t opened_revision, saved_revision;
    uint64_t seen_revision;         ///< At the last document_refresh.
    int32_t undo_steps, redo_steps; ///< At the last document_refresh.
    int32_t cancelled_steps;        ///< 1 if the world's last redo step is a cancelled change, which is not offered.
    double clock;                   ///< Seconds for which the editor has run.
    double last_change;             ///< The clock when a new revision was last seen.
} open_document;

/// Starts with an empty world. `host` may be NULL for the defaults.
bool document_init(open_document *document, const loam_world_desc *host, loam_error *error);
void document_free(open_document *document);

/// Destroys the open world, and takes ownership of `world` in its place.
void document_replace(open_document *document, loam_world *world, text_line path);

/// Updates the step counts and tells the listener, after the world may have changed. No task may be running.
void document_refresh(open_document *document);

uint64_t document_revision(const open_document *document);
bool document_is_unsaved(const open_document *document);
void document_set_saved(open_document *document, bool is_saved);

/// The world's file name, with a star if it has unsaved changes.
text_line document_title(const open_document *document);

/// A terrain's name, or "terrain" if it has none.
text_line document_terrain_label(const open_document *document, loam_terrain terrain);

/// The oldest terrain, or one with an id of 0 in an empty world.
loam_terrain document_first_terrain(const open_document *document);

/// Whether a world that never waits still has chunks to stream in.
bool document_is_streaming(const open_document *document);

checkpoint document_checkpoint(const open_document *document);

/// Undoes the single step made since a checkpoint, if there is one, and does not offer to redo it.
void document_roll_back(open_document *document, checkpoint start);
