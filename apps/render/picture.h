// Writing a canvas to a PNG file.
#pragma once

#include <loam/render.h>

/// Writes a temporary file and renames it, so an existing file is replaced only by a complete picture.
bool save_picture(loam_canvas *canvas, loam_extent size, const char *path, loam_error *error);
