// Draws voxel terrains and the caves of heightfields. They share ground.frag with heightfields, but take their normals
// and layer weights from their vertices.
#pragma once

#include "render/terrain/ground_pass.h"
#include "render/terrain/roof_map.h"

/// The terrain block must be written first. A terrain without voxels draws nothing.
bool lm_voxels_draw(voxel_state *voxels, const roof_map *roofs, const render_context *context,
                    const scene_terrain *land, const pass_view *view, ground_pass pass, loam_error *error);
