#include "runtime/collider_places.h"

#include "base/maths.h"

/// Chunks each way from the corner. It is just within the reach of endless land.
#define FARTHEST_CHUNK ((double)((1 << 30) - 2))

typedef struct axis {
    loam_domain domain;
    int32_t cells, chunks; ///< Zero on endless land.
    double corner, cell;
} axis;

static axis axis_of(loam_domain domain, int32_t samples, double corner, double cell)
{
    const int32_t cells = samples - (domain == LOAM_DOMAIN_BOUNDED);
    return (axis){domain, cells, (cells + LOAM_CHUNK_CELLS - 1) / LOAM_CHUNK_CELLS, corner, cell};
}

static axis x_axis_of(const loam_terrain_info *info)
{
    return axis_of(info->domain, info->samples.x, info->corner.x, info->cell.x);
}

static axis z_axis_of(const loam_terrain_info *info)
{
    return axis_of(info->domain, info->samples.z, info->corner.z, info->cell.z);
}

/// One chunk along an axis.
typedef struct stretch {
    int32_t chunk, copy, cells;
    double start, end;
} stretch;

static stretch stretch_at(axis along, int32_t place)
{
    stretch part = {.chunk = place, .cells = LOAM_CHUNK_CELLS};
    if (along.domain == LOAM_DOMAIN_TORUS) {
        part.chunk = (int32_t)wrap_index(place, along.chunks);
        part.copy = (place - part.chunk) / along.chunks;
    }
    if (along.domain != LOAM_DOMAIN_ENDLESS) {
        part.cells = MIN(LOAM_CHUNK_CELLS, along.cells - part.chunk * LOAM_CHUNK_CELLS);
    }
    const double first = (double)part.copy * along.cells + (double)part.chunk * LOAM_CHUNK_CELLS;
    part.start = along.corner + first * along.cell;
    part.end = along.corner + (first + part.cells) * along.cell;
    return part;
}

static int32_t place_at(axis along, double metres)
{
    const double cells = CLAMP((metres - along.corner) / along.cell, -1e15, 1e15);
    double place = (double)floor_to_int(cells / LOAM_CHUNK_CELLS);
    if (along.domain == LOAM_DOMAIN_TORUS) {
        const double copy = (double)floor_to_int(cells / along.cells);
        place = copy * along.chunks + (double)floor_to_int((cells - copy * along.cells) / LOAM_CHUNK_CELLS);
    }
    return (int32_t)(along.domain == LOAM_DOMAIN_BOUNDED ? CLAMP(place, 0, along.chunks - 1)
                                                         : CLAMP(place, -FARTHEST_CHUNK, FARTHEST_CHUNK));
}

chunk_place lm_chunk_place(const loam_terrain_info *info, loam_chunk_key place)
{
    const stretch x = stretch_at(x_axis_of(info), place.x);
    const stretch z = stretch_at(z_axis_of(info), place.z);
    return (chunk_place){
        .key = {x.chunk, 0, z.chunk, 0},
        .copy = {x.copy, z.copy},
        .window = {(int64_t)x.chunk * LOAM_CHUNK_CELLS, (int64_t)z.chunk * LOAM_CHUNK_CELLS, x.cells + 1, z.cells + 1},
        .box = {{x.start, -INFINITY, z.start}, {x.end, INFINITY, z.end}}};
}

place_walk lm_place_walk(const loam_terrain_info *info, loam_interest ball)
{
    place_walk walk = {.info = info, .centre = loam_to_local(&info->transform, ball.position), .radius = ball.radius};
    walk.first.x = place_at(x_axis_of(info), walk.centre.x - ball.radius);
    walk.first.z = place_at(z_axis_of(info), walk.centre.z - ball.radius);
    walk.last.x = place_at(x_axis_of(info), walk.centre.x + ball.radius);
    walk.last.z = place_at(z_axis_of(info), walk.centre.z + ball.radius);
    walk.next = walk.first;
    walk.most = ((double)walk.last.x - walk.first.x + 1) * ((double)walk.last.y - walk.first.y + 1) *
                ((double)walk.last.z - walk.first.z + 1);
    return walk;
}

double lm_place_gap(const place_walk *walk, loam_chunk_key place)
{
    const loam_box box = lm_chunk_place(walk->info, place).box;
    const loam_vec3 point = walk->centre;
    return vec3_length((loam_vec3){point.x - CLAMP(point.x, box.min.x, box.max.x),
                                   point.y - CLAMP(point.y, box.min.y, box.max.y),
                                   point.z - CLAMP(point.z, box.min.z, box.max.z)});
}

bool lm_place_next(place_walk *walk, loam_chunk_key *place, double *gap)
{
    while (walk->next.y <= walk->last.y) {
        *place = walk->next;
        if (++walk->next.x > walk->last.x) {
            walk->next.x = walk->first.x;
            if (++walk->next.z > walk->last.z) {
                walk->next.z = walk->first.z;
                walk->next.y++;
            }
        }
        *gap = lm_place_gap(walk, *place);
        if (*gap <= walk->radius) {
            return true;
        }
    }
    return false;
}

bool lm_place_revision(const loam_world *world, loam_terrain terrain, const loam_terrain_info *info,
                       loam_chunk_key place, bool is_wide, uint64_t *revision, loam_error *error)
{
    *revision = 0;
    for (int32_t z = place.z - is_wide; z <= place.z + is_wide; z++) {
        for (int32_t x = place.x - is_wide; x <= place.x + is_wide; x++) {
            loam_chunk_info chunk;
            const loam_chunk_key key = lm_chunk_place(info, (loam_chunk_key){x, place.y, z, 0}).key;
            if (!loam_chunk_get_info(world, terrain, key, &chunk, error)) {
                return false;
            }
            *revision = MAX(*revision, chunk.revision);
        }
    }
    return true;
}
