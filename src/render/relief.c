#include "render/relief.h"

#include "base/hash.h"
#include "base/jobs.h"
#include "base/memory.h"

enum {
    LARGEST_SIDE = 1024,
    FINER = 4,         ///< How many times closer each map's texels are than the last one's.
    STROKE_FRAMES = 20 ///< While ground changes in every frame, the maps follow this seldom.
};

// The channels of a texel.
enum {
    SHADOW_DEPTH, ///< How far above the ground the shadow reaches. Negative in the sun.
    SHADOW_BLUR,  ///< The depth over which it fades in.
    OPENNESS,
    HEIGHT
};

void lm_relief_free(relief *maps, const gl_api *gl, const loam_allocator *allocator)
{
    lm_texture_free(gl, &maps->texture);
    for (int i = 0; i < RELIEF_MAPS; i++) {
        lm_release(allocator, maps->maps[i].heights);
        lm_release(allocator, maps->maps[i].shadows);
        lm_release(allocator, maps->maps[i].texels);
    }
    *maps = (relief){0};
}

// The share of the sky that eight horizons leave, each judged from the ground at three distances.
static bool find_openness(void *context, int32_t z, loam_error *error)
{
    (void)error;
    static const int steps[8][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    static const int distances[] = {2, 6, 18};
    const relief_map *map = context;
    const int side = map->grid.side;
    const float *here = map->heights + z * side;
    float hidden[LARGEST_SIDE] = {0};
    for (int way = 0; way < 8; way++) {
        float horizons[LARGEST_SIDE] = {0};
        for (int i = 0; i < COUNT_OF(distances); i++) {
            const int across = steps[way][0] * distances[i], row = CLAMP(z + steps[way][1] * distances[i], 0, side - 1);
            const float *there = map->heights + row * side;
            const float scale = (float)(1 / (distances[i] * map->grid.spacing * (way & 1 ? sqrt(2) : 1)));
            for (int x = MAX(-across, 0); x < MIN(side - across, side); x++) {
                horizons[x] = MAX(horizons[x], (there[x + across] - here[x]) * scale);
            }
        }
        for (int x = 0; x < side; x++) {
            hidden[x] += horizons[x] / sqrtf(1 + horizons[x] * horizons[x]);
        }
    }
    for (int x = 0; x < side; x++) {
        map->texels[z * side + x][OPENNESS] = half_bits(here[x] > RELIEF_VOID ? 1 - hidden[x] / 8 : 1);
        map->texels[z * side + x][HEIGHT] = half_bits(here[x]);
    }
    return true;
}

// The shadow that comes into a map at its edge, from hills that only the wider map holds.
static float shadow_from_outside(const relief_map *map, const relief_map *wider, int index)
{
    if (!wider) {
        return RELIEF_VOID;
    }
    const relief_grid inner = map->grid, outer = wider->grid;
    const int row = index / inner.side;
    const int64_t x =
        floor_to_int((inner.corner.x + index % inner.side * inner.spacing - outer.corner.x) / outer.spacing + 0.5);
    const int64_t z = floor_to_int((inner.corner.z + row * inner.spacing - outer.corner.z) / outer.spacing + 0.5);
    if (x < 0 || z < 0 || x >= outer.side || z >= outer.side) {
        return RELIEF_VOID;
    }
    return wider->shadows[z * outer.side + x] + (float)(outer.corner.y - inner.corner.y);
}

/// A line of texels as the next one sees it: the top of ground or shadow, and how far off the hill is that casts it.
typedef struct shadow_front {
    float tops[LARGEST_SIDE + 1], distances[LARGEST_SIDE + 1];
} shadow_front;

// Sweeps across the map away from the sun, a line at a time. Each shadow sinks as it goes.
static void cast_shadows(relief_map *map, const relief_map *wider, loam_vec3 sun)
{
    const int side = map->grid.side;
    const bool along_x = fabs(sun.x) > fabs(sun.z);
    const double major = along_x ? sun.x : sun.z, minor = along_x ? sun.z : sun.x;
    const int line_stride = (along_x ? 1 : side) * (major > 0 ? -1 : 1);
    const int texel_stride = (along_x ? side : 1) * (minor > 0 ? -1 : 1);
    const int first =
        (line_stride < 0 ? -line_stride * (side - 1) : 0) + (texel_stride < 0 ? -texel_stride * (side - 1) : 0);
    const float drift = (float)(fabs(minor) / MAX(fabs(major), 1e-9));
    const float stride = (float)map->grid.spacing * sqrtf(1 + drift * drift);
    const float sinking = stride * (float)(sun.y / MAX(hypot(sun.x, sun.z), 1e-3));
    shadow_front fronts[2] = {0};
    for (int line = 0; line < side; line++) {
        const shadow_front *last = &fronts[line & 1];
        shadow_front *next = &fronts[~line & 1];
        for (int i = 0; i < side; i++) {
            const int at = first + line * line_stride + i * texel_stride;
            float shadow = 0, distance = (float)map->grid.spacing * FINER * 8;
            if (line == 0 || i == 0) {
                shadow = shadow_from_outside(map, wider, at);
            } else {
                const float own = last->tops[i], other = last->tops[i - 1];
                const bool by_void = MIN(own, other) <= RELIEF_VOID;
                shadow = (by_void ? MAX(own, other) : own + (other - own) * drift) - sinking;
                distance = last->distances[i] + (last->distances[i - 1] - last->distances[i]) * drift + stride;
            }
            const float height = map->heights[at];
            const bool is_void = height <= RELIEF_VOID;
            map->shadows[at] = shadow;
            map->texels[at][SHADOW_DEPTH] = half_bits(is_void ? -stride : MAX(shadow - height, -stride));
            map->texels[at][SHADOW_BLUR] = half_bits(0.22f * stride + 0.012f * distance);
            next->tops[i] = MAX(shadow, height);
            next->distances[i] = shadow > height ? distance : 0;
        }
    }
}

static relief_grid grid_round(const scene *shown, loam_vec3 centre, double spacing, int32_t side)
{
    // Texels keep to one lattice, so that nothing changes when a map moves.
    const loam_vec3 origin = shown->terrains[0].info.origin;
    const double half = 0.5 * (side - 1);
    return (relief_grid){{origin.x + spacing * round((centre.x - origin.x) / spacing - half), shown->origin.y,
                          origin.z + spacing * round((centre.z - origin.z) / spacing - half)},
                         spacing,
                         side};
}

static bool is_off_centre(relief_grid grid, loam_vec3 eye)
{
    const double half = 0.5 * (grid.side - 1) * grid.spacing;
    return MAX(fabs(grid.corner.x + half - eye.x), fabs(grid.corner.z + half - eye.z)) > 0.2 * half;
}

typedef struct relief_plan {
    relief_grid widest;
    bool follows; ///< Whether the widest map moves with the camera too.
    int32_t count;
} relief_plan;

static relief_plan plan_maps(const scene *shown, int32_t side)
{
    loam_box box = shown->terrains[0].info.bounds;
    double cell = INFINITY;
    for (int32_t i = 0; i < shown->count; i++) {
        const loam_terrain_info *info = &shown->terrains[i].info;
        box = (loam_box){{MIN(box.min.x, info->bounds.min.x), 0, MIN(box.min.z, info->bounds.min.z)},
                         {MAX(box.max.x, info->bounds.max.x), 0, MAX(box.max.z, info->bounds.max.z)}};
        cell = MIN(cell, MAX(info->cell.x, info->cell.z));
    }
    relief_plan plan = {.follows = isfinite(shown->reach), .count = 1};
    const double extent = plan.follows ? 2.4 * shown->reach : 1.02 * MAX(box.max.x - box.min.x, box.max.z - box.min.z);
    double spacing = cell * exp2(MAX(ceil(log2(extent / (side * cell))), 0));
    const loam_vec3 centre = plan.follows ? shown->camera.eye : vec3_scale(vec3_add(box.min, box.max), 0.5);
    plan.widest = grid_round(shown, centre, spacing, side);
    for (; plan.count < RELIEF_MAPS && spacing > FINER * cell; spacing /= FINER) {
        plan.count++;
    }
    return plan;
}

static bool make_room(relief *maps, const gl_api *gl, const scene *shown, relief_plan plan, loam_error *error)
{
    const int32_t side = plan.widest.side;
    if (maps->count != plan.count) {
        lm_relief_free(maps, gl, shown->allocator);
        for (int32_t i = 0; i < plan.count; i++) {
            relief_map *map = &maps->maps[i];
            map->heights = lm_allocate(shown->allocator, (size_t)side * (size_t)side, sizeof *map->heights, error);
            map->shadows = lm_allocate(shown->allocator, (size_t)side * (size_t)side, sizeof *map->shadows, error);
            map->texels = lm_allocate(shown->allocator, (size_t)side * (size_t)side, sizeof *map->texels, error);
            if (!map->heights || !map->shadows || !map->texels) {
                return false;
            }
        }
        maps->texture =
            (texture){0, UNIT_RELIEF, {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8}, FILTER_LINEAR, side, side, plan.count};
        lm_texture_allocate(gl, &maps->texture);
        maps->count = plan.count;
    }
    return true;
}

// One edit shows at once, and a stroke when it ends; in between, remaking the maps would halve the frame rate.
static bool ground_is_due(relief *maps, const scene *shown)
{
    uint64_t layout = 0, ground = 0;
    for (int32_t i = 0; i < shown->count; i++) {
        const scene_terrain *land = &shown->terrains[i];
        layout = hash_mix(hash_mix(layout, land->handle.id), land->sea);
        layout = lm_hash(&land->info.transform, sizeof land->info.transform, layout);
        layout = lm_hash(&land->sea_level, sizeof land->sea_level, layout);
        ground = hash_mix(ground, land->info.hash);
    }
    maps->edited_frames = ground == maps->seen_hash || layout != maps->layout_hash ? 0 : maps->edited_frames + 1;
    maps->seen_hash = ground;
    if (layout == maps->layout_hash && (ground == maps->ground_hash || maps->edited_frames % STROKE_FRAMES > 1)) {
        return false;
    }
    maps->layout_hash = layout;
    maps->ground_hash = ground;
    return true;
}

static bool refresh_map(relief *maps, const gl_api *gl, const scene *shown, int32_t index, loam_error *error)
{
    relief_map *map = &maps->maps[index];
    if (!map->has_heights) {
        map->has_shadows = false;
        if (!lm_relief_read_heights(shown, map->grid, map->heights, error) ||
            !lm_parallel_for(shown->jobs, map->grid.side, find_openness, map, error)) {
            return false;
        }
        map->has_heights = true;
    }
    if (!map->has_shadows) {
        cast_shadows(map, index > 0 ? map - 1 : NULL, maps->sun);
        lm_texture_write(gl, &maps->texture, index, map->texels);
        map->has_shadows = true;
    }
    return true;
}

bool lm_relief_update(relief *maps, const gl_api *gl, const scene *shown, int32_t side, loam_error *error)
{
    const relief_plan plan = plan_maps(shown, side);
    if (!make_room(maps, gl, shown, plan, error)) {
        return false;
    }
    const bool ground_changed = ground_is_due(maps, shown);
    const bool sun_moved = vec3_length(vec3_subtract(shown->sun, maps->sun)) > 0.002;
    maps->sun = sun_moved ? shown->sun : maps->sun;
    double spacing = plan.widest.spacing;
    for (int32_t i = 0; i < maps->count; i++, spacing /= FINER) {
        relief_map *map = &maps->maps[i];
        const bool follows = i > 0 || plan.follows;
        if (ground_changed || map->grid.spacing != spacing ||
            (follows && is_off_centre(map->grid, shown->camera.eye))) {
            map->grid = i == 0 ? plan.widest : grid_round(shown, shown->camera.eye, spacing, side);
            map->has_heights = false;
        }
        map->has_shadows &= !sun_moved;
    }
    for (int32_t i = 0; i < maps->count; i++) {
        if (!refresh_map(maps, gl, shown, i, error)) {
            return false;
        }
    }
    return true;
}
