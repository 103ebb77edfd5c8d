#include <loam/bullet.h>
#include <loam/hooks.h>

extern "C" {
#include "base/error.h"
#include "physics/engine.h"
}

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <memory>

namespace
{

/// A concave type that Bullet has no shape for, so that only pieces get the algorithm below.
const int PIECE_TYPE = FAST_CONCAVE_MESH_PROXYTYPE;

btVector3 to_bullet(loam_vec3 v, loam_vec3 origin = {})
{
    return {btScalar(v.x - origin.x), btScalar(v.y - origin.y), btScalar(v.z - origin.z)};
}

loam_vec3 to_loam(const btVector3 &v, loam_vec3 origin = {})
{
    return {origin.x + v.x(), origin.y + v.y(), origin.z + v.z()};
}

struct static_shape : btConcaveShape {
    const loam_bullet *physics;
    btVector3 scaling{1, 1, 1};

    static_shape(const loam_bullet *owner, int type) : physics(owner)
    {
        m_shapeType = type;
    }
    void setLocalScaling(const btVector3 &) override
    {
    }
    const btVector3 &getLocalScaling() const override
    {
        return scaling;
    }
    void calculateLocalInertia(btScalar, btVector3 &inertia) const override
    {
        inertia.setZero();
    }
    const char *getName() const override
    {
        return "Loam";
    }
};

// Bullet's own heightfield has no holes, and its triangle mesh is slow to build.
struct piece_shape : static_shape {
    const piece *ground;

    piece_shape(const loam_bullet *owner, const piece *of) : static_shape(owner, PIECE_TYPE), ground(of)
    {
    }

    void getAabb(const btTransform &frame, btVector3 &least, btVector3 &most) const override
    {
        const loam_box &box = ground->collider->box;
        btTransformAabb(to_bullet(box.min), to_bullet(box.max), btScalar(0.01), frame, least, most);
    }

    static void pass_on(void *callback, const loam_vec3 corners[3], int32_t index)
    {
        btVector3 triangle[3] = {to_bullet(corners[0]), to_bullet(corners[1]), to_bullet(corners[2])};
        static_cast<btTriangleCallback *>(callback)->processTriangle(triangle, 0, index);
    }

    void processAllTriangles(btTriangleCallback *callback, const btVector3 &least, const btVector3 &most) const override
    {
        if (const auto *ray = dynamic_cast<btTriangleRaycastCallback *>(callback)) {
            lm_piece_visit_segment(ground, {to_loam(ray->m_from), to_loam(ray->m_to)}, {pass_on, callback});
        } else {
            lm_piece_visit_box(ground, {to_loam(least), to_loam(most)}, {pass_on, callback});
        }
    }
};

struct backdrop_shape : static_shape {
    loam_terrain terrain;
    loam_vec3 origin;

    backdrop_shape(const loam_bullet *owner, loam_terrain of, loam_vec3 from)
        : static_shape(owner, PIECE_TYPE), terrain(of), origin(from)
    {
    }

    void getAabb(const btTransform &, btVector3 &least, btVector3 &most) const override
    {
        most.setValue(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
        least = -most;
    }

    void processAllTriangles(btTriangleCallback *callback, const btVector3 &, const btVector3 &) const override
    {
        auto *ray = dynamic_cast<btTriangleRaycastCallback *>(callback);
        loam_hit hit;
        if (!ray ||
            !lm_backdrop_cast(physics, terrain, {to_loam(ray->m_from, origin), to_loam(ray->m_to, origin)}, &hit)) {
            return;
        }
        const btVector3 span = ray->m_to - ray->m_from, normal = to_bullet(hit.normal);
        const btScalar fraction = btScalar(hit.distance) / span.length();
        const bool is_behind = span.dot(normal) > 0;
        if (fraction < ray->m_hitFraction && !(is_behind && ray->m_flags & ray->kF_FilterBackfaces)) {
            const bool flips = is_behind && !(ray->m_flags & ray->kF_KeepUnflippedNormal);
            ray->m_hitFraction = ray->reportHit(flips ? -normal : normal, fraction, -1, -1);
        }
    }
};

struct capsules_shape : btCompoundShape {
    explicit capsules_shape(const loam_collider_capsules &capsules) : btCompoundShape(true, int(capsules.count))
    {
        for (const loam_capsule *each = capsules.items; each < capsules.items + capsules.count; each++) {
            const btVector3 from = to_bullet(each->from), axis = to_bullet(each->to, each->from);
            const btQuaternion lean =
                axis.fuzzyZero() ? btQuaternion::getIdentity() : shortestArcQuat({0, 1, 0}, axis.normalized());
            addChildShape(btTransform(lean, from + axis / 2),
                          new btCapsuleShape(btScalar(each->radius), axis.length()));
        }
    }

