// A ray within one chunk. Three times over, it is tested against 4 x 4 boxes at once: large blocks, small blocks and
// cells. Those tests are in floats and padded, so they only rule things out; a cell that is left is tested exactly.
//
// Within a cell the ray's height over the ground is linear on each triangle, and a hit is where it changes sign.
// That height is carried from one cell to the next, so that no ray can slip between two of them.
#include "runtime/ray_path.h"

/// Cells by which each box is taken to be wider, far more than a float's rounding within a chunk.
#define SIDE_PADDING 1e-4f

/// Metres along the ray within which two cells count as touching.
#define TOUCHING 1e-7

typedef struct probe {
    double t, u, v;
    double clearance; ///< The ray's height over the ground.
} probe;

static inline probe probe_cell(const ray_path *path, const cell_place *place, double t)
{
    const double u = path->x.origin - (double)place->x + path->x.step * t;
    const double v = path->z.origin - (double)place->z + path->z.step * t;
    return (probe){t, u, v, path->y + path->climb * t - height_in_cell(cell_heights(place), u, v)};
}

static inline bool crosses(probe from, probe to)
{
    return MIN(from.clearance, to.clearance) <= 0 && MAX(from.clearance, to.clearance) >= 0;
}

static inline void clip_to_cell(const ray_axis *along, int64_t cell, double *enter, double *exit)
{
    if (along->inverse == 0 || cell >= along->end) {
        *exit = cell == along->cell ? *exit : -1;
        return;
    }
    *enter = MAX(*enter, time_at(along, cell + 1 - along->forward));
    *exit = MIN(*exit, time_at(along, cell + along->forward));
}

static bool hits_cell(ray_path *path, cell_place place, local_hit *hit)
{
    double enter = 0;
    double exit = path->end;
    clip_to_cell(&path->x, place.x, &enter, &exit);
    clip_to_cell(&path->z, place.z, &enter, &exit);
    if (enter > exit || (place.level == 0 && cell_is_hole(place.ground, index_in_chunk(place.x, place.z)))) {
        return false;
    }
    probe ends[3] = {probe_cell(path, &place, enter), [2] = probe_cell(path, &place, exit)};
    ends[0].clearance = fabs(path->known_t - enter) < TOUCHING ? path->known_clearance : ends[0].clearance;
    path->known_t = exit;
    path->known_clearance = ends[2].clearance;

    // Where the diagonal is not crossed, the middle falls on the far end.
    const double before = ends[0].u + ends[0].v - 1;
    const double after = ends[2].u + ends[2].v - 1;
    ends[1] = probe_cell(path, &place, enter + (exit - enter) * (before * after < 0 ? before / (before - after) : 1));
    const probe *from = ends + !crosses(ends[0], ends[1]);
    if (!crosses(from[0], from[1])) {
        return false;
    }
    const double share = from->clearance == 0 ? 0 : from->clearance / (from->clearance - from[1].clearance);
    place.u = from->u + (from[1].u - from->u) * share;
    place.v = from->v + (from[1].v - from->v) * share;
    *hit = (local_hit){.distance = from->t + (from[1].t - from->t) * share, .place = place};
    return true;
}

/// The ray along one axis of the chunk, from where it is now.
typedef struct near_axis {
    float origin, inverse, padding;
} near_axis;

typedef struct near_ray {
    near_axis x, z;
    float y, climb, length, padding;
    uint32_t mirror; ///< Turns a box's number into its place in the ray's order, and back.
} near_ray;

static inline near_axis near_axis_of(const ray_axis *along, double t)
{
    const double inverse = along->inverse == 0 ? 1e20 : CLAMP(along->inverse, -1e20, 1e20);
    const double origin = along->origin - (double)(along->cell & -CHUNK_CELLS) + along->step * t;
    return (near_axis){(float)origin, (float)inverse, (float)fabs(inverse) * SIDE_PADDING};
}

typedef struct crossings {
    quad enter, exit;
} crossings;

// When the ray is within each of four slabs of `size` cells, the first at `start`.
static inline crossings cross_slabs(near_axis along, int32_t start, float size)
{
    const quad low = ((quad){0, 1, 2, 3} * size + ((float)start - along.origin)) * along.inverse;
    const quad high = ((quad){1, 2, 3, 4} * size + ((float)start - along.origin)) * along.inverse;
    return (crossings){quad_min(low, high) - along.padding, quad_max(low, high) + along.padding};
}

// A bit for each box that the ray may touch, in the order in which it would.
static inline uint32_t touched_boxes(const near_ray *ray, int32_t x, int32_t z, float size, const quad *low,
                                     const quad *high)
{
    const crossings columns = cross_slabs(ray->x, x, size);
    crossings rows = cross_slabs(ray->z, z, size);
    rows.enter = quad_max(rows.enter, quad_all(0));
    rows.exit = quad_min(rows.exit, quad_all(ray->length));
    uint32_t touched = 0;
    for (uint32_t row = 0; row < 4; row++) {
        const quad enter = quad_max(columns.enter, quad_all(rows.enter[row]));
        const quad exit = quad_min(columns.exit, quad_all(rows.exit[row]));
        const quad first = ray->y + ray->climb * enter;
        const quad last = ray->y + ray->climb * exit;
        const quad_mask meets = (enter <= exit) & (quad_min(first, last) - ray->padding <= high[row]) &
                                (quad_max(first, last) + ray->padding >= low[row]);
        touched |= quad_bits(meets) << (4 * row ^ (ray->mirror & 12));
    }
    const uint32_t swapped = (touched & 0x5555) << 1 | (touched >> 1 & 0x5555);
    const uint32_t reversed = (swapped & 0x3333) << 2 | (swapped >> 2 & 0x3333);
    return ray->mirror & 3 ? reversed : touched;
}

