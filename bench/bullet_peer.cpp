#include <loam/query.h>

extern "C" {
#include "bullet_peer.h"
}

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletCollisionCommon.h>

#include <cmath>
#include <memory>

struct bullet_peer {
    const float *heights = nullptr;
    int side = 0;
    float top = 0;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    std::unique_ptr<btHeightfieldTerrainShape> shape;
    btCollisionObject object;
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};
};

bullet_peer *bullet_peer_create(const float *heights, int32_t side, float top)
{
    auto *peer = new bullet_peer;
    peer->heights = heights;
    peer->side = side;
    peer->top = top;
    const auto middle = btScalar(side - 1) / 2;
    peer->object.getWorldTransform().setOrigin({middle, top / 2, middle});
    bullet_peer_rebuild(peer);
    return peer;
}

void bullet_peer_destroy(bullet_peer *peer)
{
    delete peer;
}

void bullet_peer_rebuild(bullet_peer *peer)
{
    if (peer->shape) {
        peer->world.removeCollisionObject(&peer->object);
    }
    peer->shape =
        std::make_unique<btHeightfieldTerrainShape>(peer->side, peer->side, peer->heights, 0, peer->top, 1, false);
    peer->shape->buildAccelerator();
    peer->object.setCollisionShape(peer->shape.get());
    peer->world.addCollisionObject(&peer->object);
}

void bullet_peer_cast(const bullet_peer *peer, const loam_ray *rays, size_t count, float *distances)
{
    struct nearest : btTriangleRaycastCallback {
        using btTriangleRaycastCallback::btTriangleRaycastCallback;

        btScalar reportHit(const btVector3 &, btScalar fraction, int, int) override
        {
            return fraction;
        }
    };
    for (size_t i = 0; i < count; i++) {
        const loam_vec3 at = rays[i].origin, way = rays[i].direction;
        const auto reach = btScalar(rays[i].max_distance);
        const btVector3 from =
            btVector3(btScalar(at.x), btScalar(at.y), btScalar(at.z)) - peer->object.getWorldTransform().getOrigin();
        nearest hit(from, from + btVector3(btScalar(way.x), btScalar(way.y), btScalar(way.z)) * reach);
        peer->shape->performRaycast(&hit, hit.m_from, hit.m_to);
        distances[i] = hit.m_hitFraction < 1 ? float(hit.m_hitFraction * reach) : INFINITY;
    }
}
