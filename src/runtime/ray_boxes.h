// A ray against 4 x 4 boxes at once. The test is in floats and padded, so it only rules boxes out.
// Boxes are numbered x + 4 z, and a set of them is 16 bits.
#pragma once

#include "runtime/ray_path.h"

/// Cells by which each box is taken to be wider, several times a float's rounding within a tile.
#define SIDE_PADDING 2e-3f

/// Stands for the time that a ray takes to cross a cell along which it does not move.
#define FOR_EVER 1e20

enum {
    BOX_VECTORS = 16 / LANES
};

/// A ray within a tile, from where it is now. Its quads hold x and z, twice.
typedef struct near_ray {
    floats columns, rows[BOX_VECTORS]; ///< When it enters each box of size 1, from when it is level with the first.
    quad inverse, delay, crossing, padding;
    float over, under; ///< Its height, padded each way.
    float inverse_climb, length;
    int32_t mirror; ///< Turns a box's number into its place in the ray's order, and back.
} near_ray;

static inline float near_inverse(const ray_axis *along)
{
    return (float)(MIN(fabs(along->inverse) + along->standstill, FOR_EVER) * (double)(2 * along->forward - 1));
}

static inline float near_origin(const ray_axis *along, double t)
{
    return (float)(along->origin - (double)(along->cell & -TILE_CELLS) + along->step * t);
}

VECTOR_FUNCTION void make_near_ray(near_ray *ray, const ray_path *path, double exit)
{
    const float across = near_inverse(&path->x), down = near_inverse(&path->z);
    const float x = near_origin(&path->x, path->t), z = near_origin(&path->z, path->t);
    const int32_t backwards_x = !path->x.forward, backwards_z = !path->z.forward;
    ray->columns = floats_from_ints((lane_numbers() & 3) + backwards_x) * across;
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        ray->rows[i] = floats_from_ints(((lane_numbers() + i * LANES) >> 2) + backwards_z) * down;
    }
    ray->inverse = (quad){across, down, across, down};
    ray->crossing = quad_max(ray->inverse, -ray->inverse);
    ray->padding = ray->crossing * (2 * SIDE_PADDING);
    ray->delay = (quad){x, z, x, z} * ray->inverse + ray->crossing * SIDE_PADDING;

    const double y = path->y + path->climb * path->t, length = exit - path->t;
    const double padding = 1e-4 + 1e-6 * (fabs(y) + fabs(path->climb) * length);
    ray->over = (float)(y + padding);
    ray->under = (float)(y - padding);
    ray->inverse_climb = (float)CLAMP(path->inverse_climb, -FOR_EVER, FOR_EVER);
    ray->length = (float)(length * (1 + 1e-6));
    ray->mirror = 3 * backwards_x + 12 * backwards_z;
}

/// The boxes of 2^shift cells from `corner` that the ray may touch.
VECTOR_FUNCTION uint32_t touched_boxes(const near_ray *ray, int32_t x, int32_t z, int32_t shift,
                                       const floats low[BOX_VECTORS], const floats high[BOX_VECTORS])
{
    const float size = (float)(1 << shift);
    const quad start = __builtin_convertvector((quad_mask){x, z, x, z}, quad) * ray->inverse - ray->delay;
    const quad stay = ray->crossing * size + ray->padding;
    const floats column = ray->columns * size + start[0];
    const floats column_enter = floats_max(column, floats_all(0));
    const floats column_exit = floats_min(column + stay[0], floats_all(ray->length));
    uint32_t touched = 0;
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        const floats row = ray->rows[i] * size + start[1];
        const floats at_bottom = (low[i] - ray->over) * ray->inverse_climb;
        const floats at_top = (high[i] - ray->under) * ray->inverse_climb;
        const floats enter = floats_max(floats_max(column_enter, row), floats_min(at_bottom, at_top));
        const floats exit = floats_min(floats_min(column_exit, row + stay[1]), floats_max(at_bottom, at_top));
        touched |= mask_bits(enter <= exit) << i * LANES;
    }
    return touched;
}

// Every byte, with its bit n moved to place n ^ m.
#define WITH_BIT(v, n, m) ((v) | 1 << ((n) ^ (m)))
#define BITS_1(v, m) (v), WITH_BIT(v, 0, m)
#define BITS_2(v, m) BITS_1(v, m), BITS_1(WITH_BIT(v, 1, m), m)
#define BITS_3(v, m) BITS_2(v, m), BITS_2(WITH_BIT(v, 2, m), m)
#define BITS_4(v, m) BITS_3(v, m), BITS_3(WITH_BIT(v, 3, m), m)
#define BITS_5(v, m) BITS_4(v, m), BITS_4(WITH_BIT(v, 4, m), m)
#define BITS_6(v, m) BITS_5(v, m), BITS_5(WITH_BIT(v, 5, m), m)
#define BITS_7(v, m) BITS_6(v, m), BITS_6(WITH_BIT(v, 6, m), m)
#define BYTES(m) BITS_7(0, m), BITS_7(WITH_BIT(0, 7, m), m)

/// A set of boxes, with the first that the ray would meet as its lowest bit.
static inline uint32_t in_ray_order(const near_ray *ray, uint32_t boxes)
{
    static const uint8_t moved[4][256] = {{BYTES(0)}, {BYTES(3)}, {BYTES(4)}, {BYTES(7)}};
    const uint8_t *bytes = moved[ray->mirror >> 1 & 3];
    const int32_t first_half = ray->mirror & 8;
    return (uint32_t)bytes[boxes & 255] << first_half | (uint32_t)bytes[boxes >> 8] << (first_half ^ 8);
}
