// Reading and changing the objects that move, whether the game added them or Loam did.
#include "physics/engine/internal.h"

#include <cassert>
#include <cmath>

using namespace lm_bullet;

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
    assert(btRigidBody::upcast(object));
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

// Holding disables simulation, since a body that merely slept could be woken by the game or by a neighbour, and fall.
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
