#include "lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    END = -1,
    END_OF_DOS_FILE = 0x1a,
    NO_BREAK_SPACE = 0xa0,
    MINUS_SIGN = 0x2212,
    BYTE_ORDER_MARK = 0xfeff
};

static int next_byte(line_reader *reader)
{
    while (reader->next == reader->count && !reader->ended) {
        fflush(stdout);
        const ssize_t count = read(STDIN_FILENO, reader->buffer, sizeof reader->buffer);
        reader->failed = count < 0 && errno != EINTR;
        reader->ended = count == 0 || reader->failed;
        reader->count = count > 0 ? (size_t)count : 0;
        reader->next = 0;
    }
    return reader->ended ? END : reader->buffer[reader->next++];
}

static int next_code_point(line_reader *reader)
{
    int point = next_byte(reader);
    if (reader->unit_size == 0) {
        reader->big_endian = point == 0xfe;
        reader->unit_size = point >= 0xfe ? 2 : 1;
    }
    if (reader->unit_size == 2 && point != END) {
        const int second = next_byte(reader);
        return second == END ? END : reader->big_endian ? point << 8 | second : second << 8 | point;
    }
    if (point >= 0xc0) {
        const int following = 1 + (point >= 0xe0) + (point >= 0xf0);
        point &= 0x3f >> following;
        for (int i = 0; i < following; i++) {
            const int byte = next_byte(reader);
            if (byte == END || (byte & 0xc0) != 0x80) {
                reader->next -= byte != END;
                return '?';
            }
            point = point << 6 | (byte & 0x3f);
        }
    }
    return point;
}

static char to_ascii(int point)
{
    if (point == NO_BREAK_SPACE || point == BYTE_ORDER_MARK || point == END_OF_DOS_FILE) {
        return ' ';
    }
    if (point == MINUS_SIGN) {
        return '-';
    }
    return (char)((point >= ' ' && point < 0x7f) || point == '\t' ? point : '?');
}

bool read_line(line_reader *reader)
{
    int point = next_code_point(reader);
    if (point == '\n' && reader->after_return) {
        point = next_code_point(reader);
    }
    if (point == END) {
        return false;
    }
    size_t length = 0;
    for (; point != END && point != '\n' && point != '\r'; point = next_code_point(reader)) {
        if (length + 1 < sizeof reader->text) {
            reader->text[length++] = to_ascii(point);
        } else {
            reader->text[length - 1] = '?';
        }
    }
    reader->text[length] = '\0';
    reader->after_return = point == '\r';
    reader->number++;
    return true;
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

// What stands between two numbers.
typedef struct gap {
    char mark;   ///< A comma or a semicolon, or else a tab, or else none.
    int columns; ///< Commas and semicolons.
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
    // A spreadsheet's #DIV/0! is no comment.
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
