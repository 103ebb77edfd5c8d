// Value noise that can tile. Its lattice is rotated, so that octaves do not line up into stripes.
#pragma once

#include "base/hash.h"
#include "base/maths/maths.h"

/// A random value from -1 to 1 for a lattice point.
static inline double hashed_value(uint64_t seed, int64_t x, int64_t z)
{
    return (double)(hash_mix(hash_mix(seed, (uint64_t)x), (uint64_t)z) >> 40) * 0x1p-23 - 1;
}

/// Noise from -1 to 1. With `tiled` it has a period of 1 in u and in v. One unit of u moves (a, -b) on the lattice, and
/// one unit of v moves (b, a), so `a` and `b` set both the frequency and the rotation.
static inline double value_noise(double u, double v, int64_t a, int64_t b, bool tiled, uint64_t seed)
{
    const double x = (double)a * u + (double)b * v + hashed_value(seed, 0, 1);
    const double z = (double)a * v - (double)b * u + hashed_value(seed, 1, 0);
    const int64_t column = floor_to_int(x);
    const int64_t row = floor_to_int(z);
    double corners[4];
    for (int64_t i = 0; i < 4; i++) {
        // A lattice point is hashed by its own u and v times a² + b², which are whole numbers and so can be wrapped.
        const int64_t along_u = a * (column + i % 2) - b * (row + i / 2);
        const int64_t along_v = b * (column + i % 2) + a * (row + i / 2);
        const int64_t period = a * a + b * b;
        corners[i] = tiled ? hashed_value(seed, wrap_index(along_u, period), wrap_index(along_v, period))
                           : hashed_value(seed, along_u, along_v);
    }
    const double s = x - (double)column;
    const double t = z - (double)row;
    const double across = s * s * (3 - 2 * s);
    const double near = corners[0] + (corners[1] - corners[0]) * across;
    const double far = corners[2] + (corners[3] - corners[2]) * across;
    return near + (far - near) * t * t * (3 - 2 * t);
}
