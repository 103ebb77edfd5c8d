#include "store/manifest.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text/json.h"
#include "base/text/json_size.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "store/folder_write.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MARK "loam-world"
#define OPENING "{\"type\":\"" MARK "\""

cJSON *lm_hash_to_json(uint64_t hash)
{
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    return cJSON_CreateString(digits);
}

bool lm_hash_from_json(const cJSON *value, uint64_t *hash)
{
    const char *digits = cJSON_GetStringValue(value);
    if (!digits || strlen(digits) != 16 || strspn(digits, "0123456789abcdef") != 16) {
        return false;
    }
    *hash = strtoull(digits, NULL, 16);
    return true;
}

cJSON *lm_manifest_create(void)
{
    cJSON *manifest = cJSON_CreateObject();
    if (lm_json_add(manifest, "type", cJSON_CreateString(MARK)) &&
        lm_json_add(manifest, "format", lm_json_number(LOAM_FORMAT_VERSION))) {
        return manifest;
    }
    cJSON_Delete(manifest);
    return NULL;
}

// cJSON_Minify would lose its place after a string that ends in a backslash.
static void drop_white_space(char *text)
{
    char *kept = text;
    bool in_string = false;
    for (bool escaped = false; *text; text++) {
        const char c = *text;
        if (in_string || !strchr(" \t\r\n", c)) {
            *kept++ = c;
        }
        in_string ^= c == '"' && !escaped;
        escaped = in_string && c == '\\' && !escaped;
    }
    *kept = '\0';
}

// Hashes the text with the checksum's own digits zeroed. White space between tokens is left out, so that converted line
// ends do not count as damage. It overwrites `text`.
static uint64_t checksum_of(char *text)
{
    text += length_of_mark(text);
    drop_white_space(text);
    char *member = strstr(text, ",\"checksum\":\"");
    const size_t length = strlen(text);
    const size_t digits = member ? (size_t)(member - text) + strlen(",\"checksum\":\"") : length;
    if (digits + 16 <= length) {
        memset(text + digits, '0', 16);
    }
    return lm_hash(text, length, 0);
}

static char *print_with_checksum(cJSON *manifest, uint64_t *checksum)
{
    char *blank = lm_json_add(manifest, "checksum", lm_hash_to_json(0)) ? cJSON_PrintUnformatted(manifest) : NULL;
    if (!blank) {
        return NULL;
    }
    *checksum = checksum_of(blank);
    cJSON_free(blank);
    cJSON_DeleteItemFromObjectCaseSensitive(manifest, "checksum");
    return lm_json_add(manifest, "checksum", lm_hash_to_json(*checksum)) ? cJSON_Print(manifest) : NULL;
}

// A world that could not be opened again must not take the place of one that can.
static bool check_readable(const char *text, loam_error *error)
{
    const size_t length = strlen(text);
    return (length <= LARGEST_WHOLE_FILE && lm_json_check_size(text, length, LOAM_ERROR_UNSUPPORTED, NULL)) ||
           FAIL(error, LOAM_ERROR_UNSUPPORTED,
                "world.json would be too large to open; the world needs fewer terrains or biome regions");
}

bool lm_manifest_write(folder *place, cJSON *manifest, uint64_t *identity, loam_error *error)
{
    uint64_t checksum = 0;
    char *text = print_with_checksum(manifest, &checksum);
    if (!text) {
        return FAIL(error, LOAM_ERROR_MEMORY, "out of memory while writing world.json");
    }
    bool replaced = false;
    const bool done = check_readable(text, error) && lm_folder_commit(place, text, &replaced, error);
    cJSON_free(text);
    if (replaced) {
        *identity = checksum;
    }
    return done;
}

static bool has_mark(const cJSON *manifest)
{
    const char *type = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(manifest, "type"));
    return type && strcmp(type, MARK) == 0;
}

static bool verify(const cJSON *manifest, const char *path, uint64_t checksum, loam_error *error)
{
    const double format = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(manifest, "format"));
    if (!has_mark(manifest) || !(format >= 1)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "%s is damaged, or is not a Loam world's: it has no type and format",
                    path);
    }
    if (format > LOAM_FORMAT_VERSION) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED,
                    "%s is of format %.0f, and this Loam reads up to format %d; use a newer Loam", path, format,
                    LOAM_FORMAT_VERSION);
    }
    const cJSON *stated = cJSON_GetObjectItemCaseSensitive(manifest, "checksum");
    uint64_t expected = 0;
    if (!cJSON_IsNull(stated) && (!lm_hash_from_json(stated, &expected) || expected != checksum)) {
        return FAIL(error, LOAM_ERROR_DAMAGED,
                    "%s is damaged: it fails its checksum; if you edited it yourself, set \"checksum\" to null", path);
    }
    return true;
}

bool lm_manifest_is_marked(const folder *place, loam_error *error)
{
    size_t size = 0;
    char *text = lm_folder_read_whole(place, lm_manifest_path(place).text, &size, error);
    if (!text) {
        return false;
    }
    // Loam writes the type first, so it can be recognised even if the rest does not parse.
    drop_white_space(text);
    bool is_marked = strncmp(text, OPENING, strlen(OPENING)) == 0;
    cJSON *manifest = is_marked ? NULL : lm_json_parse(text, LOAM_ERROR_DAMAGED, error);
    is_marked = is_marked || has_mark(manifest);
    cJSON_Delete(manifest);
    lm_release(&place->host->allocator, text);
    return is_marked;
}

static void explain_absence(const folder *place, loam_error *error)
{
    if (error && error->code == LOAM_ERROR_MISSING) {
        lm_error_set(error, LOAM_ERROR_MISSING, "there is no world at %s: %s does not exist", place->path,
                     lm_manifest_path(place).text);
    } else if (error && error->code == LOAM_ERROR_FILE) {
        lm_error_prefix(error, "%s does not open as a world folder", place->path);
    }
}

cJSON *lm_manifest_read(const folder *place, uint64_t *identity, loam_error *error)
{
    const folder_path path = lm_manifest_path(place);
    size_t size = 0;
    char *text = lm_folder_read_replaceable(place, path.text, &size, error);
    if (!text) {
        explain_absence(place, error);
        return NULL;
    }
    text = lm_text_from_bytes(&place->host->allocator, text, size, error);
    cJSON *manifest = text ? lm_json_parse(text, LOAM_ERROR_DAMAGED, error) : NULL;
    if (manifest) {
        *identity = checksum_of(text);
    } else if (error) {
        lm_error_prefix(error, "%s%s", path.text, error->code == LOAM_ERROR_DAMAGED ? " is damaged" : "");
    }
    lm_release(&place->host->allocator, text);
    if (manifest && !verify(manifest, path.text, *identity, error)) {
        cJSON_Delete(manifest);
        return NULL;
    }
    return manifest;
}
