// A Jolt shape that asks Holm for triangles. There is nothing to build, no precision is lost, and
// an edit takes effect at once. It is for a static body at the origin, and not for soft bodies.
#ifndef HOLM_EXAMPLE_JOLT_SHAPE_H
#define HOLM_EXAMPLE_JOLT_SHAPE_H

#include "drop.h"

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/CastConvexVsTriangles.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideConvexVsTriangles.h>
#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/PhysicsMaterial.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/ConvexShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

inline JPH::Vec3 to_jolt(holm_point at) {
    return {float(at.x), float(at.y), float(at.z)};
}

inline holm_point to_holm(JPH::Vec3 at, holm_point origin = {}) {
    return {origin.x + at.GetX(), origin.y + at.GetY(), origin.z + at.GetZ()};
}

class HolmShape final : public JPH::Shape {
public:
    explicit HolmShape(const holm_terrain *ground)
        : Shape(JPH::EShapeType::User1, JPH::EShapeSubType::User1), terrain(ground) {}

    // Once, after JPH::RegisterTypes.
    static void register_collisions() {
        using Dispatch = JPH::CollisionDispatch;
        for (JPH::EShapeSubType convex : JPH::sConvexSubShapeTypes) {
            Dispatch::sRegisterCollideShape(convex, JPH::EShapeSubType::User1, collide);
            Dispatch::sRegisterCollideShape(JPH::EShapeSubType::User1, convex,
                                            Dispatch::sReversedCollideShape);
            Dispatch::sRegisterCastShape(convex, JPH::EShapeSubType::User1, cast);
        }
    }

    bool CastRay(const JPH::RayCast &ray, const JPH::SubShapeIDCreator &ids,
                 JPH::RayCastResult &result) const override {
        holm_ray segment = {to_holm(ray.mOrigin, ORIGIN), to_holm(ray.GetPointOnRay(1), ORIGIN)};
        holm_hit hit;
        if (holm_cast_ray(terrain, &segment, &hit) != HOLM_HIT || hit.fraction >= result.mFraction)
            return false;
        result.mFraction = float(hit.fraction);
        result.mSubShapeID2 = ids.PushID(0, ID_BITS).GetID();
        return true;
    }

    void CastRay(const JPH::RayCast &ray, const JPH::RayCastSettings &,
                 const JPH::SubShapeIDCreator &ids, JPH::CastRayCollector &collector,
                 const JPH::ShapeFilter &filter) const override {
        JPH::RayCastResult result;
        result.mBodyID = JPH::TransformedShape::sGetBodyID(collector.GetContext());
        result.mFraction = collector.GetEarlyOutFraction();
        if (filter.ShouldCollide(this, ids.GetID()) && CastRay(ray, ids, result))
            collector.AddHit(result);
    }

    void CollidePoint(JPH::Vec3Arg point, const JPH::SubShapeIDCreator &ids,
                      JPH::CollidePointCollector &collector,
                      const JPH::ShapeFilter &filter) const override {
        holm_capsule dot = {to_holm(point, ORIGIN), to_holm(point, ORIGIN), 0};
        if (filter.ShouldCollide(this, ids.GetID()) && holm_overlaps(terrain, &dot) == HOLM_HIT)
            collector.AddHit({JPH::TransformedShape::sGetBodyID(collector.GetContext()),
                              ids.PushID(0, ID_BITS).GetID()});
    }

    JPH::Vec3 GetSurfaceNormal(const JPH::SubShapeID &, JPH::Vec3Arg point) const override {
        // A height lookup would miss the walls of blocks.
        holm_closest ground;
        return holm_closest_point(terrain, to_holm(point, ORIGIN), 1, &ground) == HOLM_HIT
                   ? to_jolt(ground.normal)
                   : JPH::Vec3::sAxisY();
    }

    JPH::AABox GetLocalBounds() const override {
        holm_box bounds = ground_bounds(terrain);
        return {to_jolt(bounds.min), to_jolt(bounds.max)};
    }

