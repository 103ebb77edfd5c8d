// Isosurface meshes: loam_march_cubes, which meshes the caller's grid of densities, and the allocation, flat shading,
// texture coordinates and bounds that it shares with voxel terrain's meshes.
#include "base/error.h"
#include "base/fields/fields.h"
#include "mesh/marching_cubes.h"
#include "mesh/owned_mesh.h"

#include <assert.h>

#define DESC loam_voxel_mesh_desc

/// The most samples along a side of a grid. On a larger one, floats could not place the vertices exactly.
enum {
    WIDEST_GRID = 8192
};

static const loam_field fields[] = {{BOOL_FIELD(DESC, flat)}, {BOOL_FIELD(DESC, uvs)}, {BOOL_FIELD(DESC, layers)}};
static const loam_fields table = OPTIONS_TABLE(DESC, fields);

void loam_voxel_mesh_desc_init(loam_voxel_mesh_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

bool lm_voxel_mesh_accept(const loam_voxel_mesh_desc *given, loam_voxel_mesh_desc *desc, loam_error *error)
{
    return lm_options_accept(&table, given, desc, "loam_voxel_mesh_defaults", error);
}

// Takes the next `count` words of the mesh's allocation for one array, or returns NULL where that is not wanted.
static void *take_words(uint32_t **next, uint64_t count, bool is_wanted)
{
    uint32_t *taken = is_wanted ? *next : NULL;
    *next += is_wanted ? count : 0;
    return taken;
}

static loam_mesh *create(const loam_allocator *allocator, march_counts counts, const DESC *desc, bool is_indexed,
                         loam_error *error)
{
    const uint64_t words = sizeof(owned_mesh) / 4 + counts.vertices * (6u + 2u * desc->uvs + 3u * desc->layers) +
                           (is_indexed ? 3 * counts.triangles : 0);
    if (words > MIN(UINT32_MAX, SIZE_MAX / 4)) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "the surface is too large for one mesh; march the grid in parts");
        return NULL;
    }
    owned_mesh *owned = lm_allocate(allocator, (size_t)words, 4, error);
    if (!owned) {
        return NULL;
    }
    *owned = (owned_mesh){{.vertex_count = (uint32_t)counts.vertices, .triangle_count = (uint32_t)counts.triangles},
                          *allocator};
    loam_mesh *mesh = &owned->mesh;
    uint32_t *next = (uint32_t *)(owned + 1);
    mesh->positions = take_words(&next, 3 * counts.vertices, true);
    mesh->normals = take_words(&next, 3 * counts.vertices, true);
    mesh->uvs = take_words(&next, 2 * counts.vertices, desc->uvs);
    mesh->layers = take_words(&next, 2 * counts.vertices, desc->layers);
    mesh->depths = take_words(&next, counts.vertices, desc->layers);
    mesh->indices = take_words(&next, 3 * counts.triangles, is_indexed);
    assert(next == (uint32_t *)owned + words);
    return mesh;
}

loam_mesh *lm_marched_mesh_create(const loam_allocator *allocator, uint64_t vertices, uint64_t triangles,
                                  const loam_voxel_mesh_desc *desc, loam_error *error)
{
    return create(allocator, (march_counts){vertices, triangles}, desc, true, error);
}

static loam_vec3 vec3_at(const float *values, size_t index)
{
    return (loam_vec3){values[3 * index], values[3 * index + 1], values[3 * index + 2]};
}

// Flat shading: gives each triangle three vertices of its own, with the face's normal.
static void flatten(const loam_mesh *smooth, loam_mesh *flat)
{
    assert(smooth->indices && flat->vertex_count == 3 * smooth->triangle_count);
    flat->origin = smooth->origin;
    for (size_t i = 0; i < flat->vertex_count; i++) {
        const uint32_t *corners = smooth->indices + i / 3 * 3;
        const loam_vec3 first = vec3_at(smooth->positions, corners[0]);
        const loam_vec3 face_normal =
            vec3_normalise(vec3_cross(vec3_subtract(vec3_at(smooth->positions, corners[1]), first),
                                      vec3_subtract(vec3_at(smooth->positions, corners[2]), first)));
        const size_t from = smooth->indices[i];
        const loam_vec3 normal = vec3_is_finite(face_normal) ? face_normal : vec3_at(smooth->normals, from);
        memcpy(flat->positions + 3 * i, smooth->positions + 3 * from, 3 * sizeof(float));
        memcpy(flat->normals + 3 * i, (const float[]){(float)normal.x, (float)normal.y, (float)normal.z},
               3 * sizeof(float));
        if (flat->layers) {
            flat->layers[i] = smooth->layers[from];
            flat->depths[i] = smooth->depths[from];
        }
    }
}

