// Text helpers: printing and parsing numbers whatever the locale, decoding a file, and checking and comparing names.
#pragma once

#include <loam/hooks.h>

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

typedef struct number_text {
    char text[32];
} number_text;

/// Prints a number with the fewest digits, from 15 to 17, that read back as the same double.
number_text lm_format_number(double value);

/// Prints a number with up to 9 digits, for messages.
number_text lm_format_rounded(double value);

/// Reads a decimal number at *cursor and moves past it. Hexadecimal, and words such as "nan", are not numbers.
bool lm_parse_number(const char **cursor, double *value);

/// Skips spaces, tabs and line ends, including no-break spaces.
const char *lm_skip_space(const char *text);

/// Decodes a whole file with loam_text_decode, or returns NULL. It takes over `bytes`, a block of `size` + 1 bytes
/// from the allocator, and either frees that block or returns it.
char *lm_text_from_bytes(const loam_allocator *allocator, char *bytes, size_t size, loam_error *error);

/// Whether text is well-formed UTF-8 with no control characters.
bool lm_is_printable(const char *text);

/// Puts '_' in place of each byte that is not part of a printable character, or is among `also`.
void lm_make_printable(char *text, const char *also);

/// The edit distance between two words, or INT32_MAX if they differ by more than a typing mistake would explain.
int32_t lm_spelling_distance(const char *word, const char *name);
