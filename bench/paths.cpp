// Paths beside Recast and Detour, and what they cost after an edit.
#include "paths.h"

#include <cmath>

#include <random>

namespace {

constexpr int SIDE = 1024, PAIRS = 100, PASSES = 2;
constexpr double SHORTEST = 500, LONGEST = 700; // metres between a pair, as the crow flies
constexpr double PATIENCE = 0.5;                // seconds; a longer preparation is timed only once

holm_error error;

// Recast has one slope for all ground, so the biomes have no say.
holm_navigator_def walker() {
    holm_navigator_def def{};
    def.max_slope = 0.8;
    return def;
}

void check(bool ok) {
    if (!ok)
        give_up(error.message);
}

class Holm : public Pathfinder {
public:
    Holm(const holm_terrain *terrain, const holm_navigator_def &def, bool is_prepared) {
        navigator.reset(holm_create_navigator(terrain, &def, &error));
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

    std::vector<holm_point> last_points() const override {
        return {path.points, path.points + path.count};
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

using Editor = std::unique_ptr<holm_editor, decltype(&holm_destroy_editor)>;

Editor editor_of(holm_terrain *terrain) {
    Editor editor(holm_create_editor(terrain, nullptr, &error), holm_destroy_editor);
    check(editor != nullptr);
    return editor;
}

Terrain generate_island(int size, const holm_host &host) {
    holm_generate_def def{size, 1, host, {}, nullptr, false, HOLM_STYLE_SMOOTH, nullptr};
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

// By more than a tenth of a cell, so that grazing a corner does not count.
bool crosses_blocked_cells(const WalkMap &map, const std::vector<holm_point> &points) {
    for (size_t i = 1; i < points.size(); i++) {
        holm_point a = points[i - 1], b = points[i];
        int steps = 4 * int(std::hypot(b.x - a.x, b.z - a.z) + 1);
        for (int k = 0; k < steps; k++) {
            double x = a.x + (b.x - a.x) * k / steps, z = a.z + (b.z - a.z) * k / steps;
            if (std::max(std::abs(x - std::floor(x) - 0.5), std::abs(z - std::floor(z) - 0.5)) <
                    0.4 &&
                !map.is_free[size_t(z) * SIDE + size_t(x)])
                return true;
        }
    }
    return false;
}

// Seconds for each pair, at best.
double time_pairs(Pathfinder &finder, const std::vector<holm_ray> &pairs) {
    BestTime best;
    for (int pass = 0; pass < PASSES; pass++) {
        best.time([&] {
            for (const holm_ray &pair : pairs)
                finder.find(pair.from, pair.to);
        });
    }
    return best.seconds / double(pairs.size());
}

struct Entrant {
    std::string name;
    std::function<std::unique_ptr<Pathfinder>()> make;
    std::unique_ptr<Pathfinder> finder{};
    BestTime preparing{};
    double finding = INFINITY;

    void take_turn(const std::vector<holm_ray> &pairs) {
        if (!finder || preparing.seconds < PATIENCE) {
            finder.reset();
            preparing.time([&] { finder = make(); });
        }
        finding = std::min(finding, time_pairs(*finder, pairs));
    }
};

void print_entrant(const Entrant &each, const Entrant &holm, const WalkMap &map,
                   const std::vector<holm_ray> &pairs) {
    double length = 0;
    int reached = 0, crossing = 0;
    for (const holm_ray &pair : pairs) {
        double found = each.finder->find(pair.from, pair.to);
        if (!std::isnan(found)) {
            length += found;
            reached++;
            crossing += crosses_blocked_cells(map, each.finder->last_points());
        }
    }
    std::printf("| %s | %.1f | %.0f | %.0f | %.1f | %.0f | %d | %d |\n", each.name.c_str(),
                each.preparing.seconds * 1e3, each.preparing.seconds / holm.preparing.seconds,
                each.finding * 1e6, each.finding / holm.finding, length / reached, reached,
                crossing);
}

void race(unsigned percent, const holm_host &host, bool with_peers) {
    Terrain terrain = generate_island(SIDE + 1, host);
    block_cells(terrain.get(), percent);
    Holm judge(terrain.get(), walker(), true);
    const WalkMap map = map_of(terrain.get(), judge);
    const std::vector<holm_ray> pairs = pick_pairs(terrain.get(), judge, true);

    Entrant holm{"Holm", [&] {
                     return std::make_unique<Holm>(terrain.get(), walker(), true);
                 }};
    std::vector<Entrant> peers;
    auto add_peer = [&](const char *name, RecastSettings settings) {
        if (with_peers)
            peers.push_back({name, [&map, settings] {
                                 return make_detour(map, settings);
                             }});
    };
    add_peer("Recast, stock", {64, false, 1.3f, true});
    add_peer("Recast, tight outlines", {64, false, 0.1f, false});
    add_peer("Recast, quickest to prepare", {32, percent == 0, 1.3f, false});
    add_peer("Recast, quickest to search", {256, false, 1.3f, false});
    for (int pass = 0; pass < PASSES; pass++) {
        holm.take_turn(pairs);
        for (Entrant &peer : peers) {
            peer.take_turn(pairs);
            holm.take_turn(pairs);
        }
    }
    std::printf("\n## Paths on a 1024x1024 island, with %u%% obstacles\n\n", percent);
    std::printf("| | prepare, ms | times Holm | path, us | times Holm | length, m | reached, of %d "
                "| through blocked cells |\n",
                PAIRS);
    print_rule(8);
    print_entrant(holm, holm, map, pairs);
    for (const Entrant &peer : peers)
        print_entrant(peer, holm, map, pairs);
}

// Each goal is fenced in, so the search has to settle for a cell outside.
double time_penned_goals(holm_terrain *terrain, Holm &holm, const std::vector<holm_ray> &pairs) {
    std::vector<holm_obstacle> fences;
    for (const holm_ray &pair : pairs) {
        for (int side = 0; side < 4; side++) {
            const double offsets[] = {-4.5, -4.5, 4.5, 4.5, -4.5, -4.5};
            holm_obstacle fence{};
            fence.id = fences.size();
            fence.shape = HOLM_OBSTACLE_FENCE;
            fence.x = pair.to.x + offsets[side + 1];
            fence.z = pair.to.z + offsets[side];
            fence.end_x = pair.to.x + offsets[side + 2];
            fence.end_z = pair.to.z + offsets[side + 1];
            fences.push_back(fence);
        }
    }
    Editor editor = editor_of(terrain);
    check(holm_add_obstacles(editor.get(), fences.data(), fences.size(), nullptr, &error));
    return time_pairs(holm, pairs);
}

double time_flow(Holm &holm, const std::vector<holm_ray> &pairs) {
    std::vector<holm_point> crowd(pairs.size());
    std::transform(pairs.begin(), pairs.end(), crowd.begin(), [](auto &pair) { return pair.from; });
    std::vector<holm_flow_step> steps(crowd.size());
    holm_flow_def def{&pairs[0].to, 1, 0};
    BestTime best;
    for (int pass = 0; pass < PASSES; pass++)
        best.time([&] {
            check(holm_begin_flow(holm.search.get(), &def, &error) &&
                  holm_read_flow(holm.search.get(), crowd.data(), steps.data(), crowd.size(),
                                 &error));
        });
    return best.seconds;
}

void print_time(const char *work, double seconds) {
    std::printf("| %s | %.*f |\n", work, seconds < 1e-5 ? 2 : 0, seconds * 1e6);
}

void bench_other_requests(const holm_host &host) {
    Terrain terrain = generate_island(SIDE + 1, host);
    Holm holm(terrain.get(), walker(), true);
    const std::vector<holm_ray> pairs = pick_pairs(terrain.get(), holm, true);
    const std::vector<holm_ray> apart = pick_pairs(terrain.get(), holm, false);
    holm_navigator_def with_costs = walker();
    with_costs.costs[0] = 0.5;
    Holm weighing(terrain.get(), with_costs, true);
    BestTime connecting, first, with_biomes;
    for (int pass = 0; pass < PASSES; pass++) {
        connecting.time([&] {
            for (const holm_ray &pair : apart)
                holm.are_connected(pair.from, pair.to);
        });
        first.time([&] {
            for (const holm_ray &pair : pairs)
                Holm(terrain.get(), walker(), false).find(pair.from, pair.to);
        });
        with_biomes.time([&] { Holm prepared(terrain.get(), {}, true); });
    }
    std::printf("\n## Other requests on the open island\n\n| Work | us |\n");
    print_rule(2);
    print_time("a path", time_pairs(holm, pairs));
    double slowest = 0;
    for (const holm_ray &pair : pairs)
        slowest = std::max(slowest, time_pairs(holm, {pair}));
    print_time("the slowest of those", slowest);
    print_time("from a new navigator, with nothing prepared", first.seconds / PAIRS);
    print_time("with costs", time_pairs(weighing, pairs));
    holm.request.is_smoothed = true;
    print_time("smoothed", time_pairs(holm, pairs));
    holm.request.is_smoothed = false;
    print_time("between cells that are not connected", time_pairs(holm, apart));
    print_time("whether those are connected", connecting.seconds / PAIRS);
    print_time("a flow field over the island", time_flow(holm, pairs));
    print_time("to the same goals, fenced in", time_penned_goals(terrain.get(), holm, pairs));
    print_time("preparing with each biome's slope", with_biomes.seconds);
}

// The repair is the work on every tile that the crater touches, whether the next path needs it or
// not. The path goes across the crater's middle.
void bench_craters(const holm_host &host) {
    const double radius = 16;
    Terrain terrain = generate_island(4097, host);
    std::unique_ptr<Holm> holm;
    BestTime preparing;
    preparing.time(
        [&] { holm = std::make_unique<Holm>(terrain.get(), holm_navigator_def{}, true); });
    Editor editor = editor_of(terrain.get());
    std::vector<double> times;
    for (const holm_ray &pair : pick_pairs(terrain.get(), *holm, true)) {
        holm_brush crater{};
        crater.kind = HOLM_LOWER;
        crater.x = pair.from.x;
        crater.z = pair.from.z;
        crater.radius = crater.amount = radius;
        holm_area area = {crater.x - radius - 2, crater.z - radius - 2, crater.x + radius + 2,
                          crater.z + radius + 2};
        check(holm_apply_brush(editor.get(), &crater, nullptr, &error));
        BestTime once;
        once.time([&] {
            holm->find({area.min_x, 0, crater.z}, {area.max_x, 0, crater.z});
            check(holm_prepare_navigator(holm->navigator.get(), &area, &error));
        });
        times.push_back(once.seconds);
    }
    std::sort(times.begin(), times.end());
    std::printf("\n## Craters on a 4097x4097 island, with biomes\n\n| Work | us |\n");
    print_rule(2);
    print_time("preparing all of it", preparing.seconds);
    print_time("the repair and a path across, median", times[times.size() / 2]);
    print_time("the slowest of those", times.back());
    std::printf("\nIts tiles take %.0f MB.\n",
                double(holm_describe_navigator(holm->navigator.get()).bytes) / 1e6);
}

} // namespace

void bench_paths(const holm_host &host, bool with_peers) {
    race(0, host, with_peers);
    race(3, host, with_peers);
    bench_other_requests(host);
    bench_craters(host);
}
