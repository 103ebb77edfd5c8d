#include "formats/export/export_image.h"

#include "formats/export/maps.h"
#include "formats/export/side_files.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/text/text.h"

#include <assert.h>

enum {
    BAND_ROWS = LOAM_CHUNK_CELLS,
    MOST_TILES = 1 << 16
};

typedef struct image_export {
    export_job *job;
    image_encoding encoding;
    bool ranged;      ///< Heights are stored as fractions of the report's range.
    uint64_t clipped; ///< Samples that lay outside that range.
    loam_extent tiles;
    int32_t pages;      ///< Sets of tiles: 2 where the built-in layers need a second image.
    int32_t page, tile; ///< The page and the tile that are being written. Tiles go row by row.
    loam_window window;
    image picture;
    double *band;
    uint8_t *row;
    side_files sides;
} image_export;

static void scale_heights(image_export *output, double *heights)
{
    const double low = output->job->report.range[0];
    const double span = output->job->report.range[1] - low;
    const double slack = 0.5 / lm_full_scale(output->encoding.type);
    for (int32_t x = 0; x < output->window.width; x++) {
        heights[x] = (heights[x] - low) / span;
        output->clipped +=
            output->encoding.type.kind != SAMPLE_FLOAT && (heights[x] < -slack || heights[x] > 1 + slack);
    }
}

static uint8_t *fetch_row(void *context, int32_t row, loam_error *error)
{
    image_export *output = context;
    const export_job *job = output->job;
    assert(row >= 0 && row < output->window.depth);
    const int32_t line = row % BAND_ROWS;
    loam_window band = output->window;
    band.depth = MIN(BAND_ROWS, output->window.depth - (row - line));
    band.z += job->desc.flip ? output->window.depth - (row - line) - band.depth : row - line;
    const double page_done = (output->tile + (double)row / output->window.depth) / (output->tiles.x * output->tiles.z);
    const double done = (output->page + page_done) / output->pages;
    if (line == 0 && (!lm_progress(&job->host->progress, "exporting", done, error) ||
                      !lm_map_read(job, band, output->encoding.type.kind == SAMPLE_FLOAT, output->band, error))) {
        return NULL;
    }
    const size_t count = (size_t)band.width * (size_t)output->picture.channels;
    double *values = output->band + (size_t)(job->desc.flip ? band.depth - 1 - line : line) * count;
    if (output->ranged) {
        scale_heights(output, values);
    }
    lm_encode_samples(output->encoding.type, values, count, output->row);
    return output->row;
}

static bool measure_heights(const image_export *output, double *low, double *high, loam_error *error)
{
    const export_job *job = output->job;
    *low = INFINITY;
    *high = -INFINITY;
    for (int32_t z = 0; z < job->window.depth; z += BAND_ROWS) {
        const loam_window band = {job->window.x, job->window.z + z, job->window.width,
                                  MIN(BAND_ROWS, job->window.depth - z)};
        if (!lm_progress(&job->host->progress, "measuring", (double)z / job->window.depth, error) ||
            !lm_map_read(job, band, true, output->band, error)) {
            return false;
        }
        for (size_t i = 0; i < (size_t)band.width * (size_t)band.depth; i++) {
            *low = output->band[i] < *low ? output->band[i] : *low;
            *high = output->band[i] > *high ? output->band[i] : *high;
        }
    }
    return true;
}

// Unless the caller gives a range, it is that of the heights, widened to round numbers because people type it into
// other programs.
static bool choose_range(image_export *output, loam_error *error)
{
    export_job *job = output->job;
    double *range = job->report.range;
    const bool given = !isnan(job->desc.range[0]);
    output->ranged = given || output->encoding.type.kind != SAMPLE_FLOAT;
    job->report.full_scale = lm_full_scale(output->encoding.type);
    if (given || !output->ranged) {
        range[0] = given ? job->desc.range[0] : 0;
        range[1] = given ? job->desc.range[1] : 1;
        return true;
    }
    double low = 0;
    double high = 0;
    if (!measure_heights(output, &low, &high, error)) {
        return false;
    }
    const double steps_a_metre = high - low >= 20 ? 1 : high - low >= 2 ? 10 : 100;
    range[0] = low <= high ? floor(low * steps_a_metre) / steps_a_metre : 0;
    range[1] = low < high ? ceil(high * steps_a_metre) / steps_a_metre : range[0] + 1;
    lm_log(&job->host->log, LOAM_LOG_NOTE, "0 to full scale stands for %s,%s m; --range MIN,MAX sets it",
           lm_format_number(range[0]).text, lm_format_number(range[1]).text);
    return true;
}

