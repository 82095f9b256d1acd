#include "bullet_rays.h"

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletCollisionCommon.h>

static btVector3 to_bullet(holm_point point) {
    return {btScalar(point.x), btScalar(point.y), btScalar(point.z)};
}

void cast_in_bullet(const holm_height_field *field, const float *heights, const holm_ray *rays,
                    double *fractions, size_t count) {
    btHeightfieldTerrainShape shape(field->samples_x, field->samples_z, heights,
                                    btScalar(-field->half_range), btScalar(field->half_range), 1,
                                    field->flip_quad_edges);
    shape.setUseDiamondSubdivision(field->use_diamond_subdivision);
    shape.setLocalScaling(to_bullet(field->scale));
    btCollisionObject ground;
    ground.setCollisionShape(&shape);
    ground.getWorldTransform().setOrigin(to_bullet(field->position));

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btCollisionWorld world(&dispatcher, &broadphase, &configuration);
    world.addCollisionObject(&ground);
    for (size_t i = 0; i < count; i++) {
        btCollisionWorld::ClosestRayResultCallback nearest(to_bullet(rays[i].from),
                                                           to_bullet(rays[i].to));
        if (field->use_diamond_subdivision)
            nearest.m_flags |= btTriangleRaycastCallback::kF_DisableHeightfieldAccelerator;
        world.rayTest(nearest.m_rayFromWorld, nearest.m_rayToWorld, nearest);
        fractions[i] = nearest.m_closestHitFraction;
    }
    world.removeCollisionObject(&ground);
}
