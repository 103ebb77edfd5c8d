// A game with a Bullet world and bodies of its own.
#include <loam/bullet.h>
#include <loam/loam.h>

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletDynamicsCommon.h>

extern "C" {
#include "support/plain.h"
}

namespace
{

struct game {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btGhostPairCallback ghosts;
    btAxisSweep3 broadphase{{-1000, -1000, -1000}, {1000, 1000, 1000}, 256};
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};
    loam_world *world = world_with_budget(0);
    loam_terrain land{};
    loam_bullet *physics = nullptr;

    game()
    {
        broadphase.getOverlappingPairCache()->setInternalGhostPairCallback(&ghosts);
        plain_field field = plain_level(257, 129);
        land = plain_add(world, &field);
        plain_free(&field);
        set_by_key(world, land, "physics.enabled", "true");
        attach();
    }

    ~game()
    {
        loam_bullet_destroy(physics);
        loam_world_destroy(world);
    }

    void attach()
    {
        loam_bullet_desc desc = loam_bullet_defaults();
        desc.dynamics = &dynamics;
        physics = loam_bullet_create(world, &desc, nullptr);
        require(loam_bullet_get_dynamics(physics) == &dynamics);
    }

    void run(int frames)
    {
        for (int i = 0; i < frames; i++) {
            require(loam_bullet_update(physics, nullptr, 0, nullptr));
            dynamics.stepSimulation(btScalar(1.0 / 60));
        }
    }
};

/// A dumb-bell of two balls.
struct compound_body {
    btSphereShape ball{btScalar(0.5)};
    btCompoundShape shape;
    btDefaultMotionState motion;
    btRigidBody body{5, &motion, &shape, {5, 5, btScalar(0.5)}};

    explicit compound_body(const btVector3 &position)
    {
        shape.addChildShape(btTransform(btQuaternion::getIdentity(), {0, 0, -1}), &ball);
        shape.addChildShape(btTransform(btQuaternion::getIdentity(), {0, 0, 1}), &ball);
        body.setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), position));
    }
};

} // namespace

TEST(the_games_compound_body_rolls_smoothly_is_lifted_and_is_all_that_remains)
{
    game host;
    compound_body roller({40, btScalar(0.5), 64});
    roller.body.setLinearVelocity({12, 0, 0});
    host.dynamics.addRigidBody(&roller.body);
    host.run(20);
    for (int i = 0; i < 200; i++) {
        host.run(1);
        assert_near(roller.body.getLinearVelocity().y(), 0, 0.02);
    }
    assert_true(roller.body.getCenterOfMassPosition().x() > 64);
    const loam_flat_tool plateau = {sizeof plateau, 30};
    require(loam_apply_flat(host.world, host.land, loam_whole(), &plateau, nullptr));
    host.run(1);
    assert_near(roller.motion.m_graphicsWorldTrans.getOrigin().y(), 30.5, 0.02);
    loam_bullet_destroy(host.physics);
    host.physics = nullptr;
    assert_int_equal(host.dynamics.getNumCollisionObjects(), 1);
    host.dynamics.stepSimulation(btScalar(1.0 / 60));
    host.dynamics.removeRigidBody(&roller.body);
}

TEST(the_games_rays_and_sweeps_meet_the_terrain_once_and_can_name_it)
{
    game host;
    const loam_interest viewer = {{20, 0, 20}, 5};
    require(loam_bullet_update(host.physics, &viewer, 1, nullptr));
    for (const btScalar x : {btScalar(20.3), btScalar(200.3)}) {
        btCollisionWorld::AllHitsRayResultCallback ray({x, 9, 20}, {x, -9, 21});
        host.dynamics.rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
        assert_int_equal(ray.m_collisionObjects.size(), 1);
        assert_int_equal(loam_bullet_terrain_of(host.physics, ray.m_collisionObjects[0]).id, host.land.id);
        assert_near(ray.m_hitPointWorld[0].z(), 20.5, 0.001);
    }
    const btSphereShape ball(1);
    const btTransform from(btQuaternion::getIdentity(), {20, 9, 20}), to(btQuaternion::getIdentity(), {22, -1, 20});
    btCollisionWorld::ClosestConvexResultCallback sweep(from.getOrigin(), to.getOrigin());
    host.dynamics.convexSweepTest(&ball, from, to, sweep);
    assert_near(sweep.m_closestHitFraction, 0.8, 0.001);
    const btCollisionObject stranger;
    assert_int_equal(loam_bullet_terrain_of(host.physics, &stranger).id, 0);
}

