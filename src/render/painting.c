#include "render/painting.h"

#include "base/hash.h"
#include "base/maths.h"
#include "render/renderer.h"

enum {
    NOISE_SIDE = 256,
    NOISE_TEXELS = NOISE_SIDE * NOISE_SIDE,
    WAVE_COUNT = 120
};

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
    memset(values, 0, (size_t)side * (size_t)side * sizeof *values);
    float amplitude = 1;
    for (int32_t octave = 0; octave < sum.count && sum.cycles << octave < side; octave++) {
        const int32_t cycles = sum.cycles << octave, size = side / cycles;
        const uint32_t seed = sum.seed * 16 + (uint32_t)octave;
        // Each lattice is moved, or all octaves would be zero at the same points.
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

facet lm_facet_at(float x, float z, loam_extent lattice, uint32_t seed)
{
    x = (x + 1) * (float)lattice.x;
    z = (z + 1) * (float)lattice.z;
    facet nearest = {0};
    float first = 9, second = 9;
    for (int i = 0; i < 9; i++) {
        const int32_t column = (int32_t)x + i % 3 - 1, row = (int32_t)z + i / 3 - 1;
        const uint64_t hash = lattice_hash(column % lattice.x, row % lattice.z, seed);
        const float across = x - (float)column - 0.5f - 0.5f * signed_byte(hash, 0);
        const float down = z - (float)row - 0.5f - 0.5f * signed_byte(hash, 1);
        const float squared = across * across + down * down;
        second = MIN(second, MAX(squared, first));
        if (squared < first) {
            first = squared;
            nearest = (facet){across, down, 0, hash};
        }
    }
    nearest.border = sqrtf(second) - sqrtf(first);
    return nearest;
}

// The slopes of a sea: many sines that fit the texture a whole number of times, most of them near the wind's way.
static void add_waves(float *slope_x, float *slope_z)
{
    float cosines[NOISE_SIDE];
    for (int i = 0; i < NOISE_SIDE; i++) {
        cosines[i] = (float)lm_cos_degrees(360.0 * i / NOISE_SIDE);
    }
    uint64_t seed = 5;
    for (int wave = 0; wave < WAVE_COUNT; wave++) {
        const double angle = chance(&seed, -60, 60) + chance(&seed, -50, 50), cycles = 5 * exp2f(chance(&seed, 0, 3));
        const float x = (float)lm_cos_degrees(angle), z = (float)lm_sin_degrees(angle);
        const int across = (int)lround(cycles * x), down = (int)lround(cycles * z);
        const int phase = (int)chance(&seed, 0, NOISE_SIDE);
        for (int i = 0; i < NOISE_TEXELS; i++) {
            const float slope = cosines[(phase + i % NOISE_SIDE * across + i / NOISE_SIDE * down) & (NOISE_SIDE - 1)] *
                                sqrtf(2.0f / WAVE_COUNT);
            slope_x[i] += slope * x;
            slope_z[i] += slope * z;
        }
    }
}

bool lm_make_noise(const gl_api *gl, const loam_allocator *allocator, texture *noise, loam_error *error)
{
    struct {
        float channels[4][NOISE_TEXELS];
        uint8_t texels[NOISE_TEXELS][4];
    } *work = lm_allocate_zeroed(allocator, 1, sizeof *work, error);
    if (!work) {
        return false;
    }
    lm_paint_noise(work->channels[0], NOISE_SIDE, (octaves){8, 5, 0.5f, 1});
    lm_paint_noise(work->channels[1], NOISE_SIDE, (octaves){16, 4, 0.7f, 2});
    add_waves(work->channels[2], work->channels[3]);
    for (int i = 0; i < NOISE_TEXELS; i++) {
        for (int channel = 0; channel < 4; channel++) {
            work->texels[i][channel] = (uint8_t)CLAMP(128 + work->channels[channel][i] * 255 / 7, 0, 255);
        }
    }
    *noise =
        (texture){0, UNIT_NOISE, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}, FILTER_REPEATING, NOISE_SIDE, NOISE_SIDE, 0};
    lm_texture_allocate(gl, noise);
    lm_texture_write(gl, noise, 0, work->texels);
    lm_texture_make_mipmaps(gl, noise);
    lm_release(allocator, work);
    return true;
}
