// The two types of field that own memory: lists of points and of floats. A nested struct cannot have them.
#pragma once

#include <loam/fields.h>
#include <loam/hooks.h>

#include <cJSON.h>

static inline bool is_list(const loam_field *field)
{
    return field->type == LOAM_FIELD_POINTS || field->type == LOAM_FIELD_FLOATS;
}

typedef struct list_bytes {
    const void *items;
    size_t size;
} list_bytes;

list_bytes lm_list_bytes(const loam_field *field, const void *place);

bool lm_list_check(const loam_field *field, const void *place, loam_error *error);
cJSON *lm_list_to_json(const loam_field *field, const void *place);

/// Replaces the list at `place`, which must be empty or come from the same allocator.
bool lm_list_from_json(const loam_field *field, void *place, const cJSON *value, const loam_allocator *allocator,
                       loam_error *error);

/// The same from text. Points are "x,z" or "x,y,z", with spaces or semicolons between them. Floats may also have commas
/// between them.
bool lm_list_from_text(const loam_field *field, void *place, const char *text, const loam_allocator *allocator,
                       loam_error *error);

/// Replaces each of a struct's lists, which have been checked, by a copy that the struct owns. After a failure the
/// lists that were not copied are empty, so lm_lists_release is still right.
bool lm_lists_adopt(const loam_fields *table, void *values, const loam_allocator *allocator, loam_error *error);
void lm_lists_release(const loam_fields *table, void *values, const loam_allocator *allocator);
