// Holm beside its peers, through the shared library, on one thread. docs/benchmarks.md gives the
// method.
#include "bench.h"

#include <cstdio>
#include <cstdlib>
#include <set>

namespace {

using Words = std::set<std::string>;

// Of each kind, naming none means all.
struct Choice {
    Words parts = {"queries", "bodies",    "files", "sizes",  "textures", "drawing",
                   "edits",   "generator", "paths", "worlds", "scatter"};
    Words maps = {"island", "tile", "small", "blocks", "cells"};
    holm_host host{};
    bool with_peers = true;
};

std::string joined(const Words &words) {
    std::string all;
    for (const std::string &word : words)
        all += (all.empty() ? "" : "|") + word;
    return all;
}

Choice choose(const Words &words) {
    const Choice all;
    Choice chosen{{}, {}};
    for (const std::string &word : words) {
        if (all.parts.count(word))
            chosen.parts.insert(word);
        else if (all.maps.count(word))
            chosen.maps.insert(word);
        else if (word != "alone" && word != "baseline")
            give_up("usage: holm_bench [" + joined(all.parts) + "]... [" + joined(all.maps) +
                    "]... [alone] [baseline]\n       holm_bench sizes-of HEIGHTMAP...");
    }
    chosen.parts = chosen.parts.empty() ? all.parts : chosen.parts;
    chosen.maps = chosen.maps.empty() ? all.maps : chosen.maps;
    chosen.host.baseline_cpu = words.count("baseline");
    chosen.with_peers = !words.count("alone");
    return chosen;
}

void run_on(const Scene &scene, const Choice &chosen) {
    if (chosen.parts.count("queries"))
        bench_queries(scene, chosen.host, chosen.with_peers);
    if (chosen.parts.count("bodies"))
        bench_bodies(scene, chosen.host, chosen.with_peers);
#ifdef HOLM_BENCH_JOLT
    if (chosen.parts.count("bodies") && chosen.with_peers)
        check_hand_off(scene);
#endif
    if (chosen.parts.count("files"))
        bench_files(scene, chosen.host, chosen.with_peers);
    if (chosen.parts.count("textures"))
        bench_textures(scene, chosen.host);
    if (chosen.parts.count("drawing"))
        bench_drawing(scene, chosen.host);
}

void run(const Choice &chosen, const std::string &corpus) {
    const Words &parts = chosen.parts, &maps = chosen.maps;
    const holm_host &host = chosen.host;
    if (parts.count("generator"))
        bench_generator(host);
    if (parts.count("scatter"))
        bench_scatter(host);
    if (parts.count("worlds"))
        bench_worlds(host);
    if (parts.count("edits"))
        bench_edits(host);
    if (parts.count("paths"))
        bench_paths(host, chosen.with_peers);
    if ((parts.count("queries") || parts.count("bodies")) && maps.count("blocks"))
        bench_block_queries(host, chosen.with_peers);
    if (maps.count("island"))
        run_on(generated_scene(4097, host), chosen);
    if (maps.count("tile") && !corpus.empty())
        run_on(imported_scene(corpus + "/srtm/N55W003.hgt", host), chosen);
    if (maps.count("small"))
        run_on(generated_scene(257, host), chosen);
    if (parts.count("drawing") && maps.count("cells"))
        bench_lattice(host);
    if (parts.count("drawing") && maps.count("blocks"))
        bench_block_meshes(host);
    if (parts.count("sizes") && !corpus.empty())
        bench_sizes({corpus + "/srtm/N55W003.hgt", corpus + "/srtm/N42E001.hgt",
                     corpus + "/geotiff/mt_hood_utm.tif",
                     corpus + "/game/panda3d_heightfield16.png",
                     corpus + "/game/urho3d_height8.png"});
}

} // namespace

int main(int argc, char **argv) {
    if (argc > 2 && argv[1] == std::string("sizes-of")) {
        bench_sizes({argv + 2, argv + argc});
        return 0;
    }
    const Choice chosen = choose({argv + 1, argv + argc});
    std::printf("# Holm %s, %s\n", holm_version(), holm_instruction_set(&chosen.host));
#ifndef HOLM_BENCH_JOLT
    std::printf("\nJolt is not installed, so the ratios leave it out.\n");
#endif
    const char *corpus = std::getenv("HOLM_CORPUS");
    if (!corpus || !*corpus)
        std::printf("\nHOLM_CORPUS is not set, so the real files are skipped.\n");
    run(chosen, corpus ? corpus : "");
}
