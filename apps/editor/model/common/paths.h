// Takes paths apart, tells what is at them, and reads whole files.
#pragma once

#include "model/common/text_line.h"

#include <loam/loam.h>

bool path_is_file(const char *path);
bool path_is_world(const char *path);

/// Looks only at the extension.
bool path_is_delta(const char *path);

/// The part after the last slash. It points into `path`.
const char *path_name(const char *path);
text_line path_without_trailing_slash(const char *path);

/// The file's bytes, which the caller frees, or NULL. A file of `limit` bytes or more counts as too large for memory.
void *path_read(const char *path, size_t limit, size_t *size, loam_error *error);
