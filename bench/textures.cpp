// BC5 beside stb_dxt, on a terrain's own normal and weight maps.
#include "../tests/block_decoder.h"
#include "bench.h"

#include <cmath>

static void compare(const char *name, const holm_terrain *terrain, const holm_host &host,
                    const std::vector<holm_texture_def> &maps) {
    double seconds[2] = {}, squares[2] = {}, count = 0;
    for (const holm_texture_def &def : maps) {
        holm_texture layout;
        holm_make_texture(terrain, &def, &layout, nullptr, nullptr);
        Bytes texels(layout.size), blocks[2] = {Bytes(layout.size / 2), Bytes(layout.size / 2)};
        holm_make_texture(terrain, &def, &layout, texels.data(), nullptr);
        int width = layout.mips[0].width, height = layout.mips[0].height;
        BestTime ours, theirs;
        for (int pass = 0; pass < 7; pass++) {
            ours.time([&] {
                holm_compress_texels(texels.data(), width, height, HOLM_BC5, blocks[0].data(),
                                     &host, nullptr);
            });
            theirs.time([&] {
                compress_with_stb(texels, size_t(width), size_t(height), blocks[1].data());
            });
        }
        seconds[0] += ours.seconds;
        seconds[1] += theirs.seconds;
        count += double(texels.size());
        for (int i = 0; i < 2 * width * height; i++) {
            for (int who = 0; who < 2; who++) {
                double value =
                    decode_texel(blocks[who].data(), width, 2, i / 2 % width, i / 2 / width, i % 2);
                squares[who] += std::pow(value - texels[size_t(i)], 2);
            }
        }
    }
    std::printf("| %s | %.3g | %.3g | %.1f× | %.3f | %.3f |\n", name, seconds[0] * 1e3,
                seconds[1] * 1e3, seconds[1] / seconds[0], std::sqrt(squares[0] / count),
                std::sqrt(squares[1] / count));
}

void bench_textures(const Scene &scene, const holm_host &host) {
    Terrain terrain = painted_copy(scene, host);
    std::printf(
        "\n## BC5: %s\n\n| Map | Holm, ms | stb_dxt, ms | Ratio | Holm's error | stb_dxt's |\n",
        scene.name.c_str());
    print_rule(6);
    compare("normals", terrain.get(), host, {{HOLM_MAP_NORMALS, HOLM_RG8, {}, {}, 1}});
    compare(
        "four layers", terrain.get(), host,
        {{HOLM_MAP_WEIGHTS, HOLM_RG8, {0, 1}, {}, 1}, {HOLM_MAP_WEIGHTS, HOLM_RG8, {3, 5}, {}, 1}});
}
