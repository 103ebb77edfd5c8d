// Reads a text file that the user names, such as an edit script or a density.
#pragma once

/// A whole file, or standard input for "-", as UTF-8. The caller frees it. On failure it prints the cause and returns
/// NULL.
char *read_text_file(const char *path);

/// The name of that file in messages.
const char *text_file_name(const char *path);
