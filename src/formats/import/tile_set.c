#include "formats/import/tile_set.h"

#include "formats/format.h"
#include "formats/import/open_raster.h"

#include <loam/heightfield.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/text/text.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_TILES_A_SIDE = 1024
};

// A name is the stem, "_x", a number, "_y", a number and the extension.
typedef struct tile_name {
    size_t stem_length;
    char x_letter, y_letter;
    int x_digits, y_digits;
    int32_t x, y;
} tile_name;

typedef struct tile_set {
    const char *path; ///< The stem and extension are read from it.
    tile_name first;  ///< The lowest indices that were found, and the fewest digits.
    loam_extent last; ///< The highest indices that were found.
    int32_t found;
    int32_t widths[MOST_TILES_A_SIDE], depths[MOST_TILES_A_SIDE];
    loam_extent count;
    int32_t overlap;             ///< 1 where edges are shared.
    raster *tiles;               ///< The row of tiles that is open.
    int32_t tile_row, next_line; ///< The number of that row, and of the next line to read within it.
} tile_set;

// Parses an index such as "_x12" that ends at `*end`, and moves `*end` back to its start.
static bool parse_index(const char *name, size_t *end, const char *mark, char *letter, int *digits, int32_t *index)
{
    size_t start = *end;
    while (start > 0 && is_digit(name[start - 1])) {
        start--;
    }
    if (start == *end || *end - start > 6 || start < 2 || !lm_starts_with(name + start - 2, mark)) {
        return false;
    }
    *letter = name[start - 1];
    *digits = (int)(*end - start);
    *index = (int32_t)strtol(name + start, NULL, 10);
    *end = start - 2;
    return true;
}

static bool parse_name(const char *name, tile_name *tile)
{
    tile->stem_length = (size_t)(lm_extension(name) - name);
    return parse_index(name, &tile->stem_length, "_y", &tile->y_letter, &tile->y_digits, &tile->y) &&
           parse_index(name, &tile->stem_length, "_x", &tile->x_letter, &tile->x_digits, &tile->x);
}

static size_t stem_length(const char *name)
{
    tile_name tile;
    return parse_name(name, &tile) ? tile.stem_length : (size_t)(lm_extension(name) - name);
}

static void visit_name(void *context, const char *name)
{
    tile_set *set = context;
    const char *given = lm_file_name(set->path);
    tile_name tile;
    if (!parse_name(name, &tile) || tile.stem_length != stem_length(given) ||
        strncmp(name, given, tile.stem_length) != 0 || strcmp(lm_extension(name), lm_extension(given)) != 0) {
        return;
    }
    if (set->found++ == 0) {
        set->first = tile;
    }
    set->first.x = MIN(set->first.x, tile.x);
    set->first.y = MIN(set->first.y, tile.y);
    set->first.x_digits = MIN(set->first.x_digits, tile.x_digits);
    set->first.y_digits = MIN(set->first.y_digits, tile.y_digits);
    set->last = (loam_extent){MAX(set->last.x, tile.x), MAX(set->last.z, tile.y)};
}

static void find_tiles(tile_set *set)
{
    char folder[PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(lm_file_name(set->path) - set->path), set->path);
    loam_system_files().list(NULL, folder, visit_name, set, NULL);
    set->count = (loam_extent){set->last.x - set->first.x + 1, set->last.z - set->first.y + 1};
}