    ~capsules_shape() override
    {
        for (int i = 0; i < getNumChildShapes(); i++) {
            delete getChildShape(i);
        }
    }
};

// Collides one convex shape with a piece's triangles, and passes each contact through lm_settle_contact. Bullet's
// usual way to alter contacts is a global callback, which belongs to the game.
struct settling_result : btManifoldResult {
    const btCollisionObjectWrapper *ground;
    const btDispatcherInfo *info;
    btDispatcher *dispatcher;
    btTransform body_frame; ///< Within the ground's.
    const loam_vec3 *corners = nullptr;

    settling_result(const btManifoldResult &plain, const btCollisionObjectWrapper *first,
                    const btCollisionObjectWrapper *second, const btDispatcherInfo &step, btDispatcher *maker)
        : btManifoldResult(plain), info(&step), dispatcher(maker)
    {
        m_body0Wrap = first;
        m_body1Wrap = second;
        if (m_body0Wrap->getCollisionShape()->isConcave()) {
            btSwap(m_body0Wrap, m_body1Wrap);
            btSwap(m_partId0, m_partId1);
            btSwap(m_index0, m_index1);
        }
        ground = m_body1Wrap;
        body_frame = ground->getWorldTransform().inverseTimes(m_body0Wrap->getWorldTransform());
    }

    const piece_shape *shape() const
    {
        return static_cast<const piece_shape *>(ground->getCollisionShape());
    }

    static loam_vec3 farthest(const void *context, loam_vec3 direction)
    {
        const auto *self = static_cast<const settling_result *>(context);
        const auto *body = static_cast<const btConvexShape *>(self->m_body0Wrap->getCollisionShape());
        const btVector3 way = to_bullet(direction) * self->body_frame.getBasis();
        return to_loam(self->body_frame(body->localGetSupportingVertex(way)));
    }

    static void collide(void *context, const loam_vec3 corners[3], int32_t index)
    {
        auto *self = static_cast<settling_result *>(context);
        const btScalar reach = self->m_manifoldPtr->getContactBreakingThreshold();
        if (lm_height_over_plane(corners, {farthest, self}) > reach) {
            return;
        }
        btTriangleShape triangle(to_bullet(corners[0]), to_bullet(corners[1]), to_bullet(corners[2]));
        triangle.setMargin(0);
        const btCollisionObjectWrapper face(self->ground, &triangle, self->ground->getCollisionObject(),
                                            self->ground->getWorldTransform(), 0, index);
        self->corners = corners;
        self->m_body1Wrap = &face;
        self->setShapeIdentifiersB(0, index);
        btCollisionAlgorithm *pair =
            self->dispatcher->findAlgorithm(self->m_body0Wrap, &face, self->m_manifoldPtr, BT_CONTACT_POINT_ALGORITHMS);
        pair->processCollision(self->m_body0Wrap, &face, *self->info, self);
        pair->~btCollisionAlgorithm();
        self->dispatcher->freeCollisionAlgorithm(pair);
        ground_contact contacts[4];
        const bool has_corners = self->m_body0Wrap->getCollisionShape()->isPolyhedral();
        for (int32_t i = has_corners ? lm_corner_contacts(corners, {farthest, self}, reach, contacts) : 0; i > 0; i--) {
            self->add(contacts[i - 1]);
        }
        self->m_body1Wrap = self->ground;
    }

    // It takes in triangles that are not quite touched, or a rolling body would fall for a step now and then.
    void collide_all()
    {
        btVector3 least, most;
        const btVector3 reach = btVector3(1, 1, 1) * m_manifoldPtr->getContactBreakingThreshold();
        m_body0Wrap->getCollisionShape()->getAabb(body_frame, least, most);
        lm_piece_visit_box(shape()->ground, {to_loam(least - reach), to_loam(most + reach)}, {collide, this});
        refreshContactPoints();
    }

