// Numbers as text, whatever the locale; text files; and checks on names.
#pragma once

#include <loam/hooks.h>

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

typedef struct number_text {
    char text[32];
} number_text;

/// The fewest digits, of 15 to 17, that read back as the same double.
number_text lm_format_number(double value);

/// Up to 9 digits, for messages.
number_text lm_format_rounded(double value);

/// Reads a decimal number at *cursor and moves past it. Words such as "nan" and hexadecimal are not numbers.
bool lm_parse_number(const char **cursor, double *value);

/// Past any spaces, tabs, line ends and their typographic kin.
const char *lm_skip_space(const char *text);

/// A file's bytes, which a zero follows, as UTF-8; or NULL. It takes the bytes, and may give them back.
char *lm_text_from_bytes(const loam_allocator *allocator, char *bytes, size_t size, loam_error *error);

/// Whether text is well-formed UTF-8 with no control characters.
bool lm_is_printable(const char *text);

/// Puts '_' for each byte that is not printable, or is among `also`.
void lm_make_printable(char *text, const char *also);

/// Edits needed to turn one word into the other, or INT32_MAX where they are too many for a slip of the hand.
int32_t lm_spelling_distance(const char *word, const char *name);
