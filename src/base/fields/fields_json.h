// Converts the structs that field tables describe to and from JSON objects.
#pragma once

#include <loam/fields.h>

#include "base/text/json.h"

/// The JSON value of the field that lies at address `place`, or NULL when memory runs out.
cJSON *lm_field_to_json(const loam_field *field, const void *place);

/// A new object with a member for each field, or NULL when memory runs out.
cJSON *lm_fields_to_object(const loam_fields *table, const void *values);

/// Sets the fields that `object` names. A failure may leave some of them set.
bool lm_fields_from_object(const loam_fields *table, void *values, const cJSON *object, loam_error *error);

/// Sets the field that one member of an object names.
bool lm_fields_from_member(const loam_fields *table, void *values, const cJSON *member, loam_error *error);

/// Fails with LOAM_ERROR_UNSUPPORTED if saved settings name a version that this Loam does not have. Call it before
/// reading them, since a newer version may come with keys that would be taken for damage.
bool lm_fields_check_versions(const loam_fields *table, const cJSON *saved, loam_error *error);
