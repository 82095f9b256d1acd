#include "bench.h"

#include <holm/io.h>

#include <cstdio>
#include <cstdlib>

void give_up(const std::string &reason) {
    std::fprintf(stderr, "holm_bench: %s\n", reason.c_str());
    std::exit(EXIT_FAILURE);
}

holm_point Scene::vertex(int column, int row) const {
    const holm_settings &settings = info.settings;
    int sample = samples[size_t(row) * size_t(columns) + size_t(column)];
    return {column * settings.spacing_x,
            settings.height_offset + (sample - HOLM_ZERO_SAMPLE) * settings.height_step,
            row * settings.spacing_z};
}

static Scene make_scene(const std::string &name, holm_terrain *terrain, holm_error &error) {
    if (!terrain)
        give_up(error.message);
    Scene scene;
    scene.terrain.reset(terrain);
    scene.info = holm_describe(terrain);
    scene.columns = scene.info.settings.columns;
    scene.rows = scene.info.settings.rows;
    scene.name = name + ", " + std::to_string(scene.columns) + "x" + std::to_string(scene.rows);
    scene.samples.resize(size_t(scene.columns) * size_t(scene.rows));
    if (!holm_read_samples(terrain, {0, 0, scene.columns, scene.rows}, scene.samples.data(),
                           &error))
        give_up(error.message);
    return scene;
}

Scene generated_scene(int size, const holm_host &host) {
    holm_error error;
    holm_recipe bare;
    if (!holm_preset("island", size - 1, &bare, &error))
        give_up(error.message);
    bare.biome_count = bare.layer_count = 0;
    holm_generate_def def{size, 1, host, {}, &bare, false, HOLM_STYLE_SMOOTH, nullptr};
    return make_scene("island", holm_generate(&def, &error), error);
}

Scene imported_scene(const std::string &path, const holm_host &host) {
    holm_import_def def{};
    def.host = host;
    holm_error error;
    return make_scene(path.substr(path.rfind('/') + 1),
                      holm_import(path.c_str(), &def, nullptr, &error), error);
}

Terrain painted_copy(const Scene &scene, const holm_host &host) {
    holm_terrain_def def{
        scene.info.settings, scene.samples.data(), nullptr, nullptr, nullptr, host, {}, nullptr};
    holm_error error;
    Terrain copy(holm_create(&def, &error), holm_destroy);
    if (!copy || !holm_paint(copy.get(), nullptr, &error))
        give_up(error.message);
    return copy;
}
