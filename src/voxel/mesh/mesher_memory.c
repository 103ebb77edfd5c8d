// Growing and freeing a voxel_mesher's buffers.
#include "base/memory.h"
#include "voxel/mesh/voxel_mesher.h"

void lm_mesher_free(voxel_mesher *mesher)
{
    lm_release(mesher->allocator, mesher->scratch.rock);
    lm_release(mesher->allocator, mesher->fine);
    lm_release(mesher->allocator, mesher->vertices);
    lm_release(mesher->allocator, mesher->indices);
}

bool lm_mesher_reserve(voxel_mesher *mesher, size_t vertices, size_t triangles, loam_error *error)
{
    voxel_vertex *more_vertices = lm_reserve(mesher->allocator, mesher->vertices, &mesher->vertex_capacity,
                                             mesher->vertex_count + vertices, sizeof *more_vertices, error);
    mesher->vertices = more_vertices ? more_vertices : mesher->vertices;
    uint32_t *more_indices = more_vertices
                                 ? lm_reserve(mesher->allocator, mesher->indices, &mesher->index_capacity,
                                              mesher->index_count + 3 * triangles, sizeof *more_indices, error)
                                 : NULL;
    mesher->indices = more_indices ? more_indices : mesher->indices;
    return more_indices != NULL;
}
