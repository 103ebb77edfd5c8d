// How the renderer treats each kind of terrain. Passes never ask for a terrain's kind: they read what its entry in
// this table has put into the scene_terrain.
#pragma once

#include "render/scene/scene.h"

typedef struct kind_drawing {
    /// Whether it has a grid of heights. Such a terrain is drawn as LOD patches, may have a colormap, and casts shadows
    /// through the occlusion maps.
    bool has_heights;
    /// Sets the terrain's `viewer`, `reach` and `voxels` for a frame, and turns off properties that the kind cannot
    /// draw.
    bool (*prepare)(const scene *shown, scene_terrain *land, loam_error *error);
    /// The box, in the world, that loam_camera_frame fits into the picture.
    loam_box (*framed_box)(const loam_terrain_info *info);
} kind_drawing;

const kind_drawing *lm_kind_drawing(loam_kind kind);
