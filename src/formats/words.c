#include "formats/words.h"

#include "base/error.h"
#include "base/maths.h"

enum {
    END = -1,
    END_OF_DOS_FILE = 0x1a,
    NO_BREAK_SPACE = 0xa0,
    MINUS_SIGN = 0x2212,
    BYTE_ORDER_MARK = 0xfeff
};

bool lm_words_start(word_reader *reader, byte_source *source, loam_error *error)
{
    *reader = (word_reader){.source = source, .unit_size = 1, .line = 1};
    uint8_t start[2] = {1, 1};
    if (source->size >= 2 && !lm_source_read(source, 0, start, 2, error)) {
        return false;
    }
    reader->big_endian = (start[0] == 0xfe && start[1] == 0xff) || start[0] == 0;
    if (reader->big_endian || (start[0] == 0xff && start[1] == 0xfe) || start[1] == 0) {
        reader->unit_size = 2;
    }
    return true;
}

static inline int32_t next_byte(word_reader *reader)
{
    if (reader->next == reader->count) {
        const size_t count = (size_t)MIN(sizeof reader->buffer, reader->source->size - reader->offset);
        if (count == 0 || !lm_source_read(reader->source, reader->offset, reader->buffer, count, &reader->failure)) {
            return END;
        }
        reader->offset += count;
        reader->count = count;
        reader->next = 0;
    }
    return reader->buffer[reader->next++];
}

static inline int32_t next_code_point(word_reader *reader)
{
    int32_t point = next_byte(reader);
    if (reader->unit_size == 2) {
        const int32_t second = next_byte(reader);
        if (point == END || second == END) {
            return END;
        }
        return reader->big_endian ? point << 8 | second : second << 8 | point;
    }
    if (point >= 0xc0) {
        point &= point >= 0xe0 ? 0x0f : 0x1f;
        for (int i = 0; i < 3; i++) {
            const int32_t following = next_byte(reader);
            if (following == END || (following & 0xc0) != 0x80) {
                reader->next -= following != END;
                return i > 0 ? point : '?';
            }
            point = point << 6 | (following & 0x3f);
        }
    }
    return point;
}

// The next character as ASCII, with every kind of space as ' ' and every line ending as '\n'.
static inline int32_t next_character(word_reader *reader)
{
    const int32_t point = next_code_point(reader);
    const int32_t previous = reader->previous;
    reader->previous = point;
    switch (point) {
    case '\r':
    case '\n':
        reader->line += point == '\r' || previous != '\r';
        return '\n';
    case '\t':
    case ';':
    case '"':
    case END_OF_DOS_FILE:
    case NO_BREAK_SPACE:
    case BYTE_ORDER_MARK:
        return ' ';
    case MINUS_SIGN:
        return '-';
    default:
        return point == END || (point >= ' ' && point < 0x7f) ? point : '?';
    }
}

bool lm_words_next(word_reader *reader, loam_error *error)
{
    size_t length = 0;
    bool in_comment = false;
    for (int32_t c = next_character(reader); c != END; c = next_character(reader)) {
        in_comment = c != '\n' && (in_comment || (c == '#' && length == 0));
        if (c == ' ' || c == '\n' || in_comment) {
            if (length > 0) {
                break;
            }
        } else if (length + 1 < sizeof reader->word) {
            reader->word_line = reader->line;
            reader->word[length++] = (char)c;
        } else {
            reader->word[length - 1] = '?';
        }
    }
    reader->word[length] = '\0';
    return reader->failure.code == LOAM_OK || pass_error(error, &reader->failure);
}
