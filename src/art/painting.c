#include "art/painting.h"

#include "base/hash.h"
#include "base/maths/maths.h"

#include <assert.h>

static uint64_t lattice_hash(int32_t x, int32_t z, uint32_t seed)
{
    return hash_mix(seed, (uint64_t)(uint32_t)x << 32 | (uint32_t)z);
}

static float signed_byte(uint64_t hash, int index)
{
    return (float)(hash >> (8 * index) & 255) / 127.5f - 1;
}

static void add_lattice_cell(float *values, int32_t side, int32_t size, loam_extent first, const uint64_t corners[4],
                             float amplitude)
{
    float slope_x[4], slope_z[4];
    for (int i = 0; i < 4; i++) {
        slope_x[i] = signed_byte(corners[i], 0) * amplitude;
        slope_z[i] = signed_byte(corners[i], 1) * amplitude;
    }
    for (int32_t row = 0; row < size; row++) {
        const float z = ((float)row + 0.5f) / (float)size, down = z * z * (3 - 2 * z);
        float *line = values + ((first.z + row) & (side - 1)) * side;
        for (int32_t column = 0; column < size; column++) {
            const float x = ((float)column + 0.5f) / (float)size, across = x * x * (3 - 2 * x);
            const float north =
                (slope_x[0] * x + slope_z[0] * z) * (1 - across) + (slope_x[1] * (x - 1) + slope_z[1] * z) * across;
            const float south = (slope_x[2] * x + slope_z[2] * (z - 1)) * (1 - across) +
                                (slope_x[3] * (x - 1) + slope_z[3] * (z - 1)) * across;
            line[(first.x + column) & (side - 1)] += north + (south - north) * down;
        }
    }
}

void lm_paint_noise(float *values, int32_t side, octaves sum)
{
    assert((side & (side - 1)) == 0 && (sum.cycles & (sum.cycles - 1)) == 0);
    memset(values, 0, (size_t)side * (size_t)side * sizeof *values);
    float amplitude = 1;
    for (int32_t octave = 0; octave < sum.count && sum.cycles << octave < side; octave++) {
        const int32_t cycles = sum.cycles << octave, size = side / cycles;
        const uint32_t seed = sum.seed * 16 + (uint32_t)octave;
        // Each octave's lattice is offset, or all octaves would be zero at the same points.
        const uint64_t shift = lattice_hash(-1, -1, seed);
        for (int32_t cell = 0; cell < cycles * cycles; cell++) {
            const int32_t x = cell % cycles, z = cell / cycles, east = (x + 1) % cycles, south = (z + 1) % cycles;
            const uint64_t corners[4] = {lattice_hash(x, z, seed), lattice_hash(east, z, seed),
                                         lattice_hash(x, south, seed), lattice_hash(east, south, seed)};
            const loam_extent first = {x * size + (int32_t)(shift & 1023), z * size + (int32_t)(shift >> 10 & 1023)};
            add_lattice_cell(values, side, size, first, corners, amplitude);
        }
        amplitude *= sum.gain;
    }
    double total = 0, squares = 0;
    for (int32_t i = 0; i < side * side; i++) {
        total += values[i];
        squares += values[i] * values[i];
    }
    const double mean = total / (side * side);
    const float scale = (float)(1 / sqrt(squares / (side * side) - mean * mean));
    for (int32_t i = 0; i < side * side; i++) {
        values[i] = (values[i] - (float)mean) * scale;
    }
}

voronoi_cell lm_voronoi_at(voronoi_lattice *lattice, float x, float z)
{
    x = (x + 1) * (float)lattice->size.x;
    z = (z + 1) * (float)lattice->size.z;
    const bool has_moved = lattice->cell.x != (int32_t)x || lattice->cell.z != (int32_t)z;
    lattice->cell = (loam_extent){(int32_t)x, (int32_t)z};
    for (int i = 0; has_moved && i < 9; i++) {
        const int32_t column = (int32_t)x + i % 3 - 1, row = (int32_t)z + i / 3 - 1;
        const uint64_t hash = lattice_hash(column % lattice->size.x, row % lattice->size.z, lattice->seed);
        lattice->around[i] = (voronoi_cell){(float)column + 0.5f + 0.5f * signed_byte(hash, 0),
                                            (float)row + 0.5f + 0.5f * signed_byte(hash, 1), 0, hash};
    }
    const voronoi_cell *nearest = lattice->around;
    float first = 9, second = 9;
    for (const voronoi_cell *point = lattice->around; point < lattice->around + 9; point++) {
        const float squared = (x - point->x) * (x - point->x) + (z - point->z) * (z - point->z);
        second = MIN(second, MAX(squared, first));
        nearest = squared < first ? point : nearest;
        first = MIN(first, squared);
    }
    return (voronoi_cell){x - nearest->x, z - nearest->z, sqrtf(second) - sqrtf(first), nearest->seed};
}
