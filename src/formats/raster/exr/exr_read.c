// Reads OpenEXR in scanlines or tiles: one channel of the first part.
#include "formats/raster/exr/exr_format.h"
#include "formats/raster/exr/exr_io.h"
#include "formats/raster/samples.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#define LARGEST_BAND 0x1p28

// A block is a tile or a run of scanlines. A band is a row of blocks.
typedef struct exr_reader {
    exr_session session;
    exr_decode_pipeline_t decoder;
    bool tiled;
    int32_t first_line;
    int32_t block_width, block_depth;
    int32_t channel;
    sample_type type;
    size_t bytes_before; ///< Bytes that the channels before `channel` take in one pixel.
    size_t pixel_size;
    size_t row_size;
    uint8_t *band;
    int32_t column; ///< Of the block that is being decoded.
} exr_reader;

// Copies the chosen channel of a decompressed block into the band. A block holds each line's channels one after
// another. Some of OpenEXR's own unpacking routines cannot skip a channel, so they are not used.
static exr_result_t keep_channel(exr_decode_pipeline_t *decoder)
{
    const exr_reader *reader = decoder->decoding_user_data;
    const size_t width = (size_t)decoder->chunk.width;
    const size_t size = (size_t)reader->type.size;
    const uint8_t *bytes = decoder->unpacked_buffer;
    for (size_t line = 0; line < (size_t)decoder->chunk.height; line++) {
        memcpy(reader->band + line * reader->row_size + (size_t)reader->column * size,
               bytes + width * (line * reader->pixel_size + reader->bytes_before), width * size);
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t read_block(exr_reader *reader, loam_extent samples, int32_t column, int32_t row)
{
    exr_context_t file = reader->session.file;
    exr_chunk_info_t block;
    exr_result_t result = reader->tiled ? exr_read_tile_chunk_info(file, 0, column / reader->block_width,
                                                                   row / reader->block_depth, 0, 0, &block)
                                        : exr_read_scanline_chunk_info(file, 0, reader->first_line + row, &block);
    if (result != EXR_ERR_SUCCESS) {
        return result;
    }
    if (block.width != MIN(reader->block_width, samples.x - column) ||
        block.height != MIN(reader->block_depth, samples.z - row) || block.packed_size == 0 ||
        block.unpacked_size != (uint64_t)block.width * (uint64_t)block.height * reader->pixel_size ||
        (block.compression == EXR_COMPRESSION_NONE && block.packed_size != block.unpacked_size)) {
        return EXR_ERR_CORRUPT_CHUNK;
    }
    exr_decode_pipeline_t *decoder = &reader->decoder;
    result = exr_decoding_initialize(file, 0, &block, decoder);
    if (result != EXR_ERR_SUCCESS) {
        return result;
    }
    result = exr_decoding_choose_default_routines(file, 0, decoder);
    if (result == EXR_ERR_SUCCESS) {
        decoder->decoding_user_data = reader;
        decoder->unpack_and_convert_fn = keep_channel;
        reader->column = column;
        result = exr_decoding_run(file, 0, decoder);
    }
    exr_decoding_destroy(file, decoder);
    return result;
}

static bool read_row(raster *grid, int32_t row, double *values, loam_error *error)
{
    exr_reader *reader = grid->reader;
    const loam_extent samples = grid->header.samples;
    const int32_t line = row % reader->block_depth;
    for (int32_t column = 0; line == 0 && column < samples.x; column += reader->block_width) {
        if (!lm_exr_check(&reader->session, read_block(reader, samples, column, row), error)) {
            return false;
        }
    }
    lm_decode_samples(reader->type, reader->band + (size_t)line * reader->row_size, (size_t)samples.x, values);
    return true;
}

static void close_reader(raster *grid)
{
    exr_reader *reader = grid->reader;
    exr_finish(&reader->session.file);
    lm_release(grid->request.allocator, reader->band);
}

// The channel with the heights: Y, R or Z, with or without a layer's name before it, or else the only channel.
static int32_t find_channel(const exr_attr_chlist_t *channels)
{
    static const char *const names[] = {"y", "r", "z"};
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        for (int32_t channel = 0; channel < channels->num_channels; channel++) {
            const char *name = channels->entries[channel].name.str;
            if (lm_is_word(strchr(name, '.') ? strrchr(name, '.') + 1 : name, names[i])) {
                return channel;
            }
        }
    }
    return channels->num_channels == 1 ? 0 : -1;
}

static bool choose_channel(exr_reader *reader, loam_error *error)
{
    const exr_attr_chlist_t *channels = NULL;
    if (!lm_exr_check(&reader->session, exr_get_channels(reader->session.file, 0, &channels), error)) {
        return false;
    }
    reader->channel = find_channel(channels);
    if (reader->channel < 0) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "none of its %d channels is Y, R or Z", channels->num_channels);
    }
    for (int32_t i = 0; i < channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &channels->entries[i];
        if (channel->x_sampling != 1 || channel->y_sampling != 1) {
            return FAIL(error, LOAM_ERROR_UNSUPPORTED, "its colours are subsampled; save it as Y or RGB");
        }
        const int32_t size = channel->pixel_type == EXR_PIXEL_HALF ? 2 : 4;
        if (i == reader->channel) {
            reader->bytes_before = reader->pixel_size;
            reader->type = (sample_type){channel->pixel_type == EXR_PIXEL_UINT ? SAMPLE_UNSIGNED : SAMPLE_FLOAT, size,
                                         .big_endian = false};
        }
        reader->pixel_size += (size_t)size;
    }
    return true;
}

