// Every use of the compiler's vector extensions and intrinsics.
//
// A file named *_kernel.c is compiled once for the platform's baseline (SSE2, NEON or wasm SIMD), and on x86-64 once
// more for AVX2. The two differ in LANES and must give the same bits, so a lane never depends on its neighbours.
//
//     DECLARE_KERNEL(void, lm_scale, (float *values, size_t count));   in a header
//     void KERNEL(lm_scale)(float *values, size_t count) { ... }       in scale_kernel.c
//     BEST_KERNEL(lm_scale)(values, count);                            anywhere
#pragma once

#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX2__)
#include <immintrin.h>
#define LANES 8
#define INTEL(operation) _mm256_##operation
#elif defined(__SSE2__)
#include <emmintrin.h>
#define LANES 4
#define INTEL(operation) _mm_##operation
#else
#define LANES 4
#endif

#if defined(__SANITIZE_THREAD__)
#define CHECKS_THREADS
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define CHECKS_THREADS
#endif
#endif

/// Buffers that are padded to a multiple of this suit every kernel.
#define MOST_LANES 8

#ifdef LOAM_COMPILING_AVX2
#define KERNEL(name) name##_avx2
#else
#define KERNEL(name) name##_baseline
#endif

#ifdef LOAM_HAS_AVX2
#define BEST_KERNEL(name)                                                                                              \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? name##_avx2 : name##_baseline)
#else
#define BEST_KERNEL(name) name##_baseline
#endif

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DECLARE_KERNEL(result, name, parameters)                                                                       \
    result name##_baseline parameters;                                                                                 \
    result name##_avx2 parameters
// NOLINTEND(bugprone-macro-parentheses)

#define VECTOR_FUNCTION static inline __attribute__((always_inline, unused))

/// Put this before a short loop over vectors. At -O2 the compiler would otherwise keep them in memory.
#define UNROLLED _Pragma("GCC unroll 8")

/// For a long vector function with many callers. It is not inlined in WebAssembly, where each copy must be downloaded.
#ifdef __wasm__
#define LONG_VECTOR_FUNCTION static __attribute__((noinline, unused))
#else
#define LONG_VECTOR_FUNCTION VECTOR_FUNCTION
#endif

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES))); ///< Comparisons give these: all ones or all zeros.
typedef uint32_t uints __attribute__((vector_size(4 * LANES)));
typedef double half_doubles __attribute__((vector_size(4 * LANES)));
typedef __typeof__((half_doubles){0} < 0) half_mask; ///< The result of comparing half_doubles.

/// LANES doubles, which take two registers.
typedef struct doubles {
    half_doubles low, high;
} doubles;

VECTOR_FUNCTION floats floats_all(float value)
{
    return value - (floats){0};
}

VECTOR_FUNCTION ints ints_all(int32_t value)
{
    return value + (ints){0};
}

