// Marching cubes (Lorensen and Cline), working on bit masks of which samples are rock, that is, below the surface
// value. A first pass counts the vertices and triangles, and a second writes them.
#pragma once

#include "base/maths/maths.h"
#include "base/simd.h"

/// The triangles for each case. A cell's corners are numbered x + 2 z + 4 y, and bit n of its case is set where corner
/// n is rock. Edge 4 a + n runs along axis a, and the two bits of n are its position on the other two axes, in the
/// order x, y, z. An entry has the number of triangles in its lowest 4 bits, and then one edge in each 4 bits.
extern const uint64_t lm_cube_cases[256];

/// The offset along each axis of an edge's lower end.
static inline void edge_start(int32_t edge, int32_t start[3])
{
    const int32_t axis = edge / 4;
    start[axis] = 0;
    start[axis == 0] = edge & 1;
    start[2 - (axis == 2)] = edge >> 1 & 1;
}

/// How far along an edge the surface crosses it, from densities of opposite sign. The result stays away from the ends,
/// so that no triangle is degenerate, and is a multiple of 2^-12, so that positions on a lattice are exact.
static inline float crossing_share(float from, float to)
{
    const float share = from / (from - to);
    const float held = share >= 0x1p-10f ? MIN(share, 1 - 0x1p-10f) : share < 0x1p-10f ? 0x1p-10f : 0.5f;
    return (held + 0x1.8p11f) - 0x1.8p11f;
}

typedef struct march_grid {
    const float *densities; ///< Of sample (0, 0, 0).
    int32_t count[3];
    ptrdiff_t stride[3];
    float surface;
    bool has_apron;    ///< One more sample can be read beyond each side of the grid.
    float scale[3];    ///< From samples to positions.
    float per_step[3]; ///< 1 over the samples' true spacing, for normals.
} march_grid;

/// Twice the density's gradient along one axis: a central difference, or a one-sided one at the grid's edge.
static inline float slope_at(const march_grid *field, const float *sample, int32_t index, int32_t axis)
{
    const ptrdiff_t stride = field->stride[axis];
    if (field->has_apron || (index > 0 && index < field->count[axis] - 1)) {
        return sample[stride] - sample[-stride];
    }
    return 2 * (index > 0 ? sample[0] - sample[-stride] : sample[stride] - sample[0]);
}

/// The position and normal of the vertex on the edge that starts at sample `at` and runs along `axis`.
VECTOR_FUNCTION void edge_vertex(const march_grid *field, const int32_t at[3], int32_t axis, float *position,
                                 float *normal)
{
    const float *from = field->densities + at[0] + at[1] * field->stride[1] + at[2] * field->stride[2];
    const float *to = from + field->stride[axis];
    const float share = crossing_share(*from - field->surface, *to - field->surface);
    float rise[3];
    for (int32_t i = 0; i < 3; i++) {
        const float near = slope_at(field, from, at[i], i);
        rise[i] = near + (slope_at(field, to, at[i] + (i == axis), i) - near) * share;
        position[i] = ((float)at[i] + (i == axis ? share : 0)) * field->scale[i];
    }
    // On a thin wall the central differences can point into the rock. The difference of the edge's own ends never does.
    const float outwards = *from < field->surface ? 1 : -1;
    rise[axis] = rise[axis] * outwards > 0 ? rise[axis] : 2 * (*to - *from);
    float square = 0;
    for (int32_t i = 0; i < 3; i++) {
        rise[i] *= field->per_step[i];
        square += rise[i] * rise[i];
    }
    const bool is_sound = square > 1e-30f && square < 1e37f;
    const float shrink = 1 / sqrtf(square);
    for (int32_t i = 0; i < 3; i++) {
        normal[i] = is_sound ? rise[i] * shrink : i == axis ? outwards : 0;
    }
}

/// Working memory, which the caller allocates. lm_march_count fills `rock`, and lm_march_fill reads it.
typedef struct march_scratch {
    uint64_t *rock;          ///< A bit for each sample, in march_words words for each row.
    const uint64_t *skipped; ///< In the same layout, the cells that get no triangles. May be NULL.
    uint32_t *numbers;       ///< For each sample in `layers` layers, the indices of the vertices on its three edges.
    /// 2, used alternately, or all the grid's layers where the caller needs the indices afterwards.
    int32_t layers;
} march_scratch;

/// The words in a row's mask. There is a spare word at the end, so that a shift can always read the next one.
static inline size_t march_words(int32_t width)
{
    return (size_t)width / 64 + 2;
}

typedef struct march_counts {
    uint64_t vertices, triangles;
} march_counts;

typedef struct march_output {
    float *positions, *normals;
    size_t pitch; ///< Floats from one vertex to the next.
    uint32_t *indices;
} march_output;

DECLARE_KERNEL(march_counts, lm_march_count, (const march_grid *field, const march_scratch *scratch));
DECLARE_KERNEL(void, lm_march_fill, (const march_grid *field, const march_scratch *scratch, march_output out));
