// The density at a point, which changes sign on the very triangles that are drawn.
#include "base/nearest.h"
#include "runtime/asking.h"
#include "runtime/voxel_surface.h"
#include "terrain/caves.h"

#include <float.h>

static double blend_corners(const float densities[8], loam_vec3 at)
{
    double sum = 0;
    for (int32_t i = 0; i < 8; i++) {
        sum += densities[i] * (i & 1 ? at.x : 1 - at.x) * (i & 2 ? at.z : 1 - at.z) * (i & 4 ? at.y : 1 - at.y);
    }
    return sum;
}

// Whether a place is on the rock's side of the triangles: as a corner is, unless they part the two.
static bool is_in_rock(const cell_triangles *cell, loam_vec3 at)
{
    // Nearer to the corner than any crossing, and off every plane that the lattice could line up with.
    const loam_vec3 way = vec3_subtract((loam_vec3){0x1.3p-14, 0x1.7p-14, 0x1.dp-14}, at);
    bool is_rock = cell->densities[0] < 0;
    for (int32_t i = 0; i < cell->count; i++) {
        const double share = lm_ray_to_triangle(at, way, cell->corners[i]);
        is_rock ^= share > 0 && share < 1;
    }
    return is_rock;
}

// A blend of the corners is 0 only near the triangles. What it is off by there is taken away, less so towards a corner.
static double density_in_cell(const cell_triangles *cell, loam_vec3 at)
{
    const double blend = blend_corners(cell->densities, at);
    const loam_vec3 from_corner = {MIN(at.x, 1 - at.x), MIN(at.y, 1 - at.y), MIN(at.z, 1 - at.z)};
    const double to_corner = vec3_length(from_corner);
    if (cell->count == 0 || to_corner == 0) {
        return blend;
    }
    nearest_pair nearest = {.square = INFINITY};
    for (int32_t i = 0; i < cell->count; i++) {
        const nearest_pair pair = lm_nearest_to_triangle((loam_segment){at, at}, cell->corners[i]);
        nearest = pair.square < nearest.square ? pair : nearest;
    }
    const double size = fabs(blend - blend_corners(cell->densities, nearest.on_triangle) * to_corner /
                                         (to_corner + sqrt(nearest.square)));
    return is_in_rock(cell, at) ? -MAX(size, FLT_MIN) : size;
}

static const loam_density_sample NO_DENSITY = {LOAM_NO_GROUND, NAN}, FAILED_DENSITY = {LOAM_FAILED, NAN};

// `is_shown` says whether caves have that cell's surface. Outside a volume is air, with no chunk to hold it.
static loam_density_sample density_of_voxels(asking *ask, const terrain *land, loam_vec3 local, bool *is_shown)
{
    const voxel_lattice *lattice = &land->grid.lattice;
    loam_chunk_key key;
    double place[3];
    if (!lm_locate_voxel(lattice, local, &key, place)) {
        return NO_DENSITY;
    }
    int32_t cell[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        cell[axis] = MIN((int32_t)place[axis], lattice->chunk_cells - 1);
    }
    const loam_vec3 at = {place[0] - cell[0], place[1] - cell[1], place[2] - cell[2]};
    const voxel_source source = !terrain_has_chunk(land, key) ? VOXELS_FILL
                                : ask->scope.never_waits      ? lm_voxel_source(land, key)
                                                              : VOXELS_RESIDENT;
    const voxel_chunk *rock =
        source == VOXELS_RESIDENT ? as_voxels(asked_chunk(&ask->scope, land, key, &ask->error)) : NULL;
    cell_triangles found = {0};
    if (rock) {
        lm_cell_triangles(lattice, key, rock, cell, &found);
        *is_shown = rock->roof && !lm_cell_is_hidden(rock, cell[0], cell[1], cell[2]);
    } else if (source == VOXELS_RESIDENT && !ask->scope.never_waits) {
        return FAILED_DENSITY;
    } else {
        sample_box box = chunk_box(lattice, key, 0);
        box = (sample_box){{box.first[0] + cell[0], box.first[1] + cell[1], box.first[2] + cell[2]}, {2, 2, 2}, 0};
        lm_volume_sample(land, &box, dense_buffer(found.densities, &box));
        lm_triangulate_cell(&found);
    }
    return (loam_density_sample){rock || source == VOXELS_FILL ? LOAM_EXACT : LOAM_COARSE, density_in_cell(&found, at)};
}

