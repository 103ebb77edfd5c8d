// Writing a canvas to a PNG file.
#pragma once

#include <loam/render.h>

/// A file that is there already is replaced only by a whole picture.
bool save_picture(loam_canvas *canvas, loam_extent size, const char *path, loam_error *error);
