// The two types of field that own memory: lists of points and of floats. They stand only at a table's top level.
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

/// These replace the list at `place`, which must be empty or come from the same allocator.
bool lm_list_from_json(const loam_field *field, void *place, const cJSON *value, const loam_allocator *allocator,
                       loam_error *error);
/// Points are "x,z" or "x,y,z", with spaces or semicolons between them. Floats may also have commas between them.
bool lm_list_from_text(const loam_field *field, void *place, const char *text, const loam_allocator *allocator,
                       loam_error *error);

/// Gives a struct its own copy of each checked list. After a failure it owns some, and the others are empty.
bool lm_lists_adopt(const loam_fields *table, void *values, const loam_allocator *allocator, loam_error *error);
void lm_lists_release(const loam_fields *table, void *values, const loam_allocator *allocator);
