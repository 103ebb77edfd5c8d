// Reads ESRI's ASCII grid (.asc): a header of keys with values, then the heights from the north row down.
#include "formats/format.h"
#include "formats/io/word_reader.h"
#include "formats/raster/geokeys.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/text/text.h"

#include <stdio.h>

/// The format's own default.
#define DEFAULT_NODATA (-9999.0)
/// A smaller cell size is taken to be in degrees if the grid's corner could be a longitude and latitude. No survey in
/// metres has both.
#define LARGEST_CELL_IN_DEGREES 0.1

typedef enum header_key {
    COLUMNS,
    ROWS,
    WEST_EDGE,
    SOUTH_EDGE,
    WEST_CENTRE,
    SOUTH_CENTRE,
    CELL,
    CELL_X,
    CELL_Y,
    NODATA,
    KEY_COUNT
} header_key;

static const char *const key_names[KEY_COUNT + 1] = {
    "ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value",
};

typedef struct asc_reader {
    word_reader words; ///< Holds the next word that has not been used.
    bool has_commas;
    bool commas_are_decimal; ///< Some comma stands where a thousands separator could not.
} asc_reader;

static bool parse_word(asc_reader *reader, double *value)
{
    char text[sizeof reader->words.word];
    memcpy(text, reader->words.word, strlen(reader->words.word) + 1);
    if (lm_is_word(text + (text[0] == '-'), "nan")) {
        *value = NAN;
        return true;
    }
    char *comma = strchr(text, ',');
    if (comma) {
        *comma = '.';
    }
    const char *cursor = text;
    if (!lm_parse_number(&cursor, value) || *cursor != '\0') {
        return false;
    }
    if (comma) {
        const char *first = text + (text[0] == '-');
        reader->has_commas = true;
        reader->commas_are_decimal |= strlen(comma + 1) != 3 || comma - first > 3 || first[0] == '0';
    }
    return true;
}

// Refuses extra values, and warns if every comma could also be a thousands separator. The format has none, but a
// spreadsheet may have put them there.
static bool finish_reading(const raster *grid, loam_error *error)
{
    const asc_reader *reader = grid->reader;
    if (reader->words.word[0]) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "line %lld has '%.40s' after the %d x %d values that the header gives",
                    (long long)reader->words.word_line, reader->words.word, grid->header.samples.x,
                    grid->header.samples.z);
    }
    if (reader->has_commas && !reader->commas_are_decimal) {
        lm_log(
            &grid->request.log, LOAM_LOG_WARNING,
            "%s: commas were read as decimal marks, so 1,234 is a little over 1; if they part thousands, remove them",
            grid->source.name);
    }
    return true;
}

static bool read_row(raster *grid, int32_t row, double *values, loam_error *error)
{
    asc_reader *reader = grid->reader;
    const loam_extent samples = grid->header.samples;
    for (int32_t column = 0; column < samples.x; column++) {
        if (reader->words.word[0] == '\0') {
            return FAIL(error, LOAM_ERROR_DAMAGED, "the file is cut short: it has %lld of its %d x %d values",
                        (long long)row * samples.x + column, samples.x, samples.z);
        }
        if (!parse_word(reader, &values[column])) {
            return FAIL(error, LOAM_ERROR_DAMAGED, "line %lld: '%.40s' is not a number%s",
                        (long long)reader->words.word_line, reader->words.word,
                        strchr(reader->words.word, ',') ? "; put spaces between values, and nothing in thousands" : "");
        }
        if (!lm_words_next(&reader->words, error)) {
            return false;
        }
    }
    return row < samples.z - 1 || finish_reading(grid, error);
}

static header_key find_key(const char *word)
{
    header_key key = 0;
    while (key < KEY_COUNT && !lm_is_word(word, key_names[key])) {
        key++;
    }
    return lm_is_word(word, "nodata") ? NODATA : key;
}

static bool read_keys(asc_reader *reader, double *keys, loam_error *error)
{
    word_reader *words = &reader->words;
    double number = 0;
    while (words->word[0] && !parse_word(reader, &number)) {
        const header_key key = find_key(words->word);
        const long long line = words->word_line;
        if (key == KEY_COUNT) {
            const char *nearest = loam_nearest_name(words->word, key_names);
            return FAIL(error, LOAM_ERROR_DAMAGED,
                        "line %lld: '%.40s' is neither a number nor a key of an ASCII grid%s%s", line, words->word,
                        nearest ? ", such as " : "", nearest ? nearest : "");
        }
        if (!isnan(keys[key])) {
            return FAIL(error, LOAM_ERROR_DAMAGED, "line %lld gives %s a second time", line, key_names[key]);
        }
        if (!lm_words_next(words, error)) {
            return false;
        }
        if (words->word_line != line || !parse_word(reader, &keys[key]) ||
            (key != NODATA && !(fabs(keys[key]) < 1e12))) {
            return FAIL(error, LOAM_ERROR_DAMAGED, "line %lld: %s needs a number after it", line, key_names[key]);
        }
        if (!lm_words_next(words, error)) {
            return false;
        }
    }
    return true;
}

static bool check_count(const double *keys, header_key key, loam_error *error)
{
    if (isnan(keys[key])) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "its header has no %s", key_names[key]);
    }
    return keys[key] == floor(keys[key]) || FAIL(error, LOAM_ERROR_DAMAGED, "%s must be a whole number, not %s",
                                                 key_names[key], lm_format_number(keys[key]).text);
}

