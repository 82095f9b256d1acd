// Bullet's height field with its ray accelerator, or its triangle mesh, called directly rather than
// through a world.
#include "block_peers.h"

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletCollisionCommon.h>

#include <cmath>

namespace {

struct NearestHit : btTriangleRaycastCallback {
    NearestHit(const btVector3 &from, const btVector3 &to) : btTriangleRaycastCallback(from, to) {}

    btScalar reportHit(const btVector3 &, btScalar fraction, int, int) override {
        hit = true;
        return fraction;
    }
    bool hit = false;
};

struct DeepestContact : btManifoldResult {
    using btManifoldResult::btManifoldResult;

    void addContactPoint(const btVector3 &, const btVector3 &, btScalar distance) override {
        depth = distance < 0 ? std::fmax(depth, -distance) : depth;
    }
    double depth = NAN;
};

std::unique_ptr<btConvexShape> make_shape(double radius, double half_length) {
    if (half_length == 0)
        return std::make_unique<btSphereShape>(btScalar(radius));
    return std::make_unique<btCapsuleShape>(btScalar(radius), btScalar(2 * half_length));
}

btVector3 to_bullet(holm_point point) {
    return {btScalar(point.x), btScalar(point.y), btScalar(point.z)};
}

template <typename Shape> class Bullet : public Collider {
public:
    void heights(std::vector<holm_point> &points) override {
        drop_points(info, points, [&](const holm_ray &ray) { return fraction_of(ray); });
    }

    void cast(const std::vector<holm_ray> &rays, std::vector<double> &fractions) override {
        for (size_t i = 0; i < rays.size(); i++)
            fractions[i] = fraction_of(rays[i]);
    }

    // Bullet has no way to stop at the first hit.
    void blocked(const std::vector<holm_ray> &rays, std::vector<holm_answer> &answers) override {
        for (size_t i = 0; i < rays.size(); i++)
            answers[i] = std::isnan(fraction_of(rays[i])) ? HOLM_MISS : HOLM_HIT;
    }

    void sweep(double radius, double half_length, const std::vector<Pose> &poses,
               std::vector<double> &fractions) override {
        std::unique_ptr<btConvexShape> body = make_shape(radius, half_length);
        btCollisionObject ground;
        ground.setCollisionShape(shape.get());
        for (size_t i = 0; i < poses.size(); i++) {
            btTransform from = place(poses[i]), to = from;
            to.getOrigin() += to_bullet(poses[i].move);
            btCollisionWorld::ClosestConvexResultCallback nearest(from.getOrigin(), to.getOrigin());
            btCollisionWorld::objectQuerySingle(body.get(), from, to, &ground, shape.get(),
                                                btTransform::getIdentity(), nearest, 0);
            fractions[i] = nearest.hasHit() ? nearest.m_closestHitFraction : NAN;
        }
    }

    // One algorithm serves every pose, as it would one body from frame to frame.
    void touch(double radius, double half_length, const std::vector<Pose> &poses,
               std::vector<double> &depths) override {
        btDefaultCollisionConfiguration configuration;
        btCollisionDispatcher dispatcher(&configuration);
        std::unique_ptr<btConvexShape> capsule = make_shape(radius, half_length);
        btCollisionObject ground, body;
        ground.setCollisionShape(shape.get());
        body.setCollisionShape(capsule.get());
        btCollisionObjectWrapper ours(nullptr, capsule.get(), &body, body.getWorldTransform(), -1,
                                      -1);
        btCollisionObjectWrapper theirs(nullptr, shape.get(), &ground, ground.getWorldTransform(),
                                        -1, -1);
        btCollisionAlgorithm *algorithm =
            dispatcher.findAlgorithm(&ours, &theirs, nullptr, BT_CONTACT_POINT_ALGORITHMS);
        for (size_t i = 0; i < poses.size(); i++) {
            body.setWorldTransform(place(poses[i]));
            DeepestContact deepest(&ours, &theirs);
            algorithm->processCollision(&ours, &theirs, btDispatcherInfo(), &deepest);
            depths[i] = deepest.depth;
        }
        algorithm->~btCollisionAlgorithm();
        dispatcher.freeCollisionAlgorithm(algorithm);
    }

protected:
    holm_info info{};
    std::unique_ptr<Shape> shape;
    holm_point centre{};

private:
    btVector3 local(holm_point point) const {
        return {btScalar(point.x - centre.x), btScalar(point.y - centre.y),
                btScalar(point.z - centre.z)};
    }

    btTransform place(const Pose &pose) const {
        return btTransform(shortestArcQuat({0, 1, 0}, to_bullet(pose.axis)), local(pose.centre));
    }

    double fraction_of(const holm_ray &ray) const {
        NearestHit nearest(local(ray.from), local(ray.to));
        shape->performRaycast(&nearest, nearest.m_from, nearest.m_to);
        return nearest.hit ? nearest.m_hitFraction : NAN;
    }
};

class BulletField : public Bullet<btHeightfieldTerrainShape> {
public:
    BulletField(const Scene &scene, const std::vector<uint16_t> &samples) : data(samples.size()) {
        info = scene.info;
        const holm_settings &settings = info.settings;
        for (size_t i = 0; i < samples.size(); i++)
            data[i] = short(samples[i] - HOLM_ZERO_SAMPLE);
        const bool main_diagonal = true;
        shape = std::make_unique<btHeightfieldTerrainShape>(
            scene.columns, scene.rows, data.data(), btScalar(settings.height_step),
            btScalar(info.height_min - settings.height_offset),
            btScalar(info.height_max - settings.height_offset), 1, main_diagonal);
        shape->setLocalScaling({btScalar(settings.spacing_x), 1, btScalar(settings.spacing_z)});
        shape->buildAccelerator(CHUNK);
        centre = {(scene.columns - 1) * settings.spacing_x / 2,
                  (info.height_min + info.height_max) / 2,
                  (scene.rows - 1) * settings.spacing_z / 2};
    }

