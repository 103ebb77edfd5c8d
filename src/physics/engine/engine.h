// The C interface to Bullet. The C files of src/physics decide what to do, and the C++ files of this folder do it in
// Bullet's terms. All positions here are Loam's world coordinates, not relative to Bullet's origin.
#pragma once

#include "physics/chunk_body.h"

typedef struct engine engine;

/// A snapshot of an object that moves: a dynamic or kinematic body, or a character controller.
typedef struct mover {
    btCollisionObject *object;
    loam_vec3 centre, velocity;
    double radius;
    uint32_t group, mask;
    bool is_dynamic; ///< A rigid body that the engine moves. Only those are held and lifted.
    loam_body_status status;
    loam_vec3 lifted; ///< How far it has been lifted from `centre` in this update.
} mover;

/// A terrain that has physics. Its object takes the rays that meet ground with no chunk body, and is NULL where far
/// rays are off.
typedef struct terrain_proxy {
    loam_terrain terrain;
    loam_physics physics;
    bool is_volume; ///< It is voxel terrain, and not a heightfield's caves.
    uint64_t revision;
    btCollisionObject *object;
} terrain_proxy;

engine *lm_engine_create(const loam_bullet *physics, const loam_bullet_desc *desc, loam_error *error);

/// Releases the bodies that are held. All objects that were added must have been removed.
void lm_engine_destroy(engine *bullet);

btDynamicsWorld *lm_engine_dynamics(const engine *bullet);
void lm_engine_step(engine *bullet, double seconds);

/// These add an object to Bullet. A chunk body must outlive its object.
btCollisionObject *lm_engine_add_chunk(engine *bullet, const chunk_body *ground);
btCollisionObject *lm_engine_add_proxy(engine *bullet, const terrain_proxy *far);
btCollisionObject *lm_engine_add_body(engine *bullet, const loam_body_desc *desc, loam_body handle);

/// Removes and frees what one of those three gave. Accepts NULL.
void lm_engine_remove(engine *bullet, btCollisionObject *object);

/// The terrain or the body that an object stands for. The id is 0 where this engine did not add the object as such.
loam_terrain lm_engine_terrain_of(const engine *bullet, const btCollisionObject *object);
loam_body lm_engine_body_of(const engine *bullet, const btCollisionObject *object);

int32_t lm_engine_object_count(const engine *bullet);

/// Returns false where the object with that index is static or disabled, or has bounds or a velocity that are not
/// finite.
bool lm_engine_get_mover(const engine *bullet, int32_t index, mover *found);

// These are for dynamic bodies.
loam_body_state lm_engine_get_state(const engine *bullet, const btCollisionObject *object);
void lm_engine_place(engine *bullet, btCollisionObject *object, loam_vec3 position, loam_vec3 velocity);
void lm_engine_shift(engine *bullet, btCollisionObject *object, loam_vec3 offset);
void lm_engine_wake(engine *bullet, btCollisionObject *object);
/// A held body is out of the simulation, and gets its velocity and activation state back when it is released.
void lm_engine_hold(engine *bullet, btCollisionObject *object, bool is_held);

/// The first object along a segment, or NULL. It sets the hit's point and normal.
const btCollisionObject *lm_engine_cast(const engine *bullet, loam_segment line, bool only_static, loam_hit *hit);
