// Many rays' searches of a heightfield, by turns. Each takes the very steps that it would alone.
//
// All that are at one stage take its step together. So no branch depends on what a ray finds, and one ray works while
// the memory for others is on its way. A search that has ended makes room for the next ray.
#include "heightfield/raycast/ray_nodes.h"

enum {
    WAVE_SIZE = 64,
    /// Searches by which fetching runs ahead of opening. The processor cannot wait for much more memory at once.
    FETCH_AHEAD = 8
};

/// Sets of searches are words, with a bit for each.
typedef struct wave {
    uint32_t boxes[STAGE_TILE][WAVE_SIZE]; ///< That each search has yet to enter, by their stage.
    search *states[WAVE_SIZE];             ///< Looking one up takes less than working out its address.
    int32_t rays[WAVE_SIZE];               ///< The index of each one's ray.
    uint64_t waiting[STAGE_TILE];          ///< The searches that have boxes of each stage.
    uint64_t busy, failed;
    search room[WAVE_SIZE];
} wave;

static inline uint64_t take_first(uint64_t *set)
{
    const uint64_t first = (uint64_t)__builtin_ctzll(*set);
    *set &= *set - 1;
    return first;
}

static uint64_t searches_with(const uint32_t *sets)
{
    uint64_t without = 0;
    for (int32_t i = 0; i < WAVE_SIZE; i += LANES) {
        without |= (uint64_t)mask_bits(ints_load((const int32_t *)sets + i) == 0) << i;
    }
    return ~without;
}

// Enters a box of that stage for each search that has one and none smaller, and returns those.
VECTOR_FUNCTION uint64_t enter_boxes(const ray_ground *ground, wave *all, stage node)
{
    uint64_t ready = searches_with(all->boxes[node]) & all->busy & ~all->failed;
    for (stage below = 0; below < node; below++) {
        ready &= ~all->waiting[below];
    }
    for (uint64_t rest = ready; rest;) {
        const uint64_t i = take_first(&rest);
        enter_box(ground, all->states[i], node, &all->boxes[node][i]);
        if (node == STAGE_LARGE_BLOCK) {
            fetch(all->states[i], node);
        }
    }
    all->waiting[node] = searches_with(all->boxes[node]) & all->busy;
    return ready;
}

VECTOR_FUNCTION void open_nodes(const ray_ground *ground, wave *all, stage node, uint64_t entered)
{
    uint64_t ahead = node == STAGE_CHUNK || node == STAGE_SMALL_BLOCK ? entered : 0;
    for (int32_t i = 0; i < FETCH_AHEAD && ahead; i++) {
        fetch(all->states[take_first(&ahead)], node);
    }
    while (entered) {
        if (ahead) {
            fetch(all->states[take_first(&ahead)], node);
        }
        const uint64_t i = take_first(&entered);
        search *state = all->states[i];
        all->boxes[node - 1][i] = open_node(ground, state, node);
        if (node == STAGE_CHUNK && !state->chunk) {
            all->failed |= (uint64_t)1 << i;
        }
    }
}

// Takes each search one step at each stage that it comes to. Returns those that have met the ground.
VECTOR_FUNCTION uint64_t descend(const ray_ground *ground, wave *all, uint64_t at_tiles)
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
    const int32_t *next, *end; ///< The indices of those that have not been started.
    local_hit *hits;
    loam_status *statuses;
} ray_queue;

// Gives rays to the idle searches, and returns those that have come to a tile.
VECTOR_FUNCTION uint64_t start_searches(const ray_ground *ground, wave *all, ray_queue *queue)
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

// Ends the searches that can be ended, and returns those that have come to another tile.
VECTOR_FUNCTION uint64_t end_searches(const ray_ground *ground, wave *all, uint64_t met, const ray_queue *queue)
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
    uint64_t through = all->busy, at_tiles = 0;
    for (stage node = 0; node < STAGE_TILE; node++) {
        all->waiting[node] &= all->busy;
        through &= ~all->waiting[node];
    }
    all->busy &= ~through;
    while (through) {
        const uint64_t i = take_first(&through);
        at_tiles |= (uint64_t)find_next_tile(ground, &all->states[i]->walk) << i;
    }
    all->busy |= at_tiles;
    return at_tiles;
}

void KERNEL(lm_search_rays)(const terrain *land, const local_ray *rays, const int32_t *indices, int32_t count,
                            local_hit *hits, loam_status *statuses)
{
    // A hasty search opens no region, so it can fail only at a chunk.
    const tree_reader tree = {.land = land, .is_hasty = true};
    const ray_ground ground = ground_for_rays(&tree, 0);
    ray_queue queue = {rays, indices, indices + count, hits, statuses};
    wave all;
    memset(&all, 0, offsetof(wave, room));
    for (int32_t i = 0; i < WAVE_SIZE; i++) {
        all.states[i] = &all.room[i];
    }
    for (uint64_t at_tiles = 0; all.busy || queue.next < queue.end;) {
        at_tiles |= start_searches(&ground, &all, &queue);
        all.busy |= at_tiles;
        at_tiles = end_searches(&ground, &all, descend(&ground, &all, at_tiles), &queue);
    }
}
