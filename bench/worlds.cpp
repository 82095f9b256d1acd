// Endless terrain beside a bounded copy of the same ground, and what its cache costs.
#include "bench.h"

#include <cmath>
#include <random>

namespace {

constexpr int ROUNDS = 7, HALF_SIDE = 2048;

holm_error error;

void require(bool ok) {
    if (!ok)
        give_up(error.message);
}

Terrain endless_mainland(const holm_host &host, uint64_t budget) {
    holm_cache_def cache{};
    cache.budget = budget;
    holm_generate_def def{};
    def.seed = 1;
    def.host = host;
    def.is_endless = true;
    def.cache = &cache;
    Terrain terrain(holm_generate(&def, &error), holm_destroy);
    require(terrain != nullptr);
    return terrain;
}

struct Queries {
    std::vector<holm_point> points;
    std::vector<holm_ray> short_rays, long_rays;
};

Queries make_queries(const holm_terrain *terrain) {
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> across(-HALF_SIDE + 400, HALF_SIDE - 400), turn(0, 6.28);
    Queries made;
    for (int i = 0; i < 1000000; i++)
        made.points.push_back({across(random), 0, across(random)});
    holm_heights(terrain, made.points.data(), nullptr, made.points.size());
    for (size_t i = 0; i < 100000; i++) {
        holm_point at = made.points[i];
        double angle = turn(random), x = std::cos(angle), z = std::sin(angle);
        made.short_rays.push_back({{at.x, at.y + 2, at.z}, {at.x + 8 * x, at.y - 4, at.z + 8 * z}});
        made.long_rays.push_back(
            {{at.x, at.y + 50, at.z}, {at.x + 300 * x, at.y - 50, at.z + 300 * z}});
    }
    return made;
}

// `work` answers the first `count` queries. Computed ones are slow, so it gets fewer.
using Work = std::function<void(const holm_terrain *, size_t count)>;

void race(const char *name, const std::vector<const holm_terrain *> &terrains, size_t count,
          const Work &work) {
    BestTime times[3];
    const size_t counts[] = {count, count, count / 200};
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < 3; i++)
            times[i].time([&] { work(terrains[i], counts[i]); });
    }
    auto each = [&](size_t i) {
        return times[i].seconds * 1e9 / double(counts[i]);
    };
    std::printf("| %s | %.1f | %.1f | %.2f× | %.0f |\n", name, each(0), each(1), each(1) / each(0),
                each(2));
}

void bench_answers(const holm_host &host) {
    Terrain resident = endless_mainland(host, 1 << 30), empty = endless_mainland(host, 0);
    require(holm_load_area(resident.get(), {-HALF_SIDE, -HALF_SIDE, HALF_SIDE, HALF_SIDE}, &error));
    Terrain bounded(holm_extract(resident.get(),
                                 {-HALF_SIDE, -HALF_SIDE, 2 * HALF_SIDE, 2 * HALF_SIDE}, &error),
                    holm_destroy);
    require(bounded != nullptr);
    Queries ask = make_queries(bounded.get());
    const std::vector<const holm_terrain *> terrains = {bounded.get(), resident.get(), empty.get()};
    std::printf("\n## Queries on 4096² cells of the mainland, ns\n\n"
                "| Query | Bounded | Endless, in memory | Ratio | Endless, computed |\n");
    print_rule(5);
    race("height", terrains, ask.points.size(), [&](const holm_terrain *terrain, size_t count) {
        for (size_t i = 0; i < count; i++)
            holm_height(terrain, ask.points[i].x, ask.points[i].z, &ask.points[i].y);
    });
    race("height, batched", terrains, ask.points.size(),
         [&](const holm_terrain *terrain, size_t count) {
             holm_heights(terrain, ask.points.data(), nullptr, count);
         });
    race("surface", terrains, ask.short_rays.size(),
         [&](const holm_terrain *terrain, size_t count) {
             holm_surface surface;
             for (size_t i = 0; i < count; i++)
                 holm_surface_at(terrain, ask.points[i].x, ask.points[i].z, &surface);
         });
    for (const auto *rays : {&ask.short_rays, &ask.long_rays}) {
        race(rays == &ask.short_rays ? "10 m ray" : "300 m ray", terrains, rays->size(),
             [&](const holm_terrain *terrain, size_t count) {
                 holm_hit hit;
                 for (size_t i = 0; i < count; i++)
                     holm_cast_ray(terrain, &(*rays)[i], &hit);
             });
    }
}

// The time of a frame's calls, apart from loads: the budget has no room for any.
void bench_viewers(const holm_host &host, size_t count) {
    Terrain terrain = endless_mainland(host, 1);
    std::mt19937_64 random(2);
    std::uniform_real_distribution<double> across(-1e7, 1e7);
    std::vector<holm_viewer> viewers(count);
    for (holm_viewer &viewer : viewers)
        viewer = {across(random), across(random), 500};
    std::printf("| %zu ", count);
    for (size_t moved : {count, size_t{0}, size_t{1}, size_t{100}}) {
        BestTime frame;
        for (int round = 0; round < ROUNDS; round++) {
            frame.time([&] {
                for (size_t i = 0; i < moved; i++) {
                    viewers[i].x += 40;
                    require(holm_set_viewer(terrain.get(), i, viewers[i], &error));
                }
                require(holm_update(terrain.get(), 0, &error));
            });
        }
        std::printf("| %.2f ", frame.seconds * 1e6);
    }
    std::printf("|\n");
}

void bench_patches(const holm_host &host) {
    Terrain terrain = endless_mainland(host, 16 << 20);
    constexpr int PATCHES = 200;
    BestTime load, zone;
    for (int round = 0; round < 3; round++) {
        require(holm_set_viewer(terrain.get(), 0, {round * 1e5, 0, 0}, &error));
        load.time([&] {
            for (int i = 0; i < PATCHES; i++) {
                require(holm_set_viewer(terrain.get(), 0,
                                        {128 + 256.0 * i, 128 + round * 25600.0, 0}, &error));
                require(holm_update(terrain.get(), 0, &error));
            }
        });
    }
    require(holm_load_area(terrain.get(), {100, 100, 100, 100}, &error));
    holm_editor *editor = holm_create_editor(terrain.get(), nullptr, &error);
    holm_zone house{1, HOLM_ZONE_RECTANGLE, 100, 100, 12, 20, 1, 2, 0, {}, nullptr, 30, 8, false};
    for (int round = 0; round < ROUNDS; round++) {
        zone.time([&] { require(holm_add_zones(editor, &house, 1, nullptr, &error)); });
        require(holm_undo(editor, nullptr, &error));
    }
    holm_destroy_editor(editor);
    std::printf(
        "\nA patch with its layers loads in %.2f ms, and a zone of 12×20 m with a band of 8 m "
        "is added in %.0f µs.\n",
        load.seconds * 1e3 / PATCHES, zone.seconds * 1e6);
}

} // namespace

void bench_worlds(const holm_host &host) {
    bench_answers(host);
    std::printf("\n## A frame of viewers with a radius of 500 m, µs\n\n"
                "| Viewers | All move 40 m | None does | One does | 100 do |\n");
    print_rule(5);
    for (size_t count : {size_t{100}, size_t{1000}, size_t{10000}})
        bench_viewers(host, count);
    bench_patches(host);
}
