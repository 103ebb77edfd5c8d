// Chooses the sites of lakes in a basin. A lake is a stretch of river that is made level, with a hollow under its upper
// part. The finer levels build the land up from that stretch, so the shore follows spurs and side valleys, and the
// water is held in.
#include "generate/v1/erosion/network.h"

#include "generate/v1/arenas.h"

#include "base/maths/maths.h"
#include "base/memory.h"

enum {
    LONGEST_OUTFLOW = 6, ///< Nodes from the hollow to where the river falls again.
    SURROUND = 3,        ///< Cells round the spine in which nothing may lie lower than the lake.
    AROUND = (2 * SURROUND + 1) * (2 * SURROUND + 1)
};

#define LAKE_CHANCE 0.035f

typedef struct lake_site {
    int32_t spine[LONGEST_SPINE]; ///< Nodes, from the foot of the lake upstream.
    int32_t count;
    int32_t outlet; ///< The node whose height the lake takes.
} lake_site;

static int32_t node_near(const network *nodes, int32_t node, int32_t place)
{
    const int32_t side = 2 * SURROUND + 1;
    return lm_network_node(nodes, node % nodes->cells.width + place % side - SURROUND,
                           node / nodes->cells.width + place / side - SURROUND);
}

static float cells_between(const network *nodes, int32_t from, int32_t to)
{
    const vec2f step = lm_network_step(nodes, from, to);
    return sqrtf(step.x * step.x + step.z * step.z);
}

static bool is_beside(const network *nodes, const lake_site *site, int32_t node)
{
    for (int32_t i = 0; i < site->count; i++) {
        if (cells_between(nodes, site->spine[i], node) < LAKE_RADIUS + 0.6) {
            return true;
        }
    }
    return false;
}

// Whether a site lies above the sea, is clear of clearings and other lakes, and has no lower ground beside it. `taken`
// marks the nodes that other lakes depend on.
static bool holds_water(const network *nodes, const lake_site *site, const float *taken)
{
    const erosion_lattice *grid = &nodes->land->levels[0];
    const float level = nodes->height[site->outlet];
    for (int32_t i = 0; i < site->count; i++) {
        for (int32_t place = 0; place < AROUND; place++) {
            const int32_t other = node_near(nodes, site->spine[i], place);
            if (other < 0 || taken[other] != 0 || (nodes->height[other] < level && is_beside(nodes, site, other))) {
                return false;
            }
        }
        const loam_vec2 place = basin_to_land(nodes->land, lm_network_place(nodes, site->spine[i]));
        if (lm_near_clearing(nodes->land->form, place, (LAKE_RADIUS + 0.5) * grid->x.spacing)) {
            return false;
        }
    }
    return level > nodes->land->form->sea + 0.01f && taken[site->outlet] == 0;
}

// Lays a site out from its foot: the spine upstream, and the outlet downstream. Returns whether it can hold a lake.
static bool lay_out_site(const network *nodes, int32_t foot, const float *taken, lake_site *site)
{
    const int32_t *donor = nodes->scratch;
    const int32_t wanted = nodes->fixed[foot] ? LONGEST_SPINE : 2 + (int32_t)(float_bits(nodes->x[foot]) >> 8) % 3;
    *site = (lake_site){.spine = {foot}, .count = 1, .outlet = foot};
    for (int32_t top = foot; site->count < wanted && nodes->area[donor[top]] >= BASIN_STREAM && donor[top] != top;) {
        top = site->spine[site->count++] = donor[top];
    }
    for (int32_t steps = 0; !nodes->fixed[foot] && is_beside(nodes, site, site->outlet); steps++) {
        site->outlet = nodes->receiver[site->outlet];
        if (steps == LONGEST_OUTFLOW || nodes->fixed[site->outlet]) {
            return false;
        }
    }
    const float fall = nodes->height[site->spine[site->count - 1]] - nodes->height[site->outlet];
    return site->count > 1 && fall < 0.05f && holds_water(nodes, site, taken);
}

// Lowers the rivers that come in over low ground, so that they reach the lake's level at its shore and not in its
// middle.
static void level_inflows(network *nodes, const lake_site *site)
{
    const float level = nodes->height[site->outlet];
    for (int32_t i = 0; i < site->count; i++) {
        for (int32_t place = 0; place < AROUND; place++) {
            const int32_t other = node_near(nodes, site->spine[i], place);
            if (nodes->height[nodes->receiver[other]] == level && nodes->height[other] < level + 0.02f &&
                cells_between(nodes, site->spine[i], other) < LAKE_RADIUS) {
                nodes->height[other] = MIN(nodes->height[other], level);
            }
        }
    }
}

// Levels the river from the top of the spine to the outlet, and marks the nodes round it as taken.
static lake level_site(network *nodes, const lake_site *site, float *taken)
{
    const float level = nodes->height[site->outlet];
    for (int32_t node = site->spine[site->count - 1]; node != site->outlet; node = nodes->receiver[node]) {
        nodes->height[node] = level;
        taken[node] = 1;
    }
    level_inflows(nodes, site);
    lake hollow = {.count = site->count, .level = level, .spine = {lm_network_place(nodes, site->spine[0])}};
    for (int32_t i = 0; i < site->count; i++) {
        const int32_t node = site->spine[i];
        nodes->floor[node] = MIN(nodes->spacing.x, nodes->spacing.z) * (0.2f + 0.8f * nodes->z[node]);
        for (int32_t place = 0; place < AROUND; place++) {
            taken[node_near(nodes, node, place)] = 1;
        }
        if (i > 0) {
            const vec2f step = lm_network_step(nodes, site->spine[i - 1], node);
            hollow.spine[i] = (loam_vec2){hollow.spine[i - 1].x + step.x, hollow.spine[i - 1].z + step.z};
        }
    }
    return hollow;
}

bool lm_network_add_lakes(network *nodes, int32_t sink, block *basin, loam_error *error)
{
    const float least_area = nodes->land->river_area / (nodes->spacing.x * nodes->spacing.z);
    float *taken = nodes->erosion_length;
    memset(taken, 0, (size_t)nodes->count * sizeof *taken);
    lm_network_find_main_donors(nodes);
    size_t capacity = 0;
    // The sink is tried first, as index -1. A torus under 16 cells wide gets no lakes, since the two ways round it
    // could be confused.
    const int32_t end = MIN(nodes->cells.width, nodes->cells.depth) < 16 ? -1 : nodes->count;
    for (int32_t i = sink < 0 ? 0 : -1; i < end; i++) {
        const int32_t foot = i < 0 ? sink : i;
        const bool chosen = i < 0 || (!nodes->fixed[foot] && nodes->area[foot] >= least_area &&
                                      nodes->chance[foot] + 0.5f < LAKE_CHANCE);
        lake_site site;
        if (!chosen || !lay_out_site(nodes, foot, taken, &site)) {
            continue;
        }
        lake *lakes = lm_reserve(nodes->land->allocator, basin->lakes, &capacity, (size_t)basin->lake_count + 1,
                                 sizeof *lakes, error);
        if (!lakes) {
            return false;
        }
        basin->lakes = lakes;
        lakes[basin->lake_count++] = level_site(nodes, &site, taken);
    }
    return true;
}
