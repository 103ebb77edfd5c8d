#include "runtime/collider_shapes.h"

#include <loam/loam.h>

#include "base/box.h"
#include "base/error.h"
#include "base/fields.h"
#include "base/hash.h"
#include "terrain/physics.h"

enum {
    BLOCK_SAMPLES = (LOAM_CHUNK_CELLS + 1) * (LOAM_CHUNK_CELLS + 1),
    /// Samples in a whole terrain's grid, which keeps every index within 32 bits.
    LARGEST_GRID = 16385 * 16385
};

static owned_collider *create(const collider_source *source, const chunk_place *place, loam_collider_shape shape,
                              size_t array_size, loam_error *error)
{
    const loam_allocator *allocator = &loam_world_get_desc(source->world)->allocator;
    owned_collider *made = lm_allocate(allocator, 1, sizeof *made + array_size, error);
    if (made) {
        *made = (owned_collider){.collider = {.shape = shape,
                                              .terrain = source->terrain,
                                              .parent = source->info.parent,
                                              .key = place->key,
                                              .copy = place->copy,
                                              .transform = source->info.transform,
                                              .box = EMPTY_BOX,
                                              .physics = source->physics},
                                 .allocator = *allocator};
        loam_vec3 corner = place->box.min;
        corner.y = source->info.kind == LOAM_KIND_VOXEL ? corner.y : 0;
        made->collider.transform.position = loam_to_world(&source->info.transform, corner);
    }
    return made;
}

void loam_collider_destroy(loam_collider *collider)
{
    if (collider) {
        const loam_allocator allocator = ((owned_collider *)collider)->allocator;
        lm_release(&allocator, collider);
    }
}

