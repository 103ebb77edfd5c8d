// The panel's pages for importing and exporting.
#pragma once

#include "model/document/prompt.h"
#include "model/files/exporter.h"
#include "model/terrains/importer.h"

/// In a browser these name fewer formats, as its build leaves TIFF and EXR out.
void import_page_show(importer_state *importer, prompt_state *prompt, bool is_in_browser);
void export_page_show(exporter_state *exporter, prompt_state *prompt, bool is_in_browser);
