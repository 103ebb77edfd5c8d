// Sets up libpng to use the world's allocator and to report failures as a loam_error.
#pragma once

#include <loam/hooks.h>

#include <png.h>

/// libpng reports an error by longjmp, so each way into it starts with setjmp, and after a jump returns `failure`.
typedef struct png_session {
    png_structp png;
    png_infop info;
    const loam_allocator *allocator;
    loam_error failure; ///< The first thing that went wrong.
} png_session;

/// The session must not move afterwards.
bool lm_png_start(png_session *session, const loam_allocator *allocator, bool writing, loam_error *error);
