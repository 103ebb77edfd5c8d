// OpenEXR's C library over a source or a sink, with Loam's errors in place of its printing.
#pragma once

#include "formats/sink.h"
#include "formats/source.h"

#include <openexr.h>

/// An attribute of Loam's own exports, which says that even a low terrain's values are no fractions.
#define EXR_HEIGHT_UNIT "heightUnit"

typedef struct exr_session {
    exr_context_t file;
    byte_source *source; ///< One of these two is set.
    file_sink *sink;
    loam_error failure; ///< Of a read or a write.
} exr_session;

/// The session must stay where it is, and ends with exr_finish.
bool lm_exr_start(exr_session *session, loam_error *error);

bool lm_exr_check(const exr_session *session, exr_result_t result, loam_error *error);
