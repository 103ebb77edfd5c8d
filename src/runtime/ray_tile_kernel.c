// A ray within one tile: a descent through five levels of 4 x 4 boxes, the last of which are cells.
//
// The search goes a node at a time, and all that it has yet to look at is one word. So many rays can take turns, each
// while the memory that the others need is on its way, and they take the very steps that they would take alone.
#include "runtime/ray_boxes.h"
#include "runtime/ray_cell.h"

/// Nodes by their size. Stage n has a side of 4^n cells.
typedef enum stage {
    STAGE_DONE,
    STAGE_SMALL_BLOCK,
    STAGE_LARGE_BLOCK,
    STAGE_CHUNK,
    STAGE_CHUNK_GROUP,
    STAGE_TILE,
    STAGE_COUNT
} stage;

typedef struct search {
    near_ray ray;
    uint64_t pending;          ///< 16 bits for the boxes of each stage, the smallest lowest.
    uint32_t corner;           ///< Of the node to open next, within the tile: x in the low half, and z in the high.
    loam_chunk_key tile;       ///< Its first chunk.
    const region_slots *slots; ///< Of the chunks at hand.
    const height_chunk *ground;
    ray_walk *walk;
} search;

static inline int32_t x_of(uint32_t corner)
{
    return (int32_t)(corner & 0xffff);
}

static inline int32_t z_of(uint32_t corner)
{
    return (int32_t)(corner >> 16);
}

VECTOR_FUNCTION void begin_search(search *state, ray_walk *walk)
{
    const ray_path *path = &walk->path;
    make_near_ray(&state->ray, path, walk->exit);
    state->pending = state->corner = 0;
    state->tile = (loam_chunk_key){(int32_t)((path->x.cell & -TILE_CELLS) >> CHUNK_SHIFT), 0,
                                   (int32_t)((path->z.cell & -TILE_CELLS) >> CHUNK_SHIFT), path->level};
    state->walk = walk;
    walk->status = LOAM_NO_GROUND;
}

// `near` is any place within the box's parent.
static inline uint32_t box_corner(const near_ray *ray, uint32_t near, int32_t bit, int32_t shift)
{
    const uint32_t box = (uint32_t)((bit & 15) ^ ray->mirror);
    return (near & (uint32_t)(TILE_CELLS - (4 << shift)) * 0x10001) | ((box | box << 14) & 0x30003) << shift;
}

// Notes the boxes that a node was found to have, and moves to the first box that is left. It has no branch.
static inline stage move_on(search *state, stage of_boxes, uint32_t touched)
{
    const uint64_t pending = state->pending | (uint64_t)in_ray_order(&state->ray, touched) << 16 * (of_boxes - 1);
    const int32_t bit = __builtin_ctzll(pending | (uint64_t)1 << 63), next = 1 + (bit >> 4);
    state->corner = box_corner(&state->ray, state->corner, bit, 2 * next);
    state->pending = pending & (pending - 1);
    return (stage)(pending ? next : 0);
}

static inline loam_chunk_key key_at(const search *state, int32_t shift)
{
    const int32_t up = shift - CHUNK_SHIFT;
    return (loam_chunk_key){(state->tile.x >> up) + (x_of(state->corner) >> shift), 0,
                            (state->tile.z >> up) + (z_of(state->corner) >> shift), state->tile.level + up};
}

static inline uint32_t touched_at(const search *state, int32_t shift, const floats *low, const floats *high)
{
    return touched_boxes(&state->ray, x_of(state->corner), z_of(state->corner), shift, low, high);
}

// The walk's time becomes that at which the ray enters the node that could not be had.
static stage give_up(search *state, int32_t shift)
{
    ray_path *path = &state->walk->path;
    const ray_axis *axes[2] = {&path->x, &path->z};
    const int32_t starts[2] = {x_of(state->corner), z_of(state->corner)};
    for (int32_t i = 0; i < 2; i++) {
        const int64_t side = (axes[i]->cell & -TILE_CELLS) + starts[i] + (!axes[i]->forward << shift);
        path->t = MAX(path->t, time_at(axes[i], side));
    }
    state->walk->status = LOAM_FAILED;
    return STAGE_DONE;
}

