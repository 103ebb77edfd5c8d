// The steps of a ray's search within a tile: a descent through five levels of the min/max tree, each of 4 x 4 boxes.
// The boxes of the last level are cells.
//
// A search enters a node, prefetches its memory and opens it, which gives the set of its boxes to enter next. Those
// sets are the search's whole stack, so many searches can be interleaved between any two steps.
#pragma once

#include "heightfield/raycast/ray_boxes.h"
#include "heightfield/raycast/ray_cell.h"

#include <assert.h>

/// Nodes by their size. Stage n has a side of 4^n cells.
typedef enum stage {
    STAGE_CELL,
    STAGE_SMALL_BLOCK,
    STAGE_LARGE_BLOCK,
    STAGE_CHUNK,
    STAGE_CHUNK_GROUP,
    STAGE_TILE
} stage;

/// One ray's search.
typedef struct search {
    tile_ray ray;
    uint64_t corner;           ///< The current node's first cell within the tile: x in the low half and z in the high.
    float times[4];            ///< The times of the node's first box.
    const float *node_data;    ///< The height ranges of a large block's boxes, or the heights of a small block.
    int32_t tile_x, tile_z;    ///< The tile's first chunk.
    const region_slots *slots; ///< The slots of the open tile or group of chunks, or NULL.
    page *held;
    const height_chunk *chunk;
    tile_walk walk;
    cell_pass pass;
} search;

static inline int32_t x_of(uint64_t corner)
{
    return (int32_t)corner;
}

static inline int32_t z_of(uint64_t corner)
{
    return (int32_t)(corner >> 32);
}

/// A node of this stage has 2^shift_of cells a side.
static inline int32_t shift_of(stage node)
{
    return 2 * (int32_t)node;
}

// The key of the first node of the given stage within the current node.
static inline loam_chunk_key key_at(const ray_ground *ground, const search *state, stage node)
{
    const int32_t shift = shift_of(node), up = shift - CHUNK_SHIFT;
    return (loam_chunk_key){(state->tile_x >> up) + (x_of(state->corner) >> shift), 0,
                            (state->tile_z >> up) + (z_of(state->corner) >> shift), ground->level + up};
}

static inline const float *ranges_within_large_block(const height_chunk *part, int32_t x, int32_t z)
{
    return part->small_blocks[(z >> LARGE_BLOCK_SHIFT & 3) * 4 + (x >> LARGE_BLOCK_SHIFT & 3)].low;
}

VECTOR_FUNCTION void move_to(search *state, stage node, uint64_t corner)
{
    state->corner = corner;
    if (node != STAGE_CELL) {
        const quad times = times_of_box(&state->ray, corner, shift_of(node - 1));
        memcpy(state->times, &times, sizeof times);
    }
}

/// Starts the search of the tile that the walk has reached.
VECTOR_FUNCTION void enter_tile(search *state)
{
    make_tile_ray(&state->ray, &state->walk);
    const duo first = state->walk.corner * (1.0 / CHUNK_CELLS);
    state->tile_x = (int32_t)first[0];
    state->tile_z = (int32_t)first[1];
    move_to(state, STAGE_TILE, 0);
}

/// The corner of the first box in a set of boxes of that stage. The search must be within their parent.
static inline uint64_t corner_of_first(const search *state, stage node, uint32_t set)
{
    const uint64_t parent = state->corner & (uint64_t)(TILE_CELLS - (4 << shift_of(node))) * 0x100000001;
    return parent | first_box(&state->ray, set) << shift_of(node);
}

/// The page of a chunk in the open group. NULL where it is not directly at hand.
static inline page *page_at(const ray_ground *ground, const search *state, uint64_t corner)
{
    const int32_t slot = slot_of((loam_chunk_key){x_of(corner) >> CHUNK_SHIFT, 0, z_of(corner) >> CHUNK_SHIFT, 0});
    return state->slots && ground->level == 0 ? state->slots->pages[slot] : NULL;
}

