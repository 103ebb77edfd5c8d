// What basins and blocks share: making the nodes, flow accumulation, and turning streams into reaches.
#include "generate/v1/erosion/network.h"

#include "base/hash.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "generate/v1/user_functions.h"

#include <assert.h>

static void scatter_nodes(network *nodes)
{
    const landform *form = nodes->land->form;
    const erosion_lattice *grid = &nodes->land->levels[nodes->level];
    const uint64_t seed = hash_mix(form->desc.seed, (uint64_t)nodes->level + 0x5eed);
    for (int32_t row = 0, node = 0; row < nodes->cells.depth; row++) {
        const int64_t z = nodes->cells.z + row;
        const uint64_t row_seed = hash_mix(seed, (uint64_t)(form->desc.wrap ? wrap_index(z, grid->z.cells) : z));
        for (int64_t x = nodes->cells.x; x < nodes->cells.x + nodes->cells.width; x++, node++) {
            const uint64_t bits = hash_mix(row_seed, (uint64_t)(form->desc.wrap ? wrap_index(x, grid->x.cells) : x));
            nodes->x[node] = 0.5f + 0.9f * ((float)(bits & 0xffff) * 0x1p-16f - 0.5f);
            nodes->z[node] = 0.5f + 0.9f * ((float)(bits >> 16 & 0xffff) * 0x1p-16f - 0.5f);
            nodes->chance[node] = (float)(bits >> 48) * 0x1p-16f - 0.5f;
            nodes->receiver[node] = node;
        }
    }
}

bool lm_network_create(network *nodes, const drainage *land, int32_t level, cell_rect cells, loam_error *error)
{
    const erosion_lattice *grid = &land->levels[level];
    const double feature = land->form->desc.feature_size;
    *nodes = (network){
        .land = land,
        .level = level,
        .cells = cells,
        .count = cells.width * cells.depth,
        .wraps = level == 0 && land->form->desc.wrap,
        .spacing = {(float)(grid->x.spacing / feature), (float)(grid->z.spacing / feature)},
    };
    float **const numbers[] = {&nodes->x,     &nodes->z,     &nodes->bedrock, &nodes->height,         &nodes->spare,
                               &nodes->area,  &nodes->floor, &nodes->length,  &nodes->erosion_length, &nodes->width,
                               &nodes->chance};
    int32_t **const indices[] = {&nodes->receiver, &nodes->order, &nodes->scratch, &nodes->fixed};
    const size_t room = (size_t)nodes->count + 2 * MOST_LANES;
    float *memory = lm_allocate_zeroed(land->allocator, room * (COUNT_OF(numbers) + COUNT_OF(indices)), 4, error);
    if (!memory) {
        return false;
    }
    for (int i = 0; i < COUNT_OF(numbers); i++, memory += room) {
        *numbers[i] = memory;
    }
    for (int i = 0; i < COUNT_OF(indices); i++, memory += room) {
        *indices[i] = (int32_t *)memory;
    }
    scatter_nodes(nodes);
    return true;
}

void lm_network_destroy(network *nodes)
{
    lm_release(nodes->land->allocator, nodes->x);
}

enum {
    BEDROCK_BATCH = 64
};

static bool read_bedrock_batch(network *nodes, int32_t first, int32_t count, loam_error *error)
{
    const drainage *land = nodes->land;
    const erosion_lattice *grid = &land->levels[nodes->level];
    double x[BEDROCK_BATCH] = {0}, z[BEDROCK_BATCH] = {0};
    for (int32_t i = 0; i < count; i++) {
        const int32_t node = first + i, column = node % nodes->cells.width, row = node / nodes->cells.width;
        x[i] = grid->x.origin + ((double)(nodes->cells.x + column) + nodes->x[node]) * grid->x.spacing;
        z[i] = grid->z.origin + ((double)(nodes->cells.z + row) + nodes->z[node]) * grid->z.spacing;
    }
    float relief[BEDROCK_BATCH];
    BEST_KERNEL(lm_landform_bedrock)(land->form, (point_batch){x, z, count}, relief);
    for (int32_t i = 0; i < count; i++) {
        if (!isfinite(relief[i])) {
            return lm_check_user_height(land->form, relief[i], (loam_vec2){x[i], z[i]}, error);
        }
        const int32_t node = first + i;
        nodes->bedrock[node] = uplifted(relief[i], land->law.uplift);
        if (relief[i] < land->law.outlet) {
            nodes->height[node] = nodes->fixed[node] ? MIN(nodes->height[node], relief[i]) : nodes->bedrock[node];
            nodes->fixed[node] = -1;
        }
    }
    return true;
}

