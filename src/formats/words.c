#include "formats/words.h"

#include "base/error.h"
#include "base/maths/maths.h"

enum {
    END = -1
};

// Keeps the bytes of a character that was cut short.
static bool refill(word_reader *reader)
{
    const size_t kept = (size_t)(reader->end - reader->next);
    const size_t count = (size_t)MIN(sizeof reader->buffer - kept, reader->source->size - reader->offset);
    memmove(reader->buffer, reader->next, kept);
    const bool is_read =
        count > 0 && lm_source_read(reader->source, reader->offset, reader->buffer + kept, count, &reader->failure);
    reader->offset += is_read ? count : 0;
    reader->next = reader->buffer;
    reader->end = reader->buffer + (is_read ? kept + count : 0);
    return is_read;
}

bool lm_words_start(word_reader *reader, byte_source *source, loam_error *error)
{
    *reader = (word_reader){.source = source, .line = 1};
    reader->next = reader->end = reader->buffer;
    refill(reader);
    reader->encoding = lm_encoding_of(reader->next, (size_t)(reader->end - reader->next));
    return reader->failure.code == LOAM_OK || pass_error(error, &reader->failure);
}

// The next character as ASCII, with every kind of space as ' ' and every line ending as '\n'.
static inline int32_t next_character(word_reader *reader)
{
    int32_t point = take_point(reader->encoding, &reader->next, reader->end);
    while (point == POINT_CUT_SHORT) {
        const bool has_leftovers = reader->next < reader->end;
        if (!refill(reader)) {
            return has_leftovers ? '?' : END;
        }
        point = take_point(reader->encoding, &reader->next, reader->end);
    }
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
        return ' ';
    default:
        return plain_character(point);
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
