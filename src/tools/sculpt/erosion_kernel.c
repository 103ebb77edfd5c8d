// Hydraulic erosion by stream power, with deposition, and thermal erosion (slumping). Water and its sediment load move
// one sample a pass, shared among the lower neighbours, after Schott et al., "Terrain Amplification using Multi-scale
// Erosion" (2024).
//
// Each row first works out what its samples send in each direction, and the rows round it then collect that. A sample
// adds up what it receives in a fixed order, so the result does not depend on the number of SIMD lanes.
#include "tools/sculpt/erosion.h"

#include "base/maths/maths.h"
#include "base/memory.h"

typedef enum direction {
    NORTH_WEST,
    NORTH,
    NORTH_EAST,
    WEST,
    EAST,
    SOUTH_WEST,
    SOUTH,
    SOUTH_EAST,
    DIRECTIONS
} direction;

/// What moves between samples.
typedef enum quantity {
    SOIL, ///< As a change of height.
    WATER,
    LOAD,
    QUANTITIES
} quantity;

/// Cells of height that one pass cuts, for each unit of stream power at full strength.
#define EROSION_RATE 0.04f
/// Cells of height that water can carry, for each unit of stream power and of itself.
#define CAPACITY 0.12f
/// The share of an overload that settles at one sample.
#define DEPOSITION_RATE 0.12f
/// The share of a slope that creeps down it in one pass.
#define CREEP 0.035f
/// Water is counted in samples' worth of rain. More than this much cuts no deeper.
#define FULL_STREAM 400.0f

typedef struct simulation {
    int32_t width, offsets[DIRECTIONS];
    float per_distance[DIRECTIONS];
    float cell, strength, slumping, rest_slope;
    float *planes[QUANTITIES];
    // The rest are single rows.
    float *sent[QUANTITIES][DIRECTIONS];
    /// The height that a sample gains from deposition less erosion, and that it loses by slumping.
    float *settled, *slumped;
    /// What has been received so far by the row above the sending row, and by that row itself.
    float *above[QUANTITIES], *level[QUANTITIES];
} simulation;

enum {
    ROWS = QUANTITIES * (DIRECTIONS + 2) + 2
};

typedef struct local_slopes {
    floats slopes[DIRECTIONS]; ///< 0 towards neighbours that are no lower.
    floats steepest, drop;
    floats least_rise; ///< To the lowest neighbour that is higher.
} local_slopes;

VECTOR_FUNCTION local_slopes slopes_at(const simulation *state, const float *heights)
{
    local_slopes down;
    down.steepest = down.drop = floats_all(0);
    down.least_rise = floats_all(INFINITY);
#pragma GCC unroll 8
    for (int32_t k = 0; k < DIRECTIONS; k++) {
        const floats drop = floats_load(heights) - floats_load(heights + state->offsets[k]);
        down.slopes[k] = floats_max(drop, floats_all(0)) * state->per_distance[k];
        down.steepest = floats_max(down.steepest, down.slopes[k]);
        down.drop = floats_max(drop, down.drop);
        down.least_rise = floats_min(floats_select(drop < 0, -drop, floats_all(INFINITY)), down.least_rise);
    }
    return down;
}

// Wet soil creeps on any slope. Without that, every gully would be a slot one sample wide.
VECTOR_FUNCTION void slump(const simulation *state, int32_t x, const local_slopes *down)
{
    const float creep = CREEP * state->strength;
    floats lost = {0};
#pragma GCC unroll 8
    for (int32_t k = 0; k < DIRECTIONS; k++) {
        const floats sliding = floats_max(down->slopes[k] - state->rest_slope, floats_all(0)) * state->slumping;
        const floats moved = (sliding + creep * down->slopes[k]) * state->cell;
        floats_store(state->sent[SOIL][k] + x, moved);
        lost += moved;
    }
    floats_store(state->slumped + x, lost);
}

