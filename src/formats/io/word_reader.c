#include "formats/io/word_reader.h"

#include "base/error.h"
#include "base/maths/maths.h"

void lm_words_start(word_reader *reader, byte_source *source)
{
    *reader = (word_reader){.source = source, .line = 1};
    reader->next = reader->text;
}

// Decodes the next block. False at the end of the file, and after a failure.
static bool refill(word_reader *reader)
{
    uint8_t bytes[WORD_READER_BLOCK];
    const uint64_t left = reader->source->size - reader->offset;
    const size_t count = (size_t)MIN(sizeof bytes, left);
    if (count == 0 || !lm_source_read(reader->source, reader->offset, bytes, count, &reader->failure) ||
        !loam_text_decode(&reader->decoder, bytes, count, count == left, reader->text, &reader->failure)) {
        reader->next = "";
        return false;
    }
    loam_text_to_ascii(reader->text);
    reader->offset += count;
    reader->next = reader->text;
    return true;
}

// The next character, with every separator as ' ' and every line ending as '\n'. Zero at the end of the file.
static inline char next_character(word_reader *reader)
{
    while (*reader->next == '\0') {
        if (!refill(reader)) {
            return '\0';
        }
    }
    const char previous = reader->previous, c = *reader->next++;
    reader->previous = c;
    switch (c) {
    case '\r':
    case '\n':
        reader->line += c == '\r' || previous != '\r';
        return '\n';
    case '\t':
    case ';':
    case '"':
        return ' ';
    default:
        return c;
    }
}

bool lm_words_next(word_reader *reader, loam_error *error)
{
    size_t length = 0;
    bool in_comment = false;
    for (char c = next_character(reader); c != '\0'; c = next_character(reader)) {
        in_comment = c != '\n' && (in_comment || (c == '#' && length == 0));
        if (c == ' ' || c == '\n' || in_comment) {
            if (length > 0) {
                break;
            }
        } else if (length + 1 < sizeof reader->word) {
            reader->word_line = reader->line;
            reader->word[length++] = c;
        } else {
            reader->word[length - 1] = '?';
        }
    }
    reader->word[length] = '\0';
    return reader->failure.code == LOAM_OK || pass_error(error, &reader->failure);
}
