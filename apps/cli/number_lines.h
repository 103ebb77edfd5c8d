// Reads standard input as lines of numbers, however a person, a spreadsheet or another program wrote them.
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

/// Reads the next line into `text`, as ASCII, or returns false at the end. Standard output is flushed before waiting
/// for input, so that another program can alternate questions and answers through two pipes.
bool read_line(line_reader *reader);

enum {
    NOT_NUMBERS = -1,
    MIXED_MARKS = -2 ///< The line has separators of more than one kind.
};

/// Parses a line, and returns how many numbers it has, or NOT_NUMBERS or MIXED_MARKS. Spaces, tabs, commas or
/// semicolons separate the numbers. With tabs or semicolons, a comma is a decimal mark. "# " starts a comment.
int parse_numbers(const char *line, double numbers[MOST_LINE_NUMBERS]);
