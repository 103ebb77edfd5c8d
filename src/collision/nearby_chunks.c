#include "collision/nearby_chunks.h"

#include "base/maths/box.h"

/// Chunks each way from the corner. It is just within the reach of endless land.
#define FARTHEST_CHUNK ((double)((1 << 30) - 2))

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

// A heightfield is one chunk tall, without end.
static axes axes_of(const loam_terrain_info *info, int32_t level)
{
    const axis column = {LOAM_DOMAIN_BOUNDED, 1, 1, 1, -1e300, 2e300};
    return (axes){axis_of(info, level, info->samples.x, info->corner.x, info->cell.x),
                  chunks_are_stacked(info) ? axis_of(info, level, info->samples_y, info->corner_y, info->cell_y)
                                           : column,
                  axis_of(info, level, info->samples.z, info->corner.z, info->cell.z)};
}

/// One chunk along an axis.
typedef struct stretch {
    int32_t chunk, copy;
    int64_t cells;
    double start, end;
} stretch;

static stretch stretch_at(const axis *along, int32_t place)
{
    stretch part = {.chunk = place, .cells = along->side};
    if (along->domain == LOAM_DOMAIN_TORUS) {
        part.chunk = (int32_t)wrap_index(place, along->chunks);
        part.copy = (place - part.chunk) / along->chunks;
    }
    if (along->domain != LOAM_DOMAIN_ENDLESS) {
        part.cells = MIN(along->side, along->cells - part.chunk * along->side);
    }
    const double first = (double)part.copy * along->cells + (double)part.chunk * (double)along->side;
    part.start = along->corner + first * along->cell;
    part.end = along->corner + (first + (double)part.cells) * along->cell;
    return part;
}

static int32_t place_at(const axis *along, double metres, int32_t level)
{
    const double cells = CLAMP((metres - along->corner) / along->cell, -1e15, 1e15), side = (double)along->side;
    const double farthest = FARTHEST_CHUNK / (double)(1 << level);
    double place = (double)floor_to_int(cells / side);
    if (along->domain == LOAM_DOMAIN_TORUS) {
        const double copy = (double)floor_to_int(cells / along->cells);
        place = copy * along->chunks + (double)floor_to_int((cells - copy * along->cells) / side);
    }
    return (int32_t)(along->domain == LOAM_DOMAIN_BOUNDED ? CLAMP(place, 0, along->chunks - 1)
                                                          : CLAMP(place, -farthest, farthest));
}

chunk_footprint lm_chunk_footprint(const loam_terrain_info *info, loam_chunk_key place)
{
    const axes along = axes_of(info, place.level);
    const stretch x = stretch_at(&along.x, place.x), y = stretch_at(&along.y, place.y),
                  z = stretch_at(&along.z, place.z);
    return (chunk_footprint){
        .key = {x.chunk, y.chunk, z.chunk, place.level},
        .copy = {x.copy, z.copy},
        .window = {x.chunk * along.x.side, z.chunk * along.z.side, (int32_t)x.cells + 1, (int32_t)z.cells + 1},
        .box = {{x.start, y.start, z.start}, {x.end, y.end, z.end}}};
}

static loam_chunk_key place_of(const axes *along, loam_vec3 point, int32_t level)
{
    return (loam_chunk_key){place_at(&along->x, point.x, level), place_at(&along->y, point.y, level),
                            place_at(&along->z, point.z, level), level};
}

place_walk lm_place_walk(const loam_terrain_info *info, loam_interest ball, int32_t level)
{
    const axes along = axes_of(info, level);
    place_walk walk = {.info = info, .centre = loam_to_local(&info->transform, ball.position), .radius = ball.radius};
    const loam_box box = box_around(walk.centre, ball.radius);
    walk.next = walk.first = place_of(&along, box.min, level);
    walk.last = place_of(&along, box.max, level);
    walk.most = ((double)walk.last.x - walk.first.x + 1) * ((double)walk.last.y - walk.first.y + 1) *
                ((double)walk.last.z - walk.first.z + 1);
    return walk;
}

int32_t lm_level_for_ball(const loam_terrain_info *info, double radius)
{
    int32_t level = 0;
    while (chunks_are_stacked(info) && level + 1 < info->levels && chunk_metres(info) * (double)(1 << level) < radius) {
        level++;
    }
    return level;
}

double lm_place_gap(const place_walk *walk, loam_chunk_key place)
{
    const loam_box box = lm_chunk_footprint(walk->info, place).box;
    const loam_vec3 point = walk->centre;
    // A child of a bounded volume's last chunk may lie beyond it.
    if (!(box.min.x < box.max.x && box.min.y < box.max.y && box.min.z < box.max.z)) {
        return NAN;
    }
    return vec3_length((loam_vec3){point.x - CLAMP(point.x, box.min.x, box.max.x),
                                   point.y - CLAMP(point.y, box.min.y, box.max.y),
                                   point.z - CLAMP(point.z, box.min.z, box.max.z)});
}

bool lm_place_next(place_walk *walk, loam_chunk_key *place)
{
    *place = walk->next;
    if (++walk->next.x > walk->last.x) {
        walk->next.x = walk->first.x;
        if (++walk->next.z > walk->last.z) {
            walk->next.z = walk->first.z;
            walk->next.y++;
        }
    }
    return place->y <= walk->last.y;
}

bool lm_newest_revision(const loam_world *world, loam_terrain terrain, const loam_terrain_info *info,
                        loam_chunk_key place, bool is_wide, uint64_t *revision, loam_error *error)
{
    const int32_t tall = is_wide && chunks_are_stacked(info);
    *revision = 0;
    for (int32_t y = place.y - tall; y <= place.y + tall; y++) {
        for (int32_t z = place.z - is_wide; z <= place.z + is_wide; z++) {
            for (int32_t x = place.x - is_wide; x <= place.x + is_wide; x++) {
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
