// Drops Bullet bodies on an island, through a shape that asks Holm for triangles. There is nothing
// to build, no precision is lost, and an edit takes effect at once.
#include "drop.h"

#include <btBulletDynamicsCommon.h>

#include <memory>

static btVector3 to_bullet(holm_point at) {
    return {btScalar(at.x), btScalar(at.y), btScalar(at.z)};
}

static holm_point to_holm(const btVector3 &at) {
    return {at.x(), at.y(), at.z()};
}

class HolmShape : public btConcaveShape {
public:
    explicit HolmShape(const holm_terrain *ground) : terrain(ground) {
        // Not CUSTOM_CONCAVE_SHAPE_TYPE, which Bullet takes for its distance field.
        m_shapeType = FAST_CONCAVE_MESH_PROXYTYPE;
    }

    void processAllTriangles(btTriangleCallback *callback, const btVector3 &low,
                             const btVector3 &high) const override {
        for_triangles(terrain, {to_holm(low), to_holm(high)}, [&](const holm_triangle &triangle) {
            btVector3 corners[] = {to_bullet(triangle.corners[0]), to_bullet(triangle.corners[1]),
                                   to_bullet(triangle.corners[2])};
            callback->processTriangle(corners, triangle.row,
                                      HOLM_MAX_PARTS * triangle.column + triangle.part);
        });
    }

    void getAabb(const btTransform &place, btVector3 &low, btVector3 &high) const override {
        holm_box bounds = ground_bounds(terrain);
        btTransformAabb(to_bullet(bounds.min), to_bullet(bounds.max), 0, place, low, high);
    }

    void setLocalScaling(const btVector3 &) override {}
    const btVector3 &getLocalScaling() const override {
        return unscaled;
    }
    void calculateLocalInertia(btScalar, btVector3 &inertia) const override {
        inertia.setZero();
    }
    const char *getName() const override {
        return "Holm";
    }

private:
    const holm_terrain *terrain;
    btVector3 unscaled{1, 1, 1};
};

int main() {
    holm_generate_def def{};
    def.size = 513;
    def.seed = 1;
    std::unique_ptr<holm_terrain, decltype(&holm_destroy)> island(holm_generate(&def, nullptr),
                                                                  holm_destroy);
    HolmShape ground_shape(island.get());
    btSphereShape ball_shape(BALL_RADIUS);
    btRigidBody ground(0, nullptr, &ground_shape);
    std::vector<std::unique_ptr<btRigidBody>> balls;

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.addRigidBody(&ground);
    for (int i = 0; i < BALLS; i++) {
        balls.push_back(
            std::make_unique<btRigidBody>(1, nullptr, &ball_shape, btVector3(0.1f, 0.1f, 0.1f)));
        balls.back()->getWorldTransform().setOrigin(to_bullet(drop_point(island.get(), i)));
        balls.back()->setDamping(0.4f, 0.9f);
        world.addRigidBody(balls.back().get());
    }

    auto simulate = [&](const char *when) {
        for (int step = 0; step < STEPS; step++)
            world.stepSimulation(STEP_SECONDS, 0);
        std::vector<holm_point> places(BALLS);
        for (size_t i = 0; i < BALLS; i++)
            places[i] = to_holm(balls[i]->getWorldTransform().getOrigin());
        return report(island.get(), when, places);
    };
    bool ok = simulate("dropped");

    // Bullet only has to forget its old contacts, and wake what is asleep.
    dig_pit(island.get());
    broadphase.getOverlappingPairCache()->cleanProxyFromPairs(ground.getBroadphaseHandle(),
                                                              &dispatcher);
    for (auto &ball : balls)
        ball->activate();
    return simulate("after digging") && ok ? 0 : 1;
}
