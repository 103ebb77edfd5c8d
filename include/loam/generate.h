// Procedural terrain from a seed. The same settings give bit-identical land on every machine and with any number of
// threads.
//
// Positions in the settings are terrain-local. Positions that the listing calls return are in world space.
#ifndef LOAM_GENERATE_H
#define LOAM_GENERATE_H

#include "base.h"
#include "fields.h"
#include "hooks.h"
#include "terrain.h"

/// The newest version of the generator.
#define LOAM_GENERATOR_VERSION 1

typedef enum loam_shape {
    LOAM_SHAPE_ISLAND, ///< Ranges and plains whose edges sink under the sea. On endless land, an archipelago.
    LOAM_SHAPE_HILLS,
    LOAM_SHAPE_MOUNTAINS,
    LOAM_SHAPE_DUNES, ///< Dry, and sand all over.
    LOAM_SHAPE_PLATEAU,
    LOAM_SHAPE_FLAT, ///< Level at `base`, whatever the controls say.
} loam_shape;

typedef struct loam_generate_desc {
    uint32_t struct_size;
    uint32_t seed;
    int32_t version; ///< The generator's version; by default the newest. A released version never changes its output.
    loam_shape shape;
    bool island;             ///< Sinks the edges of any shape under the sea.
    bool rivers, lakes;      ///< Both are on by default.
    bool function_in_metres; ///< See `function`.

    bool wrap; ///< Makes a torus: land that tiles seamlessly in x and z.
    bool endless;
    loam_vec2 size;      ///< Metres from the first sample to the last. Rounded up to whole cells.
    double cell;         ///< Metres between samples. NaN, the default: 1, or 2 above 8 km.
    loam_extent samples; ///< If not 0, these decide the cell; or the size, if `cell` is given too.
    loam_vec2 corner;    ///< Local x and z of sample (0, 0). NaN, the default, centres the terrain.

    double height;       ///< Metres above `base` that peaks approach and never pass.
    double base;         ///< The elevation of the lowest plains.
    double feature_size; ///< Metres across one mountain. NaN, the default: a third of the side, up to a cap.

    // From 0 to 1. NaN, the default, takes what suits the shape: for the caller's function, 0.
    double roughness; ///< The strength of small detail relative to large.
    double ridges;    ///< From rounded tops to sharp crests.
    double warp;      ///< Domain warp: how far features are bent.
    double erosion;   ///< Below 0.1 there are no rivers or lakes.
    double valleys;   ///< The width of winding valleys with flat beds.

    loam_vec2 level_centre; ///< The centre of an optional disc of level ground.
    double level_radius;    ///< 0, the default, for none.
    double level_height;    ///< NaN, the default, follows the land there.
    /// An arena is a level clearing. This is the chance of one in each square of a grid. Above 0 there is always one at
    /// `spawn`.
    double arenas;
    double arena_spacing; ///< The side of those squares.
    double arena_radius;
    loam_vec2 spawn;

    /// The caller's own shape, in place of `shape`: set function.height. It returns a fraction of `height` from 0 to 1,
    /// or with `function_in_metres` metres above `base`. It and `after` are called from many threads at once.
    loam_function function;
    loam_function after; ///< A post-process for the finished ground and the level of its water: set after.after.
    /// Endless land needs known bounds, so there the results of the two functions are clamped to these heights. NaN,
    /// the default, means `height` below `base` and twice `height` above it. On endless land the functions also need
    /// names.
    double limits[2];

    /// May be NULL. Properties left at their defaults are chosen to suit the shape: its ground cover, woods and water.
    const loam_properties *properties;
} loam_generate_desc;

LOAM_API void loam_generate_desc_init(loam_generate_desc *desc, size_t size);
LOAM_API const loam_fields *loam_generate_fields(void);

static inline loam_generate_desc loam_generate_defaults(void)
{
    loam_generate_desc desc;
    loam_generate_desc_init(&desc, sizeof desc);
    return desc;
}

/// Adds a generated heightfield, made on all the world's threads. Returns a handle with id 0 on failure.
LOAM_API loam_terrain loam_generate(loam_world *world, const loam_generate_desc *desc, loam_error *error);

/// The settings that a terrain was generated from. `desc` must come from loam_generate_defaults. Fails on a terrain
/// that was made another way. Of the caller's functions, bounded land and a torus keep only the names, which are valid
/// as long as the terrain.
LOAM_API bool loam_terrain_get_generator(const loam_world *world, loam_terrain terrain, loam_generate_desc *desc,
                                         loam_error *error);

/// The heights of a shape at any points, without making a terrain: what loam_generate gives with no erosion and no
/// level ground, before it rounds them. Allocates nothing.
LOAM_API bool loam_shape_heights(const loam_generate_desc *desc, const loam_vec2 *points, size_t count, float *heights,
                                 loam_error *error);

/// As loam_shape_heights, for one point. It resolves the settings at every call, so prefer batches. NaN if the settings
/// are invalid.
LOAM_API double loam_shape_height(const loam_generate_desc *desc, double x, double z);

typedef struct loam_arena {
    loam_vec3 centre; ///< On the ground as it is now.
    double radius;    ///< The radius of the ground that was made level.
    uint64_t reserved[2];
} loam_arena;

/// Writes up to `capacity` of the arenas whose centres lie in an area, and returns how many there are, or -1 on
/// failure. With no area: all of bounded land, or a torus's first period. Safe from any thread.
LOAM_API int32_t loam_arena_list(const loam_world *world, loam_terrain terrain, const loam_rect *area,
                                 loam_arena *arenas, int32_t capacity, loam_error *error);

#endif