static bool choose_blocks(raster *grid, loam_error *error)
{
    exr_reader *reader = grid->reader;
    exr_context_t file = reader->session.file;
    const loam_extent samples = grid->header.samples;
    reader->block_width = samples.x;
    const exr_result_t result = reader->tiled
                                    ? exr_get_tile_sizes(file, 0, 0, 0, &reader->block_width, &reader->block_depth)
                                    : exr_get_scanlines_per_chunk(file, 0, &reader->block_depth);
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    if (!lm_exr_check(&reader->session, result, error) ||
        !lm_exr_check(&reader->session, exr_get_compression(file, 0, &compression), error)) {
        return false;
    }
    reader->row_size = (size_t)samples.x * (size_t)reader->type.size;
    const double depth = reader->block_depth;
    const double pixel_size = (double)reader->pixel_size;
    if (reader->block_width < 1 || depth < 1 ||
        depth * fmax((double)reader->row_size, reader->block_width * pixel_size) > LARGEST_BAND) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED,
                    "it claims blocks of %d x %d samples, and a row of them passes %.0f MiB", reader->block_width,
                    reader->block_depth, LARGEST_BAND / 0x1p20);
    }
    // Each block has eight bytes in the index and at least eight before its data.
    const double blocks = ceil(samples.x / (double)reader->block_width) * ceil(samples.z / depth);
    const double best_ratio = compression == EXR_COMPRESSION_NONE ? 1 : 65536;
    return lm_raster_check_room(grid, 16 * blocks + (double)samples.x * samples.z * pixel_size / best_ratio, error);
}

bool lm_exr_open(raster *grid, loam_error *error)
{
    exr_reader *reader = grid->reader = lm_allocate_zeroed(grid->request.allocator, 1, sizeof *reader, error);
    if (!reader) {
        return false;
    }
    grid->read_row = read_row;
    grid->close = close_reader;
    exr_session *session = &reader->session;
    session->source = &grid->source;
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_attr_box2i_t window;
    if (!lm_exr_start(session, error) || !lm_exr_check(session, exr_get_storage(session->file, 0, &storage), error) ||
        !lm_exr_check(session, exr_get_data_window(session->file, 0, &window), error) ||
        !lm_raster_set_size(grid, 1.0 + window.max.x - window.min.x, 1.0 + window.max.y - window.min.y, error)) {
        return false;
    }
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "it is a deep image, not a flat one");
    }
    reader->tiled = storage == EXR_STORAGE_TILED;
    reader->first_line = window.min.y;
    if (!choose_channel(reader, error) || !choose_blocks(grid, error)) {
        return false;
    }
    const exr_attribute_t *unit = NULL;
    const bool in_metres = exr_get_attribute_by_name(session->file, 0, EXR_HEIGHT_UNIT, &unit) == EXR_ERR_SUCCESS;
    grid->header.meaning = in_metres ? HOLDS_HEIGHTS : HOLDS_EITHER;
    const exr_attribute_t *range = NULL;
    if (exr_get_attribute_by_name(session->file, 0, RANGE_KEY, &range) == EXR_ERR_SUCCESS &&
        range->type == EXR_ATTR_STRING && range->string->str) {
        lm_range_from_text(range->string->str, grid->header.range);
    }
    grid->header.height_unit = in_metres ? 1 : 0;
    grid->header.full_scale = lm_full_scale(reader->type);
    reader->band = lm_allocate(grid->request.allocator, (size_t)reader->block_depth, reader->row_size, error);
    return reader->band != NULL;
}
