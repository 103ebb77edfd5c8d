// The cheap style of ground: one baked picture of a terrain's colours, under a tiling grain.
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/scene.h"

typedef struct colormap colormap;

/// Makes the colormaps of the terrains that are drawn so, and repaints them where the ground has changed.
bool lm_colormaps_update(colormap **maps, const gl_api *gl, scene *shown, loam_error *error);

/// NULL where the terrain is drawn from its layers.
const colormap *lm_colormap_of(const colormap *maps, const scene *shown, const scene_terrain *land);

/// Puts it and its grain on the units of the tiles' weights, which it stands in for, and sets `settings` as
/// ground.frag has it.
void lm_colormap_use(const colormap *map, const gl_api *gl, const scene_terrain *land, GLint settings);

/// As loam_renderer_set_colormap.
bool lm_colormap_set(colormap **maps, const gl_api *gl, const scene *shown, loam_terrain terrain,
                     const loam_colormap_desc *desc, const loam_grain_desc *grain, loam_error *error);

void lm_colormaps_free(colormap **maps, const gl_api *gl, const loam_allocator *allocator);
uint64_t lm_colormaps_bytes(const colormap *maps);
