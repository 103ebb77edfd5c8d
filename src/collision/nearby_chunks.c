#include "collision/nearby_chunks.h"

#include "base/maths/box.h"

#include <assert.h>

/// The most chunks each way from the corner. It is just within the reach of endless land.
#define FARTHEST_CHUNK ((double)((1 << 30) - 2))

/// How one level of a terrain is divided into chunks along one axis.
typedef struct axis {
    loam_domain domain;
    int32_t cells; ///< Zero on endless land.
    int64_t side;  ///< Cells along a chunk of the level.
    int32_t chunks;
    double corner, cell;
} axis;

static axis axis_of(const loam_terrain_info *info, int32_t level, int32_t samples, double corner, double cell)
{
    const int32_t cells = samples - (info->domain == LOAM_DOMAIN_BOUNDED);
    const int64_t side = (int64_t)info->chunk_cells << level;
    return (axis){info->domain, cells, side, (int32_t)((cells + side - 1) / side), corner, cell};
}

typedef struct axes {
    axis x, y, z;
} axes;

// A heightfield is treated as one chunk tall, and that chunk as endlessly high.
static axes axes_of(const loam_terrain_info *info, int32_t level)
{
    assert(level >= 0 && level < info->levels);
    const axis column = {LOAM_DOMAIN_BOUNDED, 1, 1, 1, -1e300, 2e300};
    return (axes){axis_of(info, level, info->samples.x, info->corner.x, info->cell.x),
                  chunks_are_stacked(info) ? axis_of(info, level, info->samples_y, info->corner_y, info->cell_y)
                                           : column,
                  axis_of(info, level, info->samples.z, info->corner.z, info->cell.z)};
}

/// One chunk along an axis.
typedef struct axis_chunk {
    int32_t chunk, copy;
    int64_t cells;
    double start, end;
} axis_chunk;

static axis_chunk axis_chunk_at(const axis *along, int32_t unwrapped)
{
    axis_chunk part = {.chunk = unwrapped, .cells = along->side};
    if (along->domain == LOAM_DOMAIN_TORUS) {
        part.chunk = (int32_t)wrap_index(unwrapped, along->chunks);
        part.copy = (unwrapped - part.chunk) / along->chunks;
    }
    if (along->domain != LOAM_DOMAIN_ENDLESS) {
        part.cells = MIN(along->side, along->cells - part.chunk * along->side);
    }
    const double first = (double)part.copy * along->cells + (double)part.chunk * (double)along->side;
    part.start = along->corner + first * along->cell;
    part.end = along->corner + (first + (double)part.cells) * along->cell;
    return part;
}

// The unwrapped index of the chunk at a local coordinate, clamped to the terrain.
static int32_t unwrapped_index_at(const axis *along, double metres, int32_t level)
{
    const double cells = CLAMP((metres - along->corner) / along->cell, -1e15, 1e15), side = (double)along->side;
    const double farthest = FARTHEST_CHUNK / (double)(1 << level);
    double unwrapped = (double)floor_to_int(cells / side);
    if (along->domain == LOAM_DOMAIN_TORUS) {
        const double copy = (double)floor_to_int(cells / along->cells);
        unwrapped = copy * along->chunks + (double)floor_to_int((cells - copy * along->cells) / side);
    }
    return (int32_t)(along->domain == LOAM_DOMAIN_BOUNDED ? CLAMP(unwrapped, 0, along->chunks - 1)
                                                          : CLAMP(unwrapped, -farthest, farthest));
}

chunk_footprint lm_chunk_footprint(const loam_terrain_info *info, loam_chunk_key unwrapped)
{
    const axes along = axes_of(info, unwrapped.level);
    const axis_chunk x = axis_chunk_at(&along.x, unwrapped.x), y = axis_chunk_at(&along.y, unwrapped.y),
                     z = axis_chunk_at(&along.z, unwrapped.z);
    return (chunk_footprint){
        .key = {x.chunk, y.chunk, z.chunk, unwrapped.level},
        .copy = {x.copy, z.copy},
        .window = {x.chunk * along.x.side, z.chunk * along.z.side, (int32_t)x.cells + 1, (int32_t)z.cells + 1},
        .box = {{x.start, y.start, z.start}, {x.end, y.end, z.end}}};
}

static loam_chunk_key unwrapped_key_at(const axes *along, loam_vec3 point, int32_t level)
{
    return (loam_chunk_key){unwrapped_index_at(&along->x, point.x, level),
                            unwrapped_index_at(&along->y, point.y, level),
                            unwrapped_index_at(&along->z, point.z, level), level};
}

nearby_chunks lm_nearby_chunks_begin(const loam_terrain_info *info, loam_interest sphere, int32_t level)
{
    const axes along = axes_of(info, level);
    nearby_chunks nearby = {
        .info = info, .centre = loam_to_local(&info->transform, sphere.position), .radius = sphere.radius};
    const loam_box box = box_around(nearby.centre, sphere.radius);
    nearby.next = nearby.first = unwrapped_key_at(&along, box.min, level);
    nearby.last = unwrapped_key_at(&along, box.max, level);
    nearby.key_count = ((double)nearby.last.x - nearby.first.x + 1) * ((double)nearby.last.y - nearby.first.y + 1) *
                       ((double)nearby.last.z - nearby.first.z + 1);
    return nearby;
}

int32_t lm_level_for_sphere(const loam_terrain_info *info, double radius)
{
    int32_t level = 0;
    while (chunks_are_stacked(info) && level + 1 < info->levels && chunk_metres(info) * (double)(1 << level) < radius) {
        level++;
    }
    return level;
}

double lm_nearby_chunk_distance(const nearby_chunks *nearby, loam_chunk_key unwrapped)
{
    const loam_box box = lm_chunk_footprint(nearby->info, unwrapped).box;
    const loam_vec3 point = nearby->centre;
    // A child of a bounded volume's last chunk may lie beyond it.
    if (!(box.min.x < box.max.x && box.min.y < box.max.y && box.min.z < box.max.z)) {
        return NAN;
    }
    return sqrt(square_to_box(point, box));
}

bool lm_nearby_chunks_next(nearby_chunks *nearby, loam_chunk_key *unwrapped)
{
    *unwrapped = nearby->next;
    if (++nearby->next.x > nearby->last.x) {
        nearby->next.x = nearby->first.x;
        if (++nearby->next.z > nearby->last.z) {
            nearby->next.z = nearby->first.z;
            nearby->next.y++;
        }
    }
    return unwrapped->y <= nearby->last.y;
}

bool lm_newest_revision(const loam_world *world, loam_terrain terrain, const loam_terrain_info *info,
                        loam_chunk_key unwrapped, bool with_neighbours, uint64_t *revision, loam_error *error)
{
    assert(unwrapped.level == 0);
    const int32_t tall = with_neighbours && chunks_are_stacked(info);
    *revision = 0;
    for (int32_t y = unwrapped.y - tall; y <= unwrapped.y + tall; y++) {
        for (int32_t z = unwrapped.z - with_neighbours; z <= unwrapped.z + with_neighbours; z++) {
            for (int32_t x = unwrapped.x - with_neighbours; x <= unwrapped.x + with_neighbours; x++) {
                loam_chunk_info chunk;
                const loam_chunk_key key = lm_chunk_footprint(info, (loam_chunk_key){x, y, z, 0}).key;
                if (!loam_chunk_get_info(world, terrain, key, &chunk, error)) {
                    return false;
                }
                *revision = MAX(*revision, chunk.revision);
            }
        }
    }
    return true;
}
