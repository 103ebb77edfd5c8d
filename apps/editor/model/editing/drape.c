#include "model/editing/drape.h"

#include "model/common/array.h"
#include "model/common/vectors.h"

#include <assert.h>

typedef loam_vec3 drape_function(const selection_state *selection, const loam_terrain_info *info, loam_vec3 local);

// Interpolates the samples and casts no vertical ray, so that it works on tilted terrain, over holes and past the edge.
static loam_vec3 drape_on_heightfield(const selection_state *selection, const loam_terrain_info *info, loam_vec3 local)
{
    const double x = (local.x - info->corner.x) / info->cell.x, z = (local.z - info->corner.z) / info->cell.z;
    const loam_window window = {(int64_t)clamp(floor(x), -1e15, 1e15), (int64_t)clamp(floor(z), -1e15, 1e15), 2, 2};
    float cell[4] = {0};
    loam_read_heights(selection->document->world, selection->terrain, window, cell, NULL);
    const double u = x - floor(x), v = z - floor(z);
    local.y = u + v <= 1 ? cell[0] + (cell[1] - cell[0]) * u + (cell[2] - cell[0]) * v
                         : cell[3] + (cell[2] - cell[3]) * (1 - u) + (cell[1] - cell[3]) * (1 - v);
    return loam_to_world(&info->transform, local);
}

// Takes the topmost surface. For caves that includes their heightfield.
static loam_vec3 drape_on_volume(const selection_state *selection, const loam_terrain_info *info, loam_vec3 local)
{
    const loam_vec3 point = loam_to_world(&info->transform, (loam_vec3){local.x, 0, local.z});
    const loam_terrain terrain = info->parent.id ? info->parent : selection->terrain;
    const loam_ground top = loam_ground_at(selection->document->world, terrain, point.x, point.z);
    return loam_has_ground(top.status) ? top.point : point;
}

loam_vec3 drape_point(const selection_state *selection, const loam_terrain_info *info, loam_vec3 local)
{
    static drape_function *const by_kind[] = {
        [LOAM_KIND_HEIGHTFIELD] = drape_on_heightfield, [LOAM_KIND_VOXEL] = drape_on_volume};
    assert((int32_t)info->kind < COUNT_OF(by_kind));
    return by_kind[info->kind](selection, info, local);
}

bool drape_project(const selection_state *selection, const viewer *view, loam_vec3 local, viewport_point *place)
{
    const loam_terrain_info info = selection_info(selection);
    return viewer_project(view, drape_point(selection, &info, local), place);
}
