// Scatter: objects placed a second, with everything worked out afresh in each pass.
#include "bench.h"

#include <cmath>
#include <cstring>

namespace {

constexpr int PASSES = 7;
using Scatter = std::unique_ptr<holm_scatter, decltype(&holm_destroy_scatter)>;

Terrain generate(int size, const holm_host &host) {
    holm_generate_def def{size, 1, host, {}, nullptr, size == 0, HOLM_STYLE_SMOOTH, nullptr};
    holm_error error;
    Terrain terrain(holm_generate(&def, &error), holm_destroy);
    if (!terrain)
        give_up(error.message);
    return terrain;
}

// The presets' biomes and layers.
enum { MEADOW = 1, FOREST = 2, UPLAND = 4, HEATH = 8, CRAG = 16 };
enum { GRASS_LAYER = 1, STONE_LAYER = 1 << 3, FOREST_LAYER = 1 << 7, MOOR_LAYERS = 3 << 8 };

// A survival game's: every rule has a spacing, clusters, a biome, a layer, a height and a slope.
holm_scatter_rules game_rules() {
    holm_scatter_rules rules{};
    auto add = [&](std::initializer_list<const char *> kinds, double density, double spacing,
                   uint64_t biomes, uint64_t materials, double steepest) {
        holm_scatter_rule &rule = rules.rules[rules.rule_count++];
        for (const char *name : kinds)
            std::snprintf(rule.kinds[rule.kind_count++].name, HOLM_NAME_SIZE, "%s", name);
        rule.density = density;
        rule.spacing = spacing;
        rule.clustering = 0.5;
        rule.scale = {0.7, 1.3};
        rule.biomes = biomes;
        rule.materials = materials;
        rule.height = {-HUGE_VAL, 330, 40, 10};
        rule.slope = {0, steepest, 0.2, 0};
    };
    add({"pine", "oak", "birch"}, 0.025, 3, FOREST, FOREST_LAYER, 1);
    add({"oak", "birch"}, 0.001, 8, MEADOW, GRASS_LAYER, 0.7);
    add({"bush", "fern"}, 0.02, 1.5, MEADOW | FOREST | HEATH,
        GRASS_LAYER | FOREST_LAYER | MOOR_LAYERS, 1);
    add({"herb", "flower", "mushroom"}, 0.05, 0.5, MEADOW | FOREST | UPLAND,
        GRASS_LAYER | FOREST_LAYER | MOOR_LAYERS, 0.8);
    add({"rock"}, 0.004, 2, UPLAND | HEATH | CRAG, STONE_LAYER | MOOR_LAYERS, 1.5);
    add({"iron", "copper"}, 0.0005, 6, CRAG, STONE_LAYER, 1.5);
    add({HOLM_FISHING}, 0, 8, 0, 0, 2);
    return rules;
}

// It lists the area in squares of that side, as a game that streams would.
void time_objects(const char *name, const holm_terrain *terrain, const holm_scatter_rules *rules,
                  double start, double width, double side) {
    holm_error error;
    Scatter scatter(holm_create_scatter(terrain, rules, &error), holm_destroy_scatter);
    std::vector<holm_object> objects(size_t(width * width / 10));
    size_t total = 0;
    BestTime best;
    for (int pass = 0; pass < PASSES; pass++) {
        total = 0;
        best.time([&] {
            const int across = int(width / side);
            for (int i = 0; i < across * across; i++) {
                const int row = i / across;
                double x = start + i % across * side, z = start + row * side;
                size_t count;
                if (!holm_list_objects(scatter.get(), {x, z, x + side, z + side}, &objects[total],
                                       objects.size() - total, &count, &error))
                    give_up(error.message);
                total += count;
            }
        });
    }
    std::printf("| %s | %zu | %.2f | %.2f |\n", name, total, best.seconds * 1e3,
                double(total) / best.seconds / 1e6);
}

void time_grass(const holm_terrain *terrain) {
    constexpr int SIDE = 1024;
    Bytes mask(size_t(SIDE) * SIDE);
    holm_grass_def def{{1024, 1024, 2048, 2048}, SIDE, SIDE, 0, nullptr, nullptr, 0};
    BestTime best;
    for (int pass = 0; pass < PASSES; pass++)
        best.time([&] { holm_grass_mask(terrain, &def, mask.data(), nullptr); });
    std::printf("\nA grass mask takes %.1f ns a texel.\n",
                best.seconds * 1e9 / double(mask.size()));
}

} // namespace

void bench_scatter(const holm_host &host) {
    const holm_scatter_rules rules = game_rules();
    std::printf("\n## Scatter\n\n| Ground and rules | objects | ms | million a second |\n");
    print_rule(4);
    Terrain island = generate(4097, host), world = generate(0, host);
    time_objects("4097² island, a game's rules", island.get(), &rules, 0, 4096, 4096);
    time_objects("the same in 64 m squares", island.get(), &rules, 0, 4096, 64);
    time_objects("4097² island, default rules", island.get(), nullptr, 0, 4096, 4096);
    time_objects("1 km² of endless world, not in memory, default rules", world.get(), nullptr, -500,
                 1000, 1000);
    holm_load_area(world.get(), {-510, -510, 510, 510}, nullptr);
    time_objects("the same in memory", world.get(), nullptr, -500, 1000, 1000);
    time_grass(island.get());
}
