#include "generate/v1/voxel_shapes.h"

#include "base/hash.h"
#include "base/maths/maths.h"

enum {
    ARCHES = 5,
    MOST_PARTS = 16 + 8 * ARCHES
};

/// The voxels across that an endless volume is planned as.
#define ENDLESS_STAGE 256.0

typedef struct sketch {
    loam_density parts[MOST_PARTS];
    int32_t count;
    uint64_t random;
    loam_vec3 size;
} sketch;

static loam_density *keep(sketch *plan, loam_density part)
{
    plan->parts[plan->count] = part;
    return &plan->parts[plan->count++];
}

static uint32_t next_seed(sketch *plan)
{
    plan->random = hash_mix(plan->random, 1);
    return (uint32_t)plan->random;
}

static double between(sketch *plan, double low, double high)
{
    return low + (high - low) * next_seed(plan) / 0x1p32;
}

static loam_density *roughened(sketch *plan, const loam_density *smooth, double wavelength, double amplitude)
{
    loam_density *rough = keep(plan, loam_density_roughen(smooth, next_seed(plan), wavelength, amplitude));
    rough->octaves = 3;
    return rough;
}

static const loam_density *sketch_caves(sketch *plan, double unit)
{
    loam_density *hills = keep(plan, loam_density_ground(next_seed(plan), 150 * unit, 12 * unit, 48 * unit));
    hills->octaves = 5;
    loam_density *tunnels = keep(plan, loam_density_caves(next_seed(plan), 72 * unit, 4.5 * unit));
    tunnels->octaves = 2;
    loam_density *walls = roughened(plan, tunnels, 12 * unit, 2 * unit);
    walls->octaves = 2;
    return keep(plan, loam_density_subtract(hills, walls, 2 * unit));
}

// A fin of rock: the top of a ball, cut to a slab, with a smaller ball taken out from under it.
static const loam_density *sketch_arch(sketch *plan, loam_vec3 foot, double span, double turn)
{
    const loam_density *crown = keep(plan, loam_density_sphere(foot, 0.8 * span));
    loam_density *slab = keep(plan, loam_density_box(foot, (loam_vec3){2 * span, 2 * span, 0.24 * span}));
    slab->turn = turn;
    const double lean = between(plan, -0.1, 0.1) * span;
    const loam_vec3 eye = {foot.x + lean * lm_cos_degrees(turn), foot.y + 0.17 * span,
                           foot.z - lean * lm_sin_degrees(turn)};
    const loam_density *fin = keep(plan, loam_density_intersect(crown, slab, 0.12 * span));
    return keep(plan, loam_density_subtract(fin, keep(plan, loam_density_sphere(eye, 0.42 * span)), 0.1 * span));
}

static const loam_density *sketch_arches(sketch *plan, double unit)
{
    const double floor = -20 * unit;
    const double turn = between(plan, -30, 30);
    const double start = between(plan, 0, 360);
    const loam_density *arches = sketch_arch(plan, (loam_vec3){0, floor, 0}, 52 * unit, turn);
    for (int32_t i = 1; i < ARCHES; i++) {
        const double bearing = start + 360.0 * i / (ARCHES - 1);
        const double away = between(plan, 0.26, 0.34);
        const loam_vec3 foot = {away * plan->size.x * lm_cos_degrees(bearing), floor,
                                away * plan->size.z * lm_sin_degrees(bearing)};
        const double span = between(plan, 26, 40) * unit;
        const loam_density *next = sketch_arch(plan, foot, span, turn + between(plan, -35, 35));
        arches = keep(plan, loam_density_union(arches, next, 3 * unit));
    }
    loam_density *desert = keep(plan, loam_density_ground(next_seed(plan), 110 * unit, floor, 10 * unit));
    desert->octaves = 4;
    return keep(plan, loam_density_union(desert, roughened(plan, arches, 13 * unit, 3.2 * unit), 7 * unit));
}

solid *lm_voxel_shape(const loam_allocator *allocator, const loam_voxel_desc *desc, const voxel_lattice *lattice,
                      loam_error *error)
{
    const double cell = lattice->cell[0];
    const int32_t *cells = lattice->cells;
    sketch plan = {.random = desc->seed, .size = {ENDLESS_STAGE * cell, ENDLESS_STAGE * cell, ENDLESS_STAGE * cell}};
    if (cells[0] > 0) {
        plan.size = (loam_vec3){cells[0] * cell, cells[1] * cell, cells[2] * cell};
    }
    // Features are sized in metres, unless the voxels are too large for that or the volume is too small.
    const double narrowest = MIN(plan.size.x, plan.size.z);
    const double unit = MIN(MAX(cell, 1.0), MIN(plan.size.y / 128, narrowest / 128));
    const loam_density *root =
        desc->shape == LOAM_VOXEL_CAVES ? sketch_caves(&plan, unit)
        : desc->shape == LOAM_VOXEL_ARCHES
            ? sketch_arches(&plan, unit)
            : keep(&plan, loam_density_sphere((loam_vec3){0, 0, 0}, 0.4 * MIN(narrowest, plan.size.y)));
    return lm_solid_create(allocator, root, lattice, error);
}
