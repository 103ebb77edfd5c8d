// The flow network of one basin or block while it is being solved. drainage.h explains the method.
#pragma once

#include "generate/v1/erosion/drainage.h"

#include "base/maths/maths.h"

/// Arrays hold a value for each node, row by row, and may be read for MOST_LANES past the end.
typedef struct network {
    const drainage *land;
    int32_t level;
    cell_rect cells;
    int32_t count;
    bool wraps;    ///< The network is a whole torus, so opposite edges are neighbours.
    vec2f spacing; ///< The size of a cell, in features.

    float *x, *z;   ///< Where each node lies in its cell, from 0 to 1.
    float *bedrock; ///< Relief, after uplift.
    float *height;
    float *spare;  ///< Scratch for the current step.
    float *area;   ///< The catchment area, in cells.
    float *floor;  ///< Features from the node to the foot of the valley's side; negative above it.
    float *length; ///< Features to the receiver.
    /// The erosion law's length, and the valley floor's width, for the node's catchment. Steps that
    /// do not need `erosion_length` use it as scratch.
    float *erosion_length, *width;
    float *chance;     ///< Random, from -0.5 to 0.5.
    int32_t *receiver; ///< The node that this one drains to; itself where it is an outlet.
    int32_t *order;    ///< A topological order: every node comes before its receiver.
    int32_t *scratch;
    int32_t *fixed; ///< -1 for an outlet, which is a pin, the sea's bed or the edge; otherwise 0.
} network;

/// Makes nodes at random places in their cells, none of them fixed.
bool lm_network_create(network *nodes, const drainage *land, int32_t level, cell_rect cells, loam_error *error);
void lm_network_destroy(network *nodes);

/// Reads the bedrock under each node, and fixes those that lie on the bed of the sea.
bool lm_network_read_bedrock(network *nodes, loam_error *error);

/// Flow accumulation: fills `order` from `receiver`, and then `area`, `erosion_length` and `width`. Fixed nodes keep
/// the area that they have.
void lm_network_accumulate(network *nodes);

/// Leaves in `scratch` each node's main donor: of the nodes that drain to it, the one with the largest catchment. A
/// node with no donor gets itself.
void lm_network_find_main_donors(network *nodes);

/// Cells that must drain through a node of level 0 for its stream to be kept.
#define BASIN_STREAM 3

/// Stores in a block, as reaches, the streams that start in its cells and drain at least `least_area` cells. Overwrites
/// `order`.
bool lm_network_keep_reaches(network *nodes, float least_area, block *part, loam_error *error);

/// Flow routing by steepest descent (D8): points each free node at its steepest neighbour below, or at itself where
/// there is none. The edge must be fixed.
DECLARE_KERNEL(void, lm_network_route, (network * nodes));

/// Fills `erosion_length` and `width` from `area`.
DECLARE_KERNEL(void, lm_network_apply_law, (network * nodes));

/// The sediment, of 255, where a valley's floor meets its side.
#define FOOT_SEDIMENT 90

/// Allocates a block's surface, and rasterises the nodes into it as triangles.
bool lm_network_draw(const network *nodes, block *part, loam_error *error);

/// Levels stretches of river into lakes, and keeps them in the basin. One lies at `sink`, unless that is -1.
bool lm_network_add_lakes(network *nodes, int32_t sink, block *basin, loam_error *error);

/// The node in a column and row of the network. Outside it, the result wraps on a torus and is otherwise -1.
int32_t lm_network_node(const network *nodes, int32_t column, int32_t row);

/// Where a node lies, in cells of its level.
loam_vec2 lm_network_place(const network *nodes, int32_t node);

/// Blends a block's surface towards the coarser one, which `spare` holds, for soil creep and scree.
void lm_network_soften(network *nodes, surface *ground);

/// The vector from one node to a nearby one, in cells.
vec2f lm_network_step(const network *nodes, int32_t from, int32_t to);

static inline float step_length(const network *nodes, vec2f step)
{
    const float x = step.x * nodes->spacing.x, z = step.z * nodes->spacing.z;
    return sqrtf(x * x + z * z);
}

/// The level that a stream falls to at a node. Streams do not cut down to the bed of the sea.
static inline float water_level(const network *nodes, int32_t node)
{
    return MAX(nodes->height[node], nodes->land->law.outlet);
}

/// The least slope, which keeps water moving over flats.
#define LEAST_SLOPE 1e-3f

/// The stream-power law: how far a node stands above its receiver, which is at the height `below`. Also sets the node's
/// `floor` from its receiver's.
static inline float node_rise(network *nodes, int32_t node, float below)
{
    const float length = nodes->length[node], width = nodes->width[node];
    const float floor = nodes->floor[nodes->receiver[node]];
    nodes->floor[node] = MAX(width, floor - length);

    // What lies on the floor of a larger valley is almost level, but less so near the foot of its side.
    const float cover = MAX(floor - MAX(width, 0), 0);
    const float run = length - 0.98f * MIN(cover, length) * cover / (cover + 0.003f);
    // Low ground is cut almost as steeply as high, which gives a valley's floor a clear edge.
    const float gap = nodes->bedrock[node] - below, drive = 0.6f + 0.9f * fabsf(gap);
    const float by_law = gap * run / (run + nodes->erosion_length[node] * drive);
    return MAX(MIN(by_law, nodes->land->law.talus * run), LEAST_SLOPE * length);
}
