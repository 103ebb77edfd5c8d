// The least work that a frame of so many triangles can be: a flat grid of them, in one colour, over each pixel once.
#pragma once

#include <loam/render.h>

#include <GLES3/gl3.h>

/// A GL function, from the loader called `load`.
#define GL(name) (__extension__(__typeof__(gl##name) *) load("gl" #name))

/// Binds such a grid in the current context, whose end frees it. Returns how many 32-bit indices to draw, or 0.
int32_t bind_floor(loam_gl_loader *load, uint64_t triangles);