// The georeference of a window. A terrain that has none uses the world's x as east, and its -z as north.
static loam_georeference place_of(const export_job *job, loam_window window)
{
    loam_georeference place = job->properties.georeference;
    if (place.column_step[0] == 0 && place.column_step[1] == 0) {
        const loam_terrain_info *info = &job->info;
        const loam_vec3 across = vec3_scale(info->transform.x_axis, info->cell.x);
        const loam_vec3 along = vec3_scale(info->transform.z_axis, info->cell.z);
        place = (loam_georeference){.origin = {info->origin.x, -info->origin.z},
                                    .column_step = {across.x, -across.z},
                                    .row_step = {along.x, -along.z},
                                    .keys = ""};
    }
    const double row = (double)window.z + (job->desc.flip ? window.depth - 1 : 0);
    for (int axis = 0; axis < 2; axis++) {
        place.origin[axis] += (double)window.x * place.column_step[axis] + row * place.row_step[axis];
        place.row_step[axis] *= job->desc.flip ? -1 : 1;
    }
    return place;
}

static loam_window tile_window(const image_export *output)
{
    const export_job *job = output->job;
    const int32_t side = job->desc.tile;
    if (side == 0) {
        return job->window;
    }
    const int32_t x = output->tile % output->tiles.x * (side - 1);
    const int32_t z = output->tile / output->tiles.x * (side - 1);
    const int32_t depth = MIN(side, job->window.depth - z);
    return (loam_window){job->window.x + x, job->window.z + (job->desc.flip ? job->window.depth - z - depth : z),
                         MIN(side, job->window.width - x), depth};
}

static char *tile_path(const export_job *job, int32_t page, int32_t x, int32_t y, loam_error *error)
{
    char path[PATH_SIZE + 64];
    const char *extension = lm_extension(job->path);
    char place[32];
    snprintf(place, sizeof place, "_x%d_y%d", x, y);
    snprintf(path, sizeof path, "%.*s%s%s%s", (int)(extension - job->path), job->path, page ? "_2" : "",
             job->desc.tile ? place : "", extension);
    return lm_copy_text(&job->host->allocator, path, error);
}

typedef struct tile_file {
    char *path;
    file_sink sink;
} tile_file;

// Whether a file of the export has a name that the user did not give.
static bool is_side_file(const image_export *output, int32_t page)
{
    return page > 0 || output->job->desc.tile > 0;
}

static bool claim_names(image_export *output, loam_error *error)
{
    const export_job *job = output->job;
    const int32_t across = output->tiles.x, tiles = across * output->tiles.z;
    bool done = !is_side_file(output, output->pages - 1) || lm_side_files_begin(&output->sides, job, error);
    for (int32_t i = is_side_file(output, 0) ? 0 : 1; done && i < output->pages * tiles; i++) {
        char *path = tile_path(job, i / tiles, i % across, i % tiles / across, error);
        done = path && lm_side_files_claim(&output->sides, path, error);
        lm_release(&job->host->allocator, path);
    }
    return done;
}

static bool write_tile(image_export *output, tile_file *file, loam_error *error)
{
    output->window = tile_window(output);
    output->picture.size = (loam_extent){output->window.width, output->window.depth};
    output->picture.place = place_of(output->job, output->window);
    for (int32_t i = 0; output->pages > 1 && i < 4; i++) {
        output->job->layers.layers[i] = 4 * output->page + i;
    }
    file->path =
        tile_path(output->job, output->page, output->tile % output->tiles.x, output->tile / output->tiles.x, error);
    return file->path && lm_sink_open(&file->sink, file->path, error) &&
           output->encoding.write(&output->picture, &file->sink, error) && lm_sink_finish(&file->sink, error) &&
           (!is_side_file(output, output->page) || lm_side_files_add(&output->sides, &file->sink, error));
}

// No tile is published until all are written, so that a failure leaves the old set whole.
static bool write_tiles(image_export *output, loam_error *error)
{
    const loam_allocator *allocator = &output->job->host->allocator;
    const int32_t tiles = output->tiles.x * output->tiles.z;
    const int32_t count = output->pages * tiles;
    tile_file *files = lm_allocate_zeroed(allocator, (size_t)count, sizeof *files, error);
    bool done = files != NULL;
    for (int32_t i = 0; done && i < count; i++) {
        output->page = i / tiles;
        output->tile = i % tiles;
        done = write_tile(output, &files[i], error);
    }
    done = done && lm_progress(&output->job->host->progress, "exporting", 1, error) &&
           lm_side_files_publish_list(&output->sides, error);
    for (int32_t i = 0; files && i < count; i++) {
        done = done && lm_sink_publish(&files[i].sink, error);
        lm_sink_discard(&files[i].sink);
        lm_release(allocator, files[i].path);
    }
    lm_release(allocator, files);
    output->job->report.files = count;
    return done;
}

