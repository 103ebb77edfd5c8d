// Keeping fast bodies from tunnelling through the ground, in place of continuous collision detection (CCD).
#include "physics/engine/shapes.h"

using namespace lm_bullet;

namespace
{

bool is_chunk(const btCollisionObject *object)
{
    return dynamic_cast<const chunk_shape *>(object->getCollisionShape()) != nullptr;
}

// A body that moves more than its own size in a step can pass right through the ground. After each step such a body is
// put back where it went in, and the next step's contact does the rest.
struct tunnelling_guard : btActionInterface {
    static void catch_body(btCollisionWorld *world, btRigidBody *body, btScalar seconds)
    {
        btVector3 least, most;
        body->getCollisionShape()->getAabb(btTransform::getIdentity(), least, most);
        const btVector3 half = (most - least) / 2, centre = body->getWorldTransform()(least + half);
        const btVector3 way = body->getLinearVelocity() * seconds;
        const btScalar inner = half[half.minAxis()];
        if (!(way.length() > inner / 4 && way.length() < BT_LARGE_FLOAT)) {
            return;
        }
        filtered_ray ray(centre - way - way.normalized() * inner / 2, centre);
        ray.wants = is_chunk;
        ray.m_flags = btTriangleRaycastCallback::kF_FilterBackfaces;
        ray.m_collisionFilterGroup = body->getBroadphaseHandle()->m_collisionFilterGroup;
        ray.m_collisionFilterMask = body->getBroadphaseHandle()->m_collisionFilterMask;
        world->rayTest(ray.m_rayFromWorld, centre, ray);
        if (ray.hasHit() && body->checkCollideWith(ray.m_collisionObject)) {
            body->translate(ray.m_hitPointWorld + ray.m_hitNormalWorld * inner * btScalar(0.95) - centre);
            body->setInterpolationWorldTransform(body->getWorldTransform());
        }
    }

    void updateAction(btCollisionWorld *world, btScalar seconds) override
    {
        for (int i = 0; i < world->getNumCollisionObjects(); i++) {
            btCollisionObject *object = world->getCollisionObjectArray()[i];
            if (is_dynamic(object) && object->isActive() && object->hasContactResponse()) {
                catch_body(world, btRigidBody::upcast(object), seconds);
            }
        }
    }

    void debugDraw(btIDebugDraw *) override
    {
    }
};

} // namespace

btActionInterface *lm_tunnelling_guard_create()
{
    return new tunnelling_guard;
}
