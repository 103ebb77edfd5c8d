// The table through which rays, sweeps and surface samples reach each kind of terrain, and the types that they share.
//
// Positions are terrain-local unless stated. A function that takes a query_context leaves any error in that context.
#pragma once

#include <loam/layers.h>
#include <loam/query.h>
#include <loam/voxel.h>

#include "query/context.h"

typedef struct height_chunk height_chunk;

/// A point within one cell of a heightfield. Other kinds leave it zero.
typedef struct cell_place {
    const height_chunk *ground;
    int64_t x, z;  ///< The cell's first sample.
    double u, v;   ///< From 0 to 1 across the cell.
    int32_t level; ///< Above 0 where full detail is not in memory. `x` and `z` then count cells of level_grid.
} cell_place;

/// A ray whose direction has unit length. Only hits from `near` to `far` count, and either may be infinite.
typedef struct local_ray {
    loam_vec3 origin, direction;
    double near, far;
} local_ray;

/// A component of a direction that is smaller than this counts as zero: a double could not show the movement.
#define NEGLIGIBLE 1e-18

/// Whether a ray over endless or repeating ground is followed for its whole range. A longer ray is given up after
/// LOAM_RAY_REACH cells.
static inline bool is_followed_to_its_end(const local_ray *ray, double cells_a_metre)
{
    return (ray->far - ray->near) * cells_a_metre <= LOAM_LONGEST_RAY;
}

typedef struct local_hit {
    double distance;  ///< With LOAM_GAVE_UP, how far the ray was followed.
    cell_place place; ///< On a heightfield.
    loam_vec3 normal; ///< Of the triangle. After cast_ray, only hit_normal is sure to give it.
} local_hit;

/// Transforms a world ray into a terrain's space. The caller sets `near` and `far`.
static inline local_ray ray_to_local(const placement *placed, loam_vec3 origin, loam_vec3 direction)
{
    const loam_transform *transform = &placed->transform;
    const loam_vec3 offset = vec3_subtract(origin, transform->position);
    if (placed->is_turned) {
        return (local_ray){direction_to_local(transform, offset), direction_to_local(transform, direction), 0, 0};
    }
    return (local_ray){offset, direction, 0, 0};
}

/// The ground that was found at a world x and z.
typedef struct found_ground {
    const terrain *land;
    const placement *placed;
    cell_place place; ///< On a heightfield, the cell. On voxels `place.ground` is NULL.
    loam_vec3 local;  ///< On voxels, the point.
    loam_vec3 face;   ///< On voxels, the local normal of the triangle.
    double height;    ///< In the world.
} found_ground;

enum {
    MOST_PACKET_RAYS = 256
};

typedef void triangle_visitor(void *context, const loam_vec3 corners[3]);

/// A search for the triangles that may touch a box.
typedef struct triangle_search {
    loam_box box;
    triangle_visitor *visit;
    /// Discards the triangles visited so far, before the box is searched again at a coarser level.
    void (*restart)(void *context);
    void *context;
    bool is_coarse; ///< Set by the search where a query that never waits did not have full detail in memory.
} triangle_search;

typedef struct kind_queries {
    // Rays and sweeps. The functions that take a query_context call query_renew as they go.
    loam_status (*cast_ray)(query_context *query, const terrain *land, const local_ray *ray, local_hit *hit);
    /// The unit normal of the triangle that was hit.
    loam_vec3 (*hit_normal)(const terrain *land, const local_hit *hit);
    /// The status of a sight line whose ray gave LOAM_COARSE_MISS. A kind that has no coarse ground to judge by uses
    /// LOAM_GAVE_UP.
    loam_status coarse_sight;
    bool (*visit_triangles)(query_context *query, const terrain *land, triangle_search *search);

    // Samples of the surface.
    loam_status (*smooth_normal)(query_context *query, const found_ground *found, loam_vec3 *normal);
    /// Adds the weights of the layers at the found point, and may set `layers->status` to LOAM_COARSE.
    bool (*add_layers)(query_context *query, const found_ground *found, loam_layers *layers);
    loam_density_sample (*density)(query_context *query, const terrain *land, loam_vec3 local);
    /// For a kind that can be a child: the density of what it has dug out of its parent. `is_shown` says whether the
    /// child has the surface of that cell.
    loam_density_sample (*dug_density)(query_context *query, const terrain *land, loam_vec3 local, bool *is_shown);
    /// The depth of rivers and lakes. NULL for a kind that has none.
    double (*water_depth)(const found_ground *found);

    // Fast paths, which give the same bits as cast_ray. Each may be NULL.
    loam_status (*find_ground)(query_context *query, loam_vec2 local, bool clamp, found_ground *found, double *height);
    /// The world heights at up to QUERIES_PER_READER world points, on a terrain that lies at `origin` and is not
    /// turned. It loads nothing, and gives NaN wherever it cannot answer quickly.
    void (*resident_heights)(const terrain *land, loam_vec3 origin, const loam_vec2 *points, size_t count,
                             double *heights);
    /// Casts a packet of up to MOST_PACKET_RAYS. It loads nothing: a ray that gets LOAM_FAILED must be cast again with
    /// cast_ray. Each hit comes with its normal, which saves a call of hit_normal for every ray.
    void (*cast_packet)(const terrain *land, const local_ray *rays, int32_t count, local_hit *hits,
                        loam_status *statuses);
    /// A cheap first test for sight lines: changes the status from LOAM_NO_GROUND to LOAM_EXACT for lines that are
    /// plainly blocked.
    void (*probe_lines)(const terrain *land, const local_ray *rays, int32_t count, loam_status *statuses);
} kind_queries;

static const loam_density_sample NO_DENSITY = {.status = LOAM_NO_GROUND, .density = NAN},
                                 FAILED_DENSITY = {.status = LOAM_FAILED, .density = NAN};

static inline const kind_queries *queries_of(const terrain *land)
{
    return land->kind->queries;
}

/// Adds one sample's layer weights, scaled by `share`, to the result of a query.
static inline void add_layer_mix(loam_layer_mix mix, double share, loam_layers *layers)
{
    for (int32_t i = 0; i < 4; i++) {
        layers->weights[mix.ids[i]] += (float)(share * mix.weights[i] / 255);
    }
}
