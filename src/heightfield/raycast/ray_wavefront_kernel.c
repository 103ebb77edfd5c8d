// Casts a packet of rays against a heightfield as a wavefront. Each ray takes exactly the steps that it would alone.
//
// All the searches that are at one stage take that stage's step together. So no branch depends on what one ray finds,
// and one ray does its work while memory is being fetched for others. A search that has ended makes room for the next
// ray.
#include "heightfield/raycast/ray_nodes.h"

#include <assert.h>

enum {
    WAVEFRONT_SIZE = 64,
    /// Prefetching runs this many searches ahead of opening. The processor cannot have many more loads outstanding.
    PREFETCH_AHEAD = 8
};

/// The searches in flight. A set of searches is a 64-bit mask.
typedef struct wavefront {
    uint32_t boxes[STAGE_TILE][WAVEFRONT_SIZE]; ///< For each stage, the boxes that each search has yet to enter.
    search *states[WAVEFRONT_SIZE];             ///< Pointers into `storage`: loading one is faster than computing it.
    int32_t rays[WAVEFRONT_SIZE];               ///< The index of each search's ray.
    uint64_t waiting[STAGE_TILE];               ///< The searches that have boxes of each stage.
    uint64_t busy, failed;
    search storage[WAVEFRONT_SIZE];
} wavefront;

static inline uint64_t take_first(uint64_t *set)
{
    assert(*set != 0);
    const uint64_t first = (uint64_t)__builtin_ctzll(*set);
    *set &= *set - 1;
    return first;
}

// The searches whose set of boxes is not empty.
static uint64_t searches_with(const uint32_t *sets)
{
    uint64_t without = 0;
    for (int32_t i = 0; i < WAVEFRONT_SIZE; i += LANES) {
        without |= (uint64_t)mask_bits(ints_load((const int32_t *)sets + i) == 0) << i;
    }
    return ~without;
}

// Enters the next box of that stage for each search that has one and has no smaller box waiting. Returns those
// searches.
VECTOR_FUNCTION uint64_t enter_boxes(const ray_ground *ground, wavefront *all, stage node)
{
    uint64_t ready = searches_with(all->boxes[node]) & all->busy & ~all->failed;
    for (stage below = 0; below < node; below++) {
        ready &= ~all->waiting[below];
    }
    for (uint64_t rest = ready; rest;) {
        const uint64_t i = take_first(&rest);
        enter_box(ground, all->states[i], node, &all->boxes[node][i]);
        if (node == STAGE_LARGE_BLOCK) {
            prefetch_node(all->states[i], node);
        }
    }
    all->waiting[node] = searches_with(all->boxes[node]) & all->busy;
    return ready;
}

VECTOR_FUNCTION void open_nodes(const ray_ground *ground, wavefront *all, stage node, uint64_t entered)
{
    uint64_t ahead = node == STAGE_CHUNK || node == STAGE_SMALL_BLOCK ? entered : 0;
    for (int32_t i = 0; i < PREFETCH_AHEAD && ahead; i++) {
        prefetch_node(all->states[take_first(&ahead)], node);
    }
    while (entered) {
        if (ahead) {
            prefetch_node(all->states[take_first(&ahead)], node);
        }
        const uint64_t i = take_first(&entered);
        search *state = all->states[i];
        all->boxes[node - 1][i] = open_node(ground, state, node);
        if (node == STAGE_CHUNK && !state->chunk) {
            all->failed |= (uint64_t)1 << i;
        }
    }
}

// Takes the searches down through the stages, one step at each. Returns those that have met the ground.
VECTOR_FUNCTION uint64_t descend(const ray_ground *ground, wavefront *all, uint64_t at_tiles)
{
    for (uint64_t rest = at_tiles; rest;) {
        enter_tile(all->states[take_first(&rest)]);
    }
    open_nodes(ground, all, STAGE_TILE, at_tiles);
    open_nodes(ground, all, STAGE_CHUNK_GROUP, enter_boxes(ground, all, STAGE_CHUNK_GROUP));
    open_nodes(ground, all, STAGE_CHUNK, enter_boxes(ground, all, STAGE_CHUNK));
    open_nodes(ground, all, STAGE_LARGE_BLOCK, enter_boxes(ground, all, STAGE_LARGE_BLOCK));
    open_nodes(ground, all, STAGE_SMALL_BLOCK, enter_boxes(ground, all, STAGE_SMALL_BLOCK));
    uint64_t met = 0;
    for (uint64_t rest = enter_boxes(ground, all, STAGE_CELL); rest;) {
        const uint64_t i = take_first(&rest);
        search *state = all->states[i];
        met |= (uint64_t)meets_ground(&state->walk.path, &state->pass) << i;
    }
    return met;
}

