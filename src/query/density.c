// The public queries for the density at a point, which is negative inside the ground, like a signed distance field
// (SDF).
#include "base/error.h"
#include "query/kind_queries.h"

// The union of the terrains is the minimum of their densities.
static loam_density_sample least_density(query_context *query, loam_vec3 point)
{
    if (!vec3_is_finite(point)) {
        lm_error_set(&query->error, LOAM_ERROR_ARGUMENT, "the point of a query must be finite");
        return FAILED_DENSITY;
    }
    loam_density_sample least = NO_DENSITY;
    for (int32_t i = 0; i < query->count; i++) {
        const terrain *land = query->terrains[i];
        const placement *placed = land->placement;
        const loam_vec3 local = loam_to_local(&placed->transform, point);
        // Caves are asked through their parent, which combines their density with its own.
        land = land->parent_id ? lm_world_find(land->world, (loam_terrain){land->parent_id}, NULL) : land;
        const loam_density_sample here = land ? queries_of(land)->density(query, land, local) : NO_DENSITY;
        if (here.status == LOAM_FAILED) {
            return here;
        }
        // If any terrain gave an estimate, which density is the least is uncertain, so LOAM_COARSE stays.
        least.status = here.status == LOAM_NO_GROUND || least.status == LOAM_COARSE ? least.status : here.status;
        least.density = fmin(least.density, here.density);
    }
    return least;
}

loam_density_sample loam_density_sample_at(const loam_world *world, loam_terrain handle, loam_vec3 point)
{
    query_context query;
    if (!query_begin(&query, world, handle)) {
        return FAILED_DENSITY;
    }
    const loam_density_sample sample = least_density(&query, point);
    if (sample.status == LOAM_FAILED) {
        query_failed(&query);
    }
    query_end(&query);
    return sample;
}

double loam_density_at(const loam_world *world, loam_terrain handle, loam_vec3 point)
{
    return loam_density_sample_at(world, handle, point).density;
}
