// Gradient noise (Perlin, "Improving Noise", 2002) as SIMD functions, with one point in each lane.
//
// The corners are interpolated along x first. The result for a lattice line holds for every point with the same x, so a
// grid computes it once for many rows, and still gets the same bits as a single point.
#pragma once

#include "generate/noise/noise.h"

#define X_PRIME 0x9e3779b1u
#define Y_PRIME 0xc2b2ae3du
#define Z_PRIME 0x85ebca77u

/// Points on the ground plane.
typedef struct places {
    doubles x, z;
} places;

/// Where points lie between two lattice lines of one axis.
typedef struct lattice_span {
    uints first, second; ///< The indices of the two lines, times the axis's prime.
    floats part, blend;  ///< The fraction of the way between the lines, and its quintic fade.
} lattice_span;

/// The noise on a lattice line or plane, and its slope away from there.
typedef struct lattice_line {
    floats value, slope;
} lattice_line;

/// The interpolation weights for the value and the slope on each side of a span.
typedef struct span_weights {
    floats first_value, first_slope, second_value, second_slope;
} span_weights;

VECTOR_FUNCTION lattice_span span_along(const noise_axis *axis, doubles position, uint32_t prime)
{
    doubles at = doubles_shift(doubles_scale(position, axis->frequency), axis->offset);
    if (axis->period) {
        at = doubles_subtract(at, doubles_scale(doubles_round(doubles_scale(at, 1.0 / axis->period)), axis->period));
    }
    uints first = (uints)ints_nearest(at), second = first + 1;
    if (axis->period) {
        first += (uints)(((ints)first < 0) & axis->period);
        second = (first + 1) & (uints)(first + 1 != (uint32_t)axis->period);
    }
    const floats t = floats_from_doubles(doubles_subtract(at, doubles_round(at))) + 0.5f;
    return (lattice_span){first * prime, second * prime, t, t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f)};
}

VECTOR_FUNCTION uints scramble(uints key)
{
    return (key ^ (key >> 15)) * 0x2c1b3c6du;
}

/// Approximates a sine with two parabolas. The amplitude is 2^60, and an angle of 2^32 is a full turn.
VECTOR_FUNCTION floats rough_sine(uints angle)
{
    const floats signed_angle = floats_from_ints((ints)angle);
    return signed_angle * (0x1p31f - floats_abs(signed_angle));
}

VECTOR_FUNCTION floats rough_cosine(uints angle)
{
    return rough_sine(angle + 0x40000000u);
}

// These undo rough_sine's amplitude, and bring the greatest value that an octave can take to just under 1.
#define SCALE_2D (0x1p-60f * 1.33f)
#define SCALE_3D (0x1p-60f * 1.08f)

VECTOR_FUNCTION lattice_line line_2d(const lattice_span *x, uints line_key)
{
    const uints first = scramble(x->first ^ line_key), second = scramble(x->second ^ line_key);
    return (lattice_line){
        floats_mix(rough_cosine(first) * x->part, rough_cosine(second) * (x->part - 1.0f), x->blend),
        floats_mix(rough_sine(first), rough_sine(second), x->blend),
    };
}

VECTOR_FUNCTION span_weights weights_of(const lattice_span *span, float scale)
{
    const floats second = span->blend * scale, first = scale - second;
    return (span_weights){first, first * span->part, second, second * (span->part - 1.0f)};
}

VECTOR_FUNCTION floats between_lines(lattice_line first, lattice_line second, span_weights weights)
{
    return (first.value * weights.first_value + first.slope * weights.first_slope) +
           (second.value * weights.second_value + second.slope * weights.second_slope);
}

VECTOR_FUNCTION floats octave_2d(const noise_octave *octave, places at, float amplitude)
{
    const lattice_span x = span_along(&octave->x, at.x, X_PRIME), z = span_along(&octave->z, at.z, Z_PRIME);
    return between_lines(line_2d(&x, z.first + octave->seed), line_2d(&x, z.second + octave->seed),
                         weights_of(&z, amplitude * SCALE_2D));
}

/// Rotates by about 37 degrees, so that it takes many octaves to bring the axes back near themselves.
VECTOR_FUNCTION places rotate_places(places at)
{
    return (places){doubles_add(doubles_scale(at.x, 0.8), doubles_scale(at.z, 0.6)),
                    doubles_subtract(doubles_scale(at.z, 0.8), doubles_scale(at.x, 0.6))};
}

/// Folds an octave into a crest, weighted by the crest before it (Musgrave's ridged multifractal).
VECTOR_FUNCTION floats next_crest(floats octave, floats last_crest)
{
    const floats fold = 1.0f - floats_abs(octave);
    return fold * fold * floats_min(last_crest * 1.5f, floats_all(1));
}

/// The first `count` octaves of a field.
VECTOR_FUNCTION floats octaves_2d(const noise_field *field, places at, int32_t count)
{
    floats sum = {0}, crest = floats_all(1);
    for (const noise_octave *octave = field->octaves; octave < field->octaves + count; octave++) {
        if (field->is_rotated) {
            at = rotate_places(at);
        }
        if (field->ridged) {
            crest = next_crest(octave_2d(octave, at, 1), crest);
            sum += crest * octave->amplitude;
        } else {
            sum += octave_2d(octave, at, octave->amplitude);
        }
    }
    return sum;
}

VECTOR_FUNCTION floats field_2d(const noise_field *field, places at)
{
    return octaves_2d(field, at, field->count);
}
