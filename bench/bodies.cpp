// Sweeps and contacts beside Jolt's and Bullet's, and what Holm alone does.
#include "block_peers.h"

#include <cmath>
#include <random>

namespace {

constexpr double RADIUS = 0.4, HALF_LENGTH = 0.5;
constexpr size_t POSE_COUNT = 100000;

struct Kind {
    const char *name;
    double half_length;
    bool is_tilted;
};

class PoseMaker {
public:
    explicit PoseMaker(const Scene &map) : scene(map) {}

    // Between `low` and `high` above where it would rest, with a move of 2 m in any direction.
    std::vector<Pose> poses(const Kind &kind, double low, double high) {
        std::vector<Pose> made(POSE_COUNT);
        holm_point corner = scene.vertex(scene.columns - 4, scene.rows - 4);
        double top = scene.info.height_max + 5, drop = top - scene.info.height_min;
        for (Pose &pose : made) {
            pose = {{between(3, corner.x), top, between(3, corner.z)},
                    kind.is_tilted ? direction(1) : holm_point{0, 1, 0},
                    direction(2)};
            holm_capsule shape = capsule_at(pose, RADIUS, kind.half_length);
            holm_hit rest;
            holm_sweep(scene.terrain.get(), &shape, {0, -drop, 0}, &rest);
            pose.centre.y += between(low, high) - drop * rest.fraction;
        }
        return made;
    }

private:
    double between(double low, double high) {
        return low + (high - low) * double(random() >> 11) * 0x1p-53;
    }
    holm_point direction(double length) {
        double up = between(-1, 1), level = length * std::sqrt(1 - up * up),
               angle = between(0, 2 * M_PI);
        return {level * std::cos(angle), length * up, level * std::sin(angle)};
    }

