#include "render/shadows/occlusion_maps.h"

#include "base/hash.h"
#include "base/maths/window.h"
#include "base/memory.h"
#include "render/shadows/occlusion_heights.h"

#include <assert.h>

enum {
    WIDE_CHANGE = 200 * 200, ///< A change to more texels than this is wide.
    STROKE_FRAMES = 20       ///< While the ground changes widely in every frame, a map is updated once in this many.
};

void lm_occlusion_maps_free(occlusion_maps *maps, const gl_api *gl, const loam_allocator *allocator)
{
    lm_texture_free(gl, &maps->texture);
    for (int i = 0; i < OCCLUSION_MAPS; i++) {
        lm_release(allocator, maps->maps[i].heights);
        lm_release(allocator, maps->maps[i].texels);
    }
    *maps = (occlusion_maps){0};
}

static occlusion_grid grid_round(const scene *shown, loam_vec3 centre, double spacing, int32_t side)
{
    // Texels are snapped to one lattice, so that shadows do not shift when a map moves.
    const loam_vec3 origin = shown->terrains[0].info.origin;
    const double half = 0.5 * (side - 1);
    return (occlusion_grid){{origin.x + spacing * round((centre.x - origin.x) / spacing - half), shown->origin.y,
                             origin.z + spacing * round((centre.z - origin.z) / spacing - half)},
                            spacing,
                            side};
}

static bool is_off_centre(occlusion_grid grid, loam_vec3 eye)
{
    const double half = 0.5 * (grid.side - 1) * grid.spacing;
    return MAX(fabs(grid.corner.x + half - eye.x), fabs(grid.corner.z + half - eye.z)) > 0.2 * half;
}

typedef struct map_plan {
    occlusion_grid widest;
    bool follows; ///< Whether the widest map moves with the camera too.
    int32_t count;
} map_plan;

// The widest map covers the scene. Finer maps are added until texels are at most four of the terrain's cells apart.
static map_plan plan_maps(const scene *shown, int32_t side)
{
    loam_box box = shown->terrains[0].info.bounds;
    double cell = INFINITY;
    for (int32_t i = 0; i < shown->count; i++) {
        const loam_terrain_info *info = &shown->terrains[i].info;
        box = (loam_box){{MIN(box.min.x, info->bounds.min.x), 0, MIN(box.min.z, info->bounds.min.z)},
                         {MAX(box.max.x, info->bounds.max.x), 0, MAX(box.max.z, info->bounds.max.z)}};
        cell = MIN(cell, MAX(info->cell.x, info->cell.z));
    }
    map_plan plan = {.follows = isfinite(shown->reach), .count = 1};
    const double extent = plan.follows ? 2.4 * shown->reach : 1.02 * MAX(box.max.x - box.min.x, box.max.z - box.min.z);
    double spacing = cell * exp2(MAX(ceil(log2(extent / (side * cell))), 0));
    const loam_vec3 centre = plan.follows ? shown->camera.eye : vec3_scale(vec3_add(box.min, box.max), 0.5);
    plan.widest = grid_round(shown, centre, spacing, side);
    for (; plan.count < OCCLUSION_MAPS && spacing > OCCLUSION_MAP_RATIO * cell; spacing /= OCCLUSION_MAP_RATIO) {
        plan.count++;
    }
    return plan;
}

static bool make_room(occlusion_maps *maps, const gl_api *gl, const scene *shown, map_plan plan, loam_error *error)
{
    const int32_t side = plan.widest.side;
    const size_t texels = (size_t)side * (size_t)side;
    if (maps->planned != plan.count) {
        lm_occlusion_maps_free(maps, gl, shown->allocator);
        for (int32_t i = 0; i < plan.count; i++) {
            occlusion_map *map = &maps->maps[i];
            map->heights = lm_allocate_zeroed(shown->allocator, 3 * texels, sizeof *map->heights, error);
            map->texels = lm_allocate(shown->allocator, texels, sizeof *map->texels, error);
            if (!map->heights || !map->texels) {
                return false;
            }
            map->shadows = map->heights + texels;
            map->distances = map->shadows + texels;
        }
        maps->texture = (texture){0,    UNIT_OCCLUSION, {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8}, FILTER_LINEAR, side,
                                  side, plan.count};
        lm_texture_allocate(gl, &maps->texture);
        maps->planned = plan.count;
    }
    return true;
}

static uint64_t hash_layout(const scene *shown)
{
    uint64_t layout = 0;
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        layout = hash_mix(hash_mix(layout, land->handle.id), land->sea);
        layout = lm_hash(&land->info.transform, sizeof land->info.transform, layout);
        layout = lm_hash(&land->sea_level, sizeof land->sea_level, layout);
    }
    return layout;
}

