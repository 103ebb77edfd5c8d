// Buffered random access to the bytes of a file that is being imported, whether it is on disk or in memory.
#pragma once

#include <loam/hooks.h>

#include "formats/io/path.h"

typedef struct byte_source {
    const loam_allocator *allocator;
    char *name; ///< The path, or the caller's name for bytes in memory.
    uint64_t size;
    bool in_memory;
    const uint8_t *window; ///< All of the caller's bytes, or the part of the file in `buffer`.
    uint64_t window_start;
    size_t window_size;
    uint8_t *buffer;
} byte_source;

/// A file to read. `name` is its path, unless `in_memory` is set: then `name` only labels `bytes`.
typedef struct file_input {
    const char *name;
    bool in_memory;
    const void *bytes;
    size_t size;
} file_input;

/// The source must be closed even if this fails.
bool lm_source_open(byte_source *source, const loam_allocator *allocator, file_input input, loam_error *error);
void lm_source_close(byte_source *source);

/// Reads exactly `size` bytes. Reading past the end of the file fails with LOAM_ERROR_DAMAGED.
bool lm_source_read(byte_source *source, uint64_t offset, void *bytes, size_t size, loam_error *error);

/// The whole file as UTF-8, or NULL. The caller frees it with the source's allocator.
char *lm_source_read_text(byte_source *source, loam_error *error);