// These two are for the 4 x 4 slots from `first`.
static inline uint32_t written_slots(const region_slots *slots, int32_t first)
{
    const uint32_t rows = (uint32_t)(slots->written >> first) & 0x0f0f0f0f, pairs = (rows | rows >> 4) & 0x00ff00ff;
    return (pairs | pairs >> 8) & 0xffff;
}

VECTOR_FUNCTION uint32_t touched_slots(const search *state, int32_t first, int32_t shift)
{
    const _Atomic uint64_t *ranges = state->slots->ranges + first;
    uint64_t packed[16];
#pragma GCC unroll 16
    for (int32_t box = 0; box < 16; box++) {
        packed[box] = atomic_load_explicit(&ranges[box / 4 * REGION_SIDE + box % 4], memory_order_relaxed);
    }
    floats low[BOX_VECTORS], high[BOX_VECTORS];
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        floats_from_words(packed + i * LANES, &low[i], &high[i]);
    }
    return touched_at(state, shift, low, high);
}

// The boxes on the terrain that are touched, where one range must do for them all.
static uint32_t touched_within(const search *state, int32_t shift, height_range range)
{
    const ray_path *path = &state->walk->path;
    const int64_t last_column = (path->x.end - 1 - (path->x.cell & -TILE_CELLS) - x_of(state->corner)) >> shift;
    const int64_t last_row = (path->z.end - 1 - (path->z.cell & -TILE_CELLS) - z_of(state->corner)) >> shift;
    const uint32_t present = ((2u << MIN(last_column, 3)) - 1) * 0x1111 & ((16u << 4 * MIN(last_row, 3)) - 1);
    floats low[BOX_VECTORS], high[BOX_VECTORS];
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        low[i] = floats_all(range.low);
        high[i] = floats_all(range.high);
    }
    return touched_at(state, shift, low, high) & present;
}

// For a tile or a group of chunks, whose boxes are slots.
VECTOR_FUNCTION stage open_slots(const tree_reader *tree, search *state, stage node)
{
    const terrain *land = tree->land;
    const int32_t shift = 2 * ((int32_t)node - 1);
    const loam_chunk_key key = key_at(state, shift);
    const region_slots *slots = open_slots_of(land, key);
    if (!slots && !tree->is_hasty) {
        region_slots *opened = NULL;
        if (!lm_slots_find(tree->scope, land, key_at(state, shift), &opened, tree->error)) {
            return give_up(state, shift + 2);
        }
        slots = opened;
    }
    state->slots = slots;
    const uint32_t written = slots ? written_slots(slots, slot_of(key)) : 0;
    uint32_t touched = slots ? touched_slots(state, slot_of(key), shift) & written : 0;
    // The rest are fill, or else off the terrain. With no slots, they may also be unread or above the top level.
    if (written != 0xffff && (!slots || land->fill)) {
        touched |= touched_within(state, shift, unpack_range(land->range)) & ~written;
    }
    return move_on(state, node - 1, touched);
}

static inline const block_ranges *blocks_at(const search *state, stage node)
{
    const int32_t large =
        (z_of(state->corner) >> LARGE_BLOCK_SHIFT & 3) * 4 + (x_of(state->corner) >> LARGE_BLOCK_SHIFT & 3);
    return node == STAGE_CHUNK ? &state->ground->large_blocks : &state->ground->small_blocks[large];
}

static inline const float *cells_at(const search *state)
{
    return state->ground->heights + index_in_chunk(x_of(state->corner), z_of(state->corner));
}

// NULL where that takes any work.
static inline page *page_at(const search *state)
{
    return state->slots && state->tile.level == 0 ? state->slots->pages[slot_of(key_at(state, CHUNK_SHIFT))] : NULL;
}

static inline void fetch_blocks(const block_ranges *blocks)
{
    __builtin_prefetch(blocks->low);
    __builtin_prefetch(blocks->high);
    __builtin_prefetch(blocks->high + 15);
}

