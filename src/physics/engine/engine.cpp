// Creating the engine, adding objects to its dynamics world and removing them, and casting rays in it.
#include "physics/engine/shapes.h"

using namespace lm_bullet;

namespace
{

/// Any object that the engine has added. It owns its shape.
struct own_object : btRigidBody {
    const engine *owner = nullptr;
    loam_terrain terrain{};
    loam_body handle{};

    own_object(btScalar mass, btCollisionShape *shape, const btVector3 &inertia)
        : btRigidBody(mass, nullptr, shape, inertia)
    {
    }
    ~own_object() override
    {
        delete getCollisionShape();
    }
};

// A terrain proxy is unbounded, so as an object of the dynamics world it would overlap every ghost object. It is
// therefore only in the broadphase, where its entry `proxy` belongs to no group and so makes no pairs. Rays find that
// entry, but filter by the object's own handle, `filter`, which has the terrain's group and mask.
struct proxy_object : own_object {
    btBroadphaseProxy filter;
    btBroadphaseProxy *proxy;
    btCollisionWorld *world;

    proxy_object(proxy_shape *shape, btCollisionWorld *in, const loam_physics &settings)
        : own_object(0, shape, {0, 0, 0}), world(in)
    {
        btVector3 least, most;
        shape->getAabb(getWorldTransform(), least, most);
        btCollisionObject *self = this;
        filter = btBroadphaseProxy(least, most, self, int(settings.collision_group), int(settings.collision_mask));
        setBroadphaseHandle(&filter);
        m_checkCollideWith = true;
        proxy = world->getBroadphase()->createProxy(least, most, GROUND_SHAPE_TYPE, self, 0, 0, world->getDispatcher());
    }

    ~proxy_object() override
    {
        world->getBroadphase()->destroyProxy(proxy, world->getDispatcher());
    }

    // For a game whose own overlap filter ignores groups.
    bool checkCollideWithOverride(const btCollisionObject *) const override
    {
        return false;
    }
};

own_object *adopt(const engine *owner, own_object *object, loam_terrain terrain, const loam_physics &settings)
{
    object->owner = owner;
    object->terrain = terrain;
    object->setFriction(btScalar(settings.friction));
    object->setRestitution(btScalar(settings.restitution));
    return object;
}

bool is_not_dynamic(const btCollisionObject *object)
{
    return !is_dynamic(object);
}

} // namespace

engine *lm_engine_create(const loam_bullet *physics, const loam_bullet_desc *desc, loam_error *error)
{
    std::unique_ptr<engine> made(new engine);
    made->physics = physics;
    made->origin = desc->origin;
    made->world = desc->dynamics;
    if (!made->world) {
        made->own.reset(new own_dynamics);
        made->world = &made->own->world;
        made->world->setGravity({0, btScalar(-9.81), 0});
    }
    auto *dispatcher = dynamic_cast<btCollisionDispatcher *>(made->world->getDispatcher());
    if (!dispatcher) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "the dynamics world's dispatcher must be a btCollisionDispatcher");
        return nullptr;
    }
    lm_register_ground_algorithm(dispatcher);
    made->action.reset(lm_tunnelling_guard_create());
    made->world->addAction(made->action.get());
    return made.release();
}

void lm_engine_destroy(engine *bullet)
{
    if (bullet) {
        for (int i = 0; i < bullet->world->getNumCollisionObjects(); i++) {
            lm_engine_hold(bullet, bullet->world->getCollisionObjectArray()[i], false);
        }
        bullet->world->removeAction(bullet->action.get());
        delete bullet;
    }
}

btDynamicsWorld *lm_engine_dynamics(const engine *bullet)
{
    return bullet->world;
}

void lm_engine_step(engine *bullet, double seconds)
{
    bullet->world->stepSimulation(btScalar(seconds), 7, btScalar(1.0 / 60));
}

