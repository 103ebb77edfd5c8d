// A GL context with no window, from the EGL library that the system has when the program runs.
#pragma once

#include <loam/render.h>

#include <EGL/egl.h>

#define EGL_FUNCTIONS(F)                                                                                               \
    F(BindAPI) F(ChooseConfig) F(CreateContext) F(DestroyContext) F(GetCurrentContext) F(Initialize) F(MakeCurrent)

typedef struct headless_context {
#define DECLARE(name) __typeof__(egl##name) *name; // NOLINT(bugprone-macro-parentheses)
    EGL_FUNCTIONS(DECLARE)
#undef DECLARE
    loam_gl_loader *load;
    EGLenum api;
    EGLDisplay display;
    EGLContext context;
} headless_context;

/// Leaves the new context current.
bool lm_headless_open(headless_context *egl, bool desktop, loam_error *error);
bool lm_headless_make_current(const headless_context *egl, loam_error *error);

/// Accepts a context that failed to open.
void lm_headless_close(headless_context *egl);
