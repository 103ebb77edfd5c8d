// Voxel terrain, for overhangs, arches and caves: making it, and reading its density, which is a signed distance field
// (SDF). voxel_mesh.h has its meshes.
//
// Rays, sweeps, tools, undo, saving and deltas work on it as they do on a heightfield. Only edited chunks are stored.
//
// The caves that `excavate` digs in a heightfield are a voxel terrain too (see loam_terrain_info.caves). They share
// their heightfield's properties and lifetime, and a query of the heightfield includes them.
#ifndef LOAM_VOXEL_H
#define LOAM_VOXEL_H

#include "density.h"
#include "query.h"
#include "terrain.h"
#include "voxel_mesh.h"

/// The most voxels along a side of a bounded volume.
#define LOAM_MAX_VOXELS 1048576

typedef enum loam_voxel_shape {
    LOAM_VOXEL_CAVES,  ///< Hills, with tunnels under them that come out here and there.
    LOAM_VOXEL_ARCHES, ///< Fins and arches of rock.
    LOAM_VOXEL_SPHERE, ///< A closed ball inside the volume.
} loam_voxel_shape;

typedef struct loam_voxel_desc {
    uint32_t struct_size;
    /// The volume is centred on the local origin, and closed: where rock meets its sides there is a wall.
    loam_vec3 size;
    int32_t chunks[3];   ///< Where they are not 0, the size in chunks along x, y and z, in place of `size`.
    bool endless;        ///< Along all three axes.
    double cell;         ///< Metres along a voxel's side.
    int32_t chunk_cells; ///< Voxels along a chunk's side: 8, 16 or 32.
    double surface;      ///< The isovalue: the density at which the surface lies.
    loam_voxel_shape shape;
    uint32_t seed;
    /// Either of these replaces `shape`. `density_json` is a density in the form that world.json uses, such as
    ///     {"type": "subtract", "first": {"type": "sphere", "radius": 20},
    ///      "second": {"type": "box", "size": [8, 8, 50]}}
    const loam_density *density;
    const char *density_json;
    const loam_properties *properties; ///< NULL for the defaults.
    /// The generator version that turns `shape` and `seed` into a density. The terrain keeps and saves that density.
    int32_t version;
} loam_voxel_desc;

LOAM_API void loam_voxel_desc_init(loam_voxel_desc *desc, size_t size);
LOAM_API const loam_fields *loam_voxel_fields(void);

static inline loam_voxel_desc loam_voxel_defaults(void)
{
    loam_voxel_desc desc;
    loam_voxel_desc_init(&desc, sizeof desc);
    return desc;
}

/// Adds a voxel terrain. It returns at once, since chunks are made on demand. A handle with id 0 on failure.
LOAM_API loam_terrain loam_voxel_create(loam_world *world, const loam_voxel_desc *desc, loam_error *error);

/// The density at a world point. It is below the terrain's `surface` value exactly when the point is inside the
/// full-detail mesh. For a heightfield it is the height above the ground, or the density of its caves if that is
/// greater. It is a query like those of query.h, and gives NaN on failure and where a heightfield has no ground.
LOAM_API double loam_density_at(const loam_world *world, loam_terrain terrain, loam_vec3 point);

/// Without ground, the density is NaN.
typedef struct loam_density_sample {
    loam_status status;
    double density;
    uint64_t reserved[2];
} loam_density_sample;

/// As loam_density_at, with a status. In a world that never waits, LOAM_COARSE marks an estimate: from a heightfield's
/// coarser level, or from unedited voxels whose edits have not been streamed in yet.
LOAM_API loam_density_sample loam_density_sample_at(const loam_world *world, loam_terrain terrain, loam_vec3 point);

/// A box of samples: the index of the first, and how many there are along x, y and z.
typedef struct loam_block {
    int64_t x, y, z;
    int32_t width, height, depth;
} loam_block;

/// Copies out the densities of a level, whose sample i is the terrain's sample i * 2^level. Sample (i, j, k) of the
/// block goes to index (j * depth + k) * width + i. Outside a bounded volume is air.
LOAM_API bool loam_read_densities(const loam_world *world, loam_terrain terrain, int32_t level, loam_block block,
                                  float *densities, loam_error *error);

#endif
