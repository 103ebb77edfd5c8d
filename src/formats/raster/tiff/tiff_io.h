// Sets up libtiff to read a byte_source or write a file_sink, and to report failures as a loam_error, not on stderr.
#pragma once

#include "formats/io/sink.h"
#include "formats/io/source.h"

#include <tiffio.h>

typedef struct tiff_session {
    TIFF *tiff;
    byte_source *source; ///< One of these two is set.
    file_sink *sink;
    uint64_t offset;
    void *mapped;       ///< The source's file, if the mode allows memory mapping and libtiff has mapped it.
    loam_error failure; ///< The first thing that went wrong, even where libtiff carried on.
} tiff_session;

/// `mode` is libtiff's. The session must not move afterwards.
bool lm_tiff_start(tiff_session *session, const char *mode, loam_error *error);
void lm_tiff_stop(tiff_session *session);

/// Checks the result of a libtiff call. It also fails if libtiff reported an error and yet returned success.
bool lm_tiff_check(tiff_session *session, bool succeeded, loam_error *error);
