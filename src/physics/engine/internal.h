// What the C++ files of the engine share: its state, and conversions between Loam's types and Bullet's.
//
// A static link shows a game every function that is not inline, and all such names must start with lm_. So what these
// files share is either inline or has C linkage.
#pragma once

#include <loam/bullet.h>
#include <loam/hooks.h>

extern "C" {
#include "base/error.h"
#include "physics/engine/callbacks.h"
#include "physics/engine/engine.h"
}

#include <btBulletDynamicsCommon.h>

#include <memory>

namespace lm_bullet
{

inline btVector3 to_bullet(loam_vec3 v, loam_vec3 origin = {})
{
    return {btScalar(v.x - origin.x), btScalar(v.y - origin.y), btScalar(v.z - origin.z)};
}

inline loam_vec3 to_loam(const btVector3 &v, loam_vec3 origin = {})
{
    return {origin.x + v.x(), origin.y + v.y(), origin.z + v.z()};
}

inline bool is_dynamic(const btCollisionObject *object)
{
    return btRigidBody::upcast(object) && !object->isStaticOrKinematicObject();
}

/// Finds the closest hit among the objects that `wants` accepts, or among all if that is null.
struct filtered_ray : btCollisionWorld::ClosestRayResultCallback {
    bool (*wants)(const btCollisionObject *) = nullptr;

    using ClosestRayResultCallback::ClosestRayResultCallback;

    bool needsCollision(btBroadphaseProxy *proxy) const override
    {
        return ClosestRayResultCallback::needsCollision(proxy) &&
               (!wants || wants(static_cast<const btCollisionObject *>(proxy->m_clientObject)));
    }
};

/// The dynamics world that is made for a game which brings none.
struct own_dynamics {
    BT_DECLARE_ALIGNED_ALLOCATOR()
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

/// What a held body gets back when it is released.
struct held_motion {
    loam_vec3 velocity, spin;
    int activation;
};

} // namespace lm_bullet

struct engine {
    BT_DECLARE_ALIGNED_ALLOCATOR()
    const loam_bullet *physics = nullptr;
    loam_vec3 origin{};
    std::unique_ptr<lm_bullet::own_dynamics> own;
    btDynamicsWorld *world = nullptr;
    std::unique_ptr<btActionInterface> action;
    /// The game may free a held body at any time, so these keys are only compared, never dereferenced.
    btHashMap<btHashPtr, lm_bullet::held_motion> held;

    const lm_bullet::held_motion *motion_of(const btCollisionObject *object) const
    {
        return object->getActivationState() == DISABLE_SIMULATION ? held.find(object) : nullptr;
    }
};

extern "C" {
/// Has a dispatcher use the algorithm of narrowphase.cpp between convex shapes and the ground.
void lm_register_ground_algorithm(btCollisionDispatcher *dispatcher);

/// The action of tunnelling.cpp, which the caller adds to a dynamics world and later deletes.
btActionInterface *lm_tunnelling_guard_create();
}
