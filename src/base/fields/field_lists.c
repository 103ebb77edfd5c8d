#include "base/fields/field_lists.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/text/json.h"
#include "base/text/text.h"

#include <assert.h>

/// The layout that loam_points and loam_floats share.
typedef struct any_list {
    const void *items;
    int32_t count;
} any_list;

static any_list list_at(const void *place)
{
    any_list list;
    memcpy(&list, place, sizeof list);
    return list;
}

static void put_list(void *place, any_list list)
{
    memcpy(place, &list, sizeof list);
}

static size_t item_size(const loam_field *field)
{
    return field->type == LOAM_FIELD_POINTS ? sizeof(loam_vec3) : sizeof(float);
}

list_bytes lm_list_bytes(const loam_field *field, const void *place)
{
    assert(is_list(field));
    const any_list list = list_at(place);
    return (list_bytes){list.items, (size_t)list.count * item_size(field)};
}

static bool in_range(const loam_field *field, double number)
{
    return number >= field->min && number <= field->max;
}

static bool item_is_in_range(const loam_field *field, const void *items, int32_t index)
{
    if (field->type == LOAM_FIELD_FLOATS) {
        return in_range(field, ((const float *)items)[index]);
    }
    const loam_vec3 point = ((const loam_vec3 *)items)[index];
    return in_range(field, point.x) && in_range(field, point.z) && (isnan(point.y) || in_range(field, point.y));
}

bool lm_list_check(const loam_field *field, const void *place, loam_error *error)
{
    const any_list list = list_at(place);
    if (list.count < 0 || list.count > field->count || (list.count > 0 && !list.items)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be a list of at most %d items", field->name, field->count);
    }
    for (int32_t i = 0; i < list.count; i++) {
        if (!item_is_in_range(field, list.items, i)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "item %d of %s is NaN, or is not from %s to %s", i + 1, field->name,
                        lm_format_number(field->min).text, lm_format_number(field->max).text);
        }
    }
    return true;
}

static cJSON *point_to_json(loam_vec3 point)
{
    cJSON *array = cJSON_CreateArray();
    if (lm_json_add(array, NULL, lm_json_number(point.x)) &&
        (isnan(point.y) || lm_json_add(array, NULL, lm_json_number(point.y))) &&
        lm_json_add(array, NULL, lm_json_number(point.z))) {
        return array;
    }
    cJSON_Delete(array);
    return NULL;
}

cJSON *lm_list_to_json(const loam_field *field, const void *place)
{
    const any_list list = list_at(place);
    cJSON *array = cJSON_CreateArray();
    for (int32_t i = 0; i < list.count; i++) {
        cJSON *item = field->type == LOAM_FIELD_POINTS ? point_to_json(((const loam_vec3 *)list.items)[i])
                                                       : lm_json_number(((const float *)list.items)[i]);
        if (!lm_json_add(array, NULL, item)) {
            cJSON_Delete(array);
            return NULL;
        }
    }
    return array;
}

static bool store_item(const loam_field *field, void *items, int32_t index, const double *numbers, int32_t count)
{
    if (field->type == LOAM_FIELD_FLOATS && count == 1) {
        ((float *)items)[index] = in_range(field, numbers[0]) ? (float)numbers[0] : NAN;
        return true;
    }
    if (field->type == LOAM_FIELD_POINTS && (count == 2 || count == 3)) {
        ((loam_vec3 *)items)[index] = (loam_vec3){numbers[0], count == 3 ? numbers[1] : NAN, numbers[count - 1]};
        return true;
    }
    return false;
}

static const char *form_of_item(const loam_field *field)
{
    return field->type == LOAM_FIELD_POINTS ? "the numbers x,z or x,y,z" : "a number";
}

// Checks the `count` items that were parsed, and makes them the field's list, or else frees them. If `is_whole` is
// false, parsing stopped at a malformed item, which is reported.
static bool finish_list(const loam_field *field, void *place, void *items, int32_t count, bool is_whole,
                        const loam_allocator *allocator, loam_error *error)
{
    const any_list list = {items, count};
    const bool done = is_whole ? lm_list_check(field, &list, error)
                               : FAIL(error, LOAM_ERROR_ARGUMENT, "item %d of %s must be %s", count + 1, field->name,
                                      form_of_item(field));
    lm_release(allocator, done ? (void *)list_at(place).items : items);
    if (done) {
        put_list(place, list);
    }
    return done;
}