static bool count_tiles(image_export *output, loam_error *error)
{
    const export_job *job = output->job;
    const int32_t cells = job->desc.tile - 1;
    output->tiles = (loam_extent){1, 1};
    if (cells > 0) {
        output->tiles.x = MAX((job->window.width - 2) / cells + 1, 1);
        output->tiles.z = MAX((job->window.depth - 2) / cells + 1, 1);
    }
    return (int64_t)output->tiles.x * output->tiles.z <= MOST_TILES ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "that would be %d x %d files, and the limit is %d; give a larger --tile",
                output->tiles.x, output->tiles.z, MOST_TILES);
}

// Removes a tile's file if it lies outside the new set and Loam wrote it. Returns whether the file existed.
static bool remove_if_left_over(const image_export *output, int32_t page, int32_t x, int32_t z)
{
    char *path = tile_path(output->job, page, x, z, NULL);
    const bool exists = path && lm_file_exists(path);
    if (exists && (x >= output->tiles.x || z >= output->tiles.z)) {
        lm_side_files_remove_own(&output->sides, path);
    }
    lm_release(&output->job->host->allocator, path);
    return exists;
}

// Removes what is left of an earlier, larger set, since an import would join those tiles to the new ones.
static void remove_leftover_tiles(const image_export *output)
{
    for (int32_t page = 0; output->job->desc.tile > 0 && page < output->pages; page++) {
        for (int32_t z = 0; remove_if_left_over(output, page, 0, z); z++) {
            for (int32_t x = 1; remove_if_left_over(output, page, x, z); x++) {
            }
        }
    }
}

static void log_warnings(const image_export *output)
{
    const export_job *job = output->job;
    const loam_log *log = &job->host->log;
    if (output->pages > 1) {
        lm_log(log, LOAM_LOG_NOTE,
               "the channels are grass, dirt, rock and sand, and in a second file, with _2 in its name, snow, "
               "dry-grass, gravel and mud; --layers picks others");
    }
    if (output->clipped > 0) {
        lm_log(log, LOAM_LOG_WARNING, "%llu samples lie outside --range, and were clipped to it",
               (unsigned long long)output->clipped);
    }
    if (job->desc.map == LOAM_MAP_HEIGHT && output->encoding.type.kind != SAMPLE_FLOAT && job->info.holes > 0) {
        lm_log(log, LOAM_LOG_WARNING, "this form cannot mark the terrain's holes; --map holes writes them as a mask");
    }
    for (int32_t axis = 0; axis < 2 && job->desc.tile > 0; axis++) {
        char *path = tile_path(job, 0, axis ? 0 : output->tiles.x, axis ? output->tiles.z : 0, NULL);
        if (path && lm_file_exists(path)) {
            lm_log(log, LOAM_LOG_WARNING, "%s is left from another export, and an import would join it to these", path);
        }
        lm_release(&job->host->allocator, path);
    }
}

bool lm_export_image(export_job *job, image_encoding encoding, loam_error *error)
{
    if (!lm_refuse_mesh_settings(&job->desc, error)) {
        return false;
    }
    if (has_resolution(&job->desc)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "--resolution is for a mesh, or a .png of --map colour with no --tile or --flip");
    }
    const loam_allocator *allocator = &job->host->allocator;
    const int32_t channels = lm_map_channels(job);
    if (encoding.is_headerless && channels > 1) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "this map has %d channels, so it needs a .png, .exr or .tif", channels);
    }
    encoding.type.big_endian |= encoding.is_headerless && job->desc.byte_order == LOAM_BIG_ENDIAN;
    if (encoding.type.kind != SAMPLE_FLOAT && !encoding.is_headerless &&
        (channels > 1 || job->desc.map == LOAM_MAP_HOLES)) {
        encoding.type.size = 1;
    }
    const size_t count = (size_t)job->window.width * (size_t)channels;
    image_export output = {
        .job = job,
        .encoding = encoding,
        .pages = job->desc.map == LOAM_MAP_LAYERS && !job->desc.layers[0] ? 2 : 1,
        .band = lm_allocate(allocator, count * BAND_ROWS, sizeof(double), error),
        .row = lm_allocate(allocator, count, (size_t)encoding.type.size, error),
    };
    const bool heights = job->desc.map == LOAM_MAP_HEIGHT;
    bool done = output.band && output.row && count_tiles(&output, error) && claim_names(&output, error) &&
                (!heights || choose_range(&output, error));
    output.picture = (image){.allocator = allocator,
                             .channels = channels,
                             .type = encoding.type,
                             .holds_metres = heights && !output.ranged,
                             .range = output.ranged ? lm_range_to_text(job->report.range) : (range_text){""},
                             .row = fetch_row,
                             .context = &output};
    done = done && write_tiles(&output, error);
    if (done) {
        remove_leftover_tiles(&output);
        log_warnings(&output);
    }
    lm_side_files_end(&output.sides);
    lm_release(allocator, output.band);
    lm_release(allocator, output.row);
    return done;
}
