// Bounds a solid's density within a box by interval arithmetic, so that chunks with no surface can be skipped.
#include "base/maths/maths.h"
#include "generate/density/density.h"

/// Voxels by which rounding may carry a density past its limits.
#define SLACK 0.05
#define UNKNOWN 1e30

typedef struct interval {
    double low, high;
} interval;

/// A box by its middle, measured from a part's centre, and half its size.
typedef struct offset_box {
    loam_vec3 middle, half;
} offset_box;

static offset_box offset_from(loam_box box, loam_vec3 centre)
{
    return (offset_box){vec3_subtract(vec3_scale(vec3_add(box.min, box.max), 0.5), centre),
                        vec3_scale(vec3_subtract(box.max, box.min), 0.5)};
}

// The least (`sign` -1) or greatest distance from the centre along each axis.
static loam_vec3 reach(offset_box box, double sign)
{
    return (loam_vec3){MAX(fabs(box.middle.x) + sign * box.half.x, 0), MAX(fabs(box.middle.y) + sign * box.half.y, 0),
                       MAX(fabs(box.middle.z) + sign * box.half.z, 0)};
}

static double distance_to_box(loam_vec3 from_centre, loam_vec3 size)
{
    const loam_vec3 out = vec3_subtract(from_centre, vec3_scale(size, 0.5));
    return vec3_length((loam_vec3){MAX(out.x, 0), MAX(out.y, 0), MAX(out.z, 0)}) +
           MIN(MAX(MAX(out.x, out.y), out.z), 0);
}

static interval bound_box(const density_part *part, offset_box box)
{
    const double sine = part->sine, cosine = part->cosine;
    const offset_box turned = {
        {box.middle.x * cosine - box.middle.z * sine, box.middle.y, box.middle.x * sine + box.middle.z * cosine},
        {box.half.x * fabs(cosine) + box.half.z * fabs(sine), box.half.y,
         box.half.x * fabs(sine) + box.half.z * fabs(cosine)}};
    return (interval){distance_to_box(reach(turned, -1), part->given.size),
                      distance_to_box(reach(turned, 1), part->given.size)};
}

static interval bound_plane(loam_vec3 normal, offset_box box)
{
    const double middle = vec3_dot(normal, box.middle);
    const double spread = vec3_dot((loam_vec3){fabs(normal.x), fabs(normal.y), fabs(normal.z)}, box.half);
    return (interval){middle - spread, middle + spread};
}

// Widens bounds for noise, which is subtracted from the density after being scaled by the amplitude.
static interval less_noise(const loam_density *given, interval values)
{
    const bool is_one_sided = given->ridged && !given->function.height;
    return (interval){values.low - given->amplitude, values.high + (is_one_sided ? 0 : given->amplitude)};
}

static interval bound_function(const density_part *part, const loam_box *box)
{
    const loam_density *given = &part->given;
    interval values = {-UNKNOWN, UNKNOWN};
    if (!isnan(given->slope)) {
        const offset_box whole = offset_from(*box, (loam_vec3){0, 0, 0});
        const double middle =
            given->function.density(given->function.context, whole.middle.x, whole.middle.y, whole.middle.z);
        const double spread = given->slope * vec3_length(whole.half);
        values = fabs(middle) < UNKNOWN ? (interval){middle - spread, middle + spread} : values;
    }
    // The bounds are clamped beyond the ceiling and the floor, as sample_function clamps the samples.
    values.low = box->min.y >= part->ceiling ? MAX(values.low, box->min.y - part->ceiling) : values.low;
    values.high = box->max.y >= part->ceiling ? MAX(values.high, box->max.y - part->ceiling) : values.high;
    values.low = box->min.y <= part->floor ? MIN(values.low, box->min.y - part->floor) : values.low;
    values.high = box->max.y <= part->floor ? MIN(values.high, box->max.y - part->floor) : values.high;
    return values;
}

static interval negated(interval values)
{
    return (interval){-values.high, -values.low};
}

static interval least_of(interval a, interval b, double smoothness)
{
    return (interval){smooth_min(a.low, b.low, smoothness), smooth_min(a.high, b.high, smoothness)};
}

static interval bound(const density_part *part, const loam_box *box)
{
    const loam_density *given = &part->given;
    const interval first = part->first ? bound(part->first, box) : (interval){0};
    const interval second = part->second ? bound(part->second, box) : (interval){0};
    const offset_box offset = offset_from(*box, given->centre);
    switch (given->type) {
    case LOAM_DENSITY_SPHERE:
        return (interval){vec3_length(reach(offset, -1)) - given->radius,
                          vec3_length(reach(offset, 1)) - given->radius};
    case LOAM_DENSITY_BOX:
        return bound_box(part, offset);
    case LOAM_DENSITY_PLANE:
        return bound_plane(part->normal, offset);
    case LOAM_DENSITY_GROUND:
        return less_noise(given, (interval){box->min.y - given->base, box->max.y - given->base});
    case LOAM_DENSITY_CAVES:
        return (interval){-given->radius, UNKNOWN};
    case LOAM_DENSITY_ROUGHEN:
        return less_noise(given, first);
    case LOAM_DENSITY_UNION:
        return least_of(first, second, given->smoothness);
    case LOAM_DENSITY_INTERSECT:
        return negated(least_of(negated(first), negated(second), given->smoothness));
    case LOAM_DENSITY_SUBTRACT:
        return negated(least_of(negated(first), second, given->smoothness));
    default:
        return bound_function(part, box);
    }
}

// Whether the box reaches the sides of a bounded volume, where there is always air.
static bool meets_sides(const voxel_lattice *lattice, loam_box box)
{
    const double ends[3][2] = {{box.min.x, box.max.x}, {box.min.y, box.max.y}, {box.min.z, box.max.z}};
    bool meets = false;
    for (int32_t axis = 0; axis < 3 && lattice->cells[axis] > 0; axis++) {
        meets = meets || ends[axis][0] < lattice_place(lattice, axis, 1) - lattice->cell[axis] / 2 ||
                ends[axis][1] > lattice_place(lattice, axis, lattice->cells[axis]) - lattice->cell[axis] / 2;
    }
    return meets;
}

bool lm_solid_may_cross(const solid *shape, loam_box box)
{
    const interval values = bound(shape->parts, &box);
    const double slack = SLACK * shape->lattice.cell[1];
    return values.low <= shape->surface + slack &&
           (values.high >= shape->surface - slack || meets_sides(&shape->lattice, box));
}