    size_t memory() const override {
        return data.size() * sizeof(short) +
               data.size() / (size_t(CHUNK) * CHUNK) * 2 * sizeof(btScalar);
    }

private:
    static constexpr int CHUNK = 16;
    std::vector<short> data;
};

class BulletMesh : public Bullet<btBvhTriangleMeshShape> {
public:
    BulletMesh(const Scene &scene, bool is_quantized) : corners(block_quads(scene)) {
        info = scene.info;
        for (int at = 0; at < 4 * PART_QUADS; at += 4)
            indices.insert(indices.end(), {at, at + 1, at + 2, at + 2, at + 3, at});
        for (size_t first = 0; first < corners.size(); first += size_t(4) * PART_QUADS) {
            btIndexedMesh part;
            part.m_numVertices = int(std::min(size_t(4) * PART_QUADS, corners.size() - first));
            part.m_vertexBase = reinterpret_cast<const unsigned char *>(&corners[first]);
            part.m_vertexStride = sizeof(Vertex);
            part.m_numTriangles = part.m_numVertices / 2;
            part.m_triangleIndexBase = reinterpret_cast<const unsigned char *>(indices.data());
            part.m_triangleIndexStride = 3 * sizeof(int);
            parts.addIndexedMesh(part);
        }
        shape = std::make_unique<btBvhTriangleMeshShape>(&parts, is_quantized);
        if (is_quantized)
            shape->getOptimizedBvh()->setTraversalMode(btQuantizedBvh::TRAVERSAL_RECURSIVE);
    }

    size_t memory() const override {
        return corners.size() * sizeof(Vertex) +
               shape->getOptimizedBvh()->calculateSerializeBufferSize();
    }

private:
    static constexpr int PART_QUADS = 1
                                      << 19; // a quantized tree has 21 bits for a part's triangles
    std::vector<Vertex> corners;
    std::vector<int> indices; // which every part shares
    btTriangleIndexVertexArray parts;
};

} // namespace

ColliderPtr make_bullet(const Scene &scene, const std::vector<uint16_t> &samples) {
    return std::make_unique<BulletField>(scene, samples);
}

ColliderPtr make_bullet_mesh(const Scene &scene, bool is_quantized) {
    return std::make_unique<BulletMesh>(scene, is_quantized);
}
