// libtiff over a source or a sink, with Loam's errors in place of its printing.
#pragma once

#include "formats/sink.h"
#include "formats/source.h"

#include <tiffio.h>

typedef struct tiff_session {
    TIFF *tiff;
    byte_source *source; ///< One of these two is set.
    file_sink *sink;
    uint64_t offset;
    void *mapped;       ///< The source's file, where the mode has let libtiff ask for that.
    loam_error failure; ///< The first thing that went wrong, even where libtiff carried on.
} tiff_session;

/// `mode` is libtiff's. The session must stay where it is.
bool lm_tiff_start(tiff_session *session, const char *mode, loam_error *error);
void lm_tiff_stop(tiff_session *session);

/// Whether a call of libtiff's that returned `succeeded` really did.
bool lm_tiff_check(tiff_session *session, bool succeeded, loam_error *error);
