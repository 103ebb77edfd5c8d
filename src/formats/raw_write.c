#include "formats/image.h"

bool lm_raw_write(const image *picture, file_sink *sink, loam_error *error)
{
    for (int32_t row = 0; row < picture->size.z; row++) {
        const uint8_t *bytes = picture->row(picture->context, row, error);
        if (!bytes || !lm_sink_append(sink, bytes, image_row_size(picture), error)) {
            return false;
        }
    }
    return true;
}
