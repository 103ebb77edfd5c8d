#include "formats/raster/tiff/geotiff.h"

#include "formats/raster/geokeys.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/text/text.h"

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEYS = 34735,
    TAG_KEY_REALS = 34736,
    TAG_KEY_CAPTIONS = 34737,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NODATA = 42113
};

// Codes of the EPSG register.
enum {
    UNIT_METRE = 9001,
    UNIT_FOOT = 9002,
    UNIT_US_FOOT = 9003,
    UNIT_RADIAN = 9101,
    UNIT_ARC_MINUTE = 9103,
    UNIT_ARC_SECOND = 9104,
    UNIT_GRAD = 9105,
    SYSTEM_WEB_MERCATOR = 3857,
    SYSTEM_NGVD_29_US_FEET = 5702,
    SYSTEM_NAVD_88_US_FEET = 6360,
    SYSTEM_NAVD_88_FEET = 8228
};

// The values of a tag, or NULL. libtiff's calling convention depends on whether the host program has registered
// the tag, as GDAL does.
static const void *get_values(TIFF *tiff, uint32_t tag, TIFFDataType type, uint32_t *count)
{
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    const void *values = NULL;
    *count = 0;
    if (!field || TIFFFieldDataType(field) != type) {
        return NULL;
    }
    if (TIFFFieldSetGetCountSize(field) == 4) {
        TIFFGetField(tiff, tag, count, &values);
    } else if (TIFFFieldSetGetCountSize(field) == 2) {
        uint16_t short_count = 0;
        TIFFGetField(tiff, tag, &short_count, &values);
        *count = short_count;
    } else if (type == TIFF_ASCII && TIFFGetField(tiff, tag, &values) && values) {
        *count = (uint32_t)strlen(values) + 1;
    }
    *count = values ? *count : 0;
    return values;
}

static const char *get_text(TIFF *tiff, uint32_t tag)
{
    uint32_t count = 0;
    const char *text = get_values(tiff, tag, TIFF_ASCII, &count);
    return text && memchr(text, '\0', count) ? text : "";
}

static void read_keys(TIFF *tiff, geokeys *keys)
{
    uint32_t count = 0;
    uint32_t real_count = 0;
    const uint16_t *entries = get_values(tiff, TAG_KEYS, TIFF_SHORT, &count);
    const double *reals = get_values(tiff, TAG_KEY_REALS, TIFF_DOUBLE, &real_count);
    keys->count = 0;
    // After a header of four numbers, each key has four: its id, the tag that holds it, a count, and a value or index.
    for (uint32_t i = 4; i + 4 <= count && keys->count < MOST_KEYS; i += 4) {
        const uint16_t *entry = &entries[i];
        if (entry[1] == 0 && entry[0] != 0) {
            keys->keys[keys->count++] = (geokey){entry[0], false, entry[3]};
        } else if (entry[1] == TAG_KEY_REALS && entry[2] == 1 && entry[3] < real_count && isfinite(reals[entry[3]])) {
            keys->keys[keys->count++] = (geokey){entry[0], true, reals[entry[3]]};
        }
    }
}

static double unit_in_metres(double code)
{
    return code == UNIT_METRE ? 1 : code == UNIT_FOOT ? METRES_PER_FOOT : code == UNIT_US_FOOT ? METRES_PER_US_FOOT : 0;
}

static double map_unit_in_metres(TIFF *tiff, const geokeys *keys)
{
    const double named = unit_in_metres(lm_geokey(keys, KEY_LENGTH_UNIT));
    const double measured = lm_geokey(keys, KEY_LENGTH_UNIT_SIZE);
    if (named > 0 || measured > 0) {
        return named > 0 ? named : measured;
    }
    // GeoTIFF 1.1 leaves the unit to the EPSG register, but the coordinate system's name gives it too. Any part of the
    // name after " + " is about heights.
    const char *caption = get_text(tiff, TAG_KEY_CAPTIONS);
    const char *feet = strstr(caption, "(ft");
    const char *vertical = strstr(caption, " + ");
    if (!feet || (vertical && vertical < feet)) {
        return 1;
    }
    return lm_starts_with(feet, "(ftus") ? METRES_PER_US_FOOT : METRES_PER_FOOT;
}

static double map_unit_in_degrees(const geokeys *keys)
{
    switch ((int32_t)CLAMP(lm_geokey(keys, KEY_ANGLE_UNIT), 0, UINT16_MAX)) {
    case UNIT_RADIAN:
        return 180 / PI;
    case UNIT_ARC_MINUTE:
        return 1.0 / 60;
    case UNIT_ARC_SECOND:
        return 1.0 / 3600;
    case UNIT_GRAD:
        return 0.9;
    default:
        return 1;
    }
}

// The text of the first band's <Item> with this role in GDAL's metadata, or "".
static const char *find_item(const char *metadata, const char *role)
{
    for (const char *item = strstr(metadata, "<Item"); item; item = strstr(item + 1, "<Item")) {
        const char *end = strchr(item, '>');
        const char *found = strstr(item, role);
        const char *band = strstr(item, "sample=\"0\"");
        if (end && found && found < end && band && band < end) {
            return end + 1;
        }
    }
    return "";
}