static bool same_point(loam_vec3 a, loam_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool lm_colliders_equal(const owned_collider *first, const owned_collider *second)
{
    if (!first || !second) {
        return first == second;
    }
    const loam_transform *a = &first->collider.transform, *b = &second->collider.transform;
    return first->hash == second->hash && same_point(a->position, b->position) && same_point(a->x_axis, b->x_axis) &&
           same_point(a->z_axis, b->z_axis) &&
           lm_fields_equal(&lm_physics_fields, &first->collider.physics, &second->collider.physics);
}

// The heaviest layer over the corners of a cell or a triangle. The lowest id wins a tie, as in loam_layer_at.
static uint8_t middle_layer(const loam_layer_mix corners[4])
{
    const uint8_t usual = corners[0].ids[0];
    if (corners[1].ids[0] == usual && corners[2].ids[0] == usual && corners[3].ids[0] == usual) {
        return usual;
    }
    int32_t weights[LOAM_MAX_LAYERS] = {0};
    uint8_t best = usual;
    for (int32_t i = 0; i < 16; i++) {
        const uint8_t id = corners[i / 4].ids[i % 4];
        weights[id] += corners[i / 4].weights[i % 4];
        best = weights[id] > weights[best] || (weights[id] == weights[best] && id < best) ? id : best;
    }
    return best;
}

/// The arrays of a grid that have an item for each cell.
typedef struct cell_arrays {
    uint8_t *holes, *layers;
    size_t pitch;
    size_t hole_count;
} cell_arrays;

// `block` is no larger than a chunk, and its first cell has the index `first`.
static bool describe_cells(const collider_source *source, loam_window block, size_t first, cell_arrays *cells,
                           loam_error *error)
{
    uint8_t holes[BLOCK_SAMPLES];
    loam_layer_mix mixes[BLOCK_SAMPLES];
    if (!loam_read_samples(source->world, source->terrain, LOAM_CHANNEL_HOLE, 0, block, holes, error) ||
        (cells->layers && !loam_read_layers(source->world, source->terrain, 0, block, mixes, error))) {
        return false;
    }
    const int32_t width = block.width;
    uint32_t hole_count = 0;
    for (int32_t z = 0; z < block.depth - 1; z++, first += cells->pitch) {
        const uint8_t *above = holes + z * width, *below = above + width;
        uint8_t *row = cells->holes + first;
        for (int32_t x = 0; x < width - 1; x++) {
            row[x] = (above[x] | above[x + 1] | below[x] | below[x + 1]) != 0;
            hole_count += row[x];
        }
        for (int32_t x = 0; cells->layers && x < width - 1; x++) {
            const loam_layer_mix *mix = mixes + z * width + x;
            cells->layers[first + (size_t)x] =
                middle_layer((loam_layer_mix[]){mix[0], mix[1], mix[width], mix[width + 1]});
        }
    }
    cells->hole_count += hole_count;
    return true;
}

static loam_box box_of_grid(const loam_collider_grid *grid)
{
    float low = INFINITY, high = -INFINITY;
    for (int32_t i = 0; i < grid->samples.x * grid->samples.z; i++) {
        low = MIN(low, grid->heights[i]);
        high = MAX(high, grid->heights[i]);
    }
    return (loam_box){{0, low, 0}, {(grid->samples.x - 1) * grid->cell.x, high, (grid->samples.z - 1) * grid->cell.z}};
}

static bool make_grid(const collider_source *source, const chunk_place *place, owned_collider **made, loam_error *error)
{
    const loam_window window = place->window;
    const size_t sample_count = (size_t)window.width * (size_t)window.depth;
    const size_t cell_count = (size_t)(window.width - 1) * (size_t)(window.depth - 1);
    const size_t size = sample_count * sizeof(float) + cell_count * (1 + (size_t)source->has_layers);
    owned_collider *ground = *made = create(source, place, LOAM_COLLIDER_GRID, size, error);
    if (!ground) {
        return false;
    }
    float *heights = (float *)(ground + 1);
    cell_arrays cells = {.holes = (uint8_t *)(heights + sample_count), .pitch = (size_t)window.width - 1};
    cells.layers = source->has_layers ? cells.holes + cell_count : NULL;
    bool done = loam_read_heights(source->world, source->terrain, window, heights, error);
    for (int32_t z = 0; z < window.depth - 1; z += LOAM_CHUNK_CELLS) {
        for (int32_t x = 0; done && x < window.width - 1; x += LOAM_CHUNK_CELLS) {
            const loam_window block = {window.x + x, window.z + z, MIN(window.width - x, LOAM_CHUNK_CELLS + 1),
                                       MIN(window.depth - z, LOAM_CHUNK_CELLS + 1)};
            done = describe_cells(source, block, (size_t)z * cells.pitch + (size_t)x, &cells, error);
        }
    }
    if (!done || cells.hole_count == cell_count) {
        loam_collider_destroy(&ground->collider);
        *made = NULL;
        return done;
    }
    ground->collider.grid = (loam_collider_grid){
        {window.width, window.depth}, source->info.cell, heights, cells.hole_count ? cells.holes : NULL, cells.layers};
    ground->collider.box = box_of_grid(&ground->collider.grid);
    ground->hash = lm_hash(heights, size, 0);
    return true;
}

static void fill_triangles(const loam_mesh *mesh, size_t size, owned_collider *made)
{
    float *positions = (float *)(made + 1);
    uint32_t *indices = (uint32_t *)(positions + 3 * (size_t)mesh->vertex_count);
    uint8_t *layers = mesh->layers ? (uint8_t *)(indices + 3 * (size_t)mesh->triangle_count) : NULL;
    memcpy(positions, mesh->positions, 3 * sizeof(float) * mesh->vertex_count);
    memcpy(indices, mesh->indices, 3 * sizeof(uint32_t) * mesh->triangle_count);
    for (const float *at = positions; at < (float *)indices; at += 3) {
        made->collider.box = box_joined(made->collider.box, (loam_vec3){at[0], at[1], at[2]});
    }
    for (size_t i = 0; layers && i < mesh->triangle_count; i++) {
        const uint32_t *corners = indices + 3 * i;
        layers[i] = middle_layer(
            (loam_layer_mix[4]){mesh->layers[corners[0]], mesh->layers[corners[1]], mesh->layers[corners[2]]});
    }
    made->collider.triangles =
        (loam_collider_triangles){mesh->vertex_count, mesh->triangle_count, positions, indices, layers};
    made->hash = lm_hash(positions, size, 0);
}

static bool make_triangles(const collider_source *source, const chunk_place *place, owned_collider **made,
                           loam_error *error)
{
    loam_voxel_mesh_desc desc = loam_voxel_mesh_defaults();
    desc.layers = source->has_layers;
    loam_mesh *mesh = loam_voxel_mesh_create(source->world, source->terrain, place->key, &desc, error);
    *made = NULL;
    bool done = mesh != NULL;
    if (mesh && mesh->triangle_count > 0) {
        const size_t size =
            3 * sizeof(float) * mesh->vertex_count + (3 * sizeof(uint32_t) + desc.layers) * mesh->triangle_count;
        *made = create(source, place, LOAM_COLLIDER_TRIANGLES, size, error);
        done = *made != NULL;
        if (done) {
            fill_triangles(mesh, size, *made);
        }
    }
    loam_mesh_destroy(mesh);
    return done;
}

bool lm_collider_of_ground(const collider_source *source, const chunk_place *place, owned_collider **made,
                           loam_error *error)
{
    return (source->info.kind == LOAM_KIND_VOXEL ? make_triangles : make_grid)(source, place, made, error);
}

loam_collider *loam_collider_create_whole(const loam_world *world, loam_terrain terrain, loam_error *error)
{
    collider_source source = {.world = world, .terrain = terrain, .has_layers = true};
    const bool is_read = lm_collider_source_refresh(&source, error);
    lm_collider_source_free(&source);
    if (!is_read) {
        return NULL;
    }
    const loam_terrain_info *info = &source.info;
    const int32_t seam = info->domain == LOAM_DOMAIN_TORUS;
    const chunk_place place = {.window = {0, 0, info->samples.x + seam, info->samples.z + seam},
                               .box.min = {info->corner.x, 0, info->corner.z}};
    owned_collider *made = NULL;
    if (info->kind != LOAM_KIND_HEIGHTFIELD || info->domain == LOAM_DOMAIN_ENDLESS ||
        (int64_t)place.window.width * place.window.depth > LARGEST_GRID) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT,
                     "one grid needs a heightfield of at most 16385 x 16385 samples; use loam_colliders_create");
    } else if (lm_collider_of_ground(&source, &place, &made, error) && !made) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "the terrain is all holes");
    }
    return made ? &made->collider : NULL;
}

