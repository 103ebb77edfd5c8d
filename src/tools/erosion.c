// Stream-power erosion with deposition and slumping. Water and its load move one sample a pass, shared among the lower
// neighbours, after Schott et al., "Terrain Amplification using Multi-scale Erosion" (2024).
#include "tools/erosion.h"

#include "base/maths.h"
#include "base/memory.h"

enum {
    NEIGHBOURS = 8,
    PLANES = 5
};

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
    int32_t offsets[NEIGHBOURS];
    float per_distance[NEIGHBOURS];
    float cell, strength, slumping, rest_slope;
    const float *heights;
    float *water, *load, *next_water, *next_load, *change;
} simulation;

typedef struct descent {
    float slopes[NEIGHBOURS]; ///< 0 towards neighbours that are no lower.
    float steepest, drop;
    float least_rise; ///< To the lowest neighbour that is higher.
} descent;

static inline descent descent_at(const simulation *state, int32_t index)
{
    descent down = {.least_rise = INFINITY};
    for (int32_t k = 0; k < NEIGHBOURS; k++) {
        const float drop = state->heights[index] - state->heights[index + state->offsets[k]];
        down.slopes[k] = drop > 0 ? drop * state->per_distance[k] : 0;
        down.steepest = MAX(down.steepest, down.slopes[k]);
        down.drop = drop > down.drop ? drop : down.drop;
        down.least_rise = drop < 0 && -drop < down.least_rise ? -drop : down.least_rise;
    }
    return down;
}

// Wet soil creeps on any slope. Without that, every gully would be a slot one sample wide.
static inline void slump(const simulation *state, int32_t index, const descent *down)
{
    float lost = 0;
    for (int32_t k = 0; k < NEIGHBOURS; k++) {
        const float sliding = MAX(down->slopes[k] - state->rest_slope, 0.0f) * state->slumping;
        const float moved = (sliding + CREEP * state->strength * down->slopes[k]) * state->cell;
        state->change[index + state->offsets[k]] += moved;
        lost += moved;
    }
    state->change[index] -= lost;
}

// Cutting never goes below the lowest neighbour, nor settling above the next higher one, so no pits or spikes grow.
static inline void run_water(const simulation *state, int32_t index, const descent *down)
{
    const float water = state->water[index] + 1;
    const float power = sqrtf(MIN(water, FULL_STREAM)) * MIN(down->steepest, 1.0f) * state->strength * state->cell;
    const float cut = MIN(CUTTING * power, 0.3f * down->drop);
    const float overload = MAX(state->load[index] - CAPACITY * power * water, 0.0f);
    const float room = isinf(down->least_rise) ? 0 : 0.5f * down->least_rise;
    const float settled = MIN(down->steepest > 0 ? SETTLING * overload : overload, cut + room);
    state->change[index] += settled - cut;
    if (down->steepest <= 0) {
        return;
    }
    float shares[NEIGHBOURS];
    float total = 0;
    for (int32_t k = 0; k < NEIGHBOURS; k++) {
        const float relative = down->slopes[k] / down->steepest;
        const float square = relative * relative;
        shares[k] = square * square;
        total += shares[k];
    }
    const float load = state->load[index] + cut - settled;
    for (int32_t k = 0; k < NEIGHBOURS; k++) {
        state->next_water[index + state->offsets[k]] += water / total * shares[k];
        state->next_load[index + state->offsets[k]] += load / total * shares[k];
    }
}

static void swap(float **a, float **b)
{
    float *held = *a;
    *a = *b;
    *b = held;
}

static void run_pass(simulation *state, const erosion_grid *ground)
{
    const size_t size = (size_t)ground->width * (size_t)ground->depth * sizeof(float);
    memset(state->next_water, 0, size);
    memset(state->next_load, 0, size);
    memset(state->change, 0, size);
    for (int32_t z = 1; z < ground->depth - 1; z++) {
        for (int32_t index = z * ground->width + 1; index < (z + 1) * ground->width - 1; index++) {
            const descent down = descent_at(state, index);
            run_water(state, index, &down);
            slump(state, index, &down);
        }
    }
    for (int32_t z = 1; z < ground->depth - 1; z++) {
        for (int32_t index = z * ground->width + 1; index < (z + 1) * ground->width - 1; index++) {
            ground->heights[index] += state->change[index];
        }
    }
    swap(&state->water, &state->next_water);
    swap(&state->load, &state->next_load);
}

bool lm_erode_grid(const loam_allocator *allocator, const erosion_grid *ground, const loam_erode_tool *desc,
                   loam_error *error)
{
    const size_t count = (size_t)ground->width * (size_t)ground->depth;
    float *planes = lm_allocate_zeroed(allocator, count, PLANES * sizeof(float), error);
    if (!planes) {
        return false;
    }
    simulation state = {.cell = (float)MIN(ground->cell.x, ground->cell.z),
                        .strength = (float)desc->strength,
                        .slumping = (float)desc->slumping / 8,
                        .rest_slope = (float)(lm_sin_degrees(desc->rest_angle) / lm_cos_degrees(desc->rest_angle)),
                        .heights = ground->heights,
                        .water = planes,
                        .load = planes + count,
                        .next_water = planes + 2 * count,
                        .next_load = planes + 3 * count,
                        .change = planes + 4 * count};
    for (int32_t k = 0; k < NEIGHBOURS; k++) {
        const int32_t place = k + (k >= 4);
        const int32_t x = place % 3 - 1;
        const int32_t z = place / 3 - 1;
        state.offsets[k] = z * ground->width + x;
        state.per_distance[k] = (float)(1 / vec3_length((loam_vec3){x * ground->cell.x, 0, z * ground->cell.z}));
    }
    for (int32_t pass = 0; pass < desc->passes; pass++) {
        run_pass(&state, ground);
    }
    lm_release(allocator, planes);
    return true;
}