static loam_density_sample density_of_volume(asking *ask, const terrain *land, loam_vec3 local)
{
    bool is_shown = false;
    loam_density_sample sample = density_of_voxels(ask, land, local, &is_shown);
    // A sum may round to the surface's own density, which would be air.
    const double surface = solid_of(land)->surface, sum = surface + sample.density;
    sample.density = sample.density < 0 ? fmin(sum, nextafter(surface, -INFINITY)) : sum;
    return sample;
}

static loam_density_sample density_of_heights(asking *ask, const terrain *land, loam_vec3 local)
{
    cell_place place;
    if (!locate_cell(&land->grid, local.x, local.z, false, &place)) {
        return NO_DENSITY;
    }
    place.ground = as_heights(asked_chunk(&ask->scope, land, chunk_of_cell(&place), &ask->error));
    if (!place.ground && !(ask->scope.never_waits && lm_surface_resolve_coarsely(land, &place, &ask->error))) {
        return FAILED_DENSITY;
    }
    const uint8_t holes = place.level > 0 ? 0 : cell_holes(place.ground, index_in_chunk(place.x, place.z));
    const double above = local.y - height_in_cell(cell_heights(&place), place.u, place.v);
    const terrain *caves = lm_caves_of(NULL, land);
    bool is_shown = false;
    const loam_density_sample dug = caves ? density_of_voxels(ask, caves, local, &is_shown) : NO_DENSITY;
    if (dug.status == LOAM_FAILED || holes & LOAM_HOLE_CUT) {
        return dug.status == LOAM_FAILED ? dug : NO_DENSITY;
    }
    // Near covered ground the caves have only their sunken collar.
    const bool is_collar = holes == 0 && caves && above > -2 * caves->grid.lattice.cell[1];
    return (loam_density_sample){place.level > 0 || dug.status == LOAM_COARSE ? LOAM_COARSE : LOAM_EXACT,
                                 is_shown && !is_collar ? dug.density : above};
}

static loam_density_sample least_density(asking *ask, loam_vec3 point)
{
    if (!vec3_is_finite(point)) {
        lm_error_set(&ask->error, LOAM_ERROR_ARGUMENT, "the point of a query must be finite");
        return FAILED_DENSITY;
    }
    loam_density_sample least = NO_DENSITY;
    for (int32_t i = 0; i < ask->count; i++) {
        const terrain *land = ask->terrains[i];
        const placement *placed = land->placement;
        const loam_vec3 local = loam_to_local(&placed->transform, point);
        land = land->parent_id ? lm_world_find(land->world, (loam_terrain){land->parent_id}, NULL) : land;
        const loam_density_sample here = !land                          ? NO_DENSITY
                                         : land->kind == &lm_voxel_kind ? density_of_volume(ask, land, local)
                                                                        : density_of_heights(ask, land, local);
        if (here.status == LOAM_FAILED) {
            return here;
        }
        // An estimate leaves it in doubt which terrain's density is the least.
        least.status = here.status == LOAM_NO_GROUND || least.status == LOAM_COARSE ? least.status : here.status;
        least.density = fmin(least.density, here.density);
    }
    return least;
}

loam_density_sample loam_density_sample_at(const loam_world *world, loam_terrain handle, loam_vec3 point)
{
    asking ask;
    if (!asking_begin(&ask, world, handle)) {
        return FAILED_DENSITY;
    }
    const loam_density_sample sample = least_density(&ask, point);
    if (sample.status == LOAM_FAILED) {
        asking_failed(&ask);
    }
    asking_end(&ask);
    return sample;
}

double loam_density_at(const loam_world *world, loam_terrain handle, loam_vec3 point)
{
    return loam_density_sample_at(world, handle, point).density;
}
