// The bytes of a file that is being read, from a path or from memory.
#pragma once

#include <loam/hooks.h>

enum {
    PATH_SIZE = 4096
};

typedef struct byte_source {
    const loam_allocator *allocator;
    char *name; ///< The path, or what the caller calls the bytes.
    uint64_t size;
    bool in_memory;
    const uint8_t *window; ///< All of the caller's bytes, or the part of the file in `buffer`.
    uint64_t window_start;
    size_t window_size;
    uint8_t *buffer;
} byte_source;

/// A file to read: the path `name`, or where `in_memory` is set the bytes that go by that name.
typedef struct file_input {
    const char *name;
    bool in_memory;
    const void *bytes;
    size_t size;
} file_input;

/// The source must be closed even where this fails.
bool lm_source_open(byte_source *source, const loam_allocator *allocator, file_input input, loam_error *error);
void lm_source_close(byte_source *source);

/// Reads exactly `size` bytes. To ask for more than there are is LOAM_ERROR_DAMAGED.
bool lm_source_read(byte_source *source, uint64_t offset, void *bytes, size_t size, loam_error *error);

/// All of it as UTF-8, from the source's allocator; or NULL.
char *lm_source_read_text(byte_source *source, loam_error *error);

bool lm_file_exists(const char *path);

/// What follows the last slash.
const char *lm_file_name(const char *path);

/// The file name's last dot and what follows, or the path's end.
const char *lm_extension(const char *path);

/// Compare ASCII letters in any case. `lower` is in lower case.
bool lm_starts_with(const char *text, const char *lower);
bool lm_is_word(const char *text, const char *lower);