// Asks for the memory that opening a node will read. For a chunk it sets `ground`, to NULL where that is not resident.
VECTOR_FUNCTION void fetch(search *state, stage node)
{
    if (node == STAGE_CHUNK) {
        page *held = page_at(state);
        state->ground = held ? as_heights(page_resident(held)) : NULL;
    }
    if (node == STAGE_SMALL_BLOCK) {
        for (int32_t row = 0; row <= 4; row++) {
            __builtin_prefetch(cells_at(state) + row * CHUNK_SIDE);
            __builtin_prefetch(cells_at(state) + row * CHUNK_SIDE + 4);
        }
    } else if (node == STAGE_LARGE_BLOCK || (node == STAGE_CHUNK && state->ground)) {
        fetch_blocks(blocks_at(state, node));
    }
}

// For a chunk or a large block.
VECTOR_FUNCTION stage open_blocks(const tree_reader *tree, search *state, stage node)
{
    if (node == STAGE_CHUNK && !state->ground) {
        state->ground = tree->scope
                            ? as_heights(asked_chunk(tree->scope, tree->land, key_at(state, CHUNK_SHIFT), tree->error))
                            : NULL;
        if (!state->ground) {
            return give_up(state, CHUNK_SHIFT);
        }
    }
    const block_ranges *blocks = blocks_at(state, node);
    floats low[BOX_VECTORS], high[BOX_VECTORS];
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        low[i] = floats_load(blocks->low + i * LANES);
        high[i] = floats_load(blocks->high + i * LANES);
    }
    return move_on(state, node - 1, touched_at(state, 2 * ((int32_t)node - 1), low, high));
}

VECTOR_FUNCTION uint32_t touched_cells(const search *state)
{
    floats low[BOX_VECTORS], high[BOX_VECTORS];
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        const float *row = cells_at(state) + i * LANES / 4 * CHUNK_SIDE;
        const floats corners[4] = {floats_load_rows(row, CHUNK_SIDE), floats_load_rows(row + 1, CHUNK_SIDE),
                                   floats_load_rows(row + CHUNK_SIDE, CHUNK_SIDE),
                                   floats_load_rows(row + CHUNK_SIDE + 1, CHUNK_SIDE)};
        low[i] = floats_min(floats_min(corners[0], corners[1]), floats_min(corners[2], corners[3]));
        high[i] = floats_max(floats_max(corners[0], corners[1]), floats_max(corners[2], corners[3]));
    }
    return touched_at(state, 0, low, high);
}

VECTOR_FUNCTION stage open_cells(search *state)
{
    ray_walk *walk = state->walk;
    for (uint32_t cells = in_ray_order(&state->ray, touched_cells(state)); cells; cells &= cells - 1) {
        const uint32_t cell = box_corner(&state->ray, state->corner, __builtin_ctz(cells), 0);
        const cell_place place = {.ground = state->ground,
                                  .level = walk->path.level,
                                  .x = (walk->path.x.cell & -TILE_CELLS) + x_of(cell),
                                  .z = (walk->path.z.cell & -TILE_CELLS) + z_of(cell)};
        if (hits_cell(&walk->path, place, &walk->hit)) {
            walk->status = LOAM_EXACT;
            return STAGE_DONE;
        }
    }
    return move_on(state, STAGE_SMALL_BLOCK, 0);
}

VECTOR_FUNCTION stage open_node(const tree_reader *tree, search *state, stage node)
{
    return node > STAGE_CHUNK         ? open_slots(tree, state, node)
           : node > STAGE_SMALL_BLOCK ? open_blocks(tree, state, node)
                                      : open_cells(state);
}

// One ray has nothing to do while it waits, so it asks for the blocks along its way before it knows that it needs them.
static inline void fetch_way_through_chunk(const search *state)
{
    const near_ray *ray = &state->ray;
    const quad corner = {(float)x_of(state->corner), (float)z_of(state->corner)};
    const quad near = corner * ray->inverse - ray->delay, far = near + ray->inverse * (float)CHUNK_CELLS;
    const quad enters = quad_min(near, far), exits = quad_max(near, far);
    const height_range range = unpack_range(state->slots->ranges[slot_of(key_at(state, CHUNK_SHIFT))]);
    const float at_bottom = (range.low - ray->over) * ray->inverse_climb;
    const float at_top = (range.high - ray->over) * ray->inverse_climb;
    const float enter = MAX(MAX(enters[0], enters[1]), MAX(MIN(at_bottom, at_top), 0));
    const float exit = MIN(MIN(exits[0], exits[1]), MAX(at_bottom, at_top));
    for (int32_t i = 1; i < 6; i += 2) {
        const quad place = (enter + (exit - enter) * (float)i / 6 - near) / ray->inverse;
        const quad_mask cell =
            __builtin_convertvector(quad_max(quad_min(place, quad_all(CHUNK_CELLS - 1)), quad_all(0)), quad_mask);
        fetch_blocks(&state->ground->small_blocks[(cell[1] >> LARGE_BLOCK_SHIFT) * 4 + (cell[0] >> LARGE_BLOCK_SHIFT)]);
        __builtin_prefetch(state->ground->heights + cell[1] * CHUNK_SIDE + cell[0]);
    }
}

