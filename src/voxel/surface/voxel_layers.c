// Gives the vertices of a voxel mesh their layers and their depth under open ground. Open ground follows the same layer
// rules as a heightfield, and dug ground shows soil and then rock. Near a cave's mouth, layers and normals blend into
// those of the heightfield.
#include "base/maths/window.h"
#include "base/memory.h"
#include "heightfield/query/surface.h"
#include "heightfield/samples.h"
#include "layers/layer_rules.h"
#include "voxel/surface/voxel_block.h"

#include <assert.h>

enum {
    BATCH = LAYER_POINTS,
    /// The heightfield's samples under a chunk of caves, with a rim for their normals.
    MOST_UNDER = CAVE_APRON_SIDE / 2 + 5
};

/// Voxels under a heightfield's ground over which its normal gives way to that of the caves.
#define LIP_DEPTH 0.75

typedef struct layer_sum {
    uint32_t used;
    float weights[LOAM_MAX_LAYERS]; ///< Only those that are used are set.
} layer_sum;

static void add_layer(layer_sum *sum, uint32_t layer, float weight)
{
    if (weight > 0) {
        sum->weights[layer] = (sum->used >> layer & 1 ? sum->weights[layer] : 0) + weight;
        sum->used |= 1u << layer;
    }
}

static void add_mix(layer_sum *sum, loam_layer_mix mix, float share)
{
    for (int32_t i = 0; i < 4 && mix.weights[i]; i++) {
        add_layer(sum, mix.ids[i] % LOAM_MAX_LAYERS, share * (float)mix.weights[i]);
    }
}

// Where the sum has more layers than layer_shares can hold, each further one replaces the lightest so far.
static loam_layer_mix mix_of_sum(const layer_sum *sum)
{
    layer_shares shares = {0};
    for (uint32_t left = sum->used; left; left &= left - 1) {
        const int32_t layer = __builtin_ctz(left);
        int32_t place = shares.count;
        if (place == COUNT_OF(shares.ids)) {
            place = 0;
            for (int32_t i = 1; i < shares.count; i++) {
                place = shares.weights[i] < shares.weights[place] ? i : place;
            }
        }
        shares.count = MAX(shares.count, place + 1);
        shares.ids[place] = (uint8_t)layer;
        shares.weights[place] = sum->weights[layer];
    }
    return lm_mix_of(&shares, 255);
}

typedef struct shading_job {
    const voxel_block *block;
    const loam_voxel_mesh_desc *desc;
    const terrain *parent;
    loam_vec3 origin, cell; ///< The chunk's local corner, and the size of its voxels.
    loam_transform transform;
    loam_look look;
    const layer_rules *rules;
    bool has_hollows;
    noise_field broad, fine;
    loam_window window; ///< The parent's samples. The heights have a rim of one.
    float heights[MOST_UNDER * MOST_UNDER];
    loam_layer_mix mixes[MOST_UNDER * MOST_UNDER];
} shading_job;

static loam_vec3 local_place(const shading_job *work, const voxel_vertex *vertex)
{
    const float *at = vertex->position;
    return vec3_add(work->origin, (loam_vec3){at[0] * work->cell.x, at[1] * work->cell.y, at[2] * work->cell.z});
}

static loam_vec3 normal_of(const voxel_vertex *vertex)
{
    return (loam_vec3){vertex->normal[0], vertex->normal[1], vertex->normal[2]};
}

// Metres under open ground: below the heightfield for caves, and into the unhollowed solid for a volume.
static float depth_of(const shading_job *work, const voxel_vertex *vertex)
{
    const voxel_block *block = work->block;
    float depth = 0;
    if (block->has_roof) {
        const int32_t x = (int32_t)vertex->position[0], z = (int32_t)vertex->position[2];
        const float u = vertex->position[0] - (float)x, v = vertex->position[2] - (float)z;
        const float height = (float)local_place(work, vertex).y;
        for (int32_t i = 0; i < 4; i++) {
            depth += (i & 1 ? u : 1 - u) * (i & 2 ? v : 1 - v) *
                     (roof_height(&block->roof, x + (i & 1), z + i / 2) - height);
        }
    } else if (work->has_hollows) {
        const cell_blend blend = blend_at(block, vertex->position);
        for (int32_t i = 0; i < 8; i++) {
            depth += blend.shares[i] * block->hollowed[blend.indices[i]];
        }
    }
    return CLAMP(depth, 0.0f, 1e6f);
}

