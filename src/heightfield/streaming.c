// A heightfield's kind_streaming: which chunks the viewers need in memory. As in a clipmap, each level of detail (LOD)
// needs the chunks in a disc round the viewer, whose radius is twice that of the level below.
#include "heightfield/heightfield_kind.h"

#include <assert.h>

/// A viewer's disc along one axis, in chunks of one level.
typedef struct disc_axis {
    double centre, reach;
    double period;        ///< The size of a torus, which need not be a whole number. Otherwise 0.
    int64_t first, count; ///< The chunks that the disc may reach.
    int64_t chunks;       ///< How many chunks one period has, or 0.
} disc_axis;

static disc_axis disc_axis_of(const grid *shape, int32_t cells, int32_t level, double centre_in_cells, double reach)
{
    const double side = (double)((int64_t)CHUNK_CELLS << level);
    const double far = (double)ENDLESS_REACH / side;
    disc_axis along = {.centre = CLAMP(centre_in_cells / side, -2 * far, 2 * far), .reach = reach};
    double start = along.centre - reach;
    if (shape->domain == LOAM_DOMAIN_TORUS) {
        along.period = cells / side;
        along.chunks = last_sample(cells, level + CHUNK_SHIFT);
        start -= floor(start / along.period) * along.period;
    }
    along.first = floor_to_int(start);
    along.count = (int64_t)(2 * reach) + 3;
    along.count = along.chunks ? MIN(along.count, along.chunks) : along.count;
    if (shape->domain == LOAM_DOMAIN_BOUNDED) {
        const int64_t end = MIN(along.first + along.count, last_sample(cells, level + CHUNK_SHIFT));
        along.first = MAX(along.first, 0);
        along.count = MAX(end - along.first, 0);
    }
    return along;
}

// Gives the index of the chunk that is `step` after the first, and returns its distance from the viewer, in chunks.
static double distance_to_chunk(const disc_axis *along, int64_t step, int32_t *index)
{
    assert(step >= 0 && step < along->count);
    const int64_t chunk_index = along->chunks ? (along->first + step) % along->chunks : along->first + step;
    const double width = along->chunks ? MIN(along->period - (double)chunk_index, 1.0) : 1;
    const double offset = (double)chunk_index + width / 2 - along->centre;
    *index = (int32_t)CLAMP(chunk_index, INT32_MIN, INT32_MAX);
    return MAX(fabs(along->chunks ? remainder(offset, along->period) : offset) - width / 2, 0.0);
}

static bool want_disc(const stream_planner *work, const terrain *land, int32_t level, loam_vec3 local, double metres,
                      loam_error *error)
{
    const grid *shape = &land->grid;
    const double side = (double)((int64_t)CHUNK_CELLS << level);
    // Two more samples are needed for the normals at the disc's edge.
    const double margin = 2.0 / CHUNK_CELLS;
    const disc_axis across = disc_axis_of(shape, shape->cells.x, level, (local.x - shape->corner.x) / shape->cell.x,
                                          MIN(metres / (side * shape->cell.x), work->widest_ring) + margin);
    const disc_axis down = disc_axis_of(shape, shape->cells.z, level, (local.z - shape->corner.z) / shape->cell.z,
                                        MIN(metres / (side * shape->cell.z), work->widest_ring) + margin);
    for (int64_t i = 0; i < across.count * down.count; i++) {
        loam_chunk_key key = {.level = level};
        const double x = distance_to_chunk(&across, i % across.count, &key.x);
        const double z = distance_to_chunk(&down, i / across.count, &key.z);
        const bool is_inside = x * x / (across.reach * across.reach) + z * z / (down.reach * down.reach) <= 1;
        // Urgency is the distance in chunks of this level, so that all levels load outwards in step, with the coarser
        // ones a little ahead.
        if (is_inside && lm_grid_has_chunk(shape, key) &&
            !lm_stream_want(work, land, key, sqrt(x * x + z * z) - 0.01 * level, error)) {
            return false;
        }
    }
    return true;
}

static bool want_discs(const stream_planner *work, const terrain *land, const loam_stream_viewer *viewer,
                       loam_error *error)
{
    const placement *placed = land->placement;
    const loam_vec3 local = loam_to_local(&placed->transform, viewer->position);
    bool done = true;
    for (int32_t level = 0; done && level < land->levels; level++) {
        done = want_disc(work, land, level, local, ring_metres(viewer, level), error);
    }
    return done;
}

// One chunk of the coarsest level covers a whole bounded terrain or torus. It is always wanted, so that queries have
// something to answer from.
static bool want_coarsest(const stream_planner *work, const terrain *land, const loam_stream_viewer *viewers,
                          size_t count, loam_error *error)
{
    (void)viewers;
    (void)count;
    return land->grid.domain == LOAM_DOMAIN_ENDLESS ||
           lm_stream_want(work, land, (loam_chunk_key){.level = land->levels - 1}, -1, error);
}

const kind_streaming lm_heightfield_streaming = {.plan_terrain = want_coarsest, .plan_viewer = want_discs};
