// Solves level 0 of the drainage, in which every node of a basin finds its way to the sea, the edge or the basin's
// lowest point.
#include "generate/v1/erosion/network.h"

#include "generate/v1/arenas.h"

#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

enum {
    ROUNDS = 3
};

typedef struct heap_item {
    float cost;
    int32_t node;
} heap_item;

typedef struct priority_flood {
    network *nodes;
    heap_item *heap;
    int32_t size;
} priority_flood;

enum {
    UNSEEN,
    QUEUED,
    DRAINED
};

static bool comes_first(heap_item a, heap_item b)
{
    return a.cost < b.cost || (a.cost == b.cost && a.node < b.node);
}

// Pushes a node on the binary heap. `erosion_length` holds each node's cost while the flood runs.
static void enqueue(priority_flood *flood, int32_t node)
{
    assert(flood->size < flood->nodes->count);
    const heap_item item = {flood->nodes->erosion_length[node], node};
    int32_t place = flood->size++;
    for (; place > 0 && comes_first(item, flood->heap[(place - 1) / 2]); place = (place - 1) / 2) {
        flood->heap[place] = flood->heap[(place - 1) / 2];
    }
    flood->heap[place] = item;
    flood->nodes->scratch[node] = QUEUED;
}

static int32_t dequeue(priority_flood *flood)
{
    const heap_item first = flood->heap[0], last = flood->heap[--flood->size];
    int32_t place = 0;
    for (int32_t child = 1; child < flood->size; place = child, child = 2 * child + 1) {
        child += child + 1 < flood->size && comes_first(flood->heap[child + 1], flood->heap[child]);
        if (!comes_first(flood->heap[child], last)) {
            break;
        }
        flood->heap[place] = flood->heap[child];
    }
    flood->heap[place] = last;
    return first.node;
}

// Drains a node down its steepest slope among those that already drain, and queues its other neighbours. A node in a
// hollow has no such slope, and keeps to the one that queued it: that is the way over the lowest pass.
static void drain_node(priority_flood *flood, int32_t node)
{
    network *nodes = flood->nodes;
    const int32_t column = node % nodes->cells.width, row = node / nodes->cells.width;
    float steepest = 0;
    nodes->scratch[node] = DRAINED;
    for (int32_t way = 0; way < 9; way++) {
        const int32_t other = lm_network_node(nodes, column + way % 3 - 1, row + way / 3 - 1);
        if (other < 0 || other == node) {
            continue;
        }
        if (nodes->scratch[other] == UNSEEN) {
            nodes->receiver[other] = node;
            enqueue(flood, other);
        } else if (nodes->scratch[other] == DRAINED && !nodes->fixed[node]) {
            const float slope = (nodes->erosion_length[node] - nodes->erosion_length[other]) /
                                step_length(nodes, lm_network_step(nodes, node, other));
            nodes->receiver[node] = slope > steepest ? other : nodes->receiver[node];
            steepest = MAX(steepest, slope);
        }
    }
    nodes->length[node] = step_length(nodes, lm_network_step(nodes, node, nodes->receiver[node]));
}

// Gives every node a receiver, by flooding from the outlets up, lowest node first (Barnes et al., "Priority-Flood",
// 2014).
static bool route(network *nodes, loam_error *error)
{
    priority_flood flood = {nodes, lm_allocate(nodes->land->allocator, (size_t)nodes->count, sizeof(heap_item), error),
                            0};
    if (!flood.heap) {
        return false;
    }
    for (int32_t node = 0; node < nodes->count; node++) {
        nodes->scratch[node] = UNSEEN;
        if (nodes->fixed[node]) {
            enqueue(&flood, node);
        }
    }
    while (flood.size > 0) {
        drain_node(&flood, dequeue(&flood));
    }
    lm_release(nodes->land->allocator, flood.heap);
    return true;
}

// Gives the nodes near a clearing an extra cost, which keeps rivers off level ground.
static void find_penalties(const network *nodes, float *penalty)
{
    const erosion_lattice *grid = &nodes->land->levels[0];
    const double clearance = 0.8 * fmax(grid->x.spacing, grid->z.spacing);
    for (int32_t node = 0; node < nodes->count; node++) {
        const loam_vec2 place = basin_to_land(nodes->land, lm_network_place(nodes, node));
        penalty[node] = lm_near_clearing(nodes->land->form, place, clearance) ? 2 : 0;
    }
}

// The first costs are the bedrock plus noise. The noise makes streams wander and meet, where on smooth slopes they
// would run side by side.
static void set_first_costs(network *nodes, const float *penalty)
{
    const float wander = 0.35f * MIN(1, 2 * (float)nodes->land->form->desc.erosion);
    const float scale = nodes->land->form->has_user_shape ? 0.2f : 1;
    for (int32_t node = 0; node < nodes->count; node++) {
        const float bedrock = nodes->bedrock[node];
        nodes->erosion_length[node] =
            bedrock + wander * scale * CLAMP(bedrock - 0.08f, 0.02f, 1) * nodes->chance[node] + penalty[node];
    }
}

