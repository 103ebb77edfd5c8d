// Reads TIFF and GeoTIFF: the full-size image's first band, or its colours, in strips or tiles of any compression.
#include "formats/io/spool.h"
#include "formats/raster/samples.h"
#include "formats/raster/tiff/geotiff.h"
#include "formats/raster/tiff/tiff_format.h"
#include "formats/raster/tiff/tiff_io.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/system.h"

#define LARGEST_TILE 0x1p28
/// Larger strips are read a line at a time.
#define LARGEST_STRIP 0x1p24

// A block is a tile, a strip, or one line of a large strip. A band is a row of blocks.
typedef struct tiff_reader {
    tiff_session session;
    sample_type type;
    int32_t interleaved; ///< Values that a block holds for each pixel.
    int32_t planes;      ///< Planes that are read: more than one only where colours are stored separately.
    bool by_lines;
    int32_t block_width, block_depth;
    int32_t blocks_across;
    uint8_t *block;
    double *line; ///< One line of a block, decoded.
    bool *absent; ///< For each block of the band: a sparse file leaves out those that hold nothing.
    spool band;
} tiff_reader;

static size_t line_size(const tiff_reader *reader)
{
    return (size_t)reader->block_width * (size_t)reader->interleaved * (size_t)reader->type.size;
}

static uint64_t block_size(const tiff_reader *reader)
{
    return (uint64_t)line_size(reader) * (uint64_t)reader->block_depth;
}

static bool read_block(raster *grid, int32_t index, int32_t row, loam_error *error)
{
    tiff_reader *reader = grid->reader;
    TIFF *tiff = reader->session.tiff;
    const uint16_t plane = (uint16_t)(index / reader->blocks_across);
    const uint32_t column = (uint32_t)(index % reader->blocks_across) * (uint32_t)reader->block_width;
    const bool tiled = TIFFIsTiled(tiff);
    const uint32_t stored =
        tiled ? TIFFComputeTile(tiff, column, (uint32_t)row, 0, plane) : TIFFComputeStrip(tiff, (uint32_t)row, plane);
    reader->absent[index] = TIFFGetStrileByteCount(tiff, stored) == 0;
    if (reader->absent[index]) {
        return true;
    }
    const size_t needed = line_size(reader) * (size_t)MIN(reader->block_depth, grid->header.samples.z - row);
    const tmsize_t room = (tmsize_t)block_size(reader);
    bool whole = false;
    if (reader->by_lines) {
        whole = TIFFReadScanline(tiff, reader->block, (uint32_t)row, plane) > 0;
        if (reader->session.mapped && row % 256 == 0) {
            lm_file_map_forget(reader->session.mapped, (size_t)grid->source.size);
        }
    } else {
        whole =
            (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, stored, reader->block, room) >= (tmsize_t)needed;
    }
    return lm_tiff_check(&reader->session, whole, error) &&
           lm_spool_write(&reader->band, (uint64_t)index * block_size(reader), reader->block, needed, error);
}

static bool copy_line(raster *grid, int32_t index, int32_t line, double *values, loam_error *error)
{
    tiff_reader *reader = grid->reader;
    const int32_t first = index % reader->blocks_across * reader->block_width;
    const int32_t width = MIN(reader->block_width, grid->header.samples.x - first);
    const int32_t channels = grid->header.channels;
    const size_t count = (size_t)width * (size_t)reader->interleaved;
    if (reader->absent[index]) {
        for (size_t i = 0; i < count; i++) {
            reader->line[i] = grid->header.nodata;
        }
    } else {
        const uint64_t offset = (uint64_t)index * block_size(reader) + (uint64_t)line * line_size(reader);
        if (!lm_spool_read(&reader->band, offset, reader->block, line_size(reader), error)) {
            return false;
        }
        lm_decode_samples(reader->type, reader->block, count, reader->line);
    }
    double *out = values + (size_t)first * (size_t)channels + index / reader->blocks_across;
    for (int32_t channel = 0; channel < MIN(reader->interleaved, channels); channel++) {
        for (int64_t x = 0; x < width; x++) {
            out[x * channels + channel] = reader->line[x * reader->interleaved + channel];
        }
    }
    return true;
}

