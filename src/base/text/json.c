#include "base/text/json.h"

#include "base/error.h"
#include "base/text/json_size.h"
#include "base/text/text.h"
#include "base/text/unicode.h"

#include <errno.h>
#include <math.h>

// Whether any string holds \u0000. cJSON would silently cut the string short there.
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

// Parses the value at `*next`, and moves past it. `size` is that of the whole text, with its closing zero.
static cJSON *parse_at(const char *text, size_t size, const char **next, bool is_last, loam_code failure,
                       loam_error *error)
{
    errno = 0;
    cJSON *value = cJSON_ParseWithLengthOpts(*next, size - (size_t)(*next - text), next, is_last);
    // cJSON returns NULL both for a syntax error and for lack of memory. Only malloc's errno tells them apart.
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

// Skips white space as cJSON does, which includes all control characters.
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

bool lm_json_check_single(const cJSON *object, const cJSON *member, loam_error *error)
{
    return cJSON_GetObjectItemCaseSensitive(object, member->string) == member ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "%s is given twice", member->string);
}
