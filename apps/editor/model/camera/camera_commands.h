// The camera commands that depend on the selected terrain.
#pragma once

#include "model/camera/viewer.h"
#include "model/document/selection.h"

/// Ends any drag and switches mode. Tells the user if there is no ground to walk on.
void camera_set_mode(viewer *view, const selection_state *selection, camera_mode wanted);

/// Orbits the selected terrain, with all of it in sight.
void camera_frame_selection(viewer *view, const selection_state *selection);
