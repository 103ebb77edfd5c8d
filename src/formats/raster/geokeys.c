#include "formats/raster/geokeys.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/text/text.h"

#include <stdio.h>

double lm_geokey(const geokeys *keys, uint16_t id)
{
    for (int32_t i = 0; i < keys->count; i++) {
        if (keys->keys[i].id == id) {
            return keys->keys[i].value;
        }
    }
    return 0;
}

bool lm_geokeys_to_text(const geokeys *keys, loam_georeference *place)
{
    size_t length = 0;
    place->keys[0] = '\0';
    for (const geokey *key = keys->keys; key < keys->keys + keys->count; key++) {
        const number_text value = lm_format_number(key->value);
        length += (size_t)snprintf(place->keys + length, sizeof place->keys - length, "%s%d=%s%s", length ? " " : "",
                                   key->id, value.text, key->is_real && !strpbrk(value.text, ".e") ? ".0" : "");
        if (length >= sizeof place->keys) {
            place->keys[0] = '\0';
            return false;
        }
    }
    return true;
}

static bool fits_a_short(double value)
{
    return value >= 0 && value <= UINT16_MAX && value == floor(value);
}

static bool parse_key(const char **cursor, geokey *key)
{
    double id = 0;
    if (!lm_parse_number(cursor, &id) || !fits_a_short(id) || **cursor != '=') {
        return false;
    }
    const char *start = ++*cursor;
    if (!lm_parse_number(cursor, &key->value)) {
        return false;
    }
    key->id = (uint16_t)id;
    key->is_real = start + strspn(start, "0123456789") != *cursor;
    return key->is_real || fits_a_short(key->value);
}

bool lm_geokeys_from_text(geokeys *keys, const loam_georeference *place, loam_error *error)
{
    keys->count = 0;
    for (const char *cursor = place->keys; *(cursor += strspn(cursor, " ")); keys->count++) {
        if (keys->count == MOST_KEYS || !parse_key(&cursor, &keys->keys[keys->count])) {
            return FAIL(error, LOAM_ERROR_ARGUMENT,
                        "georeference.keys must read like \"1024=1 3072=32611\", not \"%s\"", place->keys);
        }
    }
    return true;
}
