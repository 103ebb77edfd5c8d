// Streams a text file as words with line numbers. Spaces, tabs, semicolons, quotes and any line ending separate words.
#pragma once

#include <loam/text.h>

#include "formats/io/source.h"

enum {
    WORD_READER_BLOCK = 4096 ///< Bytes that are decoded at a time.
};

typedef struct word_reader {
    byte_source *source;
    uint64_t offset; ///< Of the first byte that has not been decoded.
    loam_text_decoder decoder;
    char text[LOAM_TEXT_ROOM(WORD_READER_BLOCK)]; ///< The current block, as ASCII.
    const char *next;                             ///< The first character in `text` that has not been used.
    char previous;
    int64_t line;
    loam_error failure;

    char word[400]; ///< ASCII, with '?' for other characters. Empty at the end of the file.
    int64_t word_line;
} word_reader;

/// The reader points into itself, so it must not move afterwards.
void lm_words_start(word_reader *reader, byte_source *source);

/// Reads the next word. A '#' at the start of a word begins a comment that ends with its line.
bool lm_words_next(word_reader *reader, loam_error *error);
