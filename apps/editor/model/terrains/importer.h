// The settings of the Import page, and the task that adds a terrain from a heightmap or a terrain document.
#pragma once

#include "model/camera/viewer.h"
#include "model/common/form.h"
#include "model/common/text_line.h"
#include "model/document/document.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"

typedef struct importer_state {
    open_document *document;
    task_runner *tasks;
    selection_state *selection;
    viewer *viewer;

    form settings;     ///< Edits a loam_import_desc.
    text_line path;    ///< Empty until a file is chosen.
    loam_terrain made; ///< The task's result.
} importer_state;

/// Returns false if memory runs out.
bool importer_init(importer_state *importer);
void importer_free(importer_state *importer);

/// Names the file to import. The settings go back to their defaults, because those that suited the last file would
/// silently scale or flip this one. Settings typed before the first file are meant for it, and so they stay.
void importer_choose_file(importer_state *importer, const char *path);

/// Starts the task, unless a field is invalid or the editor is busy.
void importer_start(importer_state *importer);
