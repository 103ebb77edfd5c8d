// Bytes as text, however it was saved: UTF-8, or the UTF-16 that Windows PowerShell writes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define UTF8_MARK "\xef\xbb\xbf"

typedef enum text_encoding {
    TEXT_UTF8,
    TEXT_UTF16_LITTLE,
    TEXT_UTF16_BIG
} text_encoding;

enum {
    POINT_CUT_SHORT = -1, ///< More bytes are needed.
    POINT_MALFORMED = -2,
    BYTE_ORDER_MARK = 0xfeff
};

/// The bytes of the byte-order mark that UTF-8 text starts with, or 0.
static inline size_t length_of_mark(const char *text)
{
    return strncmp(text, UTF8_MARK, strlen(UTF8_MARK)) == 0 ? strlen(UTF8_MARK) : 0;
}

/// By the byte-order mark, or else by the zero that UTF-16 has beside a first character of ASCII.
text_encoding lm_encoding_of(const uint8_t *bytes, size_t size);

int32_t lm_take_utf8(const uint8_t **next, const uint8_t *end);
int32_t lm_take_utf16(bool is_big, const uint8_t **next, const uint8_t *end);

/// The code point at `*next`, which moves past it; or past one unit that is malformed; or not at all.
static inline int32_t take_point(text_encoding encoding, const uint8_t **next, const uint8_t *end)
{
    if (*next == end) {
        return POINT_CUT_SHORT;
    }
    if (encoding != TEXT_UTF8) {
        return lm_take_utf16(encoding == TEXT_UTF16_BIG, next, end);
    }
    return **next < 0x80 ? *(*next)++ : lm_take_utf8(next, end);
}

/// The same within a string of UTF-8, where `*text` is not yet at the closing zero.
int32_t lm_take_text_point(const char **text);

/// Writes a whole file of UTF-16 as UTF-8, and returns its length. `text` has room for 2 * size + 2 bytes.
/// What is malformed becomes a byte that UTF-8 never has.
size_t lm_utf16_to_utf8(const uint8_t *bytes, size_t size, char *text);

/// For text that holds numbers: the ASCII that a character stands for, or '?'. Spreadsheets and word processors put
/// their own spaces and minus signs there.
static inline char plain_character(int32_t point)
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

/// False for what is malformed, and for control characters and others that end a line.
static inline bool is_printable_point(int32_t point)
{
    return point >= ' ' && (point < 0x7f || point >= 0xa0) && point != 0x2028 && point != 0x2029;
}

/// Copies as many whole characters as fit, with those that are not printable written as \n, \r, \t or \xff.
void lm_copy_printably(char *shown, size_t capacity, const char *text);