    const Scene &scene;
    std::mt19937_64 random{2027}; // NOLINT: every run asks the same queries
};

// A miss counts as `nothing`, so that a graze does not count as a disagreement.
template <typename Run>
void race(const std::string &work, const std::vector<ColliderPtr> &entries, double nothing,
          Run run) {
    std::vector<BestTime> times(entries.size());
    std::vector<std::vector<double>> answers(entries.size(), std::vector<double>(POSE_COUNT));
    for (int pass = 0; pass < 7; pass++) {
        for (size_t i = 0; i < entries.size(); i++)
            times[i].time([&] { run(*entries[i], answers[i]); });
    }
    auto value = [&](size_t who, size_t k) {
        return std::isnan(answers[who][k]) ? nothing : answers[who][k];
    };
    double best = INFINITY, least_agreement = 1, hits = 0;
    std::printf("| %s |", work.c_str());
    for (size_t i = 0; i < entries.size(); i++) {
        double agreed = 0;
        for (size_t k = 0; k < POSE_COUNT; k++) {
            agreed += std::fabs(value(0, k) - value(i, k)) < 0.1;
            hits += i == 0 && !std::isnan(answers[0][k]);
        }
        least_agreement = std::min(least_agreement, agreed / POSE_COUNT);
        best = i ? std::min(best, times[i].seconds) : best;
        std::printf(" %.0f |", times[i].seconds * 1e9 / POSE_COUNT);
    }
    std::printf(" %.1f× | %.0f%% | %.1f%% |\n", best / times[0].seconds, hits * 100 / POSE_COUNT,
                least_agreement * 100);
    if (least_agreement < 0.8)
        give_up("the contenders do not agree, so they are not doing the same work");
}

template <typename Work>
void time_each(const char *name, const std::vector<Pose> &poses, Work work) {
    BestTime best;
    for (int pass = 0; pass < 5; pass++) {
        best.time([&] {
            for (size_t i = 0; i < poses.size(); i++)
                work(poses[i].centre, i);
        });
    }
    std::printf("| %s | %.0f |\n", name, best.seconds * 1e9 / POSE_COUNT);
}

void time_the_rest(const holm_terrain *terrain, const std::vector<Pose> &poses) {
    std::printf("\n| Holm alone | ns |\n");
    print_rule(2);
    std::vector<holm_capsule> spheres(poses.size());
    std::vector<holm_point> moves(poses.size());
    for (size_t i = 0; i < poses.size(); i++) {
        spheres[i] = capsule_at(poses[i], RADIUS, 0);
        moves[i] = poses[i].move;
    }
    time_each("sphere, sweep, in batches of 1,000", poses, [&](holm_point, size_t i) {
        holm_hit hits[1000];
        if (i % std::size(hits) == 0)
            holm_sweeps(terrain, &spheres[i], &moves[i], hits, std::size(hits));
    });
    std::vector<holm_mover> movers(1000);
    for (size_t i = 0; i < movers.size(); i++)
        movers[i].position = poses[i].centre;
    time_each("a step of one of 1,000 movers", poses, [&](holm_point, size_t i) {
        const holm_point &heading = poses[i % movers.size()].move;
        holm_mover_input input{1.0 / 60, 3 * heading.x, 3 * heading.z, 0};
        holm_move(terrain, nullptr, &input, &movers[i % movers.size()]);
    });
    time_each("closest point", poses, [&](holm_point at, size_t) {
        holm_closest closest;
        holm_closest_point(terrain, at, 100, &closest);
    });
    time_each("triangles in a 2 m box", poses, [&](holm_point at, size_t) {
        holm_triangle triangles[32];
        size_t count;
        holm_triangles_in(terrain, {{at.x - 1, at.y - 1, at.z - 1}, {at.x + 1, at.y + 1, at.z + 1}},
                          triangles, 32, &count);
    });
    time_each("support under 2 by 4 m", poses, [&](holm_point at, size_t i) {
        holm_footprint footprint{at.x, at.z, 2, 4, poses[i].move.x, poses[i].move.z, false};
        holm_support(terrain, &footprint, &at, nullptr);
    });
}

// Prints their names too.
void add_peers(const Scene &scene, std::vector<ColliderPtr> &entries) {
    if (has_blocks(scene)) {
        entries.push_back(make_bullet_mesh(scene, true));
        entries.push_back(make_bullet_mesh(scene, false));
        std::printf(" Bullet, quantized | Bullet, floats |");
#ifdef HOLM_BENCH_JOLT
        for (unsigned leaf = 4; leaf <= 8; leaf += 4) {
            entries.push_back(make_jolt_mesh(scene, leaf));
            std::printf(" Jolt, %u a leaf |", leaf);
        }
#endif
        return;
    }
#ifdef HOLM_BENCH_JOLT
    for (unsigned block = 2; block <= 4; block += 2) {
        entries.push_back(make_jolt(scene.terrain.get(), {}, block));
        std::printf(" Jolt %ux%u |", block, block);
    }
#endif
    entries.push_back(make_bullet(scene, scene.samples));
    std::printf(" Bullet |");
}

} // namespace

void bench_bodies(const Scene &scene, const holm_host &host, bool with_peers) {
    std::vector<ColliderPtr> entries;
    entries.push_back(make_holm(scene, host, false));
    std::printf("\n## Bodies, ns each: %s\n\n| | Holm |", scene.name.c_str());
    if (with_peers)
        add_peers(scene, entries);
    std::printf(" over best peer | hit | agree |\n");
    print_rule(entries.size() + 4);

    const Kind kinds[] = {{"sphere", 0, false},
                          {"upright capsule", HALF_LENGTH, false},
                          {"tilted capsule", HALF_LENGTH, true}};
    PoseMaker maker(scene);
    for (const Kind &kind : kinds) {
        std::vector<Pose> poses = maker.poses(kind, 0.05, 1);
        race(std::string(kind.name) + ", sweep", entries, 1,
             [&](Collider &collider, std::vector<double> &out) {
                 collider.sweep(RADIUS, kind.half_length, poses, out);
             });
    }
    for (const Kind &kind : kinds) {
        std::vector<Pose> poses = maker.poses(kind, -0.2, 0);
        race(std::string(kind.name) + ", contacts", entries, 0,
             [&](Collider &collider, std::vector<double> &out) {
                 collider.touch(RADIUS, kind.half_length, poses, out);
             });
    }
    time_the_rest(scene.terrain.get(), maker.poses(kinds[0], 0.05, 1));
}
