// Floats become integers, each is predicted from its west, north and north-west neighbours, and each byte of the
// residues goes through zstd by itself.
#include "store/codec.h"

#include "base/error.h"
#include "base/maths.h"

#include <zstd.h>
#include <zstd_errors.h>

enum {
    LARGEST_PLANE = LARGEST_PLANE_SIDE * LARGEST_PLANE_SIDE,
    ZSTD_LEVEL = 1,
    /// In place of a step's exponent: the integers are the floats' own bits.
    FLOAT_BITS = -128,
    LARGEST_EXPONENT = 64
};

static bool malformed(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_DAMAGED, "a chunk does not decode");
}

static void put(byte_writer *writer, const void *bytes, size_t size)
{
    memcpy(writer->next, bytes, size);
    writer->next += size;
}

static bool take(byte_reader *reader, void *bytes, size_t size)
{
    if ((size_t)(reader->end - reader->next) < size) {
        return false;
    }
    memcpy(bytes, reader->next, size);
    reader->next += size;
    return true;
}

// A length, then that many bytes: none for all zeros, `count` for bytes as they are, else a zstd frame.
static bool pack_bytes(const uint8_t *bytes, size_t count, byte_writer *writer, loam_error *error)
{
    uint16_t length = 0;
    uint8_t *body = writer->next + sizeof length;
    if (bytes[0] != 0 || memcmp(bytes, bytes + 1, count - 1) != 0) {
        const size_t packed = ZSTD_compress(body, count - 1, bytes, count, ZSTD_LEVEL);
        if (ZSTD_getErrorCode(packed) == ZSTD_error_memory_allocation) {
            return FAIL(error, LOAM_ERROR_MEMORY, "out of memory while packing a chunk");
        }
        if (ZSTD_isError(packed)) {
            memcpy(body, bytes, count);
        }
        length = (uint16_t)(ZSTD_isError(packed) ? count : packed);
    }
    put(writer, &length, sizeof length);
    writer->next += length;
    return true;
}

static bool unpack_bytes(byte_reader *reader, size_t count, uint8_t *bytes, loam_error *error)
{
    uint16_t length = 0;
    if (!take(reader, &length, sizeof length) || length > reader->end - reader->next) {
        return malformed(error);
    }
    if (length == 0) {
        memset(bytes, 0, count);
    } else if (length == count) {
        memcpy(bytes, reader->next, count);
    } else {
        const size_t unpacked = ZSTD_decompress(bytes, count, reader->next, length);
        if (ZSTD_getErrorCode(unpacked) == ZSTD_error_memory_allocation) {
            return FAIL(error, LOAM_ERROR_MEMORY, "out of memory while unpacking a chunk");
        }
        if (unpacked != count) {
            return malformed(error);
        }
    }
    reader->next += length;
    return true;
}

bool lm_pack_items(const void *items, size_t count, size_t item_size, byte_writer *writer, loam_error *error)
{
    uint8_t bytes[LARGEST_PLANE] = {0};
    for (size_t part = 0; part < item_size; part++) {
        for (size_t i = 0; i < count; i++) {
            bytes[i] = ((const uint8_t *)items)[i * item_size + part];
        }
        if (!pack_bytes(bytes, count, writer, error)) {
            return false;
        }
    }
    return true;
}

bool lm_unpack_items(byte_reader *reader, size_t count, size_t item_size, void *items, loam_error *error)
{
    uint8_t bytes[LARGEST_PLANE];
    for (size_t part = 0; part < item_size; part++) {
        if (!unpack_bytes(reader, count, bytes, error)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            ((uint8_t *)items)[i * item_size + part] = bytes[i];
        }
    }
    return true;
}

static float power_of_two(int32_t exponent)
{
    return bits_float((uint32_t)(exponent + 127) << 23);
}

// The exponent of the largest power of two that divides all values and leaves quotients that fit, or FLOAT_BITS.
static int32_t common_exponent(const float *values, int32_t count)
{
    uint32_t largest = 0;
    for (int32_t i = 0; i < count; i++) {
        largest = MAX(largest, float_bits(values[i]) & 0x7fffffffu);
    }
    const int32_t finest = largest == 0 ? 0 : (int32_t)(largest >> 23) - 127 - 29;
    if (finest < -LARGEST_EXPONENT || finest > 0) {
        return FLOAT_BITS;
    }
    const float scale = power_of_two(-finest);
    const float step = power_of_two(finest);
    uint32_t used_bits = 1u << 30;
    uint32_t lost_bits = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t quotient = (int32_t)(values[i] * scale);
        used_bits |= (uint32_t)quotient;
        lost_bits |= float_bits((float)quotient * step) ^ float_bits(values[i]);
    }
    return lost_bits ? FLOAT_BITS : finest + __builtin_ctz(used_bits);
}