static inline void fetch_small_blocks(const search *state)
{
    search sibling = {.ground = state->ground};
    for (uint32_t rest = state->pending & 0xffff; rest; rest &= rest - 1) {
        sibling.corner = box_corner(&state->ray, state->corner, __builtin_ctz(rest), SMALL_BLOCK_SHIFT);
        fetch(&sibling, STAGE_SMALL_BLOCK);
    }
}

VECTOR_FUNCTION stage open_alone(const tree_reader *tree, search *state, stage node)
{
    if (node == STAGE_CHUNK) {
        fetch(state, node);
    }
    if (node == STAGE_CHUNK && state->ground) {
        fetch_way_through_chunk(state);
    }
    const stage next = open_node(tree, state, node);
    if (node == STAGE_LARGE_BLOCK) {
        fetch_small_blocks(state);
    }
    return next;
}

void KERNEL(lm_search_tile)(const tree_reader *tree, ray_walk *walk)
{
    search state;
    begin_search(&state, walk);
    // Each loop is for one stage, so that its code is made for that alone.
    for (stage next = open_alone(tree, &state, STAGE_TILE); next == STAGE_CHUNK_GROUP;) {
        for (next = open_alone(tree, &state, STAGE_CHUNK_GROUP); next == STAGE_CHUNK;) {
            for (next = open_alone(tree, &state, STAGE_CHUNK); next == STAGE_LARGE_BLOCK;) {
                for (next = open_alone(tree, &state, STAGE_LARGE_BLOCK); next == STAGE_SMALL_BLOCK;) {
                    next = open_alone(tree, &state, STAGE_SMALL_BLOCK);
                }
            }
        }
    }
}

enum {
    /// Rays by which fetching runs ahead of opening.
    FETCH_AHEAD = 8
};

/// The searches that wait at each stage.
typedef struct wave {
    search *queues[STAGE_COUNT][MOST_WALKS];
    int32_t counts[STAGE_COUNT];
} wave;

// A search that stays at this stage goes back into a part of the queue that has been read.
// NOLINTBEGIN(clang-analyzer-core.*): it loses track of which count is whose.
VECTOR_FUNCTION void open_all(const tree_reader *tree, wave *all, stage node)
{
    search **queue = all->queues[node];
    const int32_t count = all->counts[node];
    all->counts[node] = 0;
    for (int32_t i = 0, fetched = 0; i < count; i++) {
        for (; fetched < MIN(count, i + FETCH_AHEAD); fetched++) {
            fetch(queue[fetched], node);
        }
        search *state = queue[i];
        const stage next = open_node(tree, state, node);
        if (node == STAGE_CHUNK_GROUP) {
            __builtin_prefetch(page_at(state));
        }
        all->queues[next][all->counts[next]++] = state;
    }
}

// NOLINTEND(clang-analyzer-core.*)

void KERNEL(lm_search_tiles)(const tree_reader *tree, ray_walk *const *walks, int32_t count)
{
    search states[MOST_WALKS];
    wave all;
    memset(all.counts, 0, sizeof all.counts);
    for (int32_t i = 0; i < count; i++) {
        begin_search(&states[i], walks[i]);
        all.queues[STAGE_TILE][all.counts[STAGE_TILE]++] = &states[i];
    }
    open_all(tree, &all, STAGE_TILE);
    while (all.counts[STAGE_DONE] < count) {
        open_all(tree, &all, STAGE_CHUNK_GROUP);
        open_all(tree, &all, STAGE_CHUNK);
        open_all(tree, &all, STAGE_LARGE_BLOCK);
        open_all(tree, &all, STAGE_SMALL_BLOCK);
    }
}