static bool open_tile(const raster *grid, int32_t x, int32_t y, loam_log log, raster *tile, loam_error *error)
{
    const tile_set *set = grid->reader;
    const char *name = lm_file_name(set->path);
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%.*s_%c%0*d_%c%0*d%s", (int)(name - set->path) + (int)stem_length(name), set->path,
             set->first.x_letter, set->first.x_digits, set->first.x + x, set->first.y_letter, set->first.y_digits,
             set->first.y + y, lm_extension(name));
    raster_request request = grid->request;
    request.log = log;
    request.desc.size = (loam_vec2){NAN, NAN};
    // A raw tile at the far edge may be narrower, but has one side in common with a tile that is known.
    if (set->widths[x] > 0 || set->depths[y] > 0) {
        request.desc.samples = (loam_extent){set->widths[x], set->depths[y]};
    }
    if (!lm_raster_open(tile, &request, (file_input){.name = path}, error)) {
        return false;
    }
    const raster_header *header = &tile->header;
    if ((set->widths[x] > 0 && header->samples.x != set->widths[x]) ||
        (set->depths[y] > 0 && header->samples.z != set->depths[y])) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "%s has %d x %d samples, and does not fit the tiles beside it", path,
                    header->samples.x, header->samples.z);
    }
    if (header->samples.x < 2 || header->samples.z < 2) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "%s is too small for a tile, which needs 2 x 2 samples", path);
    }
    const raster_header *first = &grid->header;
    if (first->channels > 0 && isnan(request.desc.range[0]) &&
        (header->range[0] != first->range[0] || header->range[1] != first->range[1])) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "%s does not state the first tile's range of heights; give --range MIN,MAX", path);
    }
    return first->channels == 0 ||
           (header->channels == first->channels && header->full_scale == first->full_scale &&
            header->scale == first->scale && header->offset == first->offset &&
            (header->nodata == first->nodata || (isnan(header->nodata) && isnan(first->nodata)))) ||
           FAIL(error, LOAM_ERROR_DAMAGED, "%s differs from the first tile in its channels, bits, scale or nodata",
                path);
}

static bool measure_tiles(raster *grid, loam_error *error)
{
    tile_set *set = grid->reader;
    for (int32_t i = 0; i < set->count.x * set->count.z; i++) {
        const int32_t x = i % set->count.x;
        const int32_t y = i / set->count.x;
        raster tile;
        const bool opened = open_tile(grid, x, y, i == 0 ? grid->request.log : (loam_log){0}, &tile, error);
        set->widths[x] = tile.header.samples.x;
        set->depths[y] = tile.header.samples.z;
        grid->header = i == 0 ? tile.header : grid->header;
        lm_raster_close(&tile);
        if (!opened) {
            return false;
        }
    }
    return true;
}

static bool open_tile_row(raster *grid, int32_t y, loam_error *error)
{
    tile_set *set = grid->reader;
    assert(y >= 0 && y < set->count.z);
    set->tile_row = y;
    set->next_line = 0;
    for (int32_t x = 0; x < set->count.x; x++) {
        lm_raster_close(&set->tiles[x]);
        if (!open_tile(grid, x, y, (loam_log){0}, &set->tiles[x], error)) {
            return false;
        }
    }
    return true;
}

static bool read_line(raster *grid, double *values, loam_error *error)
{
    tile_set *set = grid->reader;
    for (int32_t x = 0; x < set->count.x; x++) {
        if (!lm_raster_read(&set->tiles[x], set->next_line, values, error)) {
            return false;
        }
        values += (size_t)(set->widths[x] - set->overlap) * (size_t)grid->header.channels;
    }
    set->next_line++;
    return true;
}

static bool read_row(raster *grid, int32_t row, double *values, loam_error *error)
{
    const tile_set *set = grid->reader;
    if (row == 0 || set->next_line == set->depths[set->tile_row]) {
        if (!open_tile_row(grid, row == 0 ? 0 : set->tile_row + 1, error) ||
            (row > 0 && set->overlap && !read_line(grid, values, error))) {
            return false;
        }
    }
    return read_line(grid, values, error);
}

static bool set_overlap(raster *grid, int32_t overlap, loam_error *error)
{
    tile_set *set = grid->reader;
    set->overlap = overlap;
    double width = overlap;
    double depth = overlap;
    for (int32_t x = 0; x < set->count.x; x++) {
        width += set->widths[x] - overlap;
    }
    for (int32_t y = 0; y < set->count.z; y++) {
        depth += set->depths[y] - overlap;
    }
    return lm_raster_set_size(grid, width, depth, error);
}

