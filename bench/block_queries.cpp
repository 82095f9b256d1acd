// The races of queries and bodies, on the island as blocks.
#include "block_peers.h"

#include <cmath>

std::vector<Vertex> block_quads(const Scene &scene) {
    std::vector<Vertex> corners;
    std::vector<holm_triangle> triangles(size_t(scene.columns) * HOLM_MAX_PARTS * 3);
    for (int row = 0; row < scene.rows; row++) {
        holm_box strip = {{-HUGE_VAL, -HUGE_VAL, scene.vertex(0, row).z},
                          {HUGE_VAL, HUGE_VAL, (row + 1) * scene.info.settings.spacing_z}};
        size_t count;
        holm_triangles_in(scene.terrain.get(), strip, triangles.data(), triangles.size(), &count);
        for (size_t i = 0; i < count; i++) {
            if (triangles[i].row != row || triangles[i].part % 2)
                continue;
            const holm_point *at = triangles[i].corners;
            holm_point fourth = {at[0].x + at[2].x - at[1].x, at[0].y + at[2].y - at[1].y,
                                 at[0].z + at[2].z - at[1].z};
            for (holm_point corner : {at[0], at[1], at[2], fourth})
                corners.push_back({float(corner.x), float(corner.y), float(corner.z)});
        }
    }
    return corners;
}

void bench_block_queries(const holm_host &host, bool with_peers) {
    Scene scene = generated_scene(1024, host);
    holm_terrain_def def{
        scene.info.settings, scene.samples.data(), nullptr, nullptr, nullptr, host, {}, nullptr};
    def.settings.style = HOLM_STYLE_BLOCKS;
    holm_error error;
    scene.terrain.reset(holm_create(&def, &error));
    if (!scene.terrain)
        give_up(error.message);
    scene.info = holm_describe(scene.terrain.get());
    scene.name += " blocks";
    bench_queries(scene, host, with_peers);
    bench_bodies(scene, host, with_peers);
}
