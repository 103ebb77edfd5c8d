// The side panel: the list of terrains, and under it the page that the selection names.
#pragma once

#include "model/document/prompt.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"
#include "model/editing/tool.h"
#include "model/files/exporter.h"
#include "model/terrains/generator.h"
#include "model/terrains/importer.h"
#include "model/terrains/properties.h"
#include "ui/layout.h"
#include "ui/panel/generate_page.h"
#include "ui/ui_state.h"

/// The panel hands each page only the parts that the page uses.
typedef struct side_panel {
    const task_runner *tasks;
    selection_state *selection;
    prompt_state *prompt;
    tool_state *tool;
    generator_state *generator;
    importer_state *importer;
    properties_state *properties;
    exporter_state *exporter;
    const window_layout *layout;
    ui_state *ui;

    preview_texture preview;
} side_panel;

/// The panel is disabled while the editor is busy, but looks so only if `is_dimmed` is set.
void panel_show(side_panel *panel, bool is_dimmed);
