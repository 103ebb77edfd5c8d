// Lets the renderer draw a world that never waits for streaming (see loam_stream_set_waiting): finer LOD levels and
// assets are left out until they are in memory.
#pragma once

#include <loam/stream.h>

#include "render/scene/scene.h"

/// While any of a terrain's images is being downloaded, it is drawn without all of them. While any of its models is,
/// the frame has no scatter.
void lm_skip_pending_assets(scene *shown, scene_terrain *land);

/// Requests the ground that the viewer's tiles will need, and raises the viewer's clearance until LOD selection picks
/// only levels that are in memory. The whole view then coarsens alike, so no cracks open. `range` is that of
/// loam_detail_desc.
void lm_fit_viewer_to_memory(scene *shown, scene_terrain *land, double range);
