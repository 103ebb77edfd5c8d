#include "mesh/marching_cubes.h"

#include <assert.h>

// Sets the bit of each sample in a row that is rock.
static void mark_row(const float *row, int32_t width, float surface, uint64_t *rock, size_t words)
{
    int32_t x = 0;
    for (; x + 64 <= width; x += 64) {
        uint64_t bits = 0;
#pragma GCC unroll 16
        for (int32_t i = 0; i < 64; i += LANES) {
            bits |= (uint64_t)mask_bits(floats_load(row + x + i) < surface) << i;
        }
        rock[x / 64] = bits;
    }
    uint64_t rest = 0;
    for (; x + LANES <= width; x += LANES) {
        rest |= (uint64_t)mask_bits(floats_load(row + x) < surface) << x % 64;
    }
    for (; x < width; x++) {
        rest |= (uint64_t)(row[x] < surface) << x % 64;
    }
    rock[words - 2] = rest;
    rock[words - 1] = 0;
}

// A word in which each bit holds its neighbour along +x.
static inline uint64_t shifted(const uint64_t *word)
{
    return word[0] >> 1 | word[1] << 63;
}

// The bits of one word that start a cell, or an edge along x.
static inline uint64_t cells_in_word(int32_t width, size_t word)
{
    const int64_t left = (int64_t)width - 1 - (int64_t)word * 64;
    return left >= 64 ? UINT64_MAX : left > 0 ? ((uint64_t)1 << left) - 1 : 0;
}

/// The masks of a row of samples and of its neighbours: `above` along y, `beside` along z and `across` along both.
/// Where the grid ends, a row stands in for its missing neighbour.
typedef struct rows {
    const uint64_t *own, *above, *beside, *across;
    const uint64_t *skipped;
    size_t words; ///< How many words of a row hold samples.
} rows;

static inline rows rows_at(const march_grid *field, const march_scratch *scratch, int32_t y, int32_t z)
{
    const size_t words = march_words(field->count[0]);
    const size_t first = ((size_t)y * (size_t)field->count[2] + (size_t)z) * words;
    const size_t up = y + 1 < field->count[1] ? (size_t)field->count[2] * words : 0;
    const size_t down = z + 1 < field->count[2] ? words : 0;
    const uint64_t *own = scratch->rock + first;
    return (rows){own,
                  own + up,
                  own + down,
                  own + up + down,
                  scratch->skipped ? scratch->skipped + first : NULL,
                  ((size_t)field->count[0] + 63) / 64};
}

static inline uint64_t crossed_edges(const march_grid *field, const rows *near, size_t word, int32_t axis)
{
    const uint64_t own = near->own[word];
    return axis == 0   ? (own ^ shifted(near->own + word)) & cells_in_word(field->count[0], word)
           : axis == 1 ? own ^ near->above[word]
                       : own ^ near->beside[word];
}

static inline uint64_t crossed_cells(const march_grid *field, const rows *near, size_t word)
{
    const uint64_t own = near->own[word], next = shifted(near->own + word);
    const uint64_t unlike = (own ^ next) | (own ^ near->above[word]) | (own ^ near->beside[word]) |
                            (own ^ near->across[word]) | (own ^ shifted(near->above + word)) |
                            (own ^ shifted(near->beside + word)) | (own ^ shifted(near->across + word));
    return unlike & cells_in_word(field->count[0], word) & ~(near->skipped ? near->skipped[word] : 0);
}

static inline uint32_t two_bits(const uint64_t *row, size_t x)
{
    uint16_t bits;
    memcpy(&bits, (const char *)row + x / 8, sizeof bits);
    return (uint32_t)bits >> x % 8 & 3;
}

static inline uint64_t case_at(const rows *near, size_t x)
{
    return lm_cube_cases[two_bits(near->own, x) | two_bits(near->beside, x) << 2 | two_bits(near->above, x) << 4 |
                         two_bits(near->across, x) << 6];
}

// Most words have no crossings, and the baseline instruction set has no popcount, so zero is tested first.
static inline uint64_t count_bits(uint64_t bits)
{
    return bits ? (uint64_t)__builtin_popcountll(bits) : 0;
}

