#include "voxel/mesh/voxel_mesher.h"

#include "base/error.h"
#include "base/memory.h"

#include <assert.h>

static size_t mask_words(int32_t side)
{
    return (size_t)side * (size_t)side * march_words(side);
}

// All the buffers of fixed size are one allocation, which starts at `scratch.rock`.
static bool allocate_scratch(voxel_mesher *mesher, int32_t cells, loam_error *error)
{
    assert(cells <= MOST_CHUNK_CELLS);
    const size_t side = (size_t)cells + 1, samples = (side + 2) * (side + 2) * (side + 2),
                 words = mask_words(cells + 1);
    const size_t size = 2 * words * sizeof(uint64_t) + samples * (2 * sizeof(float) + sizeof(loam_layer_mix)) +
                        side * side * side * sizeof(uint32_t[3]);
    mesher->scratch.rock = lm_allocate(mesher->allocator, 1, size, error);
    if (!mesher->scratch.rock) {
        return false;
    }
    mesher->skipped = mesher->scratch.rock + words;
    mesher->block.densities = (float *)(mesher->skipped + words);
    mesher->block.hollowed = mesher->block.densities + samples;
    mesher->block.paint = (loam_layer_mix *)(mesher->block.hollowed + samples);
    mesher->scratch.numbers = (uint32_t *)(mesher->block.paint + samples);
    mesher->scratch.layers = cells + 1;
    return true;
}

// The samples just beyond one face.
static sample_box apron_face(const voxel_lattice *lattice, loam_chunk_key key, int32_t face)
{
    assert(face >= 0 && face < CHUNK_FACES);
    sample_box box = chunk_box(lattice, key, 0);
    box.first[face / 2] += face % 2 ? box.count[0] : -1;
    box.count[face / 2] = 1;
    return box;
}

static uint64_t hash_samples(const sample_box *box, density_buffer from)
{
    uint64_t hash = 0;
    for (size_t y = 0; y < (size_t)box->count[1]; y++) {
        for (size_t z = 0; z < (size_t)box->count[2]; z++) {
            const float *row = from.first + y * from.layer_pitch + z * from.row_pitch;
            for (int32_t x = 0; x < box->count[0]; x++) {
                hash = (hash + float_bits(row[x])) * 0x9e3779b97f4a7c15u;
            }
        }
    }
    return hash;
}

static void hash_apron(const voxel_block *block, uint64_t apron_hashes[CHUNK_FACES])
{
    for (int32_t face = 0; face < CHUNK_FACES; face++) {
        const sample_box box = apron_face(&block->land->grid.lattice, block->key, face);
        const int64_t *first = block->box.first;
        density_buffer from = dense_buffer(block->densities, &block->box);
        from.first += voxel_index(block->box.count[0], (int32_t)(box.first[0] - first[0]),
                                  (int32_t)(box.first[1] - first[1]), (int32_t)(box.first[2] - first[2]));
        apron_hashes[face] = hash_samples(&box, from);
    }
}

bool lm_hash_apron_face(const terrain *land, loam_chunk_key key, int32_t face, uint64_t *hash, loam_error *error)
{
    float samples[MOST_CHUNK_SIDE * MOST_CHUNK_SIDE];
    const sample_box box = apron_face(&land->grid.lattice, key, face);
    const bool done = lm_voxels_read(land, NULL, &box, dense_buffer(samples, &box), NULL, error) >= 0;
    *hash = done ? hash_samples(&box, dense_buffer(samples, &box)) : 0;
    return done;
}

static bool skip_hidden_cells(voxel_mesher *mesher, loam_error *error)
{
    const voxel_block *block = &mesher->block;
    reader scope = reader_begin(block->land->world);
    const voxel_chunk *rock = as_voxels(terrain_chunk(&scope, block->land, block->key, error));
    for (int32_t y = 0; rock && y < CAVE_CHUNK_CELLS; y++) {
        for (int32_t z = 0; z < CAVE_CHUNK_CELLS; z++) {
            uint64_t *row = mesher->skipped + (size_t)(y * rock->side + z) * march_words(rock->side);
            for (int32_t x = 0; x < CAVE_CHUNK_CELLS; x++) {
                *row |= (uint64_t)lm_cell_is_hidden(rock, x, y, z) << x;
            }
        }
    }
    reader_end(&scope);
    return rock != NULL;
}

// Skipped cells leave vertices that nothing uses.
static void drop_unused_vertices(voxel_mesher *mesher)
{
    voxel_vertex *vertices = mesher->vertices;
    for (size_t i = 0; i < mesher->vertex_count; i++) {
        vertices[i].number = 0;
    }
    for (size_t i = 0; i < mesher->index_count; i++) {
        vertices[mesher->indices[i]].number = 1;
    }
    uint32_t kept = 0;
    for (size_t i = 0; i < mesher->vertex_count; i++) {
        vertices[i].number = vertices[i].number ? kept++ : UINT32_MAX;
    }
    for (size_t i = 0; i < mesher->index_count; i++) {
        mesher->indices[i] = vertices[mesher->indices[i]].number;
    }
    for (size_t i = 0; i < mesher->vertex_count; i++) {
        if (vertices[i].number != UINT32_MAX) {
            vertices[vertices[i].number] = vertices[i];
        }
    }
    mesher->vertex_count = kept;
}