static int32_t numbers_of(const cJSON *item, double *numbers)
{
    if (cJSON_IsNumber(item)) {
        numbers[0] = item->valuedouble;
        return 1;
    }
    int32_t count = 0;
    for (const cJSON *part = cJSON_IsArray(item) ? item->child : NULL; part; part = part->next) {
        if (count == 3 || !(cJSON_IsNumber(part) || cJSON_IsNull(part))) {
            return 0;
        }
        numbers[count++] = cJSON_GetNumberValue(part);
    }
    return count;
}

bool lm_list_from_json(const loam_field *field, void *place, const cJSON *value, const loam_allocator *allocator,
                       loam_error *error)
{
    if (!cJSON_IsArray(value)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must be a list, in square brackets", field->name);
    }
    void *items = lm_allocate(allocator, (size_t)cJSON_GetArraySize(value), item_size(field), error);
    int32_t count = 0;
    const cJSON *item = value->child;
    for (double numbers[3] = {0}; items && item && store_item(field, items, count, numbers, numbers_of(item, numbers));
         item = item->next) {
        count++;
    }
    return items && finish_list(field, place, items, count, !item, allocator, error);
}

static const char *skip_separators(const char *text)
{
    text = lm_skip_space(text);
    while (*text == ';' || *text == ',') {
        text = lm_skip_space(text + 1);
    }
    return text;
}

static int32_t parse_item(const loam_field *field, const char **cursor, double *numbers)
{
    for (int32_t count = 1; count <= 3 && lm_parse_number(cursor, &numbers[count - 1]); count++) {
        if (**cursor != ',' || field->type == LOAM_FIELD_FLOATS) {
            return **cursor == '\0' || skip_separators(*cursor) > *cursor ? count : 0;
        }
        *cursor += 1 + strspn(*cursor + 1, " \t");
    }
    return 0;
}

bool lm_list_from_text(const loam_field *field, void *place, const char *text, const loam_allocator *allocator,
                       loam_error *error)
{
    // Each item but the last takes at least a digit and a separator.
    void *items = lm_allocate(allocator, strlen(text) / 2 + 1, item_size(field), error);
    int32_t count = 0;
    for (; items && *(text = skip_separators(text)); count++) {
        const char *start = text;
        double numbers[3] = {0};
        if (!store_item(field, items, count, numbers, parse_item(field, &text, numbers))) {
            lm_release(allocator, items);
            return FAIL(error, LOAM_ERROR_ARGUMENT, "item %d of %s must be %s, not '%.*s'; write them as in %s",
                        count + 1, field->name, form_of_item(field), (int)MIN(strcspn(start, " \t\r\n;"), 40), start,
                        field->type == LOAM_FIELD_POINTS ? "'0,0 12.5,-3 20,8,5'" : "'0 1.5 2'");
        }
    }
    return items && finish_list(field, place, items, count, true, allocator, error);
}

bool lm_lists_adopt(const loam_fields *table, void *values, const loam_allocator *allocator, loam_error *error)
{
    bool done = true;
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        if (!is_list(field)) {
            continue;
        }
        void *place = (char *)values + field->offset;
        const any_list list = list_at(place);
        void *copy = done && list.count ? lm_allocate(allocator, (size_t)list.count, item_size(field), error) : NULL;
        done = done && (copy || list.count == 0);
        if (copy) {
            memcpy(copy, list.items, (size_t)list.count * item_size(field));
        }
        put_list(place, (any_list){copy, copy ? list.count : 0});
    }
    return done;
}

void lm_lists_release(const loam_fields *table, void *values, const loam_allocator *allocator)
{
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        if (is_list(field)) {
            lm_release(allocator, (void *)list_at((char *)values + field->offset).items);
        }
    }
}
