// Gives fields their defaults, checks them against their ranges, and finds them by key.
#include "base/fields/fields.h"

#include "base/error.h"
#include "base/fields/field_lists.h"
#include "base/maths/maths.h"
#include "base/text/text.h"

#include <assert.h>
#include <stdio.h>

double lm_field_number(const loam_field *field, const void *place, int32_t index)
{
    assert(index >= 0 && index < field->count);
    switch (field->type) {
    case LOAM_FIELD_BOOL:
        return *(const unsigned char *)place != 0;
    case LOAM_FIELD_SEED:
        return *(const uint32_t *)place;
    case LOAM_FIELD_NUMBER:
        return ((const double *)place)[index];
    default:
        return ((const int32_t *)place)[index];
    }
}

static void store_number(const loam_field *field, void *place, int32_t index, double number)
{
    switch (field->type) {
    case LOAM_FIELD_BOOL:
        *(bool *)place = number != 0;
        break;
    case LOAM_FIELD_SEED:
        *(uint32_t *)place = (uint32_t)number;
        break;
    case LOAM_FIELD_NUMBER:
        ((double *)place)[index] = number;
        break;
    default:
        ((int32_t *)place)[index] = (int32_t)number;
    }
}

static void store_defaults(const loam_fields *table, void *values, bool original)
{
    for (int32_t index = 0; index < table->count; index++) {
        const loam_field *field = &table->fields[index];
        void *place = (char *)values + field->offset;
        if (field->type == LOAM_FIELD_STRUCT) {
            store_defaults(field->members, place, original);
        } else if (field->type != LOAM_FIELD_TEXT && !is_list(field)) {
            const double *numbers = original && field->original ? field->original : field->initial;
            for (int32_t i = 0; i < field->count; i++) {
                store_number(field, place, i, numbers[MIN(i, COUNT_OF(field->initial) - 1)]);
            }
        }
    }
}

void lm_fields_reset(const loam_fields *table, void *values)
{
    memset(values, 0, table->struct_size);
    store_defaults(table, values, false);
}

void lm_fields_reset_original(const loam_fields *table, void *values)
{
    memset(values, 0, table->struct_size);
    store_defaults(table, values, true);
    if (table->is_sized) {
        *(uint32_t *)values = (uint32_t)table->struct_size;
    }
}

static int32_t choice_count(const loam_field *field)
{
    int32_t count = 0;
    while (field->choices[count]) {
        count++;
    }
    return count;
}

const char *lm_field_choice(const loam_field *field, const void *place)
{
    const int32_t index = *(const int32_t *)place;
    return index >= 0 && index < choice_count(field) ? field->choices[index] : "";
}

static bool refuse_choice(const loam_field *field, const char *given, loam_error *error)
{
    char list[256] = "";
    for (const char *const *choice = field->choices; *choice; choice++) {
        const size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s", length ? ", " : "", *choice);
    }
    const char *nearest = loam_nearest_name(given, field->choices);
    if (nearest) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be one of %s, not '%s'; did you mean '%s'?", field->name, list,
                    given, nearest);
    }
    return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be one of %s, not '%s'", field->name, list, given);
}

static bool check_number(const loam_field *field, double number, loam_error *error)
{
    if (field->type == LOAM_FIELD_CHOICE) {
        return (number >= 0 && number < choice_count(field)) ||
               refuse_choice(field, lm_format_number(number).text, error);
    }
    const bool whole = field->type != LOAM_FIELD_NUMBER;
    if ((number >= field->min && number <= field->max && (!whole || number == floor(number))) ||
        (isnan(number) && field->optional)) {
        return true;
    }
    return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be %sfrom %s to %s%s%s, not %s%s", field->name,
                whole ? "a whole number " : "", lm_format_number(field->min).text, lm_format_number(field->max).text,
                field->unit ? " " : "", field->unit ? field->unit : "",
                isnan(number) ? "NaN" : lm_format_number(number).text,
                field->is_version && number > field->max ? "; a later version needs a newer Loam" : "");
}

static bool check_text(const loam_field *field, const char *text, loam_error *error)
{
    if (strnlen(text, (size_t)field->count) == (size_t)field->count) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be at most %d bytes long", field->name, field->count - 1);
    }
    return lm_is_printable(text) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be UTF-8 text with no control characters", field->name);
}

static bool check_field(const loam_field *field, const void *place, loam_error *error)
{
    if (field->type == LOAM_FIELD_TEXT) {
        return check_text(field, place, error);
    }
    if (is_list(field)) {
        return lm_list_check(field, place, error);
    }
    if (field->type == LOAM_FIELD_STRUCT) {
        return loam_fields_check(field->members, place, error) || (lm_error_prefix(error, "%s", field->name), false);
    }
    for (int32_t i = 0; i < field->count; i++) {
        if (!check_number(field, lm_field_number(field, place, i), error)) {
            return false;
        }
    }
    return true;
}

size_t lm_fields_size(const loam_fields *table, const void *values)
{
    const size_t size = table->is_sized ? *(const uint32_t *)values : 0;
    return size > 0 ? MIN(size, table->struct_size) : table->struct_size;
}

bool loam_fields_check(const loam_fields *table, const void *values, loam_error *error)
{
    const size_t size = lm_fields_size(table, values);
    for (int32_t i = 0; i < table->count; i++) {
        const loam_field *field = &table->fields[i];
        if (field->offset < size && !check_field(field, (const char *)values + field->offset, error)) {
            return false;
        }
    }
    return true;
}