    bool MustBeStatic() const override {
        return true;
    }
    JPH::uint GetSubShapeIDBitsRecursive() const override {
        return ID_BITS;
    }
    float GetInnerRadius() const override {
        return 0;
    }
    float GetVolume() const override {
        return 0;
    }
    Stats GetStats() const override {
        return {sizeof *this, 0};
    }
    JPH::MassProperties GetMassProperties() const override {
        return {};
    }
    const JPH::PhysicsMaterial *GetMaterial(const JPH::SubShapeID &) const override {
        return JPH::PhysicsMaterial::sDefault;
    }
    void GetSubmergedVolume(JPH::Mat44Arg, JPH::Vec3Arg, const JPH::Plane &, float &total,
                            float &submerged, JPH::Vec3 &centre) const override {
        total = submerged = 0;
        centre = JPH::Vec3::sZero();
    }
    void CollideSoftBodyVertices(JPH::Mat44Arg, JPH::Vec3Arg,
                                 const JPH::CollideSoftBodyVertexIterator &, JPH::uint,
                                 int) const override {}
    void GetTrianglesStart(GetTrianglesContext &, const JPH::AABox &, JPH::Vec3Arg, JPH::QuatArg,
                           JPH::Vec3Arg) const override {}
    int GetTrianglesNext(GetTrianglesContext &, int, JPH::Float3 *,
                         const JPH::PhysicsMaterial **) const override {
        return 0;
    }

private:
    // Enough to tell apart the triangles that one body touches.
    static constexpr JPH::uint ID_BITS = 24;

    // Holm's sharp edges are Jolt's active ones, so nothing catches on the others.
    template <typename Take>
    void visit(const JPH::AABox &box, const JPH::SubShapeIDCreator &ids, Take take) const {
        for_triangles(
            terrain, {to_holm(box.mMin), to_holm(box.mMax)}, [&](const holm_triangle &face) {
                int cell = face.row % 1024 * 1024 + face.column % 1024;
                auto id = JPH::uint(cell * HOLM_MAX_PARTS + face.part);
                take(to_jolt(face.corners[0]), to_jolt(face.corners[1]), to_jolt(face.corners[2]),
                     JPH::uint8(face.sharp_edges), ids.PushID(id, ID_BITS).GetID());
            });
    }

    static void collide(const Shape *body, const Shape *ground, JPH::Vec3Arg body_scale,
                        JPH::Vec3Arg ground_scale, JPH::Mat44Arg body_place,
                        JPH::Mat44Arg ground_place, const JPH::SubShapeIDCreator &body_ids,
                        const JPH::SubShapeIDCreator &ground_ids,
                        const JPH::CollideShapeSettings &settings,
                        JPH::CollideShapeCollector &collector, const JPH::ShapeFilter &) {
        JPH::CollideConvexVsTriangles collider(static_cast<const JPH::ConvexShape *>(body),
                                               body_scale, ground_scale, body_place, ground_place,
                                               body_ids.GetID(), settings, collector);
        JPH::AABox box = body->GetWorldSpaceBounds(
            ground_place.InversedRotationTranslation() * body_place, body_scale);
        box.ExpandBy(JPH::Vec3::sReplicate(settings.mMaxSeparationDistance));
        static_cast<const HolmShape *>(ground)->visit(
            box, ground_ids, [&](auto... face) { collider.Collide(face...); });
    }

    static void cast(const JPH::ShapeCast &sweep, const JPH::ShapeCastSettings &settings,
                     const Shape *ground, JPH::Vec3Arg scale, const JPH::ShapeFilter &,
                     JPH::Mat44Arg ground_place, const JPH::SubShapeIDCreator &body_ids,
                     const JPH::SubShapeIDCreator &ground_ids, JPH::CastShapeCollector &collector) {
        JPH::CastConvexVsTriangles caster(sweep, settings, scale, ground_place, body_ids,
                                          collector);
        JPH::AABox box = sweep.mShapeWorldBounds, end = box;
        end.Translate(sweep.mDirection);
        box.Encapsulate(end);
        static_cast<const HolmShape *>(ground)->visit(box, ground_ids,
                                                      [&](auto... face) { caster.Cast(face...); });
    }

    const holm_terrain *terrain;
};

#endif
