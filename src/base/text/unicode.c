#include "base/text/unicode.h"

#include <stdio.h>
#include <string.h>

text_encoding lm_encoding_of(const uint8_t *bytes, size_t size)
{
    if (size > 0 && (bytes[0] == 0xfe || bytes[0] == 0)) {
        return TEXT_UTF16_BIG;
    }
    return (size > 0 && bytes[0] == 0xff) || (size > 1 && bytes[1] == 0) ? TEXT_UTF16_LITTLE : TEXT_UTF8;
}

int32_t lm_take_utf8(const uint8_t **next, const uint8_t *end)
{
    static const int32_t least_for_length[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = *next;
    const int following = (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    int32_t point = bytes[0] & (following ? 0x3f >> following : 0x7f);
    bool is_sound = following ? bytes[0] <= 0xf4 : bytes[0] < 0x80;
    for (int i = 1; is_sound && i <= following; i++) {
        if (bytes + i == end) {
            return POINT_CUT_SHORT;
        }
        is_sound = (bytes[i] & 0xc0) == 0x80;
        point = point << 6 | (bytes[i] & 0x3f);
    }
    is_sound = is_sound && point >= least_for_length[following] && point <= 0x10ffff && point >> 11 != 0xd800 >> 11;
    *next += is_sound ? 1 + following : 1;
    return is_sound ? point : POINT_MALFORMED;
}

int32_t lm_take_utf16(bool is_big, const uint8_t **next, const uint8_t *end)
{
    const uint8_t *bytes = *next;
    const int32_t first = end - bytes >= 2 ? bytes[!is_big] << 8 | bytes[is_big] : POINT_CUT_SHORT;
    const bool starts_pair = first >= 0xd800 && first < 0xdc00;
    if (first < 0 || (starts_pair && end - bytes < 4)) {
        return POINT_CUT_SHORT;
    }
    const int32_t second = starts_pair ? bytes[2 + !is_big] << 8 | bytes[2 + is_big] : 0;
    const bool is_pair = second >= 0xdc00 && second < 0xe000;
    *next += is_pair ? 4 : 2;
    if (is_pair) {
        return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
    }
    return first >= 0xd800 && first < 0xe000 ? POINT_MALFORMED : first;
}

int32_t lm_take_text_point(const char **text)
{
    const uint8_t *next = (const uint8_t *)*text;
    const int32_t point = lm_take_utf8(&next, NULL);
    *text = (const char *)next;
    return point;
}

size_t lm_utf16_to_utf8(const uint8_t *bytes, size_t size, char *text)
{
    const text_encoding encoding = lm_encoding_of(bytes, size);
    uint8_t *out = (uint8_t *)text;
    for (const uint8_t *end = bytes + size; bytes < end;) {
        const int32_t point = take_point(encoding, &bytes, end);
        const int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
        *out++ = (uint8_t)(point < 0 ? 0xff : following ? 0xff80 >> following | point >> 6 * following : point);
        for (int i = following - 1; i >= 0; i--) {
            *out++ = (uint8_t)(0x80 | (point >> 6 * i & 0x3f));
        }
        bytes = point == POINT_CUT_SHORT ? end : bytes;
    }
    *out = '\0';
    return (size_t)(out - (uint8_t *)text);
}

void lm_copy_printably(char *shown, size_t capacity, const char *text)
{
    size_t length = 0;
    while (*text) {
        const char *start = text;
        char piece[16] = "";
        const char *named = strchr("\nn\rr\tt", *start);
        if (is_printable_point(lm_take_text_point(&text))) {
            memcpy(piece, start, (size_t)(text - start));
        } else {
            snprintf(piece, sizeof piece, named ? "\\%c" : "\\x%02x", named ? named[1] : (uint8_t)*start);
            text = start + 1;
        }
        if (length + strlen(piece) >= capacity) {
            break;
        }
        memcpy(shown + length, piece, strlen(piece));
        length += strlen(piece);
    }
    shown[length] = '\0';
}
