// The Bullet collision shapes for Loam's ground: a chunk's triangles, a terrain proxy, and the capsules of scatter.
#pragma once

#include "physics/engine/internal.h"

#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

namespace lm_bullet
{

/// A concave shape type that Bullet leaves unused, so that only Loam's ground gets the algorithm of narrowphase.cpp.
const int GROUND_SHAPE_TYPE = FAST_CONCAVE_MESH_PROXYTYPE;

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

// The triangles of a chunk body. Bullet's own heightfield has no holes, and its triangle mesh is slow to build.
struct chunk_shape : static_shape {
    const chunk_body *ground;

    chunk_shape(const loam_bullet *owner, const chunk_body *of) : static_shape(owner, GROUND_SHAPE_TYPE), ground(of)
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
            lm_chunk_body_visit_segment(ground, {to_loam(ray->m_from), to_loam(ray->m_to)}, {pass_on, callback});
        } else {
            lm_chunk_body_visit_box(ground, {to_loam(least), to_loam(most)}, {pass_on, callback});
        }
    }
};

/// An unbounded shape with no triangles. It answers rays from the terrain itself, and ignores all else.
struct proxy_shape : static_shape {
    loam_terrain terrain;
    loam_vec3 origin;

    proxy_shape(const loam_bullet *owner, loam_terrain of, loam_vec3 from)
        : static_shape(owner, GROUND_SHAPE_TYPE), terrain(of), origin(from)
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
            !lm_far_ray_cast(physics, terrain, {to_loam(ray->m_from, origin), to_loam(ray->m_to, origin)}, &hit)) {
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

/// The trunks and rocks on one chunk.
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

} // namespace lm_bullet
