// Jolt's height field shape, called directly rather than through a physics system.
#include "bench.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/RegisterTypes.h>

#include <cmath>

namespace {

JPH::RayCast to_jolt(const holm_ray &ray) {
    return {JPH::Vec3(float(ray.from.x), float(ray.from.y), float(ray.from.z)),
            JPH::Vec3(float(ray.to.x - ray.from.x), float(ray.to.y - ray.from.y),
                      float(ray.to.z - ray.from.z))};
}

class Jolt : public Contender {
public:
    Jolt(const Scene &scene, unsigned block_size) {
        int side = std::max(scene.columns, scene.rows);
        std::vector<float> heights(size_t(side) * size_t(side),
                                   JPH::HeightFieldShapeConstants::cNoCollisionValue);
        for (int row = 0; row < scene.rows; row++) {
            for (int column = 0; column < scene.columns; column++)
                heights[size_t(row) * size_t(side) + size_t(column)] =
                    float(scene.vertex(column, row).y);
        }
        JPH::Vec3 scale(float(scene.info.settings.spacing_x), 1,
                        float(scene.info.settings.spacing_z));
        JPH::HeightFieldShapeSettings settings(heights.data(), JPH::Vec3::sZero(), scale,
                                               JPH::uint32(side));
        settings.mBlockSize = block_size;
        JPH::Shape::ShapeResult result = settings.Create();
        if (result.HasError())
            give_up(std::string(result.GetError()));
        shape = static_cast<const JPH::HeightFieldShape *>(result.Get().GetPtr());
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

    void cast(const std::vector<holm_ray> &rays, std::vector<double> &fractions) override {
        for (size_t i = 0; i < rays.size(); i++) {
            JPH::RayCastResult hit;
            fractions[i] = shape->CastRay(to_jolt(rays[i]), {}, hit) ? hit.mFraction : NAN;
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

    size_t memory() const override {
        return shape->GetStats().mSizeBytes;
    }

private:
    JPH::RefConst<JPH::HeightFieldShape> shape;
};

} // namespace

ContenderPtr make_jolt(const Scene &scene, unsigned block_size) {
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
    return std::make_unique<Jolt>(scene, block_size);
}
