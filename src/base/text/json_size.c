#include "base/text/json_size.h"

#include "base/error.h"

enum {
    MOST_VALUES = 5000000,
    DEEPEST_NESTING = 1000 ///< The same as cJSON's own limit.
};

bool lm_json_count_items(const char *text, size_t length, int32_t *items, loam_code failure, loam_error *error)
{
    *items = 1;
    int32_t values = 0, depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < length; i++) {
        const char c = text[i];
        if (in_string || c == '"') {
            i += c == '\\';
            in_string ^= c == '"';
            continue;
        }
        const bool opens = c == '[' || c == '{';
        depth += opens - (depth > 0 && (c == ']' || c == '}'));
        values += opens || c == ',';
        *items += depth == 1 && c == ',';
        if (depth > DEEPEST_NESTING) {
            return FAIL(error, failure, "the JSON is nested more than %d deep, which is the limit", DEEPEST_NESTING);
        }
        if (values > MOST_VALUES) {
            return FAIL(error, failure, "the JSON has more than %d values, which is the limit", MOST_VALUES);
        }
    }
    return true;
}

bool lm_json_check_size(const char *text, size_t length, loam_code failure, loam_error *error)
{
    return lm_json_count_items(text, length, &(int32_t){0}, failure, error);
}
