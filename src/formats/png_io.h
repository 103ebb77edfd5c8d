// libpng, with the world's allocator and Loam's errors.
#pragma once

#include <loam/hooks.h>

#include <png.h>

/// libpng leaves by longjmp, so each function that calls it starts with setjmp and then hands on `failure`.
typedef struct png_session {
    png_structp png;
    png_infop info;
    const loam_allocator *allocator;
    loam_error failure; ///< The first thing that went wrong.
} png_session;

/// The session must stay where it is.
bool lm_png_start(png_session *session, const loam_allocator *allocator, bool writing, loam_error *error);