bool lm_field_set_numbers(const loam_field *field, void *place, const double *numbers, int32_t count, loam_error *error)
{
    if (is_list(field)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s is a list, which only an edit can set", field->name);
    }
    const bool one_for_both = count == 1 && field->count == 2;
    if (count != field->count && !one_for_both) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s takes %s%d number%s, not %d", field->name,
                    field->count == 2 ? "1 or " : "", field->count, field->count == 1 ? "" : "s", count);
    }
    for (int32_t i = 0; i < count; i++) {
        if (!check_number(field, numbers[i], error)) {
            return false;
        }
    }
    for (int32_t i = 0; i < field->count; i++) {
        store_number(field, place, i, numbers[one_for_both ? 0 : i]);
    }
    return true;
}

bool lm_field_set_word(const loam_field *field, void *place, const char *word, loam_error *error)
{
    if (field->type == LOAM_FIELD_TEXT) {
        if (!check_text(field, word, error)) {
            return false;
        }
        strncpy(place, word, (size_t)field->count);
        return true;
    }
    assert(field->type == LOAM_FIELD_CHOICE);
    for (int32_t i = 0; field->choices[i]; i++) {
        if (strcmp(word, field->choices[i]) == 0) {
            store_number(field, place, 0, i);
            return true;
        }
    }
    return refuse_choice(field, word, error);
}

static bool is_named(const loam_field *field, const char *word)
{
    const char *name = field->name;
    while (*name && (*name == *word || (*name == '_' && *word == '-'))) {
        name++;
        word++;
    }
    return *name == *word;
}

static void refuse_key(const loam_fields *table, const char *word, loam_error *error)
{
    const char *nearest = NULL;
    int32_t least = INT32_MAX;
    for (int32_t i = 0; i < table->count; i++) {
        const int32_t distance = lm_spelling_distance(word, table->fields[i].name);
        if (distance < least) {
            least = distance;
            nearest = table->fields[i].name;
        }
    }
    if (nearest) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "'%s' is unknown; did you mean '%s'?", word, nearest);
    } else {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "'%s' is unknown", word);
    }
}

static const loam_field *locate(const loam_fields *table, const char *key, size_t *offset, loam_error *error)
{
    char word[LOAM_NAME_SIZE];
    const size_t length = strcspn(key, ".");
    snprintf(word, sizeof word, "%.*s", (int)MIN(length, sizeof word - 1), key);
    for (int32_t i = 0; i < table->count; i++) {
        const loam_field *field = &table->fields[i];
        if (!is_named(field, word)) {
            continue;
        }
        *offset += field->offset;
        if (key[length] == '\0') {
            return field;
        }
        if (field->type == LOAM_FIELD_STRUCT) {
            return locate(field->members, key + length + 1, offset, error);
        }
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "'%s' is unknown: %s has no parts", key, field->name);
        return NULL;
    }
    refuse_key(table, word, error);
    return NULL;
}

const loam_field *lm_field_locate(const loam_fields *table, const void *values, const char *key, size_t *offset,
                                  loam_error *error)
{
    const loam_field *field = locate(table, key, offset, error);
    if (field && *offset >= lm_fields_size(table, values)) {
        lm_error_set(error, LOAM_ERROR_UNSUPPORTED, "'%s' is newer than the headers that this program was built with",
                     key);
        return NULL;
    }
    return field;
}

const loam_field *loam_fields_find(const loam_fields *table, const char *key)
{
    size_t offset = 0;
    return locate(table, key, &offset, NULL);
}

void lm_options_init(const loam_fields *table, void *options, size_t size)
{
    _Alignas(max_align_t) char full[LARGEST_FIELD_STRUCT];
    assert(table->struct_size <= sizeof full);
    lm_fields_reset(table, full);
    *(uint32_t *)full = (uint32_t)size;
    memset(options, 0, size);
    memcpy(options, full, MIN(size, table->struct_size));
}

static bool check_options_size(const void *options, size_t full_size, const char *what, loam_error *error)
{
    const uint32_t size = options ? *(const uint32_t *)options : 0;
    if (size <= sizeof size || size > full_size) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the struct must come from %s of this or an older Loam", what);
    }
    return true;
}

// A program may assign a whole nested struct, such as a loam_look. If the program is older than that struct's version
// member, the member is left at 0, which then means version 1.
static void fill_nested_versions(const loam_fields *table, void *values)
{
    for (const loam_field *outer = table->fields; outer < table->fields + table->count; outer++) {
        for (int32_t i = 0; outer->type == LOAM_FIELD_STRUCT && i < outer->members->count; i++) {
            const loam_field *field = &outer->members->fields[i];
            void *place = (char *)values + outer->offset + field->offset;
            if (field->is_version && lm_field_number(field, place, 0) == 0) {
                store_number(field, place, 0, 1);
            }
        }
    }
}

bool lm_options_accept(const loam_fields *table, const void *options, void *full, const char *what, loam_error *error)
{
    lm_fields_reset(table, full);
    if (options) {
        if (!check_options_size(options, table->struct_size, what, error)) {
            return false;
        }
        memcpy(full, options, *(const uint32_t *)options);
        fill_nested_versions(table, full);
    }
    *(uint32_t *)full = (uint32_t)table->struct_size;
    return loam_fields_check(table, full, error);
}

bool lm_options_return(const void *full, size_t full_size, void *options, const char *what, loam_error *error)
{
    if (!check_options_size(options, full_size, what, error)) {
        return false;
    }
    const uint32_t size = *(uint32_t *)options;
    memcpy(options, full, size);
    *(uint32_t *)options = size;
    return true;
}
