// The panel's page for the selected terrain's properties and grid.
#pragma once

#include "model/document/prompt.h"
#include "model/terrains/properties.h"

void properties_page_show(properties_state *properties, prompt_state *prompt);