// Makes outlets of the edge of bounded land. A basin with no sea and no edge gets its lowest node as a sink. Returns
// the sink, or -1.
static int32_t open_outlets(network *nodes)
{
    const int32_t width = nodes->cells.width, depth = nodes->cells.depth;
    const loam_domain domain = nodes->land->form->grid.domain;
    // A sink keeps clear of other basins, whose rivers know nothing of its lake.
    const int32_t margin = domain == LOAM_DOMAIN_ENDLESS ? width / 8 : 0;
    int32_t lowest = margin * width + margin;
    bool open = false;
    for (int32_t node = 0; node < nodes->count; node++) {
        const int32_t column = node % width, row = node / width;
        const int32_t inside = MIN(MIN(column, width - 1 - column), MIN(row, depth - 1 - row));
        if (domain == LOAM_DOMAIN_BOUNDED && inside == 0) {
            nodes->fixed[node] = -1;
        }
        open |= nodes->fixed[node] != 0;
        lowest = inside >= margin && nodes->erosion_length[node] < nodes->erosion_length[lowest] ? node : lowest;
    }
    if (open) {
        return -1;
    }
    nodes->fixed[lowest] = -1;
    return lowest;
}

// A river must stay under the lowest ground upstream of it, or that ground would be a hollow. This leaves each node's
// ceiling in `height`, and in `spare` the distance upstream to the ground that sets it.
static void find_ceilings(network *nodes)
{
    float *ceiling = nodes->height, *distance = nodes->spare;
    memcpy(ceiling, nodes->bedrock, (size_t)nodes->count * sizeof(float));
    memset(distance, 0, (size_t)nodes->count * sizeof(float));
    for (int32_t i = 0; i < nodes->count; i++) {
        const int32_t node = nodes->order[i], next = nodes->receiver[node];
        const float handed = ceiling[node] + nodes->land->law.silting;
        if (handed < ceiling[next]) {
            ceiling[next] = handed;
            distance[next] = distance[node] + nodes->length[node];
        }
    }
}

// An outlet on dry land lies a little under its ceiling, so that the rivers above it have some way to fall. With strong
// erosion it is cut down to the plains.
static float outlet_height(const network *nodes, float ceiling)
{
    const landform *form = nodes->land->form;
    const float height = ceiling - 0.02f, cut = form->has_user_shape ? 0 : MIN(1, 2 * (float)form->desc.erosion);
    return height - MAX(height - 0.065f, 0) * cut;
}

// Sets the heights from the outlets up, by the erosion law, while keeping each river under its ceiling.
static void solve_heights(network *nodes)
{
    find_ceilings(nodes);
    const float outlet = nodes->land->law.outlet;
    for (int32_t i = nodes->count - 1; i >= 0; i--) {
        const int32_t node = nodes->order[i];
        const float ceiling = nodes->height[node], distance = nodes->spare[node], length = nodes->length[node];
        if (nodes->fixed[node]) {
            nodes->height[node] =
                nodes->bedrock[node] < outlet ? nodes->bedrock[node] : MAX(outlet_height(nodes, ceiling), outlet);
            continue;
        }
        const float below = water_level(nodes, nodes->receiver[node]);
        const float headroom = (ceiling - below) * length / (length + distance), rise = node_rise(nodes, node, below);
        nodes->height[node] = below + MAX(MIN(rise, headroom), 0.1f * LEAST_SLOPE * length);
    }
}

// Routes the water and cuts the streams, several times. The deeper streams of one round capture their neighbours' water
// in the next.
static bool erode(network *nodes, float *penalty, block *basin, loam_error *error)
{
    find_penalties(nodes, penalty);
    set_first_costs(nodes, penalty);
    const int32_t sink = open_outlets(nodes);
    for (int32_t round = 0; round < ROUNDS; round++) {
        for (int32_t node = 0; round > 0 && node < nodes->count; node++) {
            nodes->erosion_length[node] = nodes->height[node] + penalty[node];
        }
        if (!route(nodes, error)) {
            return false;
        }
        lm_network_accumulate(nodes);
        solve_heights(nodes);
    }
    return !nodes->land->has_lakes || lm_network_add_lakes(nodes, sink, basin, error);
}

bool lm_solve_basin(drainage *land, block *basin, loam_error *error)
{
    assert(basin->key.level == 0);
    network nodes;
    if (!lm_network_create(&nodes, land, 0, basin->cells, error)) {
        return false;
    }
    float *penalty = lm_allocate(land->allocator, (size_t)nodes.count, sizeof *penalty, error);
    const bool done = penalty && lm_network_read_bedrock(&nodes, error) && erode(&nodes, penalty, basin, error) &&
                      lm_network_keep_reaches(&nodes, BASIN_STREAM, basin, error);
    lm_release(land->allocator, penalty);
    lm_network_destroy(&nodes);
    return done;
}
