// The settings of the Export page, and the task that writes the selected terrain to a file.
#pragma once

#include "model/common/form.h"
#include "model/common/messages.h"
#include "model/common/text_line.h"
#include "model/document/document.h"
#include "model/document/prompt.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"

#include <loam/formats.h>

typedef struct exporter_state {
    message_log *messages;
    open_document *document;
    task_runner *tasks;
    selection_state *selection;
    prompt_state *prompt;

    form settings; ///< Edits a loam_export_desc.
    text_line path;
    loam_export_report report; ///< The task's result.
} exporter_state;

/// Returns false if memory runs out.
bool exporter_init(exporter_state *exporter);
void exporter_free(exporter_state *exporter);

/// Exports to a path, but first asks if a file is there already. The caller has claimed the world.
void exporter_export_to(exporter_state *exporter, const char *path);

/// Starts the task on the path last given, without asking. The caller has claimed the world.
void exporter_start(exporter_state *exporter);
