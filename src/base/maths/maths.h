// Small arithmetic and vector helpers, and a sine and cosine that give the same bits on every platform, which the C
// library's do not.
#pragma once

#include <loam/base.h>

#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

/// floor, for values that fit. Plain SSE2 has no instruction for it, and the C library's call is slow.
static inline int64_t floor_to_int(double value)
{
    const int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
}

/// The remainder from 0 to period - 1, for negative values too.
static inline int64_t wrap_index(int64_t value, int64_t period)
{
    const int64_t rest = value % period;
    return rest < 0 ? rest + period : rest;
}

/// Division that rounds down, to go with wrap_index.
static inline int64_t floor_divide(int64_t value, int64_t divisor)
{
    return (value - wrap_index(value, divisor)) / divisor;
}

/// Rises smoothly from 0 where `value` is `from` to 1 where it is `to`.
static inline float smoothstepf(float from, float to, float value)
{
    const float t = CLAMP((value - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3 - 2 * t);
}

static inline uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float bits_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/// Converts to a 16-bit float, rounding towards zero. Values that are too large become the largest finite one.
static inline uint16_t half_bits(float value)
{
    const uint32_t bits = float_bits(value);
    const int32_t rebased = (int32_t)((bits & 0x7fffffff) >> 13) - ((127 - 15) << 10);
    return (uint16_t)((bits >> 16 & 0x8000) | (uint32_t)(rebased < 0x400 ? 0 : MIN(rebased, 0x7bff)));
}

static inline loam_vec3 vec3_add(loam_vec3 a, loam_vec3 b)
{
    return (loam_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline loam_vec3 vec3_subtract(loam_vec3 a, loam_vec3 b)
{
    return (loam_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline loam_vec3 vec3_scale(loam_vec3 a, double factor)
{
    return (loam_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vec3_dot(loam_vec3 a, loam_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline loam_vec3 vec3_cross(loam_vec3 a, loam_vec3 b)
{
    return (loam_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(loam_vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

static inline loam_vec3 vec3_normalise(loam_vec3 a)
{
    return vec3_scale(a, 1.0 / vec3_length(a));
}

static inline bool vec3_is_finite(loam_vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

typedef struct camera_axes {
    loam_vec3 right, up, forward;
} camera_axes;

/// An orthonormal basis that looks along `forward`. If `up` is parallel to that, north is used in its place.
camera_axes lm_axes_towards(loam_vec3 forward, loam_vec3 up);

/// The square of the distance from a point to a box, which is 0 inside.
static inline double square_to_box(loam_vec3 point, loam_box box)
{
    const loam_vec3 gap = {point.x - CLAMP(point.x, box.min.x, box.max.x),
                           point.y - CLAMP(point.y, box.min.y, box.max.y),
                           point.z - CLAMP(point.z, box.min.z, box.max.z)};
    return vec3_dot(gap, gap);
}

/// Exact at multiples of 90 degrees.
double lm_sin_degrees(double degrees);
double lm_cos_degrees(double degrees);
