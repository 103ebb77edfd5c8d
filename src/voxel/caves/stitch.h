// Stitching caves to their heightfield. stitch.c lists the places that a draft affects, mouths.c then cuts the mouths
// there, and roofs.c copies the ground into the chunks. This header has what the three share.
#pragma once

#include "heightfield/samples.h"
#include "voxel/caves/caves.h"

#include <assert.h>

enum {
    /// Mouths are cut in square tiles of the heightfield's samples, which span about this many voxels.
    TILE_VOXELS = 32,
    MOST_TILE_SIDE = TILE_VOXELS / 2,
    /// The most heightfield samples along one side of a roof, with the cells round it.
    MOST_UNDER_ROOF = CAVE_APRON_SIDE / 2 + 4
};

/// Voxels by which the collar, the ring of cave ground round a mouth, passes under the heightfield's rim.
#define COLLAR_SINK 1.0

typedef struct stitch_job {
    draft *edit;
    terrain *parent, *caves;
    bool is_gone;                ///< The caves are being removed.
    int64_t division, tile_side; ///< Voxels along a heightfield cell, and samples along a tile.
    key_list written;            ///< The caves' written chunks near the changes, sorted.
    key_list columns;            ///< The columns of chunks whose roofs may have changed. Their y is 0.
    key_list tiles;              ///< The tiles whose mouths may have changed.
} stitch_job;

/// Brings the mouths in one tile up to date, and adds to `columns` those whose roofs that may alter.
bool lm_caves_cut_mouths(stitch_job *work, loam_chunk_key place, loam_error *error);

/// Brings the roofs in one column of chunks up to date, and writes the chunks that a mouth there passes through.
bool lm_caves_update_roofs(const stitch_job *work, loam_chunk_key column, loam_error *error);

/// The heightfield's samples over one column of chunks.
typedef struct column_ground {
    int64_t x, z; ///< The chunks' first sample.
    loam_window window;
    float heights[MOST_UNDER_ROOF * MOST_UNDER_ROOF];
    uint8_t holes[MOST_UNDER_ROOF * MOST_UNDER_ROOF];
} column_ground;

/// The heightfield's sample that is nearest to one of the caves', along x or z.
static inline int64_t nearest_sample(const stitch_job *work, int64_t index)
{
    return floor_divide(index + work->division / 2, work->division);
}

static inline bool read_ground(const stitch_job *work, loam_chunk_key column, column_ground *under, loam_error *error)
{
    under->x = (int64_t)column.x * CAVE_CHUNK_CELLS;
    under->z = (int64_t)column.z * CAVE_CHUNK_CELLS;
    const int32_t side = (int32_t)(CAVE_APRON_SIDE / work->division) + 4;
    under->window = (loam_window){floor_divide(under->x - 2, work->division),
                                  floor_divide(under->z - 2, work->division), side, side};
    assert(side <= MOST_UNDER_ROOF);
    return lm_samples_read(work->parent, work->edit, LOAM_CHANNEL_HEIGHT, 0, under->window, under->heights, error) &&
           lm_samples_read(work->parent, work->edit, LOAM_CHANNEL_HOLE, 0, under->window, under->holes, error);
}

/// The ground's height at a sample of the column, on the heightfield's own triangles. All their edges run through
/// samples of the caves, so the two surfaces match.
static inline float ground_height(const stitch_job *work, const column_ground *under, int32_t x, int32_t z)
{
    const int32_t k = (int32_t)work->division;
    const int32_t across = (int32_t)(under->x - under->window.x * k) + x,
                  down = (int32_t)(under->z - under->window.z * k) + z;
    const int32_t u = across % k, v = down % k;
    const int32_t pitch = under->window.width;
    const float *cell = under->heights + down / k * pitch + across / k;
    const double sum =
        u + v <= k ? (double)cell[0] * (k - u - v) + (double)cell[1] * u + (double)cell[pitch] * v
                   : (double)cell[pitch + 1] * (u + v - k) + (double)cell[1] * (k - v) + (double)cell[pitch] * (k - u);
    return (float)(sum / k);
}

static inline size_t start_of_column(const stitch_job *work, loam_chunk_key column)
{
    return lm_key_list_find(&work->written, (loam_chunk_key){column.x, INT32_MIN, column.z, 0});
}

/// Steps through the written chunks of a column, with `*next` starting at start_of_column.
static inline bool next_in_column(const stitch_job *work, loam_chunk_key column, size_t *next, loam_chunk_key *key)
{
    if (*next >= work->written.count) {
        return false;
    }
    *key = work->written.keys[(*next)++];
    return key->x == column.x && key->z == column.z;
}

static inline loam_chunk_key key_in_window(loam_window window, int32_t index)
{
    return (loam_chunk_key){.x = (int32_t)(window.x + index % window.width),
                            .z = (int32_t)(window.z + index / window.width)};
}

static inline bool add_window(key_list *list, loam_window window, loam_error *error)
{
    bool done = true;
    for (int32_t i = 0; done && i < window.width * window.depth; i++) {
        done = lm_key_list_add(list, key_in_window(window, i), error);
    }
    return done;
}
