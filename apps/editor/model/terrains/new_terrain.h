// What the generator and the importer both do for the terrain that they add.
#pragma once

#include "model/camera/viewer.h"
#include "model/document/selection.h"

/// Default properties, named by the first `length` bytes of `stem`. A number is added if that name is taken, so that
/// the command line can tell the terrains apart.
loam_properties new_terrain_properties(const loam_world *world, const char *stem, size_t length);

/// Selects the terrain, and frames it with the camera.
void new_terrain_show(selection_state *selection, viewer *view, loam_terrain terrain);
