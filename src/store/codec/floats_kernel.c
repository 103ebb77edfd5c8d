// The predictive codec for smooth planes, such as heights.
//
// Floats become integers. Each integer is replaced by its twist: its difference from the Lorenzo predictor W + N - NW
// of its west, north and north-west neighbours. The twist is in turn predicted from the three twists above it, and the
// residue is Rice coded. All arithmetic wraps, so nothing is lost.
#include "base/error.h"
#include "base/maths/maths.h"
#include "store/codec/rice.h"

#include <assert.h>

enum {
    /// Stored in place of an exponent where the integers are the floats' own bits, and not multiples of a power of two.
    FLOAT_BITS = -128,
    LARGEST_EXPONENT = 64
};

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

// The twists of the row above have 0 at both ends, and throughout the first row.
static inline uint32_t expected_twist(const uint32_t *above, int32_t x)
{
    return (uint32_t)((int32_t)(2 * above[x - 1] + above[x] + 2 * above[x + 1] + 4) >> 3);
}

static int32_t groups_in(int32_t side)
{
    return (side * side + RICE_GROUP - 1) / RICE_GROUP;
}

// The first row and column have no twists. They are predicted to carry on at the same slope.
void KERNEL(lm_pack_floats)(const float *values, int32_t side, byte_writer *writer)
{
    assert(side > 0 && side <= LARGEST_PLANE_SIDE);
    const int8_t exponent = (int8_t)common_exponent(values, side * side);
    uint32_t integers[MOST_RICE_GROUPS * RICE_GROUP] = {0};
    uint32_t residues[MOST_RICE_GROUPS * RICE_GROUP] = {0};
    to_integers(values, side * side, exponent, integers);
    put_bytes(writer, &exponent, sizeof exponent);
    put_bytes(writer, &integers[0], sizeof integers[0]);
    for (int32_t i = 1; i < side; i++) {
        residues[i] = zigzag(integers[i] - integers[i - 1] - (i > 1 ? integers[i - 1] - integers[i - 2] : 0));
        const uint32_t *first = integers + i * side;
        residues[i * side] = zigzag(first[0] - first[-side] - (i > 1 ? first[-side] - first[-2 * side] : 0));
    }
    uint32_t twists[2][LARGEST_PLANE_SIDE + 1] = {{0}};
    for (int32_t z = 1; z < side; z++) {
        const uint32_t *row = integers + z * side;
        for (int32_t x = 1; x < side; x++) {
            twists[z & 1][x] = row[x] - row[x - 1] - row[x - side] + row[x - side - 1];
            residues[z * side + x] = zigzag(twists[z & 1][x] - expected_twist(twists[~z & 1], x));
        }
    }
    lm_rice_pack(residues, groups_in(side), writer);
}

// Turns residues into each sample's difference from its west neighbour, in place. The first column gets its final
// values.
static inline void find_rises(uint32_t *plane, int32_t side, uint32_t first)
{
    uint32_t across = 0;
    uint32_t down = 0;
    plane[0] = first;
    for (int32_t i = 1; i < side; i++) {
        plane[i] = across += unzigzag(plane[i]);
        down += unzigzag(plane[i * side]);
        plane[i * side] = plane[(i - 1) * side] + down;
    }
    uint32_t twists[2][LARGEST_PLANE_SIDE + 1] = {{0}};
    for (int32_t z = 1; z < side; z++) {
        uint32_t *restrict row = plane + z * side;
        uint32_t *restrict own = twists[z & 1];
        const uint32_t *restrict above = twists[~z & 1];
        for (int32_t x = 1; x < side; x++) {
            own[x] = unzigzag(row[x]) + expected_twist(above, x);
            row[x] = row[x - side] + own[x];
        }
    }
}

static inline void add_along_rows(uint32_t *plane, int32_t side)
{
    for (uint32_t *row = plane; row < plane + side * side; row += side) {
        uint32_t sum = row[0];
#pragma GCC unroll 8
        for (int32_t x = 1; x < side; x++) {
            row[x] = sum += row[x];
        }
    }
}

bool KERNEL(lm_unpack_floats)(byte_reader *reader, int32_t side, float *values, loam_error *error)
{
    int8_t exponent = 0;
    uint32_t first = 0;
    uint32_t plane[MOST_RICE_GROUPS * RICE_GROUP];
    if (!take_bytes(reader, &exponent, sizeof exponent) || !take_bytes(reader, &first, sizeof first) ||
        (exponent != FLOAT_BITS && (exponent < -LARGEST_EXPONENT || exponent > LARGEST_EXPONENT)) ||
        !KERNEL(lm_rice_unpack)(reader, groups_in(side), plane)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "a chunk does not decode");
    }
    find_rises(plane, side, first);
    add_along_rows(plane, side);
    from_integers(plane, side * side, exponent, values);
    return true;
}
