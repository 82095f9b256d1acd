// Hands part of a terrain to real Jolt, and compares its rays with ours.
#include "bench.h"

#include <cmath>
#include <random>

namespace {

// Wider than deep, with uneven spacing, an origin and holes.
Terrain awkward_copy(const Scene &scene, holm_diagonal diagonal, const Bytes &holes) {
    holm_terrain_def def{
        scene.info.settings, scene.samples.data(), nullptr, holes.data(), nullptr, {}, {}, nullptr};
    def.settings.diagonal = diagonal;
    def.settings.spacing_z *= 1.5;
    def.settings.origin_x = -70;
    def.settings.origin_z = 31;
    return {holm_create(&def, nullptr), holm_destroy};
}

void compare_rays(const Scene &scene, holm_diagonal diagonal) {
    const holm_rect cells = {scene.columns / 2 - 100, scene.rows / 2 - 50, 201, 90};
    Bytes holes(size_t(scene.columns - 1) * size_t(scene.rows - 1));
    for (int i = 0; i < 12 * 9; i++)
        holes[size_t(cells.row + 20 + i / 12) * size_t(scene.columns - 1) +
              size_t(cells.column + 30 + i % 12)] = 1;
    Terrain terrain = awkward_copy(scene, diagonal, holes);
    holm_settings map = holm_describe(terrain.get()).settings;
    holm_height_field_def def{HOLM_JOLT, cells, {}, true};
    holm_height_field field;
    holm_make_height_field(terrain.get(), &def, &field, nullptr, nullptr);

    // Through each quarter of every cell, so two for each triangle.
    std::vector<holm_ray> rays;
    double top = scene.info.height_max + 1, bottom = scene.info.height_min - 1;
    for (int i = 0; i < 4 * cells.columns * cells.rows; i++) {
        const double across[] = {0.3, 0.7, 0.5, 0.5}, down[] = {0.5, 0.5, 0.3, 0.7};
        int column = cells.column + i / 4 % cells.columns, row = cells.row + i / 4 / cells.columns;
        double x = map.origin_x + (column + across[i % 4]) * map.spacing_x;
        double z = map.origin_z + (row + down[i % 4]) * map.spacing_z;
        rays.push_back({{x, top, z}, {x, bottom, z}});
    }
    std::vector<double> fractions(rays.size());
    make_jolt(terrain.get(), cells, 2)->cast(rays, fractions);
    double worst = 0;
    uint64_t filled = 0, lost = 0;
    for (size_t i = 0; i < rays.size(); i++) {
        holm_hit hit;
        bool ours = holm_cast_ray(terrain.get(), &rays[i], &hit) == HOLM_HIT,
             theirs = !std::isnan(fractions[i]);
        worst = ours && theirs
                    ? std::max(worst, std::fabs(hit.fraction - fractions[i]) * (top - bottom))
                    : worst;
        filled += theirs && !ours;
        lost += ours && !theirs;
    }
    std::printf("| %s | %zu | %.4f | %d | %d |\n", diagonal == HOLM_DIAGONAL_MAIN ? "main" : "anti",
                rays.size(), worst, int(lost), int(filled / 2));
    // Jolt keeps a block's range in 16 bits of the whole, and each height in 8 bits of that.
    if (lost || filled != 2 * field.filled_triangles || worst > (top - bottom) / 2000)
        give_up("Jolt's ground is not the one that was handed to it");
}

} // namespace

void check_hand_off(const Scene &scene) {
    std::printf(
        "\n| Handed to Jolt | Rays | Greatest difference, m | Lost | Hole triangles filled |\n");
    print_rule(5);
    compare_rays(scene, HOLM_DIAGONAL_MAIN);
    compare_rays(scene, HOLM_DIAGONAL_ANTI);
}
