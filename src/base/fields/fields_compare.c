// Comparing, hashing and merging the structs that field tables describe.
#include "base/fields/fields.h"
#include "base/hash.h"
#include "base/maths/maths.h"

#include <assert.h>
#include <stdio.h>

static const void *place_of(const loam_field *field, const void *values)
{
    return (const char *)values + field->offset;
}

// A number in a form that can be compared and hashed: all NaNs become one value, and -0 becomes 0.
static double canonical_number(const loam_field *field, const void *place, int32_t index)
{
    const double number = lm_field_number(field, place, index);
    return isnan(number) ? (double)INFINITY : number + 0.0;
}

static bool field_equal(const loam_field *field, const void *first, const void *second)
{
    if (field->type == LOAM_FIELD_STRUCT) {
        return lm_fields_equal(field->members, first, second);
    }
    if (field->type == LOAM_FIELD_TEXT) {
        return strcmp(first, second) == 0;
    }
    for (int32_t i = 0; i < field->count; i++) {
        if (canonical_number(field, first, i) != canonical_number(field, second, i)) {
            return false;
        }
    }
    return true;
}

bool lm_fields_equal(const loam_fields *table, const void *first, const void *second)
{
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        if (!field_equal(field, place_of(field, first), place_of(field, second))) {
            return false;
        }
    }
    return true;
}

static uint64_t field_hash(const loam_field *field, const void *place)
{
    if (field->type == LOAM_FIELD_STRUCT) {
        return lm_fields_hash(field->members, place);
    }
    if (field->type == LOAM_FIELD_TEXT) {
        return lm_hash(place, strlen(place), 0);
    }
    uint64_t hash = 0;
    for (int32_t i = 0; i < field->count; i++) {
        const double number = canonical_number(field, place, i);
        hash = lm_hash(&number, sizeof number, hash);
    }
    return hash;
}

// A field at its original default adds nothing, so that a table can gain fields, or change its defaults, and keep its
// hashes.
uint64_t lm_fields_hash(const loam_fields *table, const void *values)
{
    _Alignas(max_align_t) char defaults[LARGEST_FIELD_STRUCT];
    assert(table->struct_size <= sizeof defaults);
    lm_fields_reset_original(table, defaults);
    uint64_t hash = 1;
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        if (!field_equal(field, place_of(field, values), place_of(field, defaults))) {
            hash += lm_hash(field->name, strlen(field->name), field_hash(field, place_of(field, values)));
        }
    }
    return hash;
}

static size_t field_size(const loam_field *field)
{
    switch (field->type) {
    case LOAM_FIELD_BOOL:
    case LOAM_FIELD_TEXT:
        return (size_t)field->count;
    case LOAM_FIELD_NUMBER:
        return (size_t)field->count * sizeof(double);
    default:
        return (size_t)field->count * sizeof(int32_t);
    }
}

void lm_fields_merge(const loam_fields *table, void *values, const void *from, const void *to)
{
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        void *place = (char *)values + field->offset;
        if (field->type == LOAM_FIELD_STRUCT) {
            lm_fields_merge(field->members, place, place_of(field, from), place_of(field, to));
        } else if (!field_equal(field, place_of(field, from), place_of(field, to))) {
            memcpy(place, place_of(field, to), field_size(field));
        }
    }
}

bool lm_field_equal(const loam_field *field, size_t offset, const void *first, const void *second)
{
    return field_equal(field, (const char *)first + offset, (const char *)second + offset);
}

void lm_field_copy(const loam_field *field, size_t offset, void *to, const void *from)
{
    memcpy((char *)to + offset, (const char *)from + offset, field_size(field));
}

typedef struct comparison {
    const void *from, *to;
    field_visitor *visit;
    void *context;
} comparison;

static bool visit_changes(const comparison *work, const loam_fields *table, const char *prefix, size_t start)
{
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        const size_t offset = start + field->offset;
        if (lm_field_equal(field, offset, work->from, work->to)) {
            continue;
        }
        char key[FIELD_KEY_SIZE];
        snprintf(key, sizeof key, "%s%s%s", prefix, prefix[0] ? "." : "", field->name);
        if (field->type == LOAM_FIELD_STRUCT ? !visit_changes(work, field->members, key, offset)
                                             : !work->visit(work->context, field, key, offset)) {
            return false;
        }
    }
    return true;
}

bool lm_fields_visit_changes(const loam_fields *table, const void *from, const void *to, field_visitor *visit,
                             void *context)
{
    return visit_changes(&(comparison){from, to, visit, context}, table, "", 0);
}
