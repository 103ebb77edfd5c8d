// What the imports of a new terrain, of heights and of paint have in common.
#pragma once

#include <loam/formats.h>

#include "formats/io/source.h"

/// Copies the caller's settings over the defaults, and checks them and the other arguments.
bool lm_import_accept(const loam_world *world, file_input input, const loam_import_desc *given, loam_import_desc *desc,
                      loam_error *error);

/// The rows to change at a time in a terrain of that width: whole chunks, and some tens of megabytes.
static inline int32_t band_rows(int32_t width)
{
    return LOAM_CHUNK_CELLS * (width > 32768 ? 1 : 4);
}
