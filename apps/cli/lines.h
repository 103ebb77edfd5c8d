// Standard input as lines of numbers, however a person, a spreadsheet or another program wrote them.
#pragma once

#include "support/cli.h"

enum {
    INPUT_BLOCK = 1 << 16,
    LONGEST_LINE = 1024,
    MOST_LINE_NUMBERS = 8
};

/// It starts as zeros.
typedef struct line_reader {
    loam_text_decoder decoder;
    char input[LOAM_TEXT_ROOM(INPUT_BLOCK)]; ///< The block that was read last, as ASCII.
    size_t next;                             ///< The first character in `input` that has not been used.
    bool has_ended;
    loam_error failure; ///< Why the input ended early, if it did.
    bool after_return;  ///< The last line ended in a carriage return, so a line feed may follow.
    long long number;   ///< Of the line in `text`, from 1.
    char text[LONGEST_LINE];
} line_reader;

/// Reads the next line into `text`, as ASCII. Answers are flushed before any wait, so that a program can hold a
/// conversation through two pipes.
bool read_line(line_reader *reader);

enum {
    NOT_NUMBERS = -1,
    MIXED_MARKS = -2
};

/// Counts the numbers on a line, which one of spaces, tabs, commas or semicolons part; or gives one of the above.
/// A comma is a decimal mark where a semicolon or a tab parts the numbers. "# " starts a comment.
int parse_numbers(const char *line, double numbers[MOST_LINE_NUMBERS]);