// Makes a float's bits rise with its value, as a signed integer. It is its own inverse.
static uint32_t order_bits(uint32_t bits)
{
    return bits ^ (uint32_t)((int32_t)bits >> 31) >> 1;
}

static void to_integers(const float *values, int32_t count, int32_t exponent, uint32_t *integers)
{
    if (exponent == FLOAT_BITS) {
        for (int32_t i = 0; i < count; i++) {
            integers[i] = order_bits(float_bits(values[i]));
        }
        return;
    }
    const float scale = power_of_two(-exponent);
    for (int32_t i = 0; i < count; i++) {
        integers[i] = (uint32_t)(int32_t)(values[i] * scale);
    }
}

static void from_integers(const uint32_t *integers, int32_t count, int32_t exponent, float *values)
{
    if (exponent == FLOAT_BITS) {
        for (int32_t i = 0; i < count; i++) {
            values[i] = bits_float(order_bits(integers[i]));
        }
        return;
    }
    const float step = power_of_two(exponent);
    for (int32_t i = 0; i < count; i++) {
        values[i] = (float)(int32_t)integers[i] * step;
    }
}

// 0, -1, 1, -2 ... become 0, 1, 2, 3 ...
static uint32_t zigzag(uint32_t value)
{
    return value << 1 ^ (uint32_t)((int32_t)value >> 31);
}

static uint32_t unzigzag(uint32_t value)
{
    return value >> 1 ^ (0u - (value & 1));
}

bool lm_pack_floats(const float *values, int32_t side, byte_writer *writer, loam_error *error)
{
    const int8_t exponent = (int8_t)common_exponent(values, side * side);
    uint32_t offset = 0;
    to_integers(values, 1, exponent, &offset);
    put(writer, &exponent, sizeof exponent);
    put(writer, &offset, sizeof offset);

    uint8_t bytes[4][LARGEST_PLANE] = {{0}};
    uint32_t above[LARGEST_PLANE_SIDE];
    for (int32_t x = 0; x < side; x++) {
        above[x] = offset;
    }
    for (int32_t z = 0; z < side; z++) {
        uint32_t row[LARGEST_PLANE_SIDE];
        uint32_t rise[LARGEST_PLANE_SIDE + 1] = {0};
        to_integers(values + z * side, side, exponent, row);
        for (int32_t x = 0; x < side; x++) {
            rise[x + 1] = row[x] - above[x];
            above[x] = row[x];
        }
        for (int32_t x = 0; x < side; x++) {
            const uint32_t residue = zigzag(rise[x + 1] - rise[x]);
            for (int32_t part = 0; part < 4; part++) {
                bytes[part][z * side + x] = (uint8_t)(residue >> 8 * part);
            }
        }
    }
    for (int32_t part = 0; part < 4; part++) {
        if (!pack_bytes(bytes[part], (size_t)(side * side), writer, error)) {
            return false;
        }
    }
    return true;
}

bool lm_unpack_floats(byte_reader *reader, int32_t side, float *values, loam_error *error)
{
    int8_t exponent = 0;
    uint32_t offset = 0;
    if (!take(reader, &exponent, sizeof exponent) || !take(reader, &offset, sizeof offset) ||
        (exponent != FLOAT_BITS && (exponent < -LARGEST_EXPONENT || exponent > LARGEST_EXPONENT))) {
        return malformed(error);
    }
    uint8_t bytes[4][LARGEST_PLANE];
    for (int32_t part = 0; part < 4; part++) {
        if (!unpack_bytes(reader, (size_t)(side * side), bytes[part], error)) {
            return false;
        }
    }
    uint32_t row[LARGEST_PLANE_SIDE];
    for (int32_t x = 0; x < side; x++) {
        row[x] = offset;
    }
    for (int32_t z = 0; z < side; z++) {
        uint32_t residues[LARGEST_PLANE_SIDE];
        for (int32_t x = 0, i = z * side; x < side; x++, i++) {
            residues[x] = unzigzag(bytes[0][i] | (uint32_t)bytes[1][i] << 8 | (uint32_t)bytes[2][i] << 16 |
                                   (uint32_t)bytes[3][i] << 24);
        }
        uint32_t rise = 0;
        for (int32_t x = 0; x < side; x++) {
            rise += residues[x];
            row[x] += rise;
        }
        from_integers(row, side, exponent, values + z * side);
    }
    return true;
}
