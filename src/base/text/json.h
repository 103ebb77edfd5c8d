// Reads and writes JSON through cJSON, adding numbers that survive a round trip and errors that give the line.
#pragma once

#include <loam/base.h>

#include <cJSON.h>

/// Parses one whole value, after an optional byte-order mark. A syntax error gets the code `failure`.
cJSON *lm_json_parse(const char *text, loam_code failure, loam_error *error);

typedef bool json_visitor(void *context, const cJSON *item, loam_error *error);

/// Parses a list of at most `most` items one at a time, so that only one item's tree is in memory. `what` names the
/// items in messages.
bool lm_json_read_list(const char *text, const char *what, int32_t most, json_visitor *visit, void *context,
                       loam_error *error);

/// Sets an error that says where and why `text` did not parse. `end` is where cJSON stopped.
void lm_json_explain(const char *text, const char *end, loam_code failure, loam_error *error);

/// Refuses a duplicate key: fails if an earlier member of `object` has the key of `member`.
bool lm_json_check_single(const cJSON *object, const cJSON *member, loam_error *error);

/// A number that reads back to the same bits, which cJSON's own printing does not promise. NaN becomes null.
cJSON *lm_json_number(double number);

/// Adds `item` to an object, or with no key to an array. The parent or the item may be NULL, from an allocation that
/// failed. On failure the item is freed.
bool lm_json_add(cJSON *parent, const char *key, cJSON *item);

/// The member with this key. NULL if `object` is NULL, is not an object, or has no such member.
static inline const cJSON *json_member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/// The value as an id, if it is a whole number from 1 to `last`; otherwise 0.
static inline uint32_t json_id(const cJSON *value, uint32_t last)
{
    const double id = cJSON_GetNumberValue(value);
    return id >= 1 && id <= last && id == (uint32_t)id ? (uint32_t)id : 0;
}
