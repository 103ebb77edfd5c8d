#include "formats/raster/samples.h"

#include "base/maths/maths.h"

#include <assert.h>

static double half_to_double(uint64_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    double magnitude = fraction * 0x1p-24;
    if (exponent == 31) {
        magnitude = fraction == 0 ? INFINITY : NAN;
    } else if (exponent > 0) {
        magnitude = (fraction + 1024) * (double)(1 << exponent) * 0x1p-25;
    }
    return bits >> 15 ? -magnitude : magnitude;
}

static inline double bits_to_value(sample_kind kind, int32_t size, uint64_t bits)
{
    if (kind == SAMPLE_UNSIGNED) {
        return (double)bits;
    }
    if (kind == SAMPLE_SIGNED) {
        const uint64_t sign = (uint64_t)1 << (8 * size - 1);
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    if (size < 8) {
        return size == 2 ? half_to_double(bits) : (double)bits_float((uint32_t)bits);
    }
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Each caller passes a constant size, so that the compiler can turn the inner loop into one load.
static inline void decode_sized(sample_type type, int32_t size, const uint8_t *bytes, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++, bytes += size) {
        uint64_t bits = 0;
        for (int32_t b = 0; b < size; b++) {
            bits |= (uint64_t)bytes[b] << 8 * (type.big_endian ? size - 1 - b : b);
        }
        values[i] = bits_to_value(type.kind, size, bits);
    }
}

void lm_decode_samples(sample_type type, const uint8_t *bytes, size_t count, double *values)
{
    switch (type.size) {
    case 1:
        decode_sized(type, 1, bytes, count, values);
        break;
    case 2:
        decode_sized(type, 2, bytes, count, values);
        break;
    case 4:
        decode_sized(type, 4, bytes, count, values);
        break;
    default:
        assert(type.size == 8);
        decode_sized(type, 8, bytes, count, values);
    }
}

double lm_full_scale(sample_type type)
{
    return type.kind == SAMPLE_FLOAT ? 1 : ldexp(1, 8 * type.size) - 1;
}

void lm_encode_samples(sample_type type, const double *values, size_t count, uint8_t *bytes)
{
    assert(type.kind == SAMPLE_FLOAT ? type.size == 4 : type.kind == SAMPLE_UNSIGNED && type.size <= 4);
    const double full_scale = lm_full_scale(type);
    for (size_t i = 0; i < count; i++, bytes += type.size) {
        const uint32_t bits = type.kind == SAMPLE_FLOAT ? float_bits((float)values[i])
                                                        : (uint32_t)(CLAMP(values[i], 0, 1) * full_scale + 0.5);
        for (int32_t b = 0; b < type.size; b++) {
            bytes[b] = (uint8_t)(bits >> 8 * (type.big_endian ? type.size - 1 - b : b));
        }
    }
}
