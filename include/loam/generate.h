// Land from a seed. The same settings give the same bits on every machine and with any number of threads.
#ifndef LOAM_GENERATE_H
#define LOAM_GENERATE_H

#include "base.h"
#include "fields.h"
#include "hooks.h"
#include "terrain.h"

typedef struct loam_generate_desc {
    uint32_t struct_size;
    uint32_t seed;
    int32_t version;  ///< Of the generator. A released version never changes its output.
    loam_vec2 size;   ///< Metres from the first sample to the last. Rounded up to whole cells.
    double cell;      ///< Metres between samples. NaN, the default: 1, or 2 above 8 km.
    loam_vec2 corner; ///< Local x and z of sample (0, 0). NaN, the default, centres the terrain.
    bool wrap;        ///< Makes a torus.
    bool endless;
    double height;                     ///< Metres that peaks approach and never pass.
    const loam_properties *properties; ///< NULL for the defaults.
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
/// that was made another way.
LOAM_API bool loam_terrain_get_generator(const loam_world *world, loam_terrain terrain, loam_generate_desc *desc,
                                         loam_error *error);

#endif
