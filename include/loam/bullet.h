// Terrains in the Bullet physics engine: the game's own dynamics world, or one that is made here.
// This is libloam_bullet. A terrain takes part once its `physics.enabled` property is set.
//
// Calls on one loam_bullet must not overlap each other, or a step of its dynamics world. Other threads may edit the
// ground meanwhile. Positions here are Loam's; in Bullet's own calls they are measured from the desc's `origin`.
#ifndef LOAM_BULLET_H
#define LOAM_BULLET_H

#include "base.h"
#include "collider.h"
#include "query.h"

#ifdef __cplusplus
class btCollisionObject;
class btDynamicsWorld;
#else
typedef struct btCollisionObject btCollisionObject;
typedef struct btDynamicsWorld btDynamicsWorld;
#endif

typedef struct loam_bullet loam_bullet;

typedef struct loam_bullet_desc {
    uint32_t struct_size;
    int32_t max_chunks; ///< As in loam_colliders_desc.
    /// The game's, with a btCollisionDispatcher. NULL, the default, makes one with the Earth's gravity.
    btDynamicsWorld *dynamics;
    loam_vec3 origin; ///< Where Bullet's origin lies. Its floats are coarse beyond a few kilometres from there.
    bool far_rays;    ///< Whether Bullet's rays also hit ground that has no body yet, as they do by default.
} loam_bullet_desc;

LOAM_API void loam_bullet_desc_init(loam_bullet_desc *desc, size_t size);

static inline loam_bullet_desc loam_bullet_defaults(void)
{
    loam_bullet_desc desc;
    loam_bullet_desc_init(&desc, sizeof desc);
    return desc;
}

/// Attaches a world's terrains to Bullet, or returns NULL. `desc` may be NULL.
LOAM_API loam_bullet *loam_bullet_create(const loam_world *world, const loam_bullet_desc *desc, loam_error *error);

/// Takes out all that it added, and lets held bodies go. Call it before either world is destroyed. Accepts NULL.
LOAM_API void loam_bullet_destroy(loam_bullet *physics);

/// Call it once a frame, before stepSimulation. It keeps current ground round the viewers, who may be none, and round
/// all objects that can move; wakes bodies on ground that has changed, and lifts those that it has buried; and holds
/// still those whose ground is not loaded. After a failure it has done all that it could, and the world may be stepped.
LOAM_API bool loam_bullet_update(loam_bullet *physics, const loam_interest *viewers, int32_t count, loam_error *error);

/// That, and then stepSimulation in steps of 1/60 s. Time beyond 0.1 s is lost.
LOAM_API bool loam_bullet_step(loam_bullet *physics, const loam_interest *viewers, int32_t count, double seconds,
                               loam_error *error);

/// Whether a body could be put there now: queries at the ball's centre are exact without waiting, and the last update
/// left collision throughout the ball. Pass it to the updates as a viewer until it is so.
LOAM_API bool loam_bullet_ground_is_ready(const loam_bullet *physics, loam_interest ball);

LOAM_API btDynamicsWorld *loam_bullet_get_dynamics(const loam_bullet *physics);

/// The terrain that an object of a contact or a ray's hit belongs to. Its id is 0 for any other object.
LOAM_API loam_terrain loam_bullet_terrain_of(const loam_bullet *physics, const btCollisionObject *object);

typedef struct loam_bullet_stats {
    int32_t colliders;
    int32_t moving, asleep, held; ///< Dynamic bodies at the last update, the game's own among them.
    uint64_t built;               ///< Colliders, since it was made.
    uint64_t reserved[8];
} loam_bullet_stats;

LOAM_API loam_bullet_stats loam_bullet_get_stats(const loam_bullet *physics);

// Simple bodies and rays, for programs that do not use Bullet's own interface.

/// Ids start at 1, and are never used twice.
typedef struct loam_body {
    uint32_t id;
} loam_body;

typedef enum loam_body_shape {
    LOAM_BODY_BALL, ///< size.x across.
    LOAM_BODY_BOX,
    LOAM_BODY_CAPSULE, ///< size.x across and size.y tall. It stays upright.
} loam_body_shape;

typedef struct loam_body_desc {
    uint32_t struct_size;
    loam_body_shape shape;
    loam_vec3 size;     ///< The default is 1 m each way.
    loam_vec3 position; ///< Of its centre.
    loam_vec3 velocity;
    loam_vec3 spin;               ///< Degrees a second about x, y and z.
    double mass;                  ///< The default is 10 kg.
    double friction, restitution; ///< Bullet multiplies them by the terrain's. The defaults are 0.8 and 0.5.
    double spin_damping;          ///< The share of its spin lost each second. The default, 0.3, lets a ball stop.
} loam_body_desc;

LOAM_API void loam_body_desc_init(loam_body_desc *desc, size_t size);

static inline loam_body_desc loam_body_defaults(void)
{
    loam_body_desc desc;
    loam_body_desc_init(&desc, sizeof desc);
    return desc;
}

/// Returns a handle with id 0 on failure.
LOAM_API loam_body loam_bullet_add_body(loam_bullet *physics, const loam_body_desc *desc, loam_error *error);
LOAM_API bool loam_bullet_remove_body(loam_bullet *physics, loam_body body, loam_error *error);

/// Puts a body somewhere with a new velocity, and wakes it.
LOAM_API bool loam_bullet_place_body(loam_bullet *physics, loam_body body, loam_vec3 position, loam_vec3 velocity,
                                     loam_error *error);

typedef enum loam_body_status {
    LOAM_BODY_MOVING,
    LOAM_BODY_ASLEEP,
    LOAM_BODY_HELD, ///< Its ground is not loaded. It keeps its velocity for when that is.
    LOAM_BODY_GONE, ///< There is no such body. All else is zero.
} loam_body_status;

typedef struct loam_body_state {
    loam_body_status status;
    loam_transform transform;
    loam_vec3 velocity;
    uint64_t reserved[4];
} loam_body_state;

LOAM_API loam_body_state loam_bullet_get_body(const loam_bullet *physics, loam_body body);

/// The first thing that Bullet's rayTest meets within a finite distance. The normal faces the ray. Where that is no
/// terrain, the terrain's id is 0; `body`, which may be NULL, then says which of the bodies above it is, if any.
LOAM_API loam_hit loam_bullet_cast_ray(const loam_bullet *physics, loam_ray ray, loam_body *body);

#endif
