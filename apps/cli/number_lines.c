#include "number_lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Waits for more input and decodes it. False at the end of the input, and after a failure.
static bool refill(line_reader *reader)
{
    if (reader->has_ended) {
        return false;
    }
    fflush(stdout);
    char bytes[INPUT_BLOCK];
    const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count >= 0) {
        loam_text_decode(&reader->decoder, bytes, (size_t)count, count == 0, reader->input, &reader->failure);
        loam_text_to_ascii(reader->input);
        reader->next = 0;
    } else if (errno != EINTR) {
        reader->failure.code = LOAM_ERROR_FILE;
        snprintf(reader->failure.message, sizeof reader->failure.message, "%s", strerror(errno));
    }
    reader->has_ended = count == 0 || reader->failure.code != LOAM_OK;
    return true;
}

// Zero at the end of the input.
static char next_character(line_reader *reader)
{
    while (reader->input[reader->next] == '\0') {
        if (!refill(reader)) {
            return '\0';
        }
    }
    return reader->input[reader->next++];
}

bool read_line(line_reader *reader)
{
    char c = next_character(reader);
    if (c == '\n' && reader->after_return) {
        c = next_character(reader);
    }
    size_t length = 0;
    for (; c != '\0' && c != '\n' && c != '\r'; c = next_character(reader)) {
        if (length + 1 < sizeof reader->text) {
            reader->text[length++] = c;
        } else {
            reader->text[length - 1] = '?';
        }
    }
    reader->text[length] = '\0';
    reader->after_return = c == '\r';
    reader->number++;
    // The last line needs no line end, but one that a failure has cut short must not be answered.
    return c != '\0' || (length > 0 && reader->failure.code == LOAM_OK);
}

static bool parse_word(const char *start, size_t length, double *number)
{
    char word[LONGEST_LINE];
    for (size_t i = 0; i < length; i++) {
        word[i] = start[i] == ',' ? '.' : start[i];
    }
    word[length] = '\0';
    char *end = NULL;
    *number = strtod(word, &end);
    return *end == '\0' && !strpbrk(word, "xX");
}

// The separator between two numbers.
typedef struct gap {
    char mark;   ///< A comma or a semicolon, or else a tab, or else none.
    int columns; ///< How many commas and semicolons it has.
    bool is_quoted;
} gap;

static gap take_gap(const char **cursor, const char *end, const char *breaks, bool *is_quoted)
{
    gap found = {0};
    for (; *cursor < end && strchr(breaks, **cursor); ++*cursor) {
        const char c = **cursor;
        const bool ends_column = c == ',' || c == ';';
        *is_quoted = *is_quoted != (c == '"');
        found.columns += ends_column;
        if (ends_column || (c == '\t' && !found.mark)) {
            found.mark = c;
            found.is_quoted = *is_quoted;
        }
    }
    return found;
}

int parse_numbers(const char *line, double numbers[MOST_LINE_NUMBERS])
{
    // A spreadsheet's #DIV/0! is not a comment, so a comment's '#' needs a space after it.
    const char *end = line + strcspn(line, "#");
    if (end[0] == '#' && !strchr(" \t#", end[1])) {
        return NOT_NUMBERS;
    }
    const char *first = line + strspn(line, " \t");
    const char *last = end;
    while (last > first && strchr(" \t", last[-1])) {
        last--;
    }
    const bool decimal_commas = first + strcspn(first, ";\t") < last && !strchr(line, '.') && !strstr(line, ",\t");
    const char *breaks = decimal_commas ? " \t\";#" : " \t\";#,";
    int count = 0;
    bool is_quoted = false;
    gap usual = {0};
    for (const char *c = first; c < last;) {
        const gap before = take_gap(&c, last, breaks, &is_quoted);
        if (c == last) {
            break;
        }
        // In "1,5 2,5" or "1 500;2", one of the two marks may lie within a number.
        usual = count == 1 ? before : usual;
        if (count > 1 && (before.mark != usual.mark || before.is_quoted != usual.is_quoted)) {
            return MIXED_MARKS;
        }
        // An empty column would shift the others.
        const size_t length = strcspn(c, breaks);
        if (before.columns > (count > 0) || count == MOST_LINE_NUMBERS || !parse_word(c, length, &numbers[count++])) {
            return NOT_NUMBERS;
        }
        c += length;
    }
    return count;
}
