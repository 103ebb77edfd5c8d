// Takes paths apart, and compares names such as extensions without regard to case.
#pragma once

#include <stdbool.h>

enum {
    PATH_SIZE = 4096
};

bool lm_file_exists(const char *path);

/// The part of a path after its last slash.
const char *lm_file_name(const char *path);

/// The file name's last dot and what follows it, or the empty end of the path.
const char *lm_extension(const char *path);

/// These two ignore the case of ASCII letters in `text`. `lower` must be in lower case.
bool lm_starts_with(const char *text, const char *lower);
bool lm_is_word(const char *text, const char *lower);
