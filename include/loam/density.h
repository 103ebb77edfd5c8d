// Solids for voxel terrain, built from signed distance functions (SDFs) by constructive solid geometry (CSG). The
// density is negative in rock and positive in air, and is roughly the distance to the surface in metres.
//
//     const loam_density ball = loam_density_sphere((loam_vec3){0, 0, 0}, 20);
//     const loam_density shaft = loam_density_box((loam_vec3){0, 0, 0}, (loam_vec3){8, 8, 50});
//     const loam_density bead = loam_density_subtract(&ball, &shaft, 2);
//
// Positions are terrain-local metres. A call that takes a density copies its whole tree.
#ifndef LOAM_DENSITY_H
#define LOAM_DENSITY_H

#include "base.h"
#include "fields.h"
#include "hooks.h"

/// The most nodes in a density's tree.
#define LOAM_MAX_DENSITY_PARTS 512
/// How deeply `second` may nest. Chains through `first` may be of any length.
#define LOAM_MAX_DENSITY_DEPTH 6

/// The comment on each type names the members of loam_density that it uses.
typedef enum loam_density_type {
    LOAM_DENSITY_SPHERE,    ///< centre, radius
    LOAM_DENSITY_BOX,       ///< centre, size, turn
    LOAM_DENSITY_PLANE,     ///< Through `centre`, with air on the side of `normal`.
    LOAM_DENSITY_GROUND,    ///< Rock below base + amplitude * noise(x, z).
    LOAM_DENSITY_CAVES,     ///< Winding tunnels of about `radius`, as a solid: subtract them.
    LOAM_DENSITY_FUNCTION,  ///< function.density, with the optional hints slope, bottom and top
    LOAM_DENSITY_ROUGHEN,   ///< `first`, with its surface moved up to `amplitude` by noise.
    LOAM_DENSITY_UNION,     ///< first, second, smoothness
    LOAM_DENSITY_INTERSECT, ///< first, second, smoothness
    LOAM_DENSITY_SUBTRACT,  ///< first, second, smoothness. `second` is taken out of `first`.
} loam_density_type;

typedef struct loam_density {
    uint32_t struct_size;
    loam_density_type type;
    const struct loam_density *first, *second;
    double smoothness; ///< Metres over which a join is rounded. 0 is sharp.
    loam_vec3 centre, size, normal;
    double radius;
    double turn; ///< Degrees about y.
    double base, amplitude;
    uint32_t seed; ///< These four are as in loam_noise_desc.
    int32_t octaves;
    double wavelength;
    bool ridged;
    /// For LOAM_DENSITY_GROUND, function.height may replace the noise; its result is clamped to between -1 and 1. A
    /// function is saved by its name, and must be supplied again when the world is opened.
    loam_function function;
    /// `slope`, `bottom` and `top` are hints about function.density that let Loam skip solid rock and empty air. With
    /// all three left as NaN, each height query on an endless volume has 65,536 voxels to search.
    /// `slope` is the most that the density changes in a metre (its Lipschitz constant): 1 for a true distance. Ground
    /// may be missed where the density changes faster.
    double slope;
    double bottom, top; ///< The density is negative everywhere under `bottom`, and positive over `top`.
} loam_density;

LOAM_API void loam_density_init(loam_density *density, size_t size);
LOAM_API const loam_fields *loam_density_fields(void);

static inline loam_density loam_density_of(loam_density_type type, const loam_density *first,
                                           const loam_density *second, double smoothness)
{
    loam_density density;
    loam_density_init(&density, sizeof density);
    density.type = type;
    density.first = first;
    density.second = second;
    density.smoothness = smoothness;
    return density;
}

static inline loam_density loam_density_sphere(loam_vec3 centre, double radius)
{
    loam_density density = loam_density_of(LOAM_DENSITY_SPHERE, NULL, NULL, 0);
    density.centre = centre;
    density.radius = radius;
    return density;
}

static inline loam_density loam_density_box(loam_vec3 centre, loam_vec3 size)
{
    loam_density density = loam_density_of(LOAM_DENSITY_BOX, NULL, NULL, 0);
    density.centre = centre;
    density.size = size;
    return density;
}

static inline loam_density loam_density_plane(loam_vec3 point, loam_vec3 normal)
{
    loam_density density = loam_density_of(LOAM_DENSITY_PLANE, NULL, NULL, 0);
    density.centre = point;
    density.normal = normal;
    return density;
}

static inline loam_density loam_density_ground(uint32_t seed, double wavelength, double base, double amplitude)
{
    loam_density density = loam_density_of(LOAM_DENSITY_GROUND, NULL, NULL, 0);
    density.seed = seed;
    density.wavelength = wavelength;
    density.base = base;
    density.amplitude = amplitude;
    return density;
}

static inline loam_density loam_density_caves(uint32_t seed, double wavelength, double radius)
{
    loam_density density = loam_density_of(LOAM_DENSITY_CAVES, NULL, NULL, 0);
    density.seed = seed;
    density.octaves = 2;
    density.wavelength = wavelength;
    density.radius = radius;
    return density;
}

static inline loam_density loam_density_from(loam_function function)
{
    loam_density density = loam_density_of(LOAM_DENSITY_FUNCTION, NULL, NULL, 0);
    density.function = function;
    return density;
}

static inline loam_density loam_density_roughen(const loam_density *solid, uint32_t seed, double wavelength,
                                                double amplitude)
{
    loam_density density = loam_density_of(LOAM_DENSITY_ROUGHEN, solid, NULL, 0);
    density.seed = seed;
    density.wavelength = wavelength;
    density.amplitude = amplitude;
    return density;
}

static inline loam_density loam_density_union(const loam_density *first, const loam_density *second, double smoothness)
{
    return loam_density_of(LOAM_DENSITY_UNION, first, second, smoothness);
}

static inline loam_density loam_density_intersect(const loam_density *first, const loam_density *second,
                                                  double smoothness)
{
    return loam_density_of(LOAM_DENSITY_INTERSECT, first, second, smoothness);
}

static inline loam_density loam_density_subtract(const loam_density *first, const loam_density *second,
                                                 double smoothness)
{
    return loam_density_of(LOAM_DENSITY_SUBTRACT, first, second, smoothness);
}

#endif
