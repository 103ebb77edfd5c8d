#include "support/soup.h"

#include "base/hash.h"
#include "base/maths/maths.h"
#include "support/check.h"

void soup_add_mesh(soup *all, const loam_mesh *mesh)
{
    if (all->count + mesh->triangle_count > all->capacity) {
        all->capacity = 2 * (all->count + mesh->triangle_count);
        void *more = realloc(all->triangles, all->capacity * sizeof *all->triangles);
        require(more);
        all->triangles = more;
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        const size_t vertex = mesh->indices ? mesh->indices[i] : i;
        require(vertex < mesh->vertex_count);
        const float *at = mesh->positions + 3 * vertex, *normal = mesh->normals + 3 * vertex;
        require(fabs(vec3_length((loam_vec3){normal[0], normal[1], normal[2]}) - 1) < 1e-4);
        all->triangles[all->count + i / 3][i % 3] = vec3_add(mesh->origin, (loam_vec3){at[0], at[1], at[2]});
    }
    all->count += mesh->triangle_count;
}

void soup_add_view(soup *all, const loam_voxel_stream *stream)
{
    const loam_voxel_pieces view = loam_voxel_stream_get_pieces(stream);
    for (int32_t i = 0; i < view.count; i++) {
        require(view.pieces[i].mesh->triangle_count > 0 && (i == 0 || view.pieces[i - 1].id < view.pieces[i].id));
        soup_add_mesh(all, view.pieces[i].mesh);
    }
}

soup soup_round(const loam_world *world, loam_terrain land, loam_vec3 eye, double radius)
{
    loam_error error;
    loam_voxel_stream_desc desc = loam_voxel_stream_defaults();
    desc.distances[0] = desc.load_radius = radius;
    loam_voxel_stream *stream = loam_voxel_stream_create(world, land, &desc, &error);
    assert_done(stream && loam_voxel_stream_finish(stream, &eye, 1, &error), &error);
    soup all = {0};
    soup_add_view(&all, stream);
    loam_voxel_stream_destroy(stream);
    return all;
}

void soup_free(soup *all)
{
    free(all->triangles);
    *all = (soup){0};
}

static uint64_t hash_of_place(loam_vec3 at)
{
    return hash_mix(hash_mix(hash_mix(1, (uint64_t)llround(at.x * 0x1p20)), (uint64_t)llround(at.y * 0x1p20)),
                    (uint64_t)llround(at.z * 0x1p20));
}

static int compare_words(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

size_t soup_flaws(const soup *all)
{
    // An edge and its reverse differ in the lowest bit alone, and so sort side by side.
    uint64_t *edges = malloc((3 * all->count + 1) * sizeof *edges);
    require(edges);
    size_t flaws = 0;
    for (size_t i = 0; i < all->count; i++) {
        const loam_vec3 *at = all->triangles[i];
        flaws += !(vec3_length(vec3_cross(vec3_subtract(at[1], at[0]), vec3_subtract(at[2], at[0]))) > 1e-9);
        const uint64_t ends[] = {hash_of_place(at[0]), hash_of_place(at[1]), hash_of_place(at[2]),
                                 hash_of_place(at[0])};
        for (size_t j = 0; j < 3; j++) {
            edges[3 * i + j] =
                hash_mix(MIN(ends[j], ends[j + 1]), MAX(ends[j], ends[j + 1])) << 1 | (ends[j] < ends[j + 1]);
        }
    }
    qsort(edges, 3 * all->count, sizeof *edges, compare_words);
    for (size_t i = 0, end = 0; i < 3 * all->count; i = end) {
        while (end < 3 * all->count && edges[end] >> 1 == edges[i] >> 1) {
            end++;
        }
        flaws += end - i != 2 || edges[i] == edges[i + 1];
    }
    free(edges);
    return flaws;
}

double soup_volume(const soup *all)
{
    double volume = 0;
    for (size_t i = 0; i < all->count; i++) {
        volume += vec3_dot(all->triangles[i][0], vec3_cross(all->triangles[i][1], all->triangles[i][2])) / 6;
    }
    return volume;
}

uint64_t soup_hash(const soup *all)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < all->count; i++) {
        const loam_vec3 *at = all->triangles[i];
        sum += hash_mix(hash_mix(hash_of_place(at[0]), hash_of_place(at[1])), hash_of_place(at[2]));
    }
    return sum;
}

double soup_cast(const soup *all, loam_vec3 origin, loam_vec3 direction)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < all->count; i++) {
        const loam_vec3 *at = all->triangles[i];
        const loam_vec3 normal = vec3_cross(vec3_subtract(at[1], at[0]), vec3_subtract(at[2], at[0]));
        const double distance = vec3_dot(normal, vec3_subtract(at[0], origin)) / vec3_dot(normal, direction);
        const loam_vec3 point = vec3_add(origin, vec3_scale(direction, distance));
        bool is_inside = distance >= 0 && distance < nearest;
        for (int32_t j = 0; is_inside && j < 3; j++) {
            is_inside =
                vec3_dot(normal, vec3_cross(vec3_subtract(at[(j + 1) % 3], at[j]), vec3_subtract(point, at[j]))) >= 0;
        }
        nearest = is_inside ? distance : nearest;
    }
    return nearest;
}
