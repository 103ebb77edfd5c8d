// Help for the mouse and keyboard: the row of hints at the foot of the viewport, and the list of keys that F1 opens.
#pragma once

#include "model/editing/pointer.h"
#include "ui/layout.h"

/// Shows the hints for the open tool and for the camera's mode, as many as fit.
void hints_show_row(const pointer_state *pointer, const window_layout *layout);

/// Shows the list of keys. Returns false when the user closes it.
bool hints_show_keys(const window_layout *layout);
