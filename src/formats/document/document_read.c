// Imports a terrain document. All of it is checked before the world is touched. Its heights are read straight into
// floats, since a tree of JSON values would take twenty times the memory.
#include "formats/document/document.h"

#include <loam/biomes.h>
#include <loam/heightfield.h>
#include <loam/world.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"
#include "base/text/json.h"
#include "base/text/text.h"

#define SPACE " \t\r\n"
#define LARGEST_DOCUMENT 0x1p29

typedef struct document {
    const loam_allocator *allocator;
    char *text;
    float *heights;
    size_t height_count, height_capacity;
    cJSON *json;
    double size, resolution;
    loam_banding banding;
    bool wrap;
    loam_biome_region *regions;
    int32_t region_count;
} document;

// The start of the value of the outermost object's "heights", or NULL.
static char *find_heights(char *text)
{
    int32_t depth = 0;
    for (char *c = text; *c; c++) {
        depth += (*c == '{' || *c == '[') - (*c == '}' || *c == ']');
        if (*c != '"') {
            continue;
        }
        const char *key = c;
        for (c++; *c != '"'; c += c[0] == '\\' && c[1] ? 2 : 1) {
            if (*c == '\0') {
                return NULL;
            }
        }
        char *after = c + 1 + strspn(c + 1, SPACE);
        if (depth == 1 && *after == ':' && strncmp(key, "\"heights\"", strlen("\"heights\"")) == 0) {
            return after + 1 + strspn(after + 1, SPACE);
        }
    }
    return NULL;
}

static bool add_height(document *file, const char **cursor, loam_error *error)
{
    if (file->height_count == (size_t)(MOST_RESOLUTION + 1) * (MOST_RESOLUTION + 1)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "it has more than %zu heights, which is the limit", file->height_count);
    }
    double height = 0;
    if (!lm_parse_number(cursor, &height) || !(fabs(height) <= LOAM_MAX_HEIGHT)) {
        return **cursor ? FAIL(error, LOAM_ERROR_DAMAGED, "heights[%zu] must be a number within %.0f of 0",
                               file->height_count, LOAM_MAX_HEIGHT)
                        : FAIL(error, LOAM_ERROR_DAMAGED, "the file is cut short, in its heights");
    }
    float *heights = lm_reserve(file->allocator, file->heights, &file->height_capacity, file->height_count + 1,
                                sizeof *heights, error);
    if (heights) {
        file->heights = heights;
        heights[file->height_count++] = (float)height;
    }
    return heights != NULL;
}

// Parses the heights, and blanks them out of the text so that cJSON sees an empty array. The line breaks stay, so that
// later messages give the right line.
static bool take_heights(document *file, loam_error *error)
{
    char *start = find_heights(file->text);
    if (!start || *start != '[') {
        return true;
    }
    const char *cursor = start + 1 + strspn(start + 1, SPACE);
    for (bool more = *cursor != ']'; more;) {
        if (!add_height(file, &cursor, error)) {
            return false;
        }
        cursor += strspn(cursor, SPACE);
        more = *cursor != ']';
        if (more && *cursor != ',') {
            return FAIL(error, LOAM_ERROR_DAMAGED, "the file is cut short or damaged after heights[%zu]",
                        file->height_count - 1);
        }
        cursor += more ? 1 + strspn(cursor + 1, SPACE) : 0;
    }
    for (char *c = start + 1; c < cursor; c++) {
        *c = *c == '\n' ? '\n' : ' ';
    }
    return true;
}

static bool read_number(const cJSON *object, const char *key, bool optional, double *value, loam_error *error)
{
    const cJSON *member = json_member(object, key);
    if (optional && (!member || cJSON_IsNull(member))) {
        return true;
    }
    *value = cJSON_GetNumberValue(member);
    return isfinite(*value) ||
           FAIL(error, LOAM_ERROR_DAMAGED, "%s %s", key, member ? "must be a number" : "is missing");
}

static bool read_region(const cJSON *object, loam_biome_region *region, loam_error *error)
{
    const char *biome = cJSON_GetStringValue(json_member(object, "biome"));
    if (!biome || !biome[0]) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "biome must be a name, in quotes");
    }
    *region = loam_biome_region_of("", 0, 0, 1);
    if (!loam_fields_set(loam_biome_region_fields(), region, "biome", biome, error) ||
        !read_number(object, "x", false, &region->centre.x, error) ||
        !read_number(object, "z", false, &region->centre.z, error) ||
        !read_number(object, "radius", false, &region->radius, error) ||
        !read_number(object, "feather", true, &region->feather, error) ||
        !read_number(object, "density", true, &region->density, error)) {
        return false;
    }
    return loam_fields_check(loam_biome_region_fields(), region, error);
}

static bool read_regions(document *file, loam_error *error)
{
    const cJSON *list = json_member(file->json, "regions");
    if (list && !cJSON_IsArray(list)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "regions must be a list, in square brackets");
    }
    file->regions = lm_allocate(file->allocator, (size_t)cJSON_GetArraySize(list), sizeof *file->regions, error);
    for (const cJSON *item = list ? list->child : NULL; file->regions && item; item = item->next) {
        loam_error wrong;
        if (!read_region(item, &file->regions[file->region_count], &wrong)) {
            return FAIL(error, LOAM_ERROR_DAMAGED, "regions[%d]: %s", file->region_count, wrong.message);
        }
        file->region_count++;
    }
    return file->regions != NULL;
}

