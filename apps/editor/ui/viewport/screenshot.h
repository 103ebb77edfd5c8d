// Saves the scene, without the widgets, as a PNG.
#pragma once

#include "ui/viewport/scene.h"

/// Writes a new file beside the world, and tells the user its name.
void screenshot_save(scene_state *scene);
