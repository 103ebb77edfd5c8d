// The Properties page: the selected terrain's properties and a heightfield's grid, as two forms that are applied
// together.
#pragma once

#include "model/camera/viewer.h"
#include "model/common/form.h"
#include "model/common/messages.h"
#include "model/document/document.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"

typedef struct properties_state {
    message_log *messages;
    open_document *document;
    task_runner *tasks;
    selection_state *selection;
    viewer *viewer;

    form settings;     ///< Edits a loam_properties.
    form grid;         ///< Has the fields "spacing", "samples" and "chunks".
    uint64_t revision; ///< Of the terrain, when the forms were last loaded.
    loam_terrain made; ///< The task's result, since resizing may replace the terrain.
} properties_state;

/// Returns false if memory runs out.
bool properties_init(properties_state *properties);
void properties_free(properties_state *properties);

/// Fills the forms from the selected terrain, discarding what was typed.
void properties_load(properties_state *properties);

/// If the terrain has changed since it was loaded, reloads the fields that the user has not edited.
void properties_refresh(properties_state *properties);

/// After the grid's field `key` was edited, keeps its counts of samples and of chunks in step.
void properties_link_counts(properties_state *properties, const char *key);

/// What is wrong with the first invalid field, or NULL.
const char *properties_problem(const properties_state *properties);

/// True if something has changed, every field is valid, and the editor is not busy.
bool properties_can_apply(const properties_state *properties);
void properties_apply(properties_state *properties);

/// Adds a file to the world's assets, and puts the asset's name in the field whose "File" button was pressed.
void properties_add_asset(properties_state *properties, const char *path);
