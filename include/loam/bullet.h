// Terrain collision in the Bullet physics engine, in the game's own dynamics world or in one that Loam creates. This is
// libloam_bullet. A terrain collides once its `physics.enabled` property is set.
//
// Calls on one loam_bullet must not overlap each other, or a step of its dynamics world. Other threads may edit the
// ground meanwhile. Positions here are in Loam's world space; in Bullet's own calls they are relative to the desc's
// `origin`.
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
    /// The game's dynamics world, which must use a btCollisionDispatcher. With NULL, the default, Loam creates one with
    /// the Earth's gravity.
    btDynamicsWorld *dynamics;
    /// The world position of Bullet's origin. Bullet's floats lose precision a few kilometres from it.
    loam_vec3 origin;
    bool far_rays; ///< Whether Bullet's rays also hit ground that has no collision body yet. On by default.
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

/// Removes everything that Loam added to the dynamics world, and releases held bodies. Call it before destroying the
/// loam_world or the dynamics world. Accepts NULL.
LOAM_API void loam_bullet_destroy(loam_bullet *physics);

/// Call it once a frame, before stepSimulation. It keeps collision up to date around every object that can move, and
/// around the viewers, which are optional. It wakes bodies on ground that has changed, lifts out those that an edit has
/// buried, and holds still those whose ground is not loaded. After a failure it has done all that it could, and the
/// dynamics world may be stepped.
LOAM_API bool loam_bullet_update(loam_bullet *physics, const loam_interest *viewers, int32_t count, loam_error *error);

/// Calls loam_bullet_update, and then stepSimulation in steps of 1/60 s. At most 0.1 s is simulated in one call.
LOAM_API bool loam_bullet_step(loam_bullet *physics, const loam_interest *viewers, int32_t count, double seconds,
                               loam_error *error);

/// Whether it is safe to spawn a body in a sphere: queries at its centre are exact without waiting, and the last update
/// built collision throughout it. Pass the sphere to the updates as a viewer until this is true.
LOAM_API bool loam_bullet_ground_is_ready(const loam_bullet *physics, loam_interest ball);

LOAM_API btDynamicsWorld *loam_bullet_get_dynamics(const loam_bullet *physics);

/// The terrain that an object of a contact or a ray's hit belongs to. Its id is 0 for any other object.
LOAM_API loam_terrain loam_bullet_terrain_of(const loam_bullet *physics, const btCollisionObject *object);

typedef struct loam_bullet_stats {
    int32_t colliders;
    int32_t moving, asleep, held; ///< Dynamic bodies at the last update, including the game's own.
    uint64_t built;               ///< Colliders built since loam_bullet_create.
    uint64_t reserved[8];
} loam_bullet_stats;

LOAM_API loam_bullet_stats loam_bullet_get_stats(const loam_bullet *physics);

// Simple bodies and rays, for programs that do not use Bullet's own interface.

/// Ids start at 1, and are never used twice.
typedef struct loam_body {
    uint32_t id;
} loam_body;

typedef enum loam_body_shape {
    LOAM_BODY_BALL, ///< Its diameter is size.x.
    LOAM_BODY_BOX,
    LOAM_BODY_CAPSULE, ///< size.x across and size.y tall. It stays upright.
} loam_body_shape;

typedef struct loam_body_desc {
    uint32_t struct_size;
    loam_body_shape shape;
    loam_vec3 size;     ///< The default is 1 m each way.
    loam_vec3 position; ///< The body's centre.
    loam_vec3 velocity;
    loam_vec3 spin;               ///< Angular velocity, in degrees a second about x, y and z.
    double mass;                  ///< The default is 10 kg.
    double friction, restitution; ///< Bullet multiplies them by the terrain's. The defaults are 0.8 and 0.5.
    double spin_damping;          ///< The fraction of spin lost each second. The default, 0.3, lets a ball stop.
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

/// Teleports a body, gives it a new velocity, and wakes it.
LOAM_API bool loam_bullet_place_body(loam_bullet *physics, loam_body body, loam_vec3 position, loam_vec3 velocity,
                                     loam_error *error);

typedef enum loam_body_status {
    LOAM_BODY_MOVING,
    LOAM_BODY_ASLEEP,
    LOAM_BODY_HELD, ///< Frozen until its ground is loaded. It then gets its velocity back.
    LOAM_BODY_GONE, ///< There is no such body. The rest of the state is zero.
} loam_body_status;

typedef struct loam_body_state {
    loam_body_status status;
    loam_transform transform;
    loam_vec3 velocity;
    uint64_t reserved[4];
} loam_body_state;

LOAM_API loam_body_state loam_bullet_get_body(const loam_bullet *physics, loam_body body);

/// Returns the first hit of Bullet's rayTest. The ray's distance must be finite, and the normal faces the ray. If the
/// hit is not on a terrain, the terrain's id is 0, and `body` says which body from loam_bullet_add_body was hit, if
/// any. `body` may be NULL.
LOAM_API loam_hit loam_bullet_cast_ray(const loam_bullet *physics, loam_ray ray, loam_body *body);

#endif
