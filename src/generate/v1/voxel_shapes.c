#include "generate/v1/voxel_shapes.h"

#include "base/hash.h"
#include "base/maths/maths.h"

#include <assert.h>

enum {
    ARCHES = 5,
    MOST_PARTS = 16 + 8 * ARCHES
};

/// A preset is laid out on an endless volume as if that were this many voxels across.
#define ENDLESS_STAGE 256.0

typedef struct solid_builder {
    loam_density parts[MOST_PARTS];
    int32_t count;
    uint64_t random;
    loam_vec3 size;
} solid_builder;

static loam_density *add_part(solid_builder *builder, loam_density part)
{
    assert(builder->count < MOST_PARTS);
    builder->parts[builder->count] = part;
    return &builder->parts[builder->count++];
}

static uint32_t next_seed(solid_builder *builder)
{
    builder->random = hash_mix(builder->random, 1);
    return (uint32_t)builder->random;
}

static double random_between(solid_builder *builder, double low, double high)
{
    return low + (high - low) * next_seed(builder) / 0x1p32;
}

static loam_density *roughened(solid_builder *builder, const loam_density *smooth, double wavelength, double amplitude)
{
    loam_density *rough = add_part(builder, loam_density_roughen(smooth, next_seed(builder), wavelength, amplitude));
    rough->octaves = 3;
    return rough;
}

static const loam_density *build_caves(solid_builder *builder, double unit)
{
    loam_density *hills = add_part(builder, loam_density_ground(next_seed(builder), 150 * unit, 12 * unit, 48 * unit));
    hills->octaves = 5;
    loam_density *tunnels = add_part(builder, loam_density_caves(next_seed(builder), 72 * unit, 4.5 * unit));
    tunnels->octaves = 2;
    loam_density *walls = roughened(builder, tunnels, 12 * unit, 2 * unit);
    walls->octaves = 2;
    return add_part(builder, loam_density_subtract(hills, walls, 2 * unit));
}

// An arch is the top of a sphere, cut to a slab, with a smaller sphere subtracted from under it.
static const loam_density *build_arch(solid_builder *builder, loam_vec3 foot, double span, double turn)
{
    const loam_density *crown = add_part(builder, loam_density_sphere(foot, 0.8 * span));
    loam_density *slab = add_part(builder, loam_density_box(foot, (loam_vec3){2 * span, 2 * span, 0.24 * span}));
    slab->turn = turn;
    const double lean = random_between(builder, -0.1, 0.1) * span;
    const loam_vec3 eye = {foot.x + lean * lm_cos_degrees(turn), foot.y + 0.17 * span,
                           foot.z - lean * lm_sin_degrees(turn)};
    const loam_density *fin = add_part(builder, loam_density_intersect(crown, slab, 0.12 * span));
    return add_part(builder,
                    loam_density_subtract(fin, add_part(builder, loam_density_sphere(eye, 0.42 * span)), 0.1 * span));
}

static const loam_density *build_arches(solid_builder *builder, double unit)
{
    const double floor = -20 * unit;
    const double turn = random_between(builder, -30, 30);
    const double start = random_between(builder, 0, 360);
    const loam_density *arches = build_arch(builder, (loam_vec3){0, floor, 0}, 52 * unit, turn);
    for (int32_t i = 1; i < ARCHES; i++) {
        const double bearing = start + 360.0 * i / (ARCHES - 1);
        const double away = random_between(builder, 0.26, 0.34);
        const loam_vec3 foot = {away * builder->size.x * lm_cos_degrees(bearing), floor,
                                away * builder->size.z * lm_sin_degrees(bearing)};
        const double span = random_between(builder, 26, 40) * unit;
        const loam_density *next = build_arch(builder, foot, span, turn + random_between(builder, -35, 35));
        arches = add_part(builder, loam_density_union(arches, next, 3 * unit));
    }
    loam_density *desert = add_part(builder, loam_density_ground(next_seed(builder), 110 * unit, floor, 10 * unit));
    desert->octaves = 4;
    return add_part(builder, loam_density_union(desert, roughened(builder, arches, 13 * unit, 3.2 * unit), 7 * unit));
}

solid *lm_voxel_shape(const loam_allocator *allocator, const loam_voxel_desc *desc, const voxel_lattice *lattice,
                      loam_error *error)
{
    const double cell = lattice->cell[0];
    const int32_t *cells = lattice->cells;
    solid_builder builder = {.random = desc->seed,
                             .size = {ENDLESS_STAGE * cell, ENDLESS_STAGE * cell, ENDLESS_STAGE * cell}};
    if (cells[0] > 0) {
        builder.size = (loam_vec3){cells[0] * cell, cells[1] * cell, cells[2] * cell};
    }
    // Features are sized in metres, unless the voxels are too large for that or the volume is too small.
    const double narrowest = MIN(builder.size.x, builder.size.z);
    const double unit = MIN(MAX(cell, 1.0), MIN(builder.size.y / 128, narrowest / 128));
    const loam_density *root =
        desc->shape == LOAM_VOXEL_CAVES ? build_caves(&builder, unit)
        : desc->shape == LOAM_VOXEL_ARCHES
            ? build_arches(&builder, unit)
            : add_part(&builder, loam_density_sphere((loam_vec3){0, 0, 0}, 0.4 * MIN(narrowest, builder.size.y)));
    return lm_solid_create(allocator, root, lattice, error);
}
