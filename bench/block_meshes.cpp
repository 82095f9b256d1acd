// Meshes of blocks, beside copying as many bytes.
#include "bench.h"

#include <cmath>
#include <cstring>
#include <random>

namespace {

enum class Relief { hills, terraces, flat, noise, half_holes };

constexpr int CHUNK = 32, LAYERS = 7;

// Blocks of 1 m. The hills rise by up to a block from each to the next, from sand to snow.
Terrain make_board(int side, Relief relief, const holm_host &host) {
    std::mt19937 random(1);
    std::vector<float> heights;
    Bytes holes, weights;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            double y = 10 + 7 * std::sin(column * 0.09) * std::cos(row * 0.075) +
                       2 * std::sin(column * 0.13 + row * 0.19);
            y = relief == Relief::terraces ? std::floor(y)
                : relief == Relief::flat   ? 5
                : relief == Relief::noise  ? double(random() % 2000) / 100
                                           : y;
            heights.push_back(float(y));
            holes.push_back(relief == Relief::half_holes && random() % 2);
            weights.resize(weights.size() + LAYERS);
            weights[weights.size() - LAYERS + (y < 4 ? 1 : y < 14 ? 0 : y < 17 ? 3 : 5)] = 255;
        }
    }
    holm_terrain_def def{{},   nullptr, heights.data(), holes.data(), weights.data(),
                         host, {},      nullptr};
    def.settings.style = HOLM_STYLE_BLOCKS;
    def.settings.columns = def.settings.rows = side;
    def.settings.height_step = 1.0 / 128;
    holm_error error;
    Terrain terrain{holm_create(&def, &error), holm_destroy};
    if (!terrain)
        give_up(error.message);
    return terrain;
}

// Room for any chunk of a size, with positions, normals, colours and indices.
struct Mesher {
    std::vector<float> positions, normals;
    Bytes colours;
    std::vector<uint32_t> indices;
    size_t triangles = 0, bytes = 0;

    explicit Mesher(int side) {
        size_t corners = size_t(side + 1) * size_t(side + 1);
        positions.resize(3 * corners * HOLM_MOST_BLOCK_VERTICES);
        normals.resize(positions.size());
        colours.resize(4 * corners * HOLM_MOST_BLOCK_VERTICES);
        indices.resize(corners * HOLM_MOST_BLOCK_INDICES);
    }

    void mesh(const holm_terrain *terrain, holm_rect chunks, int side) {
        holm_mesh out{positions.data(), normals.data(),     colours.data(), nullptr, nullptr,
                      indices.data(),   colours.size() / 4, indices.size(), 0,       0};
        holm_block_mesh_def def{};
        holm_block_groups groups;
        holm_error error;
        triangles = bytes = 0;
        for (int i = 0; i < chunks.columns * chunks.rows; i++) {
            def.cells = {(chunks.column + i % chunks.columns) * side,
                         (chunks.row + i / chunks.columns) * side, side, side};
            if (!holm_make_block_mesh(terrain, &def, &out, &groups, &error))
                give_up(error.message);
            triangles += out.index_count / 3;
            bytes += out.vertex_count * 28 + out.index_count * 4;
        }
    }
};

void race_copying(const char *name, int side, Relief relief, int chunk, const holm_host &host) {
    Terrain terrain = make_board(side, relief, host);
    Mesher mesher(chunk);
    holm_rect chunks = {0, 0, side / chunk, side / chunk};
    size_t count = size_t(chunks.columns) * size_t(chunks.rows);
    mesher.mesh(terrain.get(), chunks, chunk);
    Bytes from(mesher.bytes / count, 1), to(from.size());
    void *(*volatile copy)(void *, const void *, size_t) = std::memcpy;
    BestTime meshing, copying;
    for (int pass = 0; pass < (side > 100 ? 3 : 40); pass++) {
        meshing.time([&] { mesher.mesh(terrain.get(), chunks, chunk); });
        copying.time([&] {
            for (size_t i = 0; i < count; i++)
                copy(to.data(), from.data(), to.size());
        });
    }
    std::printf("| %s | %zu | %.1f | %.3f | %.3f | %.1f× |\n", name, mesher.triangles,
                double(mesher.bytes) / 1e6, meshing.seconds * 1e3, copying.seconds * 1e3,
                meshing.seconds / copying.seconds);
}

// From the write to the new meshes, on the corner of four chunks.
void time_dab(const holm_host &host) {
    constexpr int WIDTH = 24; // a brush of radius 1.5 tiles, at 8 blocks a tile
    Terrain terrain = make_board(1024, Relief::hills, host);
    holm_rect dab = {11 * CHUNK - WIDTH / 2, 13 * CHUNK - WIDTH / 2, WIDTH, WIDTH}, stale{};
    std::vector<uint16_t> samples(size_t(WIDTH) * WIDTH);
    holm_read_samples(terrain.get(), dab, samples.data(), nullptr);
    Mesher mesher(CHUNK);
    BestTime best;
    for (int pass = 0; pass < 40; pass++) {
        for (uint16_t &sample : samples)
            sample += 5;
        best.time([&] {
            uint64_t revision = holm_revision(terrain.get());
            holm_change change;
            holm_write_samples(terrain.get(), dab, samples.data(), nullptr);
            if (holm_changes_since(terrain.get(), revision, &change, 1) != 1)
                give_up("a dab inside one patch is one change");
            stale = holm_stale_chunks(terrain.get(), change.cells, CHUNK);
            mesher.mesh(terrain.get(), stale, CHUNK);
        });
    }
    std::printf(
        "\nA dab %d blocks wide on 1024² hills, written and its %d chunks remeshed: %.3f ms\n",
        WIDTH, stale.columns * stale.rows, best.seconds * 1e3);
}

} // namespace

void bench_block_meshes(const holm_host &host) {
    std::printf(
        "\n## Block meshes\n\n| Board | Triangles | MB | Mesh, ms | memcpy, ms | Ratio |\n");
    print_rule(6);
    race_copying("96² hills", 96, Relief::hills, 96, host);
    race_copying("96² terraces", 96, Relief::terraces, 96, host);
    race_copying("96² flat", 96, Relief::flat, 96, host);
    race_copying("96² white noise", 96, Relief::noise, 96, host);
    race_copying("96² hills, half holes", 96, Relief::half_holes, 96, host);
    race_copying("1024² hills, in chunks of 32²", 1024, Relief::hills, CHUNK, host);
    time_dab(host);
}
