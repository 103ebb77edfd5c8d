// Stream-power erosion with deposition and slumping. Water and its load move one sample a pass, shared among the lower
// neighbours, after Schott et al., "Terrain Amplification using Multi-scale Erosion" (2024).
//
// A row first works out what each sample sends each way, and the rows round it then collect that. A sample adds up what
// it gets in the order of the senders, row by row, however many lanes there are.
#include "tools/sculpt/erosion.h"

#include "base/maths/maths.h"
#include "base/memory.h"

typedef enum way {
    NORTH_WEST,
    NORTH,
    NORTH_EAST,
    WEST,
    EAST,
    SOUTH_WEST,
    SOUTH,
    SOUTH_EAST,
    WAYS
} way;

typedef enum cargo {
    SOIL, ///< As a change of height.
    WATER,
    LOAD,
    CARGOES
} cargo;

/// Cells of height that one pass cuts, for each unit of stream power at full strength.
#define CUTTING 0.04f
/// Cells of height that water can carry, for each unit of stream power and of itself.
#define CAPACITY 0.12f
/// The share of an overload that settles at one sample.
#define SETTLING 0.12f
/// The share of a slope that creeps down it in one pass.
#define CREEP 0.035f
/// More water than this many samples' rain cuts no deeper.
#define FULL_STREAM 400.0f

typedef struct simulation {
    int32_t width, offsets[WAYS];
    float per_distance[WAYS];
    float cell, strength, slumping, rest_slope;
    float *planes[CARGOES];
    // The rest are single rows.
    float *sent[CARGOES][WAYS];
    float *settled, *slumped; ///< What a sample gains from its own water, and loses by its own slopes.
    /// What the row above the senders, and their own, have had so far.
    float *above[CARGOES], *level[CARGOES];
} simulation;

enum {
    ROWS = CARGOES * (WAYS + 2) + 2
};

typedef struct descent {
    floats slopes[WAYS]; ///< 0 towards neighbours that are no lower.
    floats steepest, drop;
    floats least_rise; ///< To the lowest neighbour that is higher.
} descent;

VECTOR_FUNCTION descent descent_at(const simulation *state, const float *heights)
{
    descent down;
    down.steepest = down.drop = floats_all(0);
    down.least_rise = floats_all(INFINITY);
#pragma GCC unroll 8
    for (int32_t k = 0; k < WAYS; k++) {
        const floats drop = floats_load(heights) - floats_load(heights + state->offsets[k]);
        down.slopes[k] = floats_max(drop, floats_all(0)) * state->per_distance[k];
        down.steepest = floats_max(down.steepest, down.slopes[k]);
        down.drop = floats_max(drop, down.drop);
        down.least_rise = floats_min(floats_select(drop < 0, -drop, floats_all(INFINITY)), down.least_rise);
    }
    return down;
}

// Wet soil creeps on any slope. Without that, every gully would be a slot one sample wide.
VECTOR_FUNCTION void slump(const simulation *state, int32_t x, const descent *down)
{
    const float creep = CREEP * state->strength;
    floats lost = {0};
#pragma GCC unroll 8
    for (int32_t k = 0; k < WAYS; k++) {
        const floats sliding = floats_max(down->slopes[k] - state->rest_slope, floats_all(0)) * state->slumping;
        const floats moved = (sliding + creep * down->slopes[k]) * state->cell;
        floats_store(state->sent[SOIL][k] + x, moved);
        lost += moved;
    }
    floats_store(state->slumped + x, lost);
}

// Water that has no way down is gone.
VECTOR_FUNCTION void share_out(const simulation *state, int32_t x, const descent *down, floats water, floats load)
{
    const ints runs = down->steepest > 0;
    const floats steepest = floats_select(runs, down->steepest, floats_all(1));
    floats shares[WAYS], total = {0};
#pragma GCC unroll 8
    for (int32_t k = 0; k < WAYS; k++) {
        const floats relative = down->slopes[k] / steepest, square = relative * relative;
        shares[k] = square * square;
        total += shares[k];
    }
    total = floats_select(runs, total, floats_all(1));
    water /= total;
    load /= total;
#pragma GCC unroll 8
    for (int32_t k = 0; k < WAYS; k++) {
        floats_store(state->sent[WATER][k] + x, water * shares[k]);
        floats_store(state->sent[LOAD][k] + x, load * shares[k]);
    }
}

// Cutting never goes below the lowest neighbour, nor settling above the next higher one, so no pits or spikes grow.
VECTOR_FUNCTION void run_water(const simulation *state, size_t row, int32_t x, const descent *down)
{
    const floats water = floats_load(state->planes[WATER] + row + x) + 1;
    const floats load = floats_load(state->planes[LOAD] + row + x);
    const floats power = floats_sqrt(floats_min(water, floats_all(FULL_STREAM))) *
                         floats_min(down->steepest, floats_all(1)) * state->strength * state->cell;
    const floats cut = floats_min(CUTTING * power, 0.3f * down->drop);
    const floats overload = floats_max(load - CAPACITY * power * water, floats_all(0));
    const floats room = floats_select(down->least_rise < INFINITY, 0.5f * down->least_rise, floats_all(0));
    const floats settled = floats_min(floats_select(down->steepest > 0, SETTLING * overload, overload), cut + room);
    floats_store(state->settled + x, settled - cut);
    share_out(state, x, down, water, load + cut - settled);
}

