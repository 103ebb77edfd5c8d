// Solves a block of a level above 0. Nodes on the streams of coarser levels are pinned to them, and the rest drain to
// those pins.
#include "generate/v1/erosion/network.h"

#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

enum {
    ROUNDS = 4,
    STREAM = 5,    ///< Cells that must drain through a node for its stream to be kept.
    HALO = 12,     ///< Cells round a block that are solved with it, so that it agrees with its neighbours.
    OUTER_HALO = 5 ///< The halo on a side where the block has no neighbour.
};

static cell_rect with_halo(const drainage *land, const block *part)
{
    const erosion_lattice *grid = &land->levels[part->key.level];
    const bool bounded = land->form->grid.domain == LOAM_DOMAIN_BOUNDED;
    const int32_t west = bounded && part->key.x == 0 ? OUTER_HALO : HALO;
    const int32_t north = bounded && part->key.z == 0 ? OUTER_HALO : HALO;
    const int32_t east = bounded && part->key.x == grid->x.blocks - 1 ? OUTER_HALO : HALO;
    const int32_t south = bounded && part->key.z == grid->z.blocks - 1 ? OUTER_HALO : HALO;
    const cell_rect cells = part->cells;
    return (cell_rect){cells.x - west, cells.z - north, cells.width + west + east, cells.depth + north + south};
}

// Pins the node of each cell that a reach crosses, moving it onto the reach. Where several points fall in one cell, the
// larger stream wins, and then the point nearer the cell's middle. `length` holds that point's squared distance
// meanwhile.
static void pin_reach(void *context, const reach *stream)
{
    network *nodes = context;
    const float split = (float)(1 << nodes->level);
    const double start_x = stream->start.x * split - (double)nodes->cells.x;
    const double start_z = stream->start.z * split - (double)nodes->cells.z;
    const vec2f chord = {stream->chord.x * split, stream->chord.z * split};
    const int32_t steps = 2 + (int32_t)(3 * sqrtf(chord.x * chord.x + chord.z * chord.z));
    const float length = step_length(nodes, chord), cell_area = nodes->spacing.x * nodes->spacing.z;
    for (int32_t step = 0; step <= steps; step++) {
        const float t = (float)step / (float)steps;
        const vec2f offset = reach_offset(stream, t);
        const double x = start_x + offset.x * split, z = start_z + offset.z * split;
        if (x < 0 || z < 0 || x >= nodes->cells.width || z >= nodes->cells.depth) {
            continue;
        }
        const int32_t column = (int32_t)x, row = (int32_t)z, node = row * nodes->cells.width + column;
        const vec2f inside = {(float)(x - column), (float)(z - row)};
        const float off_centre = (inside.x - 0.5f) * (inside.x - 0.5f) + (inside.z - 0.5f) * (inside.z - 0.5f);
        const float area = stream->from.area / cell_area;
        if (area < nodes->area[node] || (area == nodes->area[node] && off_centre >= nodes->length[node])) {
            continue;
        }
        nodes->fixed[node] = -1;
        nodes->x[node] = CLAMP(inside.x, 0.02f, 0.98f);
        nodes->z[node] = CLAMP(inside.z, 0.02f, 0.98f);
        nodes->area[node] = area;
        nodes->length[node] = off_centre;
        nodes->height[node] = reach_relief(stream, t);
        nodes->floor[node] = MAX(stream->from.floor - t * length,
                                 MAX(stream->to.floor - (1 - t) * length, MIN(stream->from.floor, stream->to.floor)));
    }
}

static bool pin_streams(drainage *land, network *nodes, loam_error *error)
{
    const cell_rect cells = nodes->cells;
    for (int32_t level = 0; level < nodes->level; level++) {
        const int32_t shift = nodes->level - level;
        const cell_rect near = {(cells.x >> shift) - REACH_STRAY, (cells.z >> shift) - REACH_STRAY,
                                (cells.width >> shift) + 2 * REACH_STRAY + 2,
                                (cells.depth >> shift) + 2 * REACH_STRAY + 2};
        if (!lm_visit_reaches(land, level, near, pin_reach, nodes, error)) {
            return false;
        }
    }
    return true;
}

// The coarser surface has a texel at the middle of each cell. This follows its slope from there to the node.
static float coarser_height(const network *nodes, const float *coarser, int32_t node)
{
    const int32_t width = nodes->cells.width;
    return coarser[node] + (coarser[node + 1] - coarser[node - 1]) * (nodes->x[node] - 0.5f) * 0.5f +
           (coarser[node + width] - coarser[node - width]) * (nodes->z[node] - 0.5f) * 0.5f;
}

