// Writes PNG: grey, RGB or RGBA, with the range of heights in a text chunk.
#include "formats/raster/png/png_format.h"
#include "formats/raster/png/png_io.h"

#include "base/error.h"

#include <assert.h>

enum {
    COMPRESSION_LEVEL = 3 ///< On terrain, higher levels take several times as long to save a few per cent.
};

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    png_session *session = png_get_error_ptr(png);
    if (!lm_sink_append(png_get_io_ptr(png), bytes, size, &session->failure)) {
        png_longjmp(png, 1);
    }
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static bool write_rows(png_session *session, const image *picture, loam_error *error)
{
    const int colours = picture->channels == 1   ? PNG_COLOR_TYPE_GRAY
                        : picture->channels == 3 ? PNG_COLOR_TYPE_RGB
                                                 : PNG_COLOR_TYPE_RGBA;
    png_set_IHDR(session->png, session->info, (png_uint_32)picture->size.x, (png_uint_32)picture->size.z,
                 8 * picture->type.size, colours, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(session->png, COMPRESSION_LEVEL);
    png_write_info(session->png, session->info);
    if (picture->range.text[0]) {
        char entry[sizeof RANGE_KEY + sizeof picture->range.text];
        const int length = snprintf(entry, sizeof entry, "%s%c%s", RANGE_KEY, '\0', picture->range.text);
        png_write_chunk(session->png, (png_const_bytep) "tEXt", (png_const_bytep)entry, (size_t)length);
    }
    for (int32_t row = 0; row < picture->size.z; row++) {
        const uint8_t *bytes = picture->row(picture->context, row, error);
        if (!bytes) {
            return false;
        }
        png_write_row(session->png, bytes);
    }
    png_write_end(session->png, NULL);
    return true;
}

static bool write_rows_or_fail(png_session *session, const image *picture, loam_error *error)
{
    if (setjmp(png_jmpbuf(session->png))) {
        return pass_error(error, &session->failure);
    }
    return write_rows(session, picture, error);
}

bool lm_png_write(const image *picture, file_sink *sink, loam_error *error)
{
    assert(picture->type.kind == SAMPLE_UNSIGNED && picture->type.big_endian);
    png_session session;
    bool done = lm_png_start(&session, picture->allocator, true, error);
    if (done) {
        png_set_write_fn(session.png, sink, write_bytes, flush_nothing);
        done = write_rows_or_fail(&session, picture, error);
    }
    png_destroy_write_struct(&session.png, &session.info);
    return done;
}