static void send_from_row(const simulation *state, size_t row)
{
    const int32_t last = state->width - 1;
    for (int32_t x = 1; x < last; x += LANES) {
        const descent down = descent_at(state, state->planes[SOIL] + row + x);
        slump(state, x, &down);
        run_water(state, row, x, &down);
    }
    // The last vector may have run over the edge, which sends nothing.
    for (cargo kind = 0; kind < CARGOES; kind++) {
        state->sent[kind][NORTH_WEST][last] = state->sent[kind][WEST][last] = state->sent[kind][SOUTH_WEST][last] = 0;
    }
}

// Gives what a row has sent to the three rows round it. That completes the one above, which goes to `finished`.
VECTOR_FUNCTION void collect(const simulation *state, cargo kind, float *finished)
{
    const float *sent[WAYS];
    memcpy(sent, state->sent[kind], sizeof sent);
    float *above = state->above[kind], *level = state->level[kind];
    const int32_t last = state->width - 1;
    for (int32_t x = 1; x < last; x += LANES) {
        floats sum = floats_load(above + x) + floats_load(sent[NORTH_EAST] + x - 1) + floats_load(sent[NORTH] + x) +
                     floats_load(sent[NORTH_WEST] + x + 1);
        if (finished) {
            floats_store_some(finished + x, kind == SOIL ? floats_load(finished + x) + sum : sum, (size_t)(last - x));
        }
        sum = floats_load(level + x) + floats_load(sent[EAST] + x - 1);
        if (kind == SOIL) {
            sum = sum + floats_load(state->settled + x) - floats_load(state->slumped + x);
        }
        floats_store(above + x, sum + floats_load(sent[WEST] + x + 1));
        floats_store(level + x, floats_load(sent[SOUTH_EAST] + x - 1) + floats_load(sent[SOUTH] + x) +
                                    floats_load(sent[SOUTH_WEST] + x + 1));
    }
}

// The planes change in place, one row behind the senders.
static void run_pass(const simulation *state, int32_t depth, size_t row_size)
{
    memset(state->level[0], 0, CARGOES * row_size);
    for (int32_t z = 1; z < depth; z++) {
        const size_t row = (size_t)z * (size_t)state->width, before = row - (size_t)state->width;
        if (z < depth - 1) {
            send_from_row(state, row);
        } else {
            memset(state->sent[0][0], 0, (size_t)CARGOES * WAYS * row_size);
        }
        collect(state, SOIL, z > 1 ? state->planes[SOIL] + before : NULL);
        collect(state, WATER, state->planes[WATER] + before);
        collect(state, LOAD, state->planes[LOAD] + before);
    }
}

static void lay_out_rows(simulation *state, float *rows, size_t pitch)
{
    for (size_t kind = 0; kind < CARGOES; kind++) {
        state->above[kind] = rows + kind * pitch;
        state->level[kind] = rows + (CARGOES + kind) * pitch;
        for (size_t k = 0; k < WAYS; k++) {
            state->sent[kind][k] = rows + (2 * CARGOES + kind * WAYS + k) * pitch;
        }
    }
    state->settled = rows + (ROWS - 2) * pitch;
    state->slumped = rows + (ROWS - 1) * pitch;
}

bool KERNEL(lm_erode_grid)(const loam_allocator *allocator, const erosion_grid *ground, const loam_erode_tool *desc,
                           loam_error *error)
{
    const size_t count = (size_t)ground->width * (size_t)ground->depth, pitch = (size_t)ground->width + MOST_LANES;
    float *memory = lm_allocate_zeroed(allocator, 2 * count + ROWS * pitch, sizeof(float), error);
    if (!memory) {
        return false;
    }
    simulation state = {.width = ground->width,
                        .cell = (float)MIN(ground->cell.x, ground->cell.z),
                        .strength = (float)desc->strength,
                        .slumping = (float)desc->slumping / 8,
                        .rest_slope = (float)(lm_sin_degrees(desc->rest_angle) / lm_cos_degrees(desc->rest_angle)),
                        .planes = {ground->heights, memory, memory + count}};
    lay_out_rows(&state, memory + 2 * count, pitch);
    for (int32_t k = 0; k < WAYS; k++) {
        const int32_t place = k + (k >= EAST);
        const int32_t x = place % 3 - 1;
        const int32_t z = place / 3 - 1;
        state.offsets[k] = z * ground->width + x;
        state.per_distance[k] = (float)(1 / vec3_length((loam_vec3){x * ground->cell.x, 0, z * ground->cell.z}));
    }
    for (int32_t pass = 0; pass < desc->passes; pass++) {
        run_pass(&state, ground->depth, pitch * sizeof(float));
    }
    lm_release(allocator, memory);
    return true;
}