/// The rays that a wave has been given, and where their answers go.
typedef struct ray_queue {
    const local_ray *rays;
    const int32_t *next, *end; ///< The indices of the rays that have not been started.
    local_hit *hits;
    loam_status *statuses;
} ray_queue;

// Gives rays to the idle searches, and returns those that have come to a tile.
VECTOR_FUNCTION uint64_t start_searches(const ray_ground *ground, wavefront *all, ray_queue *queue)
{
    uint64_t started = 0, at_tiles = 0;
    for (uint64_t idle = ~all->busy; idle && queue->next < queue->end;) {
        const int32_t ray = *queue->next++;
        const uint64_t i = (uint64_t)__builtin_ctzll(idle);
        queue->statuses[ray] = LOAM_NO_GROUND;
        if (start_path(ground, &queue->rays[ray], &all->states[i]->walk.path)) {
            queue->statuses[ray] = all->states[i]->walk.path.is_cut_short ? LOAM_FAILED : LOAM_NO_GROUND;
            all->rays[i] = ray;
            started |= (uint64_t)1 << take_first(&idle);
        }
    }
    while (started) {
        const uint64_t i = take_first(&started);
        at_tiles |= (uint64_t)find_first_tile(ground, &all->states[i]->walk) << i;
        for (stage node = 0; node < STAGE_TILE; node++) {
            all->boxes[node][i] = 0;
        }
    }
    return at_tiles;
}

// Ends the searches that have hit, failed or run out of tiles. Returns those that have moved on to another tile.
VECTOR_FUNCTION uint64_t end_searches(const ray_ground *ground, wavefront *all, uint64_t met, const ray_queue *queue)
{
    all->busy &= ~(met | all->failed);
    while (met) {
        const uint64_t i = take_first(&met);
        take_hit(ground, all->states[i], &queue->hits[all->rays[i]]);
        queue->statuses[all->rays[i]] = LOAM_EXACT;
    }
    while (all->failed) {
        queue->statuses[all->rays[take_first(&all->failed)]] = LOAM_FAILED;
    }
    uint64_t done_with_tile = all->busy, at_tiles = 0;
    for (stage node = 0; node < STAGE_TILE; node++) {
        all->waiting[node] &= all->busy;
        done_with_tile &= ~all->waiting[node];
    }
    all->busy &= ~done_with_tile;
    while (done_with_tile) {
        const uint64_t i = take_first(&done_with_tile);
        at_tiles |= (uint64_t)find_next_tile(ground, &all->states[i]->walk) << i;
    }
    all->busy |= at_tiles;
    return at_tiles;
}

void KERNEL(lm_search_rays)(const terrain *land, const local_ray *rays, const int32_t *indices, int32_t count,
                            local_hit *hits, loam_status *statuses)
{
    // The search opens no region, so it can fail only at a chunk that is not in memory.
    const tree_reader tree = {.land = land, .opens_no_regions = true};
    const ray_ground ground = ground_for_rays(&tree, 0);
    ray_queue queue = {rays, indices, indices + count, hits, statuses};
    wavefront all;
    memset(&all, 0, offsetof(wavefront, storage));
    for (int32_t i = 0; i < WAVEFRONT_SIZE; i++) {
        all.states[i] = &all.storage[i];
    }
    for (uint64_t at_tiles = 0; all.busy || queue.next < queue.end;) {
        at_tiles |= start_searches(&ground, &all, &queue);
        all.busy |= at_tiles;
        at_tiles = end_searches(&ground, &all, descend(&ground, &all, at_tiles), &queue);
    }
}
