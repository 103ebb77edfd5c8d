// JSON through cJSON: exact numbers, errors with a place, and field tables as objects.
#pragma once

#include <loam/fields.h>

#include <cJSON.h>

/// Parses one whole value, after an optional byte-order mark. The error gives the line, under the code `failure`.
cJSON *lm_json_parse(const char *text, loam_code failure, loam_error *error);

typedef bool json_visitor(void *context, const cJSON *item, loam_error *error);

/// Parses a list one item at a time, so that only one is in memory. `what` names the items in messages.
bool lm_json_read_list(const char *text, const char *what, int32_t most, json_visitor *visit, void *context,
                       loam_error *error);

/// Says where and why `text` did not parse, from where cJSON stopped.
void lm_json_explain(const char *text, const char *end, loam_code failure, loam_error *error);

/// Fails for a member whose key has come before in its object.
bool lm_json_check_single(const cJSON *object, const cJSON *member, loam_error *error);

/// A number that reads back to the same bits, which cJSON's own printing does not promise. NaN becomes null.
cJSON *lm_json_number(double number);

/// Adds `item` to an object, or with no key to an array. Either may be NULL, from an allocation that failed.
/// On failure the item is freed.
bool lm_json_add(cJSON *parent, const char *key, cJSON *item);

/// The value of the field at `place`, or NULL when memory runs out.
cJSON *lm_field_to_json(const loam_field *field, const void *place);

/// NULL where `object` is NULL, is no object, or has no such member.
static inline const cJSON *json_member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/// A whole number from 1 to `last`, or else 0.
static inline uint32_t json_id(const cJSON *value, uint32_t last)
{
    const double id = cJSON_GetNumberValue(value);
    return id >= 1 && id <= last && id == (uint32_t)id ? (uint32_t)id : 0;
}

/// A new object, or NULL when memory runs out.
cJSON *lm_fields_to_object(const loam_fields *table, const void *values);

/// Sets the fields that `object` names. A failure may leave some of them set.
bool lm_fields_from_object(const loam_fields *table, void *values, const cJSON *object, loam_error *error);

/// Sets the one field that a member of an object names.
bool lm_fields_from_member(const loam_fields *table, void *values, const cJSON *member, loam_error *error);
