#include "render/terrain/patch_lod.h"

#include "base/hash.h"
#include "render/scene/residency.h"

#include <stdlib.h>

enum {
    NO_END = 1 << 30
};

// Distances, in cells, out to which LOD level 0 is used. Each further level doubles the distance.
#define LEAST_RANGE 128.0
#define WALK_RANGE 208.0
#define MOST_RANGE 1024.0
// The share of its range within which a level has not begun to morph into the next.
#define UNMORPHED_SHARE 0.7

static double range_of(const patch_selection *selection, const render_context *context, const scene_terrain *land)
{
    const bool is_phone = context->tier == LOAM_TIER_PHONE;
    double range = is_phone ? LEAST_RANGE : WALK_RANGE;
    if (land->properties.display.detail == LOAM_DETAIL_OVERVIEW) {
        range = MAX(range, context->pixels_per_radian * (is_phone ? 0.25 : 0.75));
    }
    return MAX(MIN(range, MOST_RANGE) * selection->range_scale, LEAST_RANGE);
}

double lm_lod_exact_range(const patch_selection *selection, const render_context *context, const scene_terrain *land)
{
    const loam_display *display = &land->properties.display;
    if (display->detail == LOAM_DETAIL_FIXED) {
        return display->level == 0 ? INFINITY : 0;
    }
    const double range =
        UNMORPHED_SHARE * range_of(selection, context, land) * MAX(land->info.cell.x, land->info.cell.z);
    return land->viewer.clearance < range ? range : 0;
}

double lm_lod_full_grid_range(const scene_terrain *land)
{
    return land->properties.display.detail == LOAM_DETAIL_FIXED
               ? INFINITY
               : UNMORPHED_SHARE * WALK_RANGE * MAX(land->info.cell.x, land->info.cell.z);
}

static loam_detail_desc detail_for(const patch_selection *selection, const render_context *context,
                                   const scene_terrain *land, const pass_view *view)
{
    const loam_display *display = &land->properties.display;
    loam_detail_desc desc = loam_detail_defaults();
    desc.viewers = &land->viewer;
    desc.viewer_count = 1;
    desc.planes = view->planes;
    desc.plane_count = view->plane_count;
    desc.range = range_of(selection, context, land);
    if (display->detail == LOAM_DETAIL_FIXED) {
        desc.fixed_level = display->level;
        desc.distance = land->info.domain == LOAM_DOMAIN_BOUNDED ? INFINITY : context->scene->reach;
    }
    return desc;
}

static int by_distance(const void *first, const void *second)
{
    const loam_patch *a = first, *b = second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

int64_t lm_list_patches(const scene *shown, const scene_terrain *land, const loam_detail_desc *desc,
                        loam_patch **patches, size_t *capacity, loam_error *error)
{
    for (;;) {
        const int64_t count = loam_patch_list(shown->world, land->handle, desc, *patches, (int64_t)*capacity, error);
        if (count <= (int64_t)*capacity) {
            return count;
        }
        if (!RESERVE(shown->allocator, *patches, *capacity, (size_t)count, error)) {
            return -1;
        }
    }
}

// The last selection is cached, since several passes draw the same terrain from the same view.
int64_t lm_patches_select(patch_selection *selection, const render_context *context, const scene_terrain *land,
                          const pass_view *view, loam_error *error)
{
    if (!land->has_heights) {
        return 0;
    }
    const loam_detail_desc desc = detail_for(selection, context, land, view);
    const uint64_t terrain_state =
        hash_mix(hash_mix(land->handle.id, land->info.revision), float_bits((float)desc.range));
    const uint64_t hash = lm_hash(view->planes, (size_t)view->plane_count * sizeof *view->planes,
                                  lm_hash(&land->viewer, sizeof land->viewer, terrain_state));
    if (hash != selection->hash || selection->count <= 0) {
        selection->hash = hash;
        selection->count =
            lm_list_patches(context->scene, land, &desc, &selection->patches, &selection->capacity, error);
        if (selection->count > 0) {
            qsort(selection->patches, (size_t)selection->count, sizeof *selection->patches, by_distance);
        }
    }
    return selection->count;
}

bool lm_lod_begin_frame(patch_selection *selection, tile_cache *cache, const render_context *context,
                        const pass_view *view, loam_error *error)
{
    if (cache->overflowed && cache->capacity > cache->limit * 0.8) {
        selection->range_scale = MAX(selection->range_scale * 0.95, LEAST_RANGE / MOST_RANGE);
    } else if (cache->claimed < cache->capacity * 0.7) {
        selection->range_scale = MIN(selection->range_scale * 1.005, 1);
    }
    for (int32_t i = 0; !loam_stream_may_wait(context->scene->world) && i < context->scene->count; i++) {
        scene_terrain *land = &context->scene->terrains[i];
        if (land->has_heights) {
            lm_fit_viewer_to_memory(context->scene, land, range_of(selection, context, land));
        }
    }
    // Estimates the tiles for the first frame. A patch of level 0 needs a quarter of a tile. Any other patch needs a
    // whole tile, and a quarter of its parent's. A tenth of a tile is added to each for the shadow passes.
    double expected = 0;
    for (int32_t i = 0; cache->capacity == 0 && i < context->scene->count; i++) {
        const int64_t count = lm_patches_select(selection, context, &context->scene->terrains[i], view, error);
        if (count < 0) {
            return false;
        }
        for (int64_t patch = 0; patch < count; patch++) {
            expected += selection->patches[patch].level == 0 ? 0.35 : 1.35;
        }
    }
    expected = MAX(expected, cache->claimed * 1.1);
    return lm_tiles_begin_frame(cache, context->gl, context->scene, (int32_t)MIN(expected, 1e6), error);
}

loam_window lm_patch_anchor(const scene_terrain *land)
{
    const loam_terrain_info *info = &land->info;
    double x = (land->viewer.local.x - info->corner.x) / info->cell.x;
    double z = (land->viewer.local.z - info->corner.z) / info->cell.z;
    if (info->domain == LOAM_DOMAIN_BOUNDED) {
        x = CLAMP(x, 0, info->samples.x);
        z = CLAMP(z, 0, info->samples.z);
    }
    return (loam_window){.x = floor_to_int(x), .z = floor_to_int(z)};
}

loam_extent lm_cells_to_end(const loam_terrain_info *info, int64_t x, int64_t z)
{
    if (info->domain == LOAM_DOMAIN_ENDLESS) {
        return (loam_extent){NO_END, NO_END};
    }
    return (loam_extent){(int32_t)(axis_of(info, info->samples.x, 0).cells - x),
                         (int32_t)(axis_of(info, info->samples.z, 0).cells - z)};
}

loam_box lm_patch_box(const loam_terrain_info *info, const loam_patch *patch)
{
    const double cells = LOAM_PATCH_CELLS << patch->level;
    const double x = info->corner.x + patch->copy.x * info->size.x + (double)patch->x * info->cell.x;
    const double z = info->corner.z + patch->copy.z * info->size.z + (double)patch->z * info->cell.z;
    return (loam_box){{x, patch->low, z}, {x + cells * info->cell.x, patch->high, z + cells * info->cell.z}};
}
