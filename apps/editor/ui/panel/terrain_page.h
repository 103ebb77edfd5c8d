// The panel's main page for the selected terrain: a summary of it, the Properties and Remove buttons, and the list of
// tools.
#pragma once

#include "model/document/selection.h"
#include "model/editing/tool.h"
#include "ui/layout.h"
#include "ui/ui_state.h"

void terrain_page_show(selection_state *selection, tool_state *tool, const window_layout *layout, ui_state *ui);
