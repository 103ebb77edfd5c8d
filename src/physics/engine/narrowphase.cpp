// The narrowphase collision algorithm between convex shapes and the ground. It collides one triangle at a time, as
// Bullet's own does, and has each contact corrected for internal edges.
#include "physics/engine/shapes.h"

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>

using namespace lm_bullet;

namespace
{

// Collides one convex shape with a chunk body's triangles, and passes each contact through lm_correct_contact. Bullet's
// usual way to alter contacts is a global callback, which belongs to the game.
struct ground_collision : btManifoldResult {
    const btCollisionObjectWrapper *ground;
    const btDispatcherInfo *info;
    btDispatcher *dispatcher;
    btTransform body_frame; ///< Relative to the ground's frame.
    const loam_vec3 *corners = nullptr;

    ground_collision(const btManifoldResult &plain, const btCollisionObjectWrapper *first,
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

    const chunk_shape *shape() const
    {
        return static_cast<const chunk_shape *>(ground->getCollisionShape());
    }

    static loam_vec3 support(const void *context, loam_vec3 direction)
    {
        const auto *self = static_cast<const ground_collision *>(context);
        const auto *body = static_cast<const btConvexShape *>(self->m_body0Wrap->getCollisionShape());
        const btVector3 way = to_bullet(direction) * self->body_frame.getBasis();
        return to_loam(self->body_frame(body->localGetSupportingVertex(way)));
    }

    static void collide(void *context, const loam_vec3 corners[3], int32_t index)
    {
        auto *self = static_cast<ground_collision *>(context);
        const btScalar reach = self->m_manifoldPtr->getContactBreakingThreshold();
        if (lm_height_over_plane(corners, {support, self}) > reach) {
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
        for (int32_t i = has_corners ? lm_corner_contacts(corners, {support, self}, reach, contacts) : 0; i > 0; i--) {
            self->add(contacts[i - 1]);
        }
        self->m_body1Wrap = self->ground;
    }

    // This takes in triangles that are not quite touched, or a rolling body would fall for a step now and then.
    void collide_all()
    {
        btVector3 least, most;
        const btVector3 reach = btVector3(1, 1, 1) * m_manifoldPtr->getContactBreakingThreshold();
        m_body0Wrap->getCollisionShape()->getAabb(body_frame, least, most);
        lm_chunk_body_visit_box(shape()->ground, {to_loam(least - reach), to_loam(most + reach)}, {collide, this});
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
            lm_correct_contact(shape()->physics, shape()->ground, corners, {support, this}, &contact)) {
            add(contact);
        }
    }
};

struct ground_algorithm : btCollisionAlgorithm {
    btPersistentManifold *manifold = nullptr;

    using btCollisionAlgorithm::btCollisionAlgorithm;

    ~ground_algorithm() override
    {
        if (manifold) {
            m_dispatcher->releaseManifold(manifold);
        }
    }

    void processCollision(const btCollisionObjectWrapper *first, const btCollisionObjectWrapper *second,
                          const btDispatcherInfo &info, btManifoldResult *plain) override
    {
        ground_collision result(*plain, first, second, info, m_dispatcher);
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
            void *memory = info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(ground_algorithm));
            return new (memory) ground_algorithm(info);
        }
    };
};

/// The maker has no state, and is never unregistered, since one dynamics world may have several of Loam's worlds
/// attached.
ground_algorithm::maker algorithm_maker;

} // namespace

void lm_register_ground_algorithm(btCollisionDispatcher *dispatcher)
{
    for (int type = 0; btBroadphaseProxy::isConvex(type); type++) {
        dispatcher->registerCollisionCreateFunc(type, GROUND_SHAPE_TYPE, &algorithm_maker);
        dispatcher->registerCollisionCreateFunc(GROUND_SHAPE_TYPE, type, &algorithm_maker);
    }
}
