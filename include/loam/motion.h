// Moving over the ground without a physics engine: sphere and capsule sweeps (shape casts), and a kinematic character
// controller, the walker, that is built on them.
//
// These are queries like those of query.h, and accept LOAM_WHOLE_WORLD too. In a world that never waits (see stream.h),
// a sweep over ground that is not loaded uses a coarser level, and gives LOAM_COARSE or LOAM_COARSE_MISS.
#ifndef LOAM_MOTION_H
#define LOAM_MOTION_H

#include "base.h"
#include "fields.h"
#include "query.h"

/// All points within `radius` of a segment. With both ends at one place it is a sphere.
typedef struct loam_capsule {
    loam_vec3 from, to;
    double radius;
} loam_capsule;

/// Without a contact, the numbers are NaN and the terrain's id is 0.
typedef struct loam_contact {
    loam_status status;
    loam_terrain terrain;
    double fraction;  ///< The time of impact: the fraction of the motion before the contact, from 0 to 1.
    double depth;     ///< The deepest penetration, if the shape overlaps the ground before it moves. Otherwise 0.
    loam_vec3 point;  ///< On the ground.
    loam_vec3 normal; ///< From that point towards the shape.
    uint64_t reserved[4];
} loam_contact;

/// Where a shape first touches the ground, from above or below, as it is moved by `motion` metres. A motion of zero
/// tests for overlap. The shape may be up to 1024 cells across, and the motion up to LOAM_RAY_REACH cells long.
LOAM_API loam_contact loam_sweep_capsule(const loam_world *world, loam_terrain terrain, loam_capsule capsule,
                                         loam_vec3 motion);
LOAM_API loam_contact loam_sweep_sphere(const loam_world *world, loam_terrain terrain, loam_vec3 centre, double radius,
                                        loam_vec3 motion);

/// A character controller: an upright capsule that walks, steps, slides and falls. The caller owns it, and may change
/// any member.
typedef struct loam_walker {
    uint32_t struct_size;
    bool on_ground;
    bool is_waiting; ///< The last move did nothing because the ground is not loaded yet, in a world that never waits.
    loam_vec3 position; ///< The capsule's lowest point: the character's feet.
    double climb;       ///< Upward speed in metres a second, while in the air. Set it above 0 to jump.
    double radius;      ///< The default is 0.35 m.
    double height;      ///< The default is 1.8 m.
    double steepest;    ///< The slope limit in degrees. The walker slides down steeper ground. The default is 50.
    double step_height; ///< The highest ledge that it steps up or down. The default is 0.4 m.
    double gravity;     ///< The default is 9.81.
} loam_walker;

LOAM_API void loam_walker_init(loam_walker *walker, size_t size);
LOAM_API const loam_fields *loam_walker_fields(void);

static inline loam_walker loam_walker_defaults(void)
{
    loam_walker walker;
    loam_walker_init(&walker, sizeof walker);
    return walker;
}

/// Moves the walker at a horizontal `velocity`, in metres a second, for `seconds`, which may be at most 10. A walker
/// that an edit has buried is lifted out.
LOAM_API bool loam_walker_move(const loam_world *world, loam_terrain terrain, loam_walker *walker, loam_vec2 velocity,
                               double seconds, loam_error *error);

#endif
