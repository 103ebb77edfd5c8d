// Opening, generating, importing and downloading, in a page that has no folders.
#pragma once

#include "model/editor.h"

/// Called once a frame. Gives a newly opened world its download name, and passes the questions that ask for a file to
/// the browser's chooser.
void files_update(editor *ed);