static bool columns_repeat(const tile_set *set, const double *values, size_t channels)
{
    for (int32_t x = 0; x + 1 < set->count.x; x++) {
        values += (size_t)set->widths[x] * channels;
        if (memcmp(values - channels, values, channels * sizeof *values) != 0) {
            return false;
        }
    }
    return true;
}

// Finds whether the tiles share their edges, by reading them side by side until a seam has different samples.
static bool edges_repeat(raster *grid, bool *repeat, loam_error *error)
{
    const tile_set *set = grid->reader;
    const size_t channels = (size_t)grid->header.channels;
    double *rows[2] = {lm_raster_allocate_row(grid, error), lm_raster_allocate_row(grid, error)};
    bool done = rows[0] && rows[1];
    *repeat = true;
    for (int32_t row = 0; done && *repeat && row < grid->header.samples.z; row++) {
        done = read_row(grid, row, rows[row % 2], error);
        *repeat = done && columns_repeat(set, rows[row % 2], channels) &&
                  (row == 0 || set->next_line > 1 ||
                   memcmp(rows[0], rows[1], (size_t)grid->header.samples.x * channels * sizeof(double)) == 0);
    }
    lm_release(grid->request.allocator, rows[0]);
    lm_release(grid->request.allocator, rows[1]);
    return done;
}

static void close_set(raster *grid)
{
    tile_set *set = grid->reader;
    for (int32_t x = 0; set->tiles && x < set->count.x; x++) {
        lm_raster_close(&set->tiles[x]);
    }
    lm_release(grid->request.allocator, set->tiles);
}

static bool join_tiles(raster *grid, loam_error *error)
{
    tile_set *set = grid->reader;
    if (set->count.x > MOST_TILES_A_SIDE || set->count.z > MOST_TILES_A_SIDE) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "%s is one of %d x %d tiles, and the limit is %d a side", set->path,
                    set->count.x, set->count.z, MOST_TILES_A_SIDE);
    }
    set->tiles = lm_allocate_zeroed(grid->request.allocator, (size_t)set->count.x, sizeof(raster), error);
    if (!set->tiles) {
        return false;
    }
    if (!measure_tiles(grid, error)) {
        lm_error_prefix(error, "in a set of %d x %d tiles (--tiles none takes one alone)", set->count.x, set->count.z);
        return false;
    }
    const loam_tiling wanted = grid->request.desc.tiles;
    bool shared = wanted == LOAM_TILING_SHARED;
    if (wanted == LOAM_TILING_AUTO && (!set_overlap(grid, 0, error) || !edges_repeat(grid, &shared, error))) {
        return false;
    }
    lm_log(&grid->request.log, LOAM_LOG_NOTE,
           "joined %d x %d tiles that %s; --tiles shared, separate or none sets this", set->count.x, set->count.z,
           shared ? "share their edges" : "share no samples");
    return set_overlap(grid, shared, error);
}

bool lm_raster_open_set(raster *grid, const raster_request *request, file_input input, loam_error *error)
{
    // A set is named either by a tile that exists, as name_x0_y0.png, or by a file that does not, as name.png.
    tile_name name;
    if (!IS_BUILT(PART_TILE_SET_IMPORT) || input.in_memory || request->desc.tiles == LOAM_TILING_NONE ||
        parse_name(lm_file_name(input.name), &name) != lm_file_exists(input.name)) {
        return lm_raster_open(grid, request, input, error);
    }
    *grid = (raster){.request = *request, .read_row = read_row, .close = close_set};
    tile_set *set = grid->reader = lm_allocate_zeroed(request->allocator, 1, sizeof *set, error);
    if (!set) {
        return false;
    }
    set->path = input.name;
    find_tiles(set);
    if (set->found <= (lm_file_exists(input.name) ? 1 : 0)) {
        lm_raster_close(grid);
        return lm_raster_open(grid, request, input, error);
    }
    return join_tiles(grid, error);
}