static bool read_parent(shading_job *work, loam_error *error)
{
    const grid *shape = &work->parent->grid;
    const loam_box bounds = box_bounds(&work->block->land->grid.lattice, &work->block->box);
    const int64_t x = floor_to_int((bounds.min.x - shape->corner.x) / shape->cell.x);
    const int64_t z = floor_to_int((bounds.min.z - shape->corner.z) / shape->cell.z);
    work->window =
        (loam_window){x, z, (int32_t)(floor_to_int((bounds.max.x - shape->corner.x) / shape->cell.x) - x) + 2,
                      (int32_t)(floor_to_int((bounds.max.z - shape->corner.z) / shape->cell.z) - z) + 2};
    assert(work->window.width + 2 <= MOST_UNDER && work->window.depth + 2 <= MOST_UNDER);
    return lm_samples_read(work->parent, NULL, LOAM_CHANNEL_HEIGHT, 0, window_widened(work->window, 1), work->heights,
                           error) &&
           (!work->desc->layers || lm_layers_read(work->parent, 0, work->window, work->mixes, error));
}

// Blends the normals and the layers of the heightfield's samples, as its own queries do.
static void take_from_parent(const shading_job *work, voxel_vertex *vertex)
{
    const grid *shape = &work->parent->grid;
    const loam_vec3 at = local_place(work, vertex);
    const double across = (at.x - shape->corner.x) / shape->cell.x - (double)work->window.x;
    const double down = (at.z - shape->corner.z) / shape->cell.z - (double)work->window.z;
    const int32_t x = CLAMP((int32_t)across, 0, work->window.width - 2),
                  z = CLAMP((int32_t)down, 0, work->window.depth - 2);
    const int32_t pitch = work->window.width + 2;
    loam_vec3 normal = {0, 0, 0};
    layer_sum sum = {0};
    for (int32_t i = 0; i < 4; i++) {
        const double share = (i & 1 ? across - x : x + 1 - across) * (i & 2 ? down - z : z + 1 - down);
        const float *height = work->heights + (z + i / 2 + 1) * pitch + x + (i & 1) + 1;
        normal = vec3_add(normal, vec3_scale(normal_of_slopes((height[1] - height[-1]) / (2 * shape->cell.x),
                                                              (height[pitch] - height[-pitch]) / (2 * shape->cell.z)),
                                             share));
        if (work->desc->layers) {
            add_mix(&sum, work->mixes[(z + i / 2) * work->window.width + x + (i & 1)], (float)share);
        }
    }
    const double own = smoothstepf(0, (float)(LIP_DEPTH * work->cell.y), vertex->depth);
    normal = vec3_normalise(vec3_add(vec3_scale(vec3_normalise(normal), 1 - own), vec3_scale(normal_of(vertex), own)));
    if (vec3_is_finite(normal)) {
        memcpy(vertex->normal, (const float[]){(float)normal.x, (float)normal.y, (float)normal.z},
               sizeof vertex->normal);
    }
    vertex->layers = mix_of_sum(&sum);
}

// Adds the layers that the caller's function gives. Returns false where it gives none.
static bool add_user_layers(const shading_job *work, const voxel_vertex *vertex, layer_sum *sum, float share)
{
    float weights[LOAM_MAX_LAYERS] = {0};
    if (!work->desc->layer_function(work->desc->context, loam_to_world(&work->transform, local_place(work, vertex)),
                                    direction_to_world(&work->transform, normal_of(vertex)), weights)) {
        return false;
    }
    float total = 0;
    for (uint32_t layer = 0; layer < LOAM_MAX_LAYERS; layer++) {
        weights[layer] = weights[layer] > 0 ? MIN(weights[layer], 1e30f) : 0;
        total += weights[layer];
    }
    for (uint32_t layer = 0; total > 0 && layer < LOAM_MAX_LAYERS; layer++) {
        add_layer(sum, layer, 255 * share * (weights[layer] / total));
    }
    return total > 0;
}

// Replaces the vertex's layers, which are those of open ground, with those that are drawn. Paint comes first, then the
// caller's function or else the rules for dug ground.
static void finish_layers(const shading_job *work, voxel_vertex *vertex, float patch)
{
    const voxel_block *block = work->block;
    const bool has_paint = block->flags & READ_PAINT;
    if (vertex->depth == 0 && !has_paint && !work->desc->layer_function) {
        return;
    }
    layer_sum sum;
    sum.used = 0;
    float left = 1;
    const cell_blend blend = has_paint ? blend_at(block, vertex->position) : (cell_blend){0};
    for (int32_t i = 0; has_paint && i < 8; i++) {
        add_mix(&sum, block->paint[blend.indices[i]], blend.shares[i]);
        left -= blend.shares[i] * (float)mix_total(block->paint[blend.indices[i]]) / 255;
    }
    if (!work->desc->layer_function || !add_user_layers(work, vertex, &sum, left)) {
        const dug_layers under = work->rules->dig(vertex->layers, vertex->depth, vertex->normal[1], patch);
        const float dug = left * under.share;
        add_mix(&sum, vertex->layers, left - dug);
        add_layer(&sum, LOAM_LAYER_ROCK, 255 * dug * under.rock);
        add_layer(&sum, LOAM_LAYER_GRAVEL, 255 * dug * under.gravel);
        add_layer(&sum, LOAM_LAYER_DIRT, 255 * dug * (1 - under.rock - under.gravel));
    }
    vertex->layers = mix_of_sum(&sum);
}

