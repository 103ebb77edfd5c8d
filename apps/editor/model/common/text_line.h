// A string of fixed size that is passed by value, so that labels, messages and paths need no allocation.
#pragma once

enum {
    PATH_SIZE = 1024
};

typedef struct text_line {
    char text[PATH_SIZE + 64]; ///< Room for a path and a few words about it.
} text_line;

/// Formats as printf does, and cuts off what does not fit.
text_line format_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
