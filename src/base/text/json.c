#include "base/text/json.h"

#include "base/error.h"
#include "base/fields/field_lists.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"
#include "base/text/json_size.h"
#include "base/text/text.h"
#include "base/text/unicode.h"

#include <errno.h>
#include <stdio.h>

// cJSON would end the string there without a word.
static bool holds_escaped_zero(const char *text)
{
    const char *c = strchr(text, '\\');
    while (c && c[1] && strncmp(c + 1, "u0000", strlen("u0000")) != 0) {
        c = strchr(c + 2, '\\');
    }
    return c && c[1];
}

static bool check_text(const char *text, int32_t *items, loam_code failure, loam_error *error)
{
    return (!holds_escaped_zero(text) || FAIL(error, failure, "the JSON holds \\u0000, which no name or key may")) &&
           lm_json_count_items(text, strlen(text), items, failure, error);
}

// Parses the value at `*next` in a text that has `size` bytes with its zero, and moves past it.
static cJSON *parse_at(const char *text, size_t size, const char **next, bool is_last, loam_code failure,
                       loam_error *error)
{
    errno = 0;
    cJSON *value = cJSON_ParseWithLengthOpts(*next, size - (size_t)(*next - text), next, is_last);
    // cJSON fails alike for either cause, and only malloc tells them apart.
    if (!value && errno == ENOMEM) {
        lm_error_set(error, LOAM_ERROR_MEMORY, "out of memory while reading JSON");
    } else if (!value) {
        lm_json_explain(text, *next, failure, error);
    }
    return value;
}

cJSON *lm_json_parse(const char *text, loam_code failure, loam_error *error)
{
    text += length_of_mark(text);
    const char *next = text;
    return check_text(text, &(int32_t){0}, failure, error)
               ? parse_at(text, strlen(text) + 1, &next, true, failure, error)
               : NULL;
}

// Space is what cJSON takes it to be.
static const char *after_space(const char *text)
{
    while (*text && (uint8_t)*text <= ' ') {
        text++;
    }
    return text;
}

bool lm_json_read_list(const char *text, const char *what, int32_t most, json_visitor *visit, void *context,
                       loam_error *error)
{
    text += length_of_mark(text);
    const size_t size = strlen(text) + 1;
    const char *next = after_space(text);
    if (*next != '[') {
        cJSON *value = lm_json_parse(text, LOAM_ERROR_ARGUMENT, error);
        cJSON_Delete(value);
        return value && FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be a list, in square brackets", what);
    }
    int32_t count = 0;
    bool done = check_text(text, &count, LOAM_ERROR_ARGUMENT, error) &&
                (count <= most || FAIL(error, LOAM_ERROR_ARGUMENT, "there are %d %s, and the limit is %d; split them",
                                       count, what, most));
    next = after_space(next + 1);
    for (bool has_more = *next != ']'; done && has_more; next += has_more) {
        cJSON *item = parse_at(text, size, &next, false, LOAM_ERROR_ARGUMENT, error);
        done = item && visit(context, item, error);
        cJSON_Delete(item);
        next = after_space(next);
        has_more = *next == ',';
    }
    const char *end = *next == ']' ? after_space(next + 1) : next;
    if (done && (*next != ']' || *end)) {
        lm_json_explain(text, end, LOAM_ERROR_ARGUMENT, error);
        return false;
    }
    return done;
}

cJSON *lm_json_number(double number)
{
    return isfinite(number) ? cJSON_CreateRaw(lm_format_number(number).text) : cJSON_CreateNull();
}

bool lm_json_add(cJSON *parent, const char *key, cJSON *item)
{
    if (parent && item && (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))) {
        return true;
    }
    cJSON_Delete(item);
    return false;
}

static cJSON *numbers_to_json(const loam_field *field, const void *place)
{
    if (field->count == 1) {
        return lm_json_number(lm_field_number(field, place, 0));
    }
    cJSON *array = cJSON_CreateArray();
    for (int32_t i = 0; i < field->count; i++) {
        if (!lm_json_add(array, NULL, lm_json_number(lm_field_number(field, place, i)))) {
            cJSON_Delete(array);
            return NULL;
        }
    }
    return array;
}

