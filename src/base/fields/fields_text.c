// Converts a field to and from the text that a user types on a command line or into a form.
#include "base/error.h"
#include "base/fields/field_lists.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"
#include "base/text/text.h"

#include <stdio.h>

/// The multiplication sign.
#define TIMES "\xc3\x97"

static bool is_word(const char *text, const char *word)
{
    text = lm_skip_space(text);
    return strncmp(text, word, strlen(word)) == 0 && *lm_skip_space(text + strlen(word)) == '\0';
}

static bool set_bool(const loam_field *field, bool *place, const char *text, loam_error *error)
{
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
    for (int32_t i = 0; i < COUNT_OF(words); i++) {
        if (is_word(text, words[i])) {
            *place = i % 2 == 1;
            return true;
        }
    }
    return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be true or false, not '%s'", field->name, text);
}

static bool set_choice(const loam_field *field, void *place, const char *text, loam_error *error)
{
    const char *const *choice = field->choices;
    while (*choice && !is_word(text, *choice)) {
        choice++;
    }
    return lm_field_set_word(field, place, *choice ? *choice : text, error);
}

static bool parse_item(const loam_field *field, const char **cursor, double *number)
{
    if (field->optional && strncmp(*cursor, "auto", 4) == 0) {
        *cursor += 4;
        *number = NAN;
        return true;
    }
    return lm_parse_number(cursor, number);
}

// Returns how many numbers there are, or 0. They are separated by commas or by spaces, but not by some of each, since
// "1,5 2" could be two numbers or three.
static int32_t parse_items(const loam_field *field, const char *text, double numbers[MOST_FIELD_NUMBERS + 1])
{
    bool has_marks = false, has_gaps = false;
    const char *cursor = lm_skip_space(text);
    for (int32_t count = 1; count <= MOST_FIELD_NUMBERS + 1 && parse_item(field, &cursor, &numbers[count - 1]);
         count++) {
        const char *next = lm_skip_space(cursor);
        if (*next == '\0') {
            return has_marks && has_gaps ? 0 : count;
        }
        const size_t mark = strchr(",xX", *next) ? 1 : strncmp(next, TIMES, strlen(TIMES)) == 0 ? strlen(TIMES) : 0;
        // A leading zero, as in "2,048" or "1,05", shows that the comma lies within a number, so the text is refused.
        const char *item = lm_skip_space(next + mark);
        if (item == cursor || (item[0] == '0' && is_digit(item[1]))) {
            break;
        }
        has_marks = has_marks || mark > 0;
        has_gaps = has_gaps || mark == 0;
        cursor = item;
    }
    return 0;
}

static bool set_numbers(const loam_field *field, void *place, const char *text, loam_error *error)
{
    double numbers[MOST_FIELD_NUMBERS + 1];
    int32_t count = parse_items(field, text, numbers);
    // A single "auto" stands for all of the field's numbers.
    for (const bool is_lone = count == 1 && isnan(numbers[0]); is_lone && count < field->count; count++) {
        numbers[count] = NAN;
    }
    const bool may_have_commas_within =
        strchr(text, ',') && !strchr(text, '.') && (count == 0 || count >= 2 * field->count);
    if (count > 0 && !may_have_commas_within) {
        return lm_field_set_numbers(field, place, numbers, count, error);
    }
    const char *advice = may_have_commas_within ? "; write decimals with a point, and nothing between thousands" : "";
    if (field->count == 1) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be a number from %s to %s, not '%s'%s", field->name,
                    lm_format_number(field->min).text, lm_format_number(field->max).text, text, advice);
    }
    return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be %s%d numbers with commas between, not '%s'%s", field->name,
                field->count == 2 ? "1 or " : "", field->count, text, advice);
}

bool loam_fields_set(const loam_fields *table, void *values, const char *key, const char *text, loam_error *error)
{
    size_t offset = 0;
    const loam_field *field = lm_field_locate(table, values, key, &offset, error);
    if (!field) {
        return false;
    }
    void *place = (char *)values + offset;
    switch (field->type) {
    case LOAM_FIELD_BOOL:
        return set_bool(field, place, text, error);
    case LOAM_FIELD_CHOICE:
        return set_choice(field, place, text, error);
    case LOAM_FIELD_TEXT:
        return lm_field_set_word(field, place, text, error);
    case LOAM_FIELD_STRUCT:
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s has several parts: name one, such as %s.%s", key, key,
                    field->members->fields[0].name);
    default:
        return set_numbers(field, place, text, error);
    }
}

size_t loam_fields_get(const loam_fields *table, const void *values, const char *key, char *text, size_t capacity)
{
    size_t offset = 0;
    const loam_field *field = lm_field_locate(table, values, key, &offset, NULL);
    const void *place = (const char *)values + offset;
    char numbers[MOST_FIELD_NUMBERS * (sizeof(number_text) + 1)] = "";
    const char *result = numbers;
    if (!field || is_list(field)) {
        result = "";
    } else if (field->type == LOAM_FIELD_STRUCT) {
        return loam_fields_to_json(field->members, place, text, capacity);
    } else if (field->type == LOAM_FIELD_TEXT) {
        result = place;
    } else if (field->type == LOAM_FIELD_BOOL) {
        result = *(const bool *)place ? "true" : "false";
    } else if (field->type == LOAM_FIELD_CHOICE) {
        result = lm_field_choice(field, place);
    } else {
        for (int32_t i = 0; i < field->count; i++) {
            const double number = lm_field_number(field, place, i);
            const size_t length = strlen(numbers);
            snprintf(numbers + length, sizeof numbers - length, "%s%s", i ? "," : "",
                     isnan(number) ? "auto" : lm_format_number(number).text);
        }
    }
    return (size_t)snprintf(text, capacity, "%s", result);
}
