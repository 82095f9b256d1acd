// Block terrain is no height field, so its peers take it as a mesh.
#ifndef HOLM_BENCH_BLOCK_PEERS_H
#define HOLM_BENCH_BLOCK_PEERS_H

#include "bench.h"

struct Vertex {
    float x, y, z;
};

inline bool has_blocks(const Scene &scene) {
    return scene.info.settings.style == HOLM_STYLE_BLOCKS;
}

// Four corners for each top and each wall.
std::vector<Vertex> block_quads(const Scene &scene);

enum class EmbreeForm { GRID, QUADS, SPLIT_QUADS }; // the last has its best and slowest build

ContenderPtr make_embree(const Scene &scene, EmbreeForm form);
ColliderPtr make_bullet_mesh(const Scene &scene, bool is_quantized);
ColliderPtr make_jolt_mesh(const Scene &scene, unsigned leaf_size);

#endif