static bool read_row(raster *grid, int32_t row, double *values, loam_error *error)
{
    const tiff_reader *reader = grid->reader;
    const int32_t line = row % reader->block_depth;
    for (int32_t index = 0; index < reader->blocks_across * reader->planes; index++) {
        if ((line == 0 && !read_block(grid, index, row, error)) || !copy_line(grid, index, line, values, error)) {
            return false;
        }
    }
    return true;
}

static void close_reader(raster *grid)
{
    tiff_reader *reader = grid->reader;
    lm_tiff_stop(&reader->session);
    lm_spool_close(&reader->band);
    lm_release(grid->request.allocator, reader->block);
    lm_release(grid->request.allocator, reader->line);
    lm_release(grid->request.allocator, reader->absent);
}

static uint16_t short_tag(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t long_tag(TIFF *tiff, uint32_t tag)
{
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

// Some writers put an overview first.
static bool find_full_image(tiff_session *session, loam_error *error)
{
    while (long_tag(session->tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK) &&
           !TIFFLastDirectory(session->tiff)) {
        if (!lm_tiff_check(session, TIFFReadDirectory(session->tiff), error)) {
            return false;
        }
    }
    return true;
}

static bool read_sample_type(raster *grid, loam_error *error)
{
    tiff_reader *reader = grid->reader;
    TIFF *tiff = reader->session.tiff;
    const uint16_t bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE);
    const uint16_t format = short_tag(tiff, TIFFTAG_SAMPLEFORMAT);
    const uint16_t bands = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
    const uint16_t colours = short_tag(tiff, TIFFTAG_PHOTOMETRIC);
    const uint16_t compression = short_tag(tiff, TIFFTAG_COMPRESSION);
    const bool floats = format == SAMPLEFORMAT_IEEEFP;
    if (format > SAMPLEFORMAT_VOID || (bits != 16 && bits != 32 && bits != 64 && (bits != 8 || floats))) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED,
                    "its samples have %d bits in format %d; Loam reads integers and floats of 8, 16, 32 or 64 bits",
                    bits, format);
    }
    if (colours > PHOTOMETRIC_PALETTE || bands == 0) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "it is a picture in colour model %d, not grey or RGB", colours);
    }
    if (!TIFFIsCODECConfigured(compression)) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED,
                    "this libtiff lacks its compression, number %d; save it with deflate", compression);
    }
    const sample_kind kind = floats ? SAMPLE_FLOAT : format == SAMPLEFORMAT_INT ? SAMPLE_SIGNED : SAMPLE_UNSIGNED;
    reader->type = (sample_type){kind, bits / 8, host_is_big_endian()};
    grid->header.channels = colours == PHOTOMETRIC_RGB && bands >= 3 ? MIN(bands, 4) : 1;
    const bool in_planes = short_tag(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    reader->interleaved = in_planes ? 1 : bands;
    reader->planes = in_planes ? grid->header.channels : 1;
    if (bands > 1 && grid->header.channels == 1) {
        lm_log(&grid->request.log, LOAM_LOG_NOTE, "%s has %d bands; the first was taken", grid->source.name, bands);
    }
    return true;
}

static bool choose_blocks(raster *grid, loam_error *error)
{
    tiff_reader *reader = grid->reader;
    TIFF *tiff = reader->session.tiff;
    const loam_extent samples = grid->header.samples;
    const bool tiled = TIFFIsTiled(tiff);
    const double pixel_size = (double)reader->interleaved * reader->type.size;
    const double width = tiled ? (double)long_tag(tiff, TIFFTAG_TILEWIDTH) : samples.x;
    double depth = tiled ? long_tag(tiff, TIFFTAG_TILELENGTH) : fmin(long_tag(tiff, TIFFTAG_ROWSPERSTRIP), samples.z);
    reader->by_lines = !tiled && reader->planes == 1 && width * depth * pixel_size > LARGEST_STRIP;
    depth = reader->by_lines ? 1 : depth;
    if (width * depth == 0 || width * depth * pixel_size > LARGEST_TILE) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "it claims blocks of %.0f x %.0f samples, and the limit is %.0f MiB",
                    width, depth, LARGEST_TILE / 0x1p20);
    }
    reader->block_width = (int32_t)width;
    reader->block_depth = (int32_t)depth;
    reader->blocks_across = (samples.x + reader->block_width - 1) / reader->block_width;
    return true;
}

