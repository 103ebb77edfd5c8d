// A heightfield's kind_queries: heights, normals, layers, water depths and densities at a point. The table's rays are
// in heightfield/raycast/, and its triangles for sweeps in triangles.c.
#include "heightfield/heightfield_kind.h"
#include "heightfield/query/cell_batch.h"
#include "heightfield/raycast/heightfield_raycast.h"
#include "heightfield/samples.h"
#include "query/ground.h"

static loam_vec3 hit_normal(const terrain *land, const local_hit *hit)
{
    return face_normal(&land->grid, &hit->place);
}

static void cast_packet(const terrain *land, const local_ray *rays, int32_t count, local_hit *hits,
                        loam_status *statuses)
{
    lm_heightfield_cast_packet(land, rays, count, hits, statuses);
    for (int32_t i = 0; i < count; i++) {
        if (statuses[i] == LOAM_EXACT) {
            hits[i].normal = face_normal(&land->grid, &hits[i].place);
        }
    }
}

static loam_status find_ground(query_context *query, loam_vec2 local, bool clamp, found_ground *found, double *height)
{
    if (!locate_cell(&found->land->grid, local.x, local.z, clamp, &found->place)) {
        return LOAM_NO_GROUND;
    }
    const loam_status status = lm_surface_resolve(&query->scope, found->land, &found->place, &query->error);
    if (loam_has_ground(status)) {
        *height = height_in_cell(cell_heights(&found->place), found->place.u, found->place.v);
    }
    return status;
}

// All the cells are found and prefetched before any is read, so that their cache misses overlap. A point whose chunk is
// not in memory, or has holes, gets NaN and is left to the general path.
static void find_resident_heights(const terrain *land, loam_vec3 position, const loam_vec2 *points, size_t count,
                                  double *heights)
{
    _Static_assert(QUERIES_PER_READER <= (int)MOST_CELLS, "a reader's points are found together");
    found_cells found;
    BEST_KERNEL(lm_find_cells)(land, position, points, count, &found);
    for (size_t i = 0; i < count; i++) {
        heights[i] = found.grounds[i] ? position.y + found.heights[i] : NAN;
    }
}

static loam_status smooth_normal(query_context *query, const found_ground *found, loam_vec3 *normal)
{
    return lm_surface_normal(&query->scope, found->land, &found->place, normal, &query->error);
}

static bool add_layers(query_context *query, const found_ground *found, loam_layers *layers)
{
    // The layer rules also need the samples around the cell, so a query that never waits goes up to a level that has
    // them in memory.
    cell_place place = found->place;
    while (query->scope.never_waits &&
           !lm_samples_are_ready(found->land, place.level, (loam_window){place.x - 1, place.z - 1, 4, 4})) {
        if (place.level + 1 == found->land->levels) {
            return fail_pending(&query->error);
        }
        place = lm_place_above(found->land, place);
        layers->status = LOAM_COARSE;
    }
    loam_layer_mix corners[4] = {0};
    if (!lm_layers_read(found->land, place.level, (loam_window){place.x, place.z, 2, 2}, corners, &query->error)) {
        return false;
    }
    for (int32_t i = 0; i < 4; i++) {
        add_layer_mix(corners[i], (i & 1 ? place.u : 1 - place.u) * (i & 2 ? place.v : 1 - place.v), layers);
    }
    return true;
}

// A dry corner has no water level, so the level is interpolated between the wet corners alone.
static double water_depth(const found_ground *found)
{
    const cell_place *place = &found->place;
    const float *levels = place->ground->planes[LOAM_CHANNEL_WATER];
    double sum = 0, total = 0;
    for (int32_t corner = 0; levels && corner < 4; corner++) {
        const float level = levels[index_in_chunk(place->x, place->z) + corner / 2 * CHUNK_SIDE + corner % 2];
        const double weight = (corner & 1 ? place->u : 1 - place->u) * (corner & 2 ? place->v : 1 - place->v);
        if (level != LOAM_DRY) {
            sum += weight * level;
            total += weight;
        }
    }
    return total > 0 ? fmax(0, sum / total - height_in_cell(cell_heights(place), place->u, place->v)) : 0;
}

// The height above the surface or, where caves have the surface of the cell, their density.
static loam_density_sample density(query_context *query, const terrain *land, loam_vec3 local)
{
    cell_place place;
    if (!locate_cell(&land->grid, local.x, local.z, false, &place)) {
        return NO_DENSITY;
    }
    place.ground = as_heights(query_chunk(&query->scope, land, chunk_of_cell(&place), &query->error));
    if (!place.ground && !(query->scope.never_waits && lm_surface_resolve_coarsely(land, &place, &query->error))) {
        return FAILED_DENSITY;
    }
    const uint8_t holes = place.level > 0 ? 0 : cell_holes(place.ground, index_in_chunk(place.x, place.z));
    const double above = local.y - height_in_cell(cell_heights(&place), place.u, place.v);
    const terrain *caves = lm_child_of(NULL, land);
    bool is_shown = false;
    const loam_density_sample dug = caves ? queries_of(caves)->dug_density(query, caves, local, &is_shown) : NO_DENSITY;
    if (dug.status == LOAM_FAILED || holes & LOAM_HOLE_CUT) {
        return dug.status == LOAM_FAILED ? dug : NO_DENSITY;
    }
    // Round a mouth, the caves' surface dips just under the heightfield's to hide the join. That collar is not the real
    // ground, so near the surface of a cell with no hole the heightfield's own value is used.
    const bool is_collar = holes == 0 && caves && above > -2 * caves->grid.lattice.cell[1];
    return (loam_density_sample){.status = place.level > 0 || dug.status == LOAM_COARSE ? LOAM_COARSE : LOAM_EXACT,
                                 .density = is_shown && !is_collar ? dug.density : above};
}

const kind_queries lm_heightfield_queries = {
    .cast_ray = lm_heightfield_cast_ray,
    .hit_normal = hit_normal,
    .coarse_sight = LOAM_COARSE_MISS,
    .visit_triangles = lm_visit_height_triangles,
    .smooth_normal = smooth_normal,
    .add_layers = add_layers,
    .density = density,
    .water_depth = water_depth,
    .find_ground = find_ground,
    .resident_heights = find_resident_heights,
    .cast_packet = cast_packet,
    .probe_lines = lm_probe_lines,
};

loam_ground loam_ground_at_sample(const loam_world *world, loam_terrain handle, int64_t x, int64_t z)
{
    reader scope;
    loam_error error;
    const terrain *land = lm_reader_begin_on(&scope, world, handle, &error);
    loam_ground ground = no_ground(LOAM_FAILED);
    if (land) {
        const grid *shape = &land->grid;
        const placement *placed = land->placement;
        loam_vec3 local = {shape->corner.x + (double)x * shape->cell.x, 0, shape->corner.z + (double)z * shape->cell.z};
        loam_vec3 normal;
        const loam_status status = lm_surface_sample(land, x, z, &local.y, &normal, &error);
        ground = status == LOAM_EXACT ? describe_ground(land, placed, loam_to_world(&placed->transform, local), normal)
                                      : no_ground(status);
        reader_end(&scope);
    }
    if (ground.status == LOAM_FAILED) {
        lm_world_report(world, &error);
    }
    return ground;
}