static bool read_members(document *file, loam_error *error)
{
    const cJSON *json = file->json;
    double version = 0;
    if (!cJSON_IsObject(json) || !read_number(json, "version", false, &version, NULL)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "it is no terrain document, which is an object with a version number");
    }
    if (version != DOCUMENT_VERSION) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "its version is %s, and Loam reads only %d",
                    lm_format_number(version).text, DOCUMENT_VERSION);
    }
    if (!read_number(json, "size", false, &file->size, error) ||
        !read_number(json, "resolution", false, &file->resolution, error) ||
        !read_number(json, "amplitude", false, &file->banding.amplitude, error) ||
        !read_number(json, "baseY", false, &file->banding.base, error) ||
        !read_number(json, "seed", false, &file->banding.seed, error)) {
        return false;
    }
    const double cells = file->resolution;
    if (!(file->size > 0)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "size must be more than 0");
    }
    if (cells < LEAST_RESOLUTION || cells > MOST_RESOLUTION || cells != floor(cells)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "resolution must be a whole number from %d to %d, not %s",
                    LEAST_RESOLUTION, MOST_RESOLUTION, lm_format_number(cells).text);
    }
    if (!file->heights || (double)file->height_count != (cells + 1) * (cells + 1)) {
        return FAIL(error, LOAM_ERROR_DAMAGED,
                    "heights must be a list of %.0f numbers at a resolution of %.0f, not of %zu",
                    (cells + 1) * (cells + 1), cells, file->height_count);
    }
    const cJSON *wrap = json_member(json, "wrap");
    file->wrap = cJSON_IsTrue(wrap);
    return (!wrap || cJSON_IsBool(wrap) || FAIL(error, LOAM_ERROR_DAMAGED, "wrap must be true or false")) &&
           read_regions(file, error);
}

static bool parse_document(document *file, byte_source *source, loam_error *error)
{
    if ((double)source->size > LARGEST_DOCUMENT) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "it is larger than any terrain document, at over 512 MiB");
    }
    file->text = lm_source_read_text(source, error);
    file->json = file->text && take_heights(file, error) ? lm_json_parse(file->text, LOAM_ERROR_DAMAGED, error) : NULL;
    return file->json && read_members(file, error);
}

// A document that wraps repeats its first row and column at the end. A torus does not store them twice.
static void drop_seam(document *file, const loam_log *log)
{
    const size_t cells = (size_t)file->resolution;
    float *heights = file->heights;
    bool meets = true;
    for (size_t i = 0; i <= cells; i++) {
        meets &= heights[i] == heights[cells * (cells + 1) + i] &&
                 heights[i * (cells + 1)] == heights[i * (cells + 1) + cells];
    }
    if (!meets) {
        lm_log(log, LOAM_LOG_WARNING,
               "the terrain wraps, but its last row and column differ from its first, which were kept");
    }
    for (size_t row = 1; row < cells; row++) {
        memmove(heights + row * cells, heights + row * (cells + 1), cells * sizeof *heights);
    }
}

static loam_terrain create_terrain(loam_world *world, document *file, const loam_import_desc *desc, loam_error *error)
{
    loam_properties properties;
    if (!lm_options_accept(loam_properties_fields(), desc->properties, &properties, "loam_properties_defaults",
                           error)) {
        return (loam_terrain){0};
    }
    properties.banding = file->banding;
    if (file->wrap) {
        drop_seam(file, &loam_world_get_desc(world)->log);
    }
    const int32_t side = (int32_t)file->resolution + !file->wrap;
    loam_heightfield_desc ground = loam_heightfield_defaults();
    ground.samples = (loam_extent){side, side};
    ground.cell = (loam_vec2){file->size / file->resolution, file->size / file->resolution};
    ground.corner = (loam_vec2){-file->size / 2, -file->size / 2};
    ground.wrap = file->wrap;
    ground.heights = file->heights;
    ground.properties = &properties;
    ground.regions = file->regions;
    ground.region_count = file->region_count;
    return loam_heightfield_create(world, &ground, error);
}

loam_terrain lm_document_read(loam_world *world, file_input input, const loam_import_desc *desc, loam_error *error)
{
    loam_terrain terrain = {0};
    if (!isnan(desc->cell.x) || !isnan(desc->size.x) || !isnan(desc->range[0]) || !isnan(desc->corner.x) ||
        desc->flip || desc->wrap) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT,
                     "a terrain document takes no --cell, --size, --range, --corner, --flip or --wrap");
        return terrain;
    }
    document file = {.allocator = &loam_world_get_desc(world)->allocator};
    byte_source source;
    if (lm_source_open(&source, file.allocator, input, error)) {
        terrain = parse_document(&file, &source, error) ? create_terrain(world, &file, desc, error) : terrain;
        if (terrain.id == 0) {
            lm_error_prefix(error, "%s", input.name);
        }
    }
    lm_source_close(&source);
    cJSON_Delete(file.json);
    lm_release(file.allocator, file.text);
    lm_release(file.allocator, file.heights);
    lm_release(file.allocator, file.regions);
    return terrain;
}
