// Drops Jolt bodies on an island, through the shape in jolt_shape.h.
#include "jolt_shape.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

static bool drop_balls(holm_terrain *island) {
    JPH::BroadPhaseLayerInterfaceTable one_layer(1, 1);
    JPH::ObjectVsBroadPhaseLayerFilter every_layer;
    JPH::ObjectLayerPairFilter every_pair;
    JPH::TempAllocatorMalloc allocator;
    JPH::JobSystemSingleThreaded jobs(JPH::cMaxPhysicsJobs);
    JPH::PhysicsSystem world;
    world.Init(BALLS + 1, 0, 4096, 4096, one_layer, every_layer, every_pair);
    JPH::BodyInterface &bodies = world.GetBodyInterface();

    JPH::BodyID ground =
        bodies.CreateAndAddBody({new HolmShape(island), JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                 JPH::EMotionType::Static, 0},
                                JPH::EActivation::DontActivate);
    JPH::BodyID balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        JPH::BodyCreationSettings ball(new JPH::SphereShape(BALL_RADIUS),
                                       to_jolt(drop_point(island, i)), JPH::Quat::sIdentity(),
                                       JPH::EMotionType::Dynamic, 0);
        ball.mMotionQuality = JPH::EMotionQuality::LinearCast;
        ball.mLinearDamping = 0.3f;
        ball.mAngularDamping = 2;
        balls[i] = bodies.CreateAndAddBody(ball, JPH::EActivation::Activate);
    }

    auto simulate = [&](const char *when) {
        for (int step = 0; step < STEPS; step++)
            world.Update(STEP_SECONDS, 1, &allocator, &jobs);
        std::vector<holm_point> places(BALLS);
        for (size_t i = 0; i < BALLS; i++)
            places[i] = to_holm(bodies.GetPosition(balls[i]));
        return report(island, when, places);
    };
    bool ok = simulate("dropped");

    // Jolt only has to forget its old contacts, and wake what is asleep.
    dig_pit(island);
    bodies.InvalidateContactCache(ground);
    bodies.ActivateBodies(balls, BALLS);
    return simulate("after digging") && ok;
}

int main() {
    JPH::RegisterDefaultAllocator();
    JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
    HolmShape::register_collisions();

    holm_generate_def def{};
    def.size = 513;
    def.seed = 1;
    holm_terrain *island = holm_generate(&def, nullptr);
    bool ok = drop_balls(island);
    holm_destroy(island);
    JPH::UnregisterTypes();
    JPH::Factory::sInstance = nullptr;
    return ok ? 0 : 1;
}
