// Turns the bytes of a file into UTF-8. This is the only place that knows UTF-16, which Windows PowerShell writes.
// The byte-order mark (BOM) alone decides the encoding.
#include "base/text/text.h"

#include <loam/text.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text/unicode.h"

#include <assert.h>

typedef enum text_encoding {
    ENCODING_UNDECIDED,
    ENCODING_UTF8,
    ENCODING_UTF16_LITTLE,
    ENCODING_UTF16_BIG
} text_encoding;

/// Stands for malformed UTF-16, and for a character that the end of the file cuts short. UTF-8 never has this byte.
#define MALFORMED_BYTE '\xff'

static text_encoding encoding_of(const uint8_t *bytes, size_t size)
{
    const int mark = size >= 2 ? bytes[0] << 8 | bytes[1] : 0;
    return mark == 0xfeff ? ENCODING_UTF16_BIG : mark == 0xfffe ? ENCODING_UTF16_LITTLE : ENCODING_UTF8;
}

// The UTF-16 counterpart of lm_decode_utf8.
static int32_t decode_utf16(bool is_big, const uint8_t **next, const uint8_t *end)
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

static char *put_utf8(char *text, int32_t point)
{
    const int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *text++ = (char)(following ? 0xff80 >> following | point >> 6 * following : point);
    for (int i = following - 1; i >= 0; i--) {
        *text++ = (char)(0x80 | (point >> 6 * i & 0x3f));
    }
    return text;
}

// Decodes the whole characters from `*cursor` to `end`, and moves past them. Returns the new end of the text.
static char *decode_run(loam_text_decoder *decoder, const uint8_t **cursor, const uint8_t *end, char *text)
{
    const bool is_utf8 = decoder->encoding == ENCODING_UTF8, is_big = decoder->encoding == ENCODING_UTF16_BIG;
    const uint8_t *next = *cursor;
    const uint8_t *file_start = decoder->has_started ? NULL : next;
    while (next < end) {
        if (is_utf8 && *next < 0x80) {
            *text++ = (char)*next++;
            continue;
        }
        const uint8_t *start = next;
        const int32_t point = is_utf8 ? lm_decode_utf8(&next, end) : decode_utf16(is_big, &next, end);
        if (point == POINT_CUT_SHORT) {
            break;
        }
        if (point == POINT_MALFORMED) {
            *text++ = is_utf8 ? (char)*start : MALFORMED_BYTE;
        } else if (point != BYTE_ORDER_MARK || start != file_start) {
            text = put_utf8(text, point);
        }
    }
    decoder->has_started |= next > *cursor;
    *cursor = next;
    return text;
}

// Adds a byte to those held back, and decodes them if they now make a character. The first bytes of a file come this
// way too, since a byte-order mark may also be cut between pieces.
static char *hold_byte(loam_text_decoder *decoder, uint8_t byte, char *text)
{
    assert(decoder->held_count < sizeof decoder->held);
    decoder->held[decoder->held_count++] = byte;
    if (decoder->encoding == ENCODING_UNDECIDED) {
        if (decoder->held_count == 1 && byte >= 0xfe) {
            return text;
        }
        decoder->encoding = (uint8_t)encoding_of(decoder->held, decoder->held_count);
    }
    const uint8_t *next = decoder->held, *end = next + decoder->held_count;
    text = decode_run(decoder, &next, end, text);
    decoder->held_count = (uint8_t)(end - next);
    memmove(decoder->held, next, decoder->held_count);
    return text;
}

bool loam_text_decode(loam_text_decoder *decoder, const void *bytes, size_t size, bool is_last, char *text,
                      loam_error *error)
{
    char *out = text;
    for (const uint8_t *next = bytes, *end = size > 0 ? next + size : next; next != end;) {
        if (decoder->has_started && decoder->held_count == 0) {
            out = decode_run(decoder, &next, end, out);
        }
        if (next != end) {
            out = hold_byte(decoder, *next++, out);
        }
    }
    if (is_last && decoder->held_count > 0) {
        *out++ = MALFORMED_BYTE;
        decoder->held_count = 0;
    }
    *out = '\0';
    assert((size_t)(out - text) < LOAM_TEXT_ROOM(size));
    return text + strlen(text) == out ||
           FAIL(error, LOAM_ERROR_DAMAGED,
                "it holds a zero byte, so is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as UTF-8");
}

char *lm_text_from_bytes(const loam_allocator *allocator, char *bytes, size_t size, loam_error *error)
{
    // UTF-8 never grows, so it is decoded in place. A terrain document may be hundreds of megabytes.
    const bool in_place = encoding_of((const uint8_t *)bytes, size) == ENCODING_UTF8;
    char *text = in_place ? bytes : lm_allocate(allocator, LOAM_TEXT_ROOM(size), 1, error);
    const bool done = text && loam_text_decode(&(loam_text_decoder){0}, bytes, size, true, text, error);
    lm_release(allocator, in_place ? NULL : bytes);
    lm_release(allocator, done ? NULL : text);
    return done ? text : NULL;
}
