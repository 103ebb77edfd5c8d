#include "base/text/text.h"

#include "base/maths/maths.h"
#include "base/text/unicode.h"

#include <loam/fields.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_NUMBER = 400,
    LONGEST_WORD = 48
};

// Replaces the locale's decimal mark in a printed number by a point.
// Whatever is not a digit, a sign or a letter belongs to that mark, which may be several bytes.
static number_text with_a_point(const char *local)
{
    number_text number = {{0}};
    size_t length = 0;
    for (const char *c = local; *c && length + 1 < sizeof number.text; c++) {
        if (is_digit(*c) || *c == '-' || *c == '+' || (*c >= 'a' && *c <= 'z')) {
            number.text[length++] = *c;
        } else if (length > 0 && number.text[length - 1] != '.') {
            number.text[length++] = '.';
        }
    }
    return number;
}

number_text lm_format_number(double value)
{
    char local[48];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(local, sizeof local, "%.*g", digits, value);
        if (strtod(local, NULL) == value) {
            break;
        }
    }
    return with_a_point(local);
}

number_text lm_format_rounded(double value)
{
    char local[48];
    snprintf(local, sizeof local, "%.9g", value);
    return with_a_point(local);
}

// Moves past an exponent such as "e-7", if one stands here, and returns its value.
static long read_exponent(const char **cursor)
{
    const char *c = *cursor;
    if ((*c != 'e' && *c != 'E') || !is_digit(c[c[1] == '-' || c[1] == '+' ? 2 : 1])) {
        return 0;
    }
    char *end = NULL;
    const long exponent = strtol(c + 1, &end, 10);
    *cursor = end;
    return CLAMP(exponent, -100000, 100000);
}

// strtod expects the locale's decimal mark, so it is given none: "1.25" is rewritten as "125e-2".
bool lm_parse_number(const char **cursor, double *value)
{
    char plain[LONGEST_NUMBER + 24];
    size_t length = 0;
    const char *c = *cursor;
    const char *after_sign = c;
    const char sign = *c ? ascii_equivalent(lm_next_code_point(&after_sign)) : '\0';
    if (sign == '-' || sign == '+') {
        plain[length++] = sign;
        c = after_sign;
    }
    long decimals = 0;
    bool has_point = false;
    bool has_digit = false;
    for (; length < LONGEST_NUMBER && (is_digit(*c) || (*c == '.' && !has_point)); c++) {
        if (*c == '.') {
            has_point = true;
        } else {
            plain[length++] = *c;
            decimals += has_point;
            has_digit = true;
        }
    }
    if (!has_digit) {
        return false;
    }
    snprintf(plain + length, sizeof plain - length, "e%ld", read_exponent(&c) - decimals);
    *value = strtod(plain, NULL);
    *cursor = c;
    return true;
}

const char *lm_skip_space(const char *text)
{
    for (const char *next = text; *next && strchr(" \t\r\n", ascii_equivalent(lm_next_code_point(&next)));) {
        text = next;
    }
    return text;
}

bool lm_is_printable(const char *text)
{
    bool is_printable = true;
    while (*text && is_printable) {
        is_printable = is_printable_point(lm_next_code_point(&text));
    }
    return is_printable;
}

void lm_make_printable(char *text, const char *also)
{
    while (*text) {
        const char *next = text;
        const size_t length =
            is_printable_point(lm_next_code_point(&next)) && !strchr(also, *text) ? (size_t)(next - text) : 0;
        *text = length > 0 ? *text : '_';
        text += MAX(length, 1);
    }
}

static bool same_letter(char a, char b)
{
    return a == b || (a >= 'A' && a <= 'Z' && a - 'A' + 'a' == b) || (a == '-' && b == '_');
}

// The Damerau-Levenshtein edit distance, in which swapping two neighbouring letters counts as one edit.
int32_t lm_spelling_distance(const char *word, const char *name)
{
    const int32_t rows = (int32_t)strnlen(word, LONGEST_WORD);
    const int32_t columns = (int32_t)strnlen(name, LONGEST_WORD);
    int32_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int32_t i = 0; i <= rows; i++) {
        for (int32_t j = 0; j <= columns; j++) {
            int32_t best = i + j;
            if (i > 0 && j > 0) {
                best = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = MIN(best, edits[i - 1][j - 1] + !same_letter(word[i - 1], name[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(word[i - 1], name[j - 2]) && same_letter(word[i - 2], name[j - 1])) {
                best = MIN(best, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = best;
        }
    }
    return edits[rows][columns] <= 1 + columns / 4 ? edits[rows][columns] : INT32_MAX;
}

const char *loam_nearest_name(const char *word, const char *const *names)
{
    const char *nearest = NULL;
    int32_t least = INT32_MAX;
    for (; word && names && *names; names++) {
        const int32_t distance = lm_spelling_distance(word, *names);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    return nearest;
}
