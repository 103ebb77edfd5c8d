#include "voxel/voxel_chunk.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"

#include <assert.h>

static size_t samples_of(const voxel_chunk *rock)
{
    return (size_t)rock->side * (size_t)rock->side * (size_t)rock->side;
}

bool lm_cell_is_hidden(const voxel_chunk *rock, int32_t x, int32_t y, int32_t z)
{
    assert(MIN(MIN(x, y), z) >= 0 && MAX(MAX(x, y), z) < rock->side - 1);
    const uint8_t column = rock->roof ? rock->roof->columns[z * CAVE_CHUNK_CELLS + x] : COLUMN_OPEN;
    for (int32_t corner = 0; column == COLUMN_COVERED && corner < 8; corner++) {
        if (rock->densities[voxel_index(rock->side, x + (corner & 1), y + (corner >> 2), z + (corner >> 1 & 1))] >= 0) {
            return false;
        }
    }
    return column != COLUMN_OPEN;
}

static void copy_or_clear(void *to, const void *from, size_t size)
{
    if (to && from) {
        memcpy(to, from, size);
    } else if (to) {
        memset(to, 0, size);
    }
}

voxel_chunk *lm_voxel_chunk_create(chunk_site site, const voxel_chunk *source, uint32_t extras, loam_error *error)
{
    extras |= voxel_extras(source);
    const int32_t side = site.grid->lattice.chunk_cells + 1;
    assert(side <= MOST_CHUNK_SIDE && (!source || source->side == side));
    const size_t samples = (size_t)side * (size_t)side * (size_t)side;
    const size_t paint_size = extras & WITH_PAINT ? samples * sizeof(loam_layer_mix) : 0;
    const size_t size =
        sizeof(voxel_chunk) + samples * sizeof(float) + paint_size + (extras & WITH_ROOF ? sizeof(cave_roof) : 0);
    voxel_chunk *rock = lm_allocate(site.allocator, 1, size, error);
    if (!rock) {
        return NULL;
    }
    char *rest = (char *)(rock->densities + samples);
    *rock = (voxel_chunk){.base.size = size,
                          .side = side,
                          .paint = extras & WITH_PAINT ? (loam_layer_mix *)rest : NULL,
                          .roof = extras & WITH_ROOF ? (cave_roof *)(rest + paint_size) : NULL};
    if (source) {
        memcpy(rock->densities, source->densities, samples * sizeof(float));
    }
    copy_or_clear(rock->paint, source ? source->paint : NULL, paint_size);
    copy_or_clear(rock->roof, source ? source->roof : NULL, sizeof(cave_roof));
    return rock;
}

enum {
    HAS_ROCK = 1,
    HAS_AIR = 2,
    HAS_NON_FINITE = 4
};

// Returns the HAS_ flags of some densities.
static uint32_t classify(const float *values, int32_t count)
{
    int32_t in_rock = 0, finite_count = 0;
    for (int32_t i = 0; i < count; i++) {
        in_rock += values[i] < 0;
        finite_count += fabsf(values[i]) <= 1e37f;
    }
    return (in_rock > 0 ? HAS_ROCK : 0u) | (in_rock < count ? HAS_AIR : 0u) |
           (finite_count < count ? HAS_NON_FINITE : 0u);
}

static uint32_t classify_layer(chunk_site site, const voxel_chunk *rock, int32_t y)
{
    const int32_t side = rock->side;
    const float *layer = rock->densities + voxel_index(side, 0, y, 0);
    if (!rock->roof) {
        return classify(layer, side * side);
    }
    enum {
        SIDE = CAVE_CHUNK_CELLS + 1
    };
    float shown[SIDE * SIDE] = {0};
    const float height = layer_height(&site.grid->lattice, site.key, y);
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        shown[i] = under_roof(&site.grid->lattice, rock->roof, i % SIDE, i / SIDE, height, layer[i]);
    }
    return classify(shown, SIDE * SIDE) | (classify(layer, side * side) & HAS_NON_FINITE);
}

// Sets the range of heights to cover each layer of cells that has both rock and air. Returns false where a number in
// the chunk is not finite.
static bool find_range(chunk_site site, voxel_chunk *rock)
{
    const voxel_lattice *lattice = &site.grid->lattice;
    const sample_box box = chunk_box(lattice, site.key, 0);
    uint32_t below = classify_layer(site, rock, 0);
    uint32_t all = below | (rock->roof ? classify(rock->roof->heights, COUNT_OF(rock->roof->heights)) : 0);
    rock->base.range = NO_RANGE;
    for (int32_t y = 1; y < rock->side; y++) {
        const uint32_t above = classify_layer(site, rock, y);
        if ((below | above) == (HAS_ROCK | HAS_AIR)) {
            rock->base.range =
                join_ranges(rock->base.range, range_holding(lattice_place(lattice, 1, box_index(&box, 1, y - 1)),
                                                            lattice_place(lattice, 1, box_index(&box, 1, y))));
        }
        all |= above;
        below = above;
    }
    return !(all & HAS_NON_FINITE);
}

chunk *lm_voxel_chunk_seal(chunk_site site, voxel_chunk *rock, loam_error *error)
{
    if (!find_range(site, rock)) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "a density is not finite");
        lm_release(site.allocator, rock);
        return NULL;
    }
    const size_t paint_size = samples_of(rock) * sizeof(loam_layer_mix);
    const char *paint = (const char *)rock->paint;
    if (paint && paint[0] == 0 && memcmp(paint, paint + 1, paint_size - 1) == 0) {
        rock->paint = NULL;
    }
    uint64_t hash = lm_hash(rock->densities, samples_of(rock) * sizeof(float), 0);
    hash = rock->paint ? hash_mix(hash, lm_hash(rock->paint, paint_size, 0)) : hash;
    rock->base.hash = rock->roof ? hash_mix(hash, lm_hash(rock->roof, sizeof *rock->roof, 0)) : hash;
    return &rock->base;
}

uint64_t lm_voxel_differences(const voxel_chunk *before, const voxel_chunk *after)
{
    assert(before->side == after->side);
    static const loam_layer_mix blank;
    const int32_t cells = after->side - 1;
    uint64_t count = 0;
    for (int32_t own = 0; own < cells * cells * cells; own++) {
        const int32_t i = voxel_index(after->side, own % cells, own / cells / cells, own / cells % cells);
        count += before->densities[i] != after->densities[i] ||
                 memcmp(before->paint ? &before->paint[i] : &blank, after->paint ? &after->paint[i] : &blank,
                        sizeof blank) != 0;
    }
    return count;
}
