// Walks a ray from tile to tile, skipping the empty space between. This is a stackless traversal of every second level
// of the min/max tree, after Tevs, Ihrke and Seidel, "Maximum Mipmaps" (2008).
#pragma once

#include "heightfield/raycast/ray_path.h"

#include <assert.h>

enum {
    LEVEL_STEP = 2,
    /// A tile is a node of 16 x 16 chunks, the largest that floats are precise enough to search.
    TILE_SHIFT = CHUNK_SHIFT + 4,
    TILE_CELLS = 1 << TILE_SHIFT
};

typedef struct tile_walk {
    ray_path path;
    duo corner;  ///< The first cell of the current node.
    double exit; ///< The time at which the ray leaves that node.
    /// The current node has 2^shift cells a side, and the largest that the walk uses 2^top. `shift` is 0 at the end.
    int32_t shift, top;
    bool has_failed;
} tile_walk;

static inline duo_mask goes_forward(const ray_path *path)
{
    return (duo_mask)(path->step > 0);
}

// The boundaries through which the ray may leave its node.
static inline duo exit_boundaries(const ray_ground *ground, const tile_walk *walk)
{
    const duo beyond = duo_min(walk->corner + (double)((int64_t)1 << walk->shift), ground->end);
    return duo_select(goes_forward(&walk->path), beyond, walk->corner);
}

static inline duo exit_times(const ray_ground *ground, const tile_walk *walk)
{
    return times_at(&walk->path, exit_boundaries(ground, walk)) + walk->path.infinite_if_still;
}

VECTOR_FUNCTION void enter_node(const ray_ground *ground, tile_walk *walk)
{
    assert(walk->shift >= TILE_SHIFT);
    const ray_path *path = &walk->path;
    const double size = (double)((int64_t)1 << walk->shift);
    walk->corner = duo_floor(path->cell * (1 / size)) * size;
    const duo exits = exit_times(ground, walk);
    const double first = MIN(exits[0], exits[1]), exit = MAX(first, path->t);
    walk->exit = MIN(exit, path->end);
}

// Moves `path.cell` to where the ray is at its current time. It is clamped, so that rounding can never move it
// backwards or out of the node.
static inline void advance(const ray_ground *ground, tile_walk *walk)
{
    ray_path *path = &walk->path;
    const duo boundaries = exit_boundaries(ground, walk);
    const duo least = duo_select(goes_forward(path), path->cell, boundaries);
    const duo most = duo_select(goes_forward(path), boundaries - 1, path->cell);
    path->cell = duo_floor(duo_min(duo_max(path->origin + path->step * path->t, least), most));
}

// Moves on to the largest node that starts just beyond the current one, wrapping round a torus.
static inline void leave_node(const ray_ground *ground, tile_walk *walk)
{
    ray_path *path = &walk->path;
    if (walk->exit >= path->end) {
        walk->shift = 0;
        return;
    }
    const duo exits = exit_times(ground, walk);
    const int32_t axis = exits[0] > exits[1];
    const double boundary = exit_boundaries(ground, walk)[axis], end = ground->end[axis];
    path->t = walk->exit;
    advance(ground, walk);
    const bool is_forward = path->step[axis] > 0;
    const double cell = boundary - !is_forward;
    const double period = cell >= ground->first[axis] && cell < end ? 0 : is_forward ? -end : end;
    path->cell[axis] = cell + period;
    path->origin[axis] += period;
    const int32_t aligned = __builtin_ctzll((uint64_t)(int64_t)boundary | (uint64_t)1 << walk->top) & -LEVEL_STEP;
    walk->shift = period != 0 && ground->domain != LOAM_DOMAIN_TORUS ? 0 : boundary == end ? walk->top : aligned;
}

// The key of the node of 2^shift cells that starts at `corner`.
static inline loam_chunk_key key_of_node(const ray_ground *ground, duo corner, int32_t shift)
{
    return (loam_chunk_key){(int32_t)((int64_t)corner[0] >> shift), 0, (int32_t)((int64_t)corner[1] >> shift),
                            shift - CHUNK_SHIFT + ground->level};
}

static inline bool node_range(const tree_reader *tree, loam_chunk_key key, height_range *range)
{
    region_slots *slots = open_slots_of(tree->land, key);
    if (!slots && !tree->opens_no_regions &&
        !lm_slots_find(&tree->query->scope, tree->land, key, &slots, &tree->query->error)) {
        return false;
    }
    *range = !slots && tree->opens_no_regions ? unpack_range(tree->land->range) : lm_slot_range(tree->land, slots, key);
    return true;
}

// Whether the ray comes within a node's height range before `exit`. If so, its time is advanced to that point.
static inline bool meets_node(ray_path *path, height_range range, double exit)
{
    const double at_top = (range.high + NODE_PADDING - path->y) * path->inverse_climb;
    const double at_bottom = (range.low - NODE_PADDING - path->y) * path->inverse_climb;
    const double enter = MAX(path->t, MIN(at_top, at_bottom));
    if (enter > MIN(exit, MAX(at_top, at_bottom)) || range.low > range.high) {
        return false;
    }
    path->t = enter;
    return true;
}

// Advances to the next tile that the ray may touch. False at the ray's end, or where the walk has failed. `ground` is
// passed by value, because once its address escapes the compiler must assume that the caller's copy changes.
static bool find_tile(ray_ground ground, tile_walk *walk)
{
    while (walk->shift > 0) {
        enter_node(&ground, walk);
        if (walk->shift == TILE_SHIFT) {
            return true;
        }
        height_range range;
        if (!node_range(ground.tree, key_of_node(&ground, walk->corner, walk->shift), &range)) {
            walk->has_failed = true;
            return false;
        }
        if (meets_node(&walk->path, range, walk->exit)) {
            advance(&ground, walk);
            walk->shift -= LEVEL_STEP;
        } else {
            leave_node(&ground, walk);
        }
    }
    return false;
}

// The size of node to start from. Nodes much larger than the ray's path would only have to be descended.
static inline int32_t top_shift(const ray_ground *ground, const ray_path *path)
{
    int32_t shift = TILE_SHIFT;
    while (shift + LEVEL_STEP < CHUNK_SHIFT + ground->land->levels - ground->level &&
           cells_a_metre(path) * path->end > (double)((int64_t)2 << (shift + LEVEL_STEP))) {
        shift += LEVEL_STEP;
    }
    return shift;
}

/// This and find_next_tile return false where there is no further tile, or where the walk has failed.
VECTOR_FUNCTION bool find_first_tile(const ray_ground *ground, tile_walk *walk)
{
    walk->has_failed = false;
    walk->shift = walk->top = top_shift(ground, &walk->path);
    if (walk->shift > TILE_SHIFT) {
        return find_tile(*ground, walk);
    }
    walk->shift = TILE_SHIFT;
    enter_node(ground, walk);
    return true;
}

static inline bool find_next_tile(const ray_ground *ground, tile_walk *walk)
{
    if (walk->has_failed) {
        return false;
    }
    leave_node(ground, walk);
    return find_tile(*ground, walk);
}
