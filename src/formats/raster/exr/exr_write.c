// Writes OpenEXR: ZIP-compressed scanlines of floats. A single channel is named R, which every engine reads.
#include "formats/raster/exr/exr_format.h"
#include "formats/raster/exr/exr_io.h"

#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

enum {
    BLOCK_ROWS = 16 ///< Fixed by ZIP compression.
};

static const char channel_names[] = "RGBA";

static exr_result_t write_header(exr_context_t file, const image *picture)
{
    int part = 0;
    exr_result_t result = exr_add_part(file, "", EXR_STORAGE_SCANLINE, &part);
    if (result == EXR_ERR_SUCCESS) {
        result = exr_initialize_required_attr_simple(file, 0, picture->size.x, picture->size.z, EXR_COMPRESSION_ZIP);
    }
    for (int32_t i = 0; i < picture->channels && result == EXR_ERR_SUCCESS; i++) {
        const char name[] = {channel_names[i], '\0'};
        result = exr_add_channel(file, 0, name, EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LINEAR, 1, 1);
    }
    if (result == EXR_ERR_SUCCESS && picture->holds_metres) {
        result = exr_attr_set_string(file, 0, EXR_HEIGHT_UNIT, "metre");
    }
    if (result == EXR_ERR_SUCCESS && picture->range.text[0]) {
        result = exr_attr_set_string(file, 0, RANGE_KEY, picture->range.text);
    }
    return result == EXR_ERR_SUCCESS ? exr_write_header(file) : result;
}

typedef exr_result_t block_compressor(exr_encode_pipeline_t *encoder);

// Readers take a block that is as long as its pixels to be uncompressed. OpenEXR stores a block uncompressed only if
// compression makes it longer, so a block that compresses to exactly that length is replaced here.
static exr_result_t compress_or_store(exr_encode_pipeline_t *encoder)
{
    block_compressor *const *compress = (block_compressor *const *)encoder->encoding_user_data;
    const exr_result_t result = (*compress)(encoder);
    if (result == EXR_ERR_SUCCESS && encoder->compressed_bytes == encoder->packed_bytes) {
        memmove(encoder->compressed_buffer, encoder->packed_buffer, encoder->packed_bytes);
    }
    return result;
}

static exr_result_t write_block(exr_context_t file, const image *picture, int32_t first_row, const uint8_t *rows)
{
    exr_chunk_info_t block;
    exr_encode_pipeline_t encoder;
    exr_result_t result = exr_write_scanline_chunk_info(file, 0, first_row, &block);
    if (result == EXR_ERR_SUCCESS) {
        result = exr_encoding_initialize(file, 0, &block, &encoder);
    }
    if (result != EXR_ERR_SUCCESS) {
        return result;
    }
    for (int i = 0; i < encoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &encoder.channels[i];
        const char name[] = {channel->channel_name[0], '\0'};
        channel->encode_from_ptr = rows + strcspn(channel_names, name) * sizeof(float);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = picture->channels * (int32_t)sizeof(float);
        channel->user_line_stride = (int32_t)image_row_size(picture);
    }
    result = exr_encoding_choose_default_routines(file, 0, &encoder);
    block_compressor *compress = encoder.compress_fn;
    if (result == EXR_ERR_SUCCESS) {
        encoder.encoding_user_data = (void *)&compress;
        encoder.compress_fn = compress_or_store;
        result = exr_encoding_run(file, 0, &encoder);
    }
    exr_encoding_destroy(file, &encoder);
    return result;
}

static bool write_rows(exr_session *session, const image *picture, uint8_t *rows, loam_error *error)
{
    const size_t size = image_row_size(picture);
    for (int32_t row = 0; row < picture->size.z; row++) {
        const uint8_t *bytes = picture->row(picture->context, row, error);
        if (!bytes) {
            return false;
        }
        const int32_t line = row % BLOCK_ROWS;
        memcpy(rows + (size_t)line * size, bytes, size);
        if ((line == BLOCK_ROWS - 1 || row == picture->size.z - 1) &&
            !lm_exr_check(session, write_block(session->file, picture, row - line, rows), error)) {
            return false;
        }
    }
    return true;
}

bool lm_exr_write(const image *picture, file_sink *sink, loam_error *error)
{
    assert(picture->type.kind == SAMPLE_FLOAT && picture->type.size == 4);
    exr_session session = {.sink = sink};
    uint8_t *rows = lm_allocate(picture->allocator, BLOCK_ROWS, image_row_size(picture), error);
    const bool done = rows && lm_exr_start(&session, error) &&
                      lm_exr_check(&session, write_header(session.file, picture), error) &&
                      write_rows(&session, picture, rows, error);
    const exr_result_t finished = exr_finish(&session.file);
    lm_release(picture->allocator, rows);
    return done && lm_exr_check(&session, finished, error);
}
