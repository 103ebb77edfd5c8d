// The density of voxel terrain at a point, corrected so that it changes sign exactly on the triangles that are drawn.
#include "base/maths/nearest.h"
#include "voxel/query/voxel_surface.h"

#include <float.h>

// Trilinear interpolation.
static double blend_corners(const float densities[8], loam_vec3 at)
{
    double sum = 0;
    for (int32_t i = 0; i < 8; i++) {
        sum += densities[i] * (i & 1 ? at.x : 1 - at.x) * (i & 2 ? at.z : 1 - at.z) * (i & 4 ? at.y : 1 - at.y);
    }
    return sum;
}

// Whether a point is in rock. It is on the same side as the cell's first corner, unless the segment between them
// crosses an odd number of triangles.
static bool is_in_rock(const cell_triangles *cell, loam_vec3 at)
{
    // The segment ends nearer to the corner than any vertex lies, and off every plane that lines up with the lattice.
    const loam_vec3 way = vec3_subtract((loam_vec3){0x1.3p-14, 0x1.7p-14, 0x1.dp-14}, at);
    bool is_rock = cell->densities[0] < 0;
    for (int32_t i = 0; i < cell->count; i++) {
        const double share = lm_ray_to_triangle(at, way, cell->corners[i]);
        is_rock ^= share > 0 && share < 1;
    }
    return is_rock;
}

// The interpolated density is only nearly 0 on the triangles. Its value at the nearest point of them is subtracted.
// That correction fades out towards the corners, where the samples are exact.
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

// `is_shown` is set where the caves, and not their heightfield, have the surface in that cell. Outside a bounded volume
// there is air, which comes from the fill since no chunk holds it.
loam_density_sample lm_voxel_density(query_context *query, const terrain *land, loam_vec3 local, bool *is_shown)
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
                                : query->scope.never_waits    ? lm_voxel_source(land, key)
                                                              : VOXELS_RESIDENT;
    const voxel_chunk *rock =
        source == VOXELS_RESIDENT ? as_voxels(query_chunk(&query->scope, land, key, &query->error)) : NULL;
    cell_triangles found = {0};
    if (rock) {
        lm_cell_triangles(lattice, key, rock, cell, &found);
        *is_shown = rock->roof && !lm_cell_is_hidden(rock, cell[0], cell[1], cell[2]);
    } else if (source == VOXELS_RESIDENT && !query->scope.never_waits) {
        return FAILED_DENSITY;
    } else {
        sample_box box = chunk_box(lattice, key, 0);
        box = (sample_box){{box.first[0] + cell[0], box.first[1] + cell[1], box.first[2] + cell[2]}, {2, 2, 2}, 0};
        lm_volume_sample(land, &box, dense_buffer(found.densities, &box));
        lm_triangulate_cell(&found);
    }
    return (loam_density_sample){.status = rock || source == VOXELS_FILL ? LOAM_EXACT : LOAM_COARSE,
                                 .density = density_in_cell(&found, at)};
}

loam_density_sample lm_volume_density(query_context *query, const terrain *land, loam_vec3 local)
{
    bool is_shown = false;
    loam_density_sample sample = lm_voxel_density(query, land, local, &is_shown);
    // Adding the surface's density back could round rock up to exactly that density, which would mean air.
    const double surface = solid_of(land)->surface, sum = surface + sample.density;
    sample.density = sample.density < 0 ? fmin(sum, nextafter(surface, -INFINITY)) : sum;
    return sample;
}
