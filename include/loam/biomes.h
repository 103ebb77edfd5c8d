// Biome regions: discs that mark where a forest, a lake or anything else belongs. They are saved with their terrain,
// move with it, and are undone like any edit.
#ifndef LOAM_BIOMES_H
#define LOAM_BIOMES_H

#include "base.h"
#include "fields.h"

#define LOAM_BIOME_NAME_SIZE 32

typedef struct loam_biome_region {
    /// "forest", "lake", "mountain", "hills", "path", or a name of your own.
    char biome[LOAM_BIOME_NAME_SIZE];
    loam_vec2 centre; ///< Terrain-local.
    double radius;    ///< The weight is full out to here. Above 0.
    double feather;   ///< Metres beyond the radius over which the weight fades. NaN means 0.3 of the radius.
    double density;   ///< The full weight, from 0 to 1.
    uint32_t id;      ///< Assigned by Loam when the region is added.
    uint64_t reserved[4];
} loam_biome_region;

LOAM_API const loam_fields *loam_biome_region_fields(void);

/// A region with the default feather and a density of 1.
LOAM_API loam_biome_region loam_biome_region_of(const char *biome, double x, double z, double radius);

/// Returns the region's id, or 0 on failure. The id of a region that was removed is never given out again.
LOAM_API uint32_t loam_biome_add(loam_world *world, loam_terrain terrain, const loam_biome_region *region,
                                 loam_error *error);
LOAM_API bool loam_biome_remove(loam_world *world, loam_terrain terrain, uint32_t id, loam_error *error);

/// Writes up to `capacity` regions, oldest first, and returns how many there are, or -1 on failure.
LOAM_API int32_t loam_biome_list(const loam_world *world, loam_terrain terrain, loam_biome_region *regions,
                                 int32_t capacity, loam_error *error);

/// One region's weight at terrain-local (x, z).
LOAM_API double loam_biome_region_weight(const loam_biome_region *region, double x, double z);

/// A biome's weight at world (x, z): the greatest among its regions, or 0. It is a query like those of query.h, and
/// NaN on failure.
LOAM_API double loam_biome_weight_at(const loam_world *world, loam_terrain terrain, const char *biome, double x,
                                     double z);

#endif
