// Converts between doubles and the integers and floats that raster files store, in either byte order.
#pragma once

#include <loam/base.h>

typedef enum sample_kind {
    SAMPLE_UNSIGNED,
    SAMPLE_SIGNED,
    SAMPLE_FLOAT
} sample_kind;

typedef struct sample_type {
    sample_kind kind;
    int32_t size; ///< 1, 2, 4 or 8 bytes.
    bool big_endian;
} sample_type;

static inline bool host_is_big_endian(void)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

void lm_decode_samples(sample_type type, const uint8_t *bytes, size_t count, double *values);

/// Stores floats as they are, and fractions from 0 to 1 as unsigned integers over their full scale.
void lm_encode_samples(sample_type type, const double *values, size_t count, uint8_t *bytes);

/// The greatest unsigned integer of this size, or 1 for floats.
double lm_full_scale(sample_type type);