static double height_unit_in_metres(const char *metadata, const geokeys *keys)
{
    const char *name = find_item(metadata, "role=\"unittype\"");
    const double system = lm_geokey(keys, KEY_VERTICAL_SYSTEM);
    if (lm_starts_with(name, "m<") || lm_starts_with(name, "met")) {
        return 1;
    }
    if (lm_starts_with(name, "cm<") || lm_starts_with(name, "mm<")) {
        return lm_starts_with(name, "cm") ? 0.01 : 0.001;
    }
    if (lm_starts_with(name, "us") || lm_starts_with(name, "ftus") || lm_starts_with(name, "foot_us") ||
        system == SYSTEM_NAVD_88_US_FEET || system == SYSTEM_NGVD_29_US_FEET) {
        return METRES_PER_US_FOOT;
    }
    if (lm_starts_with(name, "ft") || lm_starts_with(name, "foot") || lm_starts_with(name, "feet") ||
        system == SYSTEM_NAVD_88_FEET) {
        return METRES_PER_FOOT;
    }
    return unit_in_metres(lm_geokey(keys, KEY_VERTICAL_UNIT));
}

static void read_height_tags(TIFF *tiff, const geokeys *keys, raster_header *header)
{
    const char *nodata = get_text(tiff, TAG_GDAL_NODATA);
    nodata += strspn(nodata, " ");
    if (!lm_parse_number(&nodata, &header->nodata) && lm_starts_with(nodata + (nodata[0] == '-'), "inf")) {
        header->nodata = nodata[0] == '-' ? -INFINITY : INFINITY;
    }
    const char *metadata = get_text(tiff, TAG_GDAL_METADATA);
    const char *scale = find_item(metadata, "role=\"scale\"");
    const char *offset = find_item(metadata, "role=\"offset\"");
    lm_parse_number(&scale, &header->scale);
    lm_parse_number(&offset, &header->offset);
    header->height_unit = height_unit_in_metres(metadata, keys);
    lm_range_from_text(find_item(metadata, "name=\"" RANGE_KEY "\""), header->range);

    // With a vertical system, the scale and offset stand in the third column of the model's own tags.
    uint32_t scale_count = 0;
    uint32_t tie_count = 0;
    const double *scales = get_values(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scale_count);
    const double *tie = get_values(tiff, TAG_TIE_POINTS, TIFF_DOUBLE, &tie_count);
    if (header->scale == 1 && header->offset == 0 && lm_geokey(keys, KEY_VERTICAL_SYSTEM) != 0 && scale_count >= 3 &&
        tie_count >= 6 && scales[2] != 0) {
        header->scale = scales[2];
        header->offset = tie[5] - tie[2] * scales[2];
    }
}

// The offset from a pixel's coordinates to its sample, in pixels: 0 for PixelIsPoint, and a half for PixelIsArea.
static double centre_offset(const geokeys *keys)
{
    return lm_geokey(keys, KEY_RASTER_TYPE) == PIXEL_IS_POINT ? 0 : 0.5;
}

static bool read_place(TIFF *tiff, const geokeys *keys, loam_georeference *place)
{
    uint32_t scale_count = 0;
    uint32_t tie_count = 0;
    uint32_t matrix_count = 0;
    const double *scale = get_values(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scale_count);
    const double *tie = get_values(tiff, TAG_TIE_POINTS, TIFF_DOUBLE, &tie_count);
    const double *matrix = get_values(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE, &matrix_count);
    if (scale_count >= 2 && scale[0] != 0 && scale[1] != 0) {
        *place = (loam_georeference){.column_step = {scale[0], 0}, .row_step = {0, -fabs(scale[1])}};
        if (tie_count >= 6) {
            place->origin[0] = tie[3] - tie[0] * place->column_step[0];
            place->origin[1] = tie[4] - tie[1] * place->row_step[1];
        }
    } else if (matrix_count == 16) {
        *place = (loam_georeference){.origin = {matrix[3], matrix[7]},
                                     .column_step = {matrix[0], matrix[4]},
                                     .row_step = {matrix[1], matrix[5]},
                                     .keys = ""};
    } else {
        return false;
    }
    for (int axis = 0; axis < 2; axis++) {
        place->origin[axis] += centre_offset(keys) * (place->column_step[axis] + place->row_step[axis]);
    }
    return true;
}

// Loam exports heights in metres, so keys that give them another unit must not be kept for an export.
static void drop_vertical_keys(geokeys *keys)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < keys->count; i++) {
        if (keys->keys[i].id < KEY_VERTICAL_SYSTEM) {
            keys->keys[kept++] = keys->keys[i];
        }
    }
    keys->count = kept;
}