btCollisionObject *lm_engine_add_chunk(engine *bullet, const chunk_body *ground)
{
    const loam_collider &collider = *ground->collider;
    const loam_transform &frame = collider.transform;
    btCollisionShape *shape = collider.shape == LOAM_COLLIDER_CAPSULES
                                  ? static_cast<btCollisionShape *>(new capsules_shape(collider.capsules))
                                  : new chunk_shape(bullet->physics, ground);
    auto *object = new own_object(0, shape, {0, 0, 0});
    const btMatrix3x3 axes(to_bullet(frame.x_axis), to_bullet(frame.y_axis), to_bullet(frame.z_axis));
    object->setCenterOfMassTransform(btTransform(axes.transpose(), to_bullet(frame.position, bullet->origin)));
    bullet->world->addRigidBody(adopt(bullet, object, collider.terrain, collider.physics),
                                int(collider.physics.collision_group), int(collider.physics.collision_mask));
    return object;
}

btCollisionObject *lm_engine_add_proxy(engine *bullet, const terrain_proxy *far)
{
    auto *shape = new proxy_shape(bullet->physics, far->terrain, bullet->origin);
    return adopt(bullet, new proxy_object(shape, bullet->world, far->physics), far->terrain, far->physics);
}

btCollisionObject *lm_engine_add_body(engine *bullet, const loam_body_desc *desc, loam_body handle)
{
    const btVector3 half = to_bullet(desc->size) / 2;
    btCollisionShape *shape = nullptr;
    if (desc->shape == LOAM_BODY_BALL) {
        shape = new btSphereShape(half.x());
    } else if (desc->shape == LOAM_BODY_BOX) {
        shape = new btBoxShape(half);
    } else {
        shape = new btCapsuleShape(half.x(), 2 * btMax(half.y() - half.x(), btScalar(0)));
    }
    btVector3 inertia;
    shape->calculateLocalInertia(btScalar(desc->mass), inertia);
    auto *object = new own_object(btScalar(desc->mass), shape, inertia);
    object->owner = bullet;
    object->handle = handle;
    object->setFriction(btScalar(desc->friction));
    object->setRestitution(btScalar(desc->restitution));
    object->setDamping(0, btScalar(desc->spin_damping));
    // Bullet's own thresholds stop a body in mid-roll.
    object->setSleepingThresholds(btScalar(0.15), btScalar(0.5));
    object->setAngularFactor(desc->shape == LOAM_BODY_CAPSULE ? btVector3(0, 1, 0) : btVector3(1, 1, 1));
    object->setAngularVelocity(to_bullet(desc->spin) * object->getAngularFactor() * SIMD_RADS_PER_DEG);
    object->setLinearVelocity(to_bullet(desc->velocity));
    object->setCenterOfMassTransform(
        btTransform(btQuaternion::getIdentity(), to_bullet(desc->position, bullet->origin)));
    bullet->world->addRigidBody(object);
    return object;
}

void lm_engine_remove(engine *bullet, btCollisionObject *object)
{
    if (object && !dynamic_cast<proxy_object *>(object)) {
        bullet->world->removeRigidBody(btRigidBody::upcast(object));
        bullet->held.remove(object);
    }
    delete object;
}

loam_terrain lm_engine_terrain_of(const engine *bullet, const btCollisionObject *object)
{
    const auto *own = dynamic_cast<const own_object *>(object);
    return own && own->owner == bullet ? own->terrain : loam_terrain{};
}

loam_body lm_engine_body_of(const engine *bullet, const btCollisionObject *object)
{
    const auto *own = dynamic_cast<const own_object *>(object);
    return own && own->owner == bullet ? own->handle : loam_body{};
}

const btCollisionObject *lm_engine_cast(const engine *bullet, loam_segment line, bool only_static, loam_hit *hit)
{
    filtered_ray ray(to_bullet(line.from, bullet->origin), to_bullet(line.to, bullet->origin));
    ray.wants = only_static ? is_not_dynamic : nullptr;
    ray.m_collisionFilterGroup = btBroadphaseProxy::AllFilter;
    bullet->world->rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
    if (ray.hasHit()) {
        hit->point = to_loam(ray.m_hitPointWorld, bullet->origin);
        hit->normal = to_loam(ray.m_hitNormalWorld);
    }
    return ray.m_collisionObject;
}
