// Holm beside its peers, through the shared library, on one thread. docs/benchmarks.md gives the
// method.
#include "bench.h"

#include <cstdio>
#include <cstdlib>
#include <set>

int main(int argc, char **argv) {
    const std::set<std::string> parts = {"queries",  "bodies",  "files",  "sizes",
                                         "textures", "drawing", "edits",  "generator",
                                         "paths",    "worlds",  "scatter"},
                                maps = {"island", "tile", "small", "blocks", "cells"};
    if (argc > 2 && argv[1] == std::string("sizes-of")) {
        bench_sizes({argv + 2, argv + argc});
        return 0;
    }
    const std::set<std::string> words(argv + 1, argv + argc);
    for (const std::string &word : words) {
        if (!parts.count(word) && !maps.count(word) && word != "alone" && word != "baseline")
            give_up(
                "usage: holm_bench [queries|bodies|files|sizes|textures|drawing|edits|"
                "generator|paths|worlds|scatter]... [island|tile|small|blocks|cells]... [alone] "
                "[baseline]\n"
                "       holm_bench sizes-of HEIGHTMAP...");
    }
    auto wanted = [&](const char *word, const std::set<std::string> &kind) {
        return words.count(word) || std::none_of(kind.begin(), kind.end(),
                                                 [&](auto &other) { return words.count(other); });
    };
    holm_host host{};
    host.baseline_cpu = words.count("baseline");
    bool with_peers = !words.count("alone");
    std::printf("# Holm %s, %s\n", holm_version(), holm_instruction_set(&host));
#ifndef HOLM_BENCH_JOLT
    std::printf("\nJolt is not installed, so the ratios leave it out.\n");
#endif

    const char *corpus_setting = std::getenv("HOLM_CORPUS");
    const std::string corpus = corpus_setting ? corpus_setting : "";
    if (corpus.empty())
        std::printf("\nHOLM_CORPUS is not set, so the real files are skipped.\n");
    if (wanted("generator", parts))
        bench_generator(host);
    if (wanted("scatter", parts))
        bench_scatter(host);
    if (wanted("worlds", parts))
        bench_worlds(host);
    if (wanted("edits", parts))
        bench_edits(host);
    if (wanted("paths", parts))
        bench_paths(host, with_peers);
    auto run = [&](const Scene &scene) {
        if (wanted("queries", parts))
            bench_queries(scene, host, with_peers);
        if (wanted("bodies", parts))
            bench_bodies(scene, host, with_peers);
#ifdef HOLM_BENCH_JOLT
        if (wanted("bodies", parts) && with_peers)
            check_hand_off(scene);
#endif
        if (wanted("files", parts))
            bench_files(scene, host, with_peers);
        if (wanted("textures", parts))
            bench_textures(scene, host);
        if (wanted("drawing", parts))
            bench_drawing(scene, host);
    };
    if ((wanted("queries", parts) || wanted("bodies", parts)) && wanted("blocks", maps))
        bench_block_queries(host, with_peers);
    if (wanted("island", maps))
        run(generated_scene(4097, host));
    if (wanted("tile", maps) && !corpus.empty())
        run(imported_scene(corpus + "/srtm/N55W003.hgt", host));
    if (wanted("small", maps))
        run(generated_scene(257, host));
    if (wanted("drawing", parts) && wanted("cells", maps))
        bench_lattice(host);
    if (wanted("drawing", parts) && wanted("blocks", maps))
        bench_block_meshes(host);
    if (wanted("sizes", parts) && !corpus.empty())
        bench_sizes({corpus + "/srtm/N55W003.hgt", corpus + "/srtm/N42E001.hgt",
                     corpus + "/geotiff/mt_hood_utm.tif",
                     corpus + "/game/panda3d_heightfield16.png",
                     corpus + "/game/urho3d_height8.png"});
}