bool lm_network_read_bedrock(network *nodes, loam_error *error)
{
    bool done = true;
    for (int32_t first = 0; done && first < nodes->count; first += BEDROCK_BATCH) {
        done = read_bedrock_batch(nodes, first, MIN(nodes->count - first, BEDROCK_BATCH), error);
    }
    return done;
}

void lm_network_accumulate(network *nodes)
{
    const int32_t count = nodes->count, *receiver = nodes->receiver;
    int32_t *waiting = nodes->scratch, *order = nodes->order, known = 0;
    memset(waiting, 0, (size_t)count * sizeof *waiting);
    for (int32_t node = 0; node < count; node++) {
        waiting[receiver[node]] += receiver[node] != node;
        nodes->area[node] = nodes->fixed[node] ? nodes->area[node] : 1;
    }
    // Kahn's topological sort. No branch in these loops could be predicted, so each one writes a node first and then
    // decides whether to keep it.
    for (int32_t node = 0; node < count; node++) {
        order[known] = node;
        known += waiting[node] == 0;
    }
    for (int32_t i = 0; i < known; i++) {
        const int32_t node = order[i], next = receiver[node];
        nodes->area[next] += nodes->area[node] * (float)(!nodes->fixed[next] & (next != node));
        order[known] = next;
        known += --waiting[next] == 0;
    }
    assert(known == count); // Otherwise the receivers form a cycle.
    BEST_KERNEL(lm_network_apply_law)(nodes);
}

int32_t lm_network_node(const network *nodes, int32_t column, int32_t row)
{
    const int32_t width = nodes->cells.width, depth = nodes->cells.depth;
    if (column >= 0 && row >= 0 && column < width && row < depth) {
        return row * width + column;
    }
    return nodes->wraps ? (int32_t)(wrap_index(row, depth) * width + wrap_index(column, width)) : -1;
}

loam_vec2 lm_network_place(const network *nodes, int32_t node)
{
    const int32_t column = node % nodes->cells.width, row = node / nodes->cells.width;
    return (loam_vec2){(double)(nodes->cells.x + column) + nodes->x[node],
                       (double)(nodes->cells.z + row) + nodes->z[node]};
}

static int32_t shortest_way(int32_t difference, int32_t period)
{
    return difference + (2 * difference < -period ? period : 2 * difference > period ? -period : 0);
}

vec2f lm_network_step(const network *nodes, int32_t from, int32_t to)
{
    const int32_t width = nodes->cells.width;
    int32_t x = to % width - from % width, z = to / width - from / width;
    if (nodes->wraps) {
        x = shortest_way(x, width);
        z = shortest_way(z, nodes->cells.depth);
    }
    return (vec2f){(float)x + (nodes->x[to] - nodes->x[from]), (float)z + (nodes->z[to] - nodes->z[from])};
}

void lm_network_find_main_donors(network *nodes)
{
    int32_t *donor = nodes->scratch;
    for (int32_t node = 0; node < nodes->count; node++) {
        donor[node] = node;
    }
    for (int32_t node = 0; node < nodes->count; node++) {
        const int32_t next = nodes->receiver[node];
        if (donor[next] == next || (next != node && nodes->area[node] > nodes->area[donor[next]])) {
            donor[next] = node;
        }
    }
}

