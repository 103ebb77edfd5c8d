// Sets up OpenEXR's C library to read a byte_source or write a file_sink, and to report failures as a loam_error.
#pragma once

#include "formats/io/sink.h"
#include "formats/io/source.h"

#include <openexr.h>

/// The attribute that marks Loam's exports in metres. Without it, a low terrain's heights would be read as fractions.
#define EXR_HEIGHT_UNIT "heightUnit"

typedef struct exr_session {
    exr_context_t file;
    byte_source *source; ///< One of these two is set.
    file_sink *sink;
    loam_error failure; ///< Of a read or a write.
} exr_session;

/// The session must not move afterwards, and ends with exr_finish.
bool lm_exr_start(exr_session *session, loam_error *error);

bool lm_exr_check(const exr_session *session, exr_result_t result, loam_error *error);
