// Smooth planes. Floats become integers, and each integer its twist: how far it is from W + N - NW. The twist is in
// turn predicted from the three above it, and what is left is Rice coded. All arithmetic wraps, and so loses nothing.
#include "base/error.h"
#include "base/maths.h"
#include "store/rice.h"

enum {
    /// In place of a step's exponent: the integers are the floats' own bits.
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

/// What is known when a row is reached.
typedef struct row_above {
    uint32_t integers[LARGEST_PLANE_SIDE];
    uint32_t twists[LARGEST_PLANE_SIDE + 1]; ///< 0 at both ends, and throughout the first row.
    uint32_t first_rise;                     ///< Of the first column, from the row before it.
} row_above;

static inline uint32_t expected_twist(const row_above *above, int32_t x)
{
    return (uint32_t)((int32_t)(2 * above->twists[x - 1] + above->twists[x] + 2 * above->twists[x + 1] + 4) >> 3);
}

static int32_t groups_in(int32_t side)
{
    return (side * side + RICE_GROUP - 1) / RICE_GROUP;
}

// The first row and column have no twists. They are predicted to carry on at the same slope.
void KERNEL(lm_pack_floats)(const float *values, int32_t side, byte_writer *writer)
{
    const int8_t exponent = (int8_t)common_exponent(values, side * side);
    uint32_t residues[MOST_RICE_GROUPS * RICE_GROUP] = {0};
    row_above above = {0};
    to_integers(values, side, exponent, above.integers);
    put_bytes(writer, &exponent, sizeof exponent);
    put_bytes(writer, &above.integers[0], sizeof(uint32_t));
    for (int32_t x = 1; x < side; x++) {
        const uint32_t slope = x > 1 ? above.integers[x - 1] - above.integers[x - 2] : 0;
        residues[x] = zigzag(above.integers[x] - above.integers[x - 1] - slope);
    }
    for (int32_t z = 1; z < side; z++) {
        row_above row = {0};
        to_integers(values + z * side, side, exponent, row.integers);
        row.first_rise = row.integers[0] - above.integers[0];
        residues[z * side] = zigzag(row.first_rise - above.first_rise);
        for (int32_t x = 1; x < side; x++) {
            row.twists[x] = row.integers[x] - row.integers[x - 1] - above.integers[x] + above.integers[x - 1];
            residues[z * side + x] = zigzag(row.twists[x] - expected_twist(&above, x));
        }
        above = row;
    }
    lm_rice_pack(residues, groups_in(side), writer);
}

bool KERNEL(lm_unpack_floats)(byte_reader *reader, int32_t side, float *values, loam_error *error)
{
    int8_t exponent = 0;
    uint32_t residues[MOST_RICE_GROUPS * RICE_GROUP];
    row_above rows[2] = {0};
    if (!take_bytes(reader, &exponent, sizeof exponent) ||
        !take_bytes(reader, &rows[0].integers[0], sizeof(uint32_t)) ||
        (exponent != FLOAT_BITS && (exponent < -LARGEST_EXPONENT || exponent > LARGEST_EXPONENT)) ||
        !KERNEL(lm_rice_unpack)(reader, groups_in(side), residues)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "a chunk does not decode");
    }
    uint32_t slope = 0;
    for (int32_t x = 1; x < side; x++) {
        slope += unzigzag(residues[x]);
        rows[0].integers[x] = rows[0].integers[x - 1] + slope;
    }
    from_integers(rows[0].integers, side, exponent, values);
    for (int32_t z = 1; z < side; z++) {
        const row_above *restrict above = &rows[~z & 1];
        row_above *restrict row = &rows[z & 1];
        for (int32_t x = 1; x < side; x++) {
            row->twists[x] = unzigzag(residues[z * side + x]) + expected_twist(above, x);
        }
        uint32_t rise = row->first_rise = above->first_rise + unzigzag(residues[z * side]);
        for (int32_t x = 0; x < side; x++) {
            rise += row->twists[x];
            row->integers[x] = above->integers[x] + rise;
        }
        from_integers(row->integers, side, exponent, values + z * side);
    }
    return true;
}
