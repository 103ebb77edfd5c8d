#include "render/scene/terrain_kinds.h"

#include "base/memory.h"

#include <assert.h>

// One fixed LOD level cannot reach the horizon of land without an edge, so it ends after this many of its cells.
#define FIXED_REACH_CELLS 1024
// In voxels, how far endless volumes and caves are drawn.
#define ENDLESS_REACH_VOXELS 1000.0
#define CAVE_REACH_VOXELS 600.0
// How many cells of an endless terrain are framed, each way from its origin.
#define FRAMED_CELLS 1024.0
#define FRAMED_VOXELS 128.0

// A box round the origin of an endless terrain, from one local height to another.
static loam_box box_round_origin(const loam_terrain_info *info, double cells, double low, double high)
{
    const loam_vec3 half = {cells * info->cell.x, 0, cells * info->cell.z};
    return (loam_box){vec3_subtract(loam_to_world(&info->transform, (loam_vec3){0, low, 0}), half),
                      vec3_add(loam_to_world(&info->transform, (loam_vec3){0, high, 0}), half)};
}

static double heightfield_reach(const scene *shown, const scene_terrain *land)
{
    const loam_display *display = &land->properties.display;
    const double reach = loam_detail_reach(shown->world, land->handle);
    if (display->detail != LOAM_DETAIL_FIXED || !isfinite(reach)) {
        return reach;
    }
    return MIN(reach, ldexp(FIXED_REACH_CELLS * MAX(land->info.cell.x, land->info.cell.z), display->level));
}

static bool prepare_heightfield(const scene *shown, scene_terrain *land, loam_error *error)
{
    land->reach = heightfield_reach(shown, land);
    land->voxels = (voxel_source){
        .terrain = land->info.caves, .reach = CAVE_REACH_VOXELS, .wireframe_cell = land->info.cell.x / 2};
    return loam_detail_viewer_at(shown->world, land->handle, shown->camera.eye, &land->viewer, error);
}

static loam_box framed_heightfield(const loam_terrain_info *info)
{
    return info->domain == LOAM_DOMAIN_ENDLESS ? box_round_origin(info, FRAMED_CELLS, info->low, info->high)
                                               : info->bounds;
}

static bool prepare_voxels(const scene *shown, scene_terrain *land, loam_error *error)
{
    (void)error;
    const double reach = land->info.domain == LOAM_DOMAIN_ENDLESS ? ENDLESS_REACH_VOXELS : INFINITY;
    land->reach = reach * land->info.cell_y;
    land->voxels = (voxel_source){
        .terrain = land->handle, .reach = reach, .wireframe_cell = land->info.cell_y, .gives_clearance = true};
    land->viewer = (loam_detail_viewer){loam_to_local(&land->info.transform, shown->camera.eye), INFINITY};
    land->properties.scatter.mode = LOAM_SCATTER_OFF;
    land->properties.grass.density = 0;
    return true;
}

static loam_box framed_voxels(const loam_terrain_info *info)
{
    if (info->domain == LOAM_DOMAIN_ENDLESS) {
        // The volume may have no top or bottom.
        const double depth = FRAMED_VOXELS * info->cell_y, high = CLAMP(info->high, -depth, depth);
        return box_round_origin(info, FRAMED_VOXELS, MAX(info->low, high - depth / 2), high);
    }
    // An upright volume is framed without the empty space above and below its ground.
    loam_box box = info->bounds;
    if (info->domain == LOAM_DOMAIN_BOUNDED && info->transform.y_axis.y == 1) {
        box.min.y = info->transform.position.y + info->low;
        box.max.y = info->transform.position.y + info->high;
    }
    return box;
}

static const kind_drawing kinds[] = {
    [LOAM_KIND_HEIGHTFIELD] = {.has_heights = true, .prepare = prepare_heightfield, .framed_box = framed_heightfield},
    [LOAM_KIND_VOXEL] = {.has_heights = false, .prepare = prepare_voxels, .framed_box = framed_voxels},
};

const kind_drawing *lm_kind_drawing(loam_kind kind)
{
    assert((int32_t)kind < COUNT_OF(kinds));
    return &kinds[kind];
}