/// The solid instances of a chunk.
typedef struct instance_list {
    loam_instance *items;
    size_t count, capacity;
    size_t ends[LOAM_MAX_SCATTER_RULES]; ///< Where those of each rule end.
} instance_list;

static bool list_rule(const collider_source *source, loam_rect area, int32_t rule, instance_list *list,
                      loam_error *error)
{
    const loam_allocator *allocator = &loam_world_get_desc(source->world)->allocator;
    // Listing again is slow, so start with room for a usual forest.
    for (int64_t count = 256;;) {
        loam_instance *items =
            lm_reserve(allocator, list->items, &list->capacity, list->count + (size_t)count, sizeof *items, error);
        if (!items) {
            return false;
        }
        list->items = items;
        const int64_t room = (int64_t)(list->capacity - list->count);
        count = loam_scatter_list(source->world, source->terrain, rule, area, items + list->count, room, error);
        if (count <= room) {
            list->count += (size_t)MAX(count, 0);
            return count >= 0;
        }
    }
}

// The axis starts at the foot, so that nothing can wedge under the round end.
static loam_capsule capsule_of(const loam_transform *frame, const loam_instance *instance, const double size[2])
{
    const double top = (size[1] - size[0]) * instance->scale;
    return (loam_capsule){loam_to_local(frame, vec3_add(instance->position, vec3_scale(instance->up, MIN(top, 0)))),
                          loam_to_local(frame, vec3_add(instance->position, vec3_scale(instance->up, top))),
                          size[0] * instance->scale};
}

static void fill_capsules(const collider_source *source, const instance_list *list, owned_collider *made)
{
    loam_collider *collider = &made->collider;
    loam_capsule *capsules = (loam_capsule *)(made + 1);
    uint64_t *ids = (uint64_t *)(capsules + list->count);
    for (size_t rule = 0, i = 0; rule < LOAM_MAX_SCATTER_RULES; rule++) {
        for (; i < list->ends[rule]; i++) {
            const loam_capsule capsule = capsule_of(&collider->transform, &list->items[i], source->capsules[rule]);
            const loam_box box =
                box_widened(box_joined((loam_box){capsule.from, capsule.from}, capsule.to), capsule.radius);
            collider->box = box_joined(box_joined(collider->box, box.min), box.max);
            capsules[i] = capsule;
            ids[i] = list->items[i].id;
        }
    }
    collider->capsules = (loam_collider_capsules){(uint32_t)list->count, capsules, ids};
    made->hash = lm_hash(capsules, list->count * (sizeof *capsules + sizeof *ids), 0);
}

bool lm_collider_of_scatter(const collider_source *source, const chunk_place *place, owned_collider **made,
                            loam_error *error)
{
    const loam_rect area = {{place->box.min.x, place->box.min.z}, {place->box.max.x, place->box.max.z}};
    instance_list list = {0};
    bool done = true;
    for (int32_t rule = 0; done && rule < LOAM_MAX_SCATTER_RULES; rule++) {
        done = source->capsules[rule][0] == 0 || list_rule(source, area, rule, &list, error);
        list.ends[rule] = list.count;
    }
    *made = NULL;
    if (done && list.count > 0) {
        const size_t size = list.count * (sizeof(loam_capsule) + sizeof(uint64_t));
        *made = create(source, place, LOAM_COLLIDER_CAPSULES, size, error);
        done = *made != NULL;
    }
    if (*made) {
        fill_capsules(source, &list, *made);
    }
    lm_release(&loam_world_get_desc(source->world)->allocator, list.items);
    return done;
}
