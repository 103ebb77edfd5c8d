// All that is done in Bullet's own terms, for the C files that decide what to do. Positions are Loam's.
#pragma once

#include "physics/piece.h"

typedef struct engine engine;

/// An object that is not static.
typedef struct mover {
    btCollisionObject *object;
    loam_vec3 centre, velocity;
    double radius;
    uint32_t group, mask;
    bool is_dynamic; ///< A rigid body that the engine moves. Only those are held and lifted.
    loam_body_status status;
    loam_vec3 lifted; ///< By this much from `centre`, in this update.
} mover;

/// A terrain that has physics. Its object, if it has one, stands in the eyes of rays for all ground that has no piece.
typedef struct backdrop {
    loam_terrain terrain;
    loam_physics physics;
    bool is_volume; ///< Voxels, but not a heightfield's caves.
    uint64_t revision;
    btCollisionObject *object;
} backdrop;

engine *lm_engine_create(const loam_bullet *physics, const loam_bullet_desc *desc, loam_error *error);

/// Lets held bodies go. All that was added must have been removed.
void lm_engine_destroy(engine *bullet);

btDynamicsWorld *lm_engine_dynamics(const engine *bullet);
void lm_engine_step(engine *bullet, double seconds);

/// The piece must outlive its object.
btCollisionObject *lm_engine_add_piece(engine *bullet, const piece *ground);
btCollisionObject *lm_engine_add_backdrop(engine *bullet, const backdrop *far);
btCollisionObject *lm_engine_add_body(engine *bullet, const loam_body_desc *desc, loam_body handle);

/// Removes and frees what one of those three gave. Accepts NULL.
void lm_engine_remove(engine *bullet, btCollisionObject *object);

/// Each has id 0 where this engine did not add the object as that.
loam_terrain lm_engine_terrain_of(const engine *bullet, const btCollisionObject *object);
loam_body lm_engine_body_of(const engine *bullet, const btCollisionObject *object);

int32_t lm_engine_object_count(const engine *bullet);

/// False where the object with that index is static, switched off, or nowhere.
bool lm_engine_get_mover(const engine *bullet, int32_t index, mover *found);

// These are for dynamic bodies.
loam_body_state lm_engine_get_state(const engine *bullet, const btCollisionObject *object);
void lm_engine_place(engine *bullet, btCollisionObject *object, loam_vec3 position, loam_vec3 velocity);
void lm_engine_shift(engine *bullet, btCollisionObject *object, loam_vec3 offset);
void lm_engine_wake(engine *bullet, btCollisionObject *object);
void lm_engine_hold(engine *bullet, btCollisionObject *object, bool is_held);

/// The first object along a segment, or NULL. It sets the hit's point and normal.
const btCollisionObject *lm_engine_cast(const engine *bullet, loam_segment line, bool only_static, loam_hit *hit);

// What the engine asks in turn, from any of its threads. They are in contacts.c and backdrops.c.

/// In a piece's frame.
typedef struct ground_contact {
    loam_vec3 point;  ///< On the ground.
    loam_vec3 normal; ///< Towards the body.
    double distance;  ///< Along that. It is below 0 where they overlap.
} ground_contact;

/// A convex body, by its farthest point in a direction. Both are in the piece's frame.
typedef struct convex_body {
    loam_vec3 (*farthest)(const void *context, loam_vec3 direction);
    const void *context;
} convex_body;

/// How far a body's lowest point lies above the plane of a triangle.
double lm_height_over_plane(const loam_vec3 corners[3], convex_body body);

/// Writes a contact for each of up to four low corners of a body that lie within `reach` of a triangle's face, and
/// returns how many.
int32_t lm_corner_contacts(const loam_vec3 corners[3], convex_body body, double reach, ground_contact contacts[4]);

/// Makes a contact with one triangle into one with the ground as a whole. False where there is none such.
bool lm_settle_contact(const loam_bullet *physics, const piece *ground, const loam_vec3 corners[3], convex_body body,
                       ground_contact *contact);

/// Where a segment first meets a terrain, unless a piece is there to say so.
bool lm_backdrop_cast(const loam_bullet *physics, loam_terrain terrain, loam_segment line, loam_hit *hit);
