#include "base/fields/fields_json.h"

#include "base/error.h"
#include "base/fields/field_lists.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"

#include <stdio.h>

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

bool lm_fields_check_versions(const loam_fields *table, const cJSON *saved, loam_error *error)
{
    for (const loam_field *field = table->fields; saved && field < table->fields + table->count; field++) {
        if (field->type == LOAM_FIELD_STRUCT &&
            !lm_fields_check_versions(field->members, json_member(saved, field->name), error)) {
            lm_error_prefix(error, "%s", field->name);
            return false;
        }
        const double version = field->is_version ? cJSON_GetNumberValue(json_member(saved, field->name)) : NAN;
        if (version > field->max) {
            return FAIL(error, LOAM_ERROR_UNSUPPORTED,
                        "a terrain was made with version %g, and this Loam has up to %g; use a newer Loam", version,
                        field->max);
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
    // The members are set in a copy, so that a failure changes nothing.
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