march_counts KERNEL(lm_march_count)(const march_grid *field, const march_scratch *scratch)
{
    const size_t words = march_words(field->count[0]);
    uint64_t *rock = scratch->rock;
    for (int32_t y = 0; y < field->count[1]; y++) {
        for (int32_t z = 0; z < field->count[2]; z++, rock += words) {
            mark_row(field->densities + y * field->stride[1] + z * field->stride[2], field->count[0], field->surface,
                     rock, words);
        }
    }
    march_counts counts = {0};
    for (int32_t y = 0; y < field->count[1]; y++) {
        for (int32_t z = 0; z < field->count[2]; z++) {
            const rows near = rows_at(field, scratch, y, z);
            const bool has_cells = y + 1 < field->count[1] && z + 1 < field->count[2];
            for (size_t word = 0; word < near.words; word++) {
                counts.vertices += count_bits(crossed_edges(field, &near, word, 0)) +
                                   count_bits(crossed_edges(field, &near, word, 1)) +
                                   count_bits(crossed_edges(field, &near, word, 2));
                for (uint64_t cells = has_cells ? crossed_cells(field, &near, word) : 0; cells; cells &= cells - 1) {
                    counts.triangles += case_at(&near, word * 64 + (size_t)__builtin_ctzll(cells)) & 15;
                }
            }
        }
    }
    return counts;
}

static inline uint32_t *vertex_indices_of_layer(const march_grid *field, const march_scratch *scratch, int32_t y)
{
    return scratch->numbers + (size_t)(y % scratch->layers) * (size_t)field->count[0] * (size_t)field->count[2] * 3;
}

static uint32_t fill_vertices(const march_grid *given, const march_scratch *scratch, int32_t y, march_output out,
                              uint32_t count)
{
    // The grid is copied, so that the compiler knows that writing a vertex cannot change it.
    const march_grid field = *given;
    uint32_t *numbers = vertex_indices_of_layer(&field, scratch, y);
    for (int32_t z = 0; z < field.count[2]; z++, numbers += (size_t)field.count[0] * 3) {
        const rows near = rows_at(&field, scratch, y, z);
        for (size_t word = 0; word < near.words; word++) {
#pragma GCC unroll 3
            for (int32_t axis = 0; axis < 3; axis++) {
                for (uint64_t edges = crossed_edges(&field, &near, word, axis); edges; edges &= edges - 1, count++) {
                    const int32_t at[3] = {(int32_t)word * 64 + __builtin_ctzll(edges), y, z};
                    numbers[at[0] * 3 + axis] = count;
                    edge_vertex(&field, at, axis, out.positions + count * out.pitch, out.normals + count * out.pitch);
                }
            }
        }
    }
    return count;
}

static uint32_t *fill_triangles(const march_grid *field, const march_scratch *scratch, int32_t y, uint32_t *indices)
{
    const uint32_t *numbers = vertex_indices_of_layer(field, scratch, y);
    const ptrdiff_t row = (ptrdiff_t)field->count[0] * 3,
                    layer = vertex_indices_of_layer(field, scratch, y + 1) - numbers;
    ptrdiff_t offsets[16] = {0};
    for (int32_t edge = 0; edge < 12; edge++) {
        int32_t start[3];
        edge_start(edge, start);
        offsets[edge] = start[0] * 3 + start[1] * layer + start[2] * row + edge / 4;
    }
    for (int32_t z = 0; z + 1 < field->count[2]; z++, numbers += row) {
        const rows near = rows_at(field, scratch, y, z);
        for (size_t word = 0; word < near.words; word++) {
            for (uint64_t cells = crossed_cells(field, &near, word); cells; cells &= cells - 1) {
                const size_t x = word * 64 + (size_t)__builtin_ctzll(cells);
                const uint32_t *own = numbers + x * 3;
                uint64_t entry = case_at(&near, x);
                for (uint64_t left = entry & 15; left > 0; left--, entry >>= 12, indices += 3) {
                    indices[0] = own[offsets[entry >> 4 & 15]];
                    indices[1] = own[offsets[entry >> 8 & 15]];
                    indices[2] = own[offsets[entry >> 12 & 15]];
                }
            }
        }
    }
    return indices;
}

void KERNEL(lm_march_fill)(const march_grid *field, const march_scratch *scratch, march_output out)
{
    assert(scratch->layers >= 2 && out.pitch >= 3);
    uint32_t count = 0;
    for (int32_t y = 0; y < field->count[1]; y++) {
        count = fill_vertices(field, scratch, y, out, count);
        if (y > 0) {
            out.indices = fill_triangles(field, scratch, y - 1, out.indices);
        }
    }
}
