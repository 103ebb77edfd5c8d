// The shadows that an occlusion map's heights cast, found in one sweep across the map, with no rays.
#include "base/maths/window.h"
#include "render/shadows/occlusion_map.h"

// The shadow that comes into a map at its edge, from hills that only the wider map holds.
static float shadow_from_outside(const occlusion_map *map, const occlusion_map *wider, int index)
{
    if (!wider) {
        return NO_GROUND;
    }
    const occlusion_grid inner = map->grid, outer = wider->grid;
    const int row = index / inner.side;
    const int64_t x =
        floor_to_int((inner.corner.x + index % inner.side * inner.spacing - outer.corner.x) / outer.spacing + 0.5);
    const int64_t z = floor_to_int((inner.corner.z + row * inner.spacing - outer.corner.z) / outer.spacing + 0.5);
    if (x < 0 || z < 0 || x >= outer.side || z >= outer.side) {
        return NO_GROUND;
    }
    return wider->shadows[z * outer.side + x] + (float)(outer.corner.y - inner.corner.y);
}

/// A sweep crosses a map a line at a time, away from the sun. It carries the height of the shadow, which sinks at each
/// step and rises again to any ground that is higher.
typedef struct sweep {
    occlusion_map *map;
    const occlusion_map *wider;
    bool along_x; ///< Whether the step from line to line is along x.
    bool lines_run_back, texels_run_back;
    int first, line_stride, texel_stride;
    float drift, stride, sinking; ///< For a step of one line: texels sideways, metres along, and metres down.
} sweep;

static sweep plan_sweep(occlusion_map *map, const occlusion_map *wider, loam_vec3 sun)
{
    const int side = map->grid.side;
    sweep way = {.map = map, .wider = wider, .along_x = fabs(sun.x) > fabs(sun.z)};
    const double major = way.along_x ? sun.x : sun.z, minor = way.along_x ? sun.z : sun.x;
    way.lines_run_back = major > 0;
    way.texels_run_back = minor > 0;
    way.line_stride = (way.along_x ? 1 : side) * (way.lines_run_back ? -1 : 1);
    way.texel_stride = (way.along_x ? side : 1) * (way.texels_run_back ? -1 : 1);
    way.first = (MAX(-way.line_stride, 0) + MAX(-way.texel_stride, 0)) * (side - 1);
    way.drift = (float)(fabs(minor) / MAX(fabs(major), 1e-9));
    way.stride = (float)map->grid.spacing * sqrtf(1 + way.drift * way.drift);
    way.sinking = way.stride * (float)(sun.y / MAX(hypot(sun.x, sun.z), 1e-3));
    return way;
}

// These two convert a window between the map's axes and the sweep's, where z counts lines and x texels along a line.
static loam_window turned(loam_window part, bool swaps)
{
    return swaps ? (loam_window){part.z, part.x, part.depth, part.width} : part;
}

static loam_window mirrored(const sweep *way, loam_window part)
{
    const int side = way->map->grid.side;
    return (loam_window){way->texels_run_back ? side - part.x - part.width : part.x,
                         way->lines_run_back ? side - part.z - part.depth : part.z, part.width, part.depth};
}

// Computes one texel's shadow from the two texels before it. Returns whether the shadow has changed.
static inline bool shade_texel(const sweep *way, int line, int index)
{
    occlusion_map *map = way->map;
    const int at = way->first + line * way->line_stride + index * way->texel_stride;
    float shadow = 0, distance = (float)map->grid.spacing * OCCLUSION_MAP_RATIO * 8;
    if (line == 0 || index == 0) {
        shadow = shadow_from_outside(map, way->wider, at);
    } else {
        const int behind = at - way->line_stride, aside = behind - way->texel_stride;
        const float own = MAX(map->shadows[behind], map->heights[behind]);
        const float other = MAX(map->shadows[aside], map->heights[aside]);
        const bool by_void = MIN(own, other) <= NO_GROUND;
        shadow = (by_void ? MAX(own, other) : own + (other - own) * way->drift) - way->sinking;
        distance = map->distances[behind] + (map->distances[aside] - map->distances[behind]) * way->drift + way->stride;
    }
    const float height = map->heights[at], passed_on = shadow > height ? distance : 0;
    const bool has_changed = shadow != map->shadows[at] || passed_on != map->distances[at];
    map->shadows[at] = shadow;
    map->distances[at] = passed_on;
    map->texels[at][SHADOW_DEPTH] = half_bits(height <= NO_GROUND ? -way->stride : MAX(shadow - height, -way->stride));
    map->texels[at][SHADOW_BLUR] = half_bits(0.22f * way->stride + 0.012f * distance);
    return has_changed;
}

// A change is propagated from line to line only until it dies out, so a small edit costs little.
loam_window lm_terrain_shadows_update(occlusion_map *map, loam_window changed, const occlusion_map *wider,
                                      loam_vec3 sun)
{
    const int side = map->grid.side;
    const sweep way = plan_sweep(map, wider, sun);
    const loam_window source = mirrored(&way, turned(changed, way.along_x));
    loam_window due = {0, 0, side, 1}, written = {0};
    for (int line = 0; line < side; line++) {
        const loam_window seeded = window_overlap(source, (loam_window){0, line, side, 1});
        due = window_joined(due, seeded);
        loam_window moved = shade_texel(&way, line, 0) ? (loam_window){0, line, 1, 1} : (loam_window){0};
        int least = side, most = -1;
        for (int index = (int)MAX(due.x, 1); index < MIN(due.x + due.width, side); index++) {
            if (shade_texel(&way, line, index)) {
                least = MIN(least, index);
                most = index;
            }
        }
        moved = window_joined(window_joined(moved, seeded), window_between(least, line, most + 1, line + 1));
        // Texels just after a change may have a new blur under the same shadow.
        written = window_joined(window_joined(written, moved), line > 0 ? due : (loam_window){0});
        due = moved.width > 0 ? (loam_window){moved.x, line + 1, moved.width + 1, 1} : moved;
    }
    return turned(mirrored(&way, window_overlap(written, all_texels(map->grid))), way.along_x);
}