bool lm_geotiff_read(TIFF *tiff, raster *grid, loam_error *error)
{
    raster_header *header = &grid->header;
    geokeys keys;
    read_keys(tiff, &keys);
    read_height_tags(tiff, &keys, header);
    loam_georeference *place = &header->georeference;
    if (!read_place(tiff, &keys, place)) {
        return true;
    }
    // This checks the steps too: both have been added to the origin, so a step that is not finite shows there.
    if (!(fabs(place->origin[0]) < 1e12 && fabs(place->origin[1]) < 1e12)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "its georeferencing is damaged: the origin is no place on any map");
    }
    header->map_in_degrees = lm_geokey(&keys, KEY_MODEL) == MODEL_GEOGRAPHIC;
    header->map_unit = header->map_in_degrees ? map_unit_in_degrees(&keys) : map_unit_in_metres(tiff, &keys);
    if (lm_geokey(&keys, KEY_PROJECTED_SYSTEM) == SYSTEM_WEB_MERCATOR && isnan(grid->request.desc.cell.x)) {
        const double stretch = cosh(place->origin[1] / 6378137);
        lm_log(&grid->request.log, LOAM_LOG_NOTE,
               "Web Mercator draws this ground %.0f%% too wide; --cell %s gives it its true size", (stretch - 1) * 100,
               lm_format_number(round(place->column_step[0] / stretch * 1000) / 1000).text);
    }
    if (header->height_unit != 1) {
        drop_vertical_keys(&keys);
    }
    if (!lm_geokeys_to_text(&keys, place)) {
        lm_log(&grid->request.log, LOAM_LOG_WARNING, "%s: its coordinate system is too long to keep for exports",
               grid->source.name);
    }
    return true;
}

static bool write_keys(TIFF *tiff, const geokeys *keys)
{
    uint16_t entries[4 * (MOST_KEYS + 1)] = {1, 1, 0, (uint16_t)keys->count};
    double reals[MOST_KEYS];
    uint16_t real_count = 0;
    for (int32_t i = 0; i < keys->count; i++) {
        const geokey *key = &keys->keys[i];
        uint16_t *entry = &entries[4 * (i + 1)];
        entry[0] = key->id;
        entry[1] = key->is_real ? TAG_KEY_REALS : 0;
        entry[2] = 1;
        entry[3] = (uint16_t)(key->is_real ? real_count : key->value);
        if (key->is_real) {
            reals[real_count++] = key->value;
        }
    }
    return keys->count == 0 || (TIFFSetField(tiff, TAG_KEYS, 4 * (keys->count + 1), entries) &&
                                (real_count == 0 || TIFFSetField(tiff, TAG_KEY_REALS, real_count, reals)));
}

static bool write_place(TIFF *tiff, const loam_georeference *place, double centre)
{
    const double *column = place->column_step;
    const double *row = place->row_step;
    const double east = place->origin[0] - centre * (column[0] + row[0]);
    const double north = place->origin[1] - centre * (column[1] + row[1]);
    if (column[1] == 0 && row[0] == 0 && row[1] < 0) {
        const double scale[] = {column[0], -row[1], 0};
        const double tie[] = {0, 0, 0, east, north, 0};
        return TIFFSetField(tiff, TAG_PIXEL_SCALE, COUNT_OF(scale), scale) &&
               TIFFSetField(tiff, TAG_TIE_POINTS, COUNT_OF(tie), tie);
    }
    const double matrix[16] = {column[0], row[0], 0, east, column[1], row[1], 0, north, [15] = 1};
    return TIFFSetField(tiff, TAG_TRANSFORMATION, COUNT_OF(matrix), matrix);
}

bool lm_geotiff_write(TIFF *tiff, const image *picture, loam_error *error)
{
    static const TIFFFieldInfo fields[] = {
        {TAG_PIXEL_SCALE, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelPixelScale"},
        {TAG_TIE_POINTS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelTiepoint"},
        {TAG_TRANSFORMATION, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelTransformation"},
        {TAG_KEYS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "GeoKeyDirectory"},
        {TAG_KEY_REALS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "GeoDoubleParams"},
        {TAG_GDAL_METADATA, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GDALMetadata"},
        {TAG_GDAL_NODATA, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GDALNoData"},
    };
    static const char metres[] =
        "<GDALMetadata><Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">metre</Item></GDALMetadata>";
    char ranged[128 + sizeof picture->range.text];
    snprintf(ranged, sizeof ranged, "<GDALMetadata><Item name=\"" RANGE_KEY "\" sample=\"0\">%s</Item></GDALMetadata>",
             picture->range.text);
    const char *metadata = picture->holds_metres ? metres : picture->range.text[0] ? ranged : NULL;
    const loam_georeference *place = &picture->place;
    geokeys keys;
    if (!lm_geokeys_from_text(&keys, place, error)) {
        return false;
    }
    return (TIFFMergeFieldInfo(tiff, fields, COUNT_OF(fields)) == 0 && write_keys(tiff, &keys) &&
            write_place(tiff, place, centre_offset(&keys)) && TIFFSetField(tiff, TAG_GDAL_NODATA, "nan") &&
            (!metadata || TIFFSetField(tiff, TAG_GDAL_METADATA, metadata))) ||
           FAIL(error, LOAM_ERROR_FILE, "libtiff refused the GeoTIFF tags");
}