    void add(const ground_contact &contact)
    {
        const btTransform &frame = ground->getWorldTransform();
        btManifoldResult::addContactPoint(frame.getBasis() * to_bullet(contact.normal), frame(to_bullet(contact.point)),
                                          btScalar(contact.distance));
    }

    void addContactPoint(const btVector3 &normal, const btVector3 &point, btScalar distance) override
    {
        const btTransform &frame = ground->getWorldTransform();
        ground_contact contact = {to_loam(frame.invXform(point)), to_loam(normal * frame.getBasis()), distance};
        if (distance <= m_manifoldPtr->getContactBreakingThreshold() &&
            lm_settle_contact(shape()->physics, shape()->ground, corners, {farthest, this}, &contact)) {
            add(contact);
        }
    }
};

struct settling_algorithm : btCollisionAlgorithm {
    btPersistentManifold *manifold = nullptr;

    using btCollisionAlgorithm::btCollisionAlgorithm;

    ~settling_algorithm() override
    {
        if (manifold) {
            m_dispatcher->releaseManifold(manifold);
        }
    }

    void processCollision(const btCollisionObjectWrapper *first, const btCollisionObjectWrapper *second,
                          const btDispatcherInfo &info, btManifoldResult *plain) override
    {
        settling_result result(*plain, first, second, info, m_dispatcher);
        if (!manifold) {
            manifold = m_dispatcher->getNewManifold(result.getBody0Internal(), result.getBody1Internal());
        }
        result.setPersistentManifold(manifold);
        result.collide_all();
    }

    btScalar calculateTimeOfImpact(btCollisionObject *, btCollisionObject *, const btDispatcherInfo &,
                                   btManifoldResult *) override
    {
        return 1;
    }

    void getAllContactManifolds(btManifoldArray &manifolds) override
    {
        if (manifold) {
            manifolds.push_back(manifold);
        }
    }

    struct maker : btCollisionAlgorithmCreateFunc {
        btCollisionAlgorithm *CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo &info,
                                                       const btCollisionObjectWrapper *,
                                                       const btCollisionObjectWrapper *) override
        {
            void *memory = info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(settling_algorithm));
            return new (memory) settling_algorithm(info);
        }
    };
};

/// It has no state, and stays registered, since one dynamics world may have several worlds attached.
settling_algorithm::maker settling;

/// Whatever was added here. It owns its shape.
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

// A backdrop is everywhere, so as an object of the dynamics world it would overlap every ghost. It is only in the
// broadphase, where its proxy belongs to no group and so makes no pairs. Rays come upon that proxy, but filter by the
// object's own handle, which has the terrain's group and mask.
struct backdrop_object : own_object {
    btBroadphaseProxy filter;
    btBroadphaseProxy *proxy;
    btCollisionWorld *world;

    backdrop_object(backdrop_shape *shape, btCollisionWorld *in, const loam_physics &settings)
        : own_object(0, shape, {0, 0, 0}), world(in)
    {
        btVector3 least, most;
        shape->getAabb(getWorldTransform(), least, most);
        btCollisionObject *self = this;
        filter = btBroadphaseProxy(least, most, self, int(settings.collision_group), int(settings.collision_mask));
        setBroadphaseHandle(&filter);
        m_checkCollideWith = true;
        proxy = world->getBroadphase()->createProxy(least, most, PIECE_TYPE, self, 0, 0, world->getDispatcher());
    }

    ~backdrop_object() override
    {
        world->getBroadphase()->destroyProxy(proxy, world->getDispatcher());
    }

    // For a game whose own overlap filter ignores groups.
    bool checkCollideWithOverride(const btCollisionObject *) const override
    {
        return false;
    }
};

bool is_dynamic(const btCollisionObject *object)
{
    return btRigidBody::upcast(object) && !object->isStaticOrKinematicObject();
}

bool is_not_dynamic(const btCollisionObject *object)
{
    return !is_dynamic(object);
}

bool is_piece(const btCollisionObject *object)
{
    return dynamic_cast<const piece_shape *>(object->getCollisionShape()) != nullptr;
}

