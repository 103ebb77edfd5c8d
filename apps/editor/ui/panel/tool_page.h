// The panel's page for the open tool: its target, its settings, and Apply.
#pragma once

#include "model/document/prompt.h"
#include "model/editing/tool.h"

void tool_page_show(tool_state *tool, prompt_state *prompt);
