// The passes in which ground is drawn, whether as heightfield patches or as voxel meshes.
#pragma once

#include "render/gpu/programs.h"
#include "render/materials/materials.h"

typedef enum ground_pass {
    GROUND_COLOUR,
    GROUND_REFLECTION,
    GROUND_DEPTH,
    GROUND_WATER_DEPTH, ///< The depth of the surfaces of lakes and rivers, which the colour pass has shaded.
} ground_pass;

/// The shader options that every part of a terrain has in a pass.
static inline uint32_t ground_options(const scene *shown, const scene_terrain *land, ground_pass pass)
{
    if (pass != GROUND_COLOUR) {
        return pass == GROUND_REFLECTION ? OPTION_CHEAP : OPTION_DEPTH_ONLY;
    }
    return (shown->frame.view != LOAM_VIEW_LIT ? OPTION_DEBUG_VIEW : 0) |
           (lm_has_user_textures(land) ? OPTION_USER_TEXTURES : 0);
}
