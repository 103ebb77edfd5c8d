// A text file as words with line numbers, however it was saved: UTF-8 or UTF-16, any line ending, tabs or semicolons.
#pragma once

#include "base/text/unicode.h"
#include "formats/source.h"

typedef struct word_reader {
    byte_source *source;
    uint64_t offset; ///< Of the byte after `buffer`.
    uint8_t buffer[4096];
    const uint8_t *next, *end;
    text_encoding encoding;
    int32_t previous;
    int64_t line;
    loam_error failure;

    char word[400]; ///< ASCII, with '?' for what is not. Empty at the end of the file.
    int64_t word_line;
} word_reader;

bool lm_words_start(word_reader *reader, byte_source *source, loam_error *error);

/// Reads the next word. A '#' starts a comment that ends with its line.
bool lm_words_next(word_reader *reader, loam_error *error);
