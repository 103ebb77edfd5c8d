// Writes a file atomically. The bytes go into a temporary file, the draft, which is renamed when it is published, so a
// failure or a crash leaves the old file as it was.
#pragma once

#include <loam/hooks.h>

#include "formats/io/path.h"

#include <stdio.h>

typedef struct file_sink {
    const char *path; ///< Where it is to be published.
    int32_t draft;    ///< The number in the draft's name; 0 where there is none.
    FILE *file;
    uint64_t position, size;
} file_sink;

typedef struct draft_path {
    char text[PATH_SIZE + 32];
} draft_path;

draft_path lm_sink_draft_path(const file_sink *sink);

bool lm_sink_open(file_sink *sink, const char *path, loam_error *error);
bool lm_sink_append(file_sink *sink, const void *bytes, size_t size, loam_error *error);
bool lm_sink_write_at(file_sink *sink, uint64_t offset, const void *bytes, size_t size, loam_error *error);

/// Closes and syncs the draft.
bool lm_sink_finish(file_sink *sink, loam_error *error);

/// Gives a finished draft its real name.
bool lm_sink_publish(file_sink *sink, loam_error *error);

/// Removes a draft that has not been published. Accepts a zeroed sink.
void lm_sink_discard(file_sink *sink);