/// Takes the first box out of a set, and enters it.
VECTOR_FUNCTION void enter_box(const ray_ground *ground, search *state, stage node, uint32_t *set)
{
    assert(node < STAGE_TILE);
    const uint64_t corner = corner_of_first(state, node, *set);
    *set &= *set - 1;
    move_to(state, node, corner);
    const int32_t x = x_of(corner), z = z_of(corner);
    if (node == STAGE_CHUNK) {
        state->held = page_at(ground, state, corner);
        __builtin_prefetch(state->held ? &state->held->chunk : NULL);
    } else if (node == STAGE_LARGE_BLOCK) {
        state->node_data = ranges_within_large_block(state->chunk, x, z);
    } else if (node == STAGE_SMALL_BLOCK) {
        state->node_data = state->chunk->heights + index_in_chunk(x, z);
    } else if (node == STAGE_CELL) {
        state->pass.cell = state->walk.corner + duo_from_word(corner);
        begin_pass(ground, &state->walk.path, state->chunk, index_in_chunk(x, z), &state->pass);
    }
}

static inline void prefetch_ranges(const float *ranges)
{
    __builtin_prefetch(ranges);
    __builtin_prefetch(ranges + 16);
    __builtin_prefetch(ranges + 31);
}

static inline void prefetch_cells(const float *heights)
{
    UNROLLED
    for (int32_t row = 0; row <= 4; row++) {
        __builtin_prefetch(heights + row * CHUNK_SIDE);
        __builtin_prefetch(heights + row * CHUNK_SIDE + 4);
    }
}

/// Prefetches the memory that opening the node will read. `state->chunk` stays NULL where the chunk is not in memory.
VECTOR_FUNCTION void prefetch_node(search *state, stage node)
{
    if (node == STAGE_CHUNK) {
        state->chunk = state->held ? as_heights(page_resident(state->held)) : NULL;
        if (state->chunk) {
            prefetch_ranges(state->chunk->large_blocks.low);
        }
    } else if (node == STAGE_LARGE_BLOCK) {
        prefetch_ranges(state->node_data);
    } else if (node == STAGE_SMALL_BLOCK) {
        prefetch_cells(state->node_data);
    }
}

// Fails the search at a node that cannot be read, and returns an empty set. The walk's time becomes that at which the
// ray enters the node, so that a coarser level can continue from there.
static uint32_t fail_at_node(search *state, stage node)
{
    ray_path *path = &state->walk.path;
    const duo corner = state->walk.corner + duo_from_word(state->corner);
    const duo enters = times_at(path, duo_select(goes_forward(path), corner, corner + (double)(1 << shift_of(node))));
    path->t = MAX(path->t, MAX(enters[0], enters[1]));
    state->walk.has_failed = true;
    return 0;
}

VECTOR_FUNCTION uint32_t touched_in(const search *state, stage node, const boxes *ranges, uint32_t among)
{
    return touched_boxes(&state->ray, state->times, shift_of(node - 1), ranges, among);
}

// This and slot_boxes read the 4 x 4 slots of a region that start at slot `first`.
static inline uint32_t written_slots(const region_slots *slots, int32_t first)
{
    const uint32_t rows = (uint32_t)(slots->written >> first) & 0x0f0f0f0f, pairs = (rows | rows >> 4) & 0x00ff00ff;
    return (pairs | pairs >> 8) & ALL_BOXES;
}

VECTOR_FUNCTION boxes slot_boxes(const region_slots *slots, int32_t first)
{
    boxes all;
    UNROLLED
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        const _Atomic uint64_t *row = slots->ranges + first + i * LANES / 4 * REGION_SIDE;
        floats_from_shared_rows(row, REGION_SIDE, &all.low[i], &all.high[i]);
    }
    return all;
}

// The touched boxes among those on the terrain, for boxes whose own ranges are unknown: each is given the whole
// terrain's height range. `ground` is passed by value, as for find_tile.
static uint32_t touched_with_terrain_range(ray_ground ground, const search *state, stage node, uint32_t among)
{
    const duo last = ground.end - 1 - state->walk.corner - duo_from_word(state->corner);
    const int64_t last_column = (int64_t)last[0] >> shift_of(node - 1);
    const int64_t last_row = (int64_t)last[1] >> shift_of(node - 1);
    const uint32_t present = ((2u << MIN(last_column, 3)) - 1) * 0x1111 & ((16u << 4 * MIN(last_row, 3)) - 1);
    boxes all;
    UNROLLED
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        all.low[i] = floats_all(ground.range.low);
        all.high[i] = floats_all(ground.range.high);
    }
    return touched_in(state, node, &all, present & among);
}

