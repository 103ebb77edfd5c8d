// Numbers as text, whatever the locale, and checks on names.
#pragma once

#include <loam/base.h>

typedef struct number_text {
    char text[32];
} number_text;

/// The fewest digits, of 15 to 17, that read back as the same double.
number_text lm_format_number(double value);

/// Reads a decimal number at *cursor and moves past it. Words such as "nan" and hexadecimal are not numbers.
bool lm_parse_number(const char **cursor, double *value);

/// Whether text is well-formed UTF-8 with no control characters.
bool lm_is_printable(const char *text);

/// Edits needed to turn one word into the other, or INT32_MAX where they are too many for a slip of the hand.
int32_t lm_spelling_distance(const char *word, const char *name);