/// 0, 1, 2 and so on.
VECTOR_FUNCTION ints lane_numbers(void)
{
    static const int32_t numbers[MOST_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    ints lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

/// Loads and stores need no alignment.
VECTOR_FUNCTION floats floats_load(const float *from)
{
    floats values;
    memcpy(&values, from, sizeof values);
    return values;
}

VECTOR_FUNCTION void floats_store(float *to, floats values)
{
    memcpy(to, &values, sizeof values);
}

/// Stores the first `count` lanes, or all where there are fewer.
VECTOR_FUNCTION void floats_store_some(float *to, floats values, size_t count)
{
    if (count >= LANES) {
        floats_store(to, values);
        return;
    }
    float lanes[LANES];
    floats_store(lanes, values);
    memcpy(to, lanes, count * sizeof(float));
}

VECTOR_FUNCTION ints ints_load(const int32_t *from)
{
    ints values;
    memcpy(&values, from, sizeof values);
    return values;
}

VECTOR_FUNCTION ints ints_from_bytes(const uint8_t *from)
{
#if LANES == 8
    return (ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
#else
    return (ints){from[0], from[1], from[2], from[3]};
#endif
}

VECTOR_FUNCTION void ints_store(int32_t *to, ints values)
{
    memcpy(to, &values, sizeof values);
}

VECTOR_FUNCTION floats floats_from_ints(ints values)
{
    return __builtin_convertvector(values, floats);
}

/// Rounds towards zero. The values must fit.
VECTOR_FUNCTION ints ints_from_floats(floats values)
{
    return __builtin_convertvector(values, ints);
}

VECTOR_FUNCTION ints ints_select(ints mask, ints chosen, ints otherwise)
{
    return (mask & chosen) | (~mask & otherwise);
}

VECTOR_FUNCTION floats floats_select(ints mask, floats chosen, floats otherwise)
{
    return (floats)ints_select(mask, (ints)chosen, (ints)otherwise);
}

/// Bit n is lane n of a comparison.
VECTOR_FUNCTION uint32_t mask_bits(ints mask)
{
#ifdef INTEL
    return (uint32_t)INTEL(movemask_ps)((floats)mask);
#else
    const ints bits = mask & (ints){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/// a < b ? a : b, so b where either is NaN.
VECTOR_FUNCTION floats floats_min(floats a, floats b)
{
#ifdef INTEL
    return INTEL(min_ps)(a, b);
#else
    return floats_select(a < b, a, b);
#endif
}

/// a > b ? a : b
VECTOR_FUNCTION floats floats_max(floats a, floats b)
{
#ifdef INTEL
    return INTEL(max_ps)(a, b);
#else
    return floats_select(a > b, a, b);
#endif
}

VECTOR_FUNCTION floats floats_sqrt(floats values)
{
#ifdef INTEL
    return INTEL(sqrt_ps)(values);
#else
    return (floats){sqrtf(values[0]), sqrtf(values[1]), sqrtf(values[2]), sqrtf(values[3])};
#endif
}

VECTOR_FUNCTION floats floats_abs(floats values)
{
    return (floats)((ints)values & INT32_MAX);
}

VECTOR_FUNCTION floats floats_clamp(floats values, float low, float high)
{
    return floats_min(floats_max(values, floats_all(low)), floats_all(high));
}

VECTOR_FUNCTION floats floats_mix(floats from, floats to, floats share)
{
    return from + (to - from) * share;
}

/// Smoothstep: rises from 0 at `from` to 1 at `to`, which may be the lesser.
VECTOR_FUNCTION floats floats_ease(float from, float to, floats values)
{
    const floats t = floats_clamp((values - from) * (1 / (to - from)), 0, 1);
    return t * t * (3.0f - 2.0f * t);
}

/// To the nearest whole number, for values within 2^22 of zero.
VECTOR_FUNCTION floats floats_round(floats values)
{
    return (values + 0x1.8p23f) - 0x1.8p23f;
}

VECTOR_FUNCTION doubles doubles_all(double value)
{
    return (doubles){value - (half_doubles){0}, value - (half_doubles){0}};
}

VECTOR_FUNCTION doubles doubles_load(const double *from)
{
    doubles values;
    memcpy(&values.low, from, sizeof values.low);
    memcpy(&values.high, from + LANES / 2, sizeof values.high);
    return values;
}

VECTOR_FUNCTION void doubles_store(double *to, doubles values)
{
    memcpy(to, &values.low, sizeof values.low);
    memcpy(to + LANES / 2, &values.high, sizeof values.high);
}

VECTOR_FUNCTION doubles doubles_from_floats(floats v)
{
#if LANES == 8
    return (doubles){{v[0], v[1], v[2], v[3]}, {v[4], v[5], v[6], v[7]}};
#else
    return (doubles){{v[0], v[1]}, {v[2], v[3]}};
#endif
}

VECTOR_FUNCTION floats floats_from_doubles(doubles v)
{
#if LANES == 8
    return _mm256_set_m128(_mm256_cvtpd_ps(v.high), _mm256_cvtpd_ps(v.low));
#else
    return (floats){(float)v.low[0], (float)v.low[1], (float)v.high[0], (float)v.high[1]};
#endif
}

VECTOR_FUNCTION doubles doubles_add(doubles a, doubles b)
{
    return (doubles){a.low + b.low, a.high + b.high};
}

VECTOR_FUNCTION doubles doubles_subtract(doubles a, doubles b)
{
    return (doubles){a.low - b.low, a.high - b.high};
}

VECTOR_FUNCTION doubles doubles_scale(doubles a, double factor)
{
    return (doubles){a.low * factor, a.high * factor};
}

VECTOR_FUNCTION doubles doubles_shift(doubles a, double offset)
{
    return (doubles){a.low + offset, a.high + offset};
}

/// To the nearest whole number, for values within 2^51 of zero.
VECTOR_FUNCTION doubles doubles_round(doubles values)
{
    return doubles_shift(doubles_shift(values, 0x1.8p52), -0x1.8p52);
}

VECTOR_FUNCTION half_doubles half_select(half_mask mask, half_doubles chosen, half_doubles otherwise)
{
#if LANES == 8
    return _mm256_blendv_pd(otherwise, chosen, (half_doubles)mask);
#else
    return (half_doubles)ints_select((ints)mask, (ints)chosen, (ints)otherwise);
#endif
}

/// For values within 2^51 of zero. No result is -0.
VECTOR_FUNCTION doubles doubles_floor(doubles values)
{
    const doubles near = doubles_round(values);
    const ints one = (ints)doubles_all(1).low;
    return (doubles){near.low - (half_doubles)((ints)(near.low > values.low) & one),
                     near.high - (half_doubles)((ints)(near.high > values.high) & one)};
}

/// The even lanes, and then the odd ones.
VECTOR_FUNCTION doubles doubles_unzip(doubles v)
{
#if LANES == 8
    return (doubles){_mm256_permute4x64_pd(_mm256_unpacklo_pd(v.low, v.high), 0xd8),
                     _mm256_permute4x64_pd(_mm256_unpackhi_pd(v.low, v.high), 0xd8)};
#else
    return (doubles){{v.low[0], v.high[0]}, {v.low[1], v.high[1]}};
#endif
}

/// Gathers from LANES / 2 arrays. `low` gets the float at `index` in each, and `high` the float after it.
VECTOR_FUNCTION doubles doubles_from_pairs(const float *const *arrays, int32_t index)
{
#if LANES == 8
    __m128 halves[2];
    for (int32_t i = 0; i < 2; i++) {
        const __m128i first = _mm_loadl_epi64((const __m128i *)(arrays[2 * i] + index));
        halves[i] = _mm_loadh_pi((__m128)first, (const __m64 *)(arrays[2 * i + 1] + index));
    }
    return (doubles){_mm256_cvtps_pd(_mm_shuffle_ps(halves[0], halves[1], 0x88)),
                     _mm256_cvtps_pd(_mm_shuffle_ps(halves[0], halves[1], 0xdd))};
#else
    return (doubles){{arrays[0][index], arrays[1][index]}, {arrays[0][index + 1], arrays[1][index + 1]}};
#endif
}

/// The nearest whole number, modulo 2^32, for values within 2^51 of zero.
VECTOR_FUNCTION ints ints_nearest(doubles values)
{
    // The sum has no room for a fraction, so its low word is the answer.
    const doubles sum = doubles_shift(values, 0x1.8p52);
    const ints low = (ints)sum.low, high = (ints)sum.high;
#if LANES == 8
    return (ints)_mm256_permute4x64_pd((half_doubles)_mm256_shuffle_ps((floats)low, (floats)high, 0x88), 0xd8);
#else
    return (ints){low[0], low[2], high[0], high[2]};
#endif
}

/// Four floats on every platform, for work that comes in rows of four. Comparisons give a quad_mask.
typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_mask __attribute__((vector_size(16)));

VECTOR_FUNCTION quad quad_all(float value)
{
    return value - (quad){0};
}

VECTOR_FUNCTION quad quad_load(const float *from)
{
    quad values;
    memcpy(&values, from, sizeof values);
    return values;
}

/// LANES / 4 rows of four floats, which lie `pitch` apart.
VECTOR_FUNCTION floats floats_load_rows(const float *from, int32_t pitch)
{
#if LANES == 8
    return _mm256_set_m128(quad_load(from + pitch), quad_load(from));
#else
    return (void)pitch, quad_load(from);
#endif
}

/// Loads LANES / 4 rows of four 64-bit words, which lie `pitch` apart, and splits each word into its low and its high
/// float. Another thread may be storing words meanwhile, and each float is then either the old or the new value.
VECTOR_FUNCTION void floats_from_shared_rows(const _Atomic uint64_t *from, int32_t pitch, floats *low, floats *high)
{
#if LANES == 8 && !defined(CHECKS_THREADS)
    // The processor tears no aligned float, but a compiler would not merge atomic loads.
    const floats first = floats_load_rows((const float *)from, 2 * pitch);
    const floats second = floats_load_rows((const float *)(from + 2), 2 * pitch);
    *low = _mm256_shuffle_ps(first, second, 0x88);
    *high = _mm256_shuffle_ps(first, second, 0xdd);
#else
    uints lows = {0}, highs = {0};
    for (int32_t i = 0; i < LANES; i++) {
        const uint64_t word = atomic_load_explicit(&from[i / 4 * pitch + i % 4], memory_order_relaxed);
        lows[i] = (uint32_t)word;
        highs[i] = (uint32_t)(word >> 32);
    }
    *low = (floats)lows;
    *high = (floats)highs;
#endif
}

VECTOR_FUNCTION quad quad_min(quad a, quad b)
{
#ifdef INTEL
    return _mm_min_ps(a, b);
#else
    return floats_min(a, b);
#endif
}

VECTOR_FUNCTION quad quad_max(quad a, quad b)
{
#ifdef INTEL
    return _mm_max_ps(a, b);
#else
    return floats_max(a, b);
#endif
}

/// Four rows become their four columns.
VECTOR_FUNCTION void quad_transpose(quad rows[4])
{
#ifdef INTEL
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
#else
    const quad a = rows[0], b = rows[1], c = rows[2], d = rows[3];
    for (int32_t i = 0; i < 4; i++) {
        rows[i] = (quad){a[i], b[i], c[i], d[i]};
    }
#endif
}

VECTOR_FUNCTION uint32_t quad_bits(quad_mask mask)
{
#ifdef INTEL
    return (uint32_t)_mm_movemask_ps((quad)mask);
#else
    return mask_bits(mask);
#endif
}

/// Two doubles on every platform, for work that is the same along x and z. Comparisons give a duo_mask.
typedef double duo __attribute__((vector_size(16)));
typedef int64_t duo_mask __attribute__((vector_size(16)));

VECTOR_FUNCTION duo duo_all(double value)
{
    return value - (duo){0};
}

VECTOR_FUNCTION duo duo_select(duo_mask mask, duo chosen, duo otherwise)
{
#if LANES == 8
    return _mm_blendv_pd(otherwise, chosen, (duo)mask);
#else
    return (duo)(((quad_mask)mask & (quad_mask)chosen) | (~(quad_mask)mask & (quad_mask)otherwise));
#endif
}

VECTOR_FUNCTION bool duo_any(duo_mask mask)
{
    return quad_bits((quad_mask)mask) != 0;
}

VECTOR_FUNCTION duo duo_min(duo a, duo b)
{
#ifdef INTEL
    return _mm_min_pd(a, b);
#else
    return duo_select((duo_mask)(a < b), a, b);
#endif
}

VECTOR_FUNCTION duo duo_max(duo a, duo b)
{
#ifdef INTEL
    return _mm_max_pd(a, b);
#else
    return duo_select((duo_mask)(a > b), a, b);
#endif
}

VECTOR_FUNCTION duo duo_abs(duo values)
{
    return (duo)((duo_mask)values & INT64_MAX);
}

/// For values within 2^51 of zero.
VECTOR_FUNCTION duo duo_floor(duo values)
{
#if LANES == 8
    return _mm_floor_pd(values);
#else
    const duo rounded = (values + 0x1.8p52) - 0x1.8p52;
    return rounded - duo_select((duo_mask)(rounded > values), duo_all(1), duo_all(0));
#endif
}

/// Converts (a, b) to the floats (a, b, a, b).
VECTOR_FUNCTION quad quad_from_duo(duo values)
{
#ifdef INTEL
    const quad half = _mm_cvtpd_ps(values);
    return _mm_movelh_ps(half, half);
#else
    return (quad){(float)values[0], (float)values[1], (float)values[0], (float)values[1]};
#endif
}

/// Converts a word's two signed 32-bit halves to the floats (low, high, low, high).
VECTOR_FUNCTION quad quad_from_word(uint64_t word)
{
    return __builtin_convertvector((quad_mask)(duo_mask){(int64_t)word, (int64_t)word}, quad);
}

VECTOR_FUNCTION duo duo_from_word(uint64_t word)
{
    const quad_mask halves = (quad_mask)(duo_mask){(int64_t)word, 0};
#ifdef INTEL
    return _mm_cvtepi32_pd((__m128i)halves);
#else
    return (duo){halves[0], halves[1]};
#endif
}