struct choosy_ray : btCollisionWorld::ClosestRayResultCallback {
    bool (*wants)(const btCollisionObject *) = nullptr;

    using ClosestRayResultCallback::ClosestRayResultCallback;

    bool needsCollision(btBroadphaseProxy *proxy) const override
    {
        return ClosestRayResultCallback::needsCollision(proxy) &&
               (!wants || wants(static_cast<const btCollisionObject *>(proxy->m_clientObject)));
    }
};

// A body that moves more than its own size in a step can pass right through the ground. After each step such a body is
// put back where it went in, and the next step's contact does the rest.
struct catcher : btActionInterface {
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
        choosy_ray ray(centre - way - way.normalized() * inner / 2, centre);
        ray.wants = is_piece;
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

struct own_dynamics {
    BT_DECLARE_ALIGNED_ALLOCATOR()
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

/// What a held body gets back.
struct held_motion {
    loam_vec3 velocity, spin;
    int activation;
};

} // namespace

struct engine {
    BT_DECLARE_ALIGNED_ALLOCATOR()
    const loam_bullet *physics = nullptr;
    loam_vec3 origin{};
    std::unique_ptr<own_dynamics> own;
    btDynamicsWorld *world = nullptr;
    catcher action;
    /// The game may free a held body at any time, so these keys are only ever compared.
    btHashMap<btHashPtr, held_motion> held;

    const held_motion *motion_of(const btCollisionObject *object) const
    {
        return object->getActivationState() == DISABLE_SIMULATION ? held.find(object) : nullptr;
    }

    own_object *adopt(own_object *object, loam_terrain terrain, const loam_physics &settings) const
    {
        object->owner = this;
        object->terrain = terrain;
        object->setFriction(btScalar(settings.friction));
        object->setRestitution(btScalar(settings.restitution));
        return object;
    }
};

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
    for (int type = 0; btBroadphaseProxy::isConvex(type); type++) {
        dispatcher->registerCollisionCreateFunc(type, PIECE_TYPE, &settling);
        dispatcher->registerCollisionCreateFunc(PIECE_TYPE, type, &settling);
    }
    made->world->addAction(&made->action);
    return made.release();
}

