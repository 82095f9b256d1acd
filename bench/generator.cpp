// The generator: its noise beside stb_perlin, and the cost of a patch and of a query's few cells.
#include "bench.h"

namespace {

constexpr int SIDE = 256, PASSES = 7, OCTAVES = 8;
constexpr double WAVELENGTH = 512; // so that the last octave is four cells wide

// A recipe's generator, with room for what it fills.
class Ground {
public:
    Ground(const holm_recipe &recipe, const holm_host &host) {
        holm_generate_def def{2, 1, host, {}, &recipe, false, HOLM_STYLE_SMOOTH, nullptr};
        holm_error error;
        terrain.reset(holm_generate(&def, &error));
        if (!terrain)
            give_up(error.message);
        generator = holm_generator_of(terrain.get());
    }

    void fill(holm_rect cells, bool with_weights) {
        generator.fill(generator.context, cells, samples.data(),
                       with_weights ? weights.data() : nullptr);
    }

private:
    Terrain terrain{nullptr, holm_destroy};
    holm_generator generator{};
    std::vector<uint16_t> samples = std::vector<uint16_t>(size_t(SIDE + 1) * (SIDE + 1));
    Bytes weights = Bytes(size_t(SIDE) * SIDE * HOLM_MAX_LAYERS);
};

Ground plain_noise(int turned, const holm_host &host) {
    holm_recipe recipe{};
    recipe.hills = {OCTAVES, turned, WAVELENGTH, 100, 0.5};
    return {recipe, host};
}

// Holm's times include rounding to samples and storing them, and stb_perlin's do not.
void bench_noise(const holm_host &host) {
    Ground aligned = plain_noise(0, host), turned = plain_noise(OCTAVES, host);
    std::vector<float> sums(size_t(SIDE) * SIDE);
    const holm_rect cells = {1000, -3000, SIDE - 1, SIDE - 1};
    BestTime times[3];
    for (int pass = 0; pass < PASSES; pass++) {
        times[0].time([&] { fill_with_stb(cells, OCTAVES, float(WAVELENGTH), sums.data()); });
        times[1].time([&] { aligned.fill(cells, false); });
        times[2].time([&] { turned.fill(cells, false); });
    }
    const char *names[] = {"stb_perlin", "Holm", "Holm, turned octaves"};
    std::printf("\n## Noise on a grid, %d octaves\n\n", OCTAVES);
    std::printf("| Noise | million sample-octaves a second | times stb_perlin |\n");
    print_rule(3);
    for (int i = 0; i < 3; i++)
        std::printf("| %s | %.0f | %.1f |\n", names[i],
                    SIDE * SIDE * OCTAVES / times[i].seconds / 1e6,
                    times[0].seconds / times[i].seconds);
}

// Seconds for each of `count` rectangles, which lie along a diagonal from coast to peak to coast.
double time_fills(Ground &ground, int side, int count, bool with_weights) {
    const int stride = 4096 / count;
    BestTime best;
    for (int pass = 0; pass < PASSES; pass++) {
        best.time([&] {
            for (int i = 0; i < count; i++)
                ground.fill({i * stride, i * stride, side, side}, with_weights);
        });
    }
    return best.seconds / count;
}

} // namespace

void bench_generator(const holm_host &host) {
    bench_noise(host);
    std::printf("\n## Generating\n\n| Preset | 256x256 with layers, ms | heights alone, ms "
                "| 1x1, us | with layers, us | 18x18, us | with layers, us |\n");
    print_rule(7);
    for (const char *name : {"island", "mainland", "archipelago", "mountains", "plains"}) {
        holm_recipe recipe;
        holm_error error;
        if (!holm_preset(name, 4096, &recipe, &error))
            give_up(error.message);
        Ground ground(recipe, host);
        std::printf("| %s | %.2f | %.2f ", name, time_fills(ground, SIDE, 16, true) * 1e3,
                    time_fills(ground, SIDE, 16, false) * 1e3);
        for (int side : {1, 18})
            std::printf("| %.2f | %.2f ", time_fills(ground, side, 315, false) * 1e6,
                        time_fills(ground, side, 315, true) * 1e6);
        std::printf("|\n");
    }
}
