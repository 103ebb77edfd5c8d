// Reads PNG of any depth and colour type. No gamma is applied, since the values are heights and not light.
#include "formats/io/spool.h"
#include "formats/raster/png/png_format.h"
#include "formats/raster/png/png_io.h"
#include "formats/raster/samples.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

#define BEST_DEFLATE_RATIO 1032.0

typedef struct png_reader {
    png_session session;
    byte_source *source;
    uint64_t offset;
    sample_type type;
    size_t row_size;
    uint8_t *row;
    bool interlaced;
    spool image; ///< All rows of an interlaced file, since none is whole before the last pass.
} png_reader;

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    png_reader *reader = png_get_io_ptr(png);
    if (!lm_source_read(reader->source, reader->offset, bytes, size, &reader->session.failure)) {
        png_longjmp(png, 1);
    }
    reader->offset += size;
}

static bool read_passes(png_reader *reader, int32_t depth, loam_error *error)
{
    const size_t size = reader->row_size;
    if (!lm_spool_open(&reader->image, reader->session.allocator, (uint64_t)depth * size, error)) {
        return false;
    }
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
        for (int32_t row = 0; row < depth; row++) {
            const uint64_t offset = (uint64_t)row * size;
            const bool touched = PNG_ROW_IN_INTERLACE_PASS(row, pass);
            // The odd passes add columns to rows that the even ones began.
            if (touched && pass % 2 == 1 && !lm_spool_read(&reader->image, offset, reader->row, size, error)) {
                return false;
            }
            png_read_row(reader->session.png, reader->row, NULL);
            if (touched && !lm_spool_write(&reader->image, offset, reader->row, size, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool fetch_row(png_reader *reader, int32_t row, int32_t depth, loam_error *error)
{
    if (!reader->interlaced) {
        png_read_row(reader->session.png, reader->row, NULL);
    } else if ((row == 0 && !read_passes(reader, depth, error)) ||
               !lm_spool_read(&reader->image, (uint64_t)row * reader->row_size, reader->row, reader->row_size, error)) {
        return false;
    }
    if (row == depth - 1) {
        png_read_end(reader->session.png, NULL); // The last checksum is only seen here.
    }
    return true;
}

static bool read_row(raster *grid, int32_t row, double *values, loam_error *error)
{
    png_reader *reader = grid->reader;
    if (setjmp(png_jmpbuf(reader->session.png))) {
        return pass_error(error, &reader->session.failure);
    }
    if (!fetch_row(reader, row, grid->header.samples.z, error)) {
        return false;
    }
    lm_decode_samples(reader->type, reader->row, reader->row_size / (size_t)reader->type.size, values);
    return true;
}

static void close_reader(raster *grid)
{
    png_reader *reader = grid->reader;
    png_destroy_read_struct(&reader->session.png, &reader->session.info, NULL);
    lm_spool_close(&reader->image);
    lm_release(grid->request.allocator, reader->row);
}

static bool read_header(raster *grid, loam_error *error)
{
    png_reader *reader = grid->reader;
    png_structp png = reader->session.png;
    png_infop info = reader->session.info;
    png_set_read_fn(png, reader, read_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    const double width = png_get_image_width(png, info);
    const double depth = png_get_image_height(png, info);
    const double data_size = width * depth * png_get_channels(png, info) * png_get_bit_depth(png, info) / 8;
    if (!lm_raster_set_size(grid, width, depth, error) ||
        !lm_raster_check_room(grid, data_size / BEST_DEFLATE_RATIO, error)) {
        return false;
    }
    png_set_expand(png);
    reader->interlaced = png_set_interlace_handling(png) > 1;
    png_read_update_info(png, info);

    reader->type = (sample_type){SAMPLE_UNSIGNED, png_get_bit_depth(png, info) / 8, .big_endian = true};
    grid->header.channels = png_get_channels(png, info);
    grid->header.meaning = HOLDS_FRACTIONS;
    grid->header.full_scale = lm_full_scale(reader->type);
    reader->row_size = png_get_rowbytes(png, info);
    reader->row = lm_allocate_zeroed(grid->request.allocator, reader->row_size, 1, error);
    return reader->row != NULL;
}

// The CRC-32 that ends each chunk.
static uint32_t checksum_of(const uint8_t *bytes, size_t size)
{
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        sum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            sum = sum >> 1 ^ (sum & 1 ? 0xedb88320u : 0);
        }
    }
    return ~sum;
}

// Looks for the text chunk with Loam's range of heights. Paint programs may move it behind the pixels, where libpng
// would reach it only after the last row, so the chunks are walked here.
static bool find_range(raster *grid, loam_error *error)
{
    enum {
        SIGNATURE_SIZE = 8,
        FIELD = 4, ///< Bytes in each of a chunk's length, type and checksum.
        LONGEST_ENTRY = sizeof RANGE_KEY + sizeof(range_text)
    };
    byte_source *source = &grid->source;
    uint8_t bytes[3 * FIELD + LONGEST_ENTRY];
    uint8_t *type = bytes + FIELD, *entry = type + FIELD;
    for (uint64_t at = SIGNATURE_SIZE, size = 0; at + sizeof(uint64_t) <= source->size; at += size) {
        if (!lm_source_read(source, at, bytes, (size_t)(entry - bytes), error)) {
            return false;
        }
        const uint32_t length = png_get_uint_32(bytes);
        size = (uint64_t)length + (uint64_t)3 * FIELD;
        if (memcmp(type, "tEXt", FIELD) != 0 || length <= sizeof RANGE_KEY || length > LONGEST_ENTRY ||
            at + size > source->size) {
            continue;
        }
        if (!lm_source_read(source, at, bytes, (size_t)size, error)) {
            return false;
        }
        if (memcmp(entry, RANGE_KEY, sizeof RANGE_KEY) == 0) {
            if (checksum_of(type, FIELD + length) != png_get_uint_32(entry + length)) {
                return FAIL(error, LOAM_ERROR_DAMAGED, "its range of heights fails its checksum");
            }
            entry[length] = 0;
            lm_range_from_text((const char *)entry + sizeof RANGE_KEY, grid->header.range);
            break;
        }
    }
    return true;
}

static bool read_header_or_fail(raster *grid, loam_error *error)
{
    png_reader *reader = grid->reader;
    if (setjmp(png_jmpbuf(reader->session.png))) {
        return pass_error(error, &reader->session.failure);
    }
    return read_header(grid, error);
}

bool lm_png_open(raster *grid, loam_error *error)
{
    png_reader *reader = grid->reader = lm_allocate_zeroed(grid->request.allocator, 1, sizeof *reader, error);
    if (!reader) {
        return false;
    }
    grid->read_row = read_row;
    grid->close = close_reader;
    reader->source = &grid->source;
    return lm_png_start(&reader->session, grid->request.allocator, false, error) && read_header_or_fail(grid, error) &&
           find_range(grid, error);
}
