// A file that is being written. It is a draft under another name until it is published, so that a failure or a
// crash leaves what was there before.
#pragma once

#include "formats/source.h"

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