// Guesses the free nodes' heights from the coarser level, with noise so that new streams have somewhere to start. The
// nodes on the edge are fixed at the coarser level's heights.
static bool guess_heights(drainage *land, network *nodes, loam_error *error)
{
    float *coarser = nodes->spare;
    if (nodes->level == 1) {
        for (int32_t node = 0; node < nodes->count; node++) {
            coarser[node] = uplifted(nodes->bedrock[node], 1 / land->law.uplift);
        }
    } else if (!lm_read_surface(land, nodes->level - 1, &(surface_patch){nodes->cells, .relief = coarser}, error)) {
        return false;
    }
    const int32_t width = nodes->cells.width, depth = nodes->cells.depth;
    for (int32_t row = 0, node = 0; row < depth; row++) {
        for (int32_t column = 0; column < width; column++, node++) {
            if (nodes->fixed[node]) {
                continue;
            }
            if (row == 0 || column == 0 || row == depth - 1 || column == width - 1) {
                nodes->fixed[node] = -1;
                nodes->height[node] = coarser[node];
                continue;
            }
            const float fall =
                fabsf(coarser[node + 1] - coarser[node - 1]) + fabsf(coarser[node + width] - coarser[node - width]);
            nodes->height[node] = (nodes->level == 1 ? coarser[node] : coarser_height(nodes, coarser, node)) +
                                  0.3f * fall * nodes->chance[node];
        }
    }
    return true;
}

static int32_t lowest_drained_neighbour(const network *nodes, const int32_t *drained, int32_t node)
{
    int32_t lowest = node;
    for (int32_t way = 0; way < 9; way++) {
        const int32_t other = node + (way / 3 - 1) * nodes->cells.width + way % 3 - 1;
        if (drained[other] && (lowest == node || nodes->height[other] < nodes->height[lowest])) {
            lowest = other;
        }
    }
    return lowest;
}

// The guessed heights have pits. Nodes that drain into a pit are rerouted to neighbours that reach an outlet, working
// inwards ring by ring.
static void drain_pits(network *nodes)
{
    lm_network_accumulate(nodes);
    int32_t *drained = nodes->scratch, *stuck = nodes->order, count = 0;
    for (int32_t i = nodes->count - 1; i >= 0; i--) {
        const int32_t node = nodes->order[i], next = nodes->receiver[node];
        drained[node] = next == node ? nodes->fixed[node] : drained[next];
    }
    for (int32_t node = 0; node < nodes->count; node++) {
        stuck[count] = node;
        count += !drained[node];
    }
    while (count > 0) {
        for (int32_t i = 0; i < count; i++) {
            nodes->receiver[stuck[i]] = lowest_drained_neighbour(nodes, drained, stuck[i]);
        }
        int32_t left = 0;
        for (int32_t i = 0; i < count; i++) {
            const int32_t node = stuck[i];
            drained[node] = nodes->receiver[node] != node;
            nodes->length[node] = step_length(nodes, lm_network_step(nodes, node, nodes->receiver[node]));
            stuck[left] = node;
            left += !drained[node];
        }
        assert(left < count);
        count = left;
    }
}

// Sets the heights from the outlets up, so that each node finds its receiver already set.
static void solve_heights(network *nodes)
{
    for (int32_t i = nodes->count - 1; i >= 0; i--) {
        const int32_t node = nodes->order[i];
        if (nodes->receiver[node] != node) {
            const float below = water_level(nodes, nodes->receiver[node]);
            nodes->height[node] = below + node_rise(nodes, node, below);
        }
    }
}

// A coarse stream may turn out to run along a ridge of the finer ground. Water would leave such a stream, so its pins
// are released. Rivers keep their course, and are given banks later.
static void release_perched_pins(network *nodes)
{
    const int32_t width = nodes->cells.width;
    const float river = nodes->land->river_area / (nodes->spacing.x * nodes->spacing.z);
    int32_t count = 0, *perched = nodes->scratch;
    for (int32_t row = 1; row < nodes->cells.depth - 1; row++) {
        for (int32_t node = row * width + 1; node < (row + 1) * width - 1; node++) {
            if (!nodes->fixed[node] || nodes->area[node] >= river || nodes->bedrock[node] < nodes->land->law.outlet) {
                continue;
            }
            int32_t lower = 0;
            for (int32_t way = 0; way < 9; way++) {
                const int32_t other = node + (way / 3 - 1) * width + way % 3 - 1;
                lower += nodes->fixed[other] ? 0 : nodes->height[other] < nodes->height[node] ? 1 : -1;
            }
            perched[count] = node;
            count += lower > 0;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        nodes->fixed[perched[i]] = 0;
    }
}

// In each round the streams deepen, and so capture their neighbours' water for the next.
static void erode(network *nodes)
{
    for (int32_t round = 0; round < ROUNDS; round++) {
        if (round > 0 && round < ROUNDS - 1) {
            release_perched_pins(nodes);
        }
        BEST_KERNEL(lm_network_route)(nodes);
        if (round == 0) {
            drain_pits(nodes);
        }
        lm_network_accumulate(nodes);
        solve_heights(nodes);
    }
}

bool lm_solve_block(drainage *land, block *part, loam_error *error)
{
    assert(part->key.level > 0);
    network nodes;
    if (!lm_network_create(&nodes, land, part->key.level, with_halo(land, part), error)) {
        return false;
    }
    bool done = pin_streams(land, &nodes, error) && lm_network_read_bedrock(&nodes, error) &&
                guess_heights(land, &nodes, error);
    if (done) {
        erode(&nodes);
        done = lm_network_draw(&nodes, part, error) &&
               (part->key.level == land->finest || lm_network_keep_reaches(&nodes, STREAM, part, error));
    }
    if (done && part->key.level > 1) {
        lm_network_soften(&nodes, &part->ground);
    }
    lm_network_destroy(&nodes);
    return done;
}
