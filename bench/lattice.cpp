// Meshes and props of cell maps, beside copying as many bytes.
#include "bench.h"

#include <cmath>
#include <cstring>
#include <random>

namespace {

enum class Land { country, noise, holed };

constexpr int CHUNK = 32;

// The country has lakes with beaches, meadows of one grass or of mixed, and ranges.
Terrain make_map(int side, Land land, const holm_host &host) {
    std::mt19937 random(1);
    std::vector<holm_cell> cells;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            double y = std::sin(column * 0.09) * std::cos(row * 0.075) +
                       0.3 * std::sin(column * 0.13 + row * 0.19);
            int kind = land == Land::noise ? int(random() % (HOLM_PORTAL + 1))
                       : y < -0.4          ? HOLM_WATER
                       : y < -0.3          ? HOLM_SAND
                       : y < 0.7           ? HOLM_GRASS
                                           : HOLM_MOUNTAIN;
            cells.push_back({uint8_t(kind), uint8_t(y > 0.4 ? HOLM_ANY_VARIANT : 0), false,
                             land == Land::holed && random() % 10 == 0});
        }
    }
    holm_cell_map_def def{side, side, 1, {}, nullptr, cells.data(), host};
    holm_error error;
    Terrain terrain{holm_create_cell_map(&def, &error), holm_destroy};
    if (!terrain)
        give_up(error.message);
    return terrain;
}

// Room for any chunk of a size, with positions, normals, colours, UVs and indices.
struct Mesher {
    std::vector<float> positions, normals, uvs;
    std::vector<uint32_t> colours, indices;
    std::vector<holm_instance> props;
    int side;
    size_t items = 0, bytes = 0;

    explicit Mesher(int chunk) : side(chunk) {
        size_t corners = size_t(side + 1) * size_t(side + 1);
        colours.resize(corners * HOLM_MOST_LATTICE_VERTICES);
        positions.resize(3 * colours.size());
        normals.resize(3 * colours.size());
        uvs.resize(2 * colours.size());
        indices.resize(corners * HOLM_MOST_LATTICE_INDICES);
        props.resize(corners * HOLM_MOST_CELL_PROPS);
    }

    void mesh(const holm_terrain *terrain, holm_rect cells, bool merge) {
        holm_mesh out{positions.data(),
                      normals.data(),
                      reinterpret_cast<uint8_t *>(colours.data()),
                      uvs.data(),
                      nullptr,
                      indices.data(),
                      colours.size(),
                      indices.size(),
                      0,
                      0};
        holm_lattice_def def{cells, {}, false, merge, 0};
        holm_error error;
        if (!holm_make_lattice(terrain, &def, &out, &error))
            give_up(error.message);
        items += out.index_count / 3;
        bytes += out.vertex_count * 36 + out.index_count * 4;
    }

    void list_props(const holm_terrain *terrain, holm_rect cells) {
        holm_props list{props.data(), props.size(), 0, {}};
        holm_error error;
        if (!holm_list_props(terrain, cells, {}, &list, &error))
            give_up(error.message);
        items += list.count;
        bytes += list.count * sizeof(holm_instance);
    }
};

enum class Job { lattice, merged, props };

void race_copying(const char *name, int side, Land land, int chunk, Job job,
                  const holm_host &host) {
    Terrain terrain = make_map(side, land, host);
    Mesher mesher(chunk);
    int across = side / chunk, count = across * across;
    auto work = [&] {
        mesher.items = mesher.bytes = 0;
        for (int i = 0; i < count; i++) {
            holm_rect cells = {i % across * chunk, i / across * chunk, chunk, chunk};
            if (job == Job::props)
                mesher.list_props(terrain.get(), cells);
            else
                mesher.mesh(terrain.get(), cells, job == Job::merged);
        }
    };
    work();
    Bytes from(mesher.bytes / size_t(count), 1), to(from.size());
    void *(*volatile copy)(void *, const void *, size_t) = std::memcpy;
    BestTime meshing, copying;
    for (int pass = 0; pass < (side > 100 ? 3 : 60); pass++) {
        meshing.time(work);
        copying.time([&] {
            for (int i = 0; i < count; i++)
                copy(to.data(), from.data(), to.size());
        });
    }
    std::printf("| %s | %zu | %.2f | %.3f | %.3f | %.1f× |\n", name, mesher.items,
                double(mesher.bytes) / 1e6, meshing.seconds * 1e3, copying.seconds * 1e3,
                meshing.seconds / copying.seconds);
}

// One cell turns from water to mountain and back, in the middle of a chunk.
void time_edit(int side, const holm_host &host) {
    Terrain terrain = make_map(side, Land::country, host);
    std::unique_ptr<holm_editor, decltype(&holm_destroy_editor)> editor{
        holm_create_editor(terrain.get(), nullptr, nullptr), holm_destroy_editor};
    Mesher mesher(CHUNK);
    holm_edit_result result{};
    auto set = [&](uint8_t kind) {
        holm_cell cell{kind, 0, false, false};
        holm_error error;
        if (!holm_set_cells(editor.get(), {16, 16, 1, 1}, &cell, &result, &error))
            give_up(error.message);
    };
    BestTime setting, remeshing;
    for (int pass = 0; pass < 300; pass++) {
        setting.time([&] { set(HOLM_WATER); });
        remeshing.time([&] {
            set(HOLM_MOUNTAIN);
            holm_rect stale = holm_stale_chunks(terrain.get(), result.change.cells, CHUNK);
            if (stale.columns * stale.rows != 1)
                give_up("a cell in the middle of a chunk makes only that one stale");
            holm_rect cells = {stale.column * CHUNK, stale.row * CHUNK, CHUNK, CHUNK};
            mesher.mesh(terrain.get(), cells, false);
            mesher.list_props(terrain.get(), cells);
        });
    }
    std::printf("| %d² | %.2f | %.1f |\n", side, setting.seconds * 1e6, remeshing.seconds * 1e6);
}

} // namespace

void bench_lattice(const holm_host &host) {
    std::printf("\n## Cell maps\n\n"
                "| Map | Triangles or props | MB | Make, ms | memcpy, ms | Ratio |\n");
    print_rule(6);
    race_copying("60²", 60, Land::country, 60, Job::lattice, host);
    race_copying("60² white noise", 60, Land::noise, 60, Job::lattice, host);
    race_copying("60², a tenth holes", 60, Land::holed, 60, Job::lattice, host);
    race_copying("60² merged", 60, Land::country, 60, Job::merged, host);
    race_copying("60² props", 60, Land::country, 60, Job::props, host);
    race_copying("1024², whole", 1024, Land::country, 1024, Job::lattice, host);
    race_copying("1024², in chunks of 32²", 1024, Land::country, CHUNK, Job::lattice, host);
    race_copying("1024² white noise, likewise", 1024, Land::noise, CHUNK, Job::lattice, host);
    race_copying("1024² merged, likewise", 1024, Land::country, CHUNK, Job::merged, host);
    race_copying("1024² props, likewise", 1024, Land::country, CHUNK, Job::props, host);
    std::printf("\n| Map | Set one cell, µs | And remake its chunk and props, µs |\n");
    print_rule(3);
    time_edit(60, host);
    time_edit(1024, host);
}
