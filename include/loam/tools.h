// The editing tools. Each has a struct of parameters, a defaults function and a function that applies it:
//
//     loam_raise_tool desc = loam_raise_tool_defaults();
//     desc.amount = 2;
//     loam_apply_raise(world, terrain, loam_brush(0, 0, 8), &desc, &error);
//
// For a batch or a stroke, loam_raise_edit(terrain, target, &desc) returns the same thing as a loam_edit. `desc` may be
// NULL, for the defaults. Positions and heights are terrain-local metres. docs/tools.md has every range and default.
#ifndef LOAM_TOOLS_H
#define LOAM_TOOLS_H

#include "biomes.h"
#include "edit.h"
#include "generate.h"
#include "layers.h"

#define LOAM_TOOL(name)                                                                                                \
    static inline loam_##name##_tool loam_##name##_tool_defaults(void)                                                 \
    {                                                                                                                  \
        loam_##name##_tool desc;                                                                                       \
        loam_tool_init(#name, &desc, sizeof desc);                                                                     \
        return desc;                                                                                                   \
    }                                                                                                                  \
    static inline loam_edit loam_##name##_edit(loam_terrain land, loam_target target, const loam_##name##_tool *desc)  \
    {                                                                                                                  \
        return loam_edit_of(land, #name, target, desc);                                                                \
    }                                                                                                                  \
    static inline bool loam_apply_##name(loam_world *world, loam_terrain land, loam_target target,                     \
                                         const loam_##name##_tool *desc, loam_error *error)                            \
    {                                                                                                                  \
        const loam_edit edit = loam_edit_of(land, #name, target, desc);                                                \
        return loam_apply(world, &edit, error);                                                                        \
    }

/// How new heights are combined with the ground. LOAM_BLEND_REPLACE also clears water, flow and sediment.
typedef enum loam_blend {
    LOAM_BLEND_ADD,
    LOAM_BLEND_REPLACE,
    LOAM_BLEND_MIN,
    LOAM_BLEND_MAX,
} loam_blend;

/// Replaces the ground by level ground at `height`, with no water.
typedef struct loam_flat_tool {
    uint32_t struct_size;
    double height;
} loam_flat_tool;
LOAM_TOOL(flat)

/// Gradient noise: base + amplitude * fBm.
typedef struct loam_noise_tool {
    uint32_t struct_size;
    uint32_t seed;
    loam_blend mode;
    int32_t octaves;
    double wavelength, gain;
    double amplitude, base;
} loam_noise_tool;
LOAM_TOOL(noise)

/// Blends in land of one of the generator's shapes, sized to fit the target, with no rivers or lakes.
typedef struct loam_landform_tool {
    uint32_t struct_size;
    uint32_t seed;
    int32_t version; ///< The generator's version. The default is 1 in every release, so that an edit keeps its result.
    loam_shape shape;
    loam_blend mode;
    double amplitude, base;
    double feature_size, roughness, ridges, erosion; ///< As in loam_generate_desc.
} loam_landform_tool;
LOAM_TOOL(landform)

typedef struct loam_raise_tool {
    uint32_t struct_size;
    double amount;
} loam_raise_tool, loam_lower_tool;
LOAM_TOOL(raise)
LOAM_TOOL(lower)

typedef struct loam_smooth_tool {
    uint32_t struct_size;
    double strength;
    int32_t reach; ///< Samples each way that are averaged.
} loam_smooth_tool;
LOAM_TOOL(smooth)

typedef struct loam_flatten_tool {
    uint32_t struct_size;
    double height; ///< NaN, the default, takes the ground at the target's centre, or where a stroke begins.
    double strength;
} loam_flatten_tool;
LOAM_TOOL(flatten)

/// Hydraulic and thermal erosion: running water cuts gullies and deposits sediment, and steep ground slumps.
typedef struct loam_erode_tool {
    uint32_t struct_size;
    int32_t passes;
    double strength, slumping;
    double rest_angle; ///< The angle of repose, in degrees. Steeper ground slumps.
} loam_erode_tool;
LOAM_TOOL(erode)

/// Stamps a grid of heights onto the ground, placed, rotated and scaled. The new height is offset + scale * height.
typedef struct loam_stamp_tool {
    uint32_t struct_size;
    loam_blend mode;
    loam_floats heights; ///< Row by row.
    loam_extent samples; ///< 0, the default, for a square grid.
    loam_vec2 centre;    ///< NaN, the default, takes the target's.
    loam_vec2 size;      ///< From the first sample to the last. NaN, the default, takes the target's.
    double turn;         ///< Degrees about y.
    double scale, offset;
    double fade; ///< Metres inside the grid's edge over which it fades out.
} loam_stamp_tool;
LOAM_TOOL(stamp)

/// Cuts and fills a road bed along a spline, with an even grade between its control points. Where the road crosses
/// itself, both parts meet at one height.
typedef struct loam_road_tool {
    uint32_t struct_size;
    loam_points points; ///< A y of NaN follows the ground there.
    double width;
    double banks; ///< Metres on each side over which it blends into the land.
    bool curved, closed;
    bool painted; ///< Paints the bed with `layer`.
    loam_layer layer;
} loam_road_tool;
LOAM_TOOL(road)

/// Writes up to `capacity` points along a road's centre line, evenly spaced and at most `spacing` metres apart, and
/// returns how many there are, or -1. They run from the first control point to the last; a closed road does not repeat
/// its start. Each y is NaN, so a road that is laid along these points follows the land.
LOAM_API int32_t loam_road_trace(const loam_road_tool *road, double spacing, loam_vec3 *points, int32_t capacity,
                                 loam_error *error);

/// As a road, but it only lowers the ground.
typedef struct loam_valley_tool {
    uint32_t struct_size;
    loam_points points; ///< A y of NaN lies `depth` under the ground there.
    double width, banks, depth;
    bool curved, closed;
} loam_valley_tool;
LOAM_TOOL(valley)

typedef struct loam_paint_tool {
    uint32_t struct_size;
    loam_layer layer;
    double strength;
} loam_paint_tool;
LOAM_TOOL(paint)

/// Removes paint, so that the layer rules decide the ground's layers again.
typedef struct loam_unpaint_tool {
    uint32_t struct_size;
    double strength;
} loam_unpaint_tool;
LOAM_TOOL(unpaint)

/// Cuts a hole at every sample in the target, or with `fill` closes the holes there.
typedef struct loam_hole_tool {
    uint32_t struct_size;
    bool fill;
} loam_hole_tool;
LOAM_TOOL(hole)

/// Sets the level of inland water in the target, or with `drain` removes the water.
typedef struct loam_water_tool {
    uint32_t struct_size;
    double level; ///< NaN, the default, takes the ground at the target's centre, or where a stroke begins.
    bool drain;
} loam_water_tool;
LOAM_TOOL(water)

/// Keeps vegetation and rocks off the ground around each sample in the target, even if the scatter rules change later.
typedef struct loam_clear_tool {
    uint32_t struct_size;
    loam_rule rule; ///< The default is all.
    bool regrow;    ///< Restores what was cleared. With LOAM_RULE_ALL, it also restores felled instances.
} loam_clear_tool;
LOAM_TOOL(clear)

/// Removes the scatter instance nearest the brush's centre, if the brush covers any. To remove one by its id,
/// loam_scatter_fell is simpler.
typedef struct loam_fell_tool {
    uint32_t struct_size;
    loam_rule rule; ///< The default is all.
    char id[17];    ///< The id of the instance to remove, in hexadecimal; or empty, for the nearest.
} loam_fell_tool;
LOAM_TOOL(fell)

/// Adds a biome region with the brush's centre and radius, or removes that biome's regions whose centres it covers.
typedef struct loam_biome_tool {
    uint32_t struct_size;
    char name[LOAM_BIOME_NAME_SIZE];
    double fade; ///< The region's feather.
    double density;
    bool remove;
} loam_biome_tool;
LOAM_TOOL(biome)

typedef enum loam_brush_shape {
    LOAM_BRUSH_SPHERE,
    LOAM_BRUSH_CUBE, ///< Its side is twice the brush's radius.
} loam_brush_shape;

/// On voxels, `dig` removes rock and `build` adds it. By default they remove or add exactly the target's shape.
typedef struct loam_dig_tool {
    uint32_t struct_size;
    loam_brush_shape shape;
    double strength;
    double falloff; ///< The share of the shape, from its rim in, over which the strength fades.
} loam_dig_tool, loam_build_tool;
LOAM_TOOL(dig)
LOAM_TOOL(build)

/// Digs caves into a heightfield: see voxel.h. The tools for voxels work on those caves too.
typedef struct loam_excavate_tool {
    uint32_t struct_size;
    loam_brush_shape shape;
    double strength, falloff;
    bool fill; ///< Puts back the rock that was dug.
    /// The largest voxel size in metres, used only for a heightfield's first cave. NaN means 1. A voxel is also at most
    /// half of the heightfield's cell.
    double cell;
} loam_excavate_tool;
LOAM_TOOL(excavate)

#undef LOAM_TOOL

#endif
