#include "base/text/unicode.h"

#include <loam/text.h>

#include <stdio.h>

int32_t lm_decode_utf8(const uint8_t **next, const uint8_t *end)
{
    static const int32_t least_for_length[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = *next;
    const int following = (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    int32_t point = bytes[0] & (following ? 0x3f >> following : 0x7f);
    bool is_valid = following ? bytes[0] <= 0xf4 : bytes[0] < 0x80;
    for (int i = 1; is_valid && i <= following; i++) {
        if (bytes + i == end) {
            return POINT_CUT_SHORT;
        }
        is_valid = (bytes[i] & 0xc0) == 0x80;
        point = point << 6 | (bytes[i] & 0x3f);
    }
    is_valid = is_valid && point >= least_for_length[following] && point <= 0x10ffff && point >> 11 != 0xd800 >> 11;
    *next += is_valid ? 1 + following : 1;
    return is_valid ? point : POINT_MALFORMED;
}

int32_t lm_next_code_point(const char **text)
{
    const uint8_t *next = (const uint8_t *)*text;
    const int32_t point = lm_decode_utf8(&next, NULL);
    *text = (const char *)next;
    return point;
}

void loam_text_to_ascii(char *text)
{
    for (const char *next = text; *next;) {
        const bool is_ascii = (uint8_t)*next < 0x80;
        *text++ = ascii_equivalent(is_ascii ? *next++ : lm_next_code_point(&next));
    }
    *text = '\0';
}

void loam_text_escape(const char *text, char *escaped, size_t capacity)
{
    size_t length = 0;
    while (*text) {
        const char *start = text;
        char piece[16] = "";
        // Each control character that has a named escape, followed by its letter.
        const char *named = strchr("\nn\rr\tt", *start);
        if (is_printable_point(lm_next_code_point(&text))) {
            memcpy(piece, start, (size_t)(text - start));
        } else {
            snprintf(piece, sizeof piece, named ? "\\%c" : "\\x%02x", named ? named[1] : (uint8_t)*start);
            text = start + 1;
        }
        if (length + strlen(piece) >= capacity) {
            break;
        }
        memcpy(escaped + length, piece, strlen(piece));
        length += strlen(piece);
    }
    escaped[length] = '\0';
}