// An ASCII grid names no units, but the well-known text (WKT) of a .prj file beside it does. `has_units` is set if
// there is such a file and it names a coordinate system.
static bool read_projection(raster *grid, bool *has_units, loam_error *error)
{
    char path[PATH_SIZE];
    const char *name = grid->source.name;
    snprintf(path, sizeof path, "%.*s.prj", (int)(lm_extension(name) - name), name);
    const loam_file_hooks files = loam_system_files();
    char bytes[4096], text[LOAM_TEXT_ROOM(sizeof bytes)];
    uint64_t size = 0;
    if (grid->source.in_memory || !files.measure(NULL, path, &size, NULL) ||
        !files.read(NULL, path, 0, bytes, (size_t)MIN(size, sizeof bytes), NULL)) {
        return true;
    }
    loam_error fault;
    const bool is_text =
        loam_text_decode(&(loam_text_decoder){0}, bytes, (size_t)MIN(size, sizeof bytes), true, text, &fault);
    const bool is_projected = strstr(text, "PROJCS[") != NULL;
    grid->header.map_in_degrees = !is_projected && strstr(text, "GEOGCS[");
    *has_units = is_projected || grid->header.map_in_degrees;
    if (is_projected && (strstr(text, "UNIT[\"Foot_US") || strstr(text, "UNIT[\"US survey foot"))) {
        grid->header.map_unit = METRES_PER_US_FOOT;
    } else if (is_projected && (strstr(text, "UNIT[\"Foot") || strstr(text, "UNIT[\"foot"))) {
        grid->header.map_unit = METRES_PER_FOOT;
    }
    // A zero byte after the coordinate system does no harm.
    return is_text || *has_units || FAIL(error, fault.code, "%s: %s", path, fault.message);
}

// The header places a grid either by the centre of its first cell or by that cell's outer edge.
static double first_centre(double centre, double edge, double cell)
{
    return !isnan(centre) ? centre : (isnan(edge) ? 0 : edge) + cell / 2;
}

static bool place_grid(raster *grid, const double *keys, loam_error *error)
{
    const double cell_x = isnan(keys[CELL]) ? keys[CELL_X] : keys[CELL];
    const double cell_y = isnan(keys[CELL_Y]) ? cell_x : keys[CELL_Y];
    if (isnan(cell_x)) {
        return true;
    }
    if (!(cell_x > 0 && cell_y > 0)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "its cellsize must be more than 0");
    }
    const double west = first_centre(keys[WEST_CENTRE], keys[WEST_EDGE], cell_x);
    const double south = first_centre(keys[SOUTH_CENTRE], keys[SOUTH_EDGE], cell_y);
    const double north = south + cell_y * (grid->header.samples.z - 1);
    grid->header.georeference =
        (loam_georeference){.origin = {west, north}, .column_step = {cell_x, 0}, .row_step = {0, -cell_y}, .keys = ""};

    bool has_units = false;
    if (!read_projection(grid, &has_units, error)) {
        return false;
    }
    const loam_import_desc *desc = &grid->request.desc;
    const bool at_origin = fabs(west) <= cell_x && fabs(south) <= cell_y;
    if (!has_units && desc->cell_unit == LOAM_UNIT_AUTO && cell_x < LARGEST_CELL_IN_DEGREES && fabs(west) <= 360 &&
        south >= -90 && north <= 90 && !at_origin) {
        grid->header.map_in_degrees = true;
        if (isnan(desc->cell.x) && isnan(desc->size.x)) {
            lm_log(&grid->request.log, LOAM_LOG_NOTE,
                   "a cellsize of %s was taken to be in degrees; if it is not, give --cell-unit metres",
                   lm_format_number(cell_x).text);
        }
    }
    if (desc->cell_unit == LOAM_UNIT_AUTO ? grid->header.map_in_degrees : desc->cell_unit == LOAM_UNIT_DEGREES) {
        memcpy(grid->header.georeference.keys, KEYS_OF_WGS_84, sizeof KEYS_OF_WGS_84);
    }
    return true;
}

static bool open_asc(raster *grid, loam_error *error)
{
    asc_reader *reader = grid->reader = lm_allocate_zeroed(grid->request.allocator, 1, sizeof *reader, error);
    double keys[KEY_COUNT];
    for (int32_t i = 0; i < KEY_COUNT; i++) {
        keys[i] = NAN;
    }
    if (!reader) {
        return false;
    }
    lm_words_start(&reader->words, &grid->source);
    if (!lm_words_next(&reader->words, error) || !read_keys(reader, keys, error) ||
        !check_count(keys, COLUMNS, error) || !check_count(keys, ROWS, error) ||
        !lm_raster_set_size(grid, keys[COLUMNS], keys[ROWS], error) ||
        !lm_raster_check_room(grid, 2 * keys[COLUMNS] * keys[ROWS], error)) {
        return false;
    }
    grid->read_row = read_row;
    grid->header.is_gis_format = true;
    grid->header.full_scale = 1;
    grid->header.nodata = isnan(keys[NODATA]) ? DEFAULT_NODATA : keys[NODATA];
    return place_grid(grid, keys, error);
}

const file_format lm_asc_format = {
    .name = "ESRI ASCII grid",
    .extensions = {".asc"},
    .signatures = {"ncols", "NCOLS"},
    .trusts_extension = true,
    .open_raster = IS_BUILT(PART_ASC) ? open_asc : lm_import_is_left_out,
};
