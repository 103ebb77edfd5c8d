// Drawing a world that never waits: detail is held back until its ground is in memory.
#pragma once

#include <loam/stream.h>

#include "render/scene/scene.h"

/// While any of a terrain's images or models is being downloaded, the frame does without all of them.
void lm_wait_for_assets(scene *shown, scene_terrain *land);

/// Asks for the ground that the viewer's tiles will need, and raises its clearance until none of them lacks any.
/// The whole view then coarsens alike, so no cracks open. `range` is that of loam_detail_desc.
void lm_fit_viewer_to_memory(scene *shown, scene_terrain *land, double range);