// Opens a tile or a group of chunks, whose boxes' ranges are in a region's slots.
VECTOR_FUNCTION uint32_t open_slots(const ray_ground *ground, search *state, stage node)
{
    const tree_reader *tree = ground->tree;
    const loam_chunk_key key = key_at(ground, state, node - 1);
    const region_slots *slots = open_slots_of(ground->land, key);
    if (!slots && !tree->opens_no_regions) {
        region_slots *opened = NULL;
        if (!lm_slots_find(&tree->query->scope, ground->land, key_at(ground, state, node - 1), &opened,
                           &tree->query->error)) {
            return fail_at_node(state, node);
        }
        slots = opened;
    }
    state->slots = slots;
    // There are no slots where the boxes are all fill, their region has not been read, or they are above the top level.
    if (!slots) {
        return touched_with_terrain_range(*ground, state, node, ALL_BOXES);
    }
    const uint32_t written = written_slots(slots, slot_of(key));
    const boxes ranges = slot_boxes(slots, slot_of(key));
    const uint32_t touched = touched_in(state, node, &ranges, written);
    // The slots that were never written are fill, or else lie off the terrain.
    return ground->land->fill && written != ALL_BOXES
               ? touched | touched_with_terrain_range(*ground, state, node, ~written)
               : touched;
}

// Opens a chunk or a large block, whose boxes' ranges are in the chunk.
VECTOR_FUNCTION uint32_t open_blocks(const ray_ground *ground, search *state, stage node)
{
    if (node == STAGE_CHUNK && !state->chunk) {
        const tree_reader *tree = ground->tree;
        const loam_chunk_key key = key_at(ground, state, node);
        state->chunk =
            tree->query ? as_heights(query_chunk(&tree->query->scope, tree->land, key, &tree->query->error)) : NULL;
        if (!state->chunk) {
            return fail_at_node(state, node);
        }
    }
    const block_ranges *blocks = node == STAGE_CHUNK ? &state->chunk->large_blocks : (const void *)state->node_data;
    boxes ranges;
    UNROLLED
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        ranges.low[i] = floats_load(blocks->low + i * LANES);
        ranges.high[i] = floats_load(blocks->high + i * LANES);
    }
    return touched_in(state, node, &ranges, UINT32_MAX);
}

/// Opens a small block. The ranges of its cells are not stored, and come from its 5 x 5 heights.
VECTOR_FUNCTION uint32_t open_small_block(const search *state)
{
    boxes ranges;
    UNROLLED
    for (int32_t i = 0; i < BOX_VECTORS; i++) {
        const float *row = state->node_data + i * LANES / 4 * CHUNK_SIDE;
        const floats corners[4] = {floats_load_rows(row, CHUNK_SIDE), floats_load_rows(row + 1, CHUNK_SIDE),
                                   floats_load_rows(row + CHUNK_SIDE, CHUNK_SIDE),
                                   floats_load_rows(row + CHUNK_SIDE + 1, CHUNK_SIDE)};
        ranges.low[i] = floats_min(floats_min(corners[0], corners[1]), floats_min(corners[2], corners[3]));
        ranges.high[i] = floats_max(floats_max(corners[0], corners[1]), floats_max(corners[2], corners[3]));
    }
    return touched_in(state, STAGE_SMALL_BLOCK, &ranges, UINT32_MAX);
}

/// The boxes that the ray may touch in a node above the cells. Opening a chunk or anything larger may fail the search.
VECTOR_FUNCTION uint32_t open_node(const ray_ground *ground, search *state, stage node)
{
    assert(node > STAGE_CELL && node <= STAGE_TILE);
    return node > STAGE_CHUNK         ? open_slots(ground, state, node)
           : node > STAGE_SMALL_BLOCK ? open_blocks(ground, state, node)
                                      : open_small_block(state);
}

/// Fills in the hit of a search that has met the ground in its current cell.
VECTOR_FUNCTION void take_hit(const ray_ground *ground, const search *state, local_hit *hit)
{
    const ray_path *path = &state->walk.path;
    const cell_pass *pass = &state->pass;
    const double time = time_to_ground(pass);
    const duo shares = pass->shares + path->step * time;
    hit->place =
        (cell_place){state->chunk, (int64_t)pass->cell[0], (int64_t)pass->cell[1], shares[0], shares[1], ground->level};
    hit->distance = path->start + (pass->enter + time);
}
