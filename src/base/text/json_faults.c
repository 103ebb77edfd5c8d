// Explains a JSON syntax error to the person who typed it. cJSON gives only a position, at or just after the mistake,
// so the text up to there is searched for the usual ones: curly quotes, comments, trailing commas and so on.
#include "base/error.h"
#include "base/maths/maths.h"
#include "base/text/json.h"
#include "base/text/text.h"
#include "base/text/unicode.h"

#define SPACE " \t\r\n"

typedef struct finding {
    const char *place;
    const char *advice;
} finding;

static const char *advice_for_character(int32_t point)
{
    switch (point) {
    case '\'':
    case 0x2018:
    case 0x2019:
        return "put text in straight double quotes (\")";
    case 0x201c:
    case 0x201d:
    case 0x201e:
    case 0xab:
        return "these quotes are curly; use straight ones (\")";
    case 0x2013:
    case 0x2212:
        return "write a minus sign as a plain hyphen (-)";
    case 0xa0:
    case 0x202f:
        return "there is a no-break space; use a plain one";
    case '/':
    case '#':
        return "JSON has no comments";
    case ';':
        return "put commas between items, and write decimals with a point";
    default:
        return NULL;
    }
}

// Moves from a string's opening quote to its closing quote, or to a bad escape, for which it returns advice.
static const char *advice_for_string(const char **cursor)
{
    const char *c = *cursor + 1;
    for (; *c && *c != '"'; c++) {
        if (*c == '\\' && c[1] &&
            (!strchr("\"\\/bfnrtu", *++c) || (*c == 'u' && strspn(c + 1, "0123456789abcdefABCDEF") < 4))) {
            *cursor = c - 1;
            return "write each backslash twice, or use / in a path";
        }
    }
    *cursor = *c ? c : c - 1;
    return NULL;
}

static const char *advice_for_comma(const char *text, const char *comma, const char *end)
{
    const char *next = comma + 1 + strspn(comma + 1, SPACE);
    if (*next == ']' || *next == '}') {
        return "the last item takes no comma after it";
    }
    // A comma between digits is a decimal comma only if cJSON stopped here. In a list it separates two numbers.
    return comma > text && is_digit(comma[-1]) && is_digit(comma[1]) && end <= comma + 2
               ? "write decimals with a point, and lists in square brackets"
               : NULL;
}

static finding find_fault(const char *text, const char *end)
{
    char last = '\0';
    for (const char *c = text; *c && c <= end;) {
        const char *start = c, *advice = NULL;
        const bool follows_value =
            last == '"' || last == '}' || last == ']' || (is_digit(last) && strchr(SPACE, c[-1]));
        if (follows_value && (strchr("\"{[-", *c) || is_digit(*c))) {
            advice = "a comma or a colon is missing";
        } else if (*c == '"') {
            advice = advice_for_string(&c);
            start = c++;
        } else if (*c == ',') {
            advice = advice_for_comma(text, c++, end);
        } else if ((*c | 0x20) >= 'a' && (*c | 0x20) <= 'z' && c + 1 >= end && strchr("{[,:", last)) {
            advice = "names and text go in double quotes; true, false and null are in lower case";
        } else {
            advice = advice_for_character(lm_next_code_point(&c));
        }
        if (advice) {
            return (finding){start, advice};
        }
        last = strchr(SPACE, *start) ? last : *start;
    }
    return (finding){end, NULL};
}

void lm_json_explain(const char *text, const char *end, loam_code failure, loam_error *error)
{
    const finding fault = find_fault(text, end);
    int line = 1;
    for (const char *c = text; c < fault.place; c++) {
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    }
    if (text[strspn(text, SPACE)] == '\0') {
        lm_error_set(error, failure, "it is empty, where JSON is needed");
    } else if (*fault.place == '\0') {
        lm_error_set(error, failure, "the JSON ends early, at line %d; a closing bracket or quote may be missing",
                     line);
    } else {
        int shown = (int)MIN(strcspn(fault.place, "\r\n"), 24);
        while (shown > 0 && (fault.place[shown] & 0xc0) == 0x80) {
            shown--;
        }
        lm_error_set(error, failure, "not valid JSON at line %d, near '%.*s'%s%s", line, shown, fault.place,
                     fault.advice ? ": " : "", fault.advice ? fault.advice : "");
    }
}
