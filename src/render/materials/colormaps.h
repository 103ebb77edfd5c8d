// The cheap style of drawing ground: one baked texture of a terrain's colours (a colormap), multiplied by a tiling
// detail texture (its grain).
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/scene.h"

/// One terrain's colormap, and a link in the list of them all.
typedef struct colormap colormap;

/// Makes a colormap for each terrain that is drawn in this style, and repaints the parts where the ground has changed.
bool lm_colormaps_update(colormap **maps, const gl_api *gl, scene *shown, loam_error *error);

/// NULL where the terrain is drawn from its layers.
const colormap *lm_colormap_of(const colormap *maps, const scene *shown, const scene_terrain *land);

/// Binds the colormap and its grain to the texture units of the tiles' layer weights, which they replace, and sets the
/// `settings` uniform of ground.frag. The caller binds the tiles again afterwards.
void lm_colormap_use(const colormap *map, const gl_api *gl, const scene_terrain *land, GLint settings);

/// As loam_renderer_set_colormap.
bool lm_colormap_set(colormap **maps, const gl_api *gl, const scene *shown, loam_terrain terrain,
                     const loam_colormap_desc *desc, const loam_grain_desc *grain, loam_error *error);

void lm_colormaps_free(colormap **maps, const gl_api *gl, const loam_allocator *allocator);
uint64_t lm_colormaps_bytes(const colormap *maps);
