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

// `is_shown` says whether caves have that cell's surface. Outside a volume is air, with no chunk to hold it.
static bool density_of_voxels(asking *ask, const terrain *land, loam_vec3 local, double *density, bool *is_shown)
{
    const voxel_lattice *lattice = &land->grid.lattice;
    loam_chunk_key key;
    double place[3];
    if (!lm_locate_voxel(lattice, local, &key, place)) {
        return true;
    }
    int32_t cell[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        cell[axis] = MIN((int32_t)place[axis], lattice->chunk_cells - 1);
    }
    const loam_vec3 at = {place[0] - cell[0], place[1] - cell[1], place[2] - cell[2]};
    cell_triangles found = {0};
    if (terrain_has_chunk(land, key)) {
        const voxel_chunk *rock = as_voxels(terrain_chunk(&ask->scope, land, key, &ask->error));
        if (!rock) {
            return false;
        }
        lm_cell_triangles(lattice, key, rock, cell, &found);
        *is_shown = rock->roof && !lm_cell_is_hidden(rock, cell[0], cell[1], cell[2]);
    } else {
        sample_box box = chunk_box(lattice, key, 0);
        box = (sample_box){{box.first[0] + cell[0], box.first[1] + cell[1], box.first[2] + cell[2]}, {2, 2, 2}, 0};
        lm_volume_sample(land, &box, dense_buffer(found.densities, &box));
    }
    *density = density_in_cell(&found, at);
    return true;
}

static bool density_of_heights(asking *ask, const terrain *land, loam_vec3 local, double *density)
{
    cell_place place;
    if (!locate_cell(&land->grid, local.x, local.z, false, &place)) {
        return true;
    }
    place.ground = as_heights(terrain_chunk(&ask->scope, land, chunk_of_cell(&place), &ask->error));
    if (!place.ground) {
        return false;
    }
    const uint8_t holes = cell_holes(place.ground, index_in_chunk(place.x, place.z));
    const double above = local.y - height_in_cell(cell_heights(&place), place.u, place.v);
    const terrain *caves = lm_caves_of(NULL, land);
    double dug = NAN;
    bool is_shown = false;
    if (caves && !density_of_voxels(ask, caves, local, &dug, &is_shown)) {
        return false;
    }
    // Near covered ground the caves have only their sunken collar.
    const bool is_collar = holes == 0 && caves && above > -2 * caves->grid.lattice.cell[1];
    *density = holes & LOAM_HOLE_CUT ? NAN : is_shown && !is_collar ? dug : above;
    return true;
}

double loam_density_at(const loam_world *world, loam_terrain handle, loam_vec3 point)
{
    asking ask;
    if (!asking_begin(&ask, world, handle)) {
        return NAN;
    }
    double least = NAN;
    bool done = vec3_is_finite(point) || FAIL(&ask.error, LOAM_ERROR_ARGUMENT, "the point of a query must be finite");
    for (int32_t i = 0; done && i < ask.count; i++) {
        const terrain *land = ask.terrains[i];
        land = land->parent_id ? lm_world_find(world, (loam_terrain){land->parent_id}, NULL) : land;
        const placement *placed = ask.terrains[i]->placement;
        const loam_vec3 local = loam_to_local(&placed->transform, point);
        double density = NAN;
        bool is_shown = false;
        if (land && land->kind == &lm_voxel_kind) {
            done = density_of_voxels(&ask, land, local, &density, &is_shown);
            // A sum may round to the surface's own density, which would be air.
            const double surface = solid_of(land)->surface;
            density = density < 0 ? fmin(surface + density, nextafter(surface, -INFINITY)) : surface + density;
        } else if (land) {
            done = density_of_heights(&ask, land, local, &density);
        }
        least = fmin(least, density);
    }
    if (!done) {
        asking_failed(&ask);
    }
    asking_end(&ask);
    return done ? least : NAN;
}
