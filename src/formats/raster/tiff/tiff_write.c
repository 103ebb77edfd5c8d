// Writes GeoTIFF: deflated strips of floats, as BigTIFF where they might pass 4 GB.
#include "formats/raster/tiff/geotiff.h"
#include "formats/raster/tiff/tiff_format.h"
#include "formats/raster/tiff/tiff_io.h"

#include "base/maths/maths.h"

#include <assert.h>

enum {
    STRIP_SIZE = 1 << 18
};

static bool write_tags(TIFF *tiff, const image *picture)
{
    const uint32_t strip_rows = (uint32_t)MAX(STRIP_SIZE / image_row_size(picture), 1);
    const uint16_t extra[] = {EXTRASAMPLE_UNSPECIFIED};
    return TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, picture->size.x) &&
           TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, picture->size.z) &&
           TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, picture->channels) &&
           (picture->channels < 4 || TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, extra)) &&
           TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32) &&
           TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP) &&
           TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, picture->channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB) &&
           TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
           TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE) &&
           TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 3) &&
           TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT) &&
           TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, strip_rows);
}

static bool write_rows(tiff_session *session, const image *picture, loam_error *error)
{
    for (int32_t row = 0; row < picture->size.z; row++) {
        uint8_t *bytes = picture->row(picture->context, row, error);
        if (!bytes || !lm_tiff_check(session, TIFFWriteScanline(session->tiff, bytes, (uint32_t)row, 0) > 0, error)) {
            return false;
        }
    }
    return lm_tiff_check(session, TIFFFlush(session->tiff), error);
}

bool lm_tiff_write(const image *picture, file_sink *sink, loam_error *error)
{
    assert(picture->type.kind == SAMPLE_FLOAT && picture->type.size == 4);
    const bool big = (double)image_row_size(picture) * picture->size.z > 4e9;
    tiff_session session = {.sink = sink};
    const bool done = lm_tiff_start(&session, big ? "wm8" : "wm", error) &&
                      lm_tiff_check(&session, write_tags(session.tiff, picture), error) &&
                      lm_geotiff_write(session.tiff, picture, error) && write_rows(&session, picture, error);
    lm_tiff_stop(&session);
    return done;
}
