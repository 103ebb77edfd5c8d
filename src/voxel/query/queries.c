// Voxel terrain's table of queries: rays, triangles for sweeps, normals, layers and densities.
#include "voxel/query/voxel_surface.h"
#include "voxel/voxel_kind.h"

static loam_vec3 hit_normal(const terrain *land, const local_hit *hit)
{
    (void)land;
    return hit->normal;
}

// Voxel terrain has no coarser answer to give, so a query that never waits skips the chunks that are not in memory.
static bool visit_triangles(query_context *query, const terrain *land, triangle_search *search)
{
    if (lm_visit_voxel_triangles(query, land, search->box, search->visit, search->context)) {
        return true;
    }
    search->is_coarse = true;
    return query->scope.never_waits && query->error.code == LOAM_ERROR_PENDING;
}

static loam_status smooth_normal(query_context *query, const found_ground *found, loam_vec3 *normal)
{
    if (query->scope.never_waits && !lm_point_is_ready(found->land, found->local)) {
        *normal = found->face;
        return LOAM_COARSE;
    }
    voxel_vertex vertex;
    if (!lm_shade_point(found->land, found->local, false, &vertex, &query->error)) {
        return LOAM_FAILED;
    }
    *normal = vec3_normalise((loam_vec3){vertex.normal[0], vertex.normal[1], vertex.normal[2]});
    return LOAM_EXACT;
}

static bool add_layers(query_context *query, const found_ground *found, loam_layers *layers)
{
    if (query->scope.never_waits && !lm_point_is_ready(found->land, found->local)) {
        return fail_pending(&query->error);
    }
    voxel_vertex vertex;
    if (!lm_shade_point(found->land, found->local, true, &vertex, &query->error)) {
        return false;
    }
    add_layer_mix(vertex.layers, 1, layers);
    return true;
}

const kind_queries lm_voxel_queries = {
    .cast_ray = lm_walk_voxels,
    .hit_normal = hit_normal,
    .coarse_sight = LOAM_GAVE_UP,
    .visit_triangles = visit_triangles,
    .smooth_normal = smooth_normal,
    .add_layers = add_layers,
    .density = lm_volume_density,
    .dug_density = lm_voxel_density,
};
