#pragma once

/// A whole file, or for "-" standard input, as UTF-8; UTF-16 is converted. The caller frees it. On failure it says
/// why and returns NULL.
char *read_text_file(const char *path);

/// What messages call that file.
const char *text_file_name(const char *path);
