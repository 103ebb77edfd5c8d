// Casts one ray against a heightfield, by a depth-first search of the min/max tree that loads the chunks that it needs.
#include "heightfield/raycast/ray_nodes.h"

#include <assert.h>

enum {
    /// How many points along a ray's path through a chunk have their heights prefetched.
    PREFETCH_POINTS = 16
};

// A single ray has no other work to hide a cache miss behind, so it prefetches along its path through the chunk before
// it knows which blocks it will need.
static inline void prefetch_along_path(const ray_ground *ground, const search *state)
{
    const tile_ray *ray = &state->ray;
    const quad times = times_of_box(ray, state->corner, CHUNK_SHIFT), near = times_of_box(ray, state->corner, 0);
    const quad speed = 1 / ray->inverse;
    const height_range range = unpack_range(state->slots->ranges[slot_of(key_at(ground, state, STAGE_CHUNK))]);
    const float at_bottom = (ray->over - range.low) * ray->inverse_fall;
    const float at_top = (ray->over - range.high) * ray->inverse_fall;
    const float enter = MAX(MAX(times[0], times[1]), MAX(MIN(at_bottom, at_top), 0));
    const float exit = MIN(MIN(times[2], times[3]), MAX(at_bottom, at_top));
    int32_t xs[PREFETCH_POINTS], zs[PREFETCH_POINTS], indices[PREFETCH_POINTS];
    for (int32_t i = 0; i < PREFETCH_POINTS; i += LANES) {
        const floats time =
            enter + (exit - enter) * ((floats_from_ints(lane_numbers() + i) + 0.5f) / (float)PREFETCH_POINTS);
        const ints x = ints_from_floats(floats_clamp((time - near[0]) * speed[0], 0, CHUNK_CELLS - 1));
        const ints z = ints_from_floats(floats_clamp((time - near[1]) * speed[1], 0, CHUNK_CELLS - 1));
        ints_store(xs + i, x);
        ints_store(zs + i, z);
        // A small block needs all five of its rows, so consecutive points prefetch different rows.
        ints_store(indices + i, ((z & -4) + (lane_numbers() + i) % 5) * CHUNK_SIDE + x);
    }
    for (int32_t i = PREFETCH_POINTS / 6; i < PREFETCH_POINTS; i += (PREFETCH_POINTS + 2) / 3) {
        prefetch_ranges(ranges_within_large_block(state->chunk, xs[i], zs[i]));
    }
    for (int32_t i = 0; i < PREFETCH_POINTS; i++) {
        __builtin_prefetch(state->chunk->heights + indices[i]);
    }
}

// Prefetches for the first box of a set, which the search will come back to if the current box has no hit.
VECTOR_FUNCTION void prefetch_sibling(const ray_ground *ground, const search *state, stage node, uint32_t set)
{
    const uint64_t corner = corner_of_first(state, node, set);
    if (node == STAGE_CHUNK) {
        const page *held = page_at(ground, state, corner);
        const height_chunk *part = held ? as_heights(held->chunk) : NULL;
        if (part) {
            prefetch_ranges(part->large_blocks.low);
        }
    } else if (node == STAGE_SMALL_BLOCK) {
        prefetch_cells(state->chunk->heights + index_in_chunk(x_of(corner), z_of(corner)));
    }
}

// Takes the first box out of a set, enters it and opens it.
VECTOR_FUNCTION uint32_t open_next(const ray_ground *ground, search *state, stage node, uint32_t *set)
{
    const uint32_t all = *set;
    enter_box(ground, state, node, set);
    if (node == STAGE_CHUNK) {
        prefetch_node(state, node);
    }
    // Where the set is now empty, prefetching the same box again costs less than a branch would.
    prefetch_sibling(ground, state, node, *set ? *set : all);
    if (node == STAGE_CHUNK && state->chunk) {
        prefetch_along_path(ground, state);
    }
    return open_node(ground, state, node);
}

VECTOR_FUNCTION bool hits_large_blocks(const ray_ground *ground, search *state, uint32_t large_blocks)
{
    while (large_blocks) {
        for (uint32_t small_blocks = open_next(ground, state, STAGE_LARGE_BLOCK, &large_blocks); small_blocks;) {
            for (uint32_t cells = open_next(ground, state, STAGE_SMALL_BLOCK, &small_blocks); cells;) {
                enter_box(ground, state, STAGE_CELL, &cells);
                if (meets_ground(&state->walk.path, &state->pass)) {
                    return true;
                }
            }
        }
    }
    return false;
}

VECTOR_FUNCTION bool hits_tile(const ray_ground *ground, search *state)
{
    enter_tile(state);
    for (uint32_t groups = open_node(ground, state, STAGE_TILE); groups && !state->walk.has_failed;) {
        for (uint32_t chunks = open_next(ground, state, STAGE_CHUNK_GROUP, &groups);
             chunks && !state->walk.has_failed;) {
            if (hits_large_blocks(ground, state, open_next(ground, state, STAGE_CHUNK, &chunks))) {
                return true;
            }
            // Loading or generating a chunk is slow, so the reader is renewed after each. Otherwise writers would wait
            // for all the chunks of a tile.
            if (query_renew(ground->tree->query)) {
                state->slots = NULL;
            }
        }
    }
    return false;
}

loam_status KERNEL(lm_search_ray)(const tree_reader *tree, int32_t level, const local_ray *ray, local_hit *hit)
{
    assert(tree->query);
    const ray_ground ground = ground_for_rays(tree, level);
    search state;
    tile_walk *walk = &state.walk;
    if (!start_path(&ground, ray, &walk->path)) {
        return LOAM_NO_GROUND;
    }
    for (bool goes_on = find_first_tile(&ground, walk); goes_on; goes_on = find_next_tile(&ground, walk)) {
        if (hits_tile(&ground, &state)) {
            take_hit(&ground, &state, hit);
            return LOAM_EXACT;
        }
        // The search holds no chunk between tiles, so the reader can be renewed.
        query_renew(tree->query);
    }
    hit->distance = walk->path.start + (walk->has_failed ? walk->path.t : walk->path.end);
    return walk->has_failed ? LOAM_FAILED : walk->path.is_cut_short ? LOAM_GAVE_UP : LOAM_NO_GROUND;
}