void lm_engine_destroy(engine *bullet)
{
    if (bullet) {
        for (int i = 0; i < bullet->world->getNumCollisionObjects(); i++) {
            lm_engine_hold(bullet, bullet->world->getCollisionObjectArray()[i], false);
        }
        bullet->world->removeAction(&bullet->action);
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

btCollisionObject *lm_engine_add_piece(engine *bullet, const piece *ground)
{
    const loam_collider &collider = *ground->collider;
    const loam_transform &frame = collider.transform;
    btCollisionShape *shape = collider.shape == LOAM_COLLIDER_CAPSULES
                                  ? static_cast<btCollisionShape *>(new capsules_shape(collider.capsules))
                                  : new piece_shape(bullet->physics, ground);
    auto *object = new own_object(0, shape, {0, 0, 0});
    const btMatrix3x3 axes(to_bullet(frame.x_axis), to_bullet(frame.y_axis), to_bullet(frame.z_axis));
    object->setCenterOfMassTransform(btTransform(axes.transpose(), to_bullet(frame.position, bullet->origin)));
    bullet->world->addRigidBody(bullet->adopt(object, collider.terrain, collider.physics),
                                int(collider.physics.collision_group), int(collider.physics.collision_mask));
    return object;
}

btCollisionObject *lm_engine_add_backdrop(engine *bullet, const backdrop *far)
{
    auto *shape = new backdrop_shape(bullet->physics, far->terrain, bullet->origin);
    return bullet->adopt(new backdrop_object(shape, bullet->world, far->physics), far->terrain, far->physics);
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
    if (object && !dynamic_cast<backdrop_object *>(object)) {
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

int32_t lm_engine_object_count(const engine *bullet)
{
    return bullet->world->getNumCollisionObjects();
}

bool lm_engine_get_mover(const engine *bullet, int32_t index, mover *found)
{
    btCollisionObject *object = bullet->world->getCollisionObjectArray()[index];
    const int moved_by_game = btCollisionObject::CF_KINEMATIC_OBJECT | btCollisionObject::CF_CHARACTER_OBJECT;
    if ((object->isStaticObject() && !(object->getCollisionFlags() & moved_by_game)) ||
        (object->getActivationState() == DISABLE_SIMULATION && !bullet->motion_of(object))) {
        return false;
    }
    btVector3 least, most;
    object->getCollisionShape()->getAabb(object->getWorldTransform(), least, most);
    const loam_body_state state = lm_engine_get_state(bullet, object);
    *found = {object,
              to_loam((least + most) / 2, bullet->origin),
              state.velocity,
              (most - least).length() / 2,
              uint32_t(object->getBroadphaseHandle()->m_collisionFilterGroup),
              uint32_t(object->getBroadphaseHandle()->m_collisionFilterMask),
              is_dynamic(object),
              state.status,
              {}};
    return std::isfinite(found->radius + to_bullet(state.velocity).length());
}

loam_body_state lm_engine_get_state(const engine *bullet, const btCollisionObject *object)
{
    const btTransform &frame = object->getWorldTransform();
    const btMatrix3x3 axes = frame.getBasis().transpose();
    const btRigidBody *body = btRigidBody::upcast(object);
    const held_motion *held = bullet->motion_of(object);
    const loam_body_status status = object->isActive() ? LOAM_BODY_MOVING : LOAM_BODY_ASLEEP;
    const loam_vec3 velocity = body ? to_loam(body->getLinearVelocity()) : loam_vec3{};
    return {held ? LOAM_BODY_HELD : status,
            {to_loam(frame.getOrigin(), bullet->origin), to_loam(axes[0]), to_loam(axes[1]), to_loam(axes[2])},
            held ? held->velocity : velocity,
            {}};
}

void lm_engine_place(engine *bullet, btCollisionObject *object, loam_vec3 position, loam_vec3 velocity)
{
    lm_engine_hold(bullet, object, false);
    btRigidBody::upcast(object)->setLinearVelocity(to_bullet(velocity));
    object->getWorldTransform().setOrigin(to_bullet(position, bullet->origin));
    lm_engine_shift(bullet, object, {});
}

void lm_engine_shift(engine *bullet, btCollisionObject *object, loam_vec3 offset)
{
    btRigidBody *body = btRigidBody::upcast(object);
    body->translate(to_bullet(offset));
    body->setInterpolationWorldTransform(body->getWorldTransform());
    if (body->getMotionState()) {
        body->getMotionState()->setWorldTransform(body->getWorldTransform());
    }
    bullet->world->updateSingleAabb(body);
    lm_engine_wake(bullet, object);
}

void lm_engine_wake(engine *bullet, btCollisionObject *object)
{
    held_motion *held = bullet->held.find(object);
    if (held && held->activation != DISABLE_DEACTIVATION) {
        held->activation = ACTIVE_TAG;
    }
    object->activate();
}

// A body that merely slept could be woken by the game or by a neighbour, and fall.
void lm_engine_hold(engine *bullet, btCollisionObject *object, bool is_held)
{
    btRigidBody *body = btRigidBody::upcast(object);
    const held_motion *held = bullet->motion_of(object);
    if (is_held && !held) {
        bullet->held.insert(object, {to_loam(body->getLinearVelocity()), to_loam(body->getAngularVelocity()),
                                     body->getActivationState()});
    }
    if (is_held || held) {
        body->forceActivationState(is_held ? DISABLE_SIMULATION : held->activation);
        body->setLinearVelocity(to_bullet(is_held ? loam_vec3{} : held->velocity));
        body->setAngularVelocity(to_bullet(is_held ? loam_vec3{} : held->spin));
        body->setDeactivationTime(0);
    }
    if (!is_held) {
        bullet->held.remove(object);
    }
}

const btCollisionObject *lm_engine_cast(const engine *bullet, loam_segment line, bool only_static, loam_hit *hit)
{
    choosy_ray ray(to_bullet(line.from, bullet->origin), to_bullet(line.to, bullet->origin));
    ray.wants = only_static ? is_not_dynamic : nullptr;
    ray.m_collisionFilterGroup = btBroadphaseProxy::AllFilter;
    bullet->world->rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
    if (ray.hasHit()) {
        hit->point = to_loam(ray.m_hitPointWorld, bullet->origin);
        hit->normal = to_loam(ray.m_hitNormalWorld);
    }
    return ray.m_collisionObject;
}
