// A lower bound (the "floor") on the time of a frame with a given number of triangles: a flat grid of them, in one
// colour, that covers each pixel once.
#pragma once

#include <loam/render.h>

#include <GLES3/gl3.h>

/// A GL function, from the loader called `load`.
#define GL(name) (__extension__(__typeof__(gl##name) *) load("gl" #name))

/// Binds such a grid in the current context, which frees it when it is destroyed. Returns how many 32-bit indices to
/// draw, or 0 on failure.
int32_t bind_floor(loam_gl_loader *load, uint64_t triangles);
