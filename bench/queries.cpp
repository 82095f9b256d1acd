// Holm beside the query libraries, on the same random queries.
#include "block_peers.h"

#include <cmath>
#include <cstdio>
#include <random>

namespace {

constexpr int PASSES = 7;
constexpr size_t POINT_COUNT = 1000000, RAY_COUNT = 100000;
constexpr size_t SINGLE = 0, BATCH = 1, FIRST_PEER = 2;

struct Entry {
    std::string name;
    ContenderPtr contender;
    double build_seconds;
};

class QueryMaker {
public:
    explicit QueryMaker(const Scene &map)
        : scene(map), corner(map.vertex(map.columns - 1, map.rows - 1)) {}

    holm_point on_ground(double above = 0) {
        return lifted({between(0, corner.x), 0, between(0, corner.z)}, above);
    }

    // In any direction, from the height of a person.
    holm_ray short_ray() {
        holm_point from = on_ground(between(0.5, 2));
        double up = between(-1, 1), level = 10 * std::sqrt(1 - up * up),
               angle = between(0, 2 * M_PI);
        return {
            from,
            {from.x + level * std::cos(angle), from.y + 10 * up, from.z + level * std::sin(angle)}};
    }

    // From a camera 200 to 800 m up, through a point on the ground and on as far again.
    holm_ray picking_ray() {
        holm_point target = on_ground();
        double height = between(200, 800), away = height * between(0, 2),
               angle = between(0, 2 * M_PI);
        return through({target.x + away * std::cos(angle), target.y + height,
                        target.z + away * std::sin(angle)},
                       target);
    }

    // Between two people 100 to 2000 m apart, or as far as the map allows.
    holm_ray sight_line() {
        for (;;) {
            holm_point from = on_ground(2);
            double away = between(100, 2000), angle = between(0, 2 * M_PI);
            holm_point to = {from.x + away * std::cos(angle), 0, from.z + away * std::sin(angle)};
            if (to.x >= 0 && to.x <= corner.x && to.z >= 0 && to.z <= corner.z)
                return {from, lifted(to, 2)};
        }
    }

    holm_ray clear_line() {
        for (;;) {
            holm_ray line = sight_line();
            if (holm_ray_blocked(scene.terrain.get(), &line) == HOLM_MISS)
                return line;
        }
    }

    // Steeply down through an inner vertex, so that it cannot miss the ground.
    holm_ray vertex_ray() {
        int margin = std::min(scene.columns, scene.rows) / 4;
        holm_point target = scene.vertex(int(between(margin, scene.columns - margin)),
                                         int(between(margin, scene.rows - margin)));
        return through({target.x + between(-10, 10), target.y + 100, target.z + between(-10, 10)},
                       target);
    }

    std::vector<holm_ray> many(holm_ray (QueryMaker::*make)()) {
        std::vector<holm_ray> rays(RAY_COUNT);
        for (holm_ray &ray : rays)
            ray = (this->*make)();
        return rays;
    }

private:
    double between(double low, double high) {
        return low + (high - low) * double(random() >> 11) * 0x1p-53;
    }
    holm_point lifted(holm_point point, double above) const {
        holm_height(scene.terrain.get(), point.x, point.z, &point.y);
        return {point.x, point.y + above, point.z};
    }
    static holm_ray through(holm_point from, holm_point target) {
        return {from, {2 * target.x - from.x, 2 * target.y - from.y, 2 * target.z - from.z}};
    }

