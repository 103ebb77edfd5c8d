// Fields to and from the text of a command line or a form.
#include "base/error.h"
#include "base/field_lists.h"
#include "base/fields.h"
#include "base/maths.h"
#include "base/text.h"

#include <stdio.h>

static bool set_bool(const loam_field *field, bool *place, const char *text, loam_error *error)
{
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
    for (int32_t i = 0; i < COUNT_OF(words); i++) {
        if (strcmp(text, words[i]) == 0) {
            *place = i % 2 == 1;
            return true;
        }
    }
    return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be true or false, not '%s'", field->name, text);
}

static bool parse_item(const loam_field *field, const char **cursor, double *number)
{
    *cursor += strspn(*cursor, " ");
    if (field->optional && strncmp(*cursor, "auto", 4) == 0) {
        *cursor += 4;
        *number = NAN;
    } else if (!lm_parse_number(cursor, number)) {
        return false;
    }
    *cursor += strspn(*cursor, " ");
    return true;
}

static bool set_numbers(const loam_field *field, void *place, const char *text, loam_error *error)
{
    double numbers[MOST_FIELD_NUMBERS + 1];
    const char *cursor = text;
    for (int32_t count = 1; count <= COUNT_OF(numbers) && parse_item(field, &cursor, &numbers[count - 1]); count++) {
        if (*cursor == '\0') {
            // One "auto" stands for all.
            for (const bool is_lone = count == 1 && isnan(numbers[0]); is_lone && count < field->count; count++) {
                numbers[count] = NAN;
            }
            return lm_field_set_numbers(field, place, numbers, count, error);
        }
        if (!strchr(",xX", *cursor++)) {
            break;
        }
    }
    if (field->count == 1) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be a number from %s to %s, not '%s'", field->name,
                    lm_format_number(field->min).text, lm_format_number(field->max).text, text);
    }
    return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be %s%d numbers with commas between, not '%s'", field->name,
                field->count == 2 ? "1 or " : "", field->count, text);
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