// Box mapping: projects each vertex along the axis that is nearest to its normal.
static void project_uvs(loam_mesh *mesh)
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const loam_vec3 at = vec3_add(mesh->origin, vec3_at(mesh->positions, i));
        const float *normal = mesh->normals + 3 * i;
        const bool is_level = fabsf(normal[1]) >= MAX(fabsf(normal[0]), fabsf(normal[2]));
        mesh->uvs[2 * i] = (float)(is_level || fabsf(normal[2]) >= fabsf(normal[0]) ? at.x : at.z);
        mesh->uvs[2 * i + 1] = (float)(is_level ? at.z : -at.y);
    }
}

static void set_bounds(loam_mesh *mesh)
{
    // The fourth lane reads into the next vertex, or into the normals that follow the positions, and is ignored.
    quad low = mesh->vertex_count ? quad_load(mesh->positions) : quad_all(0), high = low;
    for (size_t i = 1; i < mesh->vertex_count; i++) {
        low = quad_min(low, quad_load(mesh->positions + 3 * i));
        high = quad_max(high, quad_load(mesh->positions + 3 * i));
    }
    const loam_vec3 least = {low[0], low[1], low[2]};
    const loam_vec3 size = vec3_subtract((loam_vec3){high[0], high[1], high[2]}, least);
    mesh->centre = vec3_add(vec3_add(mesh->origin, least), vec3_scale(size, 0.5));
    mesh->size = (loam_vec3){size.x > 0 ? size.x : 1, size.y > 0 ? size.y : 1, size.z > 0 ? size.z : 1};
}

loam_mesh *lm_marched_mesh_finish(loam_mesh *mesh, const loam_voxel_mesh_desc *desc, loam_error *error)
{
    if (desc->flat) {
        const march_counts counts = {3 * (uint64_t)mesh->triangle_count, mesh->triangle_count};
        loam_mesh *flat = create(&((owned_mesh *)mesh)->allocator, counts, desc, false, error);
        if (flat) {
            flatten(mesh, flat);
        }
        loam_mesh_destroy(mesh);
        mesh = flat;
    }
    if (mesh && mesh->uvs) {
        project_uvs(mesh);
    }
    if (mesh) {
        set_bounds(mesh);
    }
    return mesh;
}

static bool check_grid(const loam_density_grid *grid, const DESC *desc, loam_error *error)
{
    if (MIN(MIN(grid->width, grid->height), grid->depth) < 2 ||
        MAX(MAX(grid->width, grid->height), grid->depth) > WIDEST_GRID) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a grid needs from 2 to %d samples each way, not %d x %d x %d",
                    WIDEST_GRID, grid->width, grid->height, grid->depth);
    }
    const loam_vec3 step = grid->step;
    if (!vec3_is_finite(step) || MIN(MIN(step.x, step.y), step.z) < 1e-9 || MAX(MAX(step.x, step.y), step.z) > 1e9) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a grid's step must be from 1e-9 to 1e9 along each axis");
    }
    if (!grid->densities || !(fabs(grid->surface) <= 1e37)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a grid needs its densities, and a finite surface");
    }
    return !desc->layers || FAIL(error, LOAM_ERROR_ARGUMENT, "only a terrain's meshes have layers");
}

loam_mesh *loam_march_cubes(const loam_allocator *allocator, loam_density_grid given,
                            const loam_voxel_mesh_desc *options, loam_error *error)
{
    DESC desc;
    if (!lm_voxel_mesh_accept(options, &desc, error) || !check_grid(&given, &desc, error)) {
        return NULL;
    }
    const loam_allocator memory = allocator ? *allocator : (loam_allocator){0};
    const loam_vec3 step = given.step;
    const march_grid grid = {.densities = given.densities,
                             .count = {given.width, given.height, given.depth},
                             .stride = {1, (ptrdiff_t)given.width * given.depth, given.width},
                             .surface = (float)given.surface,
                             .scale = {(float)step.x, (float)step.y, (float)step.z},
                             .per_step = {(float)(1 / step.x), (float)(1 / step.y), (float)(1 / step.z)}};
    const march_scratch scratch = {
        .rock = lm_allocate(&memory, (size_t)given.height * (size_t)given.depth, march_words(given.width) * 8, error),
        .numbers = lm_allocate(&memory, (size_t)grid.stride[1], sizeof(uint32_t[2][3]), error),
        .layers = 2};
    loam_mesh *mesh = scratch.rock && scratch.numbers
                          ? create(&memory, BEST_KERNEL(lm_march_count)(&grid, &scratch), &desc, true, error)
                          : NULL;
    if (mesh) {
        BEST_KERNEL(lm_march_fill)(&grid, &scratch, (march_output){mesh->positions, mesh->normals, 3, mesh->indices});
    }
    lm_release(&memory, scratch.rock);
    lm_release(&memory, scratch.numbers);
    return mesh ? lm_marched_mesh_finish(mesh, &desc, error) : NULL;
}
