// Standard input as lines of numbers, however a person, a spreadsheet or another program wrote them.
#pragma once

#include "support/cli.h"

enum {
    LONGEST_LINE = 1024,
    MOST_LINE_NUMBERS = 8
};

typedef struct line_reader {
    unsigned char buffer[1 << 16];
    size_t next, count;
    bool ended, failed;
    int unit_size; ///< 0 until the first bytes are seen; 2 for UTF-16.
    bool big_endian;
    bool after_return;
    long long number;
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
