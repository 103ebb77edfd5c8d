// What viewers need of a heightfield: at each level, the chunks within a ring twice as wide as that of the level below.
#include "heightfield/heightfield_kind.h"

/// A viewer's ring along one axis, in chunks of one level.
typedef struct ring_axis {
    double centre, reach;
    double period; ///< Of a torus, else 0.
    int64_t first, count;
    int64_t chunks; ///< In that period.
} ring_axis;

static ring_axis ring_axis_of(const grid *shape, int32_t cells, int32_t level, double centre_in_cells, double reach)
{
    const double side = (double)((int64_t)CHUNK_CELLS << level);
    const double far = (double)ENDLESS_REACH / side;
    ring_axis along = {.centre = CLAMP(centre_in_cells / side, -2 * far, 2 * far), .reach = reach};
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

// The chunk at a step along the axis, and how many chunks lie between it and the viewer.
static double gap_to(const ring_axis *along, int64_t step, int32_t *index)
{
    const int64_t chunk_index = along->chunks ? (along->first + step) % along->chunks : along->first + step;
    const double width = along->chunks ? MIN(along->period - (double)chunk_index, 1.0) : 1;
    const double offset = (double)chunk_index + width / 2 - along->centre;
    *index = (int32_t)CLAMP(chunk_index, INT32_MIN, INT32_MAX);
    return MAX(fabs(along->chunks ? remainder(offset, along->period) : offset) - width / 2, 0.0);
}

static bool add_ring(const stream_planner *work, const terrain *land, int32_t level, loam_vec3 local, double metres,
                     loam_error *error)
{
    const grid *shape = &land->grid;
    const double side = (double)((int64_t)CHUNK_CELLS << level);
    // Two more samples, for the normals at the ring's edge.
    const double margin = 2.0 / CHUNK_CELLS;
    const ring_axis across = ring_axis_of(shape, shape->cells.x, level, (local.x - shape->corner.x) / shape->cell.x,
                                          MIN(metres / (side * shape->cell.x), work->widest_ring) + margin);
    const ring_axis down = ring_axis_of(shape, shape->cells.z, level, (local.z - shape->corner.z) / shape->cell.z,
                                        MIN(metres / (side * shape->cell.z), work->widest_ring) + margin);
    for (int64_t i = 0; i < across.count * down.count; i++) {
        loam_chunk_key key = {.level = level};
        const double x = gap_to(&across, i % across.count, &key.x);
        const double z = gap_to(&down, i / across.count, &key.z);
        const bool is_inside = x * x / (across.reach * across.reach) + z * z / (down.reach * down.reach) <= 1;
        // Measured in its own level's chunks, so that each level spreads outwards in step, the coarser a little ahead.
        if (is_inside && lm_grid_has_chunk(shape, key) &&
            !lm_stream_want(work, land, key, sqrt(x * x + z * z) - 0.01 * level, error)) {
            return false;
        }
    }
    return true;
}

static bool add_rings(const stream_planner *work, const terrain *land, const loam_stream_viewer *viewer,
                      loam_error *error)
{
    const placement *placed = land->placement;
    const loam_vec3 local = loam_to_local(&placed->transform, viewer->position);
    bool done = true;
    for (int32_t level = 0; done && level < land->levels; level++) {
        done = add_ring(work, land, level, local, ring_metres(viewer, level), error);
    }
    return done;
}

// The coarsest chunk covers all of land that has an end, so that queries always have something to answer from.
static bool add_coarsest(const stream_planner *work, const terrain *land, const loam_stream_viewer *viewers,
                         size_t count, loam_error *error)
{
    (void)viewers;
    (void)count;
    return land->grid.domain == LOAM_DOMAIN_ENDLESS ||
           lm_stream_want(work, land, (loam_chunk_key){.level = land->levels - 1}, -1, error);
}

const kind_streaming lm_heightfield_streaming = {.plan_terrain = add_coarsest, .plan_viewer = add_rings};