    const Scene &scene;
    holm_point corner;
    std::mt19937_64 random{2027}; // NOLINT: every run asks the same queries
};

std::vector<Entry> build_entries(const Scene &scene, const holm_host &host, bool with_peers) {
    std::vector<Entry> entries;
    auto add = [&](const char *name, auto make) {
        BestTime build;
        ContenderPtr contender;
        build.time([&] { contender = make(); });
        entries.push_back({name, std::move(contender), build.seconds});
    };
    add("Holm", [&] { return make_holm(scene, host, false); });
    add("Holm batch", [&] { return make_holm(scene, host, true); });
    if (!with_peers)
        return entries;
    if (has_blocks(scene)) {
        add("Embree quads", [&] { return make_embree(scene, EmbreeForm::QUADS); });
        add("Embree, high", [&] { return make_embree(scene, EmbreeForm::SPLIT_QUADS); });
#ifdef HOLM_BENCH_JOLT
        add("Jolt mesh", [&] { return make_jolt_mesh(scene, 8); });
#endif
        return entries;
    }
#ifdef HOLM_BENCH_JOLT
    add("Jolt 2x2", [&] { return make_jolt(scene.terrain.get(), {}, 2); });
    add("Jolt 4x4", [&] { return make_jolt(scene.terrain.get(), {}, 4); });
#endif
    add("Bullet", [&] { return make_bullet(scene, scene.samples); });
    add("Embree grid", [&] { return make_embree(scene, EmbreeForm::GRID); });
    add("Embree quads", [&] { return make_embree(scene, EmbreeForm::QUADS); });
    return entries;
}

void print_row(const char *name, const std::vector<double> &values, int decimals) {
    std::printf("| %-18s |", name);
    for (double value : values)
        std::printf(" %12.*f |", decimals, value);
}

// `run` answers every query with one contender. `agrees` compares its answer with Holm's.
template <typename Answer, typename Run, typename Agrees>
void race(const char *work, std::vector<Entry> &entries, const std::vector<Answer> &blank, Run run,
          Agrees agrees) {
    std::vector<BestTime> times(entries.size());
    std::vector<std::vector<Answer>> answers(entries.size(), blank);
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t i = 0; i < entries.size(); i++)
            times[i].time([&] { run(*entries[i].contender, answers[i]); });
    }
    std::vector<double> nanoseconds;
    double least_agreement = 1;
    for (size_t i = 0; i < entries.size(); i++) {
        nanoseconds.push_back(times[i].seconds * 1e9 / double(blank.size()));
        size_t agreed = 0;
        for (size_t k = 0; k < blank.size(); k++)
            agreed += agrees(answers[SINGLE][k], answers[i][k], k);
        least_agreement = std::min(least_agreement, double(agreed) / double(blank.size()));
    }
    print_row(work, nanoseconds, 1);
    if (entries.size() > FIRST_PEER) {
        double best = *std::min_element(nanoseconds.begin() + FIRST_PEER, nanoseconds.end());
        std::printf(" %5.1fx / %5.1fx | %6.2f%% |", best / nanoseconds[SINGLE],
                    best / nanoseconds[BATCH], least_agreement * 100);
    }
    std::printf("\n");
    std::fflush(stdout);
    if (least_agreement < 0.9)
        give_up("the contenders do not agree, so they are not doing the same work");
}

void race_rays(const char *work, std::vector<Entry> &entries, const std::vector<holm_ray> &rays,
               double tolerance) {
    race(
        work, entries, std::vector<double>(rays.size()),
        [&](Contender &contender, std::vector<double> &fractions) {
            contender.cast(rays, fractions);
        },
        [&](double ours, double theirs, size_t k) {
            double drop = std::fabs(rays[k].to.y - rays[k].from.y);
            return std::isnan(ours) ? std::isnan(theirs)
                                    : std::fabs(ours - theirs) * drop <= tolerance;
        });
}

void race_sight(const char *work, std::vector<Entry> &entries, const std::vector<holm_ray> &rays) {
    race(
        work, entries, std::vector<holm_answer>(rays.size()),
        [&](Contender &contender, std::vector<holm_answer> &answers) {
            contender.blocked(rays, answers);
        },
        [](holm_answer ours, holm_answer theirs, size_t) { return ours == theirs; });
}

void print_costs(const Scene &scene, std::vector<Entry> &entries,
                 const std::vector<holm_ray> &at_vertices) {
    std::vector<double> builds, memories, lost, fractions(at_vertices.size());
    for (Entry &entry : entries) {
        builds.push_back(entry.build_seconds * 1e3);
        memories.push_back(double(entry.contender->memory()) / double(scene.samples.size()));
        entry.contender->cast(at_vertices, fractions);
        lost.push_back(double(std::count_if(fractions.begin(), fractions.end(),
                                            [](double f) { return std::isnan(f); })));
    }
    print_row("build, ms", builds, 1);
    std::printf("\n");
    print_row("bytes a sample", memories, 2);
    std::printf("\n");
    print_row("lost of 100,000", lost, 0);
    std::printf("\n");
}

} // namespace

void bench_queries(const Scene &scene, const holm_host &host, bool with_peers) {
    std::vector<Entry> entries = build_entries(scene, host, with_peers);
    std::printf("\n## Queries, ns each: %s\n\n| %-18s |", scene.name.c_str(), "");
    for (const Entry &entry : entries)
        std::printf(" %12s |", entry.name.c_str());
    std::printf("%s\n", with_peers ? " over best peer  | agree   |" : "");
    print_rule(1 + entries.size() + (with_peers ? 2 : 0));

    // Jolt keeps eight bits of each block's range, so its heights are a little off.
    const double tolerance =
        has_blocks(scene) ? 0.01 : (scene.info.height_max - scene.info.height_min) / 500;
    QueryMaker maker(scene);
    std::vector<holm_point> points(POINT_COUNT);
    for (holm_point &point : points)
        point = maker.on_ground(NAN);
    race(
        "height", entries, points,
        [](Contender &contender, std::vector<holm_point> &list) { contender.heights(list); },
        [&](holm_point ours, holm_point theirs, size_t) {
            return std::fabs(ours.y - theirs.y) <= tolerance;
        });
    race_rays("10 m ray", entries, maker.many(&QueryMaker::short_ray), tolerance);
    race_rays("picking ray", entries, maker.many(&QueryMaker::picking_ray), tolerance);
    race_sight("sight", entries, maker.many(&QueryMaker::sight_line));
    race_sight("sight, clear only", entries, maker.many(&QueryMaker::clear_line));
    print_costs(scene, entries, maker.many(&QueryMaker::vertex_ray));
}