/// One frame's work on the maps.
typedef struct map_update {
    occlusion_maps *maps;
    const gl_api *gl;
    scene *shown;
    uint64_t revision;
    bool wider_has_changed;
} map_update;

static bool ground_is_there(const map_update *update, occlusion_grid grid, loam_window part)
{
    const bool is_there =
        loam_stream_may_wait(update->shown->world) || lm_occlusion_heights_are_ready(update->shown, grid, part);
    update->shown->pending += !is_there;
    return is_there;
}

// The texels to update in this frame. A single edit shows at once. A stroke that changes much of a map in every frame,
// as on a small torus, would halve the frame rate, so its updates are deferred.
static loam_window texels_due(const map_update *update, occlusion_map *map)
{
    const loam_window none = {0};
    if (map->revision == update->revision) {
        return none;
    }
    const loam_window changed = lm_occlusion_changed_texels(update->shown, map->grid, map->revision);
    const bool is_stroke = update->revision != update->maps->revision && changed.width * changed.depth > WIDE_CHANGE;
    if ((is_stroke && map->frames_deferred++ % STROKE_FRAMES != 0) ||
        (changed.width > 0 && !ground_is_there(update, map->grid, changed))) {
        update->shown->pending += map->frames_deferred;
        return none;
    }
    map->frames_deferred = is_stroke ? map->frames_deferred : 0;
    map->revision = update->revision;
    return changed;
}

static bool refresh_map(map_update *update, int32_t index, loam_window changed, loam_error *error)
{
    occlusion_map *map = &update->maps->maps[index];
    loam_window written = {0};
    if (changed.width > 0) {
        map->has_heights = lm_occlusion_read_heights(update->shown, map->grid, changed, map->heights, error);
        if (!map->has_heights) {
            return false;
        }
        written = lm_ambient_occlusion_update(map, changed, jobs_for(update->shown, changed.width * changed.depth));
    }
    changed = map->has_shadows ? changed : all_texels(map->grid);
    if (changed.width > 0 || update->wider_has_changed) {
        written = window_joined(written,
                                lm_terrain_shadows_update(map, changed, index > 0 ? map - 1 : NULL, update->maps->sun));
    }
    if (written.width > 0) {
        lm_texture_write_part(update->gl, &update->maps->texture, index, written,
                              map->texels + written.z * map->grid.side + written.x, map->grid.side);
    }
    map->has_shadows = true;
    update->wider_has_changed = written.width > 0;
    return true;
}

bool lm_occlusion_maps_update(occlusion_maps *maps, const gl_api *gl, scene *shown, int32_t side, loam_error *error)
{
    assert(shown->count > 0);
    const map_plan plan = plan_maps(shown, side);
    if (!make_room(maps, gl, shown, plan, error)) {
        return false;
    }
    map_update update = {.maps = maps, .gl = gl, .shown = shown};
    for (int32_t i = 0; i < shown->count; i++) {
        update.revision = MAX(update.revision, shown->terrains[i].info.revision);
    }
    const uint64_t layout = hash_layout(shown);
    const bool sun_moved = vec3_length(vec3_subtract(shown->sun, maps->sun)) > 0.002;
    for (int32_t i = 0; i < maps->planned; i++) {
        maps->maps[i].has_heights &= layout == maps->layout_hash;
        maps->maps[i].has_shadows &= !sun_moved;
    }
    maps->sun = sun_moved ? shown->sun : maps->sun;
    maps->layout_hash = layout;
    double spacing = plan.widest.spacing;
    for (maps->count = 0; maps->count < maps->planned; maps->count++, spacing /= OCCLUSION_MAP_RATIO) {
        occlusion_map *map = &maps->maps[maps->count];
        const bool follows = maps->count > 0 || plan.follows;
        const occlusion_grid wanted =
            maps->count == 0 ? plan.widest : grid_round(shown, shown->camera.eye, spacing, side);
        map->has_heights &= map->grid.spacing == spacing;
        // A map stays where it is until the ground at its new place is in memory.
        const bool moves = (!map->has_heights || (follows && is_off_centre(map->grid, shown->camera.eye))) &&
                           ground_is_there(&update, wanted, all_texels(wanted));
        if (moves) {
            map->grid = wanted;
            map->revision = update.revision;
        } else if (!map->has_heights) {
            break;
        }
        if (!refresh_map(&update, maps->count, moves ? all_texels(wanted) : texels_due(&update, map), error)) {
            return false;
        }
    }
    maps->revision = update.revision;
    return true;
}