// The best compression ratio that a method can reach, which bounds the samples that a file of some size can hold.
static double best_ratio(uint16_t compression)
{
    switch (compression) {
    case COMPRESSION_NONE:
        return 1;
    case COMPRESSION_PACKBITS:
        return 64;
    case COMPRESSION_LZW:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
        return 4096;
    case COMPRESSION_LZMA:
    case COMPRESSION_ZSTD:
        return 65536;
    default:
        return INFINITY;
    }
}

static bool check_room(raster *grid, loam_error *error)
{
    tiff_reader *reader = grid->reader;
    TIFF *tiff = reader->session.tiff;
    const uint32_t count = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    double end = 0;
    double present = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double size = (double)TIFFGetStrileByteCount(tiff, i);
        end = size > 0 ? fmax(end, (double)TIFFGetStrileOffset(tiff, i) + size) : end;
        present += size > 0;
    }
    const double size =
        (double)grid->header.samples.x * grid->header.samples.z * reader->interleaved * reader->type.size;
    // The last strip may be short, so one block of a sparse file is not counted.
    const double share = present == count ? 1 : fmax(present - 1, 0) / count;
    return lm_tiff_check(&reader->session, count > 0, error) && lm_raster_check_room(grid, end, error) &&
           lm_raster_check_room(grid, size * share / best_ratio(short_tag(tiff, TIFFTAG_COMPRESSION)), error);
}

static bool allocate_blocks(raster *grid, loam_error *error)
{
    tiff_reader *reader = grid->reader;
    const loam_allocator *allocator = grid->request.allocator;
    const size_t blocks = (size_t)reader->blocks_across * (size_t)reader->planes;
    reader->block = lm_allocate(allocator, (size_t)block_size(reader), 1, error);
    reader->line = lm_allocate(allocator, line_size(reader) / (size_t)reader->type.size, sizeof(double), error);
    reader->absent = lm_allocate(allocator, blocks, sizeof(bool), error);
    return reader->block && reader->line && reader->absent &&
           lm_spool_open(&reader->band, allocator, blocks * block_size(reader), error);
}

// Terrain and paint programs write plain TIFFs whose unsigned samples are fractions, as a PNG's are.
static void choose_meaning(raster_header *header, sample_type type)
{
    const bool scaled = header->scale != 1 || header->offset != 0;
    const bool placed = header->georeference.column_step[0] != 0 || header->georeference.column_step[1] != 0;
    header->is_gis_format = true;
    header->full_scale = type.kind == SAMPLE_SIGNED || scaled ? 0 : lm_full_scale(type);
    if (!placed && header->height_unit == 0 && header->full_scale > 0) {
        header->meaning = type.kind == SAMPLE_FLOAT ? HOLDS_EITHER : HOLDS_FRACTIONS;
    }
    if (type.kind == SAMPLE_FLOAT && type.size == 4 && fabs(header->nodata) < 3e38) {
        header->nodata = (float)header->nodata;
    }
}

// libtiff takes a whole strip into memory even to read it by lines, unless the file is mapped.
static bool reopen_mapped(tiff_session *session, loam_error *error)
{
    lm_tiff_stop(session);
    session->offset = 0;
    return lm_tiff_start(session, "rMD", error) && find_full_image(session, error);
}

bool lm_tiff_open(raster *grid, loam_error *error)
{
    tiff_reader *reader = grid->reader = lm_allocate_zeroed(grid->request.allocator, 1, sizeof *reader, error);
    if (!reader) {
        return false;
    }
    grid->read_row = read_row;
    grid->close = close_reader;
    reader->session.source = &grid->source;
    // "D" leaves the list of blocks unread until the size has been checked.
    if (!lm_tiff_start(&reader->session, "rmD", error) || !find_full_image(&reader->session, error)) {
        return false;
    }
    TIFF *tiff = reader->session.tiff;
    if (!lm_raster_set_size(grid, long_tag(tiff, TIFFTAG_IMAGEWIDTH), long_tag(tiff, TIFFTAG_IMAGELENGTH), error) ||
        !read_sample_type(grid, error) || !choose_blocks(grid, error) || !check_room(grid, error) ||
        !lm_geotiff_read(tiff, grid, error)) {
        return false;
    }
    choose_meaning(&grid->header, reader->type);
    return (!reader->by_lines || reopen_mapped(&reader->session, error)) && allocate_blocks(grid, error);
}
