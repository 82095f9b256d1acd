// From a file to ready to draw, then draw lists and chunks.
#include "bench.h"

#include <cstdlib>
#include <filesystem>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace {

enum { OPEN, LEVELS, HEIGHTS, NORMALS, WEIGHTS, ALL, STAGES };

// Left uninitialised, as a game's would be.
using Memory = std::unique_ptr<void, decltype(&std::free)>;
using Lod = std::unique_ptr<holm_lod, decltype(&holm_destroy_lod)>;

void require(bool ok, const holm_error &error) {
    if (!ok)
        give_up(error.message);
}

Memory make_texture(const holm_terrain *terrain, const holm_texture_def &def) {
    holm_texture layout;
    holm_error error;
    require(holm_make_texture(terrain, &def, &layout, nullptr, &error), error);
    Memory bytes(std::malloc(layout.size), std::free);
    require(holm_make_texture(terrain, &def, &layout, bytes.get(), &error), error);
    return bytes;
}

void get_ready(const Scene &scene, const std::string &path, const holm_host &host,
               BestTime *times) {
    holm_error error;
    holm_open_def def{host, {}, nullptr, nullptr, false, {}};
    Terrain terrain(nullptr, holm_destroy);
    Lod lod(nullptr, holm_destroy_lod);
    std::vector<Memory> kept;
#ifdef __GLIBC__
    malloc_trim(0); // so that every pass pays for its pages
#endif
    times[ALL].time([&] {
        times[OPEN].time([&] { terrain.reset(holm_open(path.c_str(), &def, &error)); });
        require(bool(terrain), error);
        times[LEVELS].time([&] {
            holm_patch_mesh mesh;
            holm_make_patch_mesh(nullptr, &mesh, nullptr, nullptr, nullptr);
            kept.emplace_back(std::malloc(4 * size_t(mesh.vertex_count + mesh.index_count)),
                              std::free);
            auto *vertices = static_cast<uint16_t *>(kept.back().get());
            holm_make_patch_mesh(nullptr, &mesh, vertices, vertices + 2 * size_t(mesh.vertex_count),
                                 nullptr);
            lod.reset(holm_create_lod(terrain.get(), nullptr, &error));
        });
        require(bool(lod), error);
        times[HEIGHTS].time([&] {
            kept.emplace_back(std::malloc(2 * scene.samples.size()), std::free);
            holm_read_samples(terrain.get(), {0, 0, scene.columns, scene.rows},
                              static_cast<uint16_t *>(kept.back().get()), nullptr);
        });
        times[NORMALS].time([&] { kept.push_back(make_texture(terrain.get(), {})); });
        times[WEIGHTS].time([&] {
            kept.push_back(
                make_texture(terrain.get(), {HOLM_MAP_WEIGHTS, HOLM_BC5, {0, 1}, {}, 0}));
            kept.push_back(
                make_texture(terrain.get(), {HOLM_MAP_WEIGHTS, HOLM_BC5, {3, 5}, {}, 0}));
        });
    });
}

void time_readiness(const Scene &scene, const holm_terrain *terrain, holm_host host) {
    std::string path = std::filesystem::temp_directory_path() / "holm_bench_drawing.holm";
    holm_error error;
    require(holm_save(terrain, path.c_str(), nullptr, &error), error);
    std::printf(
        "\n## Ready to draw, ms: %s, a file of %.1f MB\n\n| Threads | Open | Mesh and levels "
        "| Heights | Normals | Weights | All |\n",
        scene.name.c_str(), double(std::filesystem::file_size(path)) / 1e6);
    print_rule(STAGES + 1);
    for (host.tasks.threads = 1; host.tasks.threads <= 2; host.tasks.threads++) {
        BestTime times[STAGES];
        for (int pass = 0; pass < 7; pass++)
            get_ready(scene, path, host, times);
        std::printf("| %d ", host.tasks.threads);
        for (const BestTime &time : times)
            std::printf("| %.3g ", time.seconds * 1e3);
        std::printf("|\n");
    }
    std::filesystem::remove(path);
}

void time_list(const char *name, const holm_terrain *terrain, int size, holm_point position,
               holm_point target) {
    holm_camera_def view{position, target, 50, 0, 0, 0, 1920, 1080};
    holm_camera camera;
    holm_make_camera(&view, &camera, nullptr);
    holm_patch_mesh_def mesh_def{size, HOLM_DIAGONAL_MAIN, false};
    holm_patch_mesh mesh;
    holm_make_patch_mesh(&mesh_def, &mesh, nullptr, nullptr, nullptr);
    holm_lod_def def{size};
    Lod lod(holm_create_lod(terrain, &def, nullptr), holm_destroy_lod);
    holm_draw_list list{};
    BestTime best;
    for (int pass = 0; pass < 200; pass++)
        best.time([&] { list = holm_list_draws(lod.get(), &camera, 1); });
    size_t triangles = 0, calls = 0;
    for (int level = 0; level < mesh.level_count; level++) {
        triangles += size_t(list.level_counts[level]) * mesh.levels[level].index_count / 3;
        calls += list.level_counts[level] > 0;
    }
    std::printf("| %s | %d | %d | %zu | %zu | %.1f |\n", name, size, list.count, triangles, calls,
                best.seconds * 1e6);
}

void time_chunks(const holm_terrain *terrain) {
    const size_t vertices = size_t(129) * 129, indices = size_t(6) * 128 * 128;
    std::vector<float> floats(8 * vertices);
    Bytes colours(4 * vertices), shorts(2 * indices);
    holm_mesh mesh{floats.data(),
                   &floats[3 * vertices],
                   colours.data(),
                   &floats[6 * vertices],
                   nullptr,
                   shorts.data(),
                   vertices,
                   indices,
                   0,
                   0};
    holm_settings settings = holm_describe(terrain).settings;
    holm_chunk_def def{
        {settings.columns / 256 * 128, settings.rows / 256 * 128, 128, 128}, 0, {}, true};
    std::printf("\nA chunk of 128x128 cells:");
    for (def.level = 0; def.level < 4; def.level++) {
        BestTime best;
        for (int pass = 0; pass < 50; pass++)
            best.time([&] { holm_make_chunk(terrain, &def, &mesh, nullptr); });
        std::printf(" %.0f µs at level %d%s", best.seconds * 1e6, def.level,
                    def.level < 3 ? "," : ".\n");
    }
}

} // namespace

void bench_drawing(const Scene &scene, const holm_host &host) {
    Terrain terrain = painted_copy(scene, host);
    time_readiness(scene, terrain.get(), host);

    std::printf("\n## Draw lists at 1080p and one pixel: %s\n\n| View | Patch size | Patches | "
                "Triangles | Draw calls | µs |\n",
                scene.name.c_str());
    print_rule(6);
    holm_point middle = scene.vertex(scene.columns / 2, scene.rows / 2);
    holm_point walker = scene.vertex(scene.columns / 2, scene.rows * 7 / 8);
    holm_point above = {middle.x, middle.z * 1.7, middle.z * 3.3};
    walker.y = std::max(walker.y, 0.0) + 2;
    for (int size : {256, 64}) {
        time_list("all of it", terrain.get(), size, above, {middle.x, 0, middle.z * 1.2});
        time_list("on foot", terrain.get(), size, walker, middle);
    }
    time_chunks(terrain.get());
    BestTime painting;
    for (int pass = 0; pass < 3; pass++)
        painting.time([&] { holm_paint(terrain.get(), nullptr, nullptr); });
    std::printf("Painting by the default rules: %.3g ms.\n", painting.seconds * 1e3);
}