static bool march(voxel_mesher *mesher, uint32_t finer, loam_error *error)
{
    const voxel_block *block = &mesher->block;
    const march_grid field = lm_march_grid_of(&block->land->grid.lattice, &block->box, block->densities);
    const bool skips = finer || block->has_roof;
    mesher->scratch.skipped = skips ? memset(mesher->skipped, 0, mask_words(field.count[0]) * sizeof(uint64_t)) : NULL;
    if ((finer && !lm_transitions_begin(mesher, finer, error)) ||
        (block->has_roof && !skip_hidden_cells(mesher, error))) {
        return false;
    }
    const march_counts counts = BEST_KERNEL(lm_march_count)(&field, &mesher->scratch);
    if (!lm_mesher_reserve(mesher, (size_t)counts.vertices + 1, (size_t)counts.triangles + 1, error)) {
        return false;
    }
    const march_output out = {mesher->vertices->position, mesher->vertices->normal,
                              sizeof(voxel_vertex) / sizeof(float), mesher->indices};
    if (counts.vertices > 0) {
        BEST_KERNEL(lm_march_fill)(&field, &mesher->scratch, out);
    }
    mesher->vertex_count = (size_t)counts.vertices;
    mesher->index_count = 3 * (size_t)counts.triangles;
    if (finer && !lm_transitions_fill(mesher, finer, error)) {
        return false;
    }
    if (skips) {
        drop_unused_vertices(mesher);
    }
    return true;
}

static loam_mesh *pack(const voxel_mesher *mesher, const mesh_request *request, loam_error *error)
{
    const voxel_lattice *lattice = &request->land->grid.lattice;
    loam_mesh *mesh =
        lm_marched_mesh_create(request->allocator, mesher->vertex_count, mesher->index_count / 3, request->desc, error);
    if (!mesh) {
        return NULL;
    }
    const double stride = ldexp(1, request->key.level);
    mesh->origin = chunk_bounds(lattice, request->key).min;
    for (size_t i = 0; i < mesher->vertex_count; i++) {
        const voxel_vertex *vertex = &mesher->vertices[i];
        for (size_t axis = 0; axis < 3; axis++) {
            mesh->positions[3 * i + axis] = (float)(vertex->position[axis] * stride * lattice->cell[axis]);
            mesh->normals[3 * i + axis] = vertex->normal[axis];
        }
        if (mesh->layers) {
            mesh->layers[i] = vertex->layers;
            mesh->depths[i] = vertex->depth;
        }
    }
    if (mesher->index_count > 0) {
        memcpy(mesh->indices, mesher->indices, mesher->index_count * sizeof(uint32_t));
    }
    return lm_marched_mesh_finish(mesh, request->desc, error);
}

static bool may_have_surface(const terrain *land, loam_chunk_key key, bool *may, loam_error *error)
{
    reader scope = reader_begin(land->world);
    region_slots *slots = NULL;
    const bool done = lm_slots_find(&scope, land, key, &slots, error);
    const height_range range = lm_slot_range(land, slots, key);
    reader_end(&scope);
    *may = range.low <= range.high;
    return done;
}

bool lm_mesh_chunk(voxel_mesher *mesher, const mesh_request *request, meshed_chunk *result, loam_error *error)
{
    const voxel_lattice *lattice = &request->land->grid.lattice;
    *result = (meshed_chunk){0};
    mesher->vertex_count = mesher->index_count = 0;
    bool may = false;
    if (!may_have_surface(request->land, request->key, &may, error)) {
        return false;
    }
    if (!may) {
        return true;
    }
    assert(!mesher->scratch.rock || mesher->scratch.layers == lattice->chunk_cells + 1);
    result->was_marched = true;
    voxel_block *block = &mesher->block;
    block->land = request->land;
    block->key = request->key;
    block->box = chunk_box(lattice, request->key, 1);
    if (!(mesher->scratch.rock || allocate_scratch(mesher, lattice->chunk_cells, error)) ||
        !lm_block_read(block, error) || !march(mesher, request->finer, error) ||
        !lm_block_shade(block, request->desc, mesher->vertices, mesher->vertex_count, error)) {
        return false;
    }
    if (mesher->index_count == 0) {
        return true;
    }
    for (size_t i = 0; block->has_roof && i < mesher->vertex_count; i++) {
        result->has_ground = result->has_ground || mesher->vertices[i].depth < MAX(BURIED_DEPTH, lattice->cell[1]);
    }
    hash_apron(block, result->apron_hashes);
    result->mesh = pack(mesher, request, error);
    return result->mesh != NULL;
}

static bool check_key(const terrain *land, loam_chunk_key key, loam_error *error)
{
    return lm_terrain_is(land, LOAM_KIND_VOXEL, error) && lm_terrain_has_level(land, key.level, error) &&
           (key.level == 0 || !land->parent_id ||
            FAIL(error, LOAM_ERROR_ARGUMENT, "caves have meshes of level 0 only"));
}

loam_mesh *loam_voxel_mesh_create(const loam_world *world, loam_terrain handle, loam_chunk_key key,
                                  const loam_voxel_mesh_desc *given, loam_error *error)
{
    terrain *land = lm_terrain_acquire(world, handle, error);
    loam_voxel_mesh_desc desc;
    meshed_chunk result = {0};
    if (land && check_key(land, key, error) && lm_voxel_mesh_accept(given, &desc, error)) {
        voxel_mesher mesher = {.allocator = &world->desc.allocator};
        const mesh_request request = {.land = land, .key = key, .desc = &desc, .allocator = mesher.allocator};
        if (lm_mesh_chunk(&mesher, &request, &result, error) && !result.mesh) {
            result.mesh = pack(&mesher, &request, error);
        }
        lm_mesher_free(&mesher);
    }
    lm_terrain_release(land);
    return result.mesh;
}