/// How a stream's curve passes a node: the shift that cuts the corner there, and the tangent. Both are in cells.
typedef struct passage {
    vec2f shift, tangent;
} passage;

static passage passage_at(const network *nodes, int32_t node)
{
    const vec2f ahead = lm_network_step(nodes, node, nodes->receiver[node]);
    const vec2f behind = lm_network_step(nodes, node, nodes->scratch[node]);
    const float cut = nodes->fixed[node] ? 0 : 0.2f,
                swerve = (0.8f + 2 * (float)nodes->land->form->desc.warp) * nodes->chance[node];
    const vec2f heading = {(ahead.x - behind.x) / 2, (ahead.z - behind.z) / 2};
    return (passage){{(ahead.x + behind.x) * cut, (ahead.z + behind.z) * cut},
                     {heading.x - heading.z * swerve, heading.z + heading.x * swerve}};
}

static reach_end end_at(const network *nodes, int32_t node, vec2f tangent, float cell)
{
    return (reach_end){
        .tangent = {tangent.x * cell, tangent.z * cell},
        .relief = water_level(nodes, node),
        .area = nodes->area[node] * nodes->spacing.x * nodes->spacing.z,
        .floor = nodes->floor[node],
    };
}

static reach reach_from(const network *nodes, int32_t node)
{
    const int32_t next = nodes->receiver[node];
    const int32_t column = node % nodes->cells.width, row = node / nodes->cells.width;
    const passage from = passage_at(nodes, node), to = passage_at(nodes, next);
    const vec2f step = lm_network_step(nodes, node, next);
    const vec2f chord = {step.x + to.shift.x - from.shift.x, step.z + to.shift.z - from.shift.z};
    const bool main_stem = nodes->scratch[next] == node && !nodes->fixed[next];
    const float cell = 1.0f / (float)(1 << nodes->level);
    reach stream = {
        .start = {((double)(nodes->cells.x + column) + (nodes->x[node] + from.shift.x)) * cell,
                  ((double)(nodes->cells.z + row) + (nodes->z[node] + from.shift.z)) * cell},
        .chord = {chord.x * cell, chord.z * cell},
        .from = end_at(nodes, node, from.tangent, cell),
        .to = end_at(nodes, next, main_stem ? to.tangent : chord, cell),
        .flat = CLAMP((nodes->floor[next] - MAX(nodes->floor[node], 0)) / (step_length(nodes, chord) + 1e-9f), 0, 0.8f),
        .bend = nodes->chance[node] + (nodes->chance[node] < 0 ? -0.5f : 0.5f),
        .main_stem = main_stem,
    };
    stream.to.area = main_stem ? stream.to.area : stream.from.area;
    return stream;
}

bool lm_network_keep_reaches(network *nodes, float least_area, block *part, loam_error *error)
{
    const cell_rect kept = part->cells;
    const int32_t corner = (int32_t)((kept.z - nodes->cells.z) * nodes->cells.width + (kept.x - nodes->cells.x));
    const loam_allocator *allocator = nodes->land->allocator;
    part->row_starts = lm_allocate(allocator, (size_t)kept.depth + 1, sizeof(int32_t), error);
    if (!part->row_starts) {
        return false;
    }
    int32_t count = 0, *sources = nodes->order;
    for (int32_t row = 0; row < kept.depth; row++) {
        part->row_starts[row] = count;
        const int32_t first = corner + row * nodes->cells.width;
        for (int32_t node = first; node < first + kept.width; node++) {
            sources[count] = node;
            count += !nodes->fixed[node] && nodes->area[node] >= least_area;
        }
    }
    part->row_starts[kept.depth] = count;
    part->reaches = lm_allocate(allocator, (size_t)count, sizeof(reach), error);
    if (!part->reaches) {
        return false;
    }
    lm_network_find_main_donors(nodes);
    for (int32_t i = 0; i < count; i++) {
        part->reaches[i] = reach_from(nodes, sources[i]);
    }
    part->bytes += (size_t)count * sizeof(reach);
    return true;
}