static inline uint32_t touched_blocks(const near_ray *ray, int32_t x, int32_t z, int32_t shift,
                                      const block_ranges *blocks)
{
    quad low[4];
    quad high[4];
    for (int32_t row = 0; row < 4; row++) {
        low[row] = quad_load(blocks->low + 4 * row);
        high[row] = quad_load(blocks->high + 4 * row);
    }
    return touched_boxes(ray, x, z, (float)(1 << shift), low, high);
}

static inline uint32_t touched_cells(const near_ray *ray, int32_t x, int32_t z, const height_chunk *ground)
{
    quad low[5];
    quad high[5];
    for (int32_t row = 0; row < 5; row++) {
        const float *heights = ground->heights + (z + row) * CHUNK_SIDE + x;
        low[row] = quad_min(quad_load(heights), quad_load(heights + 1));
        high[row] = quad_max(quad_load(heights), quad_load(heights + 1));
    }
    for (int32_t row = 0; row < 4; row++) {
        low[row] = quad_min(low[row], low[row + 1]);
        high[row] = quad_max(high[row], high[row + 1]);
    }
    return touched_boxes(ray, x, z, 1, low, high);
}

static inline int32_t next_box(const near_ray *ray, uint32_t touched)
{
    return __builtin_ctz(touched) ^ (int32_t)ray->mirror;
}

// The search mostly waits for memory, so all that the ray may need is asked for as soon as it is known.
static inline void fetch_blocks(const block_ranges *blocks)
{
    __builtin_prefetch(blocks->low);
    __builtin_prefetch(blocks->high);
    __builtin_prefetch(blocks->high + 15);
}

static inline void fetch_cells(const height_chunk *ground, loam_extent corner)
{
    for (int32_t row = 0; row <= 4; row++) {
        __builtin_prefetch(ground->heights + (corner.z + row) * CHUNK_SIDE + corner.x + 2);
    }
}

static inline loam_extent box_corner(loam_extent parent, int32_t box, int32_t shift)
{
    return (loam_extent){parent.x + ((box & 3) << shift), parent.z + ((box >> 2) << shift)};
}

static inline bool hits_small_block(ray_path *path, const near_ray *ray, const height_chunk *ground, loam_extent corner,
                                    local_hit *hit)
{
    for (uint32_t cells = touched_cells(ray, corner.x, corner.z, ground); cells; cells &= cells - 1) {
        const loam_extent cell = box_corner(corner, next_box(ray, cells), 0);
        const cell_place place = {.ground = ground,
                                  .level = path->level,
                                  .x = (path->x.cell & -CHUNK_CELLS) + cell.x,
                                  .z = (path->z.cell & -CHUNK_CELLS) + cell.z};
        if (hits_cell(path, place, hit)) {
            return true;
        }
    }
    return false;
}

static inline bool hits_large_block(ray_path *path, const near_ray *ray, const height_chunk *ground, int32_t large,
                                    local_hit *hit)
{
    const loam_extent corner = box_corner((loam_extent){0, 0}, large, LARGE_BLOCK_SHIFT);
    const uint32_t touched = touched_blocks(ray, corner.x, corner.z, SMALL_BLOCK_SHIFT, &ground->small_blocks[large]);
    for (uint32_t smalls = touched; smalls; smalls &= smalls - 1) {
        fetch_cells(ground, box_corner(corner, next_box(ray, smalls), SMALL_BLOCK_SHIFT));
    }
    for (uint32_t smalls = touched; smalls; smalls &= smalls - 1) {
        if (hits_small_block(path, ray, ground, box_corner(corner, next_box(ray, smalls), SMALL_BLOCK_SHIFT), hit)) {
            return true;
        }
    }
    return false;
}

bool KERNEL(lm_ray_hits_chunk)(ray_path *path, const height_chunk *ground, double exit, local_hit *hit)
{
    fetch_blocks(&ground->large_blocks);
    const double y = path->y + path->climb * path->t;
    const near_ray ray = {.x = near_axis_of(&path->x, path->t),
                          .z = near_axis_of(&path->z, path->t),
                          .y = (float)y,
                          .climb = (float)path->climb,
                          .length = (float)(exit - path->t),
                          .padding = (float)(1e-4 + 1e-6 * (fabs(y) + exit - path->t)),
                          .mirror = (path->x.forward ? 0 : 3) | (path->z.forward ? 0 : 12)};
    for (int32_t i = 1; i < 6; i += 2) {
        const float along = ray.length * (float)i / 6;
        const int32_t x = (int32_t)(ray.x.origin + along * (float)path->x.step) >> LARGE_BLOCK_SHIFT;
        const int32_t z = (int32_t)(ray.z.origin + along * (float)path->z.step) >> LARGE_BLOCK_SHIFT;
        fetch_blocks(&ground->small_blocks[(4 * z + x) & 15]);
    }
    for (uint32_t larges = touched_blocks(&ray, 0, 0, LARGE_BLOCK_SHIFT, &ground->large_blocks); larges;
         larges &= larges - 1) {
        if (hits_large_block(path, &ray, ground, next_box(&ray, larges), hit)) {
            return true;
        }
    }
    return false;
}
