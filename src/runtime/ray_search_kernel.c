// One ray's search of a heightfield, from start to end.
#include "runtime/ray_nodes.h"

// One ray has nothing to do while it waits, so it asks for the blocks along its way before it knows that it needs them.
static inline void fetch_way_through_chunk(const ray_ground *ground, const search *state)
{
    const near_ray *ray = &state->ray;
    const quad times = times_of_box(ray, state->corner, CHUNK_SHIFT), near = times_of_box(ray, state->corner, 0);
    const height_range range = unpack_range(state->slots->ranges[slot_of(key_at(ground, state, STAGE_CHUNK))]);
    const float at_bottom = (ray->over - range.low) * ray->inverse_fall;
    const float at_top = (ray->over - range.high) * ray->inverse_fall;
    const float enter = MAX(MAX(times[0], times[1]), MAX(MIN(at_bottom, at_top), 0));
    const float exit = MIN(MIN(times[2], times[3]), MAX(at_bottom, at_top));
    for (int32_t i = 1; i < 6; i += 2) {
        const quad place = (enter + (exit - enter) * ((float)i / 6) - near) / ray->inverse;
        const quad_mask cell =
            __builtin_convertvector(quad_max(quad_min(place, quad_all(CHUNK_CELLS - 1)), quad_all(0)), quad_mask);
        fetch_ranges(ranges_within_large_block(state->chunk, cell[0], cell[1]));
        __builtin_prefetch(state->chunk->heights + cell[1] * CHUNK_SIDE + cell[0]);
    }
}

VECTOR_FUNCTION uint32_t open_next(const ray_ground *ground, search *state, stage node, uint32_t *set)
{
    enter_box(ground, state, node, set);
    if (node == STAGE_CHUNK) {
        fetch(state, node);
    }
    if (node == STAGE_CHUNK && state->chunk) {
        fetch_way_through_chunk(ground, state);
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
        }
    }
    return false;
}

loam_status KERNEL(lm_search_ray)(const tree_reader *tree, int32_t level, const local_ray *ray, local_hit *hit)
{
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
    }
    hit->distance = walk->path.start + walk->path.t;
    return walk->has_failed ? LOAM_FAILED : LOAM_NO_GROUND;
}