cJSON *lm_field_to_json(const loam_field *field, const void *place)
{
    switch (field->type) {
    case LOAM_FIELD_BOOL:
        return cJSON_CreateBool(*(const bool *)place);
    case LOAM_FIELD_CHOICE:
        return cJSON_CreateString(lm_field_choice(field, place));
    case LOAM_FIELD_TEXT:
        return cJSON_CreateString(place);
    case LOAM_FIELD_STRUCT:
        return lm_fields_to_object(field->members, place);
    default:
        return is_list(field) ? lm_list_to_json(field, place) : numbers_to_json(field, place);
    }
}

cJSON *lm_fields_to_object(const loam_fields *table, const void *values)
{
    const size_t size = lm_fields_size(table, values);
    cJSON *object = cJSON_CreateObject();
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        if (field->offset < size &&
            !lm_json_add(object, field->name, lm_field_to_json(field, (const char *)values + field->offset))) {
            cJSON_Delete(object);
            return NULL;
        }
    }
    return object;
}

static bool numbers_from_json(const loam_field *field, void *place, const cJSON *value, loam_error *error)
{
    double numbers[MOST_FIELD_NUMBERS] = {0};
    const bool listed = cJSON_IsArray(value);
    int32_t count = 0;
    for (const cJSON *item = listed ? value->child : value; item; item = listed ? item->next : NULL, count++) {
        if (!cJSON_IsNumber(item) && !(cJSON_IsNull(item) && field->optional)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be %s%s", field->name,
                        field->count == 1 ? "a number" : "a list of numbers",
                        cJSON_IsString(item) ? ", with no quotes" : "");
        }
        if (count < MOST_FIELD_NUMBERS) {
            numbers[count] = cJSON_IsNull(item) ? (double)NAN : item->valuedouble;
        }
    }
    return lm_field_set_numbers(field, place, numbers, count, error);
}

bool lm_fields_from_member(const loam_fields *table, void *values, const cJSON *member, loam_error *error)
{
    size_t offset = 0;
    const loam_field *field = lm_field_locate(table, values, member->string, &offset, error);
    if (!field) {
        return false;
    }
    void *place = (char *)values + offset;
    switch (field->type) {
    case LOAM_FIELD_BOOL:
        if (!cJSON_IsBool(member)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be true or false", field->name);
        }
        *(bool *)place = cJSON_IsTrue(member);
        return true;
    case LOAM_FIELD_CHOICE:
    case LOAM_FIELD_TEXT:
        if (!cJSON_IsString(member)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be text, in quotes", field->name);
        }
        return lm_field_set_word(field, place, member->valuestring, error);
    case LOAM_FIELD_STRUCT:
        return lm_fields_from_object(field->members, place, member, error) ||
               (lm_error_prefix(error, "%s", field->name), false);
    default:
        return numbers_from_json(field, place, member, error);
    }
}

bool lm_json_check_single(const cJSON *object, const cJSON *member, loam_error *error)
{
    return cJSON_GetObjectItemCaseSensitive(object, member->string) == member ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "%s is given twice", member->string);
}

bool lm_fields_from_object(const loam_fields *table, void *values, const cJSON *object, loam_error *error)
{
    if (!cJSON_IsObject(object)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a JSON object, in braces, is needed here");
    }
    for (const cJSON *member = object->child; member; member = member->next) {
        if (!lm_json_check_single(object, member, error) || !lm_fields_from_member(table, values, member, error)) {
            return false;
        }
    }
    return true;
}

size_t loam_fields_to_json(const loam_fields *table, const void *values, char *json, size_t capacity)
{
    cJSON *object = lm_fields_to_object(table, values);
    char *text = object ? cJSON_PrintUnformatted(object) : NULL;
    const size_t length = (size_t)snprintf(json, capacity, "%s", text ? text : "");
    cJSON_free(text);
    cJSON_Delete(object);
    return length;
}

bool loam_fields_from_json(const loam_fields *table, void *values, const char *json, loam_error *error)
{
    _Alignas(max_align_t) char draft[LARGEST_FIELD_STRUCT];
    const size_t size = lm_fields_size(table, values);
    memcpy(draft, values, size);
    cJSON *object = lm_json_parse(json, LOAM_ERROR_ARGUMENT, error);
    const bool done = object && lm_fields_from_object(table, draft, object, error);
    cJSON_Delete(object);
    if (done) {
        memcpy(values, draft, size);
    }
    return done;
}