static void assign_layers(const shading_job *work, voxel_vertex *vertices, size_t count)
{
    const grid *shape = &work->block->land->grid;
    assert(count <= BATCH);
    layer_points points = {.count = (int32_t)count};
    loam_vec2 places[BATCH];
    loam_layer_mix mixes[BATCH];
    for (size_t i = 0; i < count; i++) {
        const loam_vec3 at = local_place(work, &vertices[i]);
        places[i] = (loam_vec2){(at.x - shape->corner.x) / shape->cell.x, (at.z - shape->corner.z) / shape->cell.z};
        points.heights[i] = (float)(at.y + work->transform.position.y);
        points.slopes[i] = 1 - vertices[i].normal[1];
    }
    BEST_KERNEL(lm_noise_points_2d)(&work->fine, places, count, points.fine);
    if (!work->parent) {
        BEST_KERNEL(lm_noise_points_2d)(&work->broad, places, count, points.broad);
        work->rules->apply_to_points(&work->look, &points, mixes);
    }
    for (size_t i = 0; i < count; i++) {
        vertices[i].layers = work->parent ? vertices[i].layers : mixes[i];
        finish_layers(work, &vertices[i], points.fine[i]);
    }
}

// Finds how far each sample's density has been raised by subtraction or by digging, which stands for its depth under
// open ground.
static void find_hollows(const voxel_block *block)
{
    BEST_KERNEL(lm_solid_sample)(solid_of(block->land), &block->box, true, dense_buffer(block->hollowed, &block->box));
    for (int32_t i = 0; i < box_samples(&block->box); i++) {
        block->hollowed[i] = block->densities[i] - block->hollowed[i];
    }
}

static void begin_shading(shading_job *work, const voxel_block *block, const loam_voxel_mesh_desc *desc)
{
    const terrain *land = block->land;
    const voxel_lattice *lattice = &land->grid.lattice;
    const placement *placed = land->placement;
    const loam_sea sea = placed->properties.water.sea;
    work->block = block;
    work->desc = desc;
    work->parent = block->has_roof ? lm_world_find(land->world, (loam_terrain){land->parent_id}, NULL) : NULL;
    work->origin = chunk_bounds(lattice, block->key).min;
    work->cell =
        vec3_scale((loam_vec3){lattice->cell[0], lattice->cell[1], lattice->cell[2]}, ldexp(1, block->key.level));
    work->transform = placed->transform;
    work->look = placed->properties.look;
    // A volume has no sea unless one is asked for, and so no beach, unless its sand is to cover everything.
    work->look.sand_height =
        sea == LOAM_SEA_AUTO && work->look.sand_height < LOAM_MAX_HEIGHT ? 0 : work->look.sand_height;
    work->has_hollows = solid_of(land) && (solid_of(land)->has_hollows || block->flags & READ_EDITS);
    work->rules = layer_rules_of(&work->look);
    work->rules->prepare_noise(&land->grid, &work->broad, &work->fine);
}

bool lm_block_shade(const voxel_block *block, const loam_voxel_mesh_desc *desc, voxel_vertex *vertices, size_t count,
                    loam_error *error)
{
    if (count == 0 || (!desc->layers && !block->has_roof)) {
        return true;
    }
    const reader scope = reader_begin(block->land->world);
    shading_job work;
    begin_shading(&work, block, desc);
    if (work.has_hollows) {
        find_hollows(block);
    }
    const bool done = !work.parent || read_parent(&work, error);
    for (size_t i = 0; done && i < count; i++) {
        vertices[i].depth = depth_of(&work, &vertices[i]);
        if (work.parent) {
            take_from_parent(&work, &vertices[i]);
        }
    }
    for (size_t first = 0; done && desc->layers && first < count; first += BATCH) {
        assign_layers(&work, vertices + first, MIN(BATCH, count - first));
    }
    reader_end(&scope);
    return done;
}