TEST(bullets_own_heightfield_built_as_the_manual_says_is_the_same_surface)
{
    uint64_t seed = 1;
    plain_field field = plain_random(&seed, 100, 0);
    field.wrap = false;
    loam_world *world = world_with_budget(0);
    const loam_terrain land = plain_add(world, &field);
    loam_collider *whole = loam_collider_create_whole(world, land, nullptr);
    const loam_collider_grid &grid = whole->grid;
    const loam_box box = whole->box;
    btHeightfieldTerrainShape shape(grid.samples.x, grid.samples.z, grid.heights, btScalar(box.min.y),
                                    btScalar(box.max.y), 1, false);
    shape.setLocalScaling({btScalar(grid.cell.x), 1, btScalar(grid.cell.z)});
    const loam_vec3 middle =
        loam_to_world(&whole->transform, {box.max.x / 2, (box.min.y + box.max.y) / 2, box.max.z / 2});
    const btQuaternion upright = btQuaternion::getIdentity();
    const btTransform frame(upright, {btScalar(middle.x), btScalar(middle.y), btScalar(middle.z)});
    btCollisionObject object;
    for (int i = 0; i < 1000; i++) {
        const auto x = btScalar(middle.x + random_between(&seed, -0.49, 0.49) * box.max.x);
        const auto z = btScalar(middle.z + random_between(&seed, -0.49, 0.49) * box.max.z);
        btCollisionWorld::ClosestRayResultCallback ray({x, 99, z}, {x, -99, z});
        btCollisionWorld::rayTestSingle(btTransform(upright, ray.m_rayFromWorld),
                                        btTransform(upright, ray.m_rayToWorld), &object, &shape, frame, ray);
        require(ray.hasHit());
        assert_near(ray.m_hitPointWorld.y(), loam_height_at(world, land, x, z), 0.001);
    }
    loam_collider_destroy(whole);
    loam_world_destroy(world);
    plain_free(&field);
}

TEST(a_character_controller_brings_its_ground_along)
{
    game host;
    btCapsuleShape shape(btScalar(0.4), 1);
    btPairCachingGhostObject ghost;
    ghost.setCollisionShape(&shape);
    ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
    btKinematicCharacterController walker(&ghost, &shape, btScalar(0.3), {0, 1, 0});
    ghost.setWorldTransform(btTransform(btQuaternion::getIdentity(), {50, 2, 30}));
    walker.setWalkDirection({btScalar(0.1), 0, 0});
    host.dynamics.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter, btBroadphaseProxy::StaticFilter);
    host.dynamics.addAction(&walker);
    host.run(1000);
    assert_near(ghost.getWorldTransform().getOrigin().x(), 150, 1);
    assert_near(ghost.getWorldTransform().getOrigin().y(), 0.9, 0.1);
    assert_int_equal(loam_bullet_get_stats(host.physics).colliders, 1);
    host.dynamics.removeAction(&walker);
    host.dynamics.removeCollisionObject(&ghost);
}

TEST(a_held_body_cannot_be_woken_and_gets_its_state_back_when_loam_leaves)
{
    game host;
    require(loam_world_save(host.world, scratch_path("level.loam").text, nullptr));
    loam_bullet_destroy(host.physics);
    loam_world_destroy(host.world);
    loam_world_desc desc = loam_world_defaults();
    desc.stream_threads = 0;
    host.world = loam_world_open(scratch_path("level.loam").text, &desc, nullptr);
    loam_stream_set_waiting(host.world, false);
    host.attach();
    compound_body car({40, 3, 64});
    car.body.setActivationState(DISABLE_DEACTIVATION);
    car.body.setLinearVelocity({12, 0, 0});
    host.dynamics.addRigidBody(&car.body);
    host.run(1);
    car.body.activate(true);
    host.dynamics.stepSimulation(btScalar(1.0 / 60));
    assert_near(car.body.getCenterOfMassPosition().y(), 3, 0);
    loam_bullet_destroy(host.physics);
    host.physics = nullptr;
    assert_int_equal(car.body.getActivationState(), DISABLE_DEACTIVATION);
    assert_near(car.body.getLinearVelocity().x(), 12, 0);
    host.dynamics.removeRigidBody(&car.body);
}

TEST(a_ghost_overlaps_only_the_ground_that_it_is_near_and_rays_still_go_by_their_filter)
{
    game host;
    btSphereShape ball(1);
    btPairCachingGhostObject ghost;
    ghost.setCollisionShape(&ball);
    ghost.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT | btCollisionObject::CF_NO_CONTACT_RESPONSE);
    ghost.getWorldTransform().setOrigin({-8000, 0, 0});
    host.dynamics.addCollisionObject(&ghost, btBroadphaseProxy::AllFilter, btBroadphaseProxy::AllFilter);
    host.run(3);
    assert_int_equal(ghost.getNumOverlappingObjects(), 0);
    for (const int mask : {int(btBroadphaseProxy::StaticFilter), int(btBroadphaseProxy::DebrisFilter)}) {
        btCollisionWorld::ClosestRayResultCallback ray({200, 9, 50}, {200, -9, 50});
        ray.m_collisionFilterMask = mask;
        host.dynamics.rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
        require(ray.hasHit() == (mask == btBroadphaseProxy::StaticFilter));
    }
    ghost.getWorldTransform().setOrigin({30, 0, 30});
    host.run(3);
    assert_int_equal(ghost.getNumOverlappingObjects(), 1);
    host.dynamics.removeCollisionObject(&ghost);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_games_compound_body_rolls_smoothly_is_lifted_and_is_all_that_remains),
        cmocka_unit_test(the_games_rays_and_sweeps_meet_the_terrain_once_and_can_name_it),
        cmocka_unit_test(bullets_own_heightfield_built_as_the_manual_says_is_the_same_surface),
        cmocka_unit_test(a_character_controller_brings_its_ground_along),
        cmocka_unit_test(a_held_body_cannot_be_woken_and_gets_its_state_back_when_loam_leaves),
        cmocka_unit_test(a_ghost_overlaps_only_the_ground_that_it_is_near_and_rays_still_go_by_their_filter),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
