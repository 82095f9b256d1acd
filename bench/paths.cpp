// Paths beside Recast and Detour, and what they cost after an edit.
#include "paths.h"

#include <cmath>
#include <random>

namespace {

constexpr int SIDE = 1024, PAIRS = 100, PASSES = 3;
constexpr double SHORTEST = 500, LONGEST = 700; // metres between a pair, as the crow flies

holm_error error;

void check(bool ok) {
    if (!ok)
        give_up(error.message);
}

class Holm : public Pathfinder {
public:
    Holm(const holm_terrain *terrain, const holm_navigator_def *def, bool is_prepared) {
        navigator.reset(holm_create_navigator(terrain, def, &error));
        check(navigator &&
              (!is_prepared || holm_prepare_navigator(navigator.get(), nullptr, &error)));
        search.reset(holm_create_search(navigator.get(), &error));
        check(search != nullptr);
    }

    double find(holm_point from, holm_point to) override {
        request.from = from;
        request.to = to;
        check(holm_find_path(search.get(), &request, &path, &error));
        return path.status == HOLM_PATH_COMPLETE ? path.length : NAN;
    }

    bool is_walkable(holm_point point) const {
        bool answer = false;
        check(holm_is_walkable(navigator.get(), point, &answer, &error));
        return answer;
    }

    bool are_connected(holm_point from, holm_point to) const {
        bool answer = false;
        check(holm_are_connected(search.get(), from, to, &answer, &error));
        return answer;
    }

    std::unique_ptr<holm_navigator, decltype(&holm_destroy_navigator)> navigator{
        nullptr, holm_destroy_navigator};
    std::unique_ptr<holm_search, decltype(&holm_destroy_search)> search{nullptr,
                                                                        holm_destroy_search};
    holm_path_def request{};
    holm_path path{};
};

Terrain generate(const char *preset, int size, const holm_host &host) {
    holm_recipe recipe;
    check(holm_preset(preset, size - 1, &recipe, &error));
    holm_generate_def def{size, 1, host, {}, &recipe, false, HOLM_STYLE_SMOOTH, nullptr};
    Terrain terrain(holm_generate(&def, &error), holm_destroy);
    check(terrain != nullptr);
    return terrain;
}

void block_cells(holm_terrain *terrain, unsigned percent) {
    std::mt19937 random(1);
    Bytes holes(size_t(SIDE) * SIDE);
    for (uint8_t &hole : holes)
        hole = random() % 100 < percent;
    check(holm_write_holes(terrain, {0, 0, SIDE, SIDE}, holes.data(), &error));
}

WalkMap map_of(const holm_terrain *terrain, const Holm &holm) {
    holm_info info = holm_describe(terrain);
    WalkMap map{SIDE, float(info.height_min), float(info.height_max), {}, {}};
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            holm_point centre = {column + 0.5, info.height_min, row + 0.5};
            holm_height(terrain, centre.x, centre.z, &centre.y);
            map.heights.push_back(float(centre.y));
            map.is_free.push_back(holm.is_walkable(centre));
        }
    }
    return map;
}

// Free cells, with a way between them or with none.
std::vector<holm_ray> pick_pairs(const holm_terrain *terrain, const Holm &holm, bool connected) {
    std::mt19937 random(2);
    auto side = unsigned(holm_describe(terrain).cells.columns);
    auto pick = [&] {
        holm_point point{};
        while (!holm.is_walkable(
            point = {double(random() % side) + 0.5, 0, double(random() % side) + 0.5}))
            continue;
        holm_height(terrain, point.x, point.z, &point.y);
        return point;
    };
    std::vector<holm_ray> pairs;
    for (int tries = 0; pairs.size() < PAIRS && tries < 1000000; tries++) {
        holm_ray pair = {pick(), pick()};
        double distance = std::hypot(pair.to.x - pair.from.x, pair.to.z - pair.from.z);
        if (distance >= SHORTEST && distance <= LONGEST &&
            holm.are_connected(pair.from, pair.to) == connected)
            pairs.push_back(pair);
    }
    return pairs;
}

struct Entrant {
    std::string name;
    std::function<std::unique_ptr<Pathfinder>()> make;
    std::unique_ptr<Pathfinder> finder{};
    BestTime preparing{}, finding{};
    std::vector<double> lengths{};

    void run(const std::vector<holm_ray> &pairs) {
        lengths.clear();
        finding.time([&] {
            for (const holm_ray &pair : pairs)
                lengths.push_back(finder->find(pair.from, pair.to));
        });
    }
};

void print_entrant(const Entrant &each, const Entrant &holm) {
    double length = 0, holm_length = 0;
    int reached = 0;
    for (size_t i = 0; i < each.lengths.size(); i++) {
        if (!std::isnan(each.lengths[i])) {
            length += each.lengths[i];
            holm_length += holm.lengths[i];
            reached++;
        }
    }
    std::printf("| %s | %.1f | %.0f | %.0f | %.1f | %d | %.3f |\n", each.name.c_str(),
                each.preparing.seconds * 1e3, each.preparing.seconds / holm.preparing.seconds,
                each.finding.seconds / PAIRS * 1e6, each.finding.seconds / holm.finding.seconds,
                reached, length / holm_length);
}

void race(const char *preset, unsigned percent, const holm_host &host, bool with_peers) {
    Terrain terrain = generate(preset, SIDE + 1, host);
    block_cells(terrain.get(), percent);
    Holm judge(terrain.get(), nullptr, true);
    const WalkMap map = map_of(terrain.get(), judge);
    const std::vector<holm_ray> pairs = pick_pairs(terrain.get(), judge, true);

    std::vector<Entrant> entrants;
    entrants.push_back({"Holm", [&] {
                            return std::make_unique<Holm>(terrain.get(), nullptr, true);
                        }});
    for (RecastSettings settings : {RecastSettings{32, false, 1.3f},
                                    {64, false, 1.3f},
                                    {128, false, 1.3f},
                                    {256, false, 1.3f},
                                    {64, true, 1.3f},
                                    {64, false, 0.5f}}) {
        char name[80];
        std::snprintf(name, sizeof name, "Detour, tiles of %d, %s, error %.1f", settings.tile,
                      settings.is_monotone ? "monotone" : "watershed", settings.edge_error);
        if (with_peers)
            entrants.push_back({name, [&map, settings] {
                                    return make_detour(map, settings);
                                }});
    }
    for (int pass = 0; pass < PASSES; pass++) {
        for (Entrant &each : entrants) {
            if (pass == 0 || &each == &entrants[0]) {
                each.finder.reset();
                each.preparing.time([&] { each.finder = each.make(); });
            }
            each.run(pairs);
            each.run(pairs);
        }
    }
    double length = 0;
    for (double each : entrants[0].lengths)
        length += each / PAIRS;
    std::printf("\n## Paths: %s, 1024x1024, %u%% obstacles\n\n%.0f%% is walkable, and a path is "
                "%.0f m long.\n\n",
                preset, percent,
                100.0 * double(std::count(map.is_free.begin(), map.is_free.end(), 1)) / SIDE / SIDE,
                length);
    std::printf("| | prepare, ms | times Holm | path, us | times Holm | reached of %d | length "
                "over Holm's |\n",
                PAIRS);
    print_rule(7);
    for (const Entrant &each : entrants)
        print_entrant(each, entrants[0]);
}

} // namespace

void bench_paths(const holm_host &host, bool with_peers) {
    for (const char *preset : {"mainland", "island", "mountains"})
        for (unsigned percent : {0u, 3u})
            if (!getenv("P") || getenv("P") == std::string(preset))
                race(preset, percent, host, with_peers);
}
