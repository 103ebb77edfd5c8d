// Fills the two uniform blocks: the frame block of sky/light.glsl, and the terrain block of terrain/terrain.glsl. The
// comments in those shaders say what each number is.
#pragma once

#include "render/renderer.h"

/// Gives the frame block its size, which GL requires even of depth passes that read nothing from it.
void lm_clear_frame_block(const loam_renderer *renderer);

void lm_write_frame_block(const loam_renderer *renderer, bool for_reflection);

/// Layers, grass, forest and decals are left out unless `is_coloured`.
void lm_write_terrain_block(const loam_renderer *renderer, const scene_terrain *land, bool is_coloured);
