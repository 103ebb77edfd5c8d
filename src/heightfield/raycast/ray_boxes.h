// The slab test of one ray against 4 x 4 bounding boxes at once, in SIMD. The test uses floats and padded boxes, so it
// is conservative: it only rules boxes out. Boxes are numbered x + 4 z, and a set of them is a mask of 16 bits.
#pragma once

#include "heightfield/raycast/ray_tiles.h"

#include <assert.h>

/// Cells added to each side of a box, several times a float's rounding error within a tile.
#define SIDE_PADDING 2e-3f

/// The time that a ray takes to cross a cell along an axis where it does not move. It is finite, to avoid NaN.
#define NEVER_CROSSES 1e20

enum {
    BOX_VECTORS = 16 / LANES,
    ALL_BOXES = 0xffff
};

/// The front-to-back order of the boxes, for the rays whose directions lie in one quadrant.
typedef struct box_order {
    uint64_t corners[16];  ///< Each box's corner in that order, in boxes: x in the low half and z in the high.
    uint16_t sets[2][256]; ///< Reorders a mask of the first eight boxes, or of the last eight, into that order.
} box_order;

/// A ray in floats, relative to a tile's corner and to the ray's current time. A `quad` of times holds when the ray
/// enters a box along x and along z, and then when it leaves along each.
typedef struct tile_ray {
    quad at_origin;    ///< The times of a box of no size at the tile's corner.
    quad inverse;      ///< What moving the box by one cell adds to its times.
    quad widening;     ///< What widening the box by one cell adds to its times.
    float over, under; ///< The ray's height, padded upwards and downwards.
    float inverse_fall, length;
    const box_order *order;
} tile_ray;

typedef struct boxes {
    floats low[BOX_VECTORS], high[BOX_VECTORS];
} boxes;

// BITS_8 lists all 256 bytes, each with its bit n moved to place n ^ m.
#define WITH_BIT(v, n, m) ((v) | 1 << ((n) ^ (m)))
#define BITS_1(v, m) (v), WITH_BIT(v, 0, m)
#define BITS_2(v, m) BITS_1(v, m), BITS_1(WITH_BIT(v, 1, m), m)
#define BITS_3(v, m) BITS_2(v, m), BITS_2(WITH_BIT(v, 2, m), m)
#define BITS_4(v, m) BITS_3(v, m), BITS_3(WITH_BIT(v, 3, m), m)
#define BITS_5(v, m) BITS_4(v, m), BITS_4(WITH_BIT(v, 4, m), m)
#define BITS_6(v, m) BITS_5(v, m), BITS_5(WITH_BIT(v, 5, m), m)
#define BITS_7(v, m) BITS_6(v, m), BITS_6(WITH_BIT(v, 6, m), m)
#define BITS_8(v, m) BITS_7(v, m), BITS_7(WITH_BIT(v, 7, m), m)

// The corner of box n ^ m, for every n.
#define CORNER(n, m) ((uint64_t)(((n) ^ (m)) / 4) << 32 | ((n) ^ (m)) % 4)
#define CORNERS_4(n, m) CORNER(n, m), CORNER((n) + 1, m), CORNER((n) + 2, m), CORNER((n) + 3, m)
#define CORNERS(m) CORNERS_4(0, m), CORNERS_4(4, m), CORNERS_4(8, m), CORNERS_4(12, m)

// A ray that goes forwards along both axes meets the boxes in the order of their numbers. For any other ray, that holds
// after the numbers are mirrored by XOR with m.
#define ORDER(m) .corners = {CORNERS(m)}, .sets = {{BITS_8(0, m)}, {BITS_8(0, (m) ^ 8)}}

/// Indexed by whether a ray goes backwards along x (bit 0) and along z (bit 1).
static const box_order box_orders[4] = {{ORDER(0)}, {ORDER(3)}, {ORDER(12)}, {ORDER(15)}};

VECTOR_FUNCTION void make_tile_ray(tile_ray *ray, const tile_walk *walk)
{
    const ray_path *path = &walk->path;
    const duo inverse =
        duo_min(duo_max(path->inverse - path->infinite_if_still, duo_all(-NEVER_CROSSES)), duo_all(NEVER_CROSSES));
    ray->inverse = quad_from_duo(inverse);
    const quad spread = quad_max(ray->inverse, -ray->inverse) * (quad){-1, -1, 1, 1};
    const quad place = quad_from_duo(path->origin - walk->corner + path->step * path->t);
    ray->at_origin = spread * SIDE_PADDING - place * ray->inverse;
    ray->widening = (ray->inverse + spread) * 0.5f;
    ray->order = &box_orders[quad_bits(ray->inverse < 0) & 3];

    const double y = path->y + path->climb * path->t, length = walk->exit - path->t;
    const double padding = 1e-4 + 1e-6 * (fabs(y) + fabs(path->climb) * length);
    const duo fall = duo_min(duo_max(duo_all(-path->inverse_climb), duo_all(-NEVER_CROSSES)), duo_all(NEVER_CROSSES));
    ray->over = (float)(y + padding);
    ray->under = (float)(y - padding);
    ray->inverse_fall = (float)fall[0];
    ray->length = (float)(length * (1 + 1e-6));
}

/// The times of the box of 2^shift cells whose corner has its x in the low half of a word, and its z in the high.
VECTOR_FUNCTION quad times_of_box(const tile_ray *ray, uint64_t corner, int32_t shift)
{
    return quad_from_word(corner) * ray->inverse + (ray->widening * (float)(1 << shift) + ray->at_origin);
}

/// The boxes of the set `among` that the ray may touch, as a mask in the ray's order. Each box has 2^shift cells a
/// side, and `first` holds the times of box 0.
LONG_VECTOR_FUNCTION uint32_t touched_boxes(const tile_ray *ray, const float first[4], int32_t shift,
                                            const boxes *ranges, uint32_t among)
{
    const floats column = floats_from_ints((lane_numbers() & 3) << shift) * ray->inverse[0];
    const floats column_enter = floats_max(column + first[0], floats_all(0));
    const floats column_exit = floats_min(column + first[2], floats_all(ray->length));
    uint32_t halves[2] = {0, 0};
    UNROLLED
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        const floats row = floats_from_ints((lane_numbers() + i * LANES) >> 2 << shift) * ray->inverse[1];
        const floats at_bottom = (ray->over - ranges->low[i]) * ray->inverse_fall;
        const floats at_top = (ray->under - ranges->high[i]) * ray->inverse_fall;
        const floats enter = floats_max(floats_max(column_enter, row + first[1]), floats_min(at_bottom, at_top));
        const floats exit = floats_min(floats_min(column_exit, row + first[3]), floats_max(at_bottom, at_top));
        halves[i * LANES / 8] |= mask_bits(enter <= exit) << i * LANES % 8;
    }
    return ray->order->sets[0][halves[0] & among] | ray->order->sets[1][halves[1] & among >> 8];
}

/// The corner of the first box of a set that is in the ray's order, in boxes.
static inline uint64_t first_box(const tile_ray *ray, uint32_t set)
{
    assert(set != 0 && set <= ALL_BOXES);
    return ray->order->corners[__builtin_ctz(set)];
}
