// Collects the browser's events into the input for the next update.
#pragma once

#include "ui/widgets/widgets.h"

/// Returns the input, and clears what counts for only one frame: the pressed key, the wheel and the typed text.
ui_input input_take(void);

/// The text last pasted, or NULL.
const char *input_clipboard(void);