// Shares water and its load among the lower neighbours, favouring the steepest. Water with no way down is dropped.
VECTOR_FUNCTION void share_out(const simulation *state, int32_t x, const local_slopes *down, floats water, floats load)
{
    const ints runs = down->steepest > 0;
    const floats steepest = floats_select(runs, down->steepest, floats_all(1));
    floats shares[DIRECTIONS], total = {0};
#pragma GCC unroll 8
    for (int32_t k = 0; k < DIRECTIONS; k++) {
        const floats relative = down->slopes[k] / steepest, square = relative * relative;
        shares[k] = square * square;
        total += shares[k];
    }
    total = floats_select(runs, total, floats_all(1));
    water /= total;
    load /= total;
#pragma GCC unroll 8
    for (int32_t k = 0; k < DIRECTIONS; k++) {
        floats_store(state->sent[WATER][k] + x, water * shares[k]);
        floats_store(state->sent[LOAD][k] + x, load * shares[k]);
    }
}

// Erosion never goes below the lowest neighbour, nor deposition above the next higher one, so no pits or spikes grow.
VECTOR_FUNCTION void run_water(const simulation *state, size_t row, int32_t x, const local_slopes *down)
{
    const floats water = floats_load(state->planes[WATER] + row + x) + 1;
    const floats load = floats_load(state->planes[LOAD] + row + x);
    const floats power = floats_sqrt(floats_min(water, floats_all(FULL_STREAM))) *
                         floats_min(down->steepest, floats_all(1)) * state->strength * state->cell;
    const floats cut = floats_min(EROSION_RATE * power, 0.3f * down->drop);
    const floats overload = floats_max(load - CAPACITY * power * water, floats_all(0));
    const floats room = floats_select(down->least_rise < INFINITY, 0.5f * down->least_rise, floats_all(0));
    const floats settled =
        floats_min(floats_select(down->steepest > 0, DEPOSITION_RATE * overload, overload), cut + room);
    floats_store(state->settled + x, settled - cut);
    share_out(state, x, down, water, load + cut - settled);
}

static void send_from_row(const simulation *state, size_t row)
{
    const int32_t last = state->width - 1;
    for (int32_t x = 1; x < last; x += LANES) {
        const local_slopes down = slopes_at(state, state->planes[SOIL] + row + x);
        slump(state, x, &down);
        run_water(state, row, x, &down);
    }
    // The last vector may have run over the edge, which sends nothing.
    for (quantity kind = 0; kind < QUANTITIES; kind++) {
        state->sent[kind][NORTH_WEST][last] = state->sent[kind][WEST][last] = state->sent[kind][SOUTH_WEST][last] = 0;
    }
}

// Adds what a row has sent to itself and its two neighbours. That completes the row above, which is written to
// `finished`.
VECTOR_FUNCTION void collect(const simulation *state, quantity kind, float *finished)
{
    const float *sent[DIRECTIONS];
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

// The planes are updated in place, one row behind the sending row.
static void run_pass(const simulation *state, int32_t depth, size_t row_size)
{
    memset(state->level[0], 0, QUANTITIES * row_size);
    for (int32_t z = 1; z < depth; z++) {
        const size_t row = (size_t)z * (size_t)state->width, before = row - (size_t)state->width;
        if (z < depth - 1) {
            send_from_row(state, row);
        } else {
            memset(state->sent[0][0], 0, (size_t)QUANTITIES * DIRECTIONS * row_size);
        }
        collect(state, SOIL, z > 1 ? state->planes[SOIL] + before : NULL);
        collect(state, WATER, state->planes[WATER] + before);
        collect(state, LOAD, state->planes[LOAD] + before);
    }
}

static void lay_out_rows(simulation *state, float *rows, size_t pitch)
{
    for (size_t kind = 0; kind < QUANTITIES; kind++) {
        state->above[kind] = rows + kind * pitch;
        state->level[kind] = rows + (QUANTITIES + kind) * pitch;
        for (size_t k = 0; k < DIRECTIONS; k++) {
            state->sent[kind][k] = rows + (2 * QUANTITIES + kind * DIRECTIONS + k) * pitch;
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
    for (int32_t k = 0; k < DIRECTIONS; k++) {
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
