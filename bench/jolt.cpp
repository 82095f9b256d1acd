// Jolt's height field and mesh shapes, called directly rather than through a physics system.
#include "block_peers.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/RegisterTypes.h>

#include <cmath>
#include <optional>

namespace {

JPH::Vec3 to_jolt(holm_point point) {
    return {float(point.x), float(point.y), float(point.z)};
}

JPH::RayCast to_jolt(const holm_ray &ray) {
    return {to_jolt(ray.from), to_jolt(holm_point{ray.to.x - ray.from.x, ray.to.y - ray.from.y,
                                                  ray.to.z - ray.from.z})};
}

JPH::Mat44 place(const Pose &pose) {
    JPH::Quat turn = pose.axis.y == 1 ? JPH::Quat::sIdentity()
                                      : JPH::Quat::sFromTo(JPH::Vec3::sAxisY(), to_jolt(pose.axis));
    return JPH::Mat44::sRotationTranslation(turn, to_jolt(pose.centre));
}

JPH::RefConst<JPH::Shape> make_shape(double radius, double half_length) {
    if (half_length == 0)
        return new JPH::SphereShape(float(radius));
    return new JPH::CapsuleShape(float(half_length), float(radius));
}

struct DeepestContact : JPH::CollideShapeCollector {
    void AddHit(const JPH::CollideShapeResult &contact) override {
        depth = std::fmax(depth, contact.mPenetrationDepth);
    }
    double depth = NAN;
};

template <typename Shape> class Jolt : public Collider {
public:
    void cast(const std::vector<holm_ray> &rays, std::vector<double> &fractions) override {
        for (size_t i = 0; i < rays.size(); i++) {
            JPH::RayCastResult hit;
            JPH::RayCast ray = to_jolt(rays[i]);
            fractions[i] = shape->CastRay(to_shape ? ray.Transformed(*to_shape) : ray, {}, hit)
                               ? hit.mFraction
                               : NAN;
        }
    }

    void blocked(const std::vector<holm_ray> &rays, std::vector<holm_answer> &answers) override {
        JPH::RayCastSettings both_sides;
        both_sides.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
        for (size_t i = 0; i < rays.size(); i++) {
            JPH::AnyHitCollisionCollector<JPH::CastRayCollector> any;
            shape->CastRay(to_jolt(rays[i]), both_sides, {}, any);
            answers[i] = any.HadHit() ? HOLM_HIT : HOLM_MISS;
        }
    }

    void sweep(double radius, double half_length, const std::vector<Pose> &poses,
               std::vector<double> &fractions) override {
        JPH::RefConst<JPH::Shape> body = make_shape(radius, half_length);
        JPH::ShapeCastSettings settings;
        for (size_t i = 0; i < poses.size(); i++) {
            JPH::ShapeCast cast(body, JPH::Vec3::sOne(), place(poses[i]), to_jolt(poses[i].move));
            JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> nearest;
            JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(
                cast, settings, shape, JPH::Vec3::sOne(), {}, JPH::Mat44::sIdentity(), {}, {},
                nearest);
            fractions[i] = nearest.HadHit() ? nearest.mHit.mFraction : NAN;
        }
    }

    void touch(double radius, double half_length, const std::vector<Pose> &poses,
               std::vector<double> &depths) override {
        JPH::RefConst<JPH::Shape> body = make_shape(radius, half_length);
        JPH::CollideShapeSettings settings;
        for (size_t i = 0; i < poses.size(); i++) {
            DeepestContact deepest;
            JPH::CollisionDispatch::sCollideShapeVsShape(
                body, shape, JPH::Vec3::sOne(), JPH::Vec3::sOne(), place(poses[i]),
                JPH::Mat44::sIdentity(), {}, {}, settings, deepest);
            depths[i] = deepest.depth;
        }
    }

    size_t memory() const override {
        return shape->GetStats().mSizeBytes;
    }

protected:
    void build(const JPH::ShapeSettings &settings) {
        JPH::Shape::ShapeResult result = settings.Create();
        if (result.HasError())
            give_up(std::string(result.GetError()));
        shape = static_cast<const Shape *>(result.Get().GetPtr());
    }

    JPH::RefConst<Shape> shape;
    std::optional<JPH::Mat44> to_shape; // only rays are asked of a turned one
};

class JoltField : public Jolt<JPH::HeightFieldShape> {
public:
    // The shape takes the position itself unless it is turned, which saves Jolt a transform.
    JoltField(const holm_terrain *terrain, holm_rect cells, unsigned block_size) {
        holm_height_field_def def{HOLM_JOLT, cells, {}, true};
        holm_height_field field;
        holm_error error;
        if (!holm_make_height_field(terrain, &def, &field, nullptr, &error))
            give_up(error.message);
        std::vector<float> heights(size_t(field.samples_x) * size_t(field.samples_z));
        holm_make_height_field(terrain, &def, &field, heights.data(), nullptr);
        bool is_turned = field.rotation[1] != 0;
        JPH::HeightFieldShapeSettings settings(
            heights.data(), is_turned ? JPH::Vec3::sZero() : to_jolt(field.position),
            to_jolt(field.scale), JPH::uint32(field.samples_x));
        settings.mBlockSize = block_size;
        build(settings);
        JPH::Quat turn(0, float(field.rotation[1]), 0, float(field.rotation[3]));
        if (is_turned)
            to_shape = JPH::Mat44::sInverseRotationTranslation(turn, to_jolt(field.position));
    }

    void heights(std::vector<holm_point> &points) override {
        for (holm_point &point : points) {
            JPH::Vec3 ground;
            JPH::SubShapeID triangle;
            bool hit = shape->ProjectOntoSurface(JPH::Vec3(float(point.x), 0, float(point.z)),
                                                 ground, triangle);
            point.y = hit ? ground.GetY() : NAN;
        }
    }
};

class JoltMesh : public Jolt<JPH::MeshShape> {
public:
    JoltMesh(const Scene &scene, unsigned leaf_size) : info(scene.info) {
        std::vector<Vertex> corners = block_quads(scene);
        auto corner = [&](size_t i) {
            return JPH::Float3(corners[i].x, corners[i].y, corners[i].z);
        };
        JPH::TriangleList triangles;
        for (size_t at = 0; at < corners.size(); at += 4) {
            triangles.emplace_back(corner(at), corner(at + 1), corner(at + 2));
            triangles.emplace_back(corner(at + 2), corner(at + 3), corner(at));
        }
        JPH::MeshShapeSettings settings(triangles);
        settings.mMaxTrianglesPerLeaf = leaf_size;
        build(settings);
    }

    void heights(std::vector<holm_point> &points) override {
        drop_points(info, points, [&](const holm_ray &ray) {
            JPH::RayCastResult hit;
            return shape->CastRay(to_jolt(ray), {}, hit) ? hit.mFraction : NAN;
        });
    }

private:
    holm_info info;
};

void start_jolt() {
    if (JPH::Factory::sInstance)
        return;
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
}

} // namespace

ColliderPtr make_jolt(const holm_terrain *terrain, holm_rect cells, unsigned block_size) {
    start_jolt();
    return std::make_unique<JoltField>(terrain, cells, block_size);
}

ColliderPtr make_jolt_mesh(const Scene &scene, unsigned leaf_size) {
    start_jolt();
    return std::make_unique<JoltMesh>(scene, leaf_size);
}
