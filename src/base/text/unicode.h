// Unicode code points in UTF-8 text: reading them, and telling which are printable. decode.c turns files into UTF-8.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define UTF8_MARK "\xef\xbb\xbf"

enum {
    POINT_CUT_SHORT = -1, ///< The bytes end within a character.
    POINT_MALFORMED = -2,
    BYTE_ORDER_MARK = 0xfeff
};

/// The length of the byte-order mark that `text` starts with, or 0. For text that has not been through the decoder.
static inline size_t length_of_mark(const char *text)
{
    return strncmp(text, UTF8_MARK, strlen(UTF8_MARK)) == 0 ? strlen(UTF8_MARK) : 0;
}

/// Returns the code point at `*next`, which is before `end`, and moves past it. With POINT_MALFORMED it has moved one
/// byte, and with POINT_CUT_SHORT not at all.
int32_t lm_decode_utf8(const uint8_t **next, const uint8_t *end);

/// The same for a string, where `*text` is not yet at the closing zero. It never returns POINT_CUT_SHORT.
int32_t lm_next_code_point(const char **text);

/// The ASCII that a character stands for in text that holds numbers, or '?'. Spreadsheets and word processors put
/// their own spaces and minus signs there.
static inline char ascii_equivalent(int32_t point)
{
    if (point >= ' ' && point < 0x7f) {
        return (char)point;
    }
    switch (point) {
    case '\t':
    case '\n':
    case '\r':
        return (char)point;
    case 0x1a: // The end of a DOS file
    case 0xa0: // No-break space
    case BYTE_ORDER_MARK:
        return ' ';
    case 0x2212: // Minus sign
        return '-';
    default:
        return '?';
    }
}

/// False for malformed input, control characters, and Unicode's line and paragraph separators.
static inline bool is_printable_point(int32_t point)
{
    return point >= ' ' && (point < 0x7f || point >= 0xa0) && point != 0x2028 && point != 0x2029;
}
